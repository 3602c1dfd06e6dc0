// Keeps the ranks in order. Places are paired off, and the two of a pair may change holders.
//
// Two soldiers change if that shortens the sum of the squares of their ways. So nobody has to pass another: a
// whole row moves up by one instead. A gap takes whoever stands behind it, and so travels to the rear.
#pragma once

#include "kernels/systems/units/corridor.hpp"

namespace throng {

/// With whom a place is paired.
enum class Pairing : uint8_t { in_file, beside, anywhere };

class Dressing {
 public:
  THRONG_HD Dressing(const SimParams& sim, const UnitView& unit) : sim_(sim), unit_(unit) {}

  /// The lower place of each pair does the work.
  THRONG_HD void dress(uint32_t number, Pairing pairing) const {
    const uint32_t other = partner_of(number, pairing);
    if (other == kNone || other <= number) {
      return;
    }
    Post& one = post(number);
    Post& two = post(other);
    bool changes = false;
    if (one.is_manned() && two.is_manned()) {
      const Vec3 apart = sim_.edges.nearest_image(one.at - two.at);
      changes = glm::dot(apart, point_of(number) - point_of(other)) < -0.1F * square(unit_.formation().spacing);
    } else if (one.is_manned() || two.is_manned()) {
      changes = one.is_manned() ? fills(other, number, pairing) : fills(number, other, pairing);
    }
    if (changes) {
      const Post first = one;
      hand_over(number, two);
      hand_over(other, first);
    }
  }

 private:
  [[nodiscard]] THRONG_HD Post& post(uint32_t number) const {
    return unit_.army.posts[unit_.row.first_post + unit_.faced(number)];
  }

  [[nodiscard]] THRONG_HD uint32_t partner_of(uint32_t number, Pairing pairing) const {
    const uint64_t round = round_of(sim_, unit_.army);
    if (pairing == Pairing::anywhere) {
      const auto sum = static_cast<uint32_t>(random_unit(sim_.seed, 0, Purpose::dressing, round) *
                                             static_cast<float>(unit_.row.size));
      return (sum + unit_.row.size - number) % unit_.row.size;
    }
    const glm::uvec2 partners =
        pairing == Pairing::beside ? unit_.place(number).beside : unit_.place(number).in_file;
    return round % 2 == 0 ? partners.x : partners.y;
  }

  [[nodiscard]] THRONG_HD Vec3 point_of(uint32_t number) const {
    const Station station = station_of(sim_, unit_, unit_.state.pose, unit_.place(number).at);
    return {station.at, station.height};
  }

  [[nodiscard]] THRONG_HD bool is_backed(uint32_t number) const {
    const uint32_t behind = unit_.place(number).behind;
    return behind != kNone && unit_.army.manned[unit_.row.first_post + unit_.faced(behind)] != 0;
  }

  /// A file that has run out borrows from a deeper one beside it. Out of the fight, the rear is evened out.
  [[nodiscard]] THRONG_HD bool fills(uint32_t gap, uint32_t from, Pairing pairing) const {
    if (pairing == Pairing::in_file) {
      return unit_.place(gap).behind == from;
    }
    if (is_backed(gap)) {
      return false;
    }
    if (pairing == Pairing::beside) {
      return is_backed(from);
    }
    const uint32_t strength = sim_.census[unit_.crowd].alive - sim_.census[unit_.crowd].fleeing;
    return unit_.call().engaged == 0 && !is_backed(from) && unit_.place(gap).turn < strength &&
           unit_.place(from).turn >= strength;
  }

  THRONG_HD void hand_over(uint32_t number, Post holder) const {
    post(number) = holder;
    if (holder.id != 0) {
      unit_.army.soldiers[holder.id - 1].post = unit_.faced(number) + 1;
    }
  }

  const SimParams& sim_;
  const UnitView& unit_;
};

}  // namespace throng
