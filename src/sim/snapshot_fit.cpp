#include "sim/snapshot_fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/problems.hpp"
#include "runtime/relocation.hpp"
#include "runtime/runtimes.hpp"

namespace throng {
namespace {

void check_own_state(const Snapshot& snapshot) {
  const std::map<std::string, std::vector<std::byte>>& saved = snapshot.particles.columns;
  for (const OwnBehaviour* behaviour : snapshot.scenario.behaviours()) {
    const auto is_its = [&](const auto& column) { return column.first.starts_with(behaviour->name() + "."); };
    const auto is_saved = [&](const auto& column) {
      return saved.contains(column.first) &&
             saved.at(column.first).size() == snapshot.clock.count * column.second;
    };
    if (std::cmp_not_equal(std::ranges::count_if(saved, is_its), behaviour->columns().size()) ||
        !std::ranges::all_of(behaviour->columns(), is_saved)) {
      throw InputError(snapshot.scenario.file().string(), "",
                       fmt::format("the snapshot holds state of the behaviour \"{}\" in another layout than {} "
                                   "has: load the version that it was saved with",
                                   behaviour->name(), behaviour->file()));
    }
  }
}

}  // namespace

std::vector<uint32_t> saved_cells(const Snapshot& snapshot, const CompiledScene& scene) {
  std::vector<uint32_t> starts = snapshot.parts.get<uint32_t>("cells");
  const bool fit = scene.params.lists.are_used() && snapshot.clock.drift > 0 &&
                   starts.size() == scene.params.grid.cell_count + size_t{1} && starts.front() == 0 &&
                   starts.back() == snapshot.clock.count && std::ranges::is_sorted(starts);
  return fit ? starts : std::vector<uint32_t>();
}

std::vector<Position> saved_anchors(const Snapshot& snapshot, const CompiledScene& scene, float leeway) {
  std::vector<Position> anchors = snapshot.parts.get<Position>("anchors");
  const auto holds = [&](const Position& anchor, const Position& position) {
    const Vec3 way = scene.params.edges.nearest_image(
        scene.point_of(position) - scene.point_of({anchor.x, anchor.y, anchor.z, position.tag}));
    return ((anchor.tag.bits ^ position.tag.bits) & ~Tag::kAlerted) == 0 &&
           length_squared(way) <= square(leeway);
  };
  const auto cell_of = [&](const Position& anchor) {
    return scene.params.grid.levels[0].cell_at<true>(vector_of<3>(anchor));
  };
  const bool fit = snapshot.clock.halt == Halt::none &&
                   std::ranges::equal(anchors, snapshot.particles.positions(), holds) &&
                   std::ranges::is_sorted(anchors, {}, cell_of);
  return fit ? anchors : std::vector<Position>();
}

Snapshot laid_out_anew(Snapshot snapshot, const CompiledScene& scene) {
  relocate(snapshot.particles, snapshot.parts.get<DeckPlace>("decks"), scene);
  snapshot.parts.put("decks", places_of_decks(scene.scenario.building().get()));
  for (const char* part : {"cells", "map", "wall_loads", "peak_wall_load", "log_cells", "log_courses"}) {
    snapshot.parts.all.erase(part);
  }
  return snapshot;
}

void check_that_it_fits(const Snapshot& snapshot, const CompiledScene& scene) {
  check_own_state(snapshot);
  std::string cause = "its state does not fit its scenario";
  try {
    static_cast<void>(saved_cells(snapshot, scene));  // it throws if the records are of another size
    static_cast<void>(snapshot.parts.get<Position>("anchors"));
    const auto is_placed = [](const DeckPlace& deck) { return glm::length(deck.shift) < 1e9; };
    const auto is_issued = [&](const Velocity& one) { return one.id < snapshot.clock.next_id; };
    if (snapshot.parts.get<Ledger>("ledgers").size() == scene.rows.size() &&
        snapshot.clock.next_id <= INT32_MAX &&
        std::ranges::all_of(snapshot.parts.get<DeckPlace>("decks"), is_placed) &&
        std::ranges::all_of(snapshot.particles.velocities(), is_issued) &&
        Runtimes::fit(scene, snapshot.particles, snapshot.parts)) {
      return;
    }
  } catch (const std::invalid_argument& error) {
    cause = error.what();
  }
  throw InputError(snapshot.scenario.file().string(), "", "the snapshot is damaged: " + cause);
}

}  // namespace throng
