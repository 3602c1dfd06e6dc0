// The velocity that a walker wants, from the people and the walls round it. law.hpp has the idea.
#pragma once

#include "kernels/systems/walking/impression.hpp"
#include "kernels/systems/walking/journey.hpp"

namespace throng {

/// What a walker knows at a decision, but for its course and other people. Several in lanes keep the defaults,
/// which are those of level, open floor.
template <class Real>
struct Situation {
  const PlaneVector<Real>& velocity;  ///< m/s
  Real narrowness_ahead;
  Real free_speed;  ///< m/s
  float urgency;
  PlaneVector<Real> heading;  ///< its direction, less what would lead into a wall
  Real load;                  ///< N
  bool is_at_ease = false;
  bool wedged = false;
  float steps = 1;              ///< of its Footing
  Vec2 left{kWalkRange, 0.0F};  ///< from the nearest wall on that side
  Vec2 right{-kWalkRange, 0.0F};
  float courtesy = 0;
  PlaneVector<Real> from_walls{0.0F, 0.0F};
  float walled = 0;  ///< share of the view ahead that lies beyond walls
};

/// m/s. `course` is a Course or a CourseLanes, and `mind` says whether the walker steps back.
template <class Real, class Mind, class AnyCourse>
THRONG_HD PlaneVector<Real> desired_velocity(const Mind& mind, const WalkParams& walk, const AnyCourse& course,
                                             const Impression<Real>& seen, Situation<Real> own) {
  using std::exp;
  const float calm = 1 - own.urgency;
  const Real funnel = seen.converging;
  const Real density = 0.001F + seen.ahead / greater(1 - walk.confinement * own.walled, 0.4F);
  const Real most = walk.jam_density * (1 + walk.funnel_density * funnel) * (1 + own.urgency);
  const Real jam = own.is_at_ease ? lesser(most, course.ease) : most;
  // On steps people are slow anyway, so a crowd takes less from them. It never leaves them faster than on the
  // level.
  const float on_steps = bounded(1 / own.steps, 1, walk.stair_caution);
  const Real caution = walk.caution * (1 + walk.funnel_caution * funnel) * on_steps;
  const Real speed = own.free_speed * (1 - exp(-caution * positive(1 / density - 1 / jam)));
  // An urgent person pushes only while held up, so urgency packs a queue and hardly hurries it.
  constexpr float kHeldUp = 0.25F;  // m/s
  const Real push = 0.75F * square(own.urgency) * saturate(1 - dot(own.velocity, course.direction) / kHeldUp);
  constexpr float kBoarding = 0.7F;  // m/s
  const bool boards = Mind::kMayBoard && course.boards;
  const Real least =
      lesser(own.free_speed, boards ? kBoarding : greater(in_any_lane(jam < most) ? 0 : walk.creep, push));
  const Real willing = positive(1 - own.load / (walk.patience + 3700 * own.urgency));
  const Real forward = own.wedged && mind.gives_way() ? -0.3F * own.free_speed
                       : mind.makes_room(own.load)    ? -0.15F * own.free_speed
                                                      : greater(speed, least) * willing * course.pace;

  // Slow people give way in proportion, or a corner or a bystander would hold them up for good.
  const Real vigour = own.free_speed / kUsualSpeed;
  const Real from_behind = positive(-dot(seen.crowding, course.direction));
  const PlaneVector<Real> crowding =
      seen.crowding + (greater(walk.firmness, own.courtesy) * from_behind) * course.direction;
  // Before a gap for one people close up, but less so beside a wall, where they would be wedged.
  Real closing_up = walk.closing_up * own.narrowness_ahead;
  if (is_worth_it(closing_up > 0)) {
    const float nearest = std::sqrt(lesser(length_squared(own.left), length_squared(own.right)));
    constexpr float kAtWall = 0.12F;  // m
    closing_up *= saturate((nearest - kAtWall) / (kWalkWallRange - kAtWall));
  }
  const Real spacing =
      (boards ? 0.25F : 1) * walk.spacing * calm * vigour / (1 + (walk.funnel_spacing + closing_up) * funnel);
  const Real veer = course.queues ? 0 : bounded(seen.veer, -1, 1) * calm * vigour / (1 + funnel);
  const PlaneVector<Real> wanted = own.heading * forward - limit_length(walk.avoidance * seen.threat, 2.0F) -
                                   spacing * crowding + (walk.wall_spacing * vigour) * own.from_walls -
                                   veer * left_of(course.direction);
  return limit_length(wanted, greater(3, 1.5F * own.free_speed));
}

}  // namespace throng
