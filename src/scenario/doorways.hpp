// The openings that doors make in the walls that they are drawn on.
#pragma once

#include "geometry/chains.hpp"
#include "scenario/floor.hpp"

namespace throng {

/// A door in its place. Its opening is there whether it is open or closed, so closing it walls nobody in.
struct Doorway {
  Chain line;                      ///< moved onto the wall, if it was drawn a little beside it
  std::optional<Strip> way_out;    ///< where it cuts the plan's outline, with no floor behind
  std::vector<Chain> copies = {};  ///< of its line, on the ghosts of its deck

  /// The line, and then its copies.
  [[nodiscard]] std::vector<Chain> lines() const {
    std::vector<Chain> all = {line};
    all.insert(all.end(), copies.begin(), copies.end());
    return all;
  }
};

/// Fits all doors to the floor, and cuts their openings out of its walls.
struct Doorways {
  Doorways(std::shared_ptr<const Floor> drawn, const Named<Door>& doors);

  std::shared_ptr<const Floor> floor;  ///< with the openings; the drawn one if there are none
  std::vector<Doorway> all;            ///< in the order of the doors
  std::vector<std::string> warnings;
};

}  // namespace throng
