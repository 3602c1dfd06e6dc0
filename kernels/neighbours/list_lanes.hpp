// Reads the contact lists of a particle in each of a CPU's lanes.
#pragma once

#include "kernels/core/lanes.hpp"
#include "kernels/neighbours/contact_list.hpp"

namespace throng {

class ListLanes {
  static_assert(offsetof(ListHead, bits) == 2 && offsetof(ListHead, is_void) == 3 && sizeof(ListFront) == 8);

 public:
  /// Of the particles that are stored from `first` on.
  ListLanes(const ContactLists& lists, uint32_t first) : tails_(lists.tails + first), first_(first) {
    heads_ = Wholes(
        gathered([&](uint32_t lane) { return std::bit_cast<uint32_t>(lists.read_front(first + lane).head); }));
    offsets_ = Wholes(gathered([&](uint32_t lane) { return lists.fronts[first + lane].offsets; }));
  }

  /// Whether each list holds, and nothing but its members can matter to its particle.
  [[nodiscard]] LaneMask suffice() const { return {(heads_ >> 16 & ~ListHead::kSize) == ListHead::kOpenFloor}; }
  /// Whether each has a member at this place.
  [[nodiscard]] LaneMask have(uint32_t place) const {
    return {(heads_ >> 16 & ListHead::kSize) > static_cast<int>(place)};
  }

  /// The index of each one's member at this place, or of its own particle outside `wanted`.
  [[nodiscard]] Words members(uint32_t place, const LaneMask& wanted) const {
    const auto in_tail = [&](uint32_t lane) {
      return static_cast<uint32_t>(tails_[lane].offsets[place - ListFront::kMembers]);
    };
    const Wholes offsets = place < ListFront::kMembers ? Wholes(Words(offsets_) << (16 - 16 * place)) >> 16
                                                       : Wholes(gathered(in_tail));
    return first_ + Words(kLaneNumbers + (offsets & wanted.all));
  }

  /// m/s, when they were made.
  [[nodiscard]] PlaneLanes velocity() const {
    const auto byte = [&](uint32_t place) {
      return Lanes::of(Wholes(Words(heads_) << (24 - 8 * place)) >> 24);
    };
    return PlaneLanes{byte(0), byte(1)} * (1 / ListHead::kUnits);
  }

 private:
  const ListTail* tails_;
  uint32_t first_;
  Wholes heads_;
  Wholes offsets_;
};

}  // namespace throng
