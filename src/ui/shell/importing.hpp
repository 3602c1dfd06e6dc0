// The dialog that imports a building.
#pragma once

#include <future>

#include "importer/imported.hpp"
#include "ui/shell/sheet_preview.hpp"
#include "ui/widgets/file_chooser.hpp"

namespace throng::ui {

/// It reads the files again, on a thread of its own, whenever a choice changes.
class Importing {
 public:
  /// Without files, it begins by asking for one.
  void open(const std::vector<fs::path>& files);
  [[nodiscard]] bool is_reading() const { return is_open_ && last_.source != source_; }
  /// Returns the scenario's file once it has been written.
  std::optional<fs::path> show();

 private:
  /// What one reading has found: the building, or why there is none.
  struct Reading {
    ImportSource source;
    Json draft = {};
    std::optional<Imported> building = {};
    SheetPreview preview = {};
    std::string refusal = {};
  };

  void follow_choices();
  void add_file(const fs::path& file);
  void show_choices();
  void show_roles();
  std::optional<fs::path> write();

  bool is_open_ = false;
  FileChooser chooser_;
  ImportSource source_;
  std::string path_;
  std::optional<uint32_t> occupants_;
  Reading last_;
  Json layers_;  ///< those of the last reading that found any
  std::future<Reading> next_;
  std::string failure_;  ///< of the last try to write
};

}  // namespace throng::ui
