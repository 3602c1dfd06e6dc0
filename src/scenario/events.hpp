// When events act, and the edits that they make.
#pragma once

#include "scenario/scenario.hpp"

namespace throng {

/// The first step from `step` on at which the event acts, or UINT64_MAX.
uint64_t next_step_of(const Event& event, const Settings& settings, uint64_t step);

/// What the event does at `step`. A ramp covers its share of the way that is left, so it needs no memory.
/// Throws InputError if the values cannot be blended.
Edit edit_of(const Event& event, const Scenario& scenario, uint64_t step);

/// Whether its path is that of the crowds, of a whole one, or of one's count or spawn.
bool may_add_particles(const Event& event);

/// Without the events that edits have spoilt, such as those of a crowd that is gone. A run skips them, but a
/// file that holds them is refused.
Scenario without_spoilt_events(const Scenario& scenario);

}  // namespace throng
