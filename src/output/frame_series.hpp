// An output with a numbered file for each frame, and what is on disk under its names already.
#pragma once

#include <set>

#include "output/frame_schedule.hpp"

namespace throng {

/// Each frame carries this in its header. It tells Throng's files from others, and a resumed run which to keep.
std::string frame_stamp(double time);

/// STEM_000000.EXTENSION and on. It keeps the frames of earlier legs, replaces those of an earlier run, and
/// touches no file that Throng did not write.
class FrameSeries {
 public:
  /// Only the frames from `first` to `last` are this run's to write or replace. Nothing changes on disk yet.
  FrameSeries(fs::path stem, std::string extension, const RunLeg& leg, uint64_t first = 0,
              uint64_t last = UINT64_MAX);

  [[nodiscard]] fs::path file_of(uint64_t number) const;
  /// The frames of earlier legs, in order.
  [[nodiscard]] const std::vector<FrameMark>& kept() const { return kept_; }

  /// Throws InputError if someone else's file has the name of one of these frames.
  void refuse_foreign(uint64_t from, uint64_t to) const;
  /// Removes what is left of an earlier run. Call it once the first frame is whole, and name that.
  void remove_replaced(uint64_t written);
  /// Of files that stay among the frames, and are not of this run.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  fs::path stem_;
  std::string extension_;
  std::vector<FrameMark> kept_;
  std::set<uint64_t> replaced_;
  std::set<uint64_t> out_of_range_;
  std::set<uint64_t> foreign_;
};

}  // namespace throng
