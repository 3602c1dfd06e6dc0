// When a run of grains has NearLists. It has them while its clock has a drift, so a snapshot says so too.
#include "compile/compiled_scene.hpp"
#include "kernels/step/stepper.hpp"
#include "runtime/particle_store.hpp"
#include "sim/simulation.hpp"
#include "sim/snapshot_fit.hpp"

namespace throng {

bool Simulation::has_near_lists() const { return store_->near_lists().are_used() && clock_.drift > 0; }

uint64_t Simulation::review_steps() const {
  constexpr uint64_t kSubsteps = 512;
  return store_->near_lists().are_used() ? std::max<uint64_t>(kSubsteps / params_->substeps, 1) : UINT64_MAX;
}

void Simulation::review_near_lists() {
  const NearLists& lists = store_->near_lists();
  if (!lists.are_used() || halted()) {
    return;
  }
  // The substeps that lists must last to cost less than they save.
  const uint32_t life = backend_->on_gpu() ? 3 : 2;
  const std::vector<Ledger> ledgers = ledgers_.read();
  double releases = 0;  // in each substep
  for (const Source& source : compiled().sources) {
    releases += ledgers[source.crowd].spawned < source.count ? source.rate * params_->substep : 0;
  }
  const bool some_leave =
      params_->substeps < life &&
      std::ranges::any_of(
          ledgers,
          [&](const Ledger& ledger) { return ledger.exited > 0 && ledger.last_exit_step == clock_.step; });
  const bool would_pay =
      releases * life <= 1 && !some_leave &&
      !is_anyone_hasty(context(), lists.state, lists.leeway() / static_cast<float>(life - 1));
  if (would_pay && !has_near_lists()) {
    take_up_near_lists();
  } else if (!would_pay && has_near_lists()) {
    sort_cells();
  }
}

/// The particles must be as a sort has left them.
void Simulation::take_up_near_lists() {
  clock_.drift = store_->near_lists().leeway();
  make_near_lists(context());
}

/// Repeats the last sort, with the particles at their anchors. Returns false if there is none to repeat.
bool Simulation::restore_near_lists(const Snapshot& snapshot) {
  const NearLists& lists = store_->near_lists();
  const std::vector<Position> anchors =
      lists.are_used() ? saved_anchors(snapshot, compiled(), lists.leeway()) : std::vector<Position>();
  if (anchors.empty() && !(has_near_lists() && clock_.count == 0)) {
    return false;
  }
  store_->write_positions(anchors);
  sort_cells();
  take_up_near_lists();
  store_->write(snapshot.particles);
  return true;
}

}  // namespace throng
