// Live plots, and the run's figures and warnings.
#include <fmt/format.h>

#include <ranges>

#include "ui/panels/panels.hpp"
#include "ui/widgets/plot.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

constexpr size_t kMostCurves = 16;

std::string figure(std::optional<double> value, const char* unit) {
  return value ? fmt::format("{:.2f} {}", *value, unit) : "";
}

template <class Item>
std::span<const Item> first_few(const std::vector<Item>& items) {
  return std::span(items).first(std::min(items.size(), kMostCurves));
}

/// One series of a line or an area, with that of each recording over it.
template <class Figures, class Describe>
void plot_measure(const Summary& summary, const char* what, std::vector<Figures> Measures::* list, size_t index,
                  std::vector<float> Figures::* series, Describe&& describe) {
  const Figures& own = (summary.measures.*list)[index];
  std::vector<Curve> curves = {{own.*series}};
  std::vector<std::string> labels;
  labels.reserve(summary.recordings.size());
  for (const RecordingFigures& recording : summary.recordings) {
    const Figures& theirs = (recording.measures.*list)[index];
    curves.push_back({theirs.*series, kCaution,
                      labels.emplace_back(recording.name + ": " + describe(theirs)).c_str(),
                      recording.measures.times});
  }
  plot(own.name + ": " + what, describe(own), summary.measures.times, curves);
}

void show_measures(const Summary& summary) {
  const Measures& measures = summary.measures;
  const auto count_text = [](const LineFigures& line) {
    return fmt::format("{}   {}", grouped(line.count), figure(line.flow, "/s"));
  };
  for (size_t line = 0; line < measures.lines.size(); ++line) {
    plot_measure(summary, "count", &Measures::lines, line, &LineFigures::counts, count_text);
  }
  for (size_t area = 0; area < measures.areas.size(); ++area) {
    plot_measure(summary, "density", &Measures::areas, area, &AreaFigures::densities,
                 [](const AreaFigures& own) { return figure(own.density, "/m²"); });
    plot_measure(summary, "speed", &Measures::areas, area, &AreaFigures::speeds,
                 [](const AreaFigures& own) { return figure(own.speed, "m/s"); });
  }
  for (const PatternFigures& pattern : measures.patterns) {
    plot(pattern.name + ": count",
         fmt::format("{}   {} matches", grouped(pattern.count), grouped(pattern.matches)), measures.times,
         {{pattern.counts}});
  }
  for (const LineFigures& link : first_few(measures.links)) {
    plot(link.name + ": through", count_text(link), measures.times, {{link.counts}});
  }
  for (const LevelFigures& level : first_few(summary.levels)) {
    text(fmt::format(
             "{}: {}", level.name,
             level.cleared ? "empty since " + clock_text(*level.cleared) : grouped(level.people) + " on it"),
         kFaint);
  }
  for (const LineFigures& zone : measures.zones) {
    if (zone.count > 0) {
      plot(zone.name + ": arrivals", count_text(zone), measures.times, {{zone.counts}});
    }
  }
}

void show_verdicts(const Summary& summary) {
  for (const CriterionFigures& criterion : summary.criteria) {
    const char* verdict = criterion.passes ? (*criterion.passes ? "pass" : "FAIL") : "undecided";
    paragraph(
        fmt::format("{}: {}, {}of {:g} {}", criterion.name, verdict,
                    criterion.value ? fmt::format("{:.3g} ", *criterion.value) : "no result yet, with a limit ",
                    criterion.limit, criterion.unit),
        criterion.passes == false ? kAlarm : kText);
  }
  if (const std::optional<EgressFigures>& egress = summary.egress; egress && egress->time_95) {
    text(fmt::format("95 % out after {}", clock_text(*egress->time_95)));
  }
}

}  // namespace

void MeasuresPanel::record(const Workspace& workspace) {
  const Summary& summary = workspace.report.summary;
  const bool same_scene = std::exchange(scene_, workspace.report.scene_number) == workspace.report.scene_number;
  times_.erase(same_scene ? std::ranges::lower_bound(times_, summary.time) : times_.begin(), times_.end());
  // The last point is the present, and stays only once it is far enough from the one before.
  if (times_.size() > 1 &&
      times_.back() - times_[times_.size() - 2] < workspace.report.start->settings().duration / 2000) {
    times_.pop_back();
  }
  times_.push_back(summary.time);
  std::map<std::string, std::vector<float>> earlier = std::exchange(series_, {});
  const auto note = [&](const std::string& key, double value) {
    std::vector<float>& series = series_[key] = std::move(earlier[key]);
    series.resize(times_.size() - 1);
    series.push_back(static_cast<float>(value));
  };
  for (const CrowdFigures& crowd : first_few(summary.crowds)) {
    note("alive " + crowd.name, crowd.alive);
    note("reached " + crowd.name, 100 * crowd.reached.value_or(0));
  }
  for (const std::vector<BodyFigures>* bodies : {&summary.strands, &summary.meshes}) {
    std::ranges::for_each(first_few(*bodies),
                          [&](const BodyFigures& body) { note("tension " + body.name, body.tension); });
  }
  for (const std::vector<DeskFigures>* desks : {&summary.services, &summary.capacities}) {
    std::ranges::for_each(first_few(*desks),
                          [&](const DeskFigures& desk) { note("waiting " + desk.name, desk.waiting); });
  }
  if (const auto& energy = summary.energy) {
    note("kinetic", energy->kinetic);
    note("potential", energy->potential);
    note("total", energy->kinetic + energy->potential);
    for (int axis = 0; axis < 3; ++axis) {
      note(std::string(1, "xyz"[axis]), energy->momentum[axis]);
    }
  }
}

void MeasuresPanel::show_crowds(const Workspace& workspace) const {
  const Summary& summary = workspace.report.summary;
  uint64_t alive = 0;
  uint64_t stuck = 0;
  double force = 0;
  for (const CrowdFigures& figures : summary.crowds) {
    alive += figures.alive;
    stuck += figures.stuck;
    force = std::max(force, figures.peak_force.value_or(0));
  }
  if (workspace.scene().uses(feature::kWalk)) {
    text(fmt::format("Egress time: {}", summary.egress_time ? clock_text(*summary.egress_time) : "not yet"));
    text(fmt::format("Stuck: {}", grouped(stuck)), stuck > 0 ? kCaution : kText);
    text(fmt::format("Peak body force: {:.0f} N", force));
    tooltip("Summed over a person's contacts. Compare it between runs; it is not calibrated.");
    const WallLoad load = summary.wall_load.value_or(WallLoad());
    text(fmt::format("Peak load on walls: {:.0f} N/m", load.peak));
    tooltip(load.peak > 0
                ? fmt::format("On the metre round ({:.1f}, {:.1f}). The map `wall_load` shows all such places.",
                              load.at.x, load.at.y)
                : "Nobody has pressed on a wall.");
  }
  const auto curves_of = [&](const std::string& what) {
    std::vector<Curve> curves;
    const SharedList<CrowdBasics> crowds = workspace.settings().crowd_basics();
    for (const CrowdBasics& crowd : crowds | std::views::take(kMostCurves)) {
      curves.push_back({series_.at(what + crowd.name), packed(crowd.color.value_or(Color()).rgb)});
    }
    return curves;
  };
  plot("In the scene", grouped(alive), times_, curves_of("alive "));
  if (!workspace.settings().beacons.empty()) {
    plot("Reached by a beacon", "%", times_, curves_of("reached "));
    for (const CrowdFigures& crowd : first_few(summary.crowds)) {
      text(fmt::format("{}: {:.1f} %", crowd.name, 100 * crowd.reached.value_or(0)), kFaint);
    }
  }
}

void MeasuresPanel::show(const Workspace& workspace) const {
  const Summary& summary = workspace.report.summary;
  for (const std::string& warning : summary.warnings) {
    paragraph(warning, kCaution);
  }
  if (const auto& energy = summary.energy) {
    plot("Energy", fmt::format("{:.6g} J", energy->kinetic + energy->potential), times_,
         {{series_.at("kinetic"), kCaution, "kinetic"},
          {series_.at("potential"), kAccent, "potential"},
          {series_.at("total"), kText, "total"}});
    plot("Momentum", fmt::format("{:.6g} kg·m/s", glm::length(energy->momentum)), times_,
         {{series_.at("x"), kAlarm, "x"}, {series_.at("y"), kCaution, "y"}, {series_.at("z"), kAccent, "z"}});
  }
  if (summary.field_error) {
    paragraph(fmt::format("The error of the forces is {:.2g}.", *summary.field_error), kFaint);
  }
  show_verdicts(summary);
  if (!summary.crowds.empty()) {
    show_crowds(workspace);
  }
  for (const std::vector<DeskFigures>* desks : {&summary.services, &summary.capacities}) {
    for (const DeskFigures& desk : first_few(*desks)) {
      plot(desk.name + ": waiting",
           fmt::format("{}   {} through, mean wait {}", grouped(desk.waiting), grouped(desk.served),
                       clock_text(desk.mean_wait.value_or(0))),
           times_, {{series_.at("waiting " + desk.name)}});
    }
  }
  for (const std::vector<BodyFigures>* bodies : {&summary.strands, &summary.meshes}) {
    for (const BodyFigures& body : first_few(*bodies)) {
      plot(body.name + ": tension", fmt::format("{:.6g} N", body.tension), times_,
           {{series_.at("tension " + body.name)}});
    }
  }
  show_measures(summary);
}

}  // namespace throng::ui
