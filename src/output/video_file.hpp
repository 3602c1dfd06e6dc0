// An .mp4 or .mkv file, written through ffmpeg.
#pragma once

#include <future>
#include <glm/vec2.hpp>

#include "base/process.hpp"
#include "output/frame_schedule.hpp"
#include "output/png.hpp"

namespace throng {

/// The film of earlier legs is kept, and this one's follows it. Failures throw std::runtime_error.
class VideoFile {
 public:
  /// Throws InputError for a bad name, or if the earlier legs have another size or rate.
  VideoFile(fs::path file, glm::ivec2 size, double fps, const RunLeg& leg);

  /// The frames of earlier legs.
  [[nodiscard]] const std::vector<FrameMark>& kept() const { return kept_; }

  /// Starts the encoder. `time` is that of the first frame to come.
  void start(double time);
  /// Waits until the encoder has taken the frame before.
  void add(std::shared_ptr<const Pixels> pixels);
  [[nodiscard]] bool has_room() const;
  /// The file takes the place of an older one only now, and only if there is a frame in it.
  void finish();

 private:
  void read_earlier_legs();
  void join_legs();
  /// Adds the arguments that name and label an output.
  [[nodiscard]] std::vector<std::string> writing_to(std::vector<std::string> command,
                                                    const fs::path& file) const;
  void wait_for(Process& ffmpeg, bool fed) const;

  fs::path file_;
  glm::ivec2 size_;
  double fps_;
  RunLeg leg_;
  std::vector<FrameMark> kept_;
  Json legs_ = Json::array();              ///< of each: its first frame, that frame's time, and the interval
  std::optional<AtomicFile> replacement_;  ///< where the video goes while an older one has its name
  std::optional<AtomicFile> own_leg_;      ///< where this leg goes until it is joined to the earlier ones
  std::optional<Process> encoder_;
  std::future<bool> feeding_;
  bool is_empty_ = true;
};

}  // namespace throng
