#include "kernels/systems/soft_bodies/runtime/host_bodies.hpp"

#include <cstring>

#include "compile/compiled_scene.hpp"

namespace throng {

namespace {

bool is_finite_vector(Vec3 vector) { return !glm::any(glm::isnan(vector)) && !glm::any(glm::isinf(vector)); }

/// The piece of `earlier` whose state this one takes over, or null.
const Piece* forerunner(const SoftBodyTopology* earlier, const SoftBodyTopology& topology, const Piece& piece,
                        const std::map<std::string, const Piece*>& by_path) {
  const auto found = by_path.find(piece.path());
  const auto index = static_cast<size_t>(&piece - topology.pieces.data());
  const Piece* old = found != by_path.end() ? found->second : nullptr;
  if (old == nullptr && earlier != nullptr && earlier->pieces.size() == topology.pieces.size() &&
      piece.kind != Piece::Kind::collider) {
    old = &earlier->pieces[index];  // it may have been renamed
  }
  return old != nullptr && old->shape == piece.shape && old->vertices == piece.vertices &&
                 old->springs == piece.springs
             ? old
             : nullptr;
}

void carry_piece(const HostBodies& from, const Piece& old, size_t old_index, const Piece& piece,
                 HostBodies& to) {
  std::copy_n(from.positions.begin() + old.first_vertex, piece.vertices, std::back_inserter(to.positions));
  std::copy_n(from.velocities.begin() + old.first_vertex, piece.vertices, std::back_inserter(to.velocities));
  for (const uint32_t link : from.torn) {
    if (link - old.first_link < 2 * old.springs) {
      to.torn.push_back(link - old.first_link + piece.first_link);
    }
  }
  for (const auto pins : {&HostBodies::pins, &HostBodies::rings}) {
    for (const Pin& pin : from.*pins) {
      if (pin.vertex - old.first_vertex < old.vertices) {
        (to.*pins).emplace_back(pin).vertex += piece.first_vertex - old.first_vertex;
      }
    }
  }
  if (old.rigid != kNone) {
    to.rigid.push_back(from.rigid[old.rigid]);
  }
  to.strains.push_back(from.strains[old_index]);
  to.first_ids.push_back(from.first_ids[old_index]);
}

/// Calls `visit(name, array)`. The names are those in snapshots.
template <class Bodies, class Visit>
void for_each_part(Bodies& bodies, Visit&& visit) {
  visit("vertex_positions", bodies.positions);
  visit("vertex_velocities", bodies.velocities);
  visit("torn_links", bodies.torn);
  visit("pins", bodies.pins);
  visit("rings", bodies.rings);
  visit("strains", bodies.strains);
  visit("first_vertex_ids", bodies.first_ids);
}

}  // namespace

HostBodies HostBodies::from(const SnapshotParts& parts) {
  HostBodies bodies;
  for_each_part(bodies, [&]<class Record>(const char* name, std::vector<Record>& records) {
    records = parts.get<Record>(name);
  });
  bodies.rigid = parts.get<RigidState>("rigid_bodies");
  return bodies;
}

void HostBodies::save(SnapshotParts& parts) const {
  if (!rigid.empty()) {
    parts.put("rigid_bodies", rigid);
  }
  for_each_part(*this, [&](const char* name, const auto& records) { parts.put(name, records); });
}

bool HostBodies::fits(const CompiledScene& scene) const {
  const SoftBodyTopology& topology = *scene.topology;
  const auto is_on_strand = [&](const Pin& ring) {
    return size_t{ring.vertex} + 1 < topology.homes.size() &&
           topology.piece_of(ring.vertex).kind == Piece::Kind::strand &&
           &topology.piece_of(ring.vertex) == &topology.piece_of(ring.vertex + 1);
  };
  const auto is_sound = [](const RigidState& state) {
    return std::abs(glm::length(state.orientation) - 1) < 1e-6 &&
           is_finite_vector(Vec3(state.centre) + state.velocity + state.momentum + state.spin);
  };
  return rigid.size() == topology.rigid_bodies.size() && std::ranges::all_of(rigid, is_sound) &&
         positions.size() == topology.homes.size() && velocities.size() == topology.homes.size() &&
         strains.size() == topology.pieces.size() && first_ids.size() == topology.pieces.size() &&
         std::ranges::equal(pins, scene.springs.pins, {}, &Pin::vertex, &Pin::vertex) &&
         std::ranges::all_of(positions, is_finite_vector, &VertexPosition::at) &&
         std::ranges::all_of(rings, is_on_strand) &&
         std::ranges::all_of(torn, [&](uint32_t link) { return link < topology.links.size(); });
}

uint64_t HostBodies::hash() const {
  uint64_t hash = 0;
  for (const auto bytes : {std::as_bytes(std::span(positions)), std::as_bytes(std::span(velocities))}) {
    for (size_t at = 0; at < bytes.size(); at += sizeof(uint64_t)) {
      uint64_t word = 0;
      std::memcpy(&word, &bytes[at], sizeof word);
      hash = scramble(hash + word + 1);
    }
  }
  return hash;
}

HostBodies rearranged(const HostBodies& from, const SoftBodyTopology* earlier, const CompiledScene& scene,
                      uint32_t& next_id) {
  const SoftBodyTopology& topology = *scene.topology;
  std::map<std::string, const Piece*> by_path;
  for (size_t index = 0; earlier != nullptr && index < earlier->pieces.size(); ++index) {
    by_path[earlier->pieces[index].path()] = &earlier->pieces[index];
  }
  HostBodies bodies;
  for (const Piece& piece : topology.pieces) {
    if (const Piece* old = forerunner(earlier, topology, piece, by_path)) {
      carry_piece(from, *old, old - earlier->pieces.data(), piece, bodies);
      continue;
    }
    const SpringTables::Start& start = scene.springs.starts[bodies.strains.size()];
    Vec3 centre(0.0F);
    if (piece.rigid != kNone) {
      const RigidShape& shape = scene.springs.collisions.shapes[piece.rigid];
      const Vec3 spin = shape.inverse_mass > 0 ? scene.springs.collisions.spins[piece.rigid] : Vec3(0.0F);
      centre = shape.centre;
      bodies.rigid.push_back({{0, 0, 0, 1},
                              centre + start.shift,
                              start.velocity,
                              Vec3(topology.rigid_bodies[piece.rigid].inertia * glm::dvec3(spin)),
                              spin,
                              0});
    }
    for (const Home& home : std::span(topology.homes).subspan(piece.first_vertex, piece.vertices)) {
      bodies.positions.push_back({home.at + start.shift, 0});
      bodies.velocities.push_back(
          {piece.rigid != kNone ? bodies.rigid.back().velocity_at(home.at - centre) : start.velocity, 0});
    }
    bodies.strains.emplace_back();
    bodies.first_ids.push_back(std::exchange(next_id, next_id + piece.vertices));
  }
  return bodies;
}

}  // namespace throng
