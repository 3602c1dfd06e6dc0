#include "app/terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "base/problems.hpp"
#include "sim/simulation.hpp"

namespace throng {
namespace {

std::string figure(const Json& value, const char* unit) {
  return value.is_null() ? "none" : fmt::format("{:.4g} {}", value.get<double>(), unit);
}

void print_crowds(const Json& crowds) {
  size_t width = 5;
  for (const auto& [name, crowd] : crowds.items()) {
    width = std::max(width, name.size());
  }
  const auto row = [&](const auto&... cells) {
    fmt::print("{1:<{0}} {2:>10} {3:>10} {4:>10} {5:>10} {6:>10}  {7}\n", width, cells...);
  };
  row("crowd", "spawned", "alive", "dead", "exited", "stuck", "centroid");
  for (const auto& [name, crowd] : crowds.items()) {
    row(name, crowd["spawned"].dump(), crowd["alive"].dump(), crowd["dead"].dump(), crowd["exited"].dump(),
        crowd["stuck"].dump(),
        crowd["centroid"].is_null()
            ? ""
            : fmt::format("{:.10g}", fmt::join(crowd["centroid"].get<std::vector<double>>(), ", ")));
  }
  for (const auto& [name, crowd] : crowds.items()) {
    if (!crowd["reached"].is_null()) {
      fmt::print("{}: beacons have reached {:.1f} %\n", name, 100 * crowd["reached"].get<double>());
    }
  }
}

void print_units(const Json& units) {
  for (const auto& [name, unit] : units.items()) {
    if (unit["arrows"] > 0) {
      fmt::print("{}: shot {} arrows, of which {} hit someone\n", name, unit["arrows"].dump(),
                 unit["hits"].dump());
    }
  }
}

void print_people(const Json& result) {
  for (const auto& [name, service] : result["services"].items()) {
    fmt::print("{}: served {}, mean wait {}, longest {}\n", name, service["served"].dump(),
               figure(service["mean_wait"], "s"), figure(service["longest_wait"], "s"));
  }
  if (const Json egress = result.value("egress", Json());
      egress.is_object() && egress["p95_time"].is_number()) {
    fmt::print("95 % out after {} and 99 % after {}{}\n", figure(egress["p95_time"], "s"),
               figure(egress["p99_time"], "s"), egress["start"] > 0 ? ", from the alarm" : "");
  }
  const Json criteria = result.value("criteria", Json::object());
  for (const auto& [name, criterion] : criteria.items()) {
    const auto unit = criterion["unit"].get<std::string>();
    fmt::print("{}: {}, {} against a limit of {}\n", name,
               criterion["pass"].is_null() ? "undecided" : (criterion["pass"] == true ? "pass" : "FAIL"),
               figure(criterion["value"], unit.c_str()), figure(criterion["limit"], unit.c_str()));
  }
}

}  // namespace

ProgressBar::~ProgressBar() {
  if (drawn_) {
    static_cast<void>(std::fputs("\r\033[K", stderr));
  }
}

void ProgressBar::show(double share, const std::string& detail) {
  constexpr int kWidth = 30;
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  const double now = clock_.seconds();
  if (now - shown_at_ < (on_terminal ? 0.1 : 10) || share <= 0) {
    return;
  }
  shown_at_ = now;
  drawn_ = on_terminal;
  const auto filled = static_cast<size_t>(std::min(share, 1.0) * kWidth);
  const std::string line = fmt::format("{}[{:<{}}] {:3.0f} %  {}, at most {:.0f} s left{}",
                                       on_terminal ? "\r" : "", std::string(filled, '#'), kWidth, 100 * share,
                                       detail, now * (1 - share) / share, on_terminal ? "\033[K" : "\n");
  static_cast<void>(std::fputs(line.c_str(), stderr));  // a terminal that has closed must not cost the run
}

void print_json(const Json& value) { fmt::print("{}", format_json(value)); }

void print_run(const Json& result, bool as_json) {
  if (as_json) {
    print_json(result);
    return;
  }
  for (const Json& warning : result["warnings"]) {
    fmt::print(stderr, "warning: {}\n", warning.get<std::string>());
  }
  if (result["steps"] > 0) {
    fmt::print("{} at {:.6g} s, after {} steps of {:.3g} ms each\n", result["status"].get<std::string>(),
               result["time"].get<double>(), result["steps"].dump(), result["ms_per_step"].get<double>());
  }
  fmt::print("{}; substeps {}; hash {}\n", result["device"].get<std::string>(), result["substeps"].dump(),
             result["hash"].get<std::string>());
  if (const Json& grid = result["grid"]; !grid.is_null()) {
    fmt::print("grid of {} cells of {} from {}\n", fmt::join(grid["size"].get<std::vector<int>>(), " × "),
               figure(grid["cell_size"], "m"), grid["origin"].dump());
  }
  if (!result["crowds"].empty()) {
    print_crowds(result["crowds"]);
  }
  for (const char* kind : {"strands", "meshes"}) {
    for (const auto& [name, body] : result[kind].items()) {
      if (body.contains("rigid")) {
        fmt::print("{}: {}, with its centre at {:.6g}\n", name, figure(body["rigid"]["mass"], "kg"),
                   fmt::join(body["rigid"]["centre"].get<std::vector<double>>(), ", "));
        continue;
      }
      fmt::print("{}: {} vertices, {} springs, {} broken, tension {}\n", name, body["vertices"].dump(),
                 body["springs"].dump(), body["broken"].dump(), figure(body["tension"], "N"));
    }
  }
  if (result.contains("field_error")) {
    fmt::print("error of the forces: {:.2g}\n", result["field_error"].get<double>());
  }
  if (!result["energy"].is_null()) {
    fmt::print("energy: {}, of which kinetic {}\n", figure(result["energy"]["total"], "J"),
               figure(result["energy"]["kinetic"], "J"));
  }
  if (!result["egress_time"].is_null()) {
    fmt::print("egress time: {}\n", figure(result["egress_time"], "s"));
  }
  if (result["peak_wall_load"] > 0) {
    fmt::print(
        "peak load on walls: {} near ({:.1f}, {:.1f}){}\n", figure(result["peak_wall_load"], "N/m"),
        result["peak_wall_load_at"][0].get<double>(), result["peak_wall_load_at"][1].get<double>(),
        result.contains("peak_wall_load_level") ? " on " + plain_json(result["peak_wall_load_level"]) : "");
  }
  for (const auto& [name, level] : result["levels"].items()) {
    if (level["people"] > 0) {
      fmt::print("{}: {} still there\n", name, level["people"].dump());
    } else if (level["cleared"] > 0) {
      fmt::print("{}: cleared at {}\n", name, figure(level["cleared"], "s"));
    }
  }
  for (const char* kind : {"links", "lifts", "measures", "zones"}) {
    for (const auto& [name, measure] : result[kind].items()) {
      if (!measure.contains("count")) {
        fmt::print("{}: density {}, speed {}\n", name, figure(measure["density"], "/m²"),
                   figure(measure["speed"], "m/s"));
      } else if (measure["count"] > 0 || std::string_view(kind) == "measures") {
        fmt::print("{}: count {}, flow {}\n", name, measure["count"].dump(), figure(measure["flow"], "/s"));
      }
    }
  }
  if (result["steps"] > 0) {
    print_units(result["units"]);
    print_people(result);
  }
}

std::vector<std::string> select_names(const std::vector<std::string>& known,
                                      const std::vector<std::string>& wanted) {
  std::vector<std::string> chosen;
  for (const std::string& word : wanted) {
    const bool exact = std::ranges::count(known, word) > 0;
    const size_t before = chosen.size();
    std::ranges::copy_if(known, std::back_inserter(chosen), [&](const std::string& name) {
      return exact ? name == word : name.starts_with(word);
    });
    if (chosen.size() == before) {
      throw InputError("", word, "no such name" + suggestion(word, known));
    }
  }
  return wanted.empty() ? known : chosen;
}

}  // namespace throng
