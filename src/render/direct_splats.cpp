#include "render/direct_splats.hpp"

#include "kernels/step/splatting.hpp"
#include "render/splat_layer.hpp"

namespace throng {

bool DirectSplats::suits(const Lens& lens, const Simulation& simulation) {
  const SceneView& scene = *simulation.scene();
  const View& view = scene.scenario.settings().view;
  return !scene.uses(feature::k3D | feature::kLevels) && !view.overlays &&
         !is_lit(view, scene.scenario.settings()) && SplatLayer::suits(lens, scene, simulation.count());
}

void DirectSplats::draw(const Simulation& simulation, const Lens& lens, Shade shade, const ColorScale& scale,
                        float lag) {
  const Settings& settings = simulation.scenario().settings();
  std::vector<Vec3> colors(Splatting::kRampStops);
  for (size_t stop = 0; stop < colors.size(); ++stop) {
    colors[stop] = 255.0F * ramp_color(scale.ramp, static_cast<float>(stop) / (Splatting::kRampStops - 1));
  }
  std::ranges::for_each(settings.crowd_basics(), [&](const CrowdBasics& crowd) {
    colors.push_back(255.0F * crowd.color.value_or(Color()).rgb);
  });
  const glm::mat4 rows = glm::transpose(lens.view) / lens.unit;
  const glm::vec4 depth = -lens.pixel * rows[2];
  const Vec2 middle = lens.size / 2.0F - 0.5F;
  simulation.splat({.across = rows[0] + middle.x * depth,
                    .down = middle.y * depth - rows[1],
                    .depth = depth,
                    .size = lens.size,
                    .colors = colors_.update(colors).data,
                    .scale = {scale.low, scale.top},
                    .shade = shade,
                    .sums = sums_.fit(backdrop_.size() / 3 * 2),
                    .backdrop = backdrop_.data(),
                    .picture = picture_.fit(backdrop_.size())},
                   lag, settings.view.color_state);
}

}  // namespace throng
