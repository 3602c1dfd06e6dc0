// The tables of walls, zones, doors and measures, in coordinates from the world's centre.
#pragma once

#include "kernels/places/navigation.hpp"
#include "scene/plane_index.hpp"
#include "scene/scenario.hpp"

namespace throng {

/// One of the running totals that the device keeps.
struct Tally {
  enum class Kind : uint8_t { crossings, heads, speeds, arrivals, followers, matches };
  Kind kind;
  std::string name;
  double size = 0;                        ///< m² of an area; one that is resized starts again
  std::vector<std::string> pattern = {};  ///< likewise

  /// Its name in snapshots.
  [[nodiscard]] std::string key() const;
};

/// In the place of a line or a pattern that has been removed. Particles still carry its marks, so one that
/// comes back takes a new place.
inline constexpr const char* kRetired = "\n";

struct Places {
  /// `reach` is the farthest that a particle looks or moves in a substep. A measuring line keeps its
  /// place in `earlier_lines`.
  Places(const Scenario& scenario, glm::dvec3 origin, float reach, std::vector<std::string> earlier_lines);

  [[nodiscard]] Walls host_walls() const {
    return {{walls.data(), static_cast<uint32_t>(walls.size())}, wall_index.view()};
  }

  std::vector<Wall> walls;
  IndexTables wall_index;
  std::vector<Mark> marks;
  IndexTables mark_index;
  std::vector<Zone> zones;
  std::vector<Segment> edges;
  std::vector<Turnstile> turnstiles;
  std::vector<std::string> turnstile_names;
  std::vector<Tally> tallies;

  std::vector<std::string> line_bits;  ///< one for each line that the run has had: its name, or kRetired
  std::vector<std::string> warnings;
  bool has_lines = false;
  bool has_areas = false;
};

/// The outline's segments, with `origin` as their zero.
std::vector<Segment> segments_of(const Area& area, glm::dvec3 origin);

}  // namespace throng
