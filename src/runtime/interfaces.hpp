// What only one system can show or do. A runtime that can derives from one of these.
#pragma once

#include <optional>

#include "kernels/backend/memory.hpp"
#include "kernels/core/posture.hpp"
#include "kernels/core/sprite.hpp"
#include "kernels/ground/map.hpp"
#include "kernels/step/chosen.hpp"
#include "kernels/step/schedule.hpp"
#include "kernels/systems/soft_bodies/runtime/host_bodies.hpp"
#include "runtime/arrow_state.hpp"
#include "runtime/crowding_maps.hpp"
#include "runtime/watch.hpp"

namespace throng {

struct CompiledScene;

/// The maps of density, body force and the load on walls.
class HasMap {
 public:
  [[nodiscard]] virtual std::vector<MapCell> map() const = 0;
  /// The peak in N/m, for each cell of the map.
  [[nodiscard]] virtual std::vector<float> wall_loads() const = 0;

 protected:
  ~HasMap() = default;
};

/// The log of people's times and of places' densities.
class KeepsLog {
 public:
  /// It is kept from the next upload on.
  virtual void open() = 0;
  virtual void survey_floor(const CompiledScene& scene, const StepContext& context) = 0;
  [[nodiscard]] virtual CrowdingMaps maps(const CompiledScene& scene) const = 0;

 protected:
  ~KeepsLog() = default;
};

/// The past that pictures need. Each `lag` is the time in s by which a picture lies before the state.
class KeepsGaits {
 public:
  /// It holds from the next upload on.
  virtual void watch(Watch watch) = 0;
  [[nodiscard]] virtual Watch watching() const = 0;
  /// Completes sprites that have just been published. `postures` may be null.
  virtual void publish(const StepContext& context, Sprite* sprites, const uint32_t* places, Posture* postures,
                       float lag) const = 0;
  virtual TrailLayout publish(const StepContext& context, Array<TrailMark>& marks, float lag) const = 0;
  [[nodiscard]] virtual std::optional<glm::vec4> eyes_of(const StepContext& context, uint32_t id,
                                                         float lag) const = 0;
  [[nodiscard]] virtual std::optional<Vec3> trace_of(const StepContext& context, size_t crowd,
                                                     float lag) const = 0;

 protected:
  ~KeepsGaits() = default;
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

/// Desired velocities from a script.
class TakesSteering {
 public:
  /// It waits until `velocities` have been read. Returns the highest speed among them, or 0 if the speed cap
  /// is well above it.
  [[nodiscard]] virtual float steer(uint32_t count, const Chosen& chosen,
                                    const VectorRows& velocities) const = 0;

 protected:
  ~TakesSteering() = default;
};

/// Goals for single people.
class SendsToGoals {
 public:
  using Warn = std::function<void(const std::string&)>;

  /// For the chosen members of one crowd. `other_goal` counts in its other goals, or is kNone for its own.
  virtual void send(const CompiledScene& scene, const StepContext& context, const Chosen& chosen,
                    uint32_t crowd, uint32_t other_goal) const = 0;
  /// Warns of those who have no way to where they are going.
  virtual void report_lost(const CompiledScene& scene, const StepContext& context, const Warn& warn) const = 0;

 protected:
  ~SendsToGoals() = default;
};

/// Units and their arrows.
class CommandsUnits {
 public:
  /// Gives places to those whom a script has added.
  virtual void enlist(const CompiledScene& scene, const StepContext& context, uint32_t crowd) = 0;
  /// Those in the air and those that lie where they fell, at `time` in s.
  [[nodiscard]] virtual std::vector<ArrowState> arrows(const CompiledScene& scene, double time) const = 0;
  [[nodiscard]] virtual uint32_t most_arrows() const = 0;
  /// Fills that many bars. Those that stand for no arrow have no length.
  virtual void publish(Array<Bar>& bars, double time, float lag) const = 0;

 protected:
  ~CommandsUnits() = default;
};

}  // namespace throng
