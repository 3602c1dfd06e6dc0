// The passes that keep the particles and their tables in order.
#pragma once

#include "kernels/neighbours/sort.hpp"
#include "kernels/step/census.hpp"
#include "kernels/step/crowd_tables.hpp"

namespace throng {

using UpkeepPasses = PassList<Rebin, FillCells, Reorder, ReorderOwn, Tick, CopyBack, ForgetLists, SumPhases,
                              TakeCensus, MixPairs, OverridePairs, RedrawTraits>;

}  // namespace throng
