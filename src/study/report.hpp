// A study's report while it is being written, and its chapters.
#pragma once

#include "study/outcome.hpp"
#include "study/page.hpp"

namespace throng::study {

using Pictures = std::vector<std::pair<Markup, std::string>>;

struct Report {
  static constexpr size_t kMostPictured = 12;  ///< cases
  const Study& study;
  const std::vector<Outcome>& outcomes;
  Page page{study.design.name};

  [[nodiscard]] std::span<const Outcome> pictured() const {
    return std::span(outcomes).first(std::min(outcomes.size(), kMostPictured));
  }
  [[nodiscard]] const Settings& base() const { return study.cases.front().scenario.settings(); }
  [[nodiscard]] bool has_seeds() const { return study.seeds.size() > 1; }
  /// For a table's note: what its figures are in a study with several seeds. `highest` names the exceptions.
  [[nodiscard]] std::string note_on_seeds(const std::string& highest = "") const {
    const std::string exceptions = highest.empty() ? "" : ", but " + highest + " the highest of any run";
    return has_seeds() ? " The figures are means of the completed runs" + exceptions + "." : "";
  }
  /// For a caption.
  [[nodiscard]] std::string title_of(const Outcome& outcome) const {
    return outcome.label().empty() ? study.design.name : outcome.label();
  }
};

/// A figure's mean over a case's completed runs.
Cell mean_of(const Outcome& outcome, const std::string& figure, int decimals);
/// Its highest in any of them.
Cell most_of(const Outcome& outcome, const std::string& figure, int decimals);
/// The mean, with its 95 % confidence interval.
Cell mean_with_margin(const Outcome& outcome, const std::string& figure, int decimals);
/// The names in a section of the results, such as "services", in any of a case's completed runs.
std::vector<std::string> names_in(const Outcome& outcome, const char* section);

// report_verdict.cpp
void add_criteria(Report& report);
void add_answer(Report& report);
void add_egress_times(Report& report);
void add_faults(Report& report);
void add_settling(Report& report);

// report_flows.cpp
void add_curves(Report& report);
void add_schedule(Report& report);
void add_services(Report& report);
void add_people(Report& report);
void add_other_figures(Report& report);

// report_maps.cpp
void add_plans(Report& report);
void add_service_levels(Report& report);
void add_worst_places(Report& report);
void add_maps(Report& report);

// report_inputs.cpp
void add_assumptions(Report& report);
void add_inputs(Report& report);
void add_limits(Report& report);

}  // namespace throng::study
