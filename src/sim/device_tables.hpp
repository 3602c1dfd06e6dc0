// The compiled tables on the back end.
#pragma once

#include "kernels/backend.hpp"
#include "scene/tables.hpp"

namespace throng {

class DeviceTables {
 public:
  explicit DeviceTables(Backend& backend) : backend_(backend) {}

  /// Uploads what has changed, and returns the tables' params with their pointers set.
  SimParams upload(const Tables& tables);

  /// Fills the tables that passes derive from the others. The back end has the params by now.
  /// Returns whether the navigation fields were built anew.
  bool derive(const Tables& tables, const SimParams& params);

  [[nodiscard]] static size_t field_bytes(const Tables& tables);

 private:
  struct Index {
    Array<uint32_t> starts;
    Array<uint32_t> items;
    void assign(const IndexTables& tables);
    [[nodiscard]] PlaneIndex view(const IndexTables& tables) const;
  };

  void build_fields(const Tables& tables);
  Beacons upload_beacons(const BeaconTables& beacons);

  Backend& backend_;
  Table<CrowdRow> crowds_{backend_};
  PitchedArray<PairRow> pairs_{backend_};
  Table<PairOverride> overrides_{backend_};
  Table<Source> sources_{backend_};
  Table<Site> sites_{backend_};
  Table<Leg> legs_{backend_};
  Table<uint32_t> choices_{backend_};
  Table<Goal> goals_{backend_};
  Table<uint32_t> goal_zones_{backend_};
  Table<Wall> walls_{backend_};
  Table<Wall> exit_walls_{backend_};
  Table<Mark> marks_{backend_};
  Table<Zone> zones_{backend_};
  Table<Segment> edges_{backend_};
  Index wall_index_{Array<uint32_t>(backend_), Array<uint32_t>(backend_)};
  Index exit_wall_index_{Array<uint32_t>(backend_), Array<uint32_t>(backend_)};
  Index exit_index_{Array<uint32_t>(backend_), Array<uint32_t>(backend_)};
  Index mark_index_{Array<uint32_t>(backend_), Array<uint32_t>(backend_)};
  Array<Tile> tiles_{backend_};
  PitchedArray<Waymark> fields_{backend_};
  Table<BeaconRow> beacons_{backend_};
  PitchedArray<float> gains_{backend_};
  Table<PatternRow> patterns_{backend_};
  PitchedArray<uint32_t> pattern_zones_{backend_};
  PitchedArray<int> failures_{backend_};
  Array<uint8_t> site_flags_{backend_};
  Array<Census> census_{backend_};
  Array<Tactics> tactics_{backend_};
  std::shared_ptr<const Places> indexed_;
  std::shared_ptr<const Tiling> tiled_;
  std::vector<std::shared_ptr<const GainTable>> gains_held_;
  bool fields_are_stale_ = false;
};

}  // namespace throng
