// The history of contacts with static friction, and how a back end stores it.
#pragma once

#include <algorithm>
#include <iterator>

#include "kernels/core/math.hpp"

namespace throng {

/// The tangential springs of some of a particle's contacts. The smaller of two holds their spring, so twelve
/// are enough: no more balls of its own size or larger can touch a ball.
///
/// This is the record of the host and of snapshots. Most of it is unused, so on a back end the column is tiled:
/// the heads of eight particles lie side by side, then their first grips, and so on.
struct alignas(16) Grips {
  static constexpr uint32_t kMost = 12;
  static constexpr uint32_t kTile = 8;

  /// How far one contact has slid since it began, and the id of the other particle.
  struct alignas(16) Grip {
    Vec3 stretch;  ///< m
    uint32_t id;
  };

  struct alignas(16) Head {
    static constexpr uint32_t kMarked = 8;
    uint32_t count;
    uint32_t unused;  ///< zero; it takes the place of padding, which could hold anything
    uint64_t marks;   ///< the low bytes of the first ids, which shorten a search; 0 if they are not known
  };

  void clear_unused() {
    head.marks = 0;
    std::fill(std::begin(with) + head.count, std::end(with), Grip{});
  }
  [[nodiscard]] bool is_valid() const { return head.count <= kMost && head.marks == 0; }

  /// A particle's record in a tiled column.
  class Tiled {
   public:
    THRONG_HD Tiled(Grips* column, uint32_t index)
        : first_(reinterpret_cast<Grip*>(column + (index - index % kTile)) + index % kTile) {}

    [[nodiscard]] THRONG_HD Head& head() const { return *reinterpret_cast<Head*>(first_); }
    THRONG_HD void clear() const { head() = {}; }

    THRONG_HD void copy_from(Tiled other) const {
      const Head theirs = head() = Head(other.head());
      THRONG_NO_UNROLL
      for (uint32_t slot = 0; slot < theirs.count; slot += 2) {
        // Two at once, since each load waits long.
        const Grip one = other.grip(slot);
        const Grip two = other.grip(glm::min(slot + 1, theirs.count - 1));
        grip(slot) = one;
        grip(glm::min(slot + 1, theirs.count - 1)) = two;
      }
    }

    /// Writes a further grip if there is room, and notes it in `gathered`, which is to become the head.
    THRONG_HD void add(Head& gathered, Vec3 stretch, uint32_t id) const {
      if (gathered.count < kMost) {
        gathered.marks |= gathered.count < Head::kMarked ? uint64_t{id & 0xFFU} << (8 * gathered.count) : 0;
        grip(gathered.count++) = {stretch, id};
      }
    }

    /// It is zero if there is no grip on that particle.
    [[nodiscard]] THRONG_HD Vec3 stretch_with(uint32_t id) const {
      const Head own = head();
      uint32_t slots = own.marks == 0 ? ~0U
                                      : matches(static_cast<uint32_t>(own.marks), id) |
                                            matches(static_cast<uint32_t>(own.marks >> 32U), id) << 4U |
                                            ~0U << Head::kMarked;
      THRONG_NO_UNROLL
      for (slots &= (1U << own.count) - 1; slots != 0; slots &= slots - 1) {
        if (const Grip found = grip(lowest_bit(slots)); found.id == id) {
          return found.stretch;
        }
      }
      return Vec3(0.0F);
    }

   private:
    [[nodiscard]] THRONG_HD Grip& grip(uint32_t slot) const { return first_[size_t{slot + 1} * kTile]; }

    /// A bit for each of four marks that is the id's, and seldom for another.
    THRONG_HD static uint32_t matches(uint32_t marks, uint32_t id) {
      const uint32_t differences = marks ^ (id & 0xFFU) * 0x01010101U;
      return ((differences - 0x01010101U) & ~differences & 0x80808080U) * 0x00204081U >> 28U;
    }

    Grip* first_;
  };

  Head head;
  Grip with[kMost];  // NOLINT(modernize-avoid-c-arrays): std::array is not device code
};

}  // namespace throng
