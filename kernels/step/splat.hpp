// The passes of a Splatting. They give the picture that shaders/splat.comp gives, with no sprites in between.
#pragma once

#include "kernels/step/observe.hpp"
#include "kernels/step/splatting.hpp"

namespace throng {

inline constexpr float kSplatUnits = 256;  // to a covered pixel

/// Spreads each particle's disc over the four pixels around it. `ByCrowd` needs no more of it than its place.
template <bool ByCrowd>
struct AddSplats {
  static constexpr const char* kLabel = "publish";
  static constexpr int kBlocks = ByCrowd ? 12 : 6;
  Splatting to;
  OwnNumber own;
  float lag;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Position position = sim.now.position[index];
    if (position.tag.has_left()) {
      return;
    }
    Vec3 place(position.x, position.y, 0);
    if (lag > 0) {
      place = position_before(sim.edges, sim.walls, place, widen(vector_of<2>(sim.now.velocity[index])), lag);
    }
    place.z = radius_of(sim.crowds[position.tag.crowd()], position.tag);
    const glm::vec4 point(place, 1);
    const float depth = glm::dot(to.depth, point);
    const Vec2 at = Vec2(glm::dot(to.across, point), glm::dot(to.down, point)) / depth;
    if (!(depth > 0 && at.x >= 0 && at.y >= 0 && at.x < static_cast<float>(to.size.x - 1) &&
          at.y < static_cast<float>(to.size.y - 1))) {
      return;
    }
    const glm::ivec2 first(at);
    const Vec2 share = at - Vec2(first);
    const float radius = place.z / depth;
    const float area = kSplatUnits * greater(7 * square(radius), 0.2F * radius + 0.02F);
    const glm::ivec3 color(color_of(sim, index, position.tag) + 0.5F);
    for (int corner = 0; corner < 4; ++corner) {
      const Vec2 weights = glm::mix(1.0F - share, share, Vec2(corner % 2, corner / 2));
      if (const int64_t weight = floor_of(area * weights.x * weights.y + 0.5F); weight > 0) {
        int64_t* sum = to.sums + 2 * (int64_t{first.y + corner / 2} * to.size.x + first.x + corner % 2);
        atomic_add(sum[0], weight * (int64_t{color.g} << 32U | color.r));
        atomic_add(sum[1], weight * (int64_t{1} << 32U | color.b));
      }
    }
  }

 private:
  /// As in shaders/paint.glsl.
  [[nodiscard]] THRONG_HD Vec3 color_of(const SimParams& sim, uint32_t index, Tag tag) const {
    const Vec3 crowd = to.colors[Splatting::kRampStops + tag.crowd()];
    if (tag.has(Tag::kDead) && to.scale.x >= 0) {
      return glm::mix(crowd, Vec3(25.5F), 0.55F);
    }
    if constexpr (!ByCrowd) {
      if (const float value = shade_of(ParticleView<feature::kAll2D>(sim, index), to.shade, own);
          is_finite(value)) {
        const float stop =
            bounded((value - to.scale.x) / (to.scale.y - to.scale.x) * Splatting::kRampStops - 0.5F, 0,
                    Splatting::kRampStops - 1.001F);
        return glm::mix(to.colors[floor_of(stop)], to.colors[floor_of(stop) + 1], glm::fract(stop));
      }
    }
    return glm::mix(crowd, Vec3(255), tag.has(Tag::kFleeing) ? 0.5F : 0.0F);
  }
};

/// Runs over pixels. It lays the sums over the backdrop, and clears them.
struct DevelopSplats {
  static constexpr const char* kLabel = "publish";
  Splatting to;

  THRONG_HD void operator()(const SimParams& /*sim*/, uint32_t pixel) const {
    int64_t* sum = to.sums + 2 * size_t{pixel};
    const auto weight = static_cast<float>(sum[1] >> 32U);
    const Vec3 mean =
        Vec3(static_cast<uint32_t>(sum[0]), sum[0] >> 32U, static_cast<uint32_t>(sum[1])) / greater(weight, 1);
    const float clear = std::exp(-weight / kSplatUnits);
    for (int channel = 0; channel < 3; ++channel) {
      const size_t place = 3 * size_t{pixel} + channel;
      to.picture[place] = static_cast<uint8_t>(
          floor_of(glm::mix(mean[channel], static_cast<float>(to.backdrop[place]), clear) + 0.5F));
    }
    if (weight > 0) {
      sum[0] = sum[1] = 0;
    }
  }
};

using SplatPasses = PassList<AddSplats<true>, AddSplats<false>, DevelopSplats>;

}  // namespace throng
