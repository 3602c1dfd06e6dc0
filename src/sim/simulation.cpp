// Starting, stepping and editing a run. inspection.cpp holds what only looks at it.
#include "sim/simulation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "kernels/cpu/host_limits.hpp"
#include "params/problems.hpp"
#include "params/progress.hpp"
#include "scene/events.hpp"
#include "sim/recorded_measures.hpp"

namespace throng {
namespace {

constexpr size_t kMostFieldBytes = size_t{4} << 30U;

Cadence cadence_of(const Tables& tables) {
  const auto steps_in = [&](double seconds) {
    return std::max<uint64_t>(tables.scenario.settings().step_at(seconds), 1);
  };
  Cadence cadence;
  cadence.round = tables.uses(feature::kCombat) ? steps_in(kRoundSeconds) : 0;
  cadence.survey =
      tables.uses(feature::kWalk) || !tables.places->tallies.empty() ? steps_in(kSurveySeconds) : 0;
  cadence.review = tables.uses(feature::kWalk) ? kSurveysPerReview * cadence.survey : 0;
  cadence.areas = tables.places->has_areas;
  cadence.queues = tables.routes.weighs_queues;
  return cadence;
}

/// Whether its path is that of the crowds, of a whole one, or of one's count or spawn.
bool may_add_particles(const Event& event) {
  std::vector<std::string> keys;
  std::istringstream path(event.set);
  for (std::string key; std::getline(path, key, '.');) {
    keys.push_back(key);
  }
  if (keys.empty() || keys[0] != "crowds") {
    return false;
  }
  return keys.size() <= 2 ? !event.to.is_null() : keys[2] == "count" || keys[2] == "spawn";
}

/// The wait before each of a crowd's legs, and after its last.
std::vector<Distribution> waits_of(const Tables& tables, uint32_t crowd) {
  const CrowdRow& row = tables.rows[crowd];
  std::vector<Distribution> waits = {row.walk.delay};
  std::ranges::transform(std::span(tables.routes.legs).subspan(row.first_leg, row.leg_count),
                         std::back_inserter(waits), &Leg::wait);
  return waits;
}

/// Where one leg of a walk leads, in words.
std::string destination_of(const Walk& walk, size_t leg) {
  return leg < walk.route.size()
             ? fmt::format("the waypoint \"{}\"", fmt::join(walk.route[leg].zones, "\" or \""))
             : "their goal";
}

/// The crowds whose ways an edit has changed; kNone stands for all.
std::vector<uint32_t> crowds_to_reroute(const Tables& earlier, const Tables& tables,
                                        const std::vector<uint32_t>& matches) {
  if (earlier.scenario.floor() != tables.scenario.floor() || earlier.ground != tables.ground) {
    return {kNone};
  }
  std::vector<uint32_t> crowds;
  for (size_t old = 0; old < matches.size(); ++old) {
    if (matches[old] != kNone &&
        earlier.routes.hash_for(earlier.rows[old]) != tables.routes.hash_for(tables.rows[matches[old]])) {
      crowds.push_back(matches[old]);
    }
  }
  return crowds;
}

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

double gibibytes(size_t bytes) { return static_cast<double>(bytes) / (1U << 30U); }

}  // namespace

Simulation::Simulation(const Scenario& scenario, std::shared_ptr<Backend> backend)
    : backend_(std::move(backend)) {
  restart(scenario);
}

Simulation::Simulation(const Snapshot& snapshot, std::shared_ptr<Backend> backend)
    : backend_(std::move(backend)) {
  restore(snapshot);
}

void Simulation::restart(const Scenario& scenario) {
  Progress::report("Laying out the ground", 0.1);
  change_to(std::make_shared<const Tables>(scenario, Heritage::of(scenario), tables_.get()), true);
}

void Simulation::restore(const Snapshot& snapshot) {
  auto tables = std::make_shared<const Tables>(snapshot.scenario, snapshot.heritage, tables_.get());
  check_memory(*tables);
  if (!snapshot.fits(*tables)) {
    throw InputError(snapshot.scenario.file().string(), "",
                     "the snapshot is damaged: its state does not fit its scenario");
  }
  tables_ = std::move(tables);
  bodies_.restore(*tables_, snapshot.bodies);
  clock_ = snapshot.clock;
  events_done_ = snapshot.events_done;
  warnings_ = snapshot.warnings;
  tallies_.reset(snapshot.tallies);
  ledgers_.assign(snapshot.ledgers);
  turnstiles_.assign(carried_over(snapshot.turnstiles, *tables_->places, *tables_->places));
  queues_.assign(snapshot.queues);
  map_.assign(snapshot.map);
  install(clock_.count);
  store_.write(snapshot.particles);
  device_tables_.derive(*tables_, params_);
  backend_->run(Repin{}, params_.springs.homes.size);
  stepper().resort();
}

void Simulation::apply(const std::vector<Edit>& edits) {
  apply_due_events();
  apply_now(edits);
}

void Simulation::apply_now(const std::vector<Edit>& edits) {
  const Scenario edited = scenario().edited_live(edits);
  change_to(std::make_shared<const Tables>(edited, inherited_by(edited.settings(), *tables_), tables_.get()),
            false);
}

void Simulation::change_to(std::shared_ptr<const Tables> tables, bool afresh) {
  check_memory(*tables);
  Progress::report("Placing the crowds", 0.2);
  const bool same_bodies = !afresh && tables_->weave.value == tables->weave.value;
  const PopulationChange change = plan_population(
      afresh ? nullptr : tables_.get(), *tables, ledgers_.read(), afresh ? 0 : clock_.next_id,
      [&] { return store_.read(clock_.count); },
      [&] { return same_bodies ? bodies_.read().positions : std::vector<VertexPosition>(); });

  // Nothing below is refused.
  if (afresh) {
    tables_.reset();
    clock_ = {};
    events_done_ = 0;
    warnings_.clear();
    tallies_.reset({});
    queues_.clear();
    map_.clear();
  }
  const std::vector<uint32_t> rerouted =
      afresh ? std::vector<uint32_t>() : crowds_to_reroute(*tables_, *tables, change.matches);
  turnstiles_.assign(afresh ? tables->places->turnstiles
                            : carried_over(turnstiles_.read(), *tables_->places, *tables->places));
  if (tables_ && (tables_->params.map.size != tables->params.map.size ||
                  tables_->params.map.origin != tables->params.map.origin)) {
    map_.clear();
  }
  const std::shared_ptr<const Tables> earlier = std::exchange(tables_, std::move(tables));
  const uint32_t kept = change.kept ? change.kept->count : clock_.count;
  const auto added = static_cast<uint32_t>(change.added.positions.size());
  clock_ = {.step = clock_.step, .count = kept + added, .next_id = change.next_id, .any_left = clock_.any_left};
  bodies_.change(earlier.get(), *tables_, clock_.next_id);
  ledgers_.assign(change.ledgers);
  install(std::max(clock_.count, change.kept || afresh ? 0 : store_.capacity()));
  if (change.kept) {
    store_.write(*change.kept);
  }
  store_.append(kept, change.added.positions, change.added.velocities);
  std::ranges::for_each(change.added.warnings, [&](const std::string& warning) { warn(warning); });

  const bool fields_changed = device_tables_.derive(*tables_, params_);
  if (fields_changed) {
    queues_.clear();
  }
  backend_->run(Refit{}, clock_.count);
  std::ranges::for_each(rerouted, [&](uint32_t crowd) { backend_->run(Reroute{crowd}, clock_.count); });
  backend_->run(Repin{}, params_.springs.homes.size);
  stepper().resort();
  if (afresh) {
    stepper().listen();
  } else {
    restart_waits(*earlier, change.matches);
  }
  if (!tables_->routes.goals.empty() && (fields_changed || afresh || !rerouted.empty() || added > 0 ||
                                         tables_->sites.inputs != earlier->sites.inputs)) {
    report_lost();
  }
}

size_t Simulation::bytes_needed(const Tables& tables) {
  const SimParams& params = tables.params;
  return tables.planned * ParticleStore::bytes_per_particle(params) + BodyStore::bytes_needed(tables) +
         tables.beacons.gains.size() * kGainRows * kGainColumns * sizeof(float) +
         2 * sizeof(uint32_t) * params.grid.cell_count +
         tables.rows.size() * tables.rows.size() * sizeof(PairRow) +
         sizeof(MapCell) * params.map.size.x * params.map.size.y + DeviceTables::field_bytes(tables);
}

void Simulation::check_memory(const Tables& tables) const {
  const std::string file = tables.scenario.file().string();
  if (const size_t bytes = DeviceTables::field_bytes(tables); bytes > kMostFieldBytes) {
    throw InputError(
        file, "world",
        fmt::format("navigation fields for {} goals would take {:.1f} GiB, and the limit is {:.0f} GiB: "
                    "use fewer goals, or less wall and ground",
                    tables.routes.goals.size(), gibibytes(bytes), gibibytes(kMostFieldBytes)));
  }
  // Spawning and results take about as much again on the host, which for the CPU is the same memory.
  const size_t needed = bytes_needed(tables) * (backend_->on_gpu() ? 1 : 2);
  const size_t held = tables_ ? bytes_needed(*tables_) : 0;
  if (bytes_needed(tables) <= held) {
    return;
  }
  const auto require = [&](size_t bytes, size_t room, const char* holder) {
    if (bytes > room) {
      throw MemoryRefusal(file, "crowds",
                          fmt::format("{} particles would take {:.1f} GiB, and {} {:.1f} GiB", tables.planned,
                                      gibibytes(bytes), holder, gibibytes(room)));
    }
  };
  constexpr const char* kHost = "the computer lets Throng use";
  if (backend_->on_gpu()) {
    require(needed, backend_->room() + held, "the GPU has");
    require(tables.planned * ParticleStore::bytes_per_particle(tables.params), usable_memory(), kHost);
  } else {
    require(needed, backend_->room(), kHost);
  }
}

/// Brings the back end in line with `tables_` and `clock_`.
void Simulation::install(uint32_t capacity) {
  const Settings& settings = scenario().settings();
  params_ = device_tables_.upload(*tables_);
  cadence_ = cadence_of(*tables_);
  params_.round_seconds = static_cast<float>(static_cast<double>(cadence_.round) * settings.time_step);
  params_.review_seconds = static_cast<float>(static_cast<double>(cadence_.review) * settings.time_step);
  params_.stuck_reviews =
      cadence_.review > 0 ? static_cast<uint32_t>(std::ceil(settings.world.stall_time / params_.review_seconds))
                          : 0;

  const Kept<std::vector<RecordingFigures>> measured = recordings_;
  const Json& document = scenario().document();
  recordings_.renew(
      &measured,
      settings.recordings.empty()
          ? ""
          : Json{document["recordings"], document.value("measures", Json()), settings.time_step}.dump(),
      [&] { return measure_recordings(*tables_, cadence_.survey); });

  queues_.resize(tables_->routes.weighs_queues ? tables_->routes.goals.size() : 0);
  map_.resize(static_cast<size_t>(params_.map.size.x) * params_.map.size.y);
  device_clock_.write({&clock_, 1});
  params_.marks.turnstiles = turnstiles_.span();
  params_.marks.tallies = tallies_.track(tables_->places->tallies, clock_.step);
  params_.queues = queues_.span();
  params_.map.cells = map_.data();
  params_.clock = device_clock_.data();
  params_.ledgers = ledgers_.data();
  bind(capacity);
}

void Simulation::bind(uint32_t capacity) {
  const Settings& settings = scenario().settings();
  params_.may_empty = params_.may_stall = true;
  for (const Event& event : settings.events) {
    if (next_step_of(event, settings, events_done_) != UINT64_MAX && event.at <= settings.duration) {
      params_.may_stall = false;
      params_.may_empty = params_.may_empty && !may_add_particles(event);
    }
  }
  store_.reserve(capacity, params_);
  bodies_.bind(store_.capacity(), params_);
  backend_->set_params(params_);
}

void Simulation::advance(uint64_t steps) {
  const uint64_t end = clock_.step + std::min(steps, UINT64_MAX - clock_.step);
  while (clock_.step < end && !halted()) {
    apply_due_events();
    // A batch ends at the next event, and before the log of tallies is full.
    constexpr uint64_t kLongestBatch = 2000;
    const uint64_t batch =
        std::min({end - clock_.step, kLongestBatch,
                  cadence_.survey > 0 ? (TallyLog::kRows - 1) * cadence_.survey : kLongestBatch});
    take_steps(std::min(batch, next_event_step(scenario().settings(), clock_.step + 1) - clock_.step));
  }
}

uint64_t Simulation::after_next_event() const {
  return std::min(next_event_step(scenario().settings(), clock_.step), UINT64_MAX - 1) + 1;
}

void Simulation::apply_due_events() {
  if (events_done_ > clock_.step) {
    return;
  }
  events_done_ = clock_.step + 1;
  std::vector<Event> due;
  std::ranges::copy_if(scenario().settings().events, std::back_inserter(due), [&](const Event& event) {
    return next_step_of(event, scenario().settings(), clock_.step) == clock_.step;
  });
  for (const Event& event : due) {
    try {
      apply_now({edit_of(event, scenario(), clock_.step)});
    } catch (const InputError& error) {
      warn(fmt::format("the event at {:g} s was skipped: {}", time(), error.what()));
      bind(store_.capacity());
    }
  }
}

void Simulation::take_steps(uint64_t steps) {
  if (!tables_->sources.empty()) {
    const std::vector<Ledger> ledgers = ledgers_.read();
    double needed = clock_.count;
    for (const Source& source : tables_->sources) {
      const Ledger& ledger = ledgers[source.crowd];
      const double due =
          std::min(ledger.owed + 1.001 * source.rate * static_cast<double>(steps + 1) * params_.time_step + 2,
                   static_cast<double>(steps) * params_.substeps * most_per_substep(source, params_.substep));
      needed += std::min<double>(source.count - std::min(source.count, ledger.spawned),
                                 source.rate > 0 ? due : source.count);
    }
    if (needed > store_.capacity()) {
      bind(static_cast<uint32_t>(std::min<double>(1.25 * needed + 1, INT32_MAX)));
    }
  }
  stepper().advance(clock_.step, clock_.step + steps, cadence_,
                    [&](uint64_t step) { tallies_.note(step, step / cadence_.survey); });
  clock_ = device_clock_.read().front();
  tallies_.collect(clock_.step);
  if (halted()) {
    // The rest of the batch has sorted nothing, and so emptied the grid.
    bind(store_.capacity());
    stepper().resort();
  }
}

void Simulation::restart_waits(const Tables& earlier, const std::vector<uint32_t>& matches) {
  for (uint32_t old = 0; old < matches.size(); ++old) {
    if (matches[old] == kNone || tables_->rows[matches[old]].leg_count == 0) {
      continue;
    }
    const std::vector<Distribution> before = waits_of(earlier, old);
    const std::vector<Distribution> after = waits_of(*tables_, matches[old]);
    for (uint32_t wait = 0; wait < std::min(before.size(), after.size()); ++wait) {
      backend_->run(RestartWait{matches[old], 2 * wait}, before[wait] == after[wait] ? 0 : clock_.count);
    }
  }
}

void Simulation::report_lost() {
  backend_->run(TrackProgress{false}, clock_.count);
  const Array<uint32_t> people(*backend_, params_.legs.size);
  const Array<uint32_t> spots(*backend_, params_.legs.size);
  backend_->run(FindLost{people.data(), false}, clock_.count);
  backend_->run(FindLost{spots.data(), true}, params_.sites.size);
  const std::vector<uint32_t> lost_people = people.read();
  const std::vector<uint32_t> lost_spots = spots.read();
  const std::string when = clock_.step > 0 ? fmt::format(" from {:g} s on", time()) : "";
  for (uint32_t index = 0; index < tables_->rows.size(); ++index) {
    const Crowd& crowd = scenario().settings().crowds[index];
    const CrowdRow& row = tables_->rows[index];
    for (uint32_t leg = 0; leg < row.leg_count; ++leg) {
      if (const uint32_t lost = lost_people[row.first_leg + leg]; lost > 0) {
        warn(fmt::format("{} of the crowd \"{}\" cannot reach {}{}: it is unreachable from where they stand",
                         lost, crowd.name, destination_of(crowd.walk, leg), when));
      }
      if (const uint32_t lost = lost_spots[row.first_leg + leg]; lost > 0) {
        warn(fmt::format("{} of the crowd \"{}\" is unreachable{} from {} of the {} spots where it appears",
                         leg < crowd.walk.route.size() ? destination_of(crowd.walk, leg) : "the goal",
                         crowd.name, when, lost,
                         std::ranges::find(tables_->sources, index, &Source::crowd)->site_count));
      }
    }
  }
}

void Simulation::warn(const std::string& warning) {
  constexpr size_t kMostWarnings = 100;
  if (warnings_.size() < kMostWarnings && std::ranges::find(warnings_, warning) == warnings_.end()) {
    warnings_.push_back(warning);
  }
}

}  // namespace throng
