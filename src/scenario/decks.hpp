// The decks of a building and the portals between them, in the scenario's own coordinates. atlas.hpp has the
// idea.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "geometry/chains.hpp"
#include "scenario/flights.hpp"
#include "scenario/floor.hpp"

namespace throng {

/// A line where two decks join.
struct Portal {
  Nosing line;
  std::array<uint32_t, 2> decks;  ///< behind the line, and ahead of it
  uint32_t link;
  LinkSide side;

  [[nodiscard]] uint32_t other_than(uint32_t deck) const { return decks[decks[0] == deck ? 1 : 0]; }
  /// From `near` to `far` m into one of its decks, and `wider` at each end.
  [[nodiscard]] Strip strip_into(uint32_t deck, double near, double far, double wider = 0) const {
    const glm::dvec2 beyond = wider * glm::normalize(line.right - line.left);
    return deck == decks[1] ? Strip{line.left - beyond, line.right + beyond, near, far}
                            : Strip{line.right + beyond, line.left - beyond, near, far};
  }
};

/// What a Ghost is made from.
struct GhostPlan {
  uint32_t deck;
  uint32_t portal;  ///< the one of its home through which it is seen
  uint32_t first;   ///< among its home's ghosts
  Area area;
};

/// A level, or one flight of a link.
struct DeckPlan {
  std::string name;
  uint32_t link = kNone;
  uint32_t stop = kNone;  ///< of a lift's car, among all lifts' stops
  std::optional<Flight> flight;
  double elevation = 0;                  ///< m; of a flight, at its lower end
  std::shared_ptr<const Floor> drawn;    ///< of a level: its plan, obstacles and walls
  std::shared_ptr<const Relief> relief;  ///< of the level that has the terrain
  Area floor;                            ///< less what other decks take
  double area = 0;                       ///< m², of a level's floor
  std::vector<Chain> thin_walls;
  std::vector<uint32_t> portals;
  std::vector<GhostPlan> ghosts;
  Extent box;             ///< in whole squares of the atlas
  glm::dvec2 shift{0.0};  ///< into the atlas

  [[nodiscard]] double height_at(glm::dvec2 point) const {
    return flight ? flight->height_at(point) : elevation + (relief ? relief->height_at(point) : 0);
  }
};

/// Finds the ghosts of one deck, and returns its floor together with them.
Area add_ghosts(std::vector<DeckPlan>& decks, uint32_t home, const std::vector<Portal>& portals);

/// Gives each deck a shift, so that their boxes lie side by side round `centre`. Decks of similar elevation
/// stay near each other, so that those who touch across a portal are stored near each other too. Returns the
/// whole.
Extent pack_decks(std::vector<DeckPlan>& decks, glm::dvec2 centre);

}  // namespace throng
