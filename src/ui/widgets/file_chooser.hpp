// A dialog that picks a file to open or a name to save under.
#pragma once

#include <functional>
#include <vector>

#include "base/files.hpp"

namespace throng::ui {

class FileChooser {
 public:
  using Then = std::function<void(const fs::path&)>;

  using Filter = bool (*)(const fs::path&);

  /// Without a `filter`, it lists all that a scene can be opened from or take in.
  void ask_to_open(const fs::path& near, Then then, Filter filter = nullptr);
  /// The suggestion's extension is added to a name that lacks it.
  void ask_to_save(const fs::path& suggestion, Then then);
  void show();
  [[nodiscard]] bool is_open() const { return open_; }

 private:
  void enter(const fs::path& folder);
  bool show_entries();
  void accept();

  bool open_ = false;
  bool saving_ = false;
  fs::path folder_;
  fs::path extension_;
  fs::path to_replace_;  ///< the user has been told that it exists
  std::string name_;
  std::vector<fs::directory_entry> entries_;
  Then then_;
  Filter filter_ = nullptr;
};

}  // namespace throng::ui
