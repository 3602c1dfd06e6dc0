// What the runs of each case come to, and which variant is better.
#pragma once

#include "study/run_recorder.hpp"
#include "study/statistics.hpp"
#include "study/study.hpp"

namespace throng::study {

/// One run's numbers by their dotted paths, in the order of `run --json`.
Json flat_figures(const Json& figures);

/// The runs of one case over all seeds, and their means.
class Outcome {
 public:
  /// The result for one seed. `flat` has its figures by their dotted paths.
  struct Run {
    Record record;  ///< without its maps
    Json flat;
    std::string fault;  ///< why it is left out of all means, or empty
  };

  /// With `alone` there is only one run and no mean to spoil, so it is shown however it ended.
  Outcome(const Case& of, std::string figure, bool alone = false)
      : one(&of), figure_(std::move(figure)), alone_(alone) {}
  void add(Record record);

  /// Over the completed runs that have the figure.
  [[nodiscard]] std::optional<Spread> spread(const std::string& figure) const;
  [[nodiscard]] std::vector<double> values(const std::string& figure) const;
  /// Its label, or for the one case of a study nothing.
  [[nodiscard]] std::string label() const { return one->label(); }
  [[nodiscard]] size_t faults() const { return faults_; }
  [[nodiscard]] bool counts(const Run& run) const { return alone_ || run.fault.empty(); }

  const Case* one;
  std::vector<Run> runs;  ///< by seed
  Raster peak_density;    ///< the means over the completed runs
  Raster crowded_time;
  Raster wall_load;
  Raster service_level;
  size_t worst_run = 0;  ///< among the completed ones, that whose worst place was worst
  Raster worst_density;  ///< its own peak density

 private:
  std::string figure_;
  bool alone_;
  size_t faults_ = 0;
};

/// The comparison of the variants under one condition. `winner` is null if none can be called better.
struct Verdict {
  std::string group;
  std::vector<const Outcome*> variants;  ///< best first; those with faults last
  const Outcome* winner = nullptr;
  std::string text;
};

/// One for each group of variants.
std::vector<Verdict> judge(const Study& study, const std::vector<Outcome>& outcomes);
/// Over all groups, in a sentence; empty if there is nothing to compare.
std::string conclusion(const std::vector<Verdict>& verdicts);

/// How a case stands against one criterion. It passes only if every run does.
struct Standing {
  std::string criterion;
  std::string unit;
  double limit = 0;
  std::optional<double> worst;  ///< none if some run has no value
  std::optional<double> mean;
  size_t passed = 0;  ///< runs
  size_t failed = 0;
  size_t runs = 0;

  /// "pass", "fail" or "undecided".
  [[nodiscard]] const char* verdict() const {
    return failed > 0 ? "fail" : (passed == runs ? "pass" : "undecided");
  }
};

/// One for each of its criteria.
std::vector<Standing> standings_of(const Outcome& outcome);
/// Whether each case meets them, in a sentence; empty if there are none.
std::string verdict_on_criteria(const std::vector<Outcome>& outcomes);

/// With its unit, if it is known, and to about three digits.
std::string amount(const std::string& figure, double value);
/// `egress_time` gives "egress time".
std::string in_words(const std::string& figure);

}  // namespace throng::study
