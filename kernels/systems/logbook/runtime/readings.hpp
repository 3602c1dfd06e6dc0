// From the logbook to figures and verdicts.
#pragma once

#include "compile/compiled_scene.hpp"
#include "runtime/crowding_maps.hpp"
#include "runtime/summary.hpp"

namespace throng {

/// Fruin's, and then those of the criteria and IMO's mark of congestion. The first of these ranks the places.
Thresholds thresholds_of(const Settings& settings);

/// The samples that each stretch of a course holds, once this sample has been taken.
uint64_t stretch_at(uint64_t sample);

/// The log of the places, on the host.
struct FloorLog {
  Map layout;
  Thresholds thresholds;
  double interval;  ///< s between two samples
  uint64_t samples;
  std::vector<LogCell> cells;
  std::vector<FloorPatch> patches;
  std::vector<int64_t> people_time;
  std::function<DensityCourse(uint32_t)> course_of;  ///< a block

  [[nodiscard]] CrowdingMaps maps() const;
  [[nodiscard]] CrowdingFigures figures(const CompiledScene& scene) const;
};

/// Adds the egress, the crowding and the criteria to a summary that has all its other figures.
void read_logbook(const CompiledScene& scene, const std::vector<LogEntry>& entries, const FloorLog& floor,
                  Summary& summary);

}  // namespace throng
