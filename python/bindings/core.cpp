// The module throng._core: the public interface, with the GIL released. python/throng builds on it.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <omp.h>

#include <algorithm>
#include <chrono>
#include <mutex>

#include "app/program.hpp"
#include "base/coordinates_database.hpp"
#include "throng/throng.hpp"

namespace nb = nanobind;

namespace throng {
namespace {

using IdArray = nb::ndarray<const int64_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using PointArray = nb::ndarray<const double, nb::shape<-1, 3>, nb::c_contig, nb::device::cpu>;
using NumberArray = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

Ids ids_of(const IdArray& ids) { return {ids.data(), ids.data() + ids.size()}; }

Points points_of(const PointArray& rows) {
  Points points(rows.shape(0));
  for (size_t row = 0; row < points.size(); ++row) {
    points[row] = {rows(row, 0), rows(row, 1), rows(row, 2)};
  }
  return points;
}

/// Does `work(watcher)` without the GIL. A few times a second, the watcher lets Python handle signals and calls
/// `progress(stage, share)`. If either raises, the work stops and the exception goes on.
template <class Work>
auto watched(nb::handle progress, const Work& work) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kInterval(40);
  std::optional<nb::python_error> raised;
  Clock::time_point last = Clock::now();
  const auto watcher = [&](const char* stage, double share) {
    if (Clock::now() - last < kInterval) {
      return true;
    }
    last = Clock::now();
    const nb::gil_scoped_acquire python;
    try {
      if (PyErr_CheckSignals() != 0) {
        throw nb::python_error();
      }
      progress(stage, share);
    } catch (nb::python_error& error) {
      raised.emplace(std::move(error));
    }
    return !raised;
  };
  try {
    const nb::gil_scoped_release others;
    return work(Watcher(std::cref(watcher)));
  } catch (const Error&) {
    if (raised) {
      throw std::move(*raised);
    }
    throw;
  }
}

/// A Run that Python's threads take turns with. A signal handler may look at it between two slices of steps.
struct SharedRun {
  explicit SharedRun(Run started) : run(std::move(started)) {}

  template <class Work>
  auto with(const Work& work) {
    const nb::gil_scoped_release others;
    const std::scoped_lock lock(mutex);
    return work(run);
  }

  Run run;
  std::recursive_mutex mutex;
};

/// A method of SharedRun that calls one of Run's.
template <class Result, class... Arguments>
auto shared(Result (Run::*method)(Arguments...)) {
  return [method](SharedRun& self, Arguments... arguments) {
    return self.with([&](Run& run) { return (run.*method)(arguments...); });
  };
}

template <class Result, class... Arguments>
auto shared(Result (Run::*method)(Arguments...) const) {
  return [method](SharedRun& self, Arguments... arguments) {
    return self.with([&](const Run& run) { return (run.*method)(arguments...); });
  };
}

template <class Held>
nb::capsule owner_of(Held* held) {
  return {held, [](void* pointer) noexcept { delete static_cast<Held*>(pointer); }};
}

template <class Number>
nb::object to_numpy(std::vector<Number> numbers) {
  auto* held = new std::vector<Number>(std::move(numbers));
  return nb::cast(nb::ndarray<nb::numpy, Number>(held->data(), {held->size()}, owner_of(held)));
}

/// The array holds the column's memory.
template <class Framework>
nb::object array_of(const Column& column) {
  const std::array shape = {column.rows, column.width};
  const std::array types = {nb::dtype<float>(), nb::dtype<double>(), nb::dtype<int64_t>()};
  return nb::cast(nb::ndarray<Framework>(
      column.data, column.width == 1 ? 1 : 2, shape.data(), owner_of(new Column(column)), nullptr,
      types.at(static_cast<size_t>(column.type)),
      column.gpu < 0 ? nb::device::cpu::value : nb::device::cuda::value, std::max(column.gpu, 0)));
}

Vectors vectors_of(const nb::ndarray<nb::ro>& array) {
  const bool is_on_gpu = array.device_type() == nb::device::cuda::value;
  const bool is_on_host =
      array.device_type() == nb::device::cpu::value || array.device_type() == nb::device::cuda_host::value;
  if (array.ndim() != 2 || (array.dtype() != nb::dtype<float>() && array.dtype() != nb::dtype<double>()) ||
      (!is_on_gpu && !is_on_host)) {
    throw Error(Error::Kind::input,
                "velocities: expected rows of float32 or float64, in the memory of the host or of a CUDA GPU");
  }
  return {
      array.data(),    array.dtype() == nb::dtype<double>(), array.shape(0), array.shape(1), array.stride(0),
      array.stride(1), is_on_gpu ? array.device_id() : -1};
}

void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    constexpr std::array kClasses = {"InputError", "DeviceError", "Error", "Error"};
    const std::string text = error.what();
    // A message may quote a file that is not UTF-8.
    const nb::object message = nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
    PyErr_SetObject(
        nb::module_::import_("throng.errors").attr(kClasses.at(static_cast<size_t>(error.kind()))).ptr(),
        message.ptr());
  }
}

void bind_scene(nb::module_& module) {
  using Released = nb::call_guard<nb::gil_scoped_release>;
  nb::class_<Scene>(module, "Scene")
      .def_static("load", &Scene::load, Released())
      .def_static("parse", &Scene::parse, Released())
      .def("value", &Scene::value)
      .def("json", &Scene::json)
      .def("crowd_names", &Scene::crowd_names)
      .def("save", &Scene::save, Released());
  module.def("load_behaviour", &v1::load_behaviour, Released());
}

void bind_columns(nb::module_& module, nb::class_<SharedRun>& runs) {
  nb::class_<Column>(module, "Column")
      .def_ro("rows", &Column::rows)
      .def_ro("width", &Column::width)
      .def_ro("gpu", &Column::gpu)
      .def("numpy", &array_of<nb::numpy>)
      .def("dlpack", &array_of<nb::array_api>)
      .def("use_in", &Column::use_in);
  runs.def("column", shared(&Run::column))
      .def("column_names", shared(&Run::column_names))
      .def("profile_names", shared(&Run::profile_names))
      .def("series",
           [](SharedRun& self) {
             nb::list all;
             for (Series& series : self.with([](const Run& run) { return run.series(); })) {
               const nb::dict columns;
               for (auto& [title, values] : series.columns) {
                 columns[title.c_str()] = to_numpy(std::move(values));
               }
               all.append(nb::make_tuple(series.name, series.is_zone, columns));
             }
             return all;
           })
      .def("arrows",
           [](SharedRun& self) {
             std::vector<double> rows;
             for (const auto& [crowd, at, velocity, has_landed] :
                  self.with([](const Run& run) { return run.arrows(); })) {
               rows.insert(rows.end(), {1.0 * crowd, at[0], at[1], at[2], velocity[0], velocity[1], velocity[2],
                                        has_landed ? 1.0 : 0.0});
             }
             return to_numpy(std::move(rows));
           })
      .def("map", [](SharedRun& self, const std::string& name, const std::string& level) {
        GroundMap map = self.with([&](const Run& run) { return run.map(name, level); });
        return nb::make_tuple(to_numpy(std::move(map.values)), map.columns, map.origin, map.cell);
      });
}

void bind_interventions(nb::class_<SharedRun>& runs) {
  runs.def("add",
           [](SharedRun& self, const std::string& crowd, const PointArray& at, const PointArray& velocities) {
             return to_numpy(
                 self.with([&](Run& run) { return run.add(crowd, points_of(at), points_of(velocities)); }));
           })
      .def("remove",
           [](SharedRun& self, const IdArray& ids) { self.with([&](Run& run) { run.remove(ids_of(ids)); }); })
      .def("set_positions",
           [](SharedRun& self, const IdArray& ids, const PointArray& rows) {
             self.with([&](Run& run) { run.set_positions(ids_of(ids), points_of(rows)); });
           })
      .def("set_velocities",
           [](SharedRun& self, const IdArray& ids, const PointArray& rows) {
             self.with([&](Run& run) { run.set_velocities(ids_of(ids), points_of(rows)); });
           })
      .def("set_state",
           [](SharedRun& self, const std::string& name, const IdArray& ids, const NumberArray& values) {
             self.with([&](Run& run) {
               run.set_state(name, ids_of(ids), {values.data(), values.data() + values.size()});
             });
           })
      .def("set_goal",
           [](SharedRun& self, const IdArray& ids, const std::string& json) {
             self.with([&](Run& run) { run.set_goal(ids_of(ids), json); });
           })
      .def(
          "steer",
          [](SharedRun& self, const nb::ndarray<nb::ro>& velocities, const std::optional<IdArray>& ids) {
            const Vectors rows = vectors_of(velocities);
            self.with([&](Run& run) { run.steer(rows, ids ? std::optional(ids_of(*ids)) : std::nullopt); });
          },
          nb::arg("velocities"), nb::arg("ids").none());
}

void bind_run(nb::module_& module) {
  const auto processor_of = [](int kind, int threads, int gpu) {
    return Processor{static_cast<Processor::Kind>(kind), threads, gpu};
  };
  nb::class_<SharedRun> runs(module, "Run");
  runs.def_static("start",
                  [=](const Scene& scene, int kind, int threads, int gpu, nb::handle progress) {
                    return new SharedRun(watched(progress, [&](const Watcher& watcher) {
                      return Run(scene, processor_of(kind, threads, gpu), watcher);
                    }));
                  })
      .def_static("resume",
                  [=](const std::filesystem::path& file, int kind, int threads, int gpu) {
                    const nb::gil_scoped_release others;
                    return new SharedRun(Run::resume(file, processor_of(kind, threads, gpu)));
                  })
      .def("advance",
           [](SharedRun& self, uint64_t steps, bool is_within_duration, nb::handle progress) {
             return watched(progress, [&](const Watcher& watcher) {
               const std::scoped_lock lock(self.mutex);
               const uint64_t before = self.run.step();
               if (is_within_duration) {
                 self.run.finish(watcher, before + steps);
               } else {
                 self.run.advance(steps, watcher);
               }
               return self.run.step() - before;
             });
           })
      .def("set", shared(&Run::set))
      .def("reload_behaviours", shared(&Run::reload_behaviours))
      .def("has_ended", shared(&Run::has_ended))
      .def("step", shared(&Run::step))
      .def("time", shared(&Run::time))
      .def("scene", shared(&Run::scene))
      .def("ground", shared(&Run::ground))
      .def("result", shared(&Run::result))
      .def("warnings", shared(&Run::warnings))
      .def("hash", shared(&Run::hash))
      .def("device", shared(&Run::device))
      .def("gpu", shared(&Run::gpu))

      .def("save", shared(&Run::save));
  bind_columns(module, runs);
  bind_interventions(runs);
}

int run_command(const std::vector<nb::bytes>& arguments) {
  std::vector<std::string> copies;
  std::ranges::transform(arguments, std::back_inserter(copies), &nb::bytes::c_str);
  std::vector<char*> pointers;
  std::ranges::transform(copies, std::back_inserter(pointers), [](std::string& text) { return text.data(); });
  pointers.push_back(nullptr);
  const nb::gil_scoped_release others;
  return run_command_line(static_cast<int>(copies.size()), pointers.data());
}

}  // namespace
}  // namespace throng

NB_MODULE(_core, module) {
  nb::set_leak_warnings(false);  // a script may well end with a simulation in a global
  nb::register_exception_translator(throng::raise_in_python);
  throng::bind_scene(module);
  throng::bind_run(module);
  module.def("release", &throng::release);
  module.def("run_command", &throng::run_command);
  module.def("use_coordinates_database",
             [](const std::filesystem::path& file) { throng::coordinates_database() = file; });
  // A child of fork() would wait for ever for the threads that OpenMP has in its parent.
  module.def("end_threads", [] { omp_pause_resource_all(omp_pause_hard); });
}
