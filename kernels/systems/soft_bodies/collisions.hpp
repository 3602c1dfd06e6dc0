// What the passes of rigid bodies and of collisions between bodies work on.
//
// Each body is a core of vertices, edges and triangles with a skin round it. A closed rigid body's core lies a
// skin inside its surface. A list holds the pairs of features that may meet, and the device makes it anew
// before any vertex has moved far enough to meet an unlisted one.
#pragma once

#include "kernels/systems/soft_bodies/rigid.hpp"
#include "kernels/systems/soft_bodies/soft_bodies.hpp"

namespace throng {

/// How one body collides.
struct BodyRow {
  float skin;     ///< m
  float leeway;   ///< m that its vertices may move before the list is made anew
  float segment;  ///< m at rest, of a strand; 0 for any other body
  float friction;
  uint32_t rigid;  ///< its index among the rigid bodies, or kNone
  bool touches;
  bool collides;  ///< with itself and with all that touch
  bool is_fixed;
  bool unused = false;

  bool operator==(const BodyRow&) const = default;
};

/// An element's place in its mesh.
struct ElementRow {
  static constexpr uint32_t kFirstEdge = 3;
  static constexpr uint32_t kFace = 6;
  glm::uvec3 wings;  ///< the vertex beyond the edge from each corner to the next, or kNone
  uint32_t owned;    ///< bits for the corners, edges and face that it stands for, so that each counts once
  float size;        ///< m, at rest

  [[nodiscard]] THRONG_HD bool owns(uint32_t feature) const { return (owned >> feature & 1U) != 0; }
};

/// A vertex of a core.
struct alignas(16) Core {
  Vec3 at;
  uint32_t body;
};

/// Where a vertex was when the list was made.
struct alignas(16) Anchor {
  Vec3 at;
  float leeway;  ///< m
};

/// Two features that may meet. Only while they are near does it hold any state.
struct alignas(16) Collision {
  enum class Kind : uint32_t {  // NOLINT(performance-enum-size): padding would get into snapshots
    vertex_face,                ///< the vertex x, and the element yzw
    edge_edge,                  ///< xy and zw
    vertex_rim,                 ///< the vertex x, and the world's lower or upper edge z along the axis y
    vertex_wall,                ///< the vertex x, and the wall z whose hash is w
    edge_corner,                ///< the edge xy, and the end z % 2 of the wall z / 2 whose hash is w
  };
  glm::uvec4 features;
  Kind kind;
  uint32_t face;   ///< the element yzw
  uint32_t owner;  ///< the element that lists it
  uint32_t next;   ///< the owner's next, or kNone
  Vec3 normal;     ///< towards the first feature
  float forgiven;  ///< m of overlap that it started with, and that do not push
  Vec3 slip;       ///< m since static friction took hold
  float gap;       ///< m between the skins
  glm::vec4 weights;

  [[nodiscard]] THRONG_HD bool is_near() const { return normal != Vec3(0.0F); }
  [[nodiscard]] THRONG_HD bool is_between_bodies() const { return kind <= Kind::edge_edge; }
  /// The first so many vertices are those of the first feature.
  [[nodiscard]] THRONG_HD int own_vertices() const {
    return kind == Kind::edge_edge || kind == Kind::edge_corner ? 2 : 1;
  }
  [[nodiscard]] THRONG_HD int all_vertices() const { return is_between_bodies() ? 4 : own_vertices(); }
};

/// How overlaps that bodies start with are eased out.
struct Grace {
  uint32_t deepest;  ///< the bits of a float: m
  float seconds;     ///< since they were found
  uint32_t has_overflowed;
};

/// The list's books. There are two lists, so that a new one can take over the state in the old.
struct ListState {
  glm::uvec2 counts;
  uint32_t last_read;  ///< the list that the last spring substep read
  uint32_t is_stale;   ///< then the other one is made anew, and the next spring substep reads that
  Grace grace;

  [[nodiscard]] THRONG_HD uint32_t current() const { return last_read ^ is_stale; }
};

/// A box round some elements. The tree is complete, with its root at 1 and the halves of n at 2n and 2n + 1.
struct alignas(16) TreeNode {
  static constexpr uint32_t kRigid = 1;
  static constexpr uint32_t kCollides = 2;
  Vec3 low;
  uint32_t body;  ///< kNone if they belong to several
  Vec3 high;
  float largest;   ///< m; the size of the largest
  uint32_t kinds;  ///< that any of them has
};

/// What collisions have done to a vertex of a soft body.
struct VertexLoad {
  Kick velocity;
  uint32_t weight;  ///< summed over its collisions, in TouchedVertex::kWeightUnits
};

struct Collisions {
  static constexpr const char* kLabel = "collisions";
  /// Two features are near within this many times their skins, and what they close in a spring substep.
  static constexpr float kNear = 1.25F;
  static constexpr float kGraceSeconds = 0.2F;
  /// A collision is a spring of kStiffness · m/h² and a dashpot of kDamping · m/h. m is the mass that it moves,
  /// and h is the spring substep.
  static constexpr float kStiffness = 0.1F;
  static constexpr float kDamping = 0.6F;
  /// A closed body's core lies at most this many skins from its surface.
  static constexpr float kDeepestCore = 3;

  float speed_unit = 0;  ///< m/s
  const BodyRow* bodies = nullptr;
  const ElementRow* elements = nullptr;
  const Vec3* insets = nullptr;  ///< by vertex, as at rest: the way to the core, in skins
  const RigidShape* shapes = nullptr;
  RigidState* states = nullptr;
  RigidLoad* rigid_loads = nullptr;
  VertexLoad* vertex_loads = nullptr;
  Core* cores = nullptr;
  Anchor* anchors = nullptr;

  uint32_t leaves = 0;  ///< a power of two
  TreeNode* nodes = nullptr;
  uint32_t* arrivals = nullptr;
  const uint32_t* order = nullptr;  ///< the element of each leaf

  ListState* state = nullptr;
  uint32_t room = 0;  ///< in each list
  Collision* lists = nullptr;
  uint32_t* heads = nullptr;  ///< for each list, each element's first
  uint32_t lanes = 0;         ///< threads that share a list

  [[nodiscard]] THRONG_HD const BodyRow& body_of(uint32_t vertex) const { return bodies[cores[vertex].body]; }
  [[nodiscard]] THRONG_HD Collision* list(uint32_t which) const { return lists + size_t{which} * room; }

  [[nodiscard]] THRONG_HD bool meet(uint32_t one, uint32_t other) const {
    const BodyRow& a = bodies[one];
    const BodyRow& b = bodies[other];
    return a.touches && b.touches && (a.collides || b.collides) && !(a.is_fixed && b.is_fixed) &&
           (one != other || a.rigid == kNone);
  }

  /// In m between the cores, when the skins touch.
  [[nodiscard]] THRONG_HD float reach_of(const Collision& pair) const {
    return body_of(pair.features.x).skin + (pair.is_between_bodies() ? body_of(pair.features.w).skin : 0);
  }

  /// Calls `visit(collision)` for this lane's share of the list.
  template <class Visit>
  THRONG_HD void for_each_in(uint32_t lane, Visit&& visit) const {
    const uint32_t which = state->current();
    const uint32_t count = glm::min(state->counts[static_cast<int>(which)], room);
    for (uint32_t index = lane; index < count; index += lanes) {
      visit(list(which)[index]);
    }
  }
};

}  // namespace throng
