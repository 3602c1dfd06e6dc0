// The spring substeps of strands and meshes with few vertices, as one kernel.
#include "kernels/backend/cuda/sequence_kernel.hpp"
// The block's size is now set.
#include "kernels/systems/soft_bodies/hinges.hpp"
#include "kernels/systems/soft_bodies/springs.hpp"

namespace throng::cuda {

const SequenceKernel kSmallBodiesKernel =
    sequence_kernel_of<1, SolveContacts, StepSprings<true>, StepSprings<false>, MeasureFolds, Bend,
                       SlideThroughRings, EndTouches>();

}  // namespace throng::cuda
