#include "app/step_watch.hpp"

#include "app/signals.hpp"

namespace throng {
namespace {

constexpr double kLongStep = 0.5;  // s; a shorter one is waited for

}  // namespace

StepWatch::StepWatch(std::function<void(const Snapshot&)> give_up)
    : give_up_(std::move(give_up)), thread_([this] { watch(); }) {}

StepWatch::~StepWatch() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  closed_.notify_one();
  thread_.join();
}

/// Snapshots may take a tenth of the time of long steps, and a fiftieth of that of a ramp's many events.
bool StepWatch::needs_checkpoint(const Simulation& simulation, bool has_event) const {
  if (step_seconds_) {
    return *step_seconds_ > std::max(kLongStep, 10 * checkpoint_seconds_) ||
           (has_event && since_checkpoint_.seconds() >= 50 * checkpoint_seconds_);
  }
  // Nothing is known of the first step. Among very many particles, a plain one is quicker than a snapshot.
  constexpr uint32_t kVeryMany = 10'000'000;
  constexpr uint32_t kFewSubsteps = 16;
  const SceneView& scene = *simulation.scene();
  return simulation.count() < kVeryMany || scene.substeps() > kFewSubsteps || scene.uses(feature::kFields);
}

void StepWatch::advance(Simulation& simulation, uint64_t most) {
  // An event can change what a step costs, so its step is taken alone.
  const uint64_t before_event = simulation.after_next_event() - 1 - simulation.step();
  const uint64_t steps = std::min({most, batch_, std::max<uint64_t>(before_event, 1)});
  if (needs_checkpoint(simulation, before_event == 0)) {
    since_checkpoint_ = {};
    hold(simulation.snapshot());
    checkpoint_seconds_ = std::exchange(since_checkpoint_, {}).seconds();
  }
  const Stopwatch clock;
  try {
    simulation.advance(steps);
  } catch (...) {
    hold(std::nullopt);
    throw;
  }
  const double taken = clock.seconds();
  hold(std::nullopt);
  seconds_ += taken;
  step_seconds_ = taken / static_cast<double>(steps);
  batch_ = static_cast<uint64_t>(std::clamp(0.1 / *step_seconds_, 1.0, 2.0 * static_cast<double>(batch_)));
}

void StepWatch::hold(std::optional<Snapshot> checkpoint) {
  const std::scoped_lock lock(mutex_);
  checkpoint_ = std::move(checkpoint);
}

void StepWatch::watch() {
  Stopwatch since_interrupt;
  std::unique_lock lock(mutex_);
  while (!closed_.wait_for(lock, std::chrono::milliseconds(50), [this] { return closing_; })) {
    if (!is_interrupted()) {
      since_interrupt = {};
    } else if (checkpoint_ && since_interrupt.seconds() > kLongStep) {
      give_up_(*checkpoint_);
    }
  }
}

}  // namespace throng
