// What only one system can show. A runtime that can derives from one of these.
#pragma once

#include "kernels/backend/memory.hpp"
#include "kernels/core/sprite.hpp"
#include "kernels/ground/map.hpp"
#include "kernels/systems/soft_bodies/runtime/host_bodies.hpp"

namespace throng {

/// The maps of density, body force and the load on walls.
class HasMap {
 public:
  [[nodiscard]] virtual std::vector<MapCell> map() const = 0;
  /// The peak in N/m, for each cell of the map.
  [[nodiscard]] virtual std::vector<float> wall_loads() const = 0;

 protected:
  ~HasMap() = default;
};

/// The beacons' level on the ground.
class HasCoverage {
 public:
  /// In dB, for each cell of `layout`.
  [[nodiscard]] virtual std::vector<float> coverage(const Map& layout) const = 0;

 protected:
  ~HasCoverage() = default;
};

/// The vertices of strands, meshes and colliders.
class HasVertices {
 public:
  [[nodiscard]] virtual HostBodies read() const = 0;
  virtual void publish(Array<RenderVertex>& render_vertices, Shade shade, float lag) const = 0;

 protected:
  ~HasVertices() = default;
};

}  // namespace throng
