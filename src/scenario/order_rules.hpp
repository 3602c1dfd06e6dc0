// The rules of formations and orders that need no ground.
#pragma once

#include "scenario/settings.hpp"

namespace throng {

void check_units(const Settings& settings, Problems& problems);

/// Lets orders follow the crowds that they name, of which an edit may have renamed or removed some.
void mend_orders(Document& document, const std::vector<std::string>& names_before);

}  // namespace throng
