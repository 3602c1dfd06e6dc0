#include "kernels/systems/soft_bodies/runtime/collision_solver.hpp"

#include "kernels/backend/launcher.hpp"
#include "kernels/systems/soft_bodies/passes.hpp"

namespace throng {
namespace {

using CollisionLauncher = Launcher<SoftBodiesPasses>;

/// Whether the passes can follow all the indices in a saved pair.
bool is_in_range(const Collision& pair, const CompiledScene& scene) {
  const SoftBodyTopology& topology = *scene.topology;
  bool holds = pair.kind <= Collision::Kind::edge_corner && pair.owner < topology.elements.size() &&
               (pair.kind != Collision::Kind::vertex_face || pair.face < topology.elements.size()) &&
               (pair.kind != Collision::Kind::vertex_rim || pair.features.y < 3);
  for (int place = 0; place < pair.all_vertices(); ++place) {
    holds = holds && pair.features[place] < topology.homes.size();
  }
  return holds;
}

}  // namespace

size_t CollisionSolver::bytes_needed(const CompiledScene& scene) {
  const CollisionTables& tables = scene.springs.collisions;
  if (tables.bodies.empty()) {
    return 0;
  }
  return size_t{2} * tables.room * sizeof(Collision) +
         scene.topology->elements.size() * (4 * sizeof(TreeNode) + sizeof(ElementRow) + 6 * sizeof(uint64_t)) +
         scene.topology->homes.size() *
             (2 * sizeof(Vec3) + sizeof(VertexLoad) + sizeof(Core) + sizeof(Anchor)) +
         (scene.params.springs.touching ? scene.planned * (3 * sizeof(Touch) + sizeof(TreeTouches)) : 0);
}

bool CollisionSolver::fits(const CompiledScene& scene, const SnapshotParts& parts) {
  const std::vector<Collision> pairs = parts.get<Collision>("collisions");
  return parts.get<Grace>("collision_grace").size() == (scene.springs.collisions.bodies.empty() ? 0 : 1) &&
         pairs.size() <= scene.springs.collisions.room &&
         std::ranges::all_of(pairs, [&](const Collision& pair) { return is_in_range(pair, scene); });
}

void CollisionSolver::install(const CompiledScene& scene, const std::vector<RigidState>& states) {
  const SoftBodyTopology& topology = *scene.topology;
  const size_t elements = topology.element_rows.size();
  const size_t vertices = topology.insets.size();
  const auto leaves = static_cast<uint32_t>(elements > 0 ? std::bit_ceil(elements) : 0);
  const uint32_t room = scene.springs.collisions.room;
  elements_.assign(topology.element_rows);
  insets_.assign(topology.insets);
  states_.assign(states);
  books_.assign(std::vector<ListState>(elements > 0 ? 1 : 0));
  heads_.assign(std::vector(2 * elements, kNone));
  keys_.resize(2 * elements);
  const uint32_t lanes =
      backend_.on_gpu() ? std::min(room, 32768U) : std::min(static_cast<uint32_t>(elements / 8 + 1), 1024U);
  all_ = {.elements = elements_.data(),
          .insets = insets_.data(),
          .states = states_.data(),
          .rigid_loads = rigid_loads_.fit(states.size()),
          .vertex_loads = vertex_loads_.fit(vertices),
          .cores = cores_.fit(vertices),
          .anchors = anchors_.fit(vertices),
          .leaves = leaves,
          .nodes = nodes_.fit(size_t{2} * leaves),
          .arrivals = arrivals_.fit(leaves),
          .order = indices_.fit(2 * elements) + elements,
          .state = books_.data(),
          .room = room,
          .lists = lists_.fit(size_t{2} * room),
          .heads = heads_.data(),
          .lanes = lanes};
}

void CollisionSolver::take_values(const CompiledScene& scene, const CompiledScene* earlier) {
  const CollisionTables& tables = scene.springs.collisions;
  all_.bodies = bodies_.update(tables.bodies).data;
  all_.shapes = shapes_.update(tables.shapes).data;
  if (!is_used()) {
    return;
  }
  // One unit moves a body by a billionth of the thinnest skin in a spring substep.
  const float thinnest = std::ranges::min(tables.bodies, {}, &BodyRow::skin).skin;
  all_.speed_unit = std::max(thinnest / scene.params.springs.substep * 0x1p-30F, 1e-30F);
  const auto room_taken = [](const BodyRow& body) {
    return std::tuple(body.skin, body.touches, body.collides);
  };
  if (earlier != nullptr &&
      (!std::ranges::equal(earlier->springs.collisions.bodies, tables.bodies, {}, room_taken, room_taken) ||
       !std::ranges::equal(
           earlier->places->obstacles.all, scene.places->obstacles.all, {},
           [](const Wall& wall) { return hash_of(wall); }, [](const Wall& wall) { return hash_of(wall); }))) {
    std::vector<ListState> books = books_.read();
    books.front().grace.deepest = 0;
    books.front().grace.seconds = 0;
    books_.write(books);
  }
}

void CollisionSolver::reserve(uint32_t capacity, const SimParams& params) {
  tree_touches_.resize(is_used() && params.springs.touching ? capacity : 0);
}

void CollisionSolver::renew(const SimParams& params) const {
  const CollisionLauncher passes(backend_);
  const uint32_t elements = params.springs.elements.size;
  passes.run(KeyElements{keys_.data(), indices_.data()}, elements);
  backend_.sort({keys_.data(), indices_.data(), keys_.data() + elements, indices_.data() + elements, elements},
                Collisions::kLabel);
  passes.run(FollowBodies{all_, params.springs.even, false}, params.springs.homes.size);
  list(params, params.springs.even);
}

void CollisionSolver::list(const SimParams& params, const Vertices& state) const {
  const CollisionLauncher passes(backend_);
  passes.run(FitTree{all_, state}, std::max(all_.leaves, params.springs.homes.size));
  passes.run(ListCollisions{all_}, params.springs.elements.size);
}

void CollisionSolver::list_touches(const StepContext& context) const {
  const CollisionLauncher passes(backend_);
  passes.run(ListTreeTouches{all_, tree_touches_.data()}, context.capacity);
  passes.run(WeighRigidVertices{all_}, states_.size() > 0 ? context.params.springs.homes.size : 0);
}

// NOLINTNEXTLINE(readability-non-const-parameter): a pass writes it
void CollisionSolver::press(const SimParams& params, uint32_t spring_substep, Vec3* forces,
                            bool has_bending) const {
  const CollisionLauncher passes(backend_);
  const Vertices& state = spring_substep % 2 == 0 ? params.springs.even : params.springs.odd;
  passes.run(MeasureCollisions{all_, state}, all_.lanes);
  passes.run(PressCollisions{all_, state}, all_.lanes);
  passes.run(GatherLoads{all_, spring_substep, forces, has_bending}, params.springs.homes.size);
  passes.run(MoveRigidBodies{all_, states_.span().size}, states_.span().size + 1);
}

void CollisionSolver::follow(const SimParams& params, uint32_t spring_substep) const {
  const Vertices& state = spring_substep % 2 == 0 ? params.springs.odd : params.springs.even;
  CollisionLauncher(backend_).run(FollowBodies{all_, state, true}, params.springs.homes.size);
  list(params, state);
}

void CollisionSolver::wet(const StepContext& context) const {
  const CollisionLauncher passes(backend_);
  passes.run(WetRigidBodies{all_, tree_touches_.data()}, context.capacity);
  passes.run(KickRigidBodies{all_}, states_.span().size);
}

void CollisionSolver::save(SnapshotParts& parts) const {
  if (!is_used()) {
    return;
  }
  const ListState books = books_.read().front();
  std::vector<Collision> pairs(std::min(books.counts[static_cast<int>(books.last_read)], all_.room));
  if (!pairs.empty()) {
    backend_.download(pairs.data(), all_.list(books.last_read), std::span(pairs).size_bytes());
  }
  std::erase_if(pairs, [](const Collision& pair) { return !pair.is_near(); });
  std::ranges::for_each(pairs, [](Collision& pair) { pair.next = kNone; });
  std::ranges::sort(pairs, {}, [](const Collision& pair) {
    return std::tuple(pair.kind, pair.features.x, pair.features.y, pair.features.z, pair.features.w);
  });
  parts.put("collisions", pairs);
  parts.put("collision_grace", std::vector{books.grace});
}

void CollisionSolver::restore(const SnapshotParts& parts) {
  if (!is_used()) {
    return;
  }
  std::vector<Collision> pairs = parts.get<Collision>("collisions");
  std::vector<uint32_t> heads(elements_.size(), kNone);
  for (uint32_t index = 0; index < pairs.size(); ++index) {
    pairs[index].next = std::exchange(heads[pairs[index].owner], index);
  }
  lists_.write(pairs);
  heads_.write(heads);
  books_.write(std::vector{ListState{{pairs.size(), 0}, 0, 0, parts.get<Grace>("collision_grace").front()}});
}

}  // namespace throng
