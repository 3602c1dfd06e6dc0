// When an output's frames fall, and how those of a resumed run go on from the earlier ones.
#pragma once

#include "sim/frame.hpp"

namespace throng {

/// A frame that is on disk.
struct FrameMark {
  uint64_t number;
  double time;  ///< s
};

/// The part of a run that one start of the program covers: all of it, unless it is resumed.
struct RunLeg {
  uint64_t first_step = 0;
  double time_step = 1;  ///< s
  double interval = 1;   ///< simulated seconds between frames
  bool goes_on = true;   ///< else it replaces whatever an earlier leg has written
  Tempo tempo = {};

  static RunLeg of(const Simulation& simulation, double interval) {
    return {simulation.step(), simulation.scenario().settings().time_step, interval};
  }
  /// For the frames of a film, which follow the view's slow motion.
  static RunLeg of_film(const Simulation& simulation, double interval) {
    return {simulation.step(), simulation.scenario().settings().time_step, interval, true,
            Tempo(simulation.scenario().settings().view)};
  }

  [[nodiscard]] double start() const { return static_cast<double>(first_step) * time_step; }
  /// Whether an output that begins at this time is that of an earlier leg. Any other is replaced.
  [[nodiscard]] bool follows(double time) const { return goes_on && time < start() - margin(); }
  /// Whether a frame of an earlier leg stays. Later ones show a future that this leg writes anew.
  [[nodiscard]] bool keeps(double time) const { return time <= start() + margin(); }
  /// Those of an output's frames that stay, in order.
  [[nodiscard]] std::vector<FrameMark> kept_of(std::vector<FrameMark> frames) const;

 private:
  /// Times are read back from text of twelve digits.
  [[nodiscard]] double margin() const { return 1e-6 * time_step + 1e-11 * start(); }
};

/// Numbers and times an output's frames, and says at which step the next is due.
class FrameSchedule {
 public:
  /// With no `kept` frames, frame 0 is at the leg's start. Frames that go on at the same pace get the numbers
  /// and the times that they would have in an unbroken run.
  explicit FrameSchedule(const RunLeg& leg, std::span<const FrameMark> kept = {});

  /// The first step that is not before the next frame.
  [[nodiscard]] uint64_t step() const { return clock_.step(); }
  /// Seconds by which that step is past the frame.
  [[nodiscard]] double lag() const { return clock_.lag(); }
  [[nodiscard]] FrameMark next() const {
    return {first_number_ + clock_.frame(), static_cast<double>(step()) * time_step_ - lag()};
  }
  void tick(uint64_t frames = 1) { clock_.tick(frames); }

 private:
  FrameClock clock_;
  double time_step_;
  uint64_t first_number_ = 0;
};

}  // namespace throng
