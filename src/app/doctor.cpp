// throng doctor: what this computer offers, and what to do about what it lacks.
#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/studio.hpp"
#include "app/terminal.hpp"
#include "base/process.hpp"
#include "base/version.hpp"
#include "kernels/backend/backends.hpp"
#include "kernels/backend/cpu/host_limits.hpp"

namespace throng {
namespace {

class Checkup {
 public:
  /// `look` says what it found, or throws the cause. `remedy` says what then follows.
  void add(const char* part, const std::function<std::string()>& look, const char* remedy) {
    try {
      parts[part] = {{"ok", true}, {"found", look()}};
    } catch (const std::exception& error) {
      parts[part] = {{"ok", false}, {"found", error.what()}, {"advice", remedy}};
    }
  }

  Json parts;
};

std::string first_line_of(const std::vector<std::string>& command) {
  Process program(command);
  program.wait();
  const std::string output = program.output();
  return output.substr(0, std::min(output.find('\n'), output.find(" Copyright")));
}

std::string try_interop() {
  const std::shared_ptr<Backend> backend = make_cuda_backend();
  const Scenario scenario(
      Json::parse(R"({ "world": { "min": [0, 0], "max": [9, 9] }, "crowds": [{ "count": 9 }] })"));
  Studio studio({64, 64}, true);
  studio.draw(Simulation(scenario, backend));
  if (!studio.renderer().uses_interop()) {
    throw std::runtime_error(studio.renderer().interop_failure());
  }
  return "CUDA fills OpenGL's buffers directly";
}

}  // namespace

int run_doctor(const Options& options) {
  Checkup checkup;
  checkup.add("Throng", build_name, "");
  checkup.add("CPU", [] { return make_cpu_backend(0)->device(); }, "");
  checkup.add(
      "Memory", [] { return fmt::format("{:.1f} GiB", static_cast<double>(usable_memory()) / (1U << 30U)); },
      "");
  checkup.add("Driver", cuda_driver, "Only simulating on a GPU needs it.");
  checkup.add(
      "GPU",
      [] {
        const std::shared_ptr<Backend> backend = make_cuda_backend();
        return fmt::format("{}, {:.1f} GiB free", backend->device(),
                           static_cast<double>(backend->room()) / (1U << 30U));
      },
      "Throng simulates on the CPU meanwhile, with every feature.");
  checkup.add(
      "OpenGL",
      [] {
        const HeadlessContext context;
        return gl::renderer_name() +
               (gl::is_software() ? ": software, which is slow; a graphics driver would speed it up" : "");
      },
      "The window and pictures need it; runs and studies do not.");
  checkup.add("Interop", try_interop,
              "With a GPU, particles then reach the picture by way of the host. On a laptop, start Throng with "
              "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia.");
  checkup.add("Window", describe_display, "The window needs X11 or Wayland; every subcommand works without.");
  checkup.add(
      "ffmpeg", [] { return first_line_of({"ffmpeg", "-version"}); },
      "Install ffmpeg to record video. PNG frames work without.");
  checkup.add(
      "ogr2ogr", [] { return first_line_of({"ogr2ogr", "--version"}); },
      "Install gdal-bin to read DXF plans. Other plans work without.");
  if (options.json) {
    print_json(checkup.parts);
    return 0;
  }
  for (const auto& [part, found] : checkup.parts.items()) {
    fmt::print("{:<9}{:<9}{}\n", part, found["ok"] == true ? "ok" : "missing",
               found["found"].get<std::string>());
    if (found.contains("advice")) {
      fmt::print("{:<18}{}\n", "", found["advice"].get<std::string>());
    }
  }
  return 0;
}

}  // namespace throng
