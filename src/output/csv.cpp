#include "output/csv.hpp"

#include <fmt/format.h>

namespace throng {

std::string csv_text(const std::string& text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" + text : text;
  if (cell.find_first_of(",;\"\r\n") == std::string::npos) {
    return cell;
  }
  for (size_t at = cell.find('"'); at != std::string::npos; at = cell.find('"', at + 2)) {
    cell.insert(at, 1, '"');
  }
  return '"' + cell + '"';
}

std::vector<std::string> crowd_cells(const Settings& settings) {
  std::vector<std::string> cells = settings.crowd_names();
  std::ranges::transform(cells, cells.begin(), csv_text);
  return cells;
}

void write_state(const fs::path& file, const Simulation& simulation) {
  std::vector<std::string> crowds = crowd_cells(simulation.scenario().settings());
  std::vector<Particle> rows = simulation.particles();
  const std::vector<Piece>& pieces = simulation.scene()->soft_bodies()->pieces;
  for (const Particle& vertex : simulation.vertices()) {
    if (pieces[vertex.crowd].kind != Piece::Kind::collider) {
      rows.emplace_back(vertex).crowd += static_cast<uint32_t>(crowds.size());
    }
  }
  std::ranges::for_each(pieces, [&](const Piece& piece) { crowds.push_back(csv_text(piece.name)); });
  std::ranges::sort(rows, {}, &Particle::id);
  AtomicFile output(file);
  output.write("id,crowd,x,y,z,vx,vy,vz\n");
  for (const Particle& particle : rows) {
    const glm::dvec3& at = particle.position;
    const Vec3& velocity = particle.velocity;
    output.write(fmt::format("{},{},{:.14g},{:.14g},{:.14g},{},{},{}\n", particle.id, crowds[particle.crowd],
                             at.x, at.y, at.z, velocity.x, velocity.y, velocity.z));
  }
  output.commit();
}

}  // namespace throng
