#include "kernels/systems/measures/compile/pattern_tables.hpp"

#include <fmt/format.h>

#include <set>

#include "base/problems.hpp"

namespace throng {

std::vector<int> failure_function(const std::vector<uint32_t>& pattern) {
  std::vector<int> failures = {-1};
  for (const uint32_t zone : pattern) {
    int border = failures.back();
    while (border >= 0 && pattern[border] != zone) {
      border = failures[border];
    }
    failures.push_back(border + 1);
  }
  return failures;
}

PatternTables::PatternTables(const Scenario& scenario, const Places& places, std::vector<std::string>& slots) {
  const Settings& settings = scenario.settings();
  for (const auto& [name, measure] : settings.measures) {
    width = std::max(width, static_cast<uint32_t>(measure.pattern.size()) + 1);
  }
  if (slots.empty() && width <= 1) {
    return;
  }
  std::set<std::string> keys;
  std::ranges::for_each(places.tallies, [&](const Tally& tally) { keys.insert(tally.key()); });
  std::ranges::replace_if(
      slots, [&](const std::string& key) { return !keys.contains(key); }, std::string(kRetired));
  for (uint32_t tally = 0; tally < places.tallies.size(); ++tally) {
    if (places.tallies[tally].kind != Tally::Kind::followers) {
      continue;
    }
    const std::string key = places.tallies[tally].key();
    const auto slot = static_cast<uint32_t>(std::ranges::find(slots, key) - slots.begin());
    if (slot == PatternProgress::kMostPatterns) {
      throw InputError(scenario.file().string(), "measures." + places.tallies[tally].name,
                       fmt::format("a run can have {} patterns in all", slot));
    }
    if (slot == slots.size()) {
      slots.push_back(key);
    }
    std::vector<uint32_t> pattern;
    for (const std::string& zone : settings.measures(places.tallies[tally].name).pattern) {
      pattern.push_back(static_cast<uint32_t>(settings.zones.index_of(zone)));
    }
    rows.push_back({static_cast<uint32_t>(pattern.size()), slot, tally});
    std::ranges::copy(pattern, std::back_inserter(zones));
    std::ranges::copy(failure_function(pattern), std::back_inserter(failures));
    zones.resize(rows.size() * width);
    failures.resize(rows.size() * width);
  }
}

}  // namespace throng
