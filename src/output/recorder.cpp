#include "output/recorder.hpp"

#include "kernels/backend/cpu/host_limits.hpp"

namespace throng {

namespace {

size_t most_writers() { return std::min(usable_cores(), 8); }

}  // namespace

Recorder::Recorder(RecordingPlan plan, const RunLeg& leg, double seconds)
    : plan_(std::move(plan)), schedule_(leg) {
  if (!plan_.video.empty()) {
    schedule_ = FrameSchedule(leg, video_.emplace(plan_.video, plan_.size, plan_.fps, leg).kept());
  }
  if (!plan_.frames.empty()) {
    if (!pictures_.emplace(plan_.frames / "frame", ".png", leg).kept().empty()) {
      schedule_ = FrameSchedule(leg, pictures_->kept());
      first_picture_ = schedule_.next().number;
    }
    const auto later = static_cast<uint64_t>(std::clamp(
        (leg.tempo.film_at(leg.start() + seconds) - leg.tempo.film_at(leg.start())) / leg.interval - 1e-6, 0.0,
        1e18));
    pictures_->refuse_foreign(first_picture_, first_picture_ + later);
    fs::create_directories(plan_.frames);
  }
  if (video_) {
    video_->start(schedule_.next().time);
  }
}

Recorder::~Recorder() {
  try {
    if (video_) {
      video_->finish();
    }
  } catch (const std::exception&) {
    return;  // whatever ends a recording before `finish` has been reported
  }
}

bool Recorder::has_room() const {
  return (writing_.size() < most_writers() ||
          writing_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready) &&
         (!video_ || video_->has_room());
}

void Recorder::write_picture(const std::shared_ptr<const Pixels>& pixels) {
  const uint64_t number = first_picture_ + frames_;
  pictures_->refuse_foreign(number, number);
  const auto write = [pixels, file = pictures_->file_of(number), size = plan_.size,
                      stamp = frame_stamp(schedule_.next().time)] {
    write_file(file, encode_png(*pixels, size, stamp));
  };
  if (frames_ == 0) {
    write();
    pictures_->remove_replaced(number);
    return;
  }
  if (writing_.size() >= most_writers()) {
    std::future<void> oldest = std::move(writing_.front());
    writing_.pop_front();
    oldest.get();
  }
  writing_.push_back(std::async(std::launch::async, write));
}

void Recorder::add(Pixels pixels) {
  const auto shared = std::make_shared<const Pixels>(std::move(pixels));
  if (pictures_) {
    write_picture(shared);
  }
  if (video_) {
    video_->add(shared);
  }
  ++frames_;
  schedule_.tick();
}

std::vector<std::string> Recorder::finish() {
  if (video_) {
    video_->finish();
  }
  for (std::future<void>& write : std::exchange(writing_, {})) {
    write.get();
  }
  return pictures_ ? pictures_->warnings() : std::vector<std::string>();
}

}  // namespace throng
