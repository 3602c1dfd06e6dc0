#include "sim/population.hpp"

#include <set>

#include "base/problems.hpp"
#include "runtime/relocation.hpp"

namespace throng {
namespace {

/// Each earlier crowd's new index, or kNone. A new name in an old name's place is a renaming.
std::vector<uint32_t> match_crowds(const Settings& earlier, const Settings& later) {
  std::map<std::string, uint32_t> indices;
  for (const Crowd& crowd : later.crowds) {
    indices.emplace(crowd.name, indices.size());
  }
  const std::vector<std::string> names = earlier.crowd_names();
  const std::set<std::string> old_names(names.begin(), names.end());
  std::vector<uint32_t> matches;
  for (uint32_t index = 0; index < names.size(); ++index) {
    const auto found = indices.find(names[index]);
    const bool renamed = names.size() == later.crowds.size() && !old_names.contains(later.crowds[index].name);
    matches.push_back(found != indices.end() ? found->second : (renamed ? index : kNone));
  }
  return matches;
}

/// Moves the particles to their new rows, and takes the youngest from crowds that have too many.
void thin(HostParticles& particles, const std::vector<uint32_t>& matches, const CompiledScene& scene,
          std::vector<Ledger>& ledgers) {
  const Settings& settings = scene.scenario.settings();
  std::vector<uint32_t> new_crowds;
  std::vector<std::pair<uint32_t, uint32_t>> candidates;  // id and index
  for (uint32_t index = 0; index < particles.count; ++index) {
    const Tag tag = particles.positions()[index].tag;
    // Those who have left walk on only while anyone walks, and never aloft.
    const uint32_t match = matches[tag.crowd()];
    const bool may_walk_on = scene.uses(feature::kWalk) && match != kNone && scene.dims_of(match) == 2;
    const uint32_t crowd = new_crowds.emplace_back(tag.has_left() && !may_walk_on ? kNone : match);
    if (crowd != kNone && !tag.has_left() && ledgers[crowd].spawned > settings.crowds[crowd].size()) {
      candidates.emplace_back(particles.velocities()[index].id, index);
    }
  }
  std::ranges::sort(candidates, std::greater());
  for (const auto& [id, index] : candidates) {
    if (uint32_t& crowd = new_crowds[index]; ledgers[crowd].spawned > settings.crowds[crowd].size()) {
      --ledgers[crowd].spawned;
      ledgers[crowd].reached -= particles.positions()[index].tag.has(Tag::kAlerted) ? 1 : 0;
      crowd = kNone;
    }
  }
  particles.reassign(new_crowds);
}

/// In a 3D world, those who begin to walk step down to the floor, and those who cease to start from there.
void change_footing(HostParticles& particles, const std::vector<bool>& has_changed,
                    const CompiledScene& scene) {
  for (uint32_t index = 0; index < particles.count; ++index) {
    Position& position = particles.column<Position>("position")[index];
    if (const uint32_t crowd = position.tag.crowd(); has_changed[crowd]) {
      position.z =
          scene.dims_of(crowd) == 3 ? scene.params.edges.low.z + radius_of(scene.rows[crowd], position.tag) : 0;
      position.tag.bits &= ~Tag::kAtExit;
      particles.column<Velocity>("velocity")[index].z = 0;
    }
  }
}

}  // namespace

RunInvariants invariants_for(const Settings& edited, const CompiledScene& earlier) {
  RunInvariants invariants = earlier.invariants;
  invariants.key_shifts.assign(edited.crowds.size(), 0);
  const std::vector<uint32_t> matches = match_crowds(earlier.scenario.settings(), edited);
  for (size_t old = 0; old < matches.size(); ++old) {
    if (matches[old] != kNone) {
      invariants.key_shifts[matches[old]] = earlier.rows[old].key_shift;
    }
  }
  return invariants;
}

PopulationChange plan_population(const CompiledScene* earlier, const CompiledScene& scene,
                                 const std::vector<Ledger>& ledgers, uint32_t next_id,
                                 const std::function<HostParticles()>& present,
                                 const std::function<std::vector<VertexPosition>()>& vertices) {
  const Settings& settings = scene.scenario.settings();
  PopulationChange change;
  change.ledgers = std::vector<Ledger>(settings.crowds.size());
  change.next_id = next_id;
  if (earlier != nullptr) {
    change.matches = match_crowds(earlier->scenario.settings(), settings);
  }
  const std::vector<uint32_t>& matches = change.matches;
  bool any_move = earlier != nullptr && earlier->uses(feature::kWalk) && !scene.uses(feature::kWalk);
  std::vector<bool> has_new_footing(settings.crowds.size());
  for (uint32_t index = 0; index < matches.size(); ++index) {
    any_move |= matches[index] != index;
    if (matches[index] != kNone) {
      const Crowd& crowd = settings.crowds[matches[index]];
      Ledger& ledger = change.ledgers[matches[index]];
      ledger = ledgers[index];
      has_new_footing[matches[index]] = earlier->dims_of(index) != scene.dims_of(matches[index]);
      any_move |= has_new_footing[matches[index]] || ledger.spawned > std::max(crowd.size(), ledger.exited);
      if (crowd.spawn.over_time() != earlier->scenario.settings().crowds[index].spawn.over_time()) {
        ledger.next_site = 0;
      }
    }
  }
  const Building* was = earlier != nullptr ? earlier->scenario.building().get() : nullptr;
  const Building* is = scene.scenario.building().get();
  const bool has_new_layout = earlier != nullptr && was != is && places_of_decks(was) != places_of_decks(is);
  if (any_move || has_new_layout) {
    thin(change.kept.emplace(present()), matches, scene, change.ledgers);
    change_footing(*change.kept, has_new_footing, scene);
  }
  if (has_new_layout) {
    relocate(*change.kept, places_of_decks(was), scene);
  }

  std::vector<SpawnOrder> orders;
  for (uint32_t index = 0; index < settings.crowds.size(); ++index) {
    const Crowd& crowd = settings.crowds[index];
    const uint32_t before = change.ledgers[index].spawned + left_out_of(crowd, change.ledgers[index]);
    if (!crowd.spawn.over_time() && before < crowd.size()) {
      const uint32_t count = crowd.size() - before;
      if (change.next_id > INT32_MAX - count) {
        throw InputError(scene.scenario.file().string(), "crowds." + crowd.name + ".count",
                         "a run can have 2,147,483,647 particles in all");
      }
      orders.push_back({index, count, change.next_id, before});
      change.next_id += count;
    }
  }
  if (!orders.empty()) {
    const HostParticles unchanged = earlier != nullptr && !change.kept ? present() : HostParticles();
    change.added = spawn(scene, orders, (change.kept ? *change.kept : unchanged).positions(), vertices());
  }
  for (size_t order = 0; order < orders.size(); ++order) {
    Ledger& ledger = change.ledgers[orders[order].crowd];
    ledger.spawned += orders[order].count - change.added.left_out[order];
    ledger.next_site += change.added.left_out[order];
  }
  return change;
}

}  // namespace throng
