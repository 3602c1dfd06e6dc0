// The takes of a scene: named branches of its timeline, each with its own history for undo.
#pragma once

#include <deque>

#include "sim/timeline.hpp"

namespace throng {

class Takes {
 public:
  using History = std::deque<Timeline::Branch>;

  struct Take {
    std::string name;
    std::optional<Timeline::Branch> branch =
        {};  ///< as it was left; the timeline itself holds the present take
    History undo = {};
    History redo = {};
    fs::path file = {};  ///< empty for the first, and until it is saved
  };

  /// Goes on in a new take, with a name that no other has. It returns what `Timeline::switch_to` does.
  std::optional<uint64_t> add(Timeline& timeline, const Timeline::Branch& branch, const std::string& stem);
  /// At the same step, so that takes can be compared.
  std::optional<uint64_t> switch_to(Timeline& timeline, size_t index, uint64_t step);
  /// Throws std::invalid_argument for a name that is empty or taken.
  void rename(const std::string& name);
  /// Removes the present take, unless it is the first.
  std::optional<uint64_t> remove(Timeline& timeline, uint64_t step);

  /// Each take's run as a scenario, with the file that it goes to. The first goes to `file`, and the others
  /// beside it, under names that overwrite nothing but their own earlier saves.
  std::vector<std::pair<fs::path, Scenario>> files_for(const Timeline& timeline, const fs::path& file);

  [[nodiscard]] Take& present() { return all_[present_]; }
  [[nodiscard]] size_t index() const { return present_; }
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::vector<Take> all_ = {Take{"Take 1"}};
  size_t present_ = 0;
  fs::path saved_beside_;
};

}  // namespace throng
