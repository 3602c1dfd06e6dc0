#include "sim/tally_log.hpp"

namespace throng {

Span<int64_t> TallyLog::track(const std::vector<Tally>& tallies, uint64_t step) {
  if (history_.totals.empty() && !tallies.empty() && step > history_.steps.back()) {
    history_.steps.push_back(step);  // no rows were logged while there was nothing to count
  }
  TallyHistory kept{history_.stride, history_.steps, {}, {}};
  std::vector<int64_t> values;
  keys_.clear();
  for (const Tally& tally : tallies) {
    const std::string& key = keys_.emplace_back(tally.key());
    kept.totals[key] = std::move(history_.totals[key]);
    kept.totals[key].resize(kept.steps.size());
    values.push_back(kept.latest[key] = history_.latest[key]);
  }
  history_ = std::move(kept);
  tallies_.assign(values);
  rows_.resize(kRows * values.size());
  return tallies_.span();
}

void TallyLog::note(uint64_t step, uint64_t survey) {
  if (!keys_.empty() && survey % history_.stride == 0) {
    backend_.run(LogTallies{rows_.data() + noted_.size() * keys_.size()}, static_cast<uint32_t>(keys_.size()));
    noted_.emplace_back(step, survey);
  }
}

void TallyLog::collect(uint64_t last_step) {
  const std::vector<int64_t> rows = rows_.read(noted_.size() * keys_.size());
  for (size_t row = 0; row < noted_.size(); ++row) {
    if (const auto [step, survey] = noted_[row]; step <= last_step && survey % history_.stride == 0) {
      history_.steps.push_back(step);
      for (size_t tally = 0; tally < keys_.size(); ++tally) {
        history_.totals[keys_[tally]].push_back(rows[row * keys_.size() + tally]);
      }
      thin_out();
    }
  }
  noted_.clear();
  const std::vector<int64_t> latest = tallies_.read();
  for (size_t tally = 0; tally < keys_.size(); ++tally) {
    history_.latest[keys_[tally]] = latest[tally];
  }
}

void TallyLog::thin_out() {
  constexpr size_t kMostRows = 16385;
  if (history_.steps.size() < kMostRows) {
    return;
  }
  const auto halve = [](auto& series) {
    for (size_t row = 0; 2 * row < series.size(); ++row) {
      series[row] = series[2 * row];
    }
    series.resize((series.size() + 1) / 2);
  };
  halve(history_.steps);
  for (auto& [key, series] : history_.totals) {
    halve(series);
  }
  history_.stride *= 2;
}

}  // namespace throng
