// Walls, marks and turnstiles on the back end.
#include "runtime/device_walls.hpp"
#include "runtime/runtimes.hpp"

namespace throng {

namespace {

/// The doors of `places`, each with the credit that it had in `earlier`.
std::vector<Turnstile> carried_over(const std::vector<Turnstile>& held, const Places& earlier,
                                    const Places& places) {
  std::vector<Turnstile> turnstiles = places.turnstiles;
  for (size_t door = 0; door < turnstiles.size(); ++door) {
    const size_t old = std::ranges::find(earlier.turnstile_names, places.turnstile_names[door]) -
                       earlier.turnstile_names.begin();
    turnstiles[door].credit = old < held.size() ? held[old].credit : turnstiles[door].credit;
  }
  return turnstiles;
}

class GroundRuntime final : public SystemRuntime {
 public:
  using SystemRuntime::SystemRuntime;

  static bool fits(const CompiledScene& scene, const HostParticles& /*particles*/, const SnapshotParts& parts) {
    const Settings& settings = scene.scenario.settings();
    return parts.get<Turnstile>("turnstiles").size() <=
           std::max(settings.doors.size() + settings.lifts.size(), scene.places->turnstiles.size());
  }

  void carry_over(const SceneChange& change, uint32_t& /*next_id*/) override {
    const Places& places = *change.scene.places;
    if (change.earlier == nullptr) {
      turnstiles_.assign(places.turnstiles);
    } else if (change.earlier->places.value != change.scene.places.value) {
      turnstiles_.assign(carried_over(turnstiles_.read(), *change.earlier->places, places));
    }
  }

  void upload(const CompiledScene& scene, uint64_t /*step*/, SimParams& params) override {
    if (uploaded_ != scene.places.value) {
      const Places& places = *scene.places;
      walls_view_ = walls_.upload(places.obstacles);
      std::vector<Mark> marks = places.marks;
      marks.insert(marks.end(), places.mark_images.begin(), places.mark_images.end());
      marks_view_.all = upload_table(marks_, marks);
      marks_view_.index = mark_index_.upload(places.mark_index);
      marks_view_.exits = exit_index_.upload(places.exit_index);
      marks_view_.zones = upload_table(zones_, places.zones);
      marks_view_.edges = upload_table(edges_, places.edges);
      uploaded_ = scene.places.value;
    }
    params.walls = walls_view_;
    params.marks = marks_view_;
    params.marks.turnstiles = turnstiles_.span();
  }

  void save(SnapshotParts& parts) const override { parts.put("turnstiles", turnstiles_.read()); }

  void restore(const CompiledScene& scene, const SnapshotParts& parts) override {
    turnstiles_.assign(carried_over(parts.get<Turnstile>("turnstiles"), *scene.places, *scene.places));
  }

 private:
  std::shared_ptr<const Places> uploaded_;
  Walls walls_view_;
  Marks marks_view_;
  DeviceWalls walls_{backend_};
  Array<Mark> marks_{backend_};
  DeviceIndex mark_index_{backend_};
  DeviceIndex exit_index_{backend_};
  Array<Zone> zones_{backend_};
  Array<Segment> edges_{backend_};
  Array<Turnstile> turnstiles_{backend_};
};

}  // namespace

const RuntimeKind kGroundRuntime = kind_of<GroundRuntime>();

}  // namespace throng
