#include "sim/frame.hpp"

namespace throng {

void Frame::capture(const Simulation& simulation, const View& view, bool via_host, float lag) {
  if (backend_ != simulation.backend()) {
    sprites_.emplace(*simulation.backend());
    backend_ = simulation.backend();
  }
  tables = simulation.tables();
  count = simulation.count();
  time = simulation.time() - lag;
  shade = view.color_by;
  simulation.publish(*sprites_, shade, lag);
  copied_ = via_host && backend_->on_gpu() ? sprites_->read(count) : std::vector<Sprite>();

  layer = tables->uses(feature::kWalk) ? view.map : MapLayer::none;
  map.clear();
  if (layer != MapLayer::none) {
    constexpr std::array kMembers = {&MapCell::density, &MapCell::peak_density, &MapCell::peak_load,
                                     &MapCell::crowded_time};
    std::ranges::transform(simulation.map(), std::back_inserter(map), kMembers[static_cast<size_t>(layer) - 1]);
  }
}

const Sprite* Frame::host_sprites() const {
  if (!backend_->on_gpu()) {
    return sprites_->data();
  }
  return copied_.empty() ? nullptr : copied_.data();
}

}  // namespace throng
