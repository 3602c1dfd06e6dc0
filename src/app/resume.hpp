// Going on from a snapshot with the command line's edits.
#pragma once

#include "sim/snapshot.hpp"

namespace throng {

/// An edit as a snapshot's `overrides` hold it.
inline std::string override_text(const Edit& edit) { return edit.path + "=" + edit.value.dump(); }

/// The options of the first part of a run may be given again, and must not undo what events have done since.
inline std::vector<Edit> edits_not_yet_had(std::vector<Edit> edits, const Snapshot& snapshot) {
  const Json values = dump_settings(snapshot.scenario.settings());
  std::erase_if(edits, [&](const Edit& edit) {
    return std::ranges::count(snapshot.overrides, override_text(edit)) > 0 ||
           (!edit.value.is_null() && value_at(scenario_spec(), values, edit.path) == edit.value);
  });
  return edits;
}

}  // namespace throng
