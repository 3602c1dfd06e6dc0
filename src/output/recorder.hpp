// Writes pictures to numbered PNG files and to video, beside the simulation.
#pragma once

#include <deque>
#include <future>
#include <glm/vec2.hpp>
#include <optional>

#include "output/png.hpp"
#include "params/files.hpp"
#include "params/process.hpp"

namespace throng {

struct RecordingPlan {
  fs::path frames;  ///< a folder, or empty
  fs::path video;   ///< .mp4 or .mkv, or empty
  glm::ivec2 size{1920, 1080};
  double fps = 25;
};

/// Failures throw std::runtime_error, at the latest from `finish`.
class Recorder {
 public:
  explicit Recorder(RecordingPlan plan);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// Waits if the encoders have fallen behind: no frame is dropped.
  void add(Pixels pixels);

  /// Whether `add` would not wait.
  [[nodiscard]] bool has_room() const;

  /// Returns what the user should know about the result.
  std::vector<std::string> finish();

  [[nodiscard]] const RecordingPlan& plan() const { return plan_; }
  [[nodiscard]] uint64_t frames() const { return frames_; }

 private:
  [[nodiscard]] fs::path frame_file(uint64_t frame) const;
  void close_video();

  RecordingPlan plan_;
  uint64_t frames_ = 0;
  std::optional<AtomicFile> replacement_;  ///< where the video goes while an older one has its name
  std::optional<Process> encoder_;
  std::future<bool> feeding_;
  bool fed_ = true;  ///< false once the encoder has refused a frame
  std::deque<std::future<void>> writing_;
};

}  // namespace throng
