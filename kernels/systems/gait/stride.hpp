// How a figure turns, acts and puts its feet down.
//
// At each tick a foot that has fallen behind is given a step, to where the body will be over it. Between steps
// it stands in one place, however the body speeds up, turns or is pushed aside.
#pragma once

#include "kernels/core/gait_timing.hpp"
#include "kernels/step/activity.hpp"

namespace throng {

class Strider {
 public:
  using Self = ParticleView<feature::kAll2D>;

  THRONG_HD Strider(const Self& self, const FigureTables& tables)
      : self_(self), sim_(self.sim), tables_(tables), row_(tables.rows[self.tag.crowd()]), kind_(row_.kind) {
    if (const double profile = row_.by_profile ? profile_number(self) : -1; profile >= 0) {
      kind_ = tables.profiles[static_cast<uint32_t>(profile)];
    }
    // Something far smaller or larger than a person is a model of one.
    const float radius = self.crowd.radius.mean;
    const float scale = radius / bounded(radius, 0.1F, kind_ == FigureKind::rider ? 1.2F : 0.6F);
    const float own = static_cast<float>(scramble(self.id + 1) & 0xFFU) / 255;
    size_ = (row_.size > 0 ? row_.size : scale) *
            (kind_ == FigureKind::child ? 0.62F + 0.18F * own : 0.93F + 0.13F * own);
    legs_ = leg_length(kind_, size_);
    if (self.uses(feature::kLevels)) {
      deck_ = &sim_.atlas.decks[sim_.atlas.deck_at(self.position)];
      belt_ = deck_->is_link() ? deck_->belt * onward() : Vec2(0.0F);
    }
    gait_ = self.id < tables.gaits.size ? tables.gaits[self.id] : Gait{};
    const float since = static_cast<float>(static_cast<uint32_t>(sim_.clock->step) + 1 - gait_.tick) *
                        static_cast<float>(sim_.time_step);
    if (gait_.tick != 0) {
      pass(since);
    }
    // Someone whom a script or an edit has moved starts afresh.
    if (gait_.tick == 0 || (gait_.action != Action::fall && glm::length(from_body(gait_.feet[0].to)) >
                                                                3 * legs_ + 1.5F * glm::length(velocity()))) {
      stand();
    }
  }

  /// Plans the coming `seconds`.
  THRONG_HD void tick(float seconds) {
    const float speed = glm::length(velocity());
    const Action action = present_action();
    // One blend ends before the next begins.
    if (action != gait_.action &&
        (gait_.acting >= (gait_.earlier == Action::fall ? 0.7F : 0.3F) || action == Action::fall)) {
      gait_.earlier = gait_.action;
      gait_.acted = gait_.acting;
      gait_.action = action;
      gait_.acting = 0;
    }
    constexpr float kFastestTurn = 4.5F;  // rad/s
    const float rate = lesser(5, 1 / seconds);
    gait_.turn = gait_.action == Action::fall
                     ? 0
                     : bounded(rate * wrapped_angle(wanted_facing(gait_.action) - gait_.facing), -kFastestTurn,
                               kFastestTurn);
    gait_.gain = rate * (speed - gait_.speed);
    gait_.cadence = speed / stride();
    const int first = gait_.feet[0].lift <= gait_.feet[1].lift ? 0 : 1;
    step(first, seconds);
    step(1 - first, seconds);
    gait_.tick = static_cast<uint32_t>(sim_.clock->step) + 1;
    if (self_.id < tables_.gaits.size) {
      tables_.gaits[self_.id] = gait_;
    }
  }

  /// rad, `lag` seconds ago.
  [[nodiscard]] THRONG_HD float facing(float lag) const { return gait_.facing - lag * gait_.turn; }

  /// Of `lag` seconds ago, when the body was at `body`.
  [[nodiscard]] THRONG_HD Posture posture(Vec3 body, float lag) const {
    const float speed = positive(gait_.speed - lag * gait_.gain);
    return {.left = foot_of(gait_.feet[0], body, lag),
            .right = foot_of(gait_.feet[1], body, lag),
            .facing = facing(lag),
            .speed = speed,
            .cycle = glm::fract(gait_.cycle - lag * gait_.cadence),
            .size = size_,
            .acting = positive(gait_.acting - lag),
            .acted = gait_.acted,
            .kind = kind_,
            .action = gait_.action,
            .earlier = gait_.earlier,
            .spare = 0,
            .running = running_share(speed / legs_)};
  }

 private:
  [[nodiscard]] THRONG_HD Vec2 velocity() const { return self_.velocity - belt_; }
  [[nodiscard]] THRONG_HD Vec2 onward() const {
    return deck_->slope.onward(deck_->slope.share_at(self_.position));
  }
  [[nodiscard]] THRONG_HD Vec2 nearest(Vec2 offset) const {
    return self_.uses(feature::kWrap) ? sim_.edges.nearest_image(offset) : offset;
  }
  [[nodiscard]] THRONG_HD Vec2 from_body(Vec2 point) const { return nearest(point - Vec2(place_)); }
  [[nodiscard]] THRONG_HD Vec2 rest_of(int side, float facing) const {
    const Vec2 ahead(std::cos(facing), std::sin(facing));
    return legs_ * (resting_foot(side).x * ahead + resting_foot(side).y * left_of(ahead));
  }
  [[nodiscard]] THRONG_HD bool is_on(LinkKind kind) const {
    return deck_ != nullptr && deck_->is_link() && deck_->kind == kind;
  }

  THRONG_HD void pass(float seconds) {
    constexpr float kLongAgo = 100;  // s
    for (Footstep& foot : gait_.feet) {
      foot.from += belt_ * seconds;
      foot.to += belt_ * seconds;
      foot.lift = greater(foot.lift - seconds, -kLongAgo - 1);
      foot.land = greater(foot.land - seconds, -kLongAgo);
    }
    gait_.facing = wrapped_angle(gait_.facing + gait_.turn * seconds);
    gait_.speed += gait_.gain * seconds;
    gait_.cycle = glm::fract(gait_.cycle + gait_.cadence * seconds);
    gait_.acting += seconds;
  }

  THRONG_HD void stand() {
    const auto luck = static_cast<float>(scramble(self_.id + 1) >> 8U & 0xFFFFU) / 0x1p16F;
    gait_ = {};
    gait_.action = gait_.earlier = present_action();
    gait_.acting = gait_.acted = 10;
    gait_.facing = kFullTurn * luck;
    gait_.facing = wanted_facing(gait_.action);
    gait_.speed = glm::length(velocity());
    gait_.cycle = luck;
    for (int side = 0; side < 2; ++side) {
      // Those who set off together are not in step.
      const float lift = (side == 0) == (self_.id % 2 == 0) ? -2.0F : -0.6F * luck;
      const Vec2 spot = Vec2(place_) + rest_of(side, gait_.facing);
      gait_.feet[side] = {spot, spot, gait_.facing, gait_.facing, lift - 1e-3F, lift};
    }
  }

  [[nodiscard]] THRONG_HD Action present_action() const {
    const CombatParams& combat = self_.crowd.combat;
    const Stance stance = combat.enabled || combat.is_unit ? sim_.now.fighter[self_.index].stance() : Stance{};
    if (self_.tag.has(Tag::kDead) || stance.down() > 0) {
      return Action::fall;
    }
    if (combat.enabled && !self_.tag.has(Tag::kFleeing) && !is_asleep(self_) && has_foe_in_reach()) {
      return Action::strike;
    }
    if (stance.draws()) {
      return Action::shoot;
    }
    const float speed = glm::length(velocity());
    if (is_on(LinkKind::seating) && speed < 0.25F &&
        (!self_.crowd.walk.enabled || activity_of(self_) == Activity::waiting ||
         activity_of(self_) == Activity::unaware)) {
      return Action::sit;
    }
    return (is_on(LinkKind::stair) || is_on(LinkKind::escalator)) && speed > 0.1F ? Action::climb
                                                                                  : Action::none;
  }

  [[nodiscard]] THRONG_HD bool has_foe_in_reach() const {
    bool has_foe = false;
    self_.for_each_near(
        lesser(1.15F * self_.crowd.combat.fight_radius, kNearSight), [&](uint32_t, Tag tag, Vec2, float) {
          has_foe = has_foe || (tag.crowd() != self_.tag.crowd() && sim_.crowds[tag.crowd()].combat.enabled &&
                                sim_.crowds[tag.crowd()].team != self_.crowd.team);
        });
    return has_foe;
  }

  /// Someone with nowhere to go keeps facing as they do.
  [[nodiscard]] THRONG_HD float wanted_facing(Action action) const {
    const Vec2 way =
        action == Action::sit ? onward() * (deck_->rise > 0 ? -1.0F : 1.0F) : facing_of(self_, velocity());
    return length_squared(way) > square(0.08F * size_) ? std::atan2(way.y, way.x) : gait_.facing;
  }

  /// m in one cycle. A rig's walk fades into its stand below 0.6 m/s, and its stride with it.
  [[nodiscard]] THRONG_HD float stride() const {
    const float pace = gait_.speed / legs_;
    if (!row_.is_rigged) {
      return legs_ * greater(2 * step_time(pace) * pace, 0.3F);
    }
    const float whole = gait_.action == Action::climb
                            ? row_.strides.z
                            : glm::mix(row_.strides.x, row_.strides.y, running_share(pace));
    return size_ * whole * bounded(pace / 0.6F, 0.1F, 1);
  }

  THRONG_HD void step(int side, float seconds) {
    Footstep& foot = gait_.feet[side];
    const Vec2 velocity = this->velocity();
    const float speed = glm::length(velocity);
    const float pace = speed / legs_;
    if (foot.land <= 0) {
      const float other = gait_.feet[1 - side].lift;
      const Vec2 astray = from_body(foot.to) - rest_of(side, gait_.facing);
      // It is due in its turn, or sooner if the leg would not reach.
      const float out_of_reach =
          (0.47F * legs_ * speed + glm::dot(astray, velocity)) / greater(square(speed), 1e-6F);
      const float lift =
          positive(lesser(other + step_time(pace), greater(out_of_reach, other + 0.5F * step_time(pace))));
      if (lift >= seconds || (glm::length(astray - (lift + 0.2F) * velocity) < 0.13F * legs_ &&
                              std::fabs(wrapped_angle(gait_.facing - foot.to_yaw)) < 0.5F)) {
        return;
      }
      foot = {foot.to, foot.to, foot.to_yaw, foot.to_yaw, lift, lift + swing_time(pace)};
    } else if (foot.lift / (foot.lift - foot.land) > (deck_ != nullptr && deck_->is_link() ? 0.15F : 0.6F)) {
      return;  // late in its swing, a new aim would show as a jump
    }
    const float facing = gait_.facing + gait_.turn * lesser(foot.land, 0.2F);
    foot.to = Vec2(place_) + velocity * (foot.land + 0.5F * stance_time(pace)) +
              rest_of(side, facing) * (1 - 0.5F * saturate(pace));
    foot.to_yaw = wrapped_angle(facing);
  }

  /// m above the body's own ground, of the tread or the ground at that offset from it.
  [[nodiscard]] THRONG_HD float rise_to(Vec2 offset) const {
    if (deck_ == nullptr) {
      return 0;
    }
    Vec2 point = self_.position + offset;
    if (const uint32_t ghost = sim_.atlas.ghost_at(point); ghost != kNone) {
      point += sim_.atlas.ghosts[ghost].shift;
    }
    const uint32_t index = sim_.atlas.deck_at(point);
    const Deck& deck = sim_.atlas.decks[index];
    float height = deck.height_at(point);
    if (const auto treads = static_cast<float>(tables_.treads[index]); treads > 0 && deck.belt == 0) {
      height =
          deck.elevation +
          deck.rise * (lesser(std::floor(deck.slope.share_at(point) * treads), treads - 1) + 0.5F) / treads;
    }
    return std::fabs(height - place_.z) < 0.3F + glm::length(offset) ? height - place_.z : 0;
  }

  [[nodiscard]] THRONG_HD glm::vec4 foot_of(const Footstep& foot, Vec3 body, float lag) const {
    const Vec2 from = from_body(foot.from);
    const Vec2 to = from_body(foot.to);
    const float progress = saturate((-lag - foot.lift) / (foot.land - foot.lift));
    const float share = eased_share(progress);
    const float start = rise_to(from);
    const float end = rise_to(to);
    // On stairs it rises early and sinks late, to clear the edges.
    const float height =
        glm::mix(start, end, end > start ? eased_share(1.6F * progress) : eased_share(1.6F * progress - 0.6F)) +
        (progress < 1 ? legs_ * swing_height(glm::distance(from, to) / legs_, progress) : 0);
    const Vec2 offset = glm::mix(from, to, share) - lag * belt_ + nearest(Vec2(place_ - body));
    return {offset, height + place_.z - body.z,
            foot.from_yaw + share * wrapped_angle(foot.to_yaw - foot.from_yaw)};
  }

  const Self& self_;
  const SimParams& sim_;
  const FigureTables& tables_;
  FigureRow row_;
  FigureKind kind_;
  Vec3 place_ = self_.place();
  float size_ = 1;
  float legs_ = 1;
  const Deck* deck_ = nullptr;
  Vec2 belt_{0.0F};  ///< m/s of the ground itself
  Gait gait_{};
};

}  // namespace throng
