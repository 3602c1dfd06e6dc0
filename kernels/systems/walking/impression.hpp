// What a walker makes of the people round it. docs/walking.md gives every term.
#pragma once

#include "kernels/step/survey.hpp"
#include "kernels/systems/walking/walking.hpp"

namespace throng {

/// Sums over the people within kWalkRange.
template <class Real>
struct Impression {
  Real ahead = 0;       ///< 1/m²; the density ahead, as if there were no walls
  Real veer = 0;        ///< m/s to the right, towards the emptier side and away from oncoming people
  Real converging = 0;  ///< 1/m; how fast the ways of those who go along close in on each other
  PlaneVector<Real> crowding{0.0F, 0.0F};  ///< towards those who are near
  PlaneVector<Real> threat{0.0F, 0.0F};    ///< m/s, towards those on a collision course
};

/// Takes in the people round a walker with this heading. The lanes hold several of them, or several walkers.
class Glance {
 public:
  THRONG_HD Glance(const WalkParams& walk, const PlaneLanes& heading) : walk_(walk), heading_(heading) {}

  THRONG_HD void heed(const Nearby& other) {
    const Lanes squared = dot(other.offset, other.offset);
    const Lanes inverse = inverse_sqrt(squared + 1e-12F);
    const Lanes distance = squared * inverse;
    const PlaneLanes normal = inverse * other.offset;
    const Lanes nearness = positive(1 - distance * (1 / kWalkRange));
    const Lanes weight = positive(1 - squared * (1 / square(kWalkRange)));
    const Lanes agreement = dot(heading_, other.heading);
    const Lanes opposition = positive(-agreement);
    const Lanes ahead = dot(normal, heading_);
    const Lanes their_ahead = dot(normal, other.heading);
    const Lanes closing = -dot(other.velocity, normal);

    // Of two whose ways merge, the one behind gives way, so they never both stop for each other.
    const Lanes yielding = lesser(greater(0.5F + 2 * (ahead + their_ahead), 2 * opposition - 0.5F), 1.0F);
    const Lanes seen = positive(yielding) * weight * positive(ahead);
    // Someone who draws away will soon have made room.
    const Lanes staying = positive(1 - walk_.anticipation * positive(-closing));
    ahead_ += seen * staying * (1 - (1 - walk_.oncoming) * opposition);
    veer_ += seen * cross(heading_, normal) * (walk_.sidestep + (walk_.lanes - walk_.sidestep) * opposition);
    crowding_ += square(nearness) * normal;

    const Lanes along = pick(agreement > -0.3F, weight, 0.0F) * dot(other.heading, other.heading);
    closing_in_ += along * (ahead - their_ahead);
    spread_ += along * distance;

    constexpr float kBerth = 0.5F;       // m; a wider miss needs no steering
    constexpr float kKeepRight = 0.05F;  // m
    const Lanes approach = positive(closing);
    const Lanes time = approach * distance / (dot(other.velocity, other.velocity) + 1e-4F);
    const PlaneLanes miss = other.offset + time * other.velocity;
    const Lanes missed_by = dot(miss, miss);
    if (is_worth_it((closing > 0.0F) & (missed_by < square(kBerth)))) {
      const PlaneLanes side = miss + (kKeepRight * opposition) * PlaneLanes{-heading_.y, heading_.x};
      const Lanes danger = positive(1 - missed_by * inverse_sqrt(missed_by + 1e-12F) * (1 / kBerth));
      threat_ +=
          (approach * danger * lesser(1.0F, 4 * nearness) * inverse_sqrt(dot(side, side) + 0.0025F)) * side;
    }
  }

  /// `total(sum)` gives the whole of one of its sums, from the pointer to that member.
  template <class Real, class Total>
  [[nodiscard]] THRONG_HD static Impression<Real> impression(Total&& total) {
    constexpr float kFewPeople = 0.5F;  // m; it keeps one or two from seeming a funnel
    return {.ahead = 2 / square(kWalkRange) * total(&Glance::ahead_),
            .veer = total(&Glance::veer_),
            .converging = 2 * total(&Glance::closing_in_) / (total(&Glance::spread_) + kFewPeople),
            .crowding = total(&Glance::crowding_),
            .threat = total(&Glance::threat_)};
  }

 private:
  const WalkParams& walk_;
  PlaneLanes heading_;
  Lanes ahead_ = 0.0F;
  Lanes veer_ = 0.0F;
  Lanes closing_in_ = 0.0F;
  Lanes spread_ = 0.0F;
  PlaneLanes crowding_;
  PlaneLanes threat_;
};

}  // namespace throng
