// Lists the pairs of features that may meet before the list is stale.
#pragma once

#include "kernels/core/random.hpp"
#include "kernels/systems/soft_bodies/closest_points.hpp"
#include "kernels/systems/soft_bodies/element_tree.hpp"

namespace throng {

/// Tells a wall from the one that takes its index after an edit.
THRONG_HD uint32_t hash_of(const Wall& wall) {
  const auto word = [](Vec2 point) { return uint64_t{bits_of(point.x)} << 32U | bits_of(point.y); };
  return static_cast<uint32_t>(scramble(scramble(word(wall.line.a)) + word(wall.line.b)));
}

/// Where two features are closest.
struct Closest {
  glm::vec4 weights{0.0F};  ///< of the vertices; those of the second feature are negative
  Vec3 offset{0.0F};        ///< from the second to the first

  /// For two features of bodies. `place_of(vertex)` says where their vertices are.
  template <class PlaceOf>
  THRONG_HD Closest(const Collision& pair, PlaceOf&& place_of) {
    // From the first vertex, so that rounding does not grow with the distance from the world's centre.
    const Vec3 first = place_of(pair.features.x);
    const Vec3 b = place_of(pair.features.y) - first;
    const Vec3 c = place_of(pair.features.z) - first;
    const Vec3 d = place_of(pair.features.w) - first;
    if (pair.kind == Collision::Kind::vertex_face) {
      weights = {1, -nearest_on_triangle(b, c, d, Vec3(0.0F))};
    } else {
      const Vec2 shares = nearest_on_segments(Vec3(0.0F), b, c, d);
      weights = {1 - shares.x, shares.x, shares.y - 1, -shares.y};
    }
    offset = weights.y * b + weights.z * c + weights.w * d;
  }

  /// For any pair but a vertex and the world's edge.
  THRONG_HD static Closest of(const SimParams& sim, const Collisions& all, const Collision& pair) {
    if (pair.is_between_bodies()) {
      return {pair, [&](uint32_t vertex) { return all.cores[vertex].at; }};
    }
    const Vec2 first(all.cores[pair.features.x].at);
    Closest found;
    if (pair.kind == Collision::Kind::vertex_wall) {
      found.weights.x = 1;
      found.offset = widen(sim.walls.all[pair.features.z].line.offset_to(first));
      return found;
    }
    const Segment wall = sim.walls.all[pair.features.z / 2].line;
    const Segment shadow{first, Vec2(all.cores[pair.features.y].at)};
    const Vec2 corner = pair.features.z % 2 == 0 ? wall.a : wall.b;
    const float share = nearest_on_segment(widen(shadow.a), widen(shadow.b), widen(corner));
    found.weights = {1 - share, share, 0, 0};
    found.offset = widen(first - corner + share * (shadow.b - first));
    return found;
  }

 private:
  Closest() = default;
};

/// Writes one element's part of a new list.
class CollisionWriter {
 public:
  THRONG_HD CollisionWriter(const SimParams& sim, const Collisions& all, uint32_t element)
      : sim_(sim), all_(all), element_(element), which_(all.state->current()), list_(all.list(which_)) {}

  /// Takes over the pairs that are near. It comes first.
  THRONG_HD void keep_near() {
    const Collision* old = all_.list(all_.state->last_read);
    for (uint32_t index = head_of(all_.state->last_read); index != kNone; index = old[index].next) {
      if (old[index].is_near() && still_exists(old[index])) {
        append(old[index]);
      }
    }
    kept_ = head_;
  }

  THRONG_HD void add_element(uint32_t other) {
    add_vertices(element_, other);
    add_vertices(other, element_);
    const Element theirs = sim_.springs.elements[other];
    for_each_edge(element_, [&](uint32_t from, uint32_t to) {
      for (int edge = 0; edge < 3; ++edge) {
        if (all_.elements[other].owns(ElementRow::kFirstEdge + edge)) {
          offer({from, to, theirs[edge], theirs[(edge + 1) % 3]}, Collision::Kind::edge_edge);
        }
      }
    });
  }

  /// The world's edges and the walls that pass through this box.
  THRONG_HD void add_ground(const TreeNode& box) {
    for_each_vertex(element_, [&](uint32_t vertex) {
      for (int axis = 0; axis < 3; ++axis) {
        if (box.low[axis] < sim_.springs.low[axis]) {
          offer({vertex, axis, 0, 0}, Collision::Kind::vertex_rim);
        }
        if (box.high[axis] > sim_.springs.high[axis]) {
          offer({vertex, axis, 1, 0}, Collision::Kind::vertex_rim);
        }
      }
    });
    const PlaneIndex& index = sim_.walls.index;
    const auto cell_at = [&](Vec3 point, int axis) {
      return glm::clamp(floor_of((point[axis] - index.origin[axis]) * index.inverse_cell), 0,
                        index.size[axis] - 1);
    };
    for (int y = cell_at(box.low, 1); !sim_.walls.all.empty() && y <= cell_at(box.high, 1); ++y) {
      const uint32_t* starts = index.starts + static_cast<size_t>(y) * index.size.x;
      for (uint32_t item = starts[cell_at(box.low, 0)]; item < starts[cell_at(box.high, 0) + 1]; ++item) {
        add_wall(index.items[item]);
      }
    }
  }

  THRONG_HD void finish() const { head_of(which_) = head_; }

 private:
  [[nodiscard]] THRONG_HD uint32_t& head_of(uint32_t which) const {
    return all_.heads[size_t{which} * sim_.springs.elements.size + element_];
  }

  template <class Visit>
  THRONG_HD void for_each_vertex(uint32_t element, Visit&& visit) const {
    for (int corner = 0; corner < 3; ++corner) {
      if (all_.elements[element].owns(corner)) {
        visit(sim_.springs.elements[element][corner]);
      }
    }
  }

  template <class Visit>
  THRONG_HD void for_each_edge(uint32_t element, Visit&& visit) const {
    const Element corners = sim_.springs.elements[element];
    for (int edge = 0; edge < 3; ++edge) {
      if (all_.elements[element].owns(ElementRow::kFirstEdge + edge)) {
        visit(corners[edge], corners[(edge + 1) % 3]);
      }
    }
  }

  THRONG_HD void add_vertices(uint32_t of, uint32_t face) {
    if (all_.elements[face].owns(ElementRow::kFace)) {
      for_each_vertex(of, [&](uint32_t vertex) {
        offer({vertex, sim_.springs.elements[face]}, Collision::Kind::vertex_face, face);
      });
    }
  }

  THRONG_HD void add_wall(uint32_t index) {
    const Wall& wall = sim_.walls.all[index];
    for_each_vertex(element_, [&](uint32_t vertex) {
      offer({vertex, 0, index, hash_of(wall)}, Collision::Kind::vertex_wall);
    });
    // A straight wall has no corner, however many pieces it was drawn in.
    const Vec2 turn = direction_of(wall.line.b - wall.line.a) - direction_of(wall.line.a - wall.before);
    const uint32_t first_end = length_squared(turn) < 1e-7F ? 1 : 0;
    for_each_edge(element_, [&](uint32_t from, uint32_t to) {
      for (uint32_t end = first_end; end < (wall.ends_chain ? 2U : 1U); ++end) {
        offer({from, to, 2 * index + end, hash_of(wall)}, Collision::Kind::edge_corner);
      }
    });
  }

  /// After an edit, it may not.
  [[nodiscard]] THRONG_HD bool still_exists(const Collision& pair) const {
    if (pair.is_between_bodies()) {
      return all_.meet(all_.cores[pair.features.x].body, all_.cores[pair.features.w].body);
    }
    const uint32_t wall = pair.features.z / (pair.kind == Collision::Kind::edge_corner ? 2 : 1);
    return pair.kind == Collision::Kind::vertex_rim ||
           (wall < sim_.walls.all.size && hash_of(sim_.walls.all[wall]) == pair.features.w);
  }

  THRONG_HD void offer(glm::uvec4 features, Collision::Kind kind, uint32_t face = kNone) {
    const Collision pair{features, kind, face, element_, kNone, Vec3(0.0F), 0, Vec3(0.0F), 0, glm::vec4(0.0F)};
    if (kind != Collision::Kind::vertex_rim && !may_meet(pair)) {
      return;
    }
    // A wall comes up once for each cell that it passes.
    for (uint32_t index = pair.is_between_bodies() ? kept_ : head_; index != kNone; index = list_[index].next) {
      if (list_[index].features == features && list_[index].kind == kind) {
        return;
      }
    }
    append(pair);
  }

  [[nodiscard]] THRONG_HD bool may_meet(const Collision& pair) const {
    const bool is_one_body =
        pair.is_between_bodies() && all_.cores[pair.features.x].body == all_.cores[pair.features.w].body;
    Vec2 leeways(0.0F);
    for (int place = 0; place < pair.all_vertices(); ++place) {
      const bool is_own = place < pair.own_vertices();
      if (is_one_body && !is_own &&
          (pair.features[place] == pair.features.x ||
           pair.features[place] == pair.features[pair.own_vertices() - 1])) {
        return false;
      }
      leeways[is_own ? 0 : 1] = greater(leeways[is_own ? 0 : 1], all_.anchors[pair.features[place]].leeway);
    }
    const float within = 1.01F * (Collisions::kNear * all_.reach_of(pair) + leeways.x + leeways.y);
    return length_squared(Closest::of(sim_, all_, pair).offset) < square(within) &&
           !(is_one_body && are_neighbours(pair));
  }

  /// Two features of one body whose skins could touch with no fold between them.
  [[nodiscard]] THRONG_HD bool are_neighbours(const Collision& pair) const {
    const float least = 1.6F * all_.reach_of(pair);  // m: half a turn round a skin
    if (const float segment = all_.body_of(pair.features.x).segment; segment > 0) {
      const uint32_t last = pair.features[pair.own_vertices() - 1];
      const uint32_t steps = pair.features.x > pair.features.w ? pair.features.x - pair.features.w
                                                               : pair.features[pair.own_vertices()] - last;
      return static_cast<float>(steps) * segment < least;
    }
    const Closest at_rest(pair, [&](uint32_t vertex) { return sim_.springs.homes[vertex].at; });
    return length_squared(at_rest.offset) < square(least);
  }

  THRONG_HD void append(Collision pair) {
    const uint32_t index = atomic_add(all_.state->counts[static_cast<int>(which_)], 1);
    if (index >= all_.room) {
      shared_store(all_.state->grace.has_overflowed, 1);
      return;
    }
    pair.next = head_;
    list_[index] = pair;
    head_ = index;
  }

  const SimParams& sim_;
  const Collisions& all_;
  uint32_t element_;
  uint32_t which_;
  Collision* list_;
  uint32_t head_ = kNone;
  uint32_t kept_ = kNone;  ///< the first of those that were taken over, which end the chain
};

/// Runs over elements after FitTree, and works only if the list is stale. Of two elements, the smaller lists
/// their pairs, so that no thread has a whole cloth to list against one wide floor.
struct ListCollisions {
  static constexpr const char* kLabel = Collisions::kLabel;
  static constexpr uint32_t kGrain = 256;
  Collisions all;

  THRONG_HD void operator()(const SimParams& sim, uint32_t leaf) const {
    if (all.state->is_stale == 0 || sim.clock->halt != Halt::none) {
      return;
    }
    const uint32_t element = all.order[leaf];
    const TreeNode own = all.nodes[all.leaves + leaf];
    const BodyRow& body = all.bodies[own.body];
    CollisionWriter writer(sim, all, element);
    writer.keep_near();
    if (body.rigid != kNone && !body.is_fixed) {
      writer.add_ground(own);
    }
    walk_tree(
        all,
        [&](const TreeNode& node) {
          return overlaps(node, own.low, own.high) && node.largest >= own.largest &&
                 ((node.kinds | own.kinds) & TreeNode::kCollides) != 0 &&
                 (node.body == kNone || all.meet(own.body, node.body));
        },
        [&](uint32_t other) {
          if (all.elements[other].size > own.largest || other > element) {
            writer.add_element(other);
          }
        });
    writer.finish();
  }
};

}  // namespace throng
