#include "import/tracks.hpp"

#include <algorithm>
#include <stdexcept>

namespace throng {
namespace {

/// By LengthUnit.
constexpr std::array kMetresInUnit = {1.0, 0.01, 0.001};

}  // namespace

Playback::Playback(const Recording& recording, const Tracks& tracks)
    : tracks_(tracks),
      start_(recording.start),
      fps_(tracks.ticks_per_second.value_or(recording.fps.value_or(tracks.fps.value_or(0)))),
      metres_(recording.unit ? kMetresInUnit[static_cast<size_t>(*recording.unit)]
                             : tracks.metres.value_or(0)) {
  if (fps_ <= 0) {
    throw std::invalid_argument(recording.file.path + R"( has no comment such as "# framerate: 25"; set fps)");
  }
  if (metres_ <= 0) {
    throw std::invalid_argument(
        recording.file.path + R"( has no comment such as "# id frame x/m y/m"; set unit to "m", "cm" or "mm")");
  }
}

std::pair<double, double> Playback::span_of(size_t person) const {
  return {start_ + tracks_.people[person].frames.front() / fps_,
          start_ + tracks_.people[person].frames.back() / fps_};
}

glm::dvec2 Playback::position_of(size_t person, double time) const {
  const Track& track = tracks_.people[person];
  const double frame = (time - start_) * fps_;
  const size_t next = std::ranges::upper_bound(track.frames, frame) - track.frames.begin();
  if (next == 0 || next == track.frames.size()) {
    return metres_ * track.points[next == 0 ? 0 : next - 1];
  }
  return metres_ * glm::mix(track.points[next - 1], track.points[next],
                            (frame - track.frames[next - 1]) / (track.frames[next] - track.frames[next - 1]));
}

glm::dvec2 Playback::velocity_of(size_t person, double time) const {
  constexpr double kHalfWindow = 0.25;  // s
  const auto [first, last] = span_of(person);
  const double from = std::max(first, time - kHalfWindow);
  const double to = std::min(last, time + kHalfWindow);
  return (position_of(person, to) - position_of(person, from)) / std::max(to - from, 1e-9);
}

std::vector<Playback::Sighting> Playback::at(double time) const {
  std::vector<Sighting> seen;
  for (uint32_t person = 0; person < people(); ++person) {
    if (const auto [first, last] = span_of(person); time >= first && time <= last) {
      seen.push_back({person, position_of(person, time), velocity_of(person, time)});
    }
  }
  return seen;
}

}  // namespace throng
