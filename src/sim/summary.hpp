// How a run stands.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "params/json.hpp"
#include "sim/measures.hpp"

namespace throng {

enum class Status : uint8_t { finished, emptied, stalled, failed };
const char* name_of(Status status);

struct CrowdFigures {
  std::string name;
  uint32_t spawned = 0;
  uint32_t alive = 0;
  uint32_t dead = 0;
  uint32_t exited = 0;
  uint32_t stuck = 0;
  uint32_t fleeing = 0;
  std::optional<glm::dvec3> centroid;
  std::optional<double> peak_force;  ///< N, where people walk
};

/// A spot where people are stuck.
struct Jam {
  glm::dvec2 at;
  uint32_t people;
};

struct Summary {
  Status status = Status::finished;  ///< also of a run that can go on
  uint64_t steps = 0;
  double time = 0;
  std::vector<CrowdFigures> crowds;
  std::optional<double> egress_time;
  Measures measures;
  std::vector<Jam> jams;
  std::vector<std::string> warnings;

  [[nodiscard]] const CrowdFigures& crowd(const std::string& name) const;
  [[nodiscard]] const LineFigures& line(const std::string& name) const;
  [[nodiscard]] const LineFigures& zone(const std::string& name) const;
  [[nodiscard]] const AreaFigures& area(const std::string& name) const;
};

/// The figures without their series, under the keys that `--json` promises.
Json to_json(const Summary& summary);

}  // namespace throng
