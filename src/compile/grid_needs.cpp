#include "compile/grid_needs.hpp"

#include "compile/grid_layout.hpp"
#include "kernels/systems/fluid/smoothing_kernel.hpp"
#include "scenario/crowd.hpp"
#include "scenario/profiles.hpp"

namespace throng {

GridNeeds::GridNeeds(const Settings& settings) {
  std::vector<std::pair<float, uint64_t>> touching;
  for (const Crowd& crowd : settings.crowds) {
    range = std::max(range, compile_behaviours(crowd).needs().range);
    if (crowd.fluid.enabled) {
      range = std::max(range, crowd.fluid.smoothing * rest_spacing(crowd.fluid, settings.dims()));
    }
    if (crowd.contact.enabled) {
      const float radius = span_of(mix_of(settings, crowd), &MixPart::radius, crowd.radius).max;
      largest_radius = std::max(largest_radius, radius);
      touching.emplace_back(radius, crowd.size());
    } else if (crowd.fluid.enabled) {
      touching.emplace_back(0, crowd.size());  // so that a few balls in a liquid do not widen its cells
    }
  }
  fine_radius = throng::fine_radius(touching, std::max(range, settings.world.cell_size.value_or(0)));
  for (const auto& [radius, count] : touching) {
    large += radius > fine_radius ? count : 0;
  }
}

}  // namespace throng
