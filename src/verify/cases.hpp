// The reference cases. docs/verification.md gives their sources.
#pragma once

#include "verify/bench.hpp"

namespace throng::verify {

/// A named check against theory, a guideline or an experiment.
struct Case {
  std::string name;
  void (*run)(Bench&);
  bool quick = true;  ///< it takes a CPU a few seconds at most
};

/// From the folder of the laboratory runs.
inline constexpr const char* kDrillEntries = "../drills/helsinki-office-entries.csv";

std::vector<Case> grain_cases();
std::vector<Case> fluid_cases();
std::vector<Case> afloat_cases();
std::vector<Case> combat_cases();
std::vector<Case> unit_cases();
std::vector<Case> charge_cases();
std::vector<Case> spring_cases();
std::vector<Case> walking_cases();
std::vector<Case> rimea_cases();
std::vector<Case> imo_cases();
std::vector<Case> building_cases();
std::vector<Case> people_cases();
std::vector<Case> experiment_cases();

inline std::vector<Case> all_cases() {
  std::vector<Case> all;
  for (const auto group :
       {grain_cases, fluid_cases, afloat_cases, combat_cases, unit_cases, charge_cases, spring_cases,
        walking_cases, rimea_cases, imo_cases, building_cases, people_cases, experiment_cases}) {
    std::ranges::copy(group(), std::back_inserter(all));
  }
  return all;
}

}  // namespace throng::verify
