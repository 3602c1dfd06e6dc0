#include "kernels/systems/measures/runtime/evaluation.hpp"

#include "compile/compiled_scene.hpp"
#include "kernels/systems/measures/runtime/tally_log.hpp"

namespace throng {
namespace {

class Evaluation {
 public:
  Evaluation(const CompiledScene& scene, const TallyHistory& history, uint64_t step, uint64_t sample_steps)
      : scene_(scene),
        history_(history),
        steps_(history.steps),
        sample_steps_(std::max<uint64_t>(sample_steps, 1)) {
    if (step > steps_.back()) {
      steps_.push_back(step);
    }
    for (const uint64_t at : steps_) {
      result_.times.push_back(static_cast<double>(at) * scene.params.time_step);
    }
  }

  Measures run() {
    for (const Tally& tally : scene_.places->tallies) {
      if (tally.kind == Tally::Kind::crossings || tally.kind == Tally::Kind::arrivals) {
        (tally.kind == Tally::Kind::crossings ? result_.lines : result_.zones).push_back(line(tally));
      }
    }
    for (const Tally& tally : scene_.places->tallies) {
      if (tally.kind == Tally::Kind::heads) {
        result_.areas.push_back(area(tally.name, tally.size));
      } else if (tally.kind == Tally::Kind::passages) {
        result_.links.push_back(line(tally));
      } else if (tally.kind == Tally::Kind::followers) {
        result_.patterns.push_back({line(tally)});
      } else if (tally.kind == Tally::Kind::matches) {
        result_.patterns.back().matches = history_.latest.at(tally.key());
      }
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::vector<int64_t> series(const Tally& tally) const {
    std::vector<int64_t> totals = history_.totals.at(tally.key());
    totals.resize(steps_.size(), history_.latest.at(tally.key()));
    return totals;
  }

  /// When the count reached `number`, with the crossings between two rows spread evenly.
  [[nodiscard]] double time_of(const std::vector<int64_t>& totals, int64_t number) const {
    const size_t row = std::max<size_t>(std::ranges::lower_bound(totals, number) - totals.begin(), 1);
    const double share = (static_cast<double>(number - totals[row - 1]) - 0.5) /
                         static_cast<double>(totals[row] - totals[row - 1]);
    return glm::mix(result_.times[row - 1], result_.times[row], share);
  }

  [[nodiscard]] LineFigures line(const Tally& tally) const {
    const std::vector<int64_t> totals = series(tally);
    LineFigures figures;
    figures.name = tally.name;
    figures.count = totals.back();
    figures.counts.assign(totals.begin(), totals.end());
    const int64_t first = (figures.count + 9) / 10;
    const int64_t last = (9 * figures.count + 9) / 10;
    if (last > first) {
      figures.from = time_of(totals, first);
      figures.to = time_of(totals, last);
      figures.flow = static_cast<double>(last - first) / (figures.to - figures.from);
      figures.peak_flow = std::max(busiest_minute(totals), *figures.flow);
    }
    if (figures.count > totals.front()) {
      figures.last = time_of(totals, figures.count);
    }
    return figures;
  }

  /// 1/s.
  [[nodiscard]] double busiest_minute(const std::vector<int64_t>& totals) const {
    constexpr double kMinute = 60;
    const std::vector<double>& times = result_.times;
    double most = 0;
    for (size_t from = 0, to = 0; from < totals.size(); ++from) {
      while (to + 1 < totals.size() && times[to] < times[from] + kMinute) {
        ++to;
      }
      most = std::max(
          most, static_cast<double>(totals[to] - totals[from]) / std::max(times[to] - times[from], kMinute));
    }
    return most;
  }

  /// The times that an area's means cover.
  [[nodiscard]] std::pair<double, double> window(const std::string& name,
                                                 const std::vector<int64_t>& heads) const {
    const std::string& during = scene_.scenario.settings().measures(name).during;
    if (const auto found = std::ranges::find(result_.lines, during, &LineFigures::name);
        found != result_.lines.end()) {
      return {found->from, found->to};
    }
    if (heads.back() == 0) {
      return {0, result_.times.back()};
    }
    const double first = result_.times[std::ranges::upper_bound(heads, 0) - heads.begin() - 1];
    const double last = result_.times[std::ranges::lower_bound(heads, heads.back()) - heads.begin()];
    return {glm::mix(first, last, 0.1), glm::mix(first, last, 0.9)};
  }

  [[nodiscard]] AreaFigures area(const std::string& name, double size) const {
    const std::vector<int64_t> heads = series({Tally::Kind::heads, name, size});
    const std::vector<int64_t> speeds = series({Tally::Kind::speeds, name, size});

    const auto means = [&](size_t from, size_t to) {
      const uint64_t samples = steps_[to] / sample_steps_ - steps_[from] / sample_steps_;
      const auto seen = static_cast<double>(heads[to] - heads[from]);
      return std::pair(
          samples > 0 && size > 0 ? std::optional(seen / static_cast<double>(samples) / size) : std::nullopt,
          seen > 0 ? std::optional(static_cast<double>(speeds[to] - speeds[from]) / kSpeedUnits / seen)
                   : std::nullopt);
    };
    AreaFigures figures;
    figures.name = name;
    for (size_t row = 0; row < steps_.size(); ++row) {
      const auto [density, speed] = means(row > 0 ? row - 1 : 0, row);
      figures.densities.push_back(static_cast<float>(density.value_or(row > 0 ? figures.densities.back() : 0)));
      figures.speeds.push_back(static_cast<float>(speed.value_or(0)));
      figures.peak_density = std::max(figures.peak_density, density.value_or(0));
    }
    const auto [from, to] = window(name, heads);
    const auto row_at = [&](double time) {
      return std::min<size_t>(std::ranges::lower_bound(result_.times, time) - result_.times.begin(),
                              steps_.size() - 1);
    };
    if (to > from) {
      std::tie(figures.density, figures.speed) = means(std::max<size_t>(row_at(from), 1) - 1, row_at(to));
    }
    return figures;
  }

  const CompiledScene& scene_;
  const TallyHistory& history_;
  std::vector<uint64_t> steps_;
  uint64_t sample_steps_;
  Measures result_;
};

}  // namespace

Measures evaluate_measures(const CompiledScene& scene, const TallyHistory& history, uint64_t step,
                           uint64_t sample_steps) {
  return Evaluation(scene, history, step, sample_steps).run();
}

}  // namespace throng
