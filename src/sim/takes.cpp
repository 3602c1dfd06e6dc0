#include "sim/takes.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace throng {
namespace {

/// Without whatever a shell or a file system would trip over.
std::string fit_for_a_file(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; }, '-');
  return name;
}

}  // namespace

std::vector<std::string> Takes::names() const {
  std::vector<std::string> names;
  std::ranges::transform(all_, std::back_inserter(names), &Take::name);
  return names;
}

std::optional<uint64_t> Takes::add(Timeline& timeline, const Timeline::Branch& branch,
                                   const std::string& stem) {
  std::string name = stem.empty() ? fmt::format("Take {}", all_.size() + 1) : stem;
  for (size_t number = 2; std::ranges::count(all_, name, &Take::name) > 0; ++number) {
    name = fmt::format("{} {}", stem.empty() ? "Take" : stem, number);
  }
  Timeline::Branch left = timeline.branch();
  const std::optional<uint64_t> ahead = timeline.switch_to(branch);
  present().branch = std::move(left);
  present_ = all_.size();
  all_.push_back({name});
  return ahead;
}

std::optional<uint64_t> Takes::switch_to(Timeline& timeline, size_t index, uint64_t step) {
  if (index == present_ || index >= all_.size()) {
    return std::nullopt;
  }
  Timeline::Branch left = timeline.branch();
  all_[index].branch->step = step;
  const std::optional<uint64_t> ahead = timeline.switch_to(*all_[index].branch);
  present().branch = std::move(left);
  present_ = index;
  return ahead;
}

void Takes::rename(const std::string& name) {
  if (name.empty() || (name != present().name && std::ranges::count(all_, name, &Take::name) > 0)) {
    throw std::invalid_argument(name.empty() ? "A take needs a name." : "Another take has that name.");
  }
  present().name = name;
  present().file.clear();
}

std::optional<uint64_t> Takes::remove(Timeline& timeline, uint64_t step) {
  const size_t gone = present_;
  if (gone == 0) {
    return std::nullopt;
  }
  const std::optional<uint64_t> ahead = switch_to(timeline, gone - 1, step);
  all_.erase(all_.begin() + static_cast<std::ptrdiff_t>(gone));
  return ahead;
}

std::vector<std::pair<fs::path, Scenario>> Takes::files_for(const Timeline& timeline, const fs::path& file) {
  const bool has_moved = std::exchange(saved_beside_, fs::absolute(file).lexically_normal()) !=
                         fs::absolute(file).lexically_normal();
  std::vector<std::pair<fs::path, Scenario>> files;
  for (size_t index = 0; index < all_.size(); ++index) {
    Take& take = all_[index];
    if (index > 0 && (has_moved || take.file.empty())) {
      const std::string stem = (file.parent_path() / file.stem()).string() + "-" + fit_for_a_file(take.name);
      fs::path free = stem + ".json";
      for (int number = 2; fs::exists(free) || std::ranges::count(all_, free, &Take::file) > 0; ++number) {
        free = fmt::format("{}-{}.json", stem, number);
      }
      take.file = free;
    }
    files.emplace_back(index == 0 ? file : take.file,
                       index == present_ ? timeline.script() : take.branch->script());
  }
  return files;
}

}  // namespace throng
