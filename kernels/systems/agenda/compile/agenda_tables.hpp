// The agenda's tables, on the host.
#pragma once

#include "compile/cached.hpp"
#include "kernels/systems/agenda/compile/desk_tables.hpp"
#include "kernels/systems/agenda/compile/roster.hpp"

namespace throng {

struct CompiledScene;

/// All is empty in a scene without an agenda. The rows' spans have their sizes, and point nowhere.
struct AgendaLists {
  /// After the scene's routes, places, fields and beacons. Throws InputError.
  AgendaLists(const CompiledScene& scene, const AgendaLists* earlier);
  AgendaLists() = default;

  /// The profile of the member at this place in a crowd's roster, or null in a crowd without a mix.
  [[nodiscard]] const MixPart* profile_of(const CompiledScene& scene, uint32_t crowd, uint32_t member) const;

  std::vector<AgendaRow> rows;
  std::vector<Cached<std::vector<Member>, std::vector<Document>>> rosters;  ///< for each crowd
  std::vector<ProfileRow> profiles;
  std::vector<Stop> stops;
  std::vector<Option> options;
  std::vector<Venue> venues;
  IndexTables watched;
  std::vector<uint32_t> deck_alarms;
  std::vector<BeaconRow> sirens;
  std::vector<uint32_t> siren_alarms;
  Cached<DeskTables, std::pair<std::vector<Document>, std::shared_ptr<const Places>>> desks;
  uint32_t alarm = 0;
  uint32_t first_alarm = 0;
  uint32_t mates = 0;
  std::vector<std::string> warnings;
};

}  // namespace throng
