// Live plots, and the run's figures and warnings.
#include <fmt/format.h>

#include "ui/panels.hpp"
#include "ui/plot.hpp"
#include "ui/widgets.hpp"

namespace throng::ui {
namespace {

constexpr size_t kMostCurves = 16;

std::string figure(std::optional<double> value, const char* unit) {
  return value ? fmt::format("{:.2f} {}", *value, unit) : "";
}

}  // namespace

void MeasuresPanel::record(const Workspace& workspace) {
  const Summary& summary = workspace.report.summary;
  const bool same_scene = std::exchange(scene_, workspace.report.scene) == workspace.report.scene;
  times_.erase(same_scene ? std::ranges::lower_bound(times_, summary.time) : times_.begin(), times_.end());
  // The last point is the present, and stays only once it is far enough from the one before.
  if (times_.size() > 1 &&
      times_.back() - times_[times_.size() - 2] < workspace.report.start->settings().duration / 2000) {
    times_.pop_back();
  }
  times_.push_back(summary.time);
  std::map<std::string, std::vector<float>> kept;
  for (const CrowdFigures& crowd :
       std::span(summary.crowds).first(std::min(summary.crowds.size(), kMostCurves))) {
    std::vector<float>& series = kept[crowd.name] = std::move(alive_[crowd.name]);
    series.resize(times_.size() - 1);
    series.push_back(static_cast<float>(crowd.alive));
  }
  alive_ = std::move(kept);
}

void MeasuresPanel::show(const Workspace& workspace) const {
  const Summary& summary = workspace.report.summary;
  for (const std::string& warning : summary.warnings) {
    paragraph(warning, kCaution);
  }
  uint64_t alive = 0;
  uint64_t stuck = 0;
  double force = 0;
  std::vector<Curve> curves;
  for (size_t crowd = 0; crowd < summary.crowds.size(); ++crowd) {
    const CrowdFigures& figures = summary.crowds[crowd];
    alive += figures.alive;
    stuck += figures.stuck;
    force = std::max(force, figures.peak_force.value_or(0));
    if (const auto series = alive_.find(figures.name); series != alive_.end()) {
      curves.push_back(
          {series->second, packed(workspace.settings().crowds[crowd].color.value_or(Color()).rgb)});
    }
  }
  if (workspace.tables().uses(feature::kWalk)) {
    text(fmt::format("Egress time: {}", summary.egress_time ? clock_text(*summary.egress_time) : "not yet"));
    text(fmt::format("Stuck: {}", grouped(stuck)), stuck > 0 ? kCaution : kText);
    text(fmt::format("Peak body force: {:.0f} N", force));
    tooltip("Summed over a person's contacts. Compare it between runs; it is not calibrated.");
  }
  plot("In the scene", grouped(alive), times_, curves);
  const Measures& measures = summary.measures;
  for (const AreaFigures& area : measures.areas) {
    plot(area.name + ": density", figure(area.density, "/m²"), measures.times, {{area.densities}});
    plot(area.name + ": speed", figure(area.speed, "m/s"), measures.times, {{area.speeds}});
  }
  for (const std::vector<LineFigures>* lines : {&measures.lines, &measures.zones}) {
    for (const LineFigures& line : *lines) {
      if (lines == &measures.lines || line.count > 0) {
        plot(line.name + ": count", fmt::format("{}   {}", grouped(line.count), figure(line.flow, "/s")),
             measures.times, {{line.counts}});
      }
    }
  }
}

}  // namespace throng::ui
