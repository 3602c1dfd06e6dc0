// A checked scenario: the JSON as the user wrote it, its typed values, and the files that it names.
#pragma once

#include <mutex>

#include "behaviour/own_behaviour.hpp"
#include "import/antenna.hpp"
#include "import/surface.hpp"
#include "params/edit.hpp"
#include "scenario/building.hpp"
#include "scenario/decor.hpp"
#include "scenario/doorways.hpp"
#include "scenario/settings.hpp"

namespace throng {

/// A row of an arrivals file: when and where one particle appears.
struct Arrival {
  double time;  ///< s
  Point point;
};

/// It never changes: an edit makes a new one, which shares what the edit left alone. Whatever makes
/// one throws InputError, with all the problems that it found.
class Scenario {
 public:
  /// `overrides` apply before anything is checked, so they can mend a file.
  static Scenario load(const fs::path& file, const std::vector<Edit>& overrides = {});
  static Scenario parse(const std::string& text, const fs::path& file, const std::vector<Edit>& overrides = {});

  /// Paths in the document are relative to `file`, which need not exist.
  explicit Scenario(Json document, const fs::path& file = "scenario", Assets::Contents files = {});

  [[nodiscard]] Scenario edited(const std::vector<Edit>& edits) const;

  /// The same, but refuses what a run cannot take as it goes.
  [[nodiscard]] Scenario edited_live(const std::vector<Edit>& edits) const;

  /// A scenario keeps the version of each behaviour that it was read with. This one has those now loaded.
  [[nodiscard]] Scenario with_latest_behaviours() const;
  [[nodiscard]] bool has_latest_behaviours() const;
  /// Those that some crowd has turned on, in the order of their names.
  [[nodiscard]] const std::vector<const OwnBehaviour*>& behaviours() const { return behaviours_; }
  /// One of 32 that stands for the behaviour of this name, or for that of a state's name.
  [[nodiscard]] uint32_t bit_of(const std::string& name) const;
  /// Their state of this name, or with an empty name their first. Null if there is none.
  [[nodiscard]] const OwnState* own_state(const std::string& name) const;

  /// Keeps the comments that head the file, and makes paths relative to the new place.
  [[nodiscard]] std::string text_for(const fs::path& file) const;
  void save(const fs::path& file) const { write_file(file, text_for(file)); }

  /// The whole JSON. After an edit, the first call puts it together from the parts.
  [[nodiscard]] const Json& document() const;
  [[nodiscard]] const Document& parts() const { return parts_; }
  [[nodiscard]] const Settings& settings() const { return *settings_; }
  /// With the doors' openings. Of a building it is the lowest level, within the bounds of all.
  [[nodiscard]] const std::shared_ptr<const Floor>& floor() const {
    return building_ ? building_->floor : doorways_->floor;
  }
  /// Null in a scene without levels.
  [[nodiscard]] const std::shared_ptr<const Building>& building() const { return building_; }

  // The ground as the passes see it. In a scene without levels, all stays where it is drawn.
  [[nodiscard]] const std::shared_ptr<const Floor>& atlas() const { return doorways_->floor; }
  [[nodiscard]] const Doorways& doorways() const { return *doorways_; }
  [[nodiscard]] glm::dvec3 lay(const Point& point, const std::string& level) const;
  [[nodiscard]] Area lay(const Shape& shape) const;
  [[nodiscard]] Area lay(const Spawn& spawn) const;
  /// The line itself, and then its copies.
  [[nodiscard]] std::vector<Chain> lay(const std::vector<Point>& line, const std::string& level) const;

  /// Null in a scene without terrain.
  [[nodiscard]] const std::shared_ptr<const Relief>& relief() const { return relief_; }
  /// The point in its true place, with the height of the floor there added to its own.
  [[nodiscard]] glm::dvec3 place_of(const Point& point, const std::string& level) const;
  /// The shape's footprint, in its true place.
  [[nodiscard]] Area footprint(const Shape& shape) const { return floor_of(shape.level).footprint(shape); }
  /// What places points and finds layers on a level.
  [[nodiscard]] const Floor& floor_of(const std::string& level) const {
    return building_ ? building_->drawn(level) : *floor();
  }
  /// The seats in the atlas of a crowd that starts in seats, for its members in turn.
  [[nodiscard]] std::vector<glm::dvec2> seats_of(size_t crowd) const;

  [[nodiscard]] const fs::path& file() const { return file_; }
  [[nodiscard]] const Assets& assets() const { return *assets_; }
  [[nodiscard]] std::string title() const;

  /// In order of time.
  [[nodiscard]] const std::vector<Arrival>& arrivals(const CrowdBasics& crowd) const;

  [[nodiscard]] const Surface& surface(const Mesh& mesh) const { return *surfaces_.at(mesh.file.path); }
  [[nodiscard]] const std::shared_ptr<const GainTable>& gains(const Beacon& beacon) const {
    return gains_.at(beacon.file.path);
  }
  [[nodiscard]] const Decor& decor() const { return decor_; }
  /// It lives no longer than this scenario.
  [[nodiscard]] Playback playback(const Recording& recording) const {
    return {recording, *tracks_.at(recording.file.path)};
  }

  /// Tries all events in turn. `load` and `parse` do; `edited` does not, since an event that a live edit has
  /// spoilt is skipped.
  void check_events() const;

 private:
  /// Made only on demand, so that an edit need not copy the whole document.
  struct WholeJson {
    std::once_flag is_made;
    Json json;
  };

  void read(Document document);
  [[nodiscard]] Settings checked_settings(const Document& document, Problems& problems) const;
  void read_floor(const Settings& settings, const Document& document, Problems& problems);
  void count_seats(Settings& settings, const Document& document, Problems& problems) const;
  void keep_behaviours(Settings& settings, Problems& problems);
  void read_files(Settings& settings, Problems& problems);

  fs::path file_;
  std::string heading_;
  std::shared_ptr<Assets> assets_;
  Document parts_;
  std::shared_ptr<WholeJson> whole_;
  std::shared_ptr<const Settings> settings_;
  std::map<std::string, const OwnBehaviour*> versions_;
  std::vector<const OwnBehaviour*> behaviours_;
  std::shared_ptr<const Floor> drawn_floor_;
  std::shared_ptr<const Doorways> doorways_;
  std::shared_ptr<const Building> building_;
  std::shared_ptr<const Relief> relief_;
  std::map<std::string, std::shared_ptr<const std::vector<Arrival>>> arrivals_;
  std::map<std::string, std::shared_ptr<const Surface>> surfaces_;
  std::map<std::string, std::shared_ptr<const GainTable>> gains_;
  std::map<std::string, std::shared_ptr<const Tracks>> tracks_;
  Decor decor_;
};

/// Whether the text of a scenario has comments that `replacement`, from `text_for`, lacks.
bool drops_comments(const std::string& text, const std::string& replacement);

/// Whether a run can take this edit as it goes. The rest need a restart.
bool is_live(const Edit& edit);

}  // namespace throng
