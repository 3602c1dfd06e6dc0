// To liquids and grains, a person is an upright post of their radius with a round top, kStature high. A liquid
// counts the post in its density, and a grain meets it by the contact law without history.
//
// The person's feet hold against all that with at most μ m g (1 − d/kStature), where d (m) is the depth of the
// liquid, whose buoyancy takes that share of the weight. This is the friction instability of Jonkman and
// Penning-Rowsell (2008).
#pragma once

#include "kernels/step/particle_view.hpp"
#include "kernels/systems/fluid/surfaces.hpp"

namespace throng {

/// What liquids and grains have done to a person in a substep. It is all zero between substeps.
struct Wash {
  static constexpr float kUnit = 0x1p-32F;  ///< m/s
  glm::vec<2, int64_t> velocity;
  uint32_t depth;  ///< the bits of a float: m
  uint32_t is_touched;
};

/// Runs over particles once their densities are known, and works on those that do not stand.
struct MeetPeople {
  static constexpr const char* kLabel = "wading";
  static constexpr uint32_t kGrain = 512;
  Wash* washes;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active() || sim.stands(sim.now.position[index].tag)) {
      return;
    }
    const Position position = sim.now.position[index];
    const CrowdRow& crowd = sim.crowds[position.tag.crowd()];
    const float radius = radius_of(crowd, position.tag);
    const float range = is_liquid(crowd) ? wall_reach(crowd.fluid_kernel) : radius;
    if (!touches_bodies(crowd) || position.z - sim.edges.low.z > kStature + range) {
      return;
    }
    float share = 0;
    for_each_person(sim, index, range, [&](const Post& post) {
      share += is_liquid(crowd) ? BallShare<2>(crowd.fluid_kernel, post.radius, post.gap).share : 1;
    });
    if (share == 0) {
      return;
    }
    if (is_liquid(crowd)) {
      sim.fluid[index] = with_share(crowd, sim.fluid[index], share);
    }
    Velocity& stored = sim.now.velocity[index];
    const float mass = crowd.draw(crowd.mass, sim.seed, stored.id, Purpose::mass);
    Vec3 sum(0.0F);
    for_each_person(sim, index, range, [&](const Post& post) {
      const Vec3 impulse =
          is_liquid(crowd) ? on_liquid(sim, crowd, sim.fluid[index], post) : on_grain(sim, crowd, radius, post);
      sum += impulse;
      wash(sim, post, -Vec2(impulse), is_liquid(crowd) ? position.z - sim.edges.low.z : 0);
    });
    const Vec3 velocity = vector_of<3>(stored) + (crowd.fixed ? 0 : 1 / mass) * sum;
    stored = {velocity.x, velocity.y, velocity.z, stored.id};
  }

 private:
  /// A person, as a particle meets them.
  struct Post {
    uint32_t index;
    Tag tag;
    float radius;
    float gap;      ///< m from the particle's centre to the surface
    Vec3 away;      ///< towards the particle
    Vec3 velocity;  ///< of the particle, seen from the person
  };

  template <class Visit>
  THRONG_HD static void for_each_person(const SimParams& sim, uint32_t index, float range, Visit&& visit) {
    const Position position = sim.now.position[index];
    const Vec2 point = vector_of<2>(position);
    for_each_listed<feature::kStanding | feature::kWrap>(
        sim, point, Vec2(range + sim.largest_radius + sim.grid.extra_radius), kNone,
        [&](uint32_t other, Tag tag, Vec2 offset, float) {
          const CrowdRow& theirs = sim.crowds[tag.crowd()];
          const float radius = radius_of(theirs, tag);
          const Vec3 way(-offset, positive(position.z - sim.edges.low.z - positive(kStature - radius)));
          if (const float gap = glm::length(way) - radius; gap < range && theirs.contact.enabled &&
                                                           !tag.has(Tag::kDead) &&
                                                           !NearWalls(sim.walls, point).hide(offset)) {
            visit(Post{other, tag, radius, gap, direction_of(way),
                       vector_of<3>(sim.now.velocity[index]) - widen(vector_of<2>(sim.now.velocity[other]))});
          }
        });
  }

  /// In N·s, as is the next.
  THRONG_HD static Vec3 on_liquid(const SimParams& sim, const CrowdRow& crowd, const FluidSample& sample,
                                  const Post& post) {
    const FluidKernel& kernel = crowd.fluid_kernel;
    const float parting = glm::dot(post.velocity, post.away);
    const float push = energy_per_share(crowd, sample) * BallShare<2>(kernel, post.radius, post.gap).slope;
    const float drag = sim.wall_hold * sample.mass * crowd.fluid.viscosity * surface_drag(kernel, post.gap);
    // Spray has no pressure to keep it out.
    const float stop = post.gap < 0.25F * kernel.spacing ? sample.mass * positive(-parting) : 0;
    return (sim.substep * push + stop) * post.away - sim.substep * drag * (post.velocity - parting * post.away);
  }

  THRONG_HD static Vec3 on_grain(const SimParams& sim, const CrowdRow& crowd, float radius, const Post& post) {
    const PairRow& pair = sim.pairs[crowd.pair_row][post.tag.crowd()];
    const float parting = glm::dot(post.velocity, post.away);
    const float push = positive(pair.spring * (radius - post.gap) - pair.damping * parting);
    const Vec3 drag = pair.shear * (post.velocity - parting * post.away);
    return sim.substep *
           (push * post.away - (pair.friction > 0 ? limit_length(drag, pair.friction * push) : drag));
  }

  THRONG_HD void wash(const SimParams& sim, const Post& post, Vec2 impulse, float depth) const {
    const CrowdRow& crowd = sim.crowds[post.tag.crowd()];
    const float mass = crowd.draw(crowd.mass, sim.seed, sim.now.velocity[post.index].id, Purpose::mass);
    Wash& sum = washes[post.index];
    for (int axis = 0; axis < 2; ++axis) {
      atomic_add(sum.velocity[axis],
                 static_cast<int64_t>(bounded(impulse[axis] / mass, -1e6F, 1e6F) / Wash::kUnit));
    }
    atomic_max(sum.depth, bits_of(positive(depth)));
    shared_store(sum.is_touched, 1);
  }
};

/// Runs over particles after MeetPeople. Whoever was touched braces, and walks on as far as their feet hold.
struct KeepFooting {
  static constexpr const char* kLabel = MeetPeople::kLabel;
  static constexpr float kFriction = 0.5F;  ///< of shoes on a wet floor
  static constexpr float kWeight = 9.81F;   ///< m/s²
  Wash* washes;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active() || washes[index].is_touched == 0) {
      return;
    }
    const Wash wash = washes[index];
    washes[index] = {{0, 0}, 0, 0};
    const CrowdRow& crowd = sim.crowds[sim.now.position[index].tag.crowd()];
    if (crowd.fixed) {
      return;
    }
    Velocity& stored = sim.now.velocity[index];
    const Vec2 pushed = vector_of<2>(stored) + Vec2(wash.velocity) * Wash::kUnit;
    const Drive drive = sim.now.drive[index];
    const Vec2 wanted = drive.has_velocity() ? drive.velocity() : Vec2(0.0F);
    // People let themselves be slowed, and resist all else.
    const Vec2 stride = wanted * saturate(glm::dot(pushed, wanted) / greater(length_squared(wanted), 1e-12F));
    // The walking law adds this next, and it is the feet's work too.
    const Vec2 driven =
        drive.has_velocity() ? (wanted - pushed) * (sim.substep / crowd.walk.relaxation) : Vec2(0.0F);
    const float hold = kFriction * kWeight * positive(1 - float_of(wash.depth) / kStature) * sim.substep;
    const Vec2 velocity = pushed + limit_length(stride - pushed + driven, hold) - driven;
    stored.x = velocity.x;
    stored.y = velocity.y;
  }
};

using WadingPasses = PassList<MeetPeople, KeepFooting>;

}  // namespace throng
