#include "output/recorder.hpp"

#include <fmt/format.h>

#include <thread>

#include "params/problems.hpp"

namespace throng {

namespace {

size_t most_writers() { return std::clamp(std::thread::hardware_concurrency(), 1U, 8U); }

}  // namespace

Recorder::Recorder(RecordingPlan plan) : plan_(std::move(plan)) {
  if (!plan_.frames.empty()) {
    fs::create_directories(plan_.frames);
  }
  if (plan_.video.empty()) {
    return;
  }
  if (const std::string extension = extension_of(plan_.video); extension != ".mp4" && extension != ".mkv") {
    throw InputError(plan_.video.string(), "", "a video's name must end in .mp4 or .mkv");
  }
  if (fs::is_regular_file(plan_.video)) {
    replacement_.emplace(plan_.video);
  }
  // Players want 4:2:0, which needs even sides: an odd one gains a line.
  encoder_.emplace(
      std::vector<std::string>{"ffmpeg",
                               "-y",
                               "-loglevel",
                               "error",
                               "-xerror",
                               "-f",
                               "rawvideo",
                               "-pix_fmt",
                               "rgb24",
                               "-s",
                               fmt::format("{}x{}", plan_.size.x, plan_.size.y),
                               "-framerate",
                               fmt::format("{}", plan_.fps),
                               "-i",
                               "-",
                               "-vf",
                               "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709",
                               "-colorspace",
                               "bt709",
                               "-pix_fmt",
                               "yuv420p",
                               "-crf",
                               "18",
                               "-preset",
                               "fast",
                               "-f",
                               extension_of(plan_.video) == ".mp4" ? "mp4" : "matroska",
                               "file:" + (replacement_ ? replacement_->draft() : plan_.video).string()});
}

Recorder::~Recorder() {
  try {
    frames_ > 0 ? close_video() : void();
  } catch (const std::exception&) {
    // Whatever ends a recording before `finish` has been reported.
  }
}

bool Recorder::has_room() const {
  const auto is_done = [](const auto& work) {
    return work.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  };
  return (writing_.size() < most_writers() || is_done(writing_.front())) &&
         (!feeding_.valid() || is_done(feeding_));
}

fs::path Recorder::frame_file(uint64_t frame) const {
  return plan_.frames / fmt::format("frame_{:06}.png", frame);
}

void Recorder::add(Pixels pixels) {
  const auto shared = std::make_shared<const Pixels>(std::move(pixels));
  if (!plan_.frames.empty()) {
    if (writing_.size() >= most_writers()) {
      std::future<void> oldest = std::move(writing_.front());
      writing_.pop_front();
      oldest.get();
    }
    writing_.push_back(std::async(std::launch::async, [shared, file = frame_file(frames_), size = plan_.size] {
      write_file(file, encode_png(*shared, size));
    }));
  }
  if (encoder_) {
    if (feeding_.valid() && !feeding_.get()) {
      fed_ = false;
      close_video();
    }
    feeding_ = std::async(std::launch::async, [shared, &encoder = *encoder_] {
      return encoder.feed({reinterpret_cast<const char*>(shared->data()), shared->size()});
    });
  }
  ++frames_;
}

void Recorder::close_video() {
  fed_ = (!feeding_.valid() || feeding_.get()) && fed_;
  // It can exit with 0 after a failed write, but not in silence.
  if (encoder_ && (!encoder_->wait() || !fed_ || !encoder_->errors().empty())) {
    const std::string errors = encoder_->errors();
    throw std::runtime_error(
        fmt::format("{}: ffmpeg failed: {}", plan_.video.string(),
                    errors.empty() ? "it was killed" : errors.substr(0, errors.find('\n'))));
  }
  if (replacement_) {
    replacement_->commit();
    replacement_.reset();
  }
}

std::vector<std::string> Recorder::finish() {
  close_video();
  for (std::future<void>& write : std::exchange(writing_, {})) {
    write.get();
  }
  if (!plan_.frames.empty() && fs::exists(frame_file(frames_))) {
    return {
        fmt::format("{} and later frames are left from an earlier recording", frame_file(frames_).string())};
  }
  return {};
}

}  // namespace throng
