// What a report keeps of one run: its figures, how its exits went, and its maps.
#pragma once

#include "sim/simulation.hpp"
#include "study/passages.hpp"

namespace throng::study {

/// Values on square cells of the ground, in the scenario's coordinates.
struct Raster {
  glm::dvec2 origin{0.0};
  double cell = 0;
  glm::ivec2 size{0};
  std::vector<float> values;  ///< row by row from the south

  /// 0 outside.
  [[nodiscard]] float at(glm::dvec2 point) const;
};

/// One run's results, as the study's folder stores them so that the run need not be repeated.
struct Record {
  Json figures;  ///< as `run --json` gives them, with the seed
  double start = 0;
  double interval = 0;
  std::vector<float> exited;  ///< at `start` and after each interval; the last is the run's end
  Raster peak_density;
  Raster crowded_time;
  // These are empty in a record of the first release.
  Raster wall_load;
  Raster service_level = {};
  std::vector<Passage> passages = {};
  double course_interval = 0;                    ///< s
  std::vector<std::vector<float>> courses = {};  ///< 1/m², at each of the worst places among its figures

  /// For a run that could not even start.
  static Record of_failure(uint32_t seed, const std::string& cause);
  static Record from_json(const Json& json);
  [[nodiscard]] Json to_json() const;
};

/// Watches a run as it goes.
class RunRecorder {
 public:
  /// It has the run keep a log.
  explicit RunRecorder(Simulation& simulation);

  /// `note` must be called at this step, and may be at any other.
  [[nodiscard]] uint64_t next_step() const { return first_step_ + stride_ * exited_.size(); }
  void note(const Simulation& simulation);
  [[nodiscard]] Record finish(const Simulation& simulation) const;

 private:
  uint64_t first_step_;
  uint64_t stride_;
  std::vector<float> exited_;
  std::vector<Passage> passages_;
  std::shared_ptr<const Places> surveyed_;
};

}  // namespace throng::study
