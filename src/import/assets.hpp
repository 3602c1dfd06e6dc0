// The files that a scenario refers to. Each is read once, and a snapshot carries them along.
#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "base/files.hpp"
#include "base/problems.hpp"

namespace throng {

class Assets {
 public:
  using Contents = std::map<std::string, std::string>;

  explicit Assets(fs::path folder, Contents contents = {})
      : folder_(std::move(folder)), contents_(std::move(contents)) {}

  [[nodiscard]] fs::path path_of(const std::string& name) const { return (folder_ / name).lexically_normal(); }

  [[nodiscard]] bool has(const std::string& name) const {
    const std::scoped_lock lock(mutex_);
    std::error_code ignored;  // a name can be too long for any file
    return contents_.contains(name) || fs::exists(folder_ / name, ignored);
  }

  /// The file's bytes, or what `convert` makes of the file. Throws InputError.
  const std::string& get(const std::string& name,
                         const std::function<std::string(const fs::path&)>& convert = {}) {
    const std::scoped_lock lock(mutex_);
    if (!contents_.contains(name)) {
      std::string bytes = convert ? convert(folder_ / name) : read_file(folder_ / name);
      contents_[name] = std::move(bytes);
    }
    return contents_.at(name);
  }

  [[nodiscard]] std::vector<fs::path> paths() const {
    const std::scoped_lock lock(mutex_);
    std::vector<fs::path> all;
    for (const auto& [name, bytes] : contents_) {
      all.push_back(path_of(name));
    }
    return all;
  }

  /// Throws InputError if one of them is among the numbered files STEM_000000.EXTENSION and on.
  void refuse_series(const fs::path& stem, const std::string& extension) const {
    for (const fs::path& path : paths()) {
      const std::string name = path.stem().string();
      const size_t digits = name.find_last_not_of("0123456789") + 1;
      if (name.size() >= digits + 6 && path.extension() == extension &&
          is_same_file(path.parent_path() / name.substr(0, digits), stem.string() + "_")) {
        throw InputError(path.string(), "", "is an input of this run, and will not be overwritten");
      }
    }
  }

  /// Keeps what a reader skipped or assumed in the files that `name` stands for.
  void set_notes(const std::string& name, std::vector<std::string> notes) {
    const std::scoped_lock lock(mutex_);
    notes_[name] = std::move(notes);
  }

  [[nodiscard]] std::vector<std::string> notes(const std::string& name) const {
    const std::scoped_lock lock(mutex_);
    return notes_.contains(name) ? notes_.at(name) : std::vector<std::string>();
  }

  [[nodiscard]] Contents contents() const {
    const std::scoped_lock lock(mutex_);
    return contents_;
  }

 private:
  fs::path folder_;
  mutable std::mutex mutex_;
  Contents contents_;
  std::map<std::string, std::vector<std::string>> notes_;
};

}  // namespace throng
