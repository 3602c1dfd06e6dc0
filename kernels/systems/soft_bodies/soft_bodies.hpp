// The soft-body system. Strands, meshes and colliders are vertices joined by springs. They keep their own
// order, and take several spring substeps in each of the particles' substeps.
#pragma once

#include "kernels/core/system.hpp"
#include "kernels/core/views.hpp"

namespace throng {

/// The values that some of one body's vertices share.
struct alignas(16) Part {
  float inverse_mass;
  float stiffness;
  float damping;
  float break_force;  ///< kFar if it never breaks
  float home_stiffness;
  float home_damping;
  float radius;
  float friction;
  uint32_t body;
  uint32_t id_offset;  ///< from a vertex's index to its id
  uint32_t color;      ///< sRGB, red in the lowest byte
  bool touches;
  bool keeps_peak;
  float bending = 0;          ///< N·m² in a strand, and N·m in a mesh
  float bending_damping = 0;  ///< the same, times s
  bool is_rigid = false;
};

/// In m from the world's centre, with 10 more bits on each axis than a float holds.
struct alignas(16) VertexPosition {
  Vec3 at;
  uint32_t remainder;  ///< what rounding has dropped from `at`: three times 10 bits

  /// Kahan's sum. A stiff spring's spring substeps are so short that a slow vertex would not move without it.
  [[nodiscard]] THRONG_HD VertexPosition moved(Vec3 way) const {
    const float unit = remainder_unit();
    for (int axis = 0; axis < 3; ++axis) {
      way[axis] += unit * static_cast<float>(static_cast<int>(remainder << (22 - 10 * axis)) >> 22);
    }
    VertexPosition next{at + way, 0};
    const Vec3 dropped = (way - (next.at - at)) * (1 / next.remainder_unit());
    for (int axis = 0; axis < 3; ++axis) {
      const auto steps = static_cast<uint32_t>(bounded(dropped[axis], -511, 511) + 1024.5F);
      next.remainder |= (steps & 1023U) << (10 * axis);
    }
    return next;
  }

 private:
  /// A 1,024th of the spacing of floats at the largest coordinate.
  [[nodiscard]] THRONG_HD float remainder_unit() const {
    const float largest = greater(greater(std::fabs(at.x), std::fabs(at.y)), greater(std::fabs(at.z), 1e-25F));
    return float_of(bits_of(largest) & 0x7F800000U) * 0x1p-33F;
  }
};

/// In m/s, with the vertex's flags and the index of its Part in the spare lane.
struct alignas(16) VertexVelocity {
  static constexpr uint32_t kRigid = 1U << 28U;  ///< its body moves it
  static constexpr uint32_t kPinned = 1U << 29U;
  static constexpr uint32_t kAtRing = 1U << 30U;  ///< one of its springs runs, or ran, through a ring
  static constexpr uint32_t kTorn = 1U << 31U;    ///< one of its springs has broken

  Vec3 value;
  uint32_t bits;

  [[nodiscard]] THRONG_HD uint32_t part() const { return bits & (kRigid - 1); }
  [[nodiscard]] THRONG_HD bool has(uint32_t flag) const { return (bits & flag) != 0; }
};

/// One copy of the vertices' state. Each spring substep reads one copy and writes the other.
struct Vertices {
  VertexPosition* position = nullptr;
  VertexVelocity* velocity = nullptr;
};

/// A vertex's rest place.
struct alignas(16) Home {
  Vec3 at;
  uint32_t part;
};

/// A spring, as one of its ends lists it. A broken one leads from that end to itself.
struct alignas(8) Link {
  uint32_t other;
  float rest;  ///< m
};

/// What particles touch: a triangle, or a segment or a point with its last corner repeated.
using Element = glm::uvec3;

/// Holds a vertex, or as a ring lets a strand slide through `target`.
struct Pin {
  uint64_t recipe;  ///< a hash of what the scenario says of it; an edit that keeps this keeps its state
  uint32_t vertex;  ///< of a ring, the first end of the spring that now runs through it
  uint32_t released;
  Vec3 target;
  Vec3 velocity;
  float speed;  ///< m/s at which it makes for the target; 0 if it has none
  float release_force;
};

/// One body's figures. Tensions are a float's bits, which rank as the floats do.
struct Strain {
  uint32_t peak_tension;
  uint32_t tension;
  uint32_t broken_ends;
};

/// A particle near an element. The normal stays as it was found for one substep.
struct alignas(16) Touch {
  Vec3 normal;  ///< towards the particle
  uint32_t particle;
  Vec3 start;  ///< of the particle
  float gap;   ///< m between the surfaces, at the start
  Vec3 weights;
  float reach;  ///< m between the centres when they touch
  Element corners;
  uint32_t leads;  ///< 1 for one touch of each particle, which keeps its books
};

/// Impulses are summed as integers, in Springs::impulse_unit.
using Impulse = glm::vec<3, int64_t>;

/// A particle's share in the touches. It is all zero between substeps.
struct Toucher {
  uint64_t nearest;  ///< how near its nearest element is, above that element's index
  Impulse impulse;
  Vec3 gain;  ///< m/s; the impulse up to the last spring substep, over its mass
  uint32_t touches;
  Impulse turn;   ///< the angular impulse, over its radius
  Vec3 rim_gain;  ///< m/s; what that adds to its radius times its spin
};

/// What keeps a particle from creeping over a body: how far it has slipped since static friction took hold.
struct alignas(16) Foothold {
  Vec3 slip;      ///< m
  uint32_t life;  ///< substeps after which it is forgotten, unless a body presses on the particle again
};

/// What the touches have done to a vertex, summed as integers so that their order does not matter.
struct TouchedVertex {
  static constexpr float kWeightUnits = 256;
  Impulse impulse;
  uint32_t weight;  ///< summed over its touches
};

/// The constants, tables and state of all strands, meshes and colliders, as the passes read them.
struct Springs {
  uint32_t substeps = 0;  ///< in one of the particles'; even, so that the vertices end where they began
  float substep = 0;      ///< s
  float drag_loss = 0;
  float drag_kick = 0;
  float speed_cap = 0;
  bool touching = false;
  float impulse_unit = 0;       ///< N·s
  float largest_radius = 0;     ///< m, among the particles that touch
  float largest_thickness = 0;  ///< m; the largest radius of a vertex
  Vec3 low{-kFar};              ///< the wall edges
  Vec3 high{kFar};

  Vertices even;  ///< the state, and what even spring substeps read
  Vertices odd;
  Span<const Home> homes;
  const uint32_t* link_starts = nullptr;
  Link* links = nullptr;
  Span<const Element> elements;
  const Part* parts = nullptr;
  Span<Pin> pins;  ///< by vertex
  Span<Pin> rings;
  Strain* strains = nullptr;

  // Scratch for the touches.
  uint64_t* nearest_particles = nullptr;  ///< by element: how near, above the particle's inverted index
  Toucher* touchers = nullptr;
  TouchedVertex* touched = nullptr;
  Touch* touches = nullptr;
  uint32_t* touch_count = nullptr;
  uint32_t lanes = 0;  ///< threads that share the touches

  [[nodiscard]] THRONG_HD Pin* pin_of(uint32_t vertex) const {
    uint32_t first = 0;
    for (uint32_t last = pins.size; first < last;) {
      const uint32_t middle = (first + last) / 2;
      if (pins[middle].vertex < vertex) {
        first = middle + 1;
      } else {
        last = middle;
      }
    }
    return first < pins.size && pins[first].vertex == vertex ? &pins[first] : nullptr;
  }

  /// The ring on the spring from `vertex` to the next, or null.
  [[nodiscard]] THRONG_HD Pin* ring_after(uint32_t vertex) const {
    for (Pin& ring : rings) {
      if (ring.vertex == vertex && ring.released == 0) {
        return &ring;
      }
    }
    return nullptr;
  }
};

/// Its vertices are no particles, so its only column is the particles' hold on them.
struct SoftBodiesSystem : SystemParts<SoftBodiesSystem> {
  struct Columns {
    Foothold* footholds = nullptr;

    template <class Visit>
    THRONG_HD static void declare(Visit&& visit) {
      visit("footholds", feature::kFoothold, &Columns::footholds);
    }
  };

  template <class Self>
  class Law {
   public:
    THRONG_HD explicit Law(const Self& self) : self_(self) {}

    THRONG_HD void finish(Motion<Self::kDims>& /*motion*/) const {
      if (self_.uses(feature::kFoothold)) {
        const Foothold hold = self_.sim.now.footholds[self_.index];
        self_.sim.next.footholds[self_.index] = hold.life > 1 ? Foothold{hold.slip, hold.life - 1} : Foothold{};
      }
    }

   private:
    const Self& self_;
  };

  /// Holds the vertices' state too, since they are not sorted with the particles.
  struct Arrays {
    Springs springs;
  };
};

}  // namespace throng
