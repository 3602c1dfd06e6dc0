// Who is who in a crowd: each member's profile, group and class of body.
#pragma once

#include "kernels/systems/agenda/agenda.hpp"
#include "scenario/profiles.hpp"

namespace throng {

/// What the ways of some bodies have in common.
struct BodyClass {
  uint32_t avoids;  ///< kinds of steps, as bits
  float least_gap;  ///< m

  auto operator<=>(const BodyClass&) const = default;
};

/// Whether the scene has anything that needs the agenda's passes.
bool needs_agenda(const Settings& settings);

/// From the least hindered to the most. Without a mix, they are equal ranges of the crowd's radius.
std::vector<BodyClass> body_classes_of(const std::vector<MixPart>& mix, const Distribution& radius);
/// As Preference counts it.
uint8_t body_of(const MixPart& part, const std::vector<BodyClass>& classes);

/// Every stretch from its start is as near to the shares as whole people can be, so a change of the count
/// changes nobody. It is empty for a crowd without a mix or groups.
std::vector<Member> roster_of(const Crowd& crowd, const std::vector<MixPart>& mix);

}  // namespace throng
