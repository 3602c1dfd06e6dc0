// The passes that keep the gaits, the traces and the trails, and that publish them.
#pragma once

#include "kernels/systems/gait/stride.hpp"

namespace throng {

THRONG_HD bool has_gait(const SimParams& sim, const FigureTables& tables, uint32_t index) {
  const Tag tag = sim.now.position[index].tag;
  return !tag.has_left() && tables.rows[tag.crowd()].kind >= FigureKind::person;
}

/// Runs over particles, at each tick.
struct TakeSteps {
  static constexpr const char* kLabel = "gait";
  static constexpr uint32_t kGrain = 512;
  FigureTables tables;
  float seconds;  ///< until the next

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.active() && has_gait(sim, tables, index)) {
      const Strider::Self self(sim, index);
      Strider(self, tables).tick(seconds);
    }
  }
};

/// Runs over sprites. Each figure's gets its smooth facing, and with `postures` its posture.
struct PublishPostures {
  static constexpr const char* kLabel = "publish";
  static constexpr uint32_t kGrain = 512;
  FigureTables tables;
  Sprite* sprites;
  const uint32_t* places;  ///< as in Publish
  Posture* postures;
  float lag;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.clock->count || !has_gait(sim, tables, index)) {
      return;
    }
    const Strider::Self self(sim, index);
    const Strider strider(self, tables);
    const uint32_t place = places != nullptr ? places[index] : index;
    if (Sprite& sprite = sprites[place]; sprite.facing.get() != Vec2(0.0F)) {
      sprite.facing =
          PackedDirection<std::int16_t>::of({std::cos(strider.facing(lag)), std::sin(strider.facing(lag))});
    }
    if (postures != nullptr) {
      postures[place] = strider.posture(sprites[place].position, lag);
    }
  }
};

/// Runs over particles. The figure with this id gives the place of its eyes, and the way that it faces.
struct FindEyes {
  static constexpr const char* kLabel = "publish";
  FigureTables tables;
  uint32_t id;
  float lag;
  glm::vec4* eyes;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.clock->count || sim.now.velocity[index].id != id || !has_gait(sim, tables, index)) {
      return;
    }
    const Strider::Self self(sim, index);
    const Vec3 place = place_before(self, lag);
    const Posture posture = Strider(self, tables).posture(place, lag);
    const auto height_in = [&](Action action) {
      const bool sits = action == Action::sit || posture.kind == FigureKind::wheelchair;
      return action == Action::fall ? 0.25F
                                    : (sits ? 1.22F : (posture.kind == FigureKind::rider ? 2.3F : 1.63F));
    };
    const float height =
        glm::mix(height_in(posture.earlier), height_in(posture.action), eased_share(posture.acting / 0.3F));
    *eyes = {place + Vec3(0, 0, posture.size * height), posture.facing};
  }
};

/// Runs over crowds, after a census.
struct TraceCentres {
  static constexpr const char* kLabel = "gait";
  Trace* traces;
  float seconds;  ///< between ticks

  THRONG_HD void operator()(const SimParams& sim, uint32_t crowd) const {
    if (sim.active() == 0) {
      return;
    }
    Trace& trace = traces[crowd];
    const Census& census = sim.census[crowd];
    const Vec3 centre = census.alive > 0 ? centre_of<float>(sim, census.of_alive, census.alive) : trace.centre;
    if (trace.tick == 0) {
      trace = {centre, Vec3(0.0F), centre, Vec3(0.0F), 0};
    }
    const float share = lesser(1.5F * seconds, 0.5F);
    trace.place += trace.velocity * seconds;
    trace.pace += share * (sim.edges.nearest_image(centre - trace.centre) / seconds - trace.pace);
    trace.centre = centre;
    const Vec3 behind = sim.edges.nearest_image(centre - trace.place);
    trace.place = centre - behind;
    trace.velocity += 2 * share * (trace.pace + 0.7F * share * behind / seconds - trace.velocity);
    trace.tick = census.alive > 0 || trace.tick != 0 ? static_cast<uint32_t>(sim.clock->step) + 1 : 0;
  }
};

/// Writes one row of trail marks, in three turns: it clears the columns, settles whose each is, and fills them.
template <Features Set>
struct MarkTrails {
  static constexpr const char* kLabel = "trails";
  enum Turn : uint8_t { kClear, kClaim, kFill };
  Span<TrailMark> row;
  uint32_t stride;  ///< ids from one that leaves a trail to the next
  uint32_t turn;
  float lag;
  bool is_record;  ///< then a run that has halted leaves it alone

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (is_record && sim.clock->halt != Halt::none) {
      return;
    }
    if (turn == kClear) {
      row[index] = {};
      return;
    }
    if (index >= sim.clock->count || sim.now.velocity[index].id % stride != 0 ||
        sim.now.position[index].tag.has_left()) {
      return;
    }
    // Columns are reused, so a mark says whose it is.
    const uint32_t number = sim.now.velocity[index].id / stride;
    const uint32_t whose = 1U << 31U | number / row.size << 12U | sim.now.position[index].tag.crowd();
    TrailMark& mark = row[number % row.size];
    if (turn == kClaim) {
      atomic_max(mark.whose, whose);
    } else if (mark.whose == whose && sim.serves<Set>(sim.now.position[index])) {
      mark.position = place_before(ParticleView<Set>(sim, index), lag);
    }
  }
};

using GaitPasses = PassList<TakeSteps, PublishPostures, FindEyes, TraceCentres, MarkTrails<feature::kAll2D>,
                            MarkTrails<feature::kAll3D>>;

}  // namespace throng
