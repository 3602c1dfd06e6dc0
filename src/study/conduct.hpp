// Carries a study through: its runs, more seeds until it has settled, and its report.
#pragma once

#include "study/outcome.hpp"
#include "study/runner.hpp"

namespace throng::study {

/// Whoever waits for a study.
struct Audience {
  std::function<void(const std::string&)> tell;
  /// With the share of the runs in hand that is done, and their count in words. It may throw, to cancel.
  std::function<void(double, const std::string&)> progress;
  size_t streams = kMostStreams;  ///< less those that it needs for simulations of its own
};

/// Whether a case's mean is as sure as that asks. It has not settled with fewer than three completed runs.
bool has_settled(const Outcome& outcome, const std::string& figure, double within);

/// Returns nothing while other ranks have runs to do. Otherwise the archive has the report. The study gains the
/// seeds that it took to settle.
std::optional<std::vector<Outcome>> conduct(Study& study, const Archive& archive, const BackendChoice& backend,
                                            Rank rank, const Audience& audience);

}  // namespace throng::study
