// The navigation fields and the forecasts of queues, on the back end.
#pragma once

#include "compile/compiled_scene.hpp"
#include "kernels/step/schedule.hpp"
#include "runtime/device_walls.hpp"
#include "runtime/snapshot_parts.hpp"

namespace throng {

/// Counts the queues, forecasts the waits, and lets people choose. `round` is as in ChooseApproach.
void weigh_queues(const StepContext& context, uint32_t round);

class Wayfinder {
 public:
  explicit Wayfinder(Backend& backend) : backend_(backend) {}

  /// Whether the walkers' choices and the forecasts of a snapshot were made for these approaches. Throws
  /// std::invalid_argument if a part has records of another size.
  static bool were_made_for(const FieldLayout& layout, const SnapshotParts& parts);

  void upload(const CompiledScene& scene, SimParams& params);
  /// Builds the fields, if they are new. It waits for the back end.
  void build_fields(const CompiledScene& scene, const SimParams& params);
  void forget_forecasts();

  void save(SnapshotParts& parts) const;
  void restore(const SnapshotParts& parts);

 private:
  void build(const std::vector<FieldRecipe>& recipes, const Array<Ground>& ground, Walls walls, Walls openings,
             Span<const ShutDoor> shut_doors, Span<const TwinTiles> twins);
  void measure_approaches();

  Backend& backend_;
  std::shared_ptr<const FieldLayout> layout_;
  uint32_t lift_stops_ = 0;
  bool fields_are_stale_ = false;

  std::shared_ptr<const Places> marked_;
  DeviceWalls one_ways_{backend_};
  Array<Walls> one_ways_view_{backend_};

  Array<Tile> tiles_{backend_};
  Array<Field> fields_{backend_};
  Array<int64_t> rows_{backend_};
  Array<FieldNode> nodes_{backend_};
  Table<uint32_t> goal_zones_{backend_};
  Table<uint32_t> choices_{backend_};

  Array<Approach> approaches_{backend_};
  Array<Onward> onward_{backend_};
  Array<Queue> queues_{backend_};
  Array<Gap> gaps_{backend_};
  DeviceIndex approach_index_{backend_};
  PlaneIndex approach_index_view_;
  Array<ApproachForecast> approach_forecasts_{backend_};
  Array<QueueForecast> queue_forecasts_{backend_};
};

}  // namespace throng
