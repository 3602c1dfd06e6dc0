#include "output/frame_schedule.hpp"

namespace throng {
namespace {

/// The step at which frame 0 fell, if the frames are evenly spaced at the leg's pace.
std::optional<uint64_t> origin_of(const RunLeg& leg, std::span<const FrameMark> frames) {
  const auto origin = [&](const FrameMark& frame) {
    return leg.tempo.time_at(leg.tempo.film_at(frame.time) - static_cast<double>(frame.number) * leg.interval) /
           leg.time_step;
  };
  const double step = std::round(origin(frames.back()));
  const double margin = 1e-3 + 1e-11 * static_cast<double>(leg.first_step);
  const bool fits =
      std::abs(origin(frames.front()) - step) < margin && std::abs(origin(frames.back()) - step) < margin;
  return fits && step >= 0 ? std::optional(static_cast<uint64_t>(step)) : std::nullopt;
}

}  // namespace

std::vector<FrameMark> RunLeg::kept_of(std::vector<FrameMark> frames) const {
  std::ranges::sort(frames, {}, &FrameMark::number);
  if (frames.empty() || !follows(frames.front().time)) {
    return {};
  }
  frames.erase(std::ranges::find_if(frames, [&](const FrameMark& frame) { return !keeps(frame.time); }),
               frames.end());
  return frames;
}

FrameSchedule::FrameSchedule(const RunLeg& leg, std::span<const FrameMark> kept)
    : clock_(leg.first_step, leg.interval, leg.time_step, leg.tempo), time_step_(leg.time_step) {
  if (kept.empty()) {
    return;
  }
  const FrameMark& last = kept.back();
  if (const std::optional<uint64_t> origin = origin_of(leg, kept)) {
    clock_ = FrameClock(*origin, leg.interval, leg.time_step, leg.tempo);
    // The earlier legs may have stopped writing long before this one starts.
    const double passed =
        (leg.tempo.film_at(leg.start() - leg.time_step) - leg.tempo.film_at(last.time)) / leg.interval;
    clock_.tick(last.number + static_cast<uint64_t>(std::max(passed, 1.0)));
    while (clock_.step() < leg.first_step) {
      clock_.tick();
    }
    return;
  }
  const double due = std::min(std::ceil((last.time + leg.interval) / leg.time_step - 1e-6), 1e18);
  clock_ =
      FrameClock(std::max(leg.first_step, static_cast<uint64_t>(due)), leg.interval, leg.time_step, leg.tempo);
  first_number_ = last.number + 1;
}

}  // namespace throng
