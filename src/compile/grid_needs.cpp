#include "compile/grid_needs.hpp"

#include "compile/grid_layout.hpp"
#include "kernels/systems/fluid/smoothing_kernel.hpp"
#include "scenario/crowd.hpp"
#include "scenario/profiles.hpp"

namespace throng {

GridNeeds::GridNeeds(const Settings& settings) {
  std::vector<std::pair<float, uint64_t>> touching;
  float aloft_radius = 0;
  for (const Crowd& crowd : settings.crowds) {
    const bool stands = settings.dims() == 3 && crowd.walk.enabled;
    float& own_range = stands ? floor_range : range;
    own_range = std::max(own_range, compile_behaviours(crowd).needs().range);
    if (crowd.fluid.enabled) {
      range = std::max(range, crowd.fluid.smoothing * rest_spacing(crowd.fluid, settings.dims()));
    }
    if (crowd.contact.enabled) {
      const float radius = span_of(mix_of(settings, crowd), &MixPart::radius, crowd.radius).max;
      largest_radius = std::max(largest_radius, radius);
      aloft_radius = std::max(aloft_radius, stands ? 0 : radius);
      touching.emplace_back(radius, crowd.size());
    } else if (crowd.fluid.enabled) {
      touching.emplace_back(0, crowd.size());  // so that a few balls in a liquid do not widen its cells
    }
  }
  fine_radius = settings.anyone_stands()
                    ? aloft_radius
                    : throng::fine_radius(touching, std::max(range, settings.world.cell_size.value_or(0)));
  for (const auto& [radius, count] : touching) {
    large += radius > fine_radius ? count : 0;
  }
}

}  // namespace throng
