// What studies of people need, as one kernel. Each further pass would be compiled a second time. A substep with
// any other runs as a graph.
#include "kernels/backend/cuda/sequence_kernel.hpp"
// The block's size is now set.
#include "kernels/step/advance.hpp"
#include "kernels/systems/beacons/passes.hpp"
#include "kernels/systems/measures/follow_routes.hpp"
#include "kernels/systems/sources/passes.hpp"

namespace throng::cuda {

const SequenceKernel kWalkersKernel =
    sequence_kernel_of<1, Advance<feature::kPeopleInTheOpen | feature::kListing>,
                       Advance<feature::kPeople | feature::kListing>,
                       Advance<feature::kPeopleInTheOpen | feature::kListed>,
                       Advance<feature::kPeople | feature::kListed>, Tick, CopyBack, FillCells, Reorder,
                       ReceiveSignals, FollowRoutes, FindFreeSites<feature::kAll2D>, ReleaseParticles>();

}  // namespace throng::cuda
