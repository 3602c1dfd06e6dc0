// Shortest ways all meet at a corner, and a crowd that kept to them would use a fraction of a wide
// passage. So each walker looks a few metres ahead on the density map, and swerves where that is quicker.
//
// A metre at the density ρ (1/m², up to 3.5) costs as much as 1 + 0.3 · foresight · ρ² metres of free walking.
#pragma once

#include "kernels/systems/walking/goals.hpp"

namespace throng {

template <bool HasOneWays>
struct LookAhead {
  /// The new swerve of a walker who is on its way.
  THRONG_HD static float swerve_of(const SimParams& sim, Position position, Walker walker) {
    const CrowdRow& crowd = sim.crowds[position.tag.crowd()];
    const Leg& leg = sim.legs[crowd.first_leg + walker.leg()];
    if (leg.choice_count == 0) {
      return sim.walls.all.empty() ? walker.swerve() : way_round(sim, position, leg.direction, walker.swerve());
    }
    const Vec2 point = vector_of<2>(position);
    const float best = best_swerve(sim, field_ahead(sim, field_of(sim, leg, walker.choice()), point), point,
                                   crowd.walk.foresight);
    return turned(walker.swerve(), best);
  }

  /// ReviewWays reads the fields through this, so that one who has looked already can answer.
  THRONG_HD static Way way(const Navigation& navigation, uint32_t field, Vec2 point) {
    return navigation.way(field, point);
  }

  /// Half way, or a whole crowd would swing from side to side.
  THRONG_HD static float turned(float swerve, float best) { return 0.5F * (swerve + best); }

 protected:
  static constexpr float kStride = 0.99F * kWalkRange;  // m; the wall index reaches that far
  static constexpr int kStrides = 6;
  static constexpr int kFewestStrides = 3;  // that are worth a swerve
  static constexpr int kSwerves = 6;

  THRONG_HD static float swerve_tried(int turn) {
    return (turn < 2 ? 0.45F : (turn < 4 ? 1.2F : 3.0F)) * (turn % 2 == 0 ? -1.0F : 1.0F);
  }

  /// m of free walking. It is within a fifth of the pace on Weidmann's curve, up to 3 per m².
  template <class Real>
  THRONG_HD static Real cost_of_stride(Real density, Real foresight) {
    return kStride * (1 + foresight * 0.3F * square(lesser(density, 3.5F)));
  }

  /// m of the field's remaining way that lie beyond its opening.
  THRONG_HD static float beyond_opening(const SimParams& sim, uint32_t field) {
    const uint32_t approach = sim.navigation.fields[field].approach;
    return approach == kNone ? 0 : sim.route_choice.approaches[approach].at_line;
  }

  /// The result of trying one direction, stride by stride.
  struct Probe {
    int strides = 0;  ///< before a wall or the world's edge ends it
    float cost = 0;   ///< m of free walking that would take as long
    Vec2 end;
  };

  /// It gives up once the cost is `enough`.
  THRONG_HD static Probe probe(const SimParams& sim, Vec2 point, Vec2 direction, int most, float foresight,
                               float enough) {
    const Map& map = sim.map;
    const float cells_per_metre = 1 / map.cell;
    Probe found{.end = point};
    for (; found.strides < most && found.cost < enough; ++found.strides) {
      const Vec2 next = found.end + kStride * direction;
      if (next != glm::clamp(next, Vec2(sim.edges.low), Vec2(sim.edges.high))) {
        break;
      }
      found.end = next;
      const glm::ivec2 cell = glm::min(glm::ivec2((next - map.origin) * cells_per_metre), map.size - 1);
      found.cost += cost_of_stride(map.cells[cell.y * map.size.x + cell.x].density, foresight);
    }
    return found;
  }

  /// How many strides, up to `most`, cross no wall.
  THRONG_HD static int free_strides(const SimParams& sim, Vec2 point, Vec2 direction, int most) {
    int strides = sim.walls.all.empty() && !HasOneWays ? most : 0;
    for (; strides < most && !sim.walls.hide(point, kStride * direction) &&
           !(HasOneWays && sim.navigation.forbids(point, kStride * direction));
         ++strides) {
      point += kStride * direction;
    }
    return strides;
  }

  /// An approach's field ends at its opening. The shortest way shows more, where both run together.
  THRONG_HD static uint32_t field_ahead(const SimParams& sim, uint32_t field, Vec2 point) {
    const uint32_t index = sim.navigation.fields[field].approach;
    if (index == kNone || sim.route_choice.approaches[index].ends) {
      return field;
    }
    const uint32_t shortest = sim.route_choice.approaches[index].family;
    const float agreement =
        glm::dot(sim.navigation.way(field, point).direction, sim.navigation.way(shortest, point).direction);
    return agreement > 0.99F ? shortest : field;
  }

  /// The swerve of someone who follows a direction. It leads to the nearest clear line past a wall ahead.
  THRONG_HD static float way_round(const SimParams& sim, Position position, Vec2 direction, float swerve) {
    constexpr int kLook = 3;       // strides
    constexpr float kStep = 0.3F;  // m aside
    constexpr int kSteps = 12;
    const Vec2 point = vector_of<2>(position);
    const int free = free_strides(sim, point, direction, kLook);
    if (free == kLook) {
      return 0;
    }
    const Vec2 shoulder =
        wall_radius(radius_of(sim.crowds[position.tag.crowd()], position.tag)) * left_of(direction);
    // It keeps to the side that it has taken, and otherwise prefers the right.
    const float first_side = swerve > 0 ? 1 : -1;
    int nearest = kSteps + 1;
    float best = 0;
    for (int turn = 0; turn < 2; ++turn) {
      const float side = turn == 0 ? first_side : -first_side;
      const Vec2 step = (side * kStep) * left_of(direction);
      Vec2 beside = point;
      for (int steps = 1; steps < nearest; ++steps) {
        if (NearWalls(sim.walls, beside).hide(step + side * shoulder) ||
            sim.edges.hide(beside + step + side * shoulder)) {
          break;
        }
        beside += step;
        if (free_strides(sim, beside - shoulder, direction, free + 2) == free + 2 &&
            free_strides(sim, beside + shoulder, direction, free + 2) == free + 2) {
          nearest = steps;
          best = side * kStep * static_cast<float>(steps) / (kStride * (static_cast<float>(free) + 0.25F));
        }
      }
    }
    if (best != 0 || free > 0) {
      return best;
    }
    // A curved wall may be too wide for that. They sidle towards where it falls away.
    const auto room_at = [&](float side) {
      return NearWalls(sim.walls, point + (side * kStride) * left_of(direction)).distance();
    };
    const float side = room_at(1) > room_at(-1) + 1e-3F ? 1 : -1;
    return room_at(side) > room_at(0) + 0.02F ? 0.25F * side : 0;
  }

  /// As the tangent of the angle to the left of the shortest way.
  THRONG_HD static float best_swerve(const SimParams& sim, uint32_t field, Vec2 point, float foresight) {
    const Way way = sim.navigation.way(field, point);
    const float ahead = way.remaining - beyond_opening(sim, field);
    const int most =
        free_strides(sim, point, way.direction, static_cast<int>(bounded(ahead / kStride, 0, kStrides)));
    const Probe straight = probe(sim, point, way.direction, most, foresight, kFar);
    if (straight.strides < kFewestStrides) {
      return 0;
    }
    // Chance gaps in an even crowd are not worth a turn, so a swerve must save a stride.
    float least = straight.cost + sim.navigation.way(field, straight.end).remaining - kStride;
    const float length = kStride * static_cast<float>(straight.strides);
    float best = 0;
    THRONG_NO_UNROLL
    for (int k = 0; k < kSwerves && least > way.remaining && least < kFar; ++k) {
      const float swerve = swerve_tried(k);
      const Vec2 direction = swerved(way.direction, swerve);
      // The costly tests come last. No line gets nearer to the goal by more than its length.
      const float enough = least - (way.remaining - length);
      const Probe aside = probe(sim, point, direction, straight.strides, foresight, enough);
      if (aside.strides < straight.strides || aside.cost >= enough) {
        continue;
      }
      if (const float cost = aside.cost + sim.navigation.way(field, aside.end).remaining;
          cost < least && free_strides(sim, point, direction, straight.strides) == straight.strides) {
        least = cost;
        best = swerve;
      }
    }
    return best;
  }
};

}  // namespace throng
