#include "output/video_file.hpp"

#include <fmt/format.h>

#include <regex>

#include "base/problems.hpp"

namespace throng {
namespace {

/// The times of a film's first `count` frames.
std::vector<FrameMark> frames_of_film(const Json& legs, uint64_t count) {
  std::vector<FrameMark> frames;
  for (size_t leg = 0; leg < legs.size(); ++leg) {
    const auto [first, time, interval] = legs.at(leg).get<std::tuple<uint64_t, double, double>>();
    const uint64_t end = leg + 1 < legs.size() ? legs.at(leg + 1).at(0).get<uint64_t>() : count;
    for (uint64_t number = first; number < std::min(end, count); ++number) {
      frames.push_back({number, time + static_cast<double>(number - first) * interval});
    }
  }
  return frames;
}

/// A line of a script for ffmpeg's `concat` input.
std::string concat_entry(const fs::path& file) {
  return "file 'file:" + std::regex_replace(fs::absolute(file).string(), std::regex("'"), R"('\'')") + "'\n";
}

}  // namespace

VideoFile::VideoFile(fs::path file, glm::ivec2 size, double fps, const RunLeg& leg)
    : file_(std::move(file)), size_(size), fps_(fps), leg_(leg) {
  if (const std::string extension = extension_of(file_); extension != ".mp4" && extension != ".mkv") {
    throw InputError(file_.string(), "", "a video's name must end in .mp4 or .mkv");
  }
  if (!fs::is_regular_file(file_)) {
    return;
  }
  if (leg.first_step > 0) {
    read_earlier_legs();
  }
  replacement_.emplace(file_);
  if (!kept_.empty()) {
    own_leg_.emplace(file_.string() + ".leg");
  }
}

void VideoFile::read_earlier_legs() {
  Process probe({"ffprobe", "-v", "error", "-select_streams", "v:0", "-count_packets", "-show_entries",
                 "stream=width,height,nb_read_packets:format_tags=comment", "-of", "json",
                 "file:" + file_.string()});
  if (!probe.wait()) {
    return;  // it is no film
  }
  const Json found = Json::parse(probe.output());
  const Json stream = found.value("/streams/0"_json_pointer, Json::object());
  const uint64_t count = std::stoull(stream.value("nb_read_packets", "0"));
  // The containers spell the comment's key differently, and it is the only tag asked for.
  const Json tags = found.value("/format/tags"_json_pointer, Json::object());
  Json label = Json::parse(tags.empty() ? "" : tags.front().get<std::string>(), nullptr, false);
  if (!label.contains("throng_legs")) {
    // The first release wrote no label. Its film is known by ending where this leg starts.
    if (std::abs(static_cast<double>(count) - leg_.start() / leg_.interval) > 1) {
      return;
    }
    label = {{"fps", fps_}, {"throng_legs", Json::array({{0, 0, leg_.interval}})}};
  }
  kept_ = leg_.kept_of(frames_of_film(label["throng_legs"], count));
  const glm::ivec2 size(stream.value("width", 0), stream.value("height", 0));
  if (!kept_.empty() && (size != size_ + size_ % 2 || label["fps"] != fps_)) {
    throw InputError(
        file_.string(), "",
        fmt::format("holds the run so far at --size {}x{} and --fps {:g}: give the same to continue "
                    "it, or another name",
                    size.x, size.y, label["fps"].get<double>()));
  }
  std::ranges::copy_if(label["throng_legs"], std::back_inserter(legs_),
                       [&](const Json& leg) { return leg.at(0) < kept_.size(); });
}

std::vector<std::string> VideoFile::writing_to(std::vector<std::string> command, const fs::path& file) const {
  const Json label = {{"fps", fps_}, {"throng_legs", legs_}};
  command.insert(command.begin(), {"ffmpeg", "-y", "-loglevel", "error", "-xerror"});
  command.insert(command.end(), {"-metadata", "comment=" + label.dump(), "-f",
                                 extension_of(file_) == ".mp4" ? "mp4" : "matroska", "file:" + file.string()});
  return command;
}

void VideoFile::start(double time) {
  legs_.push_back({kept_.size(), time, leg_.interval});
  std::vector<std::string> command = {"-f",         "rawvideo",
                                      "-pix_fmt",   "rgb24",
                                      "-s",         fmt::format("{}x{}", size_.x, size_.y),
                                      "-framerate", fmt::format("{}", fps_),
                                      "-i",         "-"};
  // Players want 4:2:0, which needs even sides: an odd one gains a line. The pixels are sRGB, whose primaries
  // are those of BT.709. Newer releases of ffmpeg take the tags from the frames, and older ones from options.
  // Chroma samples lie at the left, as is usual in H.264. Their positions are in 1/256 of a pixel.
  const std::string filters =
      "pad=ceil(iw/2)*2:ceil(ih/2)*2,"
      "scale=out_color_matrix=bt709:out_range=tv:out_h_chr_pos=0:out_v_chr_pos=128:"
      "flags=bicubic+accurate_rnd+full_chroma_inp,format=yuv420p,"
      "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
  command.insert(command.end(),
                 {"-vf", filters, "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc",
                  "iec61966-2-1", "-color_range", "tv", "-chroma_sample_location", "left"});
  // Without B-frames, a film can be cut after any frame and need not be encoded again.
  command.insert(command.end(), {"-crf", "18", "-preset", "fast", "-bf", "0"});
  const std::optional<AtomicFile>& draft = own_leg_ ? own_leg_ : replacement_;
  encoder_.emplace(writing_to(command, draft ? draft->draft() : file_));
}

bool VideoFile::has_room() const {
  return !feeding_.valid() || feeding_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

void VideoFile::add(std::shared_ptr<const Pixels> pixels) {
  if (feeding_.valid() && !feeding_.get()) {
    is_empty_ = true;  // nothing of it can be used
    wait_for(*encoder_, false);
  }
  feeding_ = std::async(std::launch::async, [pixels = std::move(pixels), &encoder = *encoder_] {
    return encoder.feed({reinterpret_cast<const char*>(pixels->data()), pixels->size()});
  });
  is_empty_ = false;
}

void VideoFile::wait_for(Process& ffmpeg, bool fed) const {
  // It can exit with 0 after a failed write, but not in silence.
  if (!ffmpeg.wait() || !fed || !ffmpeg.errors().empty()) {
    const std::string errors = ffmpeg.errors();
    throw std::runtime_error(
        fmt::format("{}: ffmpeg failed: {}", file_.string(),
                    errors.empty() ? "it was killed" : errors.substr(0, errors.find('\n'))));
  }
}

void VideoFile::join_legs() {
  const auto frames = static_cast<double>(kept_.size());
  Process joiner(writing_to(
      {"-f", "concat", "-safe", "0", "-protocol_whitelist", "file,pipe", "-i", "pipe:0", "-c", "copy"},
      replacement_->draft()));
  const std::string script =
      concat_entry(file_) +
      fmt::format("outpoint {:.6f}\nduration {:.6f}\n", (frames - 0.5) / fps_, frames / fps_) +
      concat_entry(own_leg_->draft());
  wait_for(joiner, joiner.feed(script));
}

void VideoFile::finish() {
  if (std::exchange(is_empty_, true)) {
    return;
  }
  wait_for(*encoder_, feeding_.get());
  if (own_leg_) {
    join_legs();
    own_leg_.reset();
  }
  if (replacement_) {
    replacement_->commit();
  }
}

}  // namespace throng
