// Giving an item a new name, so that whatever refers to it follows.
#pragma once

#include "scenario/scenario.hpp"

namespace throng {

/// Whether `edit` sets the `name` of an item that has its name for a key, such as a zone, a door or a measure.
/// Their counts are kept by name, so a run cannot go on through such an edit.
bool renames_key(const Scenario& scenario, const Edit& edit);

/// Whether `edit` gives a new name to an item that an event acts on.
bool renames_in_events(const Scenario& scenario, const Edit& edit);

/// The scenario after `edit`. If that sets an item's `name`, events, goals, spawns and measures follow.
Scenario edited_with_references(const Scenario& scenario, const Edit& edit);

}  // namespace throng
