// What a run must meet in order to pass, as a scenario gives it.
#pragma once

#include <optional>

#include "params/values.hpp"

namespace throng {

/// A limit on one figure, by which key is set.
struct Limit {
  static constexpr size_t kMostDensities = 4;
  std::optional<double> egress_time;
  std::optional<float> density;
  std::optional<double> waiting_time;
  std::optional<double> queueing_time;
  double share = 1;
  double duration = 0;
  std::string zone;
  std::string service;
  std::vector<std::string> outside;
  std::vector<std::string> staying;

  template <class Visitor>
  void declare(Visitor& v) {
    constexpr Range kTimes = {0, 1e9, 0, 1200};
    v(egress_time, {"egress_time", "Egress time", "s", kTimes,
                    "All must be out this long after the first alarm, or without one after the start."});
    v(density, {"density", "Density", "1/m²", {0.1, 20, 1, 6}, "No place may be denser for over `duration`."});
    v(waiting_time, {"waiting_time", "Waiting time", "s", kTimes,
                     "Nobody may wait longer at a service, or outside a zone that is full."});
    v(queueing_time,
      {"queueing_time", "Queueing time", "s", kTimes, "Nobody may lose more time to others on the way out."});
    v(share, {"share", "Share", "", {0.01, 1, 0.9, 1}, "For a time: the share of people who must meet it."});
    v(duration,
      {"duration", "Duration", "s", kTimes, "For a density: the time in all that a place may exceed it."});
    v(zone, {"zone", "Zone", "", {}, "For a density or a waiting time: it applies to this zone alone."});
    v(service, {"service", "Service", "", {}, "For a waiting time: it applies to this service alone."});
    v(outside, {"outside",
                "Outside",
                "",
                {},
                "For a density: it does not apply in these zones, such as an audience's."});
    v(staying,
      {"staying", "Staying", "", {}, "For an egress time: crowds without a goal that need not get out."});
  }
};

}  // namespace throng
