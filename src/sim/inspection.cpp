// The ways of looking at a Simulation.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kernels/ground/interpolation.hpp"
#include "kernels/step/census.hpp"
#include "kernels/step/readout.hpp"
#include "kernels/step/stepper.hpp"
#include "runtime/interfaces.hpp"
#include "runtime/relocation.hpp"
#include "runtime/runtimes.hpp"
#include "sim/population.hpp"
#include "sim/simulation.hpp"

namespace throng {

namespace {

/// The zone that the inspector names as a walker's destination, or an empty string.
std::string destination_name(const CompiledScene& scene, uint32_t crowd, const Walker& walker,
                             const Person& person) {
  const Walk& walk = scene.scenario.settings().crowds[crowd].walk;
  const Destination* goal = walk.goal ? &*walk.goal : nullptr;
  const CrowdRow& row = scene.rows[crowd];
  const Destination* own = walker.leg() < walk.route.size() ? &walk.route[walker.leg()] : goal;
  const Destination* next = row.has_sent(walker) ? &walk.other_goals[walker.leg() - row.leg_count] : own;
  if (next == nullptr || next->zones.empty()) {
    return "";
  }
  if (next->zones.size() == 1) {
    return next->zones[0];
  }
  if (const uint32_t option = person.preference.option;
      !walker.waiting() && option > 0 && option <= next->zones.size()) {
    return next->zones[option - 1];
  }
  if (next->choose == GoalChoice::nearest) {
    return "the nearest zone";
  }
  if (!walker.waiting() && walker.choice().offset > 0) {
    const Leg& leg = scene.routes.legs[scene.rows[crowd].first_leg + walker.leg()];
    const uint32_t family =
        scene.fields->first_fields[scene.routes.choices[leg.first_choice + walker.choice().family]];
    const uint32_t approach = scene.fields->fields[family + walker.choice().offset].approach;
    if (approach != kNone && scene.fields->graph.approaches[approach].ends) {
      const Goal& its = scene.routes.goals[scene.fields->graph.reaches[approach].goal];
      const uint32_t zone = scene.routes.zones_of(its)[scene.fields->graph.reaches[approach].zone];
      return scene.scenario.settings().zones[scene.places->zones[zone].drawn].first;
    }
  }
  return "the quickest zone";
}

ParticleDetails details_of(const ParticleReadout& readout, const CompiledScene& scene) {
  const Crowd& crowd = scene.scenario.settings().crowds[readout.tag.crowd()];
  const std::vector<MixPart>& mix = scene.mixes[readout.tag.crowd()];
  const auto given = [](bool applies, float value) { return applies ? std::optional(value) : std::nullopt; };
  return {.crowd = readout.tag.crowd(),
          .activity = readout.activity,
          .position = readout.position,
          .velocity = readout.velocity,
          .radius = readout.radius,
          .mass = readout.mass,
          .body_force = given(crowd.contact.enabled, readout.body_force),
          .health = given(crowd.combat.enabled, saturate(1 - readout.wounds)),
          .free_speed = given(crowd.walk.enabled, readout.walker.speed()),
          .spin = given(crowd.contact.enabled && crowd.contact.spin, glm::length(readout.spin)),
          .level = given(!scene.beacons.rows.empty(), readout.level),
          .destination = crowd.walk.enabled
                             ? destination_name(scene, readout.tag.crowd(), readout.walker, readout.person)
                             : "",
          .profile = mix.empty() ? "" : mix[readout.person.profile].name};
}

}  // namespace

Summary Simulation::summary(Effort effort) const {
  Summary summary;
  constexpr std::array kStatusOfHalt = {Status::finished, Status::emptied, Status::stalled, Status::failed};
  static_assert(kStatusOfHalt.size() == static_cast<size_t>(Halt::failed) + 1);
  summary.status = kStatusOfHalt[static_cast<size_t>(clock_.halt)];
  summary.steps = clock_.step;
  summary.time = time();
  summary.warnings = compiled().warnings;
  summary.warnings.insert(summary.warnings.end(), warnings_.begin(), warnings_.end());
  describe_crowds(summary);
  const StepContext now = context();
  for (const auto& runtime : *runtimes_) {
    runtime->summarise({compiled(), now, clock_, *store_}, effort, summary);
  }
  if (clock_.halt == Halt::failed) {
    summary.warnings.push_back(fmt::format("failed: {} went non-finite in step {}; this is the last good state",
                                           describe_fault(summary), clock_.step));
  }
  return summary;
}

/// Also finds the egress time, which exists only once everyone who has a goal is out.
void Simulation::describe_crowds(Summary& summary) const {
  take_census(context());
  std::vector<Census> census(params_->crowds.size);
  if (!census.empty()) {
    backend_->download(census.data(), params_->census, std::span(census).size_bytes());
  }
  const std::vector<Ledger> ledgers = ledgers_.read();
  const bool any_goals = !compiled().routes.goals.empty();
  uint32_t last_exit = 0;
  bool all_out = true;
  for (size_t index = 0; index < census.size(); ++index) {
    const Crowd& crowd = scenario().settings().crowds[index];
    const Census& counted = census[index];
    const Ledger& ledger = ledgers[index];
    CrowdFigures figures{.name = crowd.name,
                         .spawned = ledger.spawned + ledger.added,
                         .alive = counted.alive,
                         .dead = counted.dead,
                         .exited = ledger.exited,
                         .stuck = counted.stuck,
                         .fleeing = counted.fleeing,
                         .centroid = {},
                         .peak_force = {},
                         .reached = {},
                         .removed = ledger.removed};
    if (!scenario().settings().beacons.empty() && figures.spawned > 0) {
      figures.reached = static_cast<double>(ledger.reached) / figures.spawned;
    }
    if (counted.alive > 0) {
      figures.centroid =
          centre_of<double>(*params_, counted.of_alive, counted.alive) + scene_->invariants.origin;
    }
    if (scene_->uses(feature::kWalk)) {
      figures.peak_force = ledger.peak_load;
    }
    summary.crowds.push_back(figures);
    if (!any_goals || (crowd.walk.enabled && (crowd.walk.goal || !crowd.walk.other_goals.empty()))) {
      last_exit = std::max(last_exit, ledger.last_exit_step);
      all_out = all_out && counted.alive == 0 && ledger.spawned + left_out_of(crowd, ledger) >= crowd.size();
    }
  }
  if (all_out && last_exit > 0) {
    summary.egress_time = last_exit * params_->time_step;
  }
}

/// Names the particle or the vertex whose state stopped being finite.
std::string Simulation::describe_fault(const Summary& summary) const {
  const uint32_t id = (clock_.fault & ~Clock::kFaultBeganHere) - 1;
  for (const Particle& particle : particles()) {
    if (particle.id == id) {
      return fmt::format("particle {} of the crowd \"{}\"", id, summary.crowds[particle.crowd].name);
    }
  }
  for (const Particle& vertex : vertices()) {
    if (vertex.id == id) {
      return fmt::format("vertex {} of {}", id, compiled().topology->pieces[vertex.crowd].path());
    }
  }
  return fmt::format("particle {}", id);
}

/// Those who have left still walk on for a while, so among walkers the ledgers give the count.
uint32_t Simulation::count() const {
  if (!scene_->uses(feature::kWalk)) {
    return clock_.count;
  }
  uint32_t present = 0;
  std::ranges::for_each(ledgers_.read(), [&](const Ledger& ledger) { present += ledger.present(); });
  return std::min(present, clock_.count);
}

uint64_t Simulation::exited() const {
  uint64_t total = 0;
  std::ranges::for_each(ledgers_.read(), [&](const Ledger& ledger) { total += ledger.exited; });
  return total;
}

uint64_t Simulation::hash() const {
  uint64_t hash = store_->read(clock_.count).hash();
  for (const auto& runtime : *runtimes_) {
    hash += runtime->hash();
  }
  for (const Ledger& ledger : ledgers_.read()) {
    hash = scramble(hash + (uint64_t{ledger.exited} << 32U | ledger.last_exit_step) + 1);
  }
  return hash;
}

Snapshot Simulation::snapshot() const {
  Snapshot snapshot{.scenario = scenario(),
                    .invariants = scene_->invariants,
                    .clock = clock_,
                    .events_done = std::max(events_done_, clock_.step),
                    .particles = store_->read(clock_.count),
                    .warnings = warnings_};
  snapshot.parts.put("ledgers", ledgers_.read());
  if (scenario().building()) {
    snapshot.parts.put("decks", places_of_decks(scenario().building().get()));
  }
  if (has_near_lists()) {
    snapshot.parts.put("anchors", store_->read_anchors(clock_.count));
  } else if (clock_.drift > 0) {
    snapshot.parts.put("cells", store_->read_cells());
  }
  for (const auto& runtime : *runtimes_) {
    runtime->save(snapshot.parts);
  }
  return snapshot;
}

std::vector<Particle> Simulation::particles(float lag) const {
  const HostParticles all = store_->read(clock_.count);
  const std::span<const Position> positions = all.positions();
  const std::span<const Velocity> velocities = all.velocities();
  const Walls walls = compiled().places->obstacles.view();
  Atlas atlas = compiled().places->decks.view();
  std::vector<Deck> decks;
  if (scene_->uses(feature::kLifts)) {
    decks = compiled().places->decks.all;
    std::vector<Deck> with_cars(decks.size());
    backend_->download(with_cars.data(), params_->atlas.decks, std::span(with_cars).size_bytes());
    std::ranges::for_each(compiled().lifts.stops, [&](const LiftStop& stop) {
      decks[stop.deck].elevation = with_cars[stop.deck].elevation;
    });
    atlas.decks = decks.data();
  }
  std::vector<Particle> living;
  living.reserve(all.count);
  for (uint32_t index = 0; index < all.count; ++index) {
    const Position& position = positions[index];
    const Velocity& velocity = velocities[index];
    if (!position.tag.has(Tag::kDead)) {
      const bool is_aloft = compiled().dims_of(position.tag.crowd()) == 3;
      const Vec3 speed(velocity.x, velocity.y, is_aloft ? velocity.z : 0);
      const Vec3 at = position_before(params_->edges, walls, compiled().point_of(position), speed, lag);
      living.push_back({.id = velocity.id,
                        .crowd = position.tag.crowd(),
                        .position = glm::dvec3(scene_->uses(feature::kLevels) ? atlas.place_of(at) : at) +
                                    scene_->invariants.origin,
                        .velocity = speed,
                        .radius = radius_of(compiled().rows[position.tag.crowd()], position.tag)});
    }
  }
  std::ranges::sort(living, {}, &Particle::id);
  return living;
}

std::vector<Particle> Simulation::vertices(float lag) const {
  const HostBodies bodies = runtimes_->find<HasVertices>().read();
  std::vector<Particle> all;
  for (uint32_t index = 0; index < bodies.positions.size(); ++index) {
    const VertexVelocity& velocity = bodies.velocities[index];
    const Part& part = compiled().springs.parts[velocity.part()];
    all.push_back(
        {.id = bodies.first_ids[part.body] + index - compiled().topology->pieces[part.body].first_vertex,
         .crowd = part.body,
         .position = glm::dvec3(bodies.positions[index].at - lag * velocity.value) + scene_->invariants.origin,
         .velocity = velocity.value,
         .radius = part.radius});
  }
  return all;
}

std::optional<uint32_t> Simulation::pick(const Ray& ray, const std::vector<uint8_t>& hidden) const {
  Array<uint8_t> flags(*backend_, params_->crowds.size);
  flags.write(std::span(hidden).first(std::min(hidden.size(), flags.size())));
  const Array<uint64_t> best(*backend_, 1);
  pick_particle(context(), clock_.count, ray, flags.data(), best.data());
  const uint64_t found = best.read().front();
  return found != 0 ? std::optional(static_cast<uint32_t>(found)) : std::nullopt;
}

std::optional<ParticleDetails> Simulation::inspect(uint32_t id) const {
  auto* on_device = reinterpret_cast<ParticleReadout*>(readout_.fit(sizeof(ParticleReadout)));
  readout_.clear();
  inspect_particle(context(), clock_.count, id, on_device);
  ParticleReadout readout{};
  backend_->download(&readout, on_device, sizeof readout);
  if (!readout.found) {
    return std::nullopt;
  }
  ParticleDetails details = details_of(readout, compiled());
  for (const OwnBehaviour* behaviour : scenario().behaviours()) {
    if ((compiled().rows[details.crowd].own_bits & scenario().bit_of(behaviour->name())) == 0) {
      continue;
    }
    for (const OwnState& state : behaviour->states()) {
      std::vector<std::byte> record(state.record);
      backend_->download(record.data(), store_->records(state.column) + size_t{readout.index} * state.record,
                         state.record);
      details.own.emplace_back(state.field, state.within(record.data()).at(0));
    }
  }
  return details;
}

std::vector<float> Simulation::coverage(const Map& layout) const {
  return runtimes_->find<HasCoverage>().coverage(layout);
}

std::vector<MapCell> Simulation::map() const { return runtimes_->find<HasMap>().map(); }

CrowdingMaps Simulation::crowding_maps() const { return runtimes_->find<KeepsLog>().maps(compiled()); }

std::vector<float> Simulation::wall_loads() const { return runtimes_->find<HasMap>().wall_loads(); }

std::vector<ArrowState> Simulation::arrows() const {
  return runtimes_->find<CommandsUnits>().arrows(compiled(), time());
}

uint32_t Simulation::most_arrows() const { return runtimes_->find<CommandsUnits>().most_arrows(); }

void Simulation::publish(Array<Bar>& arrows, float lag) const {
  runtimes_->find<CommandsUnits>().publish(arrows, time(), lag);
}

void Simulation::publish(Array<RenderVertex>& render_vertices, Shade shade, float lag) const {
  runtimes_->find<HasVertices>().publish(render_vertices, shade, lag);
}

OwnNumber Simulation::own_number(const std::string& name) const {
  const OwnState* state = scenario().own_state(name);
  if (state == nullptr) {
    return {};
  }
  OwnNumber number = state->within(store_->records(state->column));
  number.bit = scenario().bit_of(state->name);
  return number;
}

void Simulation::publish(Array<Sprite>& sprites, Shade shade, float lag, const std::string& state,
                         Array<Posture>* postures) const {
  if (sprites.size() < clock_.count) {
    sprites.resize(0);
    sprites.resize(store_->capacity());
  }
  const uint32_t* places = publish_sprites(context(), clock_.count, count() < clock_.count, sprites.data(),
                                           shade, own_number(state), lag);
  runtimes_->find<KeepsGaits>().publish(context(), sprites.data(), places,
                                        postures != nullptr ? postures->fit(sprites.size()) : nullptr, lag);
  backend_->finish();
}

void Simulation::splat(const Splatting& to, float lag, const std::string& state) const {
  splat_particles(context(), clock_.count, to, own_number(state), lag);
  backend_->finish();
}

TrailLayout Simulation::publish(Array<TrailMark>& marks, float lag) const {
  const TrailLayout layout = runtimes_->find<KeepsGaits>().publish(context(), marks, lag);
  backend_->finish();
  return layout;
}

std::optional<glm::vec4> Simulation::eyes_of(uint32_t id, float lag) const {
  return runtimes_->find<KeepsGaits>().eyes_of(context(), id, lag);
}

std::optional<Vec3> Simulation::trace_of(size_t crowd, float lag) const {
  if (const std::optional<Vec3> trace = runtimes_->find<KeepsGaits>().trace_of(context(), crowd, lag)) {
    return trace;
  }
  Summary summary;
  describe_crowds(summary);
  const std::optional<glm::dvec3> centre = summary.crowds[crowd].centroid;
  return centre ? std::optional<Vec3>(*centre - scene_->invariants.origin) : std::nullopt;
}

}  // namespace throng
