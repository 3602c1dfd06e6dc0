// A scene with levels: its decks, and the way between their true places and those in the atlas.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/problems.hpp"
#include "import/assets.hpp"
#include "scenario/decks.hpp"
#include "scenario/doorways.hpp"
#include "scenario/settings.hpp"

namespace throng {

/// A link's shape. A lift counts as a level ramp, with a flight for its car at each stop.
struct LinkPlan {
  std::string path;  ///< in the scenario
  LevelLink given;
  std::vector<Flight> flights;
  Seating seating;
};

/// Wherever a `level` is asked for, it names a level or a link, and an empty name stands for the lowest level.
class Building {
 public:
  /// Takes over the plans that `earlier` has read. It is of no use if it has added to the problems.
  Building(const Settings& settings, Assets& assets, const std::shared_ptr<const Relief>& relief,
           const Building* earlier, Problems& problems);

  /// Whether it would be the same for `later` as for the settings that it was made from.
  static bool holds_for(const Settings& later, const Settings& earlier);

  /// The level's one deck, or the link's flights.
  [[nodiscard]] std::span<const DeckPlan> decks_of(const std::string& level) const;
  /// What places points and finds layers there.
  [[nodiscard]] const Floor& drawn(const std::string& level) const;
  /// The one among those decks that the point lies on, or is nearest to.
  [[nodiscard]] const DeckPlan& deck_at(const std::string& level, glm::dvec2 point) const;
  /// The deck whose floor at that place is nearest in height, or null if there is none within half the
  /// headroom.
  [[nodiscard]] const DeckPlan* deck_at(glm::dvec3 point) const;

  // These lay things into the atlas. What lies outside a deck's box is cut off, or for a point moved to its
  // rim.
  [[nodiscard]] static glm::dvec2 lay(const DeckPlan& deck, glm::dvec2 point);
  [[nodiscard]] Area lay(const std::string& level, const Area& area) const;
  /// The same for a zone that people leave by. It keeps clear of the portals, so that they come to it on its
  /// own deck.
  [[nodiscard]] Area lay_exit(const std::string& level, const Area& area) const;
  /// The line itself comes first, and then its copies on the ghosts.
  [[nodiscard]] std::vector<Chain> lay(const std::string& level, const Chain& line) const;
  /// The floor there.
  [[nodiscard]] Area laid_floor(const std::string& level) const;

  /// How many steps are drawn on a deck; 0 on a level or a ramp.
  [[nodiscard]] uint32_t treads_of(const DeckPlan& deck) const;
  /// A deck's walls in their true places: its outline less the portals, and its thin walls.
  [[nodiscard]] std::vector<Chain> walls_of(const DeckPlan& deck) const;

  std::vector<DeckPlan>
      decks;  ///< the levels in the scenario's order, then the links' flights, and then the cars
  std::vector<LinkPlan> links;  ///< and then the lifts
  std::vector<Portal> portals;
  uint32_t lowest = 0;                    ///< the lowest level's deck
  glm::dvec2 heights{0.0};                ///< m; the least and the greatest
  std::shared_ptr<const Floor> floor;     ///< the lowest level, within the bounds of all
  std::shared_ptr<const Doorways> atlas;  ///< all decks with their ghosts, and the doors in their places there
  Area laid_floors;                       ///< all decks without them
  std::vector<std::string> notes;

 private:
  friend class Builder;

  [[nodiscard]] std::vector<Chain> ghosts_of(uint32_t deck, const std::vector<Chain>& lines) const;

  std::map<std::string, std::pair<uint32_t, uint32_t>> ranges_;  ///< of the decks, by name
  std::map<std::string, std::shared_ptr<const Plan>> plans_;     ///< by their source's JSON
  std::vector<std::vector<uint32_t>> seen_from_;  ///< for each deck, those that have a ghost of it
};

}  // namespace throng
