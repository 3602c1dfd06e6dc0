// Writes pictures to numbered PNG files and to video, beside the simulation.
#pragma once

#include <deque>

#include "output/frame_series.hpp"
#include "output/video_file.hpp"

namespace throng {

/// Where a film goes, its size in pixels, and its frames for each second of film.
struct RecordingPlan {
  fs::path frames;  ///< a folder, or empty
  fs::path video;   ///< .mp4 or .mkv, or empty
  glm::ivec2 size{1920, 1080};
  double fps = 25;
};

/// Failures throw std::runtime_error, at the latest from `finish`.
class Recorder {
 public:
  /// Goes on from what earlier legs have recorded, and replaces any other recording. Throws InputError if the
  /// next `seconds` of the run would overwrite someone else's pictures.
  explicit Recorder(RecordingPlan plan, const RunLeg& leg = {}, double seconds = 0);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// When the next picture is due.
  [[nodiscard]] const FrameSchedule& schedule() const { return schedule_; }

  /// Waits if the encoders have fallen behind: no frame is dropped.
  void add(Pixels pixels);

  /// Whether `add` would not wait.
  [[nodiscard]] bool has_room() const;

  /// Returns what the user should know about the result.
  std::vector<std::string> finish();

  [[nodiscard]] const RecordingPlan& plan() const { return plan_; }
  /// Those of this leg.
  [[nodiscard]] uint64_t frames() const { return frames_; }

 private:
  void write_picture(const std::shared_ptr<const Pixels>& pixels);

  RecordingPlan plan_;
  FrameSchedule schedule_;
  uint64_t frames_ = 0;
  uint64_t first_picture_ = 0;  ///< the number of this leg's first PNG file
  std::optional<FrameSeries> pictures_;
  std::optional<VideoFile> video_;
  std::deque<std::future<void>> writing_;
};

}  // namespace throng
