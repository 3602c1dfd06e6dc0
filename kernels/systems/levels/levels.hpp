// The level system: who is on which deck, and who has gone through which link. kernels/ground/atlas.hpp has the
// decks.
#pragma once

#include "kernels/core/system.hpp"
#include "kernels/ground/atlas.hpp"

namespace throng {

/// A link counts those who step off at another end than they stepped on.
struct LevelsSystem : SystemParts<LevelsSystem> {
  /// The end at which each particle stepped onto its link. It is `none` for one that started there.
  struct Columns {
    LinkSide* entry = nullptr;

    template <class Visit>
    THRONG_HD static void declare(Visit&& visit) {
      visit("entry", feature::kLevels, &Columns::entry);
    }
  };

  /// When each deck was last left.
  struct Arrays {
    uint32_t* last_left = nullptr;  ///< steps
  };
};

}  // namespace throng
