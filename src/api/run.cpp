// The public interface to a Simulation.
#include <fmt/format.h>

#include "base/stopwatch.hpp"
#include "guard.hpp"
#include "kernels/backend/backends.hpp"
#include "sim/choose_backend.hpp"
#include "sim/description.hpp"
#include "sim/frame.hpp"

namespace throng {

namespace {

BackendChoice choice_of(Processor processor) {
  constexpr std::array kNames = {"auto", "cpu", "cuda"};
  if (processor.threads < 0 || processor.threads > 1024 || processor.gpu < 0) {
    throw InputError("", "Processor", "threads must be from 0 to 1024, and gpu cannot be below 0");
  }
  return {kNames.at(static_cast<size_t>(processor.kind)), processor.threads, processor.gpu};
}

/// While it lives, the thread works on that GPU. The caller, or a library of theirs, may have chosen another.
class OnGpu {
 public:
  explicit OnGpu(int gpu) : before_(switch_to_gpu(gpu)) {}
  OnGpu(const OnGpu&) = delete;
  OnGpu& operator=(const OnGpu&) = delete;
  ~OnGpu() { switch_to_gpu(before_); }

 private:
  int before_;
};

std::vector<glm::dvec3> vectors_of(const Points& points) {
  std::vector<glm::dvec3> vectors(points.size());
  std::ranges::transform(points, vectors.begin(),
                         [](const auto& at) { return glm::dvec3(at[0], at[1], at[2]); });
  return vectors;
}

/// Rows in the host's memory, without gaps.
std::vector<float> packed(const VectorRows& given, size_t rows) {
  std::vector<float> numbers(3 * rows);
  for (size_t row = 0; row < rows; ++row) {
    const Vec3 vector = given[static_cast<uint32_t>(row)];
    std::copy_n(&vector.x, 3, &numbers[3 * row]);
  }
  return numbers;
}

/// What a building's map holds of one deck, in its true place.
GroundMap part_of(const GroundMap& whole, std::span<const DeckPlan> decks) {
  const DeckPlan& deck = decks.front();
  if (decks.size() > 1) {
    throw InputError("", deck.name, "turns, and may lie over itself, so it has no map");
  }
  const Extent extent = Extent::of(deck.floor);
  const glm::dvec2 origin = glm::dvec2(whole.origin[0], whole.origin[1]) - deck.shift;
  const glm::ivec2 first = glm::max(glm::ivec2((extent.low - origin) / whole.cell), 0);
  const glm::ivec2 end = glm::min(glm::ivec2((extent.high - origin) / whole.cell) + 1,
                                  glm::ivec2(whole.columns, whole.values.size() / whole.columns));
  GroundMap part{{origin.x + first.x * whole.cell, origin.y + first.y * whole.cell},
                 whole.cell,
                 static_cast<size_t>(end.x - first.x),
                 {}};
  for (int row = first.y; row < end.y; ++row) {
    std::copy_n(&whole.values[row * whole.columns + first.x], part.columns, std::back_inserter(part.values));
  }
  return part;
}

Series series_of(const std::string& name, const std::vector<double>& times,
                 std::initializer_list<std::pair<const char*, const std::vector<float>&>> columns) {
  Series series{name, false, {{"time", times}}};
  for (const auto& [title, values] : columns) {
    series.columns.emplace_back(title, std::vector<double>(values.begin(), values.end()));
  }
  return series;
}

}  // namespace

struct Run::Data {
  template <class Start>
  Data(const Start& start, Processor processor)
      : choice(choice_of(processor)), simulation(start, choice.make()), first_step(simulation.step()) {}

  /// Does `work` with the simulation, on its GPU or its number of threads.
  template <class Work>
  auto with(const Work& work) {
    return guarded([&] {
      const OnGpu scope(simulation.backend()->gpu());
      choice.limit_host_threads();
      return work(simulation);
    });
  }

  /// With a watcher, it goes in slices of about a twentieth of a second. They change no result.
  void advance(const std::function<uint64_t()>& last, const Watcher& watcher) {
    constexpr double kSlice = 0.05;  // s
    const uint64_t first = simulation.step();
    while (!simulation.halted() && simulation.step() < last()) {
      const uint64_t before = simulation.step();
      if (watcher && before > first &&
          !watcher("Simulating", static_cast<double>(before - first) / static_cast<double>(last() - first))) {
        throw Cancelled();
      }
      const uint64_t steps =
          std::min({last() - before, simulation.after_next_event() - before, watcher ? slice : UINT64_MAX});
      const Stopwatch clock;
      simulation.advance(steps);
      const double taken = clock.seconds();
      seconds += taken;
      // A power of two, so that a GPU records few different graphs.
      slice = taken > kSlice ? std::max<uint64_t>(std::bit_floor(steps / 2), 1)
                             : (steps == slice && 2 * taken < kSlice ? 2 * slice : slice);
    }
  }

  BackendChoice choice;
  Simulation simulation;
  uint64_t first_step;
  double seconds = 0;  ///< spent on steps
  uint64_t slice = 1;  ///< steps
};

void Column::use_in(std::uintptr_t stream) const {
  constexpr std::uintptr_t kLegacy = 1;  // CUDA's other name for stream 0
  if (Loan& loan = *static_cast<Loan*>(owner.get()); loan.hold_up) {
    guarded([&] {
      const OnGpu scope(gpu);
      loan.hold_up(stream);
    });
    loan.is_in_default_stream = loan.is_in_default_stream && stream <= kLegacy;
  }
}

Run::Run(std::unique_ptr<Data> data) : data_(std::move(data)) {}

Run::Run(const Scene& scene, Processor processor, const Watcher& watcher)
    : data_(guarded([&] {
        Progress progress;
        progress.listener = watcher;
        return progress.watch([&] { return std::make_unique<Data>(scene.data_->scenario, processor); });
      })) {}

Run Run::resume(const std::filesystem::path& snapshot, Processor processor) {
  return Run(guarded([&] { return std::make_unique<Data>(Snapshot::load(snapshot), processor); }));
}

Run::Run(Run&& other) noexcept = default;
Run& Run::operator=(Run&& other) noexcept = default;
Run::~Run() = default;

void Run::advance(std::uint64_t steps, const Watcher& watcher) {
  const uint64_t last = step() + std::min(steps, UINT64_MAX - step());
  data_->with([&](const Simulation&) { data_->advance([&] { return last; }, watcher); });
}

void Run::finish(const Watcher& watcher, std::uint64_t last) {
  data_->with(
      [&](const Simulation& run) { data_->advance([&] { return std::min(last, run.last_step()); }, watcher); });
}

void Run::set(const std::string& path, const std::string& json) {
  data_->with([&](Simulation& run) { run.apply({edit_from(path, json)}); });
}

void Run::reload_behaviours() {
  data_->with([](Simulation& run) { run.reload_behaviours(); });
}

Ids Run::add(const std::string& crowd, const Points& positions, const Points& velocities) {
  return data_->with(
      [&](Simulation& run) { return run.add(crowd, vectors_of(positions), vectors_of(velocities)); });
}

void Run::remove(const Ids& ids) {
  data_->with([&](Simulation& run) { run.remove(ids); });
}

void Run::set_positions(const Ids& ids, const Points& positions) {
  data_->with([&](Simulation& run) { run.set_positions(ids, vectors_of(positions)); });
}

void Run::set_velocities(const Ids& ids, const Points& velocities) {
  data_->with([&](Simulation& run) { run.set_velocities(ids, vectors_of(velocities)); });
}

void Run::set_state(const std::string& name, const Ids& ids, const std::vector<double>& values) {
  data_->with([&](Simulation& run) { run.set_state(name, ids, values); });
}

void Run::set_goal(const Ids& ids, const std::string& json) {
  data_->with([&](Simulation& run) { run.set_goal(ids, parse_value(json, "goal")); });
}

void Run::steer(const Vectors& velocities, const std::optional<Ids>& ids) {
  data_->with([&](Simulation& run) {
    if (const int dims = run.scenario().settings().dims();
        velocities.width > 3 || std::cmp_less(velocities.width, dims) || velocities.rows > INT32_MAX) {
      throw InputError("", "velocities",
                       fmt::format("has {} numbers in a row, in a {}D world", velocities.width, dims));
    }
    if (velocities.gpu >= 0 && velocities.gpu != gpu()) {
      throw InputError("", "velocities", fmt::format("is on GPU {}, and the run is not", velocities.gpu));
    }
    VectorRows rows{velocities.data, velocities.is_double, static_cast<uint32_t>(velocities.width),
                    velocities.row_stride, velocities.column_stride};
    std::shared_ptr<Loan> copy;
    if (velocities.gpu != gpu()) {
      const std::vector<float> numbers = packed(rows, velocities.rows);
      copy = run.backend()->lend(std::span(numbers).size_bytes());
      run.backend()->upload(copy->data, numbers.data(), std::span(numbers).size_bytes());
      rows = {copy->data, false, 3, 3, 1};
    } else {
      run.backend()->follow_default_stream();
    }
    run.steer(rows, velocities.rows, ids ? std::optional(std::span(*ids)) : std::nullopt);
  });
}

bool Run::has_ended() const { return data_->simulation.halted() || step() >= data_->simulation.last_step(); }

std::uint64_t Run::step() const { return data_->simulation.step(); }

double Run::time() const { return data_->simulation.time(); }

Scene Run::scene() const {
  return Scene(std::make_shared<const Scene::Data>(Scene::Data{data_->simulation.scenario()}));
}

std::vector<FlyingArrow> Run::arrows() const {
  return data_->with([](const Simulation& run) {
    std::vector<FlyingArrow> all;
    for (const auto& [crowd, position, velocity, has_landed] : run.arrows()) {
      all.push_back(
          {crowd, {position.x, position.y, position.z}, {velocity.x, velocity.y, velocity.z}, has_landed});
    }
    return all;
  });
}

std::vector<ParticleState> Run::particles() const {
  return data_->with([](const Simulation& run) {
    std::vector<ParticleState> all;
    for (const auto& [id, crowd, position, velocity, radius] : run.particles()) {
      all.push_back(
          {id, crowd, {position.x, position.y, position.z}, {velocity.x, velocity.y, velocity.z}, radius});
    }
    return all;
  });
}

std::vector<std::string> Run::column_names() const { return data_->simulation.column_names(); }

std::vector<std::string> Run::profile_names() const { return data_->simulation.scene()->profile_names; }

Column Run::column(const std::string& name, bool on_device) const {
  return data_->with([&](const Simulation& run) {
    ParticleColumn column = run.column(name);
    if (!on_device && gpu() >= 0) {
      const std::shared_ptr<Loan> there = std::exchange(column.memory, lend_on_host(column.bytes()));
      run.backend()->download(column.memory->data, there->data, column.bytes());
    } else {
      run.backend()->seal_loans();
    }
    return Column{column.memory, column.memory->data, static_cast<Column::Type>(column.type),
                  column.rows,   column.width,        on_device ? gpu() : -1};
  });
}

std::vector<Series> Run::series() const {
  return data_->with([](const Simulation& run) {
    const Measures measures = run.summary(Effort::quick).measures;
    std::vector<Series> all;
    all.reserve(measures.lines.size() + measures.patterns.size() + measures.areas.size());
    for (const LineFigures& line : measures.lines) {
      all.push_back(series_of(line.name, measures.times, {{"count", line.counts}}));
    }
    for (const PatternFigures& pattern : measures.patterns) {
      all.push_back(series_of(pattern.name, measures.times, {{"count", pattern.counts}}));
    }
    for (const AreaFigures& area : measures.areas) {
      all.push_back(
          series_of(area.name, measures.times, {{"density", area.densities}, {"speed", area.speeds}}));
    }
    for (const LineFigures& link : measures.links) {
      if (!run.scenario().settings().measures.has(link.name)) {
        all.push_back(series_of(link.name, measures.times, {{"count", link.counts}}));
      }
    }
    for (const LineFigures& zone : measures.zones) {
      all.emplace_back(series_of(zone.name, measures.times, {{"count", zone.counts}})).is_zone = true;
    }
    return all;
  });
}

GroundMap Run::map(const std::string& name, const std::string& level) const {
  return data_->with([&](const Simulation& run) {
    constexpr auto kNames = choices(MapLayer());
    const auto* const found = std::find(kNames.begin() + 1, kNames.end(), name);
    if (found == kNames.end()) {
      throw InputError("", name, "there is no such map" + suggestion(name, {kNames.begin() + 1, kNames.end()}));
    }
    const auto layer = static_cast<MapLayer>(found - kNames.begin());
    if (!has_map(*run.scene(), layer)) {
      throw InputError("", name,
                       layer == MapLayer::coverage ? "this map needs a beacon" : "this map needs walkers");
    }
    auto [layout, cells] = read_map(run, layer);
    const glm::dvec2 origin = glm::dvec2(layout.origin) + glm::dvec2(run.scene()->invariants.origin);
    GroundMap whole{{origin.x, origin.y}, layout.cell, static_cast<size_t>(layout.size.x), std::move(cells)};
    const Settings& settings = run.scenario().settings();
    if (!level.empty() && !settings.levels.has(level) && !settings.links.has(level)) {
      throw InputError("", level,
                       "there is no such level or link" + suggestion(level, settings.levels.names()));
    }
    return run.scenario().building() ? part_of(whole, run.scenario().building()->decks_of(level)) : whole;
  });
}

std::string Run::ground() const {
  return data_->with([](const Simulation& run) { return plain_json(describe_ground(*run.scene())); });
}

std::string Run::result() const {
  const auto steps = static_cast<double>(step() - data_->first_step);
  return data_->with([&](const Simulation& run) {
    return plain_json(describe_run(run, steps > 0 ? 1000 * data_->seconds / steps : 0, Effort::full));
  });
}

std::vector<std::string> Run::warnings() const {
  return data_->with([](const Simulation& run) { return run.summary(Effort::quick).warnings; });
}

std::string Run::hash() const {
  return data_->with([](const Simulation& run) { return fmt::format("{:016x}", run.hash()); });
}

std::string Run::device() const {
  return data_->with([](const Simulation& run) { return run.backend()->device(); });
}

int Run::gpu() const { return data_->simulation.backend()->gpu(); }

void Run::save(const std::filesystem::path& snapshot) const {
  data_->with([&](const Simulation& run) { run.snapshot().save(snapshot); });
}

}  // namespace throng
