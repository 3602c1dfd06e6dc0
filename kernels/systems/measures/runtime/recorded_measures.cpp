#include "kernels/systems/measures/runtime/recorded_measures.hpp"

#include <numeric>

#include "compile/compiled_scene.hpp"
#include "kernels/systems/measures/runtime/evaluation.hpp"
#include "kernels/systems/measures/runtime/tally_log.hpp"

namespace throng {
namespace {

/// Goes through a recording in time, and looks only at the people who are there.
class RecordingSweep {
 public:
  RecordingSweep(const CompiledScene& scene, const Playback& playback, const std::string& level)
      : scene_(scene),
        playback_(playback),
        level_(level),
        by_arrival_(playback.people()),
        crossed_(playback.people()) {
    std::iota(by_arrival_.begin(), by_arrival_.end(), 0);
    std::ranges::sort(by_arrival_, {}, [&](uint32_t person) { return playback.span_of(person).first; });
  }

  /// Adds what the device's passes would between two samples. Each call goes on where the last one ended.
  void sample(double from, double to, std::vector<int64_t>& tallies) {
    for (; arrived_ < by_arrival_.size() && playback_.span_of(by_arrival_[arrived_]).first <= to; ++arrived_) {
      present_.push_back(by_arrival_[arrived_]);
    }
    std::erase_if(present_, [&](uint32_t person) { return playback_.span_of(person).second < from; });
    for (const uint32_t person : present_) {
      count(person, from, to, tallies);
    }
  }

 private:
  [[nodiscard]] Vec2 local(glm::dvec2 point) const {
    const Building* building = scene_.scenario.building().get();
    return (building != nullptr ? Building::lay(building->deck_at(level_, point), point) : point) -
           glm::dvec2(scene_.invariants.origin);
  }

  void count(uint32_t person, double from, double to, std::vector<int64_t>& tallies) {
    const Places& places = *scene_.places;
    const Span<const Segment> edges = {places.edges.data(), static_cast<uint32_t>(places.edges.size())};
    const Vec2 before = local(playback_.position_of(person, from));
    const Vec2 after = local(playback_.position_of(person, to));
    const bool is_still_there = playback_.span_of(person).second >= to;
    for (const Mark& mark : places.marks) {
      if (mark.kind == Mark::Kind::line && mark.line.crossed_between(before, after) &&
          crossed_[person].set(mark.slot)) {
        ++tallies[mark.tally];
      } else if (mark.kind == Mark::Kind::area && is_still_there && mark.region.contains(edges, after)) {
        ++tallies[mark.tally];
        tallies[mark.tally + 1] +=
            static_cast<int64_t>(std::min(glm::length(playback_.velocity_of(person, to)), 1e6) * kSpeedUnits);
      }
    }
  }

  const CompiledScene& scene_;
  const Playback& playback_;
  const std::string& level_;
  std::vector<uint32_t> by_arrival_;
  size_t arrived_ = 0;
  std::vector<uint32_t> present_;
  std::vector<Crossings> crossed_;
};

}  // namespace

std::vector<RecordingFigures> measure_recordings(const CompiledScene& scene) {
  constexpr size_t kMostSamples = 200'000;
  const uint64_t sample_steps = scene.sample_steps();
  const std::vector<Tally>& kinds = scene.places->tallies;
  std::vector<RecordingFigures> all;
  for (const auto& [name, recording] : scene.scenario.settings().recordings) {
    const Playback playback = scene.scenario.playback(recording);
    double end = 0;
    for (size_t person = 0; person < playback.people(); ++person) {
      end = std::max(end, playback.span_of(person).second);
    }
    RecordingSweep sweep(scene, playback, recording.level);
    TallyHistory history;
    std::vector<int64_t> tallies(kinds.size());
    std::vector<std::vector<int64_t>*> totals;
    totals.reserve(kinds.size());
    for (const Tally& tally : kinds) {
      totals.push_back(&(history.totals[tally.key()] = {0}));
    }
    const auto time = [&] { return static_cast<double>(history.steps.back()) * scene.params.time_step; };
    while (!kinds.empty() && time() < end && history.steps.size() <= kMostSamples) {
      const double from = time();
      history.steps.push_back(history.steps.back() + sample_steps);
      sweep.sample(from, time(), tallies);
      for (size_t tally = 0; tally < kinds.size(); ++tally) {
        totals[tally]->push_back(tallies[tally]);
      }
    }
    for (size_t tally = 0; tally < kinds.size(); ++tally) {
      history.latest[kinds[tally].key()] = tallies[tally];
    }
    RecordingFigures& figures = all.emplace_back(RecordingFigures{
        name, playback.people(), evaluate_measures(scene, history, history.steps.back(), sample_steps), ""});
    if (!kinds.empty() && time() < end) {
      figures.warning = fmt::format("recordings.{}: it lasts {:g} s, but only the first {:g} s are measured",
                                    name, end, time());
    }
  }
  return all;
}

}  // namespace throng
