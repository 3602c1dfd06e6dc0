// The ways of looking at a Simulation.
#include <fmt/format.h>

#include "sim/simulation.hpp"

namespace throng {

std::vector<Census> Simulation::take_census() const {
  stepper().take_census();
  std::vector<Census> census(params_.crowds.size);
  if (!census.empty()) {
    backend_->download(census.data(), params_.census, census.size() * sizeof(Census));
  }
  return census;
}

std::vector<Jam> Simulation::find_jams() const {
  constexpr float kSpot = 5;  // m
  constexpr size_t kMostJams = 5;
  const HostParticles all = store_.read(clock_.count);
  std::map<std::pair<int, int>, Jam> spots;
  for (uint32_t index = 0; index < all.count; ++index) {
    const Position& position = all.positions()[index];
    if (tables_->rows[position.tag.crowd()].leg_count > 0 && !position.tag.has(Tag::kDead)) {
      const glm::ivec2 spot(glm::floor(vector_of<2>(position) / kSpot));
      Jam& jam = spots[{spot.x, spot.y}];
      jam.at += glm::dvec2(vector_of<2>(position));
      ++jam.people;
    }
  }
  std::vector<Jam> jams;
  jams.reserve(spots.size());
  for (const auto& [spot, jam] : spots) {
    jams.push_back(
        {jam.at / static_cast<double>(jam.people) + glm::dvec2(tables_->heritage.origin), jam.people});
  }
  std::ranges::stable_sort(jams, std::greater(), &Jam::people);
  jams.resize(std::min(jams.size(), kMostJams));
  return jams;
}

Summary Simulation::summary() const {
  Summary summary;
  summary.status = static_cast<Status>(clock_.halt);
  summary.steps = clock_.step;
  summary.time = time();
  summary.measures = evaluate_measures(*tables_, tallies_.history(), clock_.step, cadence_.survey);
  summary.warnings = tables_->warnings;
  summary.warnings.insert(summary.warnings.end(), warnings_.begin(), warnings_.end());

  const std::vector<Census> census = take_census();
  const std::vector<Ledger> ledgers = ledgers_.read();
  const bool any_goals = !tables_->routes.goals.empty();
  uint32_t last_exit = 0;
  bool all_out = true;
  for (size_t index = 0; index < census.size(); ++index) {
    const Crowd& crowd = scenario().settings().crowds[index];
    const Census& counted = census[index];
    const Ledger& ledger = ledgers[index];
    CrowdFigures figures{crowd.name,
                         ledger.spawned,
                         counted.alive,
                         counted.dead,
                         ledger.exited,
                         counted.stuck,
                         counted.fleeing,
                         {},
                         {}};
    if (counted.alive > 0) {
      figures.centroid =
          glm::dvec3(counted.alive_sum) * (static_cast<double>(params_.census_unit) / counted.alive) +
          tables_->heritage.origin;
    }
    if (tables_->uses(feature::kWalk)) {
      figures.peak_force = ledger.peak_load;
    }
    summary.crowds.push_back(figures);
    if (!any_goals || (crowd.walk.enabled && crowd.walk.goal)) {
      last_exit = std::max(last_exit, ledger.last_exit_step);
      all_out = all_out && counted.alive == 0 && ledger.spawned >= crowd.size();
    }
  }
  if (all_out && last_exit > 0) {
    summary.egress_time = last_exit * params_.time_step;
  }

  if (clock_.halt == Halt::stalled) {
    summary.jams = find_jams();
    std::vector<std::string> spots;
    for (const Jam& jam : summary.jams) {
      spots.push_back(fmt::format("{} near ({:.1f}, {:.1f})", jam.people, jam.at.x, jam.at.y));
    }
    summary.warnings.push_back(fmt::format("stalled: nobody has got anywhere for {:g} s; {}",
                                           scenario().settings().world.stall_time, fmt::join(spots, ", ")));
  } else if (clock_.halt == Halt::failed) {
    const uint32_t id = (clock_.fault & ~Clock::kFaultBeganHere) - 1;
    const std::vector<Particle> all = particles();
    const auto culprit = std::ranges::find(all, id, &Particle::id);
    summary.warnings.push_back(
        fmt::format("failed: particle {}{} went non-finite in step {}; this is the last good state", id,
                    culprit == all.end() ? "" : " of the crowd \"" + summary.crowds[culprit->crowd].name + "\"",
                    clock_.step));
  }
  return summary;
}

uint64_t Simulation::hash() const {
  uint64_t hash = store_.read(clock_.count).hash();
  for (const Ledger& ledger : ledgers_.read()) {
    hash = scramble(hash + (uint64_t{ledger.exited} << 32U | ledger.last_exit_step) + 1);
  }
  return hash;
}

Snapshot Simulation::snapshot() const {
  return {scenario(),
          tables_->heritage,
          clock_,
          events_done_,
          store_.read(clock_.count),
          ledgers_.read(),
          turnstiles_.read(),
          queues_.read(),
          map_.read(),
          tallies_.history(),
          warnings_,
          {}};
}

std::vector<Particle> Simulation::particles(float lag) const {
  const HostParticles all = store_.read(clock_.count);
  const std::span<const Position> positions = all.positions();
  const std::span<const Velocity> velocities = all.velocities();
  const bool flat = !tables_->uses(feature::k3D);
  const Walls walls = tables_->places->host_walls();
  std::vector<Particle> living;
  living.reserve(all.count);
  for (uint32_t index = 0; index < all.count; ++index) {
    const Position& position = positions[index];
    const Velocity& velocity = velocities[index];
    if (!position.tag.has(Tag::kDead)) {
      const Vec3 speed(velocity.x, velocity.y, flat ? 0 : velocity.z);
      const Vec3 at =
          position_before(params_.edges, walls, {position.x, position.y, flat ? 0 : position.z}, speed, lag);
      living.push_back({velocity.id, position.tag.crowd(), glm::dvec3(at) + tables_->heritage.origin, speed,
                        radius_of(tables_->rows[position.tag.crowd()], position.tag)});
    }
  }
  std::ranges::sort(living, {}, &Particle::id);
  return living;
}

void Simulation::publish(Array<Sprite>& sprites, Shade shade, float lag) const {
  if (sprites.size() < clock_.count) {
    sprites.resize(0);
    sprites.resize(store_.capacity());
  }
  backend_->run(compiled_for<Publish>(params_.features, sprites.data(), shade, lag), clock_.count);
  backend_->finish();
}

}  // namespace throng
