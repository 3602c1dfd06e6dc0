// Cues are a scenario's events and orders. A change to one leaves the run as it was until the cue's time.
#pragma once

#include <optional>

#include "scenario/scenario.hpp"

namespace throng {

/// The path of the crowd's orders, if that is what this path lies in.
std::optional<std::string> orders_holding(const Settings& settings, const std::string& path);

/// The first step in which runs of the two can differ, or UINT64_MAX. Nothing if they start differently.
std::optional<uint64_t> step_where_cues_part(const Scenario& one, const Scenario& other);

/// `later` is what a run of `before` has made of it, up to that step. Returns what a run of `after` would have.
Scenario with_cues_of(const Scenario& later, const Scenario& before, const Scenario& after);

/// Replaces a crowd's orders within an edit that sets a whole crowd, or all of them. Returns whether it held
/// `from`.
bool replace_orders_in(Edit& edit, const std::string& path, const Json& from, const Json& to);

}  // namespace throng
