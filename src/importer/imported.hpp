// Makes an ordinary scenario of a building's draft.
#pragma once

#include "importer/draft.hpp"
#include "scenario/scenario.hpp"

namespace throng {

/// A scenario and its plans, checked and not yet written.
struct Imported {
  /// Without `occupants`, there is one for each 10 m² of the rooms that have a way out. Throws InputError.
  Imported(const ImportSource& source, const Json& draft, const fs::path& file,
           std::optional<uint32_t> occupants);

  /// The scenario and its plans.
  [[nodiscard]] std::vector<fs::path> files() const;
  /// Writes all of them before it replaces any. Throws InputError if one of them is a source.
  void save() const;
  /// What `throng import --json` prints.
  [[nodiscard]] Json describe() const;

  std::optional<Scenario> scenario;
  std::vector<std::string> exits;
  std::vector<std::string> rooms;
  std::vector<std::string> shut_in;  ///< the rooms with no way out
  std::vector<std::string> notes;    ///< what was skipped or guessed
  Json layers;

 private:
  void add_levels(const Json& draft, const fs::path& file);
  void check_links(const fs::path& file);
  void add_rooms(const Json& draft, std::optional<uint32_t> occupants);

  std::vector<fs::path> sources_;
  Json document_;
  Assets::Contents plans_;
};

}  // namespace throng
