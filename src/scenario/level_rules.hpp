// The rules for levels and links, and for whatever names them.
#pragma once

#include "base/problems.hpp"
#include "scenario/settings.hpp"

namespace throng {

/// `earlier` is null, or has the same levels and links and has kept the rules.
void check_levels(const Settings& settings, const Settings* earlier, Problems& problems);

}  // namespace throng
