// The bridge from a scenario's keys to a crowd's row.
#pragma once

namespace throng {

/// A behaviour as a scenario gives it. Most are just as the passes take them; some also name zones or teams.
template <class Behaviour>
struct Given : Behaviour {
  [[nodiscard]] Behaviour compiled() const { return *this; }
};

}  // namespace throng
