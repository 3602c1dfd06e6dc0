#include "scene/tracks.hpp"

#include <fmt/format.h>

#include <map>
#include <regex>
#include <set>
#include <span>

#include "params/problems.hpp"
#include "scene/text_lines.hpp"

namespace throng {

Tracks read_tracks(const std::string& text, const std::string& file) {
  const TextLines source(text, file, '#');
  Tracks tracks;
  const std::regex rate(R"(frame ?rate\D{0,20}(\d{1,6}([.,]\d{1,9})?))");
  const std::regex unit_of_x(R"(\bx ?(?:[/\[(]|in )(cm|m)\b)");
  const std::regex unit_in_prose(R"(\bin (cm|m)\b)");
  std::set<LengthUnit> units_in_prose;
  const auto unit_named = [](const std::smatch& match) {
    return match[1] == "cm" ? LengthUnit::cm : LengthUnit::m;
  };
  for (const std::string& comment :
       std::span(source.comments).first(std::min<size_t>(source.comments.size(), 100))) {
    const std::string words = lower_case(comment.substr(0, 500));
    if (std::smatch match; !tracks.fps && std::regex_search(words, match, rate)) {
      tracks.fps = number_in(match[1], true);
    }
    if (std::smatch match; std::regex_search(words, match, unit_of_x)) {
      tracks.unit = unit_named(match);
    } else if (std::regex_search(words, match, unit_in_prose)) {
      units_in_prose.insert(unit_named(match));
    }
  }
  if (!tracks.unit && units_in_prose.size() == 1) {
    tracks.unit = *units_in_prose.begin();
  }
  std::map<double, std::map<double, glm::dvec2>> by_id;
  double first_frame = HUGE_VAL;
  for (const TextLine& line : source.lines) {
    if (&line == source.lines.data() && lower_case(line.words[0]).ends_with("id")) {
      continue;
    }
    // The last line is as long as the one before it, or the file was cut short.
    const size_t least = &line == source.lines.data() ? 4 : std::clamp<size_t>((&line - 1)->words.size(), 4, 5);
    const std::vector<double> values = source.numbers(
        {line.number,
         {line.words.begin(),
          line.words.begin() + static_cast<std::ptrdiff_t>(std::min<size_t>(line.words.size(), 5))}},
        &line == &source.lines.back() ? least : 4, 5,
        least > 4 ? "id, frame, x, y and z" : "id, frame, x and y");
    if (!by_id[values[0]].emplace(values[1], glm::dvec2(values[2], values[3])).second) {
      source.refuse(line, fmt::format("person {} is in frame {} twice", values[0], values[1]));
    }
    first_frame = std::min(first_frame, values[1]);
  }
  if (by_id.empty()) {
    throw InputError(file, "", "has no positions");
  }
  for (const auto& [id, samples] : by_id) {
    Track& track = tracks.people.emplace_back();
    for (const auto& [frame, point] : samples) {
      track.frames.push_back(frame - first_frame);
      track.points.push_back(point);
    }
  }
  return tracks;
}

Playback::Playback(const Recording& recording, const Tracks& tracks)
    : tracks_(tracks),
      start_(recording.start),
      fps_(recording.fps.value_or(tracks.fps.value_or(0))),
      metres_((recording.unit ? recording.unit : tracks.unit) == LengthUnit::cm ? 0.01 : 1) {
  if (fps_ <= 0) {
    throw std::invalid_argument(recording.file.path + R"( has no comment such as "# framerate: 25"; set fps)");
  }
  if (!recording.unit && !tracks.unit) {
    throw std::invalid_argument(recording.file.path +
                                R"( has no comment such as "# id frame x/m y/m"; set unit to "m" or "cm")");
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

std::vector<Playback::Sighting> Playback::at(double time) const {
  constexpr double kHalfWindow = 0.25;  // s
  std::vector<Sighting> seen;
  for (uint32_t person = 0; person < people(); ++person) {
    if (const auto [first, last] = span_of(person); time >= first && time <= last) {
      const double from = std::max(first, time - kHalfWindow);
      const double to = std::min(last, time + kHalfWindow);
      seen.push_back({person, position_of(person, time),
                      (position_of(person, to) - position_of(person, from)) / std::max(to - from, 1e-9)});
    }
  }
  return seen;
}

}  // namespace throng
