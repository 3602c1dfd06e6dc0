// A tree of boxes round the elements. No result depends on its shape, so snapshots leave it out.
#pragma once

#include "kernels/step/sim_params.hpp"
#include "kernels/systems/soft_bodies/collisions.hpp"

namespace throng {

/// In m: how far the vertex may move from where it is now before the list is stale.
THRONG_HD float leeway_of(const Springs& springs, const Collisions& all, const Vertices& state,
                          uint32_t vertex) {
  return all.body_of(vertex).leeway + glm::length(state.velocity[vertex].value) * springs.substep;
}

THRONG_HD bool overlaps(const TreeNode& node, Vec3 low, Vec3 high) {
  return node.low.x <= high.x && node.low.y <= high.y && node.low.z <= high.z && low.x <= node.high.x &&
         low.y <= node.high.y && low.z <= node.high.z;
}

/// Calls `visit(element)` for each leaf that `enters(node)`, as do all the nodes above it.
template <class Enters, class Visit>
THRONG_HD void walk_tree(const Collisions& all, Enters&& enters, Visit&& visit) {
  uint32_t node = 1;
  THRONG_NO_UNROLL
  do {
    const bool is_entered = enters(all.nodes[node]);
    if (is_entered && node < all.leaves) {
      node *= 2;
      continue;
    }
    if (is_entered) {
      visit(all.order[node - all.leaves]);
    }
    node = (node + 1) >> lowest_bit(node + 1);  // up to the next second half
  } while (node != 1);
}

/// Runs over elements, and gives each its place on Morton's curve, for the sort that makes the leaves.
struct KeyElements {
  static constexpr const char* kLabel = Collisions::kLabel;
  uint64_t* keys;
  uint32_t* indices;

  THRONG_HD void operator()(const SimParams& sim, uint32_t element) const {
    constexpr int kBits = 20;
    const Element corners = sim.springs.elements[element];
    const VertexPosition* positions = sim.springs.even.position;
    const Vec3 sum = positions[corners.x].at + positions[corners.y].at + positions[corners.z].at;
    const Vec3 share = sum / (6 * glm::length(sim.edges.high - sim.edges.low)) + 0.5F;
    uint64_t key = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const auto cell =
          static_cast<uint64_t>(glm::clamp(floor_of(share[axis] * (1 << kBits)), 0, (1 << kBits) - 1));
      for (int bit = 0; bit < kBits; ++bit) {
        key |= (cell >> bit & 1U) << (3 * bit + axis);
      }
    }
    keys[element] = key;
    indices[element] = element;
  }
};

/// Runs over leaves and vertices, and works only if the list is stale. Each leaf climbs towards the root, and
/// of two halves the one that is done later joins them.
struct FitTree {
  static constexpr const char* kLabel = Collisions::kLabel;
  Collisions all;
  Vertices state;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (all.state->is_stale == 0 || sim.clock->halt != Halt::none) {
      return;
    }
    if (index == 0) {
      all.state->counts[static_cast<int>(all.state->current())] = 0;
    }
    if (index < sim.springs.homes.size) {
      all.anchors[index] = {all.cores[index].at, leeway_of(sim.springs, all, state, index)};
    }
    if (index >= all.leaves) {
      return;
    }
    uint32_t node = all.leaves + index;
    all.nodes[node] = index < sim.springs.elements.size ? leaf_of(sim.springs, all.order[index])
                                                        : TreeNode{Vec3(kFar), kNone, Vec3(-kFar), 0, 0};
    while (node > 1 && arrive(all.arrivals[node / 2]) % 2 == 1) {
      node /= 2;
      const TreeNode a = all.nodes[size_t{2} * node];
      const TreeNode b = all.nodes[size_t{2} * node + 1];
      all.nodes[node] = {glm::min(a.low, b.low), a.body == b.body ? a.body : kNone, glm::max(a.high, b.high),
                         greater(a.largest, b.largest), a.kinds | b.kinds};
    }
  }

 private:
  [[nodiscard]] THRONG_HD TreeNode leaf_of(const Springs& springs, uint32_t element) const {
    const Element corners = springs.elements[element];
    const BodyRow& body = all.body_of(corners.x);
    TreeNode leaf{Vec3(kFar), all.cores[corners.x].body, Vec3(-kFar), all.elements[element].size,
                  (body.rigid != kNone ? TreeNode::kRigid : 0) | (body.collides ? TreeNode::kCollides : 0)};
    float leeway = 0;
    for (int corner = 0; corner < 3; ++corner) {
      leaf.low = glm::min(leaf.low, all.cores[corners[corner]].at);
      leaf.high = glm::max(leaf.high, all.cores[corners[corner]].at);
      leeway = greater(leeway, leeway_of(springs, all, state, corners[corner]));
    }
    const float margin =
        1.01F * (leeway + (body.rigid != kNone ? Collisions::kDeepestCore : Collisions::kNear) * body.skin);
    leaf.low -= margin;
    leaf.high += margin;
    return leaf;
  }
};

}  // namespace throng
