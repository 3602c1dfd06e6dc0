// The tables of walls, zones, doors and measures, in coordinates from the world's centre.
#pragma once

#include "compile/deck_tables.hpp"
#include "compile/wall_chains.hpp"
#include "geometry/outline.hpp"
#include "kernels/ground/marks.hpp"

namespace throng {

/// One of the running totals that the device keeps.
struct Tally {
  enum class Kind : uint8_t { crossings, heads, speeds, arrivals, followers, matches, passages, queuers };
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

/// All that is compiled from the ground, ready to be uploaded.
struct Places {
  /// `reach` is the farthest that a particle looks or moves in a substep. A measuring line keeps its
  /// place in `earlier_lines`.
  Places(const Scenario& scenario, glm::dvec3 origin, float reach, std::vector<std::string> earlier_lines);

  WallTables obstacles;   ///< the walls and closed doors, and their images across periodic edges
  WallTables exit_walls;  ///< the same and the world's edges, less the exits' openings
  WallTables open_walls;  ///< the walls alone, if anyone walks and a door is shut
  WallTables one_ways;
  std::vector<Wall> walls;  ///< those of `obstacles` that lie in the world
  DeckTables decks;
  std::vector<Mark> marks;
  std::vector<Mark> mark_images;  ///< the lines again, across periodic edges and portals, and the lifts' doors;
                                  ///< they follow `marks` in the index
  IndexTables mark_index;
  std::vector<Zone> zones;  ///< the scenario's, then the exits, and then the services' queues
  IndexTables exit_index;
  std::vector<Segment> thresholds;
  std::vector<Segment> edges;
  std::vector<Turnstile> turnstiles;
  std::vector<std::string> turnstile_names;
  std::vector<Tally> tallies;

  std::vector<std::string> line_bits;  ///< one for each line that the run has had: its name, or kRetired
  std::vector<std::string> warnings;
  bool has_lines = false;
  bool has_areas = false;
};

}  // namespace throng
