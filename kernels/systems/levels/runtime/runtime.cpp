// Levels in a run: the decks on the back end, and when each was last left.
#include <algorithm>

#include "kernels/backend/launcher.hpp"
#include "kernels/systems/levels/passes.hpp"
#include "runtime/device_walls.hpp"
#include "runtime/relocation.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

class LevelsRuntime final : public SystemRuntime {
 public:
  using SystemRuntime::SystemRuntime;

  static size_t bytes_needed(const CompiledScene& scene) {
    return scene.scenario.relief() ? std::span(scene.scenario.relief()->values()).size_bytes() : 0;
  }
  static bool fits(const CompiledScene& scene, const HostParticles& /*particles*/, const SnapshotParts& parts) {
    return parts.get<uint32_t>("last_left").size() == scene.places->decks.all.size();
  }

  void carry_over(const SceneChange& change, uint32_t& /*next_id*/) override {
    const Building* now = change.scene.scenario.building().get();
    const Building* before = change.earlier != nullptr ? change.earlier->scenario.building().get() : nullptr;
    if (before != nullptr && before == now) {
      return;
    }
    std::vector<uint32_t> steps(change.scene.places->decks.all.size());
    if (before != nullptr && now != nullptr) {
      const std::vector<uint32_t> held = last_left_.read();
      const std::vector<uint32_t> matches = match_decks(places_of_decks(before), places_of_decks(now));
      for (size_t deck = 0; deck < held.size(); ++deck) {
        if (matches[deck] != kNone) {
          steps[matches[deck]] = held[deck];
        }
      }
    }
    last_left_.assign(steps);
  }

  void upload(const CompiledScene& scene, uint64_t /*step*/, SimParams& params) override {
    if (uploaded_ != scene.places.value) {
      const DeckTables& tables = scene.places->decks;
      if (relief_ != tables.relief) {
        relief_ = tables.relief;
        heights_.assign(relief_ ? relief_->values() : std::vector<float>());
      }
      std::vector<Deck> decks = tables.all;
      if (tables.terrain) {
        Terrain terrain = *tables.terrain;
        terrain.heights = heights_.data();
        terrain_.assign(std::vector{terrain});
        std::ranges::find(decks, tables.terrain.get(), &Deck::terrain)->terrain = terrain_.data();
      }
      atlas_ = tables.layout;
      atlas_.decks = upload_table(decks_, decks).data;
      atlas_.ghosts = upload_table(ghosts_, tables.ghosts).data;
      atlas_.edges = upload_table(edges_, tables.edges).data;
      atlas_.squares = upload_table(squares_, tables.squares).data;
      atlas_.index = index_.upload(tables.index);
      uploaded_ = scene.places.value;
    }
    params.atlas = atlas_;
    params.last_left = last_left_.data();
  }

  void save(SnapshotParts& parts) const override {
    if (last_left_.size() > 0) {
      parts.put("last_left", last_left_.read());
    }
  }
  void restore(const CompiledScene& /*scene*/, const SnapshotParts& parts) override {
    last_left_.assign(parts.get<uint32_t>("last_left"));
  }

  void summarise(const RunState& run, Effort /*effort*/, Summary& summary) const override {
    const Building* building = run.scene.scenario.building().get();
    if (building == nullptr) {
      return;
    }
    counts_.resize(last_left_.size());
    counts_.clear();
    Launcher<LevelsPasses>(backend_).run(CountOnDecks{counts_.data()}, run.clock.count);
    const std::vector<uint32_t> counts = counts_.read();
    const std::vector<uint32_t> last_left = last_left_.read();
    for (size_t level = 0; level < run.scene.scenario.settings().levels.size(); ++level) {
      const DeckPlan& deck = building->decks[level];
      const double cleared = last_left[level] * run.scene.params.time_step;
      summary.levels.push_back({deck.name, deck.elevation, deck.area, counts[level],
                                counts[level] == 0 ? std::optional(cleared) : std::nullopt});
    }
  }

 private:
  std::shared_ptr<const Places> uploaded_;
  std::shared_ptr<const Relief> relief_;
  Atlas atlas_;
  Array<Deck> decks_{backend_};
  Array<Ghost> ghosts_{backend_};
  Array<Segment> edges_{backend_};
  Array<uint16_t> squares_{backend_};
  DeviceIndex index_{backend_};
  Array<Terrain> terrain_{backend_};
  Array<float> heights_{backend_};
  Array<uint32_t> last_left_{backend_};
  mutable Array<uint32_t> counts_{backend_};
};

}  // namespace

extern const RuntimeKind kLevelsRuntime = kind_of<LevelsRuntime>();

}  // namespace throng
