// The files that a study, a run or a verification ends in.
#pragma once

#include "study/outcome.hpp"
#include "study/table.hpp"
#include "verify/bench.hpp"

namespace throng::study {

/// CSV: a row for each run, and a column for each variable.
std::string results_table(const Study& study, const std::vector<Outcome>& outcomes);

/// HTML that needs no other file and no script, and the tables in it.
struct StudyReport {
  std::string html;
  std::vector<Table> tables;
};

StudyReport study_report(const Study& study, const std::vector<Outcome>& outcomes);

/// Findings by the name of their case.
using Findings = std::vector<std::pair<std::string, std::vector<verify::Finding>>>;
std::string verification_report(const Findings& findings, const std::string& device,
                                const std::vector<std::string>& notes);

}  // namespace throng::study
