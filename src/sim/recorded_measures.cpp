#include "sim/recorded_measures.hpp"

#include "scene/tables.hpp"
#include "sim/tally_log.hpp"

namespace throng {
namespace {

/// Adds what the device's passes would, between two surveys.
void survey(const Tables& tables, const Playback& playback, double from, double to,
            std::vector<Crossings>& crossed, std::vector<int64_t>& tallies) {
  const Places& places = *tables.places;
  const Span<const Segment> edges = {places.edges.data(), static_cast<uint32_t>(places.edges.size())};
  const auto local = [&](glm::dvec2 point) { return Vec2(point - glm::dvec2(tables.heritage.origin)); };
  for (size_t person = 0; person < playback.people(); ++person) {
    const auto [first, last] = playback.span_of(person);
    for (const Mark& mark :
         std::span(places.marks).first(first <= to && last >= from ? places.marks.size() : 0)) {
      if (mark.kind == Mark::Kind::line &&
          mark.line.crossed_between(local(playback.position_of(person, from)),
                                    local(playback.position_of(person, to))) &&
          crossed[person].set(mark.slot)) {
        ++tallies[mark.tally];
      }
    }
  }
  for (const Playback::Sighting& seen : playback.at(to)) {
    for (const Mark& mark : places.marks) {
      if (mark.kind == Mark::Kind::area && mark.region.contains(edges, local(seen.position))) {
        ++tallies[mark.tally];
        tallies[mark.tally + 1] +=
            static_cast<int64_t>(std::min(glm::length(seen.velocity), 1e6) * kSpeedUnits);
      }
    }
  }
}

}  // namespace

std::vector<RecordingFigures> measure_recordings(const Tables& tables, uint64_t survey_steps) {
  constexpr size_t kMostSurveys = 200'000;
  const std::vector<Tally>& kinds = tables.places->tallies;
  std::vector<RecordingFigures> all;
  for (const auto& [name, recording] : tables.scenario.settings().recordings) {
    const Playback playback = tables.scenario.playback(recording);
    double end = 0;
    for (size_t person = 0; person < playback.people(); ++person) {
      end = std::max(end, playback.span_of(person).second);
    }
    std::vector<Crossings> crossed(playback.people());
    std::vector<int64_t> tallies(kinds.size());
    TallyHistory history;
    std::ranges::for_each(
        kinds, [&](const Tally& tally) { history.totals[tally.key()] = {history.latest[tally.key()] = 0}; });
    const auto time = [&] { return static_cast<double>(history.steps.back()) * tables.params.time_step; };
    while (!kinds.empty() && time() < end && history.steps.size() < kMostSurveys) {
      const double from = time();
      history.steps.push_back(history.steps.back() + survey_steps);
      survey(tables, playback, from, time(), crossed, tallies);
      for (size_t tally = 0; tally < kinds.size(); ++tally) {
        history.totals[kinds[tally].key()].push_back(history.latest[kinds[tally].key()] = tallies[tally]);
      }
    }
    all.push_back(
        {name, playback.people(), evaluate_measures(tables, history, history.steps.back(), survey_steps)});
  }
  return all;
}

}  // namespace throng
