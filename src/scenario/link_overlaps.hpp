// People on two links never meet, so two in one place would pass twice as many as there is room for.
#pragma once

#include "base/problems.hpp"
#include "scenario/building.hpp"

namespace throng {

/// Names each link or lift that meets this level in the same place as another.
void check_links_apart(const Building& building, uint32_t level, Problems& problems);

}  // namespace throng
