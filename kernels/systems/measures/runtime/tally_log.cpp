#include "kernels/systems/measures/runtime/tally_log.hpp"

namespace throng {

namespace {

// Each is followed by a tally's key, in the name of a snapshot's part.
constexpr std::string_view kTotals = "tally_totals:";
constexpr std::string_view kLatest = "tally_latest:";

template <class Value>
Value single(const SnapshotParts& parts, const std::string& name) {
  const std::vector<Value> values = parts.get<Value>(name);
  if (values.size() != 1) {
    throw std::invalid_argument("\"" + name + "\" is not one number");
  }
  return values.front();
}

}  // namespace

TallyHistory TallyHistory::from(const SnapshotParts& parts) {
  TallyHistory history{single<uint64_t>(parts, "tally_stride"), parts.get<uint64_t>("tally_steps"), {}, {}};
  for (const auto& [name, part] : parts.all) {
    if (name.starts_with(kTotals)) {
      history.totals[name.substr(kTotals.size())] = parts.get<int64_t>(name);
    } else if (name.starts_with(kLatest)) {
      history.latest[name.substr(kLatest.size())] = single<int64_t>(parts, name);
    }
  }
  return history;
}

void TallyHistory::save(SnapshotParts& parts) const {
  parts.put("tally_stride", std::vector{stride});
  parts.put("tally_steps", steps);
  for (const auto& [key, series] : totals) {
    parts.put(std::string(kTotals) + key, series);
  }
  for (const auto& [key, total] : latest) {
    parts.put(std::string(kLatest) + key, std::vector{total});
  }
}

bool TallyHistory::is_plausible() const {
  const auto is_count = [](int64_t tally) { return static_cast<uint64_t>(tally) < uint64_t{1} << 56U; };
  const auto is_series = [&](const auto& tally) {
    const std::vector<int64_t>& series = tally.second;
    return series.size() == steps.size() && series.front() == 0 && std::ranges::is_sorted(series) &&
           is_count(series.back());
  };
  return stride > 0 && !steps.empty() && std::ranges::is_sorted(steps) &&
         std::ranges::all_of(totals, is_series) &&
         std::ranges::all_of(latest, [&](const auto& tally) { return is_count(tally.second); });
}

Span<int64_t> TallyLog::track(const std::vector<Tally>& tallies, uint64_t step) {
  if (history_.totals.empty() && !tallies.empty() && step > history_.steps.back()) {
    history_.steps.push_back(step);  // no rows were logged while there was nothing to count
  }
  TallyHistory kept{history_.stride, history_.steps, {}, {}};
  std::vector<int64_t> values;
  tracked_.clear();
  for (const Tally& tally : tallies) {
    const std::string key = tally.key();
    kept.totals[key] = std::move(history_.totals[key]);
    kept.totals[key].resize(kept.steps.size());
    values.push_back(kept.latest[key] = history_.latest[key]);
    tracked_.push_back({&kept.totals[key], &kept.latest[key]});
  }
  history_ = std::move(kept);
  tallies_.assign(values);
  rows_.resize(kRows * values.size());
  fetched_.resize(rows_.size());
  return tallies_.span();
}

int64_t* TallyLog::row_for(uint64_t step, uint64_t sample) {
  if (tracked_.empty() || sample % history_.stride != 0) {
    return nullptr;
  }
  noted_.emplace_back(step, sample);
  return rows_.data() + (noted_.size() - 1) * tracked_.size();
}

void TallyLog::collect(uint64_t last_step) {
  if (!noted_.empty()) {
    backend_.download(fetched_.data(), rows_.data(), noted_.size() * tracked_.size() * sizeof(int64_t));
  }
  for (const Tracked& tally : tracked_) {
    if (const size_t size = tally.totals->size() + noted_.size(); size > tally.totals->capacity()) {
      tally.totals->reserve(size + size / 4);
    }
  }
  for (size_t row = 0; row < noted_.size(); ++row) {
    if (const auto [step, sample] = noted_[row]; step <= last_step && sample % history_.stride == 0) {
      history_.steps.push_back(step);
      for (size_t tally = 0; tally < tracked_.size(); ++tally) {
        tracked_[tally].totals->push_back(fetched_[row * tracked_.size() + tally]);
      }
      thin_out();
    }
  }
  noted_.clear();
  const std::vector<int64_t> latest = tallies_.read();
  for (size_t tally = 0; tally < tracked_.size(); ++tally) {
    *tracked_[tally].latest = latest[tally];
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
