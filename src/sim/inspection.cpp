// The ways of looking at a Simulation.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/energy.hpp"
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

Summary Simulation::summary(Effort effort) const {
  Summary summary;
  constexpr std::array kStatusOfHalt = {Status::finished, Status::emptied, Status::stalled, Status::failed};
  static_assert(kStatusOfHalt.size() == static_cast<size_t>(Halt::failed) + 1);
  summary.status = kStatusOfHalt[static_cast<size_t>(clock_.halt)];
  summary.steps = clock_.step;
  summary.time = time();
  summary.measures = evaluate_measures(*tables_, tallies_.history(), clock_.step, cadence_.survey);
  summary.recordings = *recordings_;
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
                         {},
                         {}};
    if (!scenario().settings().beacons.empty() && ledger.spawned > 0) {
      figures.reached = static_cast<double>(ledger.reached) / ledger.spawned;
    }
    if (counted.alive > 0) {
      figures.centroid = centre_of<double>(params_, counted.of_alive, counted.alive) + tables_->heritage.origin;
    }
    if (tables_->uses(feature::kWalk)) {
      figures.peak_force = ledger.peak_load;
    }
    summary.crowds.push_back(figures);
    if (!any_goals || (crowd.walk.enabled && crowd.walk.goal)) {
      last_exit = std::max(last_exit, ledger.last_exit_step);
      all_out = all_out && counted.alive == 0 && ledger.spawned + left_out_of(crowd, ledger) >= crowd.size();
    }
  }
  if (all_out && last_exit > 0) {
    summary.egress_time = last_exit * params_.time_step;
  }

  describe_bodies(summary);
  if (tables_->uses(feature::kFields) &&
      (effort == Effort::full || is_energy_quick(params_, clock_.count, *backend_))) {
    summary.energy = measure_energy(*tables_, store_.read(clock_.count), params_, *backend_);
  }

  if (clock_.halt == Halt::stalled) {
    summary.jams = find_jams();
    std::vector<std::string> spots;
    spots.reserve(summary.jams.size());
    for (const Jam& jam : summary.jams) {
      spots.push_back(fmt::format("{} near ({:.1f}, {:.1f})", jam.people, jam.at.x, jam.at.y));
    }
    summary.warnings.push_back(fmt::format("stalled: nobody has got anywhere for {:g} s; {}",
                                           scenario().settings().world.stall_time, fmt::join(spots, ", ")));
  } else if (clock_.halt == Halt::failed) {
    summary.warnings.push_back(fmt::format("failed: {} went non-finite in step {}; this is the last good state",
                                           describe_fault(summary), clock_.step));
  }
  return summary;
}

std::string Simulation::describe_fault(const Summary& summary) const {
  const uint32_t id = (clock_.fault & ~Clock::kFaultBeganHere) - 1;
  for (const Particle& particle : particles()) {
    if (particle.id == id) {
      return fmt::format("particle {} of the crowd \"{}\"", id, summary.crowds[particle.crowd].name);
    }
  }
  for (const Particle& vertex : vertices()) {
    if (vertex.id == id) {
      return fmt::format("vertex {} of {}", id, tables_->weave->pieces[vertex.crowd].path());
    }
  }
  return fmt::format("particle {}", id);
}

void Simulation::describe_bodies(Summary& summary) const {
  const Weave& weave = *tables_->weave;
  const std::vector<Strain> strains = bodies_.weigh();
  std::vector<uint32_t> released(weave.pieces.size());
  for (const std::vector<Pin>& pins : {bodies_.pins(), bodies_.rings()}) {
    std::ranges::for_each(pins, [&](const Pin& pin) {
      released[&weave.piece_of(pin.vertex) - weave.pieces.data()] += pin.released;
    });
  }
  for (size_t index = 0; index < strains.size() && weave.pieces[index].kind != Piece::Kind::collider; ++index) {
    const Piece& piece = weave.pieces[index];
    const Strain& strain = strains[index];
    (piece.kind == Piece::Kind::mesh ? summary.meshes : summary.strands)
        .push_back({piece.name, piece.vertices, piece.springs, piece.elements, strain.broken_ends / 2,
                    released[index], float_of(strain.tension),
                    float_of(std::max(strain.tension, strain.peak_tension))});
  }
}

uint32_t Simulation::count() const {
  if (!tables_->uses(feature::kWalk)) {
    return clock_.count;
  }
  uint32_t present = 0;
  std::ranges::for_each(ledgers_.read(),
                        [&](const Ledger& ledger) { present += ledger.spawned - ledger.exited; });
  return std::min(present, clock_.count);
}

uint64_t Simulation::exited() const {
  uint64_t total = 0;
  std::ranges::for_each(ledgers_.read(), [&](const Ledger& ledger) { total += ledger.exited; });
  return total;
}

uint64_t Simulation::hash() const {
  uint64_t hash = store_.read(clock_.count).hash() + bodies_.read().hash();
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
          bodies_.read(),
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
  const Walls walls = tables_->places->obstacles.view();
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

std::vector<Particle> Simulation::vertices(float lag) const {
  const HostBodies bodies = bodies_.read();
  std::vector<Particle> all;
  for (uint32_t index = 0; index < bodies.positions.size(); ++index) {
    const VertexVelocity& velocity = bodies.velocities[index];
    const Part& part = tables_->springs.parts[velocity.part()];
    all.push_back({bodies.first_ids[part.body] + index - tables_->weave->pieces[part.body].first_vertex,
                   part.body,
                   glm::dvec3(bodies.positions[index].at - lag * velocity.value) + tables_->heritage.origin,
                   velocity.value, part.radius});
  }
  return all;
}

std::optional<uint32_t> Simulation::pick(const Ray& ray, const std::vector<uint8_t>& hidden) const {
  Array<uint8_t> flags(*backend_, params_.crowds.size);
  flags.write(std::span(hidden).first(std::min(hidden.size(), flags.size())));
  const Array<uint64_t> best(*backend_, 1);
  backend_->run(Pick{ray, flags.data(), best.data()}, clock_.count);
  const uint64_t found = best.read().front();
  return found != 0 ? std::optional(static_cast<uint32_t>(found)) : std::nullopt;
}

std::optional<Portrait> Simulation::portray(uint32_t id) const {
  backend_->clear(portrait_.data(), portrait_.bytes());
  backend_->run(compiled_for<Portray>(params_.features, id, portrait_.data()), clock_.count);
  const Portrait portrait = portrait_.read().front();
  return portrait.found ? std::optional(portrait) : std::nullopt;
}

std::vector<float> Simulation::coverage(const Map& layout) const {
  const Array<float> levels(*backend_, static_cast<size_t>(layout.size.x) * layout.size.y);
  backend_->run(MapCoverage{layout, levels.data()}, levels.span().size);
  return levels.read();
}

void Simulation::publish(Array<Sprite>& sprites, Shade shade, float lag) const {
  if (sprites.size() < clock_.count) {
    sprites.resize(0);
    sprites.resize(store_.capacity());
  }
  uint32_t* places = nullptr;
  if (count() < clock_.count) {
    // The sort's arrays are scratch between substeps.
    places = reinterpret_cast<uint32_t*>(params_.grid.tickets);
    backend_->run(MarkPresent{params_.grid.members}, clock_.count);
    backend_->scan(params_.grid.members, places, clock_.count);
  }
  backend_->run(compiled_for<Publish>(params_.features, sprites.data(), places, shade, lag), clock_.count);
  backend_->finish();
}

}  // namespace throng
