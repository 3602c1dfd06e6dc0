#include <fmt/format.h>

#include <set>

#include "study/report.hpp"
#include "study/results.hpp"

namespace throng::study {

Cell mean_of(const Outcome& outcome, const std::string& figure, int decimals) {
  const std::optional<Spread> spread = outcome.spread(figure);
  return Cell::of(spread ? std::optional(spread->mean) : std::nullopt, decimals);
}

Cell most_of(const Outcome& outcome, const std::string& figure, int decimals) {
  const std::vector<double> values = outcome.values(figure);
  return Cell::of(values.empty() ? std::nullopt : std::optional(std::ranges::max(values)), decimals);
}

Cell mean_with_margin(const Outcome& outcome, const std::string& figure, int decimals) {
  Cell cell = mean_of(outcome, figure, decimals);
  cell.margin = outcome.spread(figure).value_or(Spread()).margin;
  cell.text += cell.margin.value_or(0) > 0 ? fmt::format(" ± {:.{}f}", cell.margin.value_or(0), decimals) : "";
  return cell;
}

std::vector<std::string> names_in(const Outcome& outcome, const char* section) {
  std::vector<std::string> names;
  std::set<std::string> known;
  for (const Outcome::Run& run : outcome.runs) {
    if (!outcome.counts(run) || !run.record.figures.contains(section)) {
      continue;
    }
    for (const auto& [name, figures] : run.record.figures[section].items()) {
      if (known.insert(name).second) {
        names.push_back(name);
      }
    }
  }
  return names;
}

StudyReport study_report(const Study& study, const std::vector<Outcome>& outcomes) {
  Report report{study, outcomes};
  report.page.paragraph(study.design.description);
  for (const auto chapter :
       {add_criteria, add_answer, add_egress_times, add_faults, add_plans, add_curves, add_schedule,
        add_services, add_people, add_service_levels, add_worst_places, add_maps, add_other_figures,
        add_settling, add_assumptions, add_inputs, add_limits}) {
    chapter(report);
  }
  return {report.page.finish(), report.page.tables()};
}

}  // namespace throng::study
