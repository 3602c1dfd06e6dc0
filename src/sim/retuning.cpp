#include "sim/retuning.hpp"

#include "kernels/systems/long_range/compile/fields.hpp"
#include "scenario/crowd.hpp"

namespace throng {

namespace {

/// The index of the one crowd in which the documents differ, if they differ in nothing else.
std::optional<size_t> only_changed_crowd(const Document& before, const Document& after) {
  const Document& crowds = after["crowds"];
  if (before.keys() != after.keys() || before["crowds"].keys() != crowds.keys()) {
    return std::nullopt;
  }
  for (size_t section = 0; section < after.keys().size(); ++section) {
    if (after.keys()[section] != "crowds" && !after.part(section).same_as(before.part(section))) {
      return std::nullopt;
    }
  }
  std::optional<size_t> changed;
  const Document& earlier = before["crowds"];
  for (size_t index = 0; index < crowds.keys().size(); ++index) {
    if (!crowds.part(index).same_as(earlier.part(index)) && std::exchange(changed, index)) {
      return std::nullopt;
    }
  }
  return changed;
}

}  // namespace

bool Retuning::admit(const Scenario& next) {
  const std::optional<size_t> index = only_changed_crowd(last_.parts(), next.parts());
  // Among fields, the speeds that a run has had to expect depend on the order of the edits.
  if (!index || (crowds_.empty() && has_fields(last_.settings())) || !crowds_.insert(*index).second) {
    return false;
  }
  const Crowd& before = last_.settings().crowds[*index];
  const Crowd& after = next.settings().crowds[*index];
  const Behaviours was = compile_behaviours(before);
  const Behaviours is = compile_behaviours(after);
  const bool is_retuned =
      after.charge == 0 && before.size() == after.size() && was.needs().features == is.needs().features &&
      before.mix.empty() && after.mix.empty() && before.groups.empty() && after.groups.empty() &&
      before.own.empty() && after.own.empty() && before.contact.enabled == after.contact.enabled &&
      before.walk.goal == after.walk.goal && before.walk.lifts == after.walk.lifts &&
      before.walk.route == after.walk.route && before.walk.other_goals == after.walk.other_goals &&
      last_.parts()["crowds"].part(*index)["spawn"].same_as(next.parts()["crowds"].part(*index)["spawn"]);
  const bool has_same_ranges = before.radius.max == after.radius.max && was.needs().range == is.needs().range &&
                               before.fluid.rest_density == after.fluid.rest_density &&
                               before.fluid.smoothing == after.fluid.smoothing;
  if (!is_retuned || (!has_same_ranges && GridNeeds(last_.settings()) != GridNeeds(next.settings()))) {
    return false;
  }
  last_ = next;
  return true;
}

}  // namespace throng
