// The tallies over time: what measuring lines, areas and goals have counted.
#pragma once

#include "compile/places.hpp"
#include "kernels/backend/backend.hpp"
#include "runtime/snapshot_parts.hpp"

namespace throng {

/// Running totals at evenly spaced steps. A long run thins them out, so their memory stays bounded.
struct TallyHistory {
  /// Throws std::invalid_argument.
  static TallyHistory from(const SnapshotParts& parts);
  void save(SnapshotParts& parts) const;
  /// Whether a run could have made it.
  [[nodiscard]] bool is_plausible() const;

  uint64_t stride = 1;  ///< samples between rows
  std::vector<uint64_t> steps = {0};
  std::map<std::string, std::vector<int64_t>> totals;  ///< by Tally::key, one for each of `steps`
  std::map<std::string, int64_t> latest;               ///< as of now
};

/// The tallies on the back end, and the log that brings their history to the host in batches.
class TallyLog {
 public:
  /// The most samples between two calls of `collect`.
  static constexpr uint32_t kRows = 256;

  explicit TallyLog(Backend& backend) : backend_(backend) {}

  /// `track` must follow.
  void reset(TallyHistory history) {
    history_ = std::move(history);
    tracked_.clear();
  }

  /// Lays out the device's tallies. Those that were there before keep their totals.
  Span<int64_t> track(const std::vector<Tally>& tallies, uint64_t step);

  /// Where the tallies are to be copied after the sample with this number, at `step`; null if it is not logged.
  int64_t* row_for(uint64_t step, uint64_t sample);

  /// Brings what was noted to the host, but for what lies after `last_step`, where the run halted.
  void collect(uint64_t last_step);

  [[nodiscard]] const TallyHistory& history() const { return history_; }

 private:
  void thin_out();

  Backend& backend_;
  TallyHistory history_;
  /// Where a tally's figures lie in `history_`.
  struct Tracked {
    std::vector<int64_t>* totals;
    int64_t* latest;
  };
  std::vector<Tracked> tracked_;
  std::vector<int64_t> fetched_;  ///< the host's copy of `rows_`
  std::vector<std::pair<uint64_t, uint64_t>> noted_;
  Array<int64_t> tallies_{backend_};
  Array<int64_t> rows_{backend_};
};

}  // namespace throng
