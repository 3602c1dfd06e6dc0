#include "output/recorder.hpp"

#include <fmt/format.h>
#include <spng.h>

#include <thread>

#include "params/problems.hpp"

namespace throng {

std::string encode_png(const Pixels& pixels, glm::ivec2 size) {
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> context(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  spng_ihdr header{
      static_cast<uint32_t>(size.x), static_cast<uint32_t>(size.y), 8, SPNG_COLOR_TYPE_TRUECOLOR, 0, 0, 0};
  spng_set_ihdr(context.get(), &header);
  spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1);
  // Several times faster than the defaults, for files a fifth larger.
  spng_set_option(context.get(), SPNG_IMG_COMPRESSION_LEVEL, 2);
  spng_set_option(context.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_SUB);
  int error =
      spng_encode_image(context.get(), pixels.data(), pixels.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
  size_t length = 0;
  const std::unique_ptr<void, void (*)(void*)> bytes(
      error == 0 ? spng_get_png_buffer(context.get(), &length, &error) : nullptr, std::free);
  if (error != 0) {
    throw std::runtime_error(fmt::format("a picture cannot be encoded: {}", spng_strerror(error)));
  }
  return {static_cast<const char*>(bytes.get()), length};
}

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
  // Players want 4:2:0, which needs even sides: an odd one gains a line.
  encoder_.emplace(std::vector<std::string>{"ffmpeg",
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
                                            "file:" + plan_.video.string()});
}

fs::path Recorder::frame_file(uint64_t frame) const {
  return plan_.frames / fmt::format("frame_{:06}.png", frame);
}

void Recorder::add(Pixels pixels) {
  const auto shared = std::make_shared<const Pixels>(std::move(pixels));
  if (!plan_.frames.empty()) {
    if (writing_.size() >= std::clamp(std::thread::hardware_concurrency(), 1U, 8U)) {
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
      close_video();
      throw std::runtime_error(plan_.video.string() + ": ffmpeg stopped early");
    }
    feeding_ = std::async(std::launch::async, [shared, &encoder = *encoder_] {
      return encoder.feed({reinterpret_cast<const char*>(shared->data()), shared->size()});
    });
  }
  ++frames_;
}

void Recorder::close_video() {
  const bool fed = !feeding_.valid() || feeding_.get();
  // It can exit with 0 after a failed write, but not in silence.
  if (encoder_ && (!encoder_->wait() || !fed || !encoder_->errors().empty())) {
    const std::string errors = encoder_->errors();
    throw std::runtime_error(
        fmt::format("{}: ffmpeg failed: {}", plan_.video.string(),
                    errors.empty() ? "it was killed" : errors.substr(0, errors.find('\n'))));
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
