// The rules for profiles, groups, stops, services and criteria.
#pragma once

#include "base/problems.hpp"
#include "scenario/settings.hpp"

namespace throng {

/// It passes over what is the same in `earlier`, unless that is null.
void check_people(const Settings& settings, const Settings* earlier, Problems& problems);

}  // namespace throng
