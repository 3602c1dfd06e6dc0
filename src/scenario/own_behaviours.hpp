// The behaviours that this process has loaded. Each gives crowds a further key.
//
// Only `load_behaviour` brings code in, and only a user calls for that. A scenario or a snapshot holds keys
// alone.
#pragma once

#include "behaviour/own_behaviour.hpp"

namespace throng {

/// Replaces any of the same name for scenarios that are read from now on. Returns that one, or null. Throws
/// InputError if crowds already have such a key of their own.
const OwnBehaviour* load_behaviour(const OwnBehaviour& behaviour);

/// In the order of their names.
const std::vector<const OwnBehaviour*>& loaded_behaviours();

}  // namespace throng
