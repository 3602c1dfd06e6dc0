// Lists of possible contacts, which spare most substeps the sort and the visit of the grid.
//
// The first substep of a cycle lists, for each particle, those that it could touch before the next sort. It
// assumes that nobody's velocity changes by more than kLeeway meanwhile. A particle whose velocity does change
// more has strayed. In each further substep it voids its own list and those of all who could meet it next, and
// whoever has a void list searches the grid instead. So no pair is ever missed.
//
// The list and the grid give their members in the order of storage, so it changes no result which is used.
#pragma once

#include "kernels/core/atomics.hpp"

namespace throng {

inline constexpr float kLeeway = 0.5F;         ///< m/s
inline constexpr float kFastestListed = 3.0F;  ///< m/s; anything faster has strayed from the start

/// What a particle must know of its list in each substep.
struct alignas(4) ListHead {
  static constexpr float kUnits = 32;  ///< of the velocity, to the m/s
  static constexpr uint8_t kSize = 0x0F;
  static constexpr uint8_t kOverflowed = 0x10;
  static constexpr uint8_t kStrayed = 0x20;
  static constexpr uint8_t kForgotten = 0x40;  ///< as are all lists, so that no stray needs to void any
  static constexpr uint8_t kOpenFloor = 0x80;  ///< no wall, edge, line or door can matter in this cycle

  std::int8_t x, y;  ///< the velocity when the list was made
  uint8_t bits;      ///< written by its own particle alone
  uint8_t is_void;   ///< written by strays

  [[nodiscard]] THRONG_HD bool has(uint8_t flags) const { return (bits & flags) != 0; }
  [[nodiscard]] THRONG_HD Vec2 velocity() const { return Vec2(x, y) * (1 / kUnits); }
};

/// A list's head and its first members, each as its index less that of the list's own particle. Most lists have
/// no more, so one trip to memory fetches them whole.
struct alignas(8) ListFront {
  static constexpr uint32_t kMembers = 2;
  ListHead head;
  uint32_t offsets;  ///< in 16 bits each, from the low end
};

/// The further members.
struct alignas(4) ListTail {
  static constexpr uint32_t kMembers = 6;
  std::int16_t offsets[kMembers];  // NOLINT(modernize-avoid-c-arrays): std::array is not device code
};

/// The lists of all particles. They are scratch: a run that forgets them goes on with the same bits.
struct ContactLists {
  uint32_t substeps = 0;  ///< in a cycle, from one sort to the next; 0 in a scene without lists
  float horizon = 0;      ///< s from the making of a list to its last use
  ListFront* fronts = nullptr;
  ListTail* tails = nullptr;

  [[nodiscard]] THRONG_HD bool are_used() const { return substeps > 0; }
  [[nodiscard]] THRONG_HD ListHead& head(uint32_t index) const { return fronts[index].head; }

  [[nodiscard]] THRONG_HD ListFront read_front(uint32_t index) const {
#ifdef __CUDA_ARCH__
    return fronts[index];
#else
    ListHead& own = head(index);  // a stray may be writing its last byte
    return {{own.x, own.y, own.bits, shared_load(own.is_void)}, fronts[index].offsets};
#endif
  }

  /// The index of the member at this place in a particle's list.
  [[nodiscard]] THRONG_HD uint32_t member(uint32_t index, ListFront front, uint32_t place) const {
    return index + (place < ListFront::kMembers ? static_cast<std::int16_t>(front.offsets >> (16 * place))
                                                : tails[index].offsets[place - ListFront::kMembers]);
  }
};

/// Fills one particle's list.
class ListWriter {
 public:
  THRONG_HD ListWriter(const ContactLists& lists, uint32_t index) : lists_(lists), index_(index) {}

  THRONG_HD void add(uint32_t other) {
    const auto offset = static_cast<std::int32_t>(other - index_);
    if (bits_ >= ListFront::kMembers + ListTail::kMembers || offset != static_cast<std::int16_t>(offset)) {
      bits_ = ListHead::kOverflowed;
      return;
    }
    if (bits_ < ListFront::kMembers) {
      offsets_ |= uint32_t{static_cast<uint16_t>(offset)} << (16 * bits_);
    } else {
      lists_.tails[index_].offsets[bits_ - ListFront::kMembers] = static_cast<std::int16_t>(offset);
    }
    ++bits_;
  }

  /// Returns the front that it has stored.
  [[nodiscard]] THRONG_HD ListFront finish(Vec2 velocity, bool is_on_open_floor) const {
    const bool is_fast = !(length_squared(velocity) <= square(kFastestListed));
    const auto units = [&](float speed) {
      return static_cast<std::int8_t>(is_fast ? 0 : floor_of(speed * ListHead::kUnits + 0.5F));
    };
    // Strays may be writing `is_void` meanwhile.
    ListHead& head = lists_.head(index_);
    const ListHead made{units(velocity.x), units(velocity.y),
                        static_cast<uint8_t>(bits_ | (is_fast ? ListHead::kStrayed : 0) |
                                             (is_on_open_floor ? ListHead::kOpenFloor : 0)),
                        0};
    head.x = made.x;
    head.y = made.y;
    head.bits = made.bits;
    lists_.fronts[index_].offsets = offsets_;
    return {made, offsets_};
  }

 private:
  const ContactLists& lists_;
  uint32_t index_;
  uint32_t bits_ = 0;
  uint32_t offsets_ = 0;
};

}  // namespace throng
