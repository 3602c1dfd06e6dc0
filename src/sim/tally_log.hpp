// The tallies over time: what measuring lines, areas and goals have counted.
#pragma once

#include "kernels/backend.hpp"
#include "scene/places.hpp"

namespace throng {

/// Running totals at evenly spaced steps. A long run thins them out, so their memory stays bounded.
struct TallyHistory {
  uint64_t stride = 1;  ///< surveys between rows
  std::vector<uint64_t> steps = {0};
  std::map<std::string, std::vector<int64_t>> totals;  ///< by Tally::key, one for each of `steps`
  std::map<std::string, int64_t> latest;               ///< as of now
};

class TallyLog {
 public:
  /// The most surveys between two calls of `collect`.
  static constexpr uint32_t kRows = 256;

  explicit TallyLog(Backend& backend) : backend_(backend) {}

  /// `track` must follow.
  void reset(TallyHistory history) { history_ = std::move(history); }

  /// Lays out the device's tallies. Those that were there before keep their totals.
  Span<int64_t> track(const std::vector<Tally>& tallies, uint64_t step);

  /// Queues a copy of the tallies after the survey numbered `survey`, at `step`.
  void note(uint64_t step, uint64_t survey);

  /// Brings what was noted to the host, but for what lies after `last_step`, where the run halted.
  void collect(uint64_t last_step);

  [[nodiscard]] const TallyHistory& history() const { return history_; }

 private:
  void thin_out();

  Backend& backend_;
  TallyHistory history_;
  std::vector<std::string> keys_;
  std::vector<std::pair<uint64_t, uint64_t>> noted_;
  Array<int64_t> tallies_{backend_};
  Array<int64_t> rows_{backend_};
};

}  // namespace throng
