// The passes of the agenda system.
#pragma once

#include "kernels/systems/agenda/follow.hpp"
#include "kernels/systems/agenda/muster.hpp"

namespace throng {

/// After an edit of the zones, it finds anew where each person stays.
struct RenumberVenues {
  static constexpr const char* kLabel = "tables";
  Span<const uint32_t> new_indices;  ///< kNone for a zone that is gone

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (Person& person = sim.now.person[index]; index < sim.clock->count && person.doing == Doing::waiting) {
      person.place = person.place < new_indices.size ? new_indices[person.place] : kNone;
    }
  }
};

using AgendaPasses = PassList<Muster, RunDesks, FollowAgenda, RenumberVenues>;

}  // namespace throng
