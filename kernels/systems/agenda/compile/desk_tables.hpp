// The services and the zones with a capacity, as the passes read them.
#pragma once

#include "compile/places.hpp"
#include "kernels/systems/agenda/desks.hpp"

namespace throng {

/// The ground along a service's queue, in the atlas. The fields lead there.
Area ground_of_queue(const Scenario& scenario, const Service& service);

/// The services come first, in their order.
struct DeskTables {
  /// Throws InputError for a queue that people could not stand in, or a server that they could not step up to.
  DeskTables(const Scenario& scenario, glm::dvec3 origin, const Places& places);
  DeskTables() = default;

  std::vector<Desk> all;
  std::vector<std::string> names;
  std::vector<Vec2> servers;
  std::vector<QueuePoint> points;
  uint32_t cells = 0;
};

}  // namespace throng
