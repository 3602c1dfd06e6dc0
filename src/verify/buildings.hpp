// Those of RiMEA's tests that need storeys.
#pragma once

#include "verify/bench.hpp"

namespace throng::verify {

void check_three_storeys(Bench& bench);
void check_crowds_on_stairs(Bench& bench);
void check_route_over_stairs(Bench& bench);

}  // namespace throng::verify
