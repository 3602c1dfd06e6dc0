// Both ways to end a substep with NearLists, as one kernel.
#include "kernels/backend/cuda/sequence_kernel.hpp"
// The block's size is now set.
#include "kernels/neighbours/near_list_upkeep.hpp"

namespace throng::cuda {

const SequenceKernel kNearListsKernel =
    sequence_kernel_of<2, KeepPlaces, ClaimCells, FillCells, Reorder, MakeNearLists<feature::kSpheres>,
                       MakeNearLists<feature::kSolids2D>, MakeNearLists<feature::kSolids3D>>();

}  // namespace throng::cuda
