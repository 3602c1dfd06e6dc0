// The rules for a 3D world in which people walk.
#pragma once

#include "scenario/settings.hpp"

namespace throng {

void check_standing(const Settings& settings, Problems& problems);

}  // namespace throng
