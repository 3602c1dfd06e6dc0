// What has happened to people: at the desks, on their way out, and in the crowd.
#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"

namespace throng {

/// A service, or the entrance of a zone with a capacity. Times are in s.
struct DeskFigures {
  std::string name;
  uint32_t served = 0;    ///< or admitted
  uint32_t unserved = 0;  ///< who left the queue at an alarm, or passed the full zone by
  uint32_t waiting = 0;   ///< now
  uint32_t most_waiting = 0;
  uint32_t most_inside = 0;
  std::optional<double> mean_wait = {};  ///< of those who were called
  double max_wait = 0;
  double longest_wait = 0;  ///< of all, called or not
  double busy = 0;          ///< the servers' share of the run
  bool has_waits = true;
  std::vector<std::pair<double, uint32_t>> waits = {};  ///< in rising order, and how many have waited so long

  /// The wait that this share of those who were called have not exceeded. `others` count as the longest.
  [[nodiscard]] std::optional<double> wait_of(double share, uint32_t others = 0) const;
};

/// The way out of some people. Times are in s from the first alarm, or without one from the start.
struct EgressFigures {
  std::string name;
  uint32_t people = 0;
  uint32_t out = 0;
  std::optional<double> time;  ///< when the last was out
  std::optional<double> time_95;
  std::optional<double> time_99;
  // The means for a person, which add up to the mean time that they were there.
  double before_alarm = 0;
  double premovement = 0;
  double walking = 0;
  double queueing = 0;
  double staying = 0;
  double max_queueing = 0;
};

/// One of the places where the crowd was at its worst.
struct CrowdedPlace {
  glm::dvec2 at;
  std::string level;          ///< or link
  double peak_density;        ///< 1/m²
  double crowded_time;        ///< s above CrowdingFigures::density
  double interval;            ///< s
  std::vector<float> course;  ///< 1/m²; the peak nearby in each interval
};

/// Fruin's levels of service, from A to F.
struct ServiceLevels {
  std::array<double, 6> area = {};  ///< m² where this was the worst level that lasted
  std::array<double, 6> time = {};  ///< s that people have spent in it, in all
};

/// Densities over the floor that is in sight.
struct CrowdingFigures {
  double density = 0;  ///< 1/m², from which a place counts as crowded
  double peak_density = 0;
  double crowded_time = 0;  ///< s, at the worst place
  std::vector<CrowdedPlace> places;
  ServiceLevels walkway;  ///< off the stairs
  ServiceLevels stairs;
  ServiceLevels queue;  ///< the walkways again, by the scale for those who stand
};

/// How the run stands against one criterion. Without a value, what it is about has not happened yet.
struct CriterionFigures {
  std::string name;
  std::string unit;
  double limit = 0;
  std::optional<double> value;
  std::optional<bool> passes;  ///< none while it could still go either way
};

Json to_json(const DeskFigures& desk, bool is_service);
Json to_json(const EgressFigures& egress);
Json to_json(const CrowdingFigures& crowding);
Json to_json(const CriterionFigures& criterion);

}  // namespace throng
