#include "kernels/systems/soft_bodies/compile/collision_tables.hpp"

#include <glm/matrix.hpp>

#include "base/problems.hpp"

namespace throng {
namespace {

double mass_of(const Rigid& rigid, const MassProperties& properties) {
  return rigid.mass.value_or(rigid.density * properties.volume);
}

/// Thin beside the body, and beside the thickness of its walls.
float rigid_skin(const Mesh& mesh, const MassProperties& properties) {
  const double most = std::min(properties.size / 100,
                               properties.volume > 0 ? properties.volume / properties.area / 4 : HUGE_VAL);
  return static_cast<float>(std::clamp<double>(mesh.radius, most / 100, most));
}

RigidShape shape_of(const Mesh& mesh, const Piece& piece, const MassProperties& properties) {
  // A needle would have no inertia about its axis.
  const glm::dmat3 inertia = properties.inertia + glm::dmat3(1e-7 * properties.size * properties.size);
  return {glm::inverse(inertia), properties.centre,
          mesh.rigid.fixed ? 0 : static_cast<float>(1 / mass_of(mesh.rigid, properties)),
          static_cast<float>(properties.size), piece.first_vertex};
}

}  // namespace

bool any_collide(const Settings& settings) {
  const auto meets = [](const SoftBody& body) { return body.contact.enabled && body.contact.bodies; };
  return (settings.anyone_stands() &&
          settings.strands.size() + settings.meshes.size() + settings.colliders.size() > 0) ||
         std::ranges::any_of(settings.strands, meets) ||
         std::ranges::any_of(settings.meshes,
                             [&](const Mesh& mesh) { return meets(mesh) || mesh.rigid.enabled; });
}

std::vector<ElementRow> rows_of_elements(const SoftBodyTopology& topology) {
  const auto is_back = [&](uint32_t element) {
    return std::ranges::binary_search(topology.back_faces, element);
  };
  std::vector<bool> is_owned(topology.homes.size());
  std::vector<ElementRow> rows(topology.elements.size(), {glm::uvec3(kNone), 0, 0});
  for (uint32_t element = 0; element < rows.size(); ++element) {
    const Element corners = topology.elements[element];
    ElementRow& row = rows[element];
    for (int corner = 0; corner < 3 && !is_back(element); ++corner) {
      const uint32_t from = corners[corner];
      const uint32_t to = corners[(corner + 1) % 3];
      // A strand's segment is its own edge and its own face. A collider has neither.
      bool owns_edge = corners.y != corners.z || (corner == 0 && from != to);
      for (uint32_t fan = topology.fan_starts[from]; fan < topology.fan_starts[from + 1]; ++fan) {
        const Element theirs = topology.elements[topology.fans[fan]];
        if (topology.fans[fan] != element && (theirs.x == to || theirs.y == to || theirs.z == to) &&
            !is_back(topology.fans[fan])) {
          owns_edge = owns_edge && topology.fans[fan] > element;
          row.wings[corner] = theirs.x + theirs.y + theirs.z - from - to;
        }
      }
      row.owned |= (is_owned[from] ? 0 : 1U << corner) |
                   (owns_edge ? 1U << (ElementRow::kFirstEdge + corner) : 0) |
                   (from != to ? 1U << ElementRow::kFace : 0);
      is_owned[from] = true;
      row.size = std::max(row.size, glm::distance(topology.homes[from].at, topology.homes[to].at));
    }
  }
  return rows;
}

double most_area_to_mass(const Settings& settings, const SoftBodyTopology& topology) {
  double most = 0;
  auto properties = topology.rigid_bodies.begin();
  for (const Mesh& mesh : settings.meshes) {
    if (mesh.rigid.enabled) {
      const double mass = mass_of(mesh.rigid, *properties);
      most =
          std::max(most, mass > 0 && mesh.contact.enabled && !mesh.rigid.fixed ? properties->area / mass : 0);
      ++properties;
    }
  }
  return most;
}

CollisionTables::CollisionTables(const Settings& settings, const SoftBodyTopology& topology,
                                 std::vector<Part>& parts, Problems& problems) {
  if (!any_collide(settings)) {
    return;
  }
  masses.resize(topology.pieces.size());
  for (const Home& home : topology.homes) {
    masses[parts[home.part].body] += 1 / parts[home.part].inverse_mass;
  }
  for (const Piece& piece : topology.pieces) {
    const size_t index = bodies.size();
    const Part& part = parts[piece.first_part];
    const bool is_strand = piece.kind == Piece::Kind::strand;
    const Mesh* mesh =
        piece.kind == Piece::Kind::mesh ? &settings.meshes[index - settings.strands.size()] : nullptr;
    const bool meets =
        is_strand ? settings.strands[index].contact.bodies : mesh != nullptr && mesh->contact.bodies;
    const float spring = is_strand ? std::max(topology.links[piece.first_link].rest, piece.longest_spring)
                                   : piece.longest_spring;
    const float skin = std::max(part.radius, 0.02F * spring);
    BodyRow& row = bodies.emplace_back(BodyRow{skin, std::max(0.5F * skin, 0.07F * spring),
                                               is_strand ? spring : 0, part.friction, piece.rigid, part.touches,
                                               meets, piece.kind == Piece::Kind::collider});
    if (mesh == nullptr || !mesh->rigid.enabled) {
      continue;
    }
    const MassProperties& properties = topology.rigid_bodies[piece.rigid];
    masses[index] = mass_of(mesh->rigid, properties);
    if (properties.area == 0) {
      problems.add(piece.path() + ".rigid", "the mesh has no area");
    } else if (masses[index] == 0 && !mesh->rigid.fixed) {
      problems.add(piece.path() + ".rigid.mass",
                   "is missing; the mesh is open, or too small or thin to have a volume to weigh");
    }
    row.skin = rigid_skin(*mesh, properties);
    row.leeway = 2 * row.skin;
    row.collides = true;
    row.is_fixed = mesh->rigid.fixed;
    shapes.push_back(shape_of(*mesh, piece, properties));
    spins.emplace_back(mesh->rigid.spin.at);
  }
  for (Part& part : parts) {
    if (const uint32_t rigid = bodies[part.body].rigid; rigid != kNone) {
      part = {shapes[rigid].inverse_mass,
              0,
              0,
              kFar,
              0,
              0,
              0,
              part.friction,
              part.body,
              0,
              part.color,
              part.touches,
              false,
              0,
              0,
              true};
    }
  }
  // A box among six others has about a hundred pairs for each triangle. A fine mesh has far fewer.
  const uint64_t elements = topology.elements.size();
  room = static_cast<uint32_t>(
      std::min<uint64_t>({4096 + 256 * elements, (1U << 20U) + 16 * elements, INT32_MAX}));
}

double CollisionTables::longest_substep(const SoftBodyTopology& topology, const std::vector<Part>& parts,
                                        double gravity, double speed) const {
  const bool any_meet = std::ranges::any_of(bodies, &BodyRow::collides);
  const auto moves = [&](size_t body) { return any_meet && !bodies[body].is_fixed; };
  double heaviest = 0;
  for (size_t body = 0; body < bodies.size(); ++body) {
    heaviest = std::max(heaviest, moves(body) && bodies[body].touches ? masses[body] : 0);
  }
  double squared = HUGE_VAL;  // s²
  // A collision that moves the mass m gives by `most` under a force F if h² = kStiffness · m · most/F.
  const auto bear = [&](double force, double mass, double most) {
    squared = std::min(squared, force > 0 ? Collisions::kStiffness * mass * most / force : HUGE_VAL);
  };
  for (const Part& part : parts) {
    const BodyRow& row = bodies[part.body];
    if (!moves(part.body) || !(row.touches || part.is_rigid)) {
      continue;
    }
    const double mass = 1 / part.inverse_mass;
    squared = std::min(squared, speed > 0 ? std::pow(row.skin / (2 * speed), 2) : HUGE_VAL);
    if (part.is_rigid) {
      // With its corners' levers and a neighbour on each side, a box yields as a sixteenth of its mass would.
      bear(mass * gravity, mass / 16, shapes[row.rigid].size / 2000);
      bear(row.touches ? heaviest * gravity : 0, mass / 16, row.skin / 2);
    } else {
      bear(heaviest * gravity, mass, row.skin);
      // It may be drawn over another until its springs are a quarter longer. A sudden stop jerks it with v √(k
      // m).
      const double pull = std::max(0.25 * part.stiffness * topology.pieces[part.body].longest_spring,
                                   speed * std::sqrt(part.stiffness * mass));
      bear(std::min<double>(pull, part.break_force), mass / 4, row.skin);
    }
  }
  return std::sqrt(squared);
}

}  // namespace throng
