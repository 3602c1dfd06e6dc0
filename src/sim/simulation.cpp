// Starting, stepping and editing a run. inspection.cpp and columns.cpp hold what only looks at it,
// and interventions.cpp what a script does to single particles.
#include "sim/simulation.hpp"

#include "base/problems.hpp"
#include "base/progress.hpp"
#include "kernels/backend/cpu/host_limits.hpp"
#include "kernels/step/stepper.hpp"
#include "runtime/interfaces.hpp"
#include "runtime/relocation.hpp"
#include "runtime/runtimes.hpp"
#include "scenario/events.hpp"
#include "sim/event_queue.hpp"
#include "sim/population.hpp"
#include "sim/retuning.hpp"
#include "sim/snapshot_fit.hpp"

namespace throng {

namespace {

constexpr size_t kMostFieldBytes = size_t{4} << 30U;

double gibibytes(size_t bytes) { return static_cast<double>(bytes) / (1U << 30U); }

/// Whether particles that were sorted for one scene are sorted for the other too.
bool has_same_order(const CompiledScene& a, const CompiledScene& b) {
  const Grid& grid = a.params.grid;
  const auto room_taken = [](const CrowdRow& row) { return std::tie(row.radius, row.contact.enabled); };
  return a.params.features == b.params.features && a.params.lists.substeps == b.params.lists.substeps &&
         a.skin == b.skin && (a.skin == 0 || std::ranges::equal(a.rows, b.rows, {}, room_taken, room_taken)) &&
         a.places.value == b.places.value && grid.level_count == b.params.grid.level_count &&
         std::ranges::equal(grid.levels, b.params.grid.levels) &&
         std::ranges::equal(a.rows, b.rows, {}, &CrowdRow::level, &CrowdRow::level);
}

/// Whether contact lists that were made for one scene hold for the other too, given the same order.
bool has_same_lists(const CompiledScene& a, const CompiledScene& b) {
  return !b.uses(feature::kAgenda) && a.params.decisions == b.params.decisions &&
         a.params.speed_cap == b.params.speed_cap && a.params.largest_radius == b.params.largest_radius &&
         std::ranges::equal(a.rows, b.rows, {}, &CrowdRow::radius, &CrowdRow::radius);
}

}  // namespace

Simulation::Simulation(std::shared_ptr<Backend> backend)
    : backend_(std::move(backend)),
      params_(std::make_unique<SimParams>()),
      events_(std::make_unique<EventQueue>()),
      store_(std::make_unique<ParticleStore>(*backend_)),
      runtimes_(std::make_unique<Runtimes>(*backend_)) {}

Simulation::Simulation(const Scenario& scenario, std::shared_ptr<Backend> backend)
    : Simulation(std::move(backend)) {
  restart(scenario);
}

Simulation::Simulation(const Snapshot& snapshot, std::shared_ptr<Backend> backend)
    : Simulation(std::move(backend)) {
  restore(snapshot);
}

Simulation::~Simulation() = default;

const CompiledScene& Simulation::compiled() const { return static_cast<const CompiledScene&>(*scene_); }

StepContext Simulation::context() const {
  return {*backend_, *params_, store_->capacity(), clock_.step,
          has_near_lists() ? store_->near_lists() : NearLists()};
}

void Simulation::restart(const Scenario& scenario) {
  Progress::report("Laying out the ground", 0.1);
  change_to(std::make_shared<const CompiledScene>(scenario, RunInvariants::of(scenario),
                                                  scene_ ? &compiled() : nullptr),
            true);
}

void Simulation::check_start(const Scenario& start) const {
  static_cast<void>(CompiledScene(start, RunInvariants::of(start), &compiled()));
}

void Simulation::restore(const Snapshot& snapshot) {
  RunInvariants invariants = snapshot.invariants;
  invariants.step = snapshot.clock.step;
  const auto scene = std::make_shared<const CompiledScene>(snapshot.scenario, std::move(invariants),
                                                           scene_ ? &compiled() : nullptr);
  check_memory(*scene);
  prepare_behaviours(scene->scenario);
  check_that_it_fits(snapshot, *scene);
  if (snapshot.parts.get<DeckPlace>("decks") != places_of_decks(scene->scenario.building().get())) {
    restore(laid_out_anew(snapshot, *scene));
    return;
  }

  scene_ = scene;
  clock_ = snapshot.clock;
  events_done_ = snapshot.events_done;
  *events_ = EventQueue(scenario().settings(), std::max(events_done_, clock_.step));
  warnings_ = snapshot.warnings;
  ledgers_.assign(snapshot.parts.get<Ledger>("ledgers"));
  for (const auto& runtime : *runtimes_) {
    runtime->restore(*scene, snapshot.parts);
  }
  install(clock_.count);
  store_->write(snapshot.particles);
  for (const auto& runtime : *runtimes_) {
    runtime->derive(*scene, context());
  }
  // A sort would change the order, and with it the rounding of sums.
  if (const std::vector<uint32_t> cells = saved_cells(snapshot, *scene); !cells.empty()) {
    store_->write_cells(cells);
    forget_lists(context());
  } else if (!restore_near_lists(snapshot)) {
    sort_cells();
  }
}

void Simulation::apply(const std::vector<Edit>& edits) {
  apply_due_events();
  change_to(scenario().edited_live(edits));
}

void Simulation::keep_log() {
  runtimes_->find<KeepsLog>().open();
  install(store_->capacity());
  runtimes_->find<KeepsLog>().survey_floor(compiled(), context());
}

void Simulation::watch(const View& view) {
  // A multitude in the plain view has no use for gaits that would repay their memory.
  constexpr uint64_t kMultitude = 500'000;
  const Watch wanted{watching().gaits || scene_->planned <= kMultitude || is_lit(view, scenario().settings()),
                     view.trails};
  if (wanted != watching()) {
    runtimes_->find<KeepsGaits>().watch(wanted);
    install(store_->capacity());
  }
}

Watch Simulation::watching() const { return runtimes_->find<KeepsGaits>().watching(); }

void Simulation::reload_behaviours() {
  if (!scenario().has_latest_behaviours()) {
    change_to(scenario().with_latest_behaviours());
  }
}

void Simulation::change_to(const Scenario& edited) {
  RunInvariants invariants = invariants_for(edited.settings(), compiled());
  invariants.step = clock_.step;
  change_to(std::make_shared<const CompiledScene>(edited, std::move(invariants), &compiled()), false);
}

void Simulation::change_to(std::shared_ptr<const CompiledScene> scene, bool afresh) {
  check_memory(*scene);
  prepare_behaviours(scene->scenario);
  Progress::report("Placing the crowds", 0.2);
  const auto earlier = afresh ? nullptr : std::static_pointer_cast<const CompiledScene>(scene_);
  const bool same_bodies = earlier && earlier->topology.value == scene->topology.value;
  const PopulationChange population = plan_population(
      earlier.get(), *scene, ledgers_.read(), afresh ? 0 : clock_.next_id,
      [&] { return store_->read(clock_.count); },
      [&] {
        return same_bodies ? runtimes_->find<HasVertices>().read().positions : std::vector<VertexPosition>();
      });

  // Nothing below is refused.
  scene_ = std::move(scene);
  if (afresh) {
    clock_ = {};
    events_done_ = 0;
    warnings_.clear();
  }
  if (afresh || !events_->holds_for(scenario().settings())) {
    *events_ = EventQueue(scenario().settings(), events_done_);
  }
  const uint32_t kept = population.kept ? population.kept->count : clock_.count;
  const auto added = static_cast<uint32_t>(population.added.positions.size());
  const bool stays_sorted =
      earlier && !halted() && !population.kept && added == 0 && has_same_order(*earlier, compiled());
  const SceneChange change{earlier.get(), compiled(), population.matches, added > 0,
                           [this](const std::string& warning) { warn(warning); }};
  std::ranges::for_each(population.added.warnings, change.warn);
  clock_ = {.step = clock_.step,
            .count = kept + added,
            .next_id = population.next_id,
            .drift = clock_.drift,
            .any_left = clock_.any_left};
  ledgers_.assign(population.ledgers);
  for (const auto& runtime : *runtimes_) {
    runtime->carry_over(change, clock_.next_id);
  }

  install(std::max(clock_.count, population.kept || afresh ? 0 : store_->capacity()));
  if (population.kept) {
    store_->write(*population.kept);
  }
  store_->append(kept, population.added.positions, population.added.velocities);
  for (const auto& runtime : *runtimes_) {
    runtime->derive(compiled(), context());
  }
  redraw_traits(context());
  if (!stays_sorted) {
    sort_cells();
    review_near_lists();
  } else if (!has_same_lists(*earlier, compiled())) {
    forget_lists(context());
  }
  for (const auto& runtime : *runtimes_) {
    runtime->settle(change, context());
  }
}

size_t Simulation::bytes_needed(const SceneView& scene) {
  return scene.planned * ParticleStore::bytes_per_particle(scene.features()) +
         2 * sizeof(uint32_t) * scene.grid().cell_count +
         Runtimes::bytes_needed(static_cast<const CompiledScene&>(scene));
}

void Simulation::check_memory(const CompiledScene& scene) const {
  const std::string file = scene.scenario.file().string();
  if (const size_t bytes = scene.fields->bytes(); bytes > kMostFieldBytes) {
    throw InputError(
        file, "world",
        fmt::format("navigation fields for {} goals would take {:.1f} GiB, and the limit is {:.0f} GiB: "
                    "use fewer goals, or less wall and ground",
                    scene.routes.goals.size(), gibibytes(bytes), gibibytes(kMostFieldBytes)));
  }
  // Spawning and results take about as much again on the host, which for the CPU is the same memory.
  const size_t lists = scene.skin > 0 ? scene.planned * NearLists::kBytesEach : 0;
  const size_t needed = (backend_->on_gpu() ? 1 : 2) * bytes_needed(scene) + lists;
  const size_t held = scene_ ? bytes_needed(*scene_) : 0;
  if (bytes_needed(scene) <= held) {
    return;
  }
  const auto require = [&](size_t bytes, size_t room, const char* holder) {
    if (bytes > room) {
      throw MemoryRefusal(file, "crowds",
                          fmt::format("{} particles would take {:.1f} GiB, and {} {:.1f} GiB", scene.planned,
                                      gibibytes(bytes), holder, gibibytes(room)));
    }
  };
  constexpr const char* kHost = "the computer lets Throng use";
  if (backend_->on_gpu()) {
    require(needed, backend_->room() + held, "the GPU has");
    require(scene.planned * ParticleStore::bytes_per_particle(scene.params.features), usable_memory(), kHost);
  } else {
    require(needed, backend_->room(), kHost);
  }
}

void Simulation::prepare_behaviours(const Scenario& scenario) const {
  for (const OwnBehaviour* behaviour : scenario.behaviours()) {
    if (backend_->on_gpu()) {
      behaviour->prepare_for(backend_->architecture());
    }
  }
}

/// Brings the back end in line with `scene_` and `clock_`.
void Simulation::install(uint32_t capacity) {
  clock_.decides = compiled().params.decisions.is_due(clock_.step, 0);
  device_clock_.write({&clock_, 1});
  ranking_.forget();
  *params_ = compiled().params;
  params_->clock = device_clock_.data();
  params_->ledgers = ledgers_.data();
  schedule_ = {};
  for (const auto& runtime : *runtimes_) {
    runtime->upload(compiled(), clock_.step, *params_);
  }
  bind(capacity);
  for (const auto& runtime : *runtimes_) {
    runtime->schedule(compiled(), schedule_);
  }
}

/// Makes room for so many particles, and hands the params to the back end.
void Simulation::bind(uint32_t capacity) {
  params_->may_stall = !events_->any_from(events_done_);
  params_->may_empty = !events_->may_add_particles_from(events_done_);
  store_->reserve(capacity, columns_of(scenario().behaviours()), *params_);
  store_->reserve_near_lists(compiled().skin);
  for (const auto& runtime : *runtimes_) {
    runtime->reserve(store_->capacity(), *params_);
  }
  backend_->set_params(*params_);
}

void Simulation::advance(uint64_t steps) {
  const uint64_t end = clock_.step + std::min(steps, UINT64_MAX - clock_.step);
  while (clock_.step < end && !halted()) {
    apply_due_events();
    constexpr uint64_t kLongestBatch = 2000;
    uint64_t batch = std::min({end - clock_.step, kLongestBatch, events_->next_step() - clock_.step,
                               std::max(compiled().ways_hold_until, clock_.step + 1) - clock_.step});
    for (const auto& runtime : *runtimes_) {
      batch = std::min(batch, runtime->longest_batch(compiled()));
    }
    take_steps(std::min(batch, review_steps() - clock_.step % review_steps()));
    if (clock_.step % review_steps() == 0) {
      review_near_lists();
    }
    if (clock_.step >= compiled().ways_hold_until && !halted()) {
      change_to(Scenario(scenario()));
    }
  }
}

uint64_t Simulation::after_next_event() const { return std::min(events_->next_step(), UINT64_MAX - 1) + 1; }

void Simulation::apply_due_events() {
  if (events_done_ > clock_.step) {
    return;
  }
  events_done_ = clock_.step + 1;
  const std::vector<Event> due = events_->take(clock_.step);
  for (size_t next = 0; next < due.size();) {
    if (const size_t applied = apply_together(std::span(due).subspan(next)); applied > 0) {
      next += applied;
      continue;
    }
    try {
      change_to(scenario().edited_live({edit_of(due[next], scenario(), clock_.step)}));
    } catch (const InputError& error) {
      warn(fmt::format("the event at {:g} s was skipped: {}", time(), error.what()));
      bind(store_->capacity());
    }
    ++next;
  }
}

/// Applies as many of the first events as only retune crowds, and returns how many those were.
size_t Simulation::apply_together(std::span<const Event> events) {
  if (events.size() < 2) {
    return 0;
  }
  Retuning retuning(scenario());
  size_t count = 0;
  try {
    while (count < events.size() && retuning.admit(retuning.result().edited_live(
                                        {edit_of(events[count], retuning.result(), clock_.step)}))) {
      ++count;
    }
    if (count > 0) {
      change_to(retuning.result());
    }
    return count;
  } catch (const InputError&) {
    return 0;  // one at a time, they show which is at fault
  }
}

void Simulation::take_steps(uint64_t steps) {
  const StepContext before = context();
  double needed = clock_.count;
  for (const auto& runtime : *runtimes_) {
    runtime->begin_batch(clock_);
    needed += runtime->most_added({compiled(), before, clock_, *store_}, steps);
  }
  if (needed > store_->capacity()) {
    bind(static_cast<uint32_t>(std::min<double>(1.25 * needed + 1, INT32_MAX)));
  }
  advance_steps(schedule_, context(), clock_.step + steps);
  clock_ = device_clock_.read().front();
  ranking_.forget();
  for (const auto& runtime : *runtimes_) {
    runtime->end_batch(clock_.step);
  }
  if (halted()) {
    // The rest of the batch has sorted nothing, and so emptied the grid.
    bind(store_->capacity());
    if (before.near.are_used()) {
      recover_grains(context());
    }
    sort_cells();
  }
}

void Simulation::sort_cells() {
  sort_again(context());
  clock_.drift = 0;
  clock_.is_in_next = false;
}

void Simulation::warn(const std::string& warning) {
  constexpr size_t kMostWarnings = 100;
  if (warnings_.size() < kMostWarnings && std::ranges::find(warnings_, warning) == warnings_.end()) {
    warnings_.push_back(warning);
  }
}

}  // namespace throng
