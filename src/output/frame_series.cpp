#include "output/frame_series.hpp"

#include <fmt/format.h>

#include <charconv>
#include <fstream>

#include "base/problems.hpp"

namespace throng {
namespace {

constexpr std::string_view kStamp = "Throng time ";

/// The first release wrote no stamp, so its frames are known by the headers that it gave them.
bool is_unstamped_frame(std::string_view head) {
  const auto holds = [&](std::string_view part) { return head.find(part) != std::string_view::npos; };
  if (head.starts_with("\x89PNG")) {
    // 8-bit RGB, no other chunk before the pixels, and "x^", which is zlib's mark of a fast level.
    return head.size() > 43 && head.substr(24, 2) == "\x08\x02" && head.substr(37, 6) == "IDATx^";
  }
  return holds("property int crowd\nproperty float heading\nproperty int state\nend_header\n") ||
         holds(R"(<DataArray Name="heading" type="Float32" NumberOfComponents="1" format="appended")");
}

/// Nothing if Throng did not write the file. `usual` is taken for a frame that does not give its time.
std::optional<double> time_of_frame(const fs::path& file, double usual) {
  std::string head(1024, '\0');
  head.resize(std::ifstream(file, std::ios::binary).read(head.data(), std::ssize(head)).gcount());
  if (const size_t stamp = head.find(kStamp); stamp != std::string::npos) {
    double time = usual;
    std::from_chars(head.data() + stamp + kStamp.size(), head.data() + head.size(), time);
    return time;
  }
  return is_unstamped_frame(head) ? std::optional(usual) : std::nullopt;
}

}  // namespace

std::string frame_stamp(double time) { return fmt::format("{}{:.12g} s", kStamp, time); }

FrameSeries::FrameSeries(fs::path stem, std::string extension, const RunLeg& leg, uint64_t first, uint64_t last)
    : stem_(std::move(stem)), extension_(std::move(extension)) {
  std::vector<FrameMark> own;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(stem_).parent_path(), absent)) {
    const std::string name = entry.path().filename().string();
    uint64_t number = 0;
    std::from_chars(name.data() + (name.rfind('_') + 1), name.data() + name.size(), number);
    if (name != file_of(number).filename() || !entry.is_regular_file()) {
      continue;
    }
    if (const std::optional<double> time = time_of_frame(entry, static_cast<double>(number) * leg.interval)) {
      own.push_back({number, *time});
    } else {
      foreign_.insert(number);
    }
  }
  kept_ = leg.kept_of(own);
  for (const auto& [number, time] : own) {
    if (kept_.empty() || number > kept_.back().number) {
      (number >= first && number <= last ? replaced_ : out_of_range_).insert(number);
    }
  }
}

fs::path FrameSeries::file_of(uint64_t number) const {
  return fmt::format("{}_{:06}{}", stem_.string(), number, extension_);
}

void FrameSeries::refuse_foreign(uint64_t from, uint64_t to) const {
  if (const auto number = foreign_.lower_bound(from); number != foreign_.end() && *number <= to) {
    throw InputError(file_of(*number).string(), "",
                     "was not written by Throng, and will not be overwritten: move it, or write elsewhere");
  }
}

void FrameSeries::remove_replaced(uint64_t written) {
  for (const uint64_t number : std::exchange(replaced_, {})) {
    if (number != written) {
      fs::remove(file_of(number));
    }
  }
}

std::vector<std::string> FrameSeries::warnings() const {
  std::vector<std::string> all;
  for (const auto& [numbers, cause] :
       {std::pair{&out_of_range_, "frames of an earlier run lie outside the range"},
        {&foreign_, "files that Throng did not write are named like its frames"}}) {
    if (!numbers->empty()) {
      all.push_back(fmt::format("{}, and were left as they are: {} in all, from {} on", cause, numbers->size(),
                                file_of(*numbers->begin()).string()));
    }
  }
  return all;
}

}  // namespace throng
