// Goes through a unit's orders before the run, to name what cannot be done and to show what will be.
#pragma once

#include "kernels/systems/units/compile/army_tables.hpp"

namespace throng {

/// Returns the warnings. At the start of a run it throws InputError for a path that cannot be walked. Later on
/// that is a warning too, since the unit may be past it.
std::vector<std::string> check_orders(const CompiledScene& scene, const ArmyTables& army);

}  // namespace throng
