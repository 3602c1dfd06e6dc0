// The `measured` preset against laboratory runs. docs/verification.md describes the data folder.
#include <fmt/format.h>

#include <regex>

#include "base/problems.hpp"
#include "import/table_file.hpp"
#include "verify/cases.hpp"
#include "verify/layouts.hpp"

namespace throng::verify {
namespace {

using Rows = std::vector<std::vector<double>>;
enum Column : uint8_t { kTime, kX, kY, kLastY };

class Experiment {
 public:
  Experiment(const fs::path& folder, const std::string& name, Json measured) : measured_(std::move(measured)) {
    const fs::path table = folder / (name + ".csv");
    people_ = read_table(read_file(table), table.string(), {{{"time"}, "s"}, {{"x"}}, {{"y"}}, {{"last_y"}}});
    files["plan.wkt"] = read_file(folder / (name + ".wkt"));
    if (measured_.contains("like")) {
      const std::string jamb = fmt::format(" {:g} ", measured_.at("width").get<double>() - 0.6);
      files["plan.wkt"] = std::regex_replace(files["plan.wkt"], std::regex(R"( 2\.4 )"), jamb);
    }
    const Scenario bare(Json{{"world", {{"plan", "plan.wkt"}}}}, name, files);
    low_ = glm::dvec2(bare.floor()->low) + 1.0;
    high_ = glm::dvec2(bare.floor()->high) - 1.0;
    line_ = measured_.at("line").at("y").get<double>();
    document = {{"duration", 400},
                {"world", {{"plan", "plan.wkt"}}},
                {"measures",
                 {{"line", {{"line", {{low_.x, line_}, {high_.x, line_}}}}},
                  {"area", {{"box", measured_.at("area")}, {"during", "line"}}}}}};
    for (const int direction : {1, -1}) {
      Rows stream;
      std::ranges::copy_if(people_, std::back_inserter(stream),
                           [&](const auto& row) { return (row[kLastY] - row[kY]) * direction > 0; });
      if (!stream.empty()) {
        add_stream(stream, direction);
      }
    }
  }

  [[nodiscard]] bool is_bottleneck() const { return measured_.at("kind") == "bottleneck"; }

  Json document;
  Assets::Contents files;

 private:
  /// Those who go one way, to a band across the far end.
  void add_stream(const Rows& stream, int direction) {
    const std::string name = direction > 0 ? "north" : "south";
    const double end = direction > 0 ? high_.y : low_.y;
    document["zones"][name] = {
        {"box",
         {{low_.x, std::min(end, end - 0.8 * direction)}, {high_.x, std::max(end, end - 0.8 * direction)}}}};
    Json crowd = {{"name", name}, {"walk", {{"preset", "measured"}, {"goal", name}}}};
    if (is_bottleneck() && stream.back()[kTime] > 0) {
      // Tracking began near the bottleneck, so the room before it is filled at 3 per m².
      const double width = std::min(high_.x - low_.x, std::sqrt(2.0 * static_cast<double>(stream.size()) / 3));
      const double depth = static_cast<double>(stream.size()) / 3 / width;
      const double middle = (low_.x + high_.x) / 2;
      const double front = line_ - 0.5 * direction;
      crowd["count"] = stream.size();
      crowd["spawn"]["box"] = {{middle - width / 2, std::min(front, front - depth * direction)},
                               {middle + width / 2, std::max(front, front - depth * direction)}};
    } else {
      std::string& arrivals = files[name + ".csv"] = "time,x,y\n";
      for (const auto& row : stream) {
        arrivals += fmt::format("{},{},{}\n", row[kTime], row[kX], row[kY]);
      }
      crowd["spawn"]["arrivals"] = name + ".csv";
    }
    document["crowds"].push_back(crowd);
  }

  Json measured_;
  Rows people_;
  glm::dvec2 low_{0.0};
  glm::dvec2 high_{0.0};
  double line_ = 0;
};

constexpr Curve kBottlenecks = {"The measured preset at bottlenecks", "Width, m", "Flow, 1/s",
                                "Measured at Jülich", false};
constexpr Curve kCorridors = {"The measured preset in corridors and corners", "Density, 1/m²", "Speed, m/s",
                              "Measured at Jülich", false};

void check_neck(Bench& bench, const std::string& name, const Json& measured, const Bench::Figures& found) {
  const auto [width, flow, density, speed] = std::array<double, 4>{
      measured.at("width"), measured.at("flow"), measured.at("density"), measured.at("speed")};
  const bool is_gate = width < 0.6;
  bench.expect_near(name + " flow, 1/s", found[0], flow, 0.1 * flow).on(kBottlenecks, width);
  bench.expect_near(name + " density, 1/m²", found[1], density, (is_gate ? 0.25 : 0.15) * density);
  Finding& fast = bench.expect_near(name + " speed, m/s", found[2], speed, 0.15);
  if (width >= 1.6 && width <= 2) {
    fast.known_miss = {"too many enter by the jambs, and the middle of the queue is too slow", speed / 2,
                       speed};
  }
}

/// Returns whether both density and speed match.
bool check_corridor(Bench& bench, const std::string& name, const Json& measured, const Bench::Figures& found) {
  const auto [flow, density, speed] =
      std::array<double, 3>{measured.at("flow"), measured.at("density"), measured.at("speed")};
  bench.expect_near(name + " flow, 1/s", found[0], flow, 0.2 * flow);
  const bool is_as_dense = bench.expect_near(name + " density, 1/m²", found[1], density, 0.2 * density).holds();
  return bench.expect_near(name + " speed, m/s", found[2], speed, 0.15)
             .on(kCorridors, density, found[1])
             .holds() &&
         is_as_dense;
}

/// The data hold one width of the `ao` bottleneck. The figures for two more are published, and their runs take
/// its people and its plan, with the right jamb moved.
Json with_other_widths(Json all) {
  const auto add = [&](const char* name, double width, double flow, double density, double speed) {
    Json run = all.at("ao-300");
    run["area"][1][0] = run["area"][1][0].get<double>() + width - 3;
    run.update({{"like", "ao-300"}, {"width", width}, {"flow", flow}, {"density", density}, {"speed", speed}});
    if (!all.contains(name)) {
      all[name] = run;
    }
  };
  if (all.contains("ao-300")) {
    add("ao-240", 2.4, 6.07, 5.57, 0.32);
    add("ao-360", 3.6, 8.96, 4.83, 0.44);
  }
  return all;
}

void experiments(Bench& bench) {
  const fs::path index = bench.data() / "measured.json";
  const Json all = with_other_widths(parse_json(read_file(index), index.string()));
  int corridors = 0;
  int matched = 0;
  double not_emptied = 0;
  double acceleration = 0;
  for (const auto& [name, measured] : all.items()) {
    const Experiment experiment(bench.data(), measured.value("like", name), measured);
    const Bench::Figures found = bench.mean_over_seeds(
        10, experiment.document,
        [](Simulation& simulation) -> Bench::Figures {
          const double jolts = finish_for_acceleration(simulation);
          const Summary summary = simulation.summary();
          return {or_nan(summary.line("line").flow), or_nan(summary.area("area").density),
                  or_nan(summary.area("area").speed), summary.egress_time ? 0.0 : 1.0, jolts};
        },
        experiment.files);
    not_emptied += found[3] / static_cast<double>(all.size());
    acceleration += found[4] / static_cast<double>(all.size());
    if (experiment.is_bottleneck()) {
      check_neck(bench, name, measured, found);
    } else {
      ++corridors;
      matched += check_corridor(bench, name, measured, found) ? 1 : 0;
    }
  }
  bench.expect_near("share of runs that did not empty", not_emptied, 0, 0);
  bench.expect_near(fmt::format("corridors and corners that match, of {}", corridors), matched, corridors, 0);
  bench.expect_between("acceleration, mean of all runs, m/s²", acceleration, 0.01, kSmoothEnough);
}

}  // namespace

std::vector<Case> experiment_cases() { return {{"experiments", experiments, false}}; }

}  // namespace throng::verify
