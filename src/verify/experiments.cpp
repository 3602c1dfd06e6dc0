// The `measured` preset against laboratory runs. docs/verification.md describes the data folder.
#include <fmt/format.h>

#include "params/problems.hpp"
#include "scene/table_file.hpp"
#include "verify/cases.hpp"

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
      // Tracking began near the neck, so the room before it is filled at 3 per m².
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

constexpr Curve kNecks = {"The measured preset at necks", "Width, m", "Flow, 1/s", "Measured at Jülich", false};
constexpr Curve kCorridors = {"The measured preset in corridors and corners", "Density, 1/m²", "Speed, m/s",
                              "Measured at Jülich", false};

void experiments(Bench& bench) {
  const fs::path index = bench.data() / "measured.json";
  const Json all = parse_json(read_file(index), index.string());
  int corridors = 0;
  int matched = 0;
  for (const auto& [name, measured] : all.items()) {
    const Experiment experiment(bench.data(), name, measured);
    const Bench::Figures found = bench.mean_over_seeds(
        10, experiment.document,
        [](Simulation& simulation) -> Bench::Figures {
          const Summary summary = finish(simulation);
          return {or_nan(summary.line("line").flow), or_nan(summary.area("area").density),
                  or_nan(summary.area("area").speed), summary.egress_time ? 0.0 : 1.0};
        },
        experiment.files);
    const auto flow = measured.at("flow").get<double>();
    const auto density = measured.at("density").get<double>();
    // Laboratories differ by 20 %, and only the narrow necks come from one series.
    const double tolerance = experiment.is_bottleneck() && measured.at("width") < 2.6 ? 0.12 : 0.2;
    Finding& through = bench.expect_near(name + " flow, 1/s", found[0], flow, tolerance * flow);
    through.binding = experiment.is_bottleneck();
    if (experiment.is_bottleneck()) {
      through.on(kNecks, measured.at("width").get<double>());
    }
    bool close = true;
    for (const auto& [what, obtained, expected, allowed] :
         {std::tuple{" density, 1/m²", found[1], density, 0.2 * density},
          {" speed, m/s", found[2], measured.at("speed").get<double>(), 0.15}}) {
      Finding& finding = bench.expect_near(name + what, obtained, expected, allowed);
      finding.binding = false;
      if (!experiment.is_bottleneck() && finding.name.ends_with("m/s")) {
        finding.on(kCorridors, density, found[1]);
      }
      close = close && finding.holds();
    }
    if (found[3] > 0) {
      bench.expect_near(name + " share of seeds that did not empty", found[3], 0, 0);
    }
    corridors += experiment.is_bottleneck() ? 0 : 1;
    matched += !experiment.is_bottleneck() && close ? 1 : 0;
  }
  bench.expect_at_least(fmt::format("corridors and corners that match, of {}", corridors), matched,
                        std::ceil(corridors * 14 / 17.0));
}

}  // namespace

std::vector<Case> experiment_cases() { return {{"experiments", experiments, false}}; }

}  // namespace throng::verify
