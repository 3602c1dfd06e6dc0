#include "geometry/plane_index.hpp"

#include <numeric>

namespace throng {

IndexTables::IndexTables(const std::vector<Item>& things, Vec2 low, Vec2 high, float reach) {
  layout.reach = reach;
  if (things.empty()) {
    return;
  }
  constexpr float kMostCells = 2e6F;
  const Vec2 extent = high - low + 2 * reach;
  const float cell =
      std::max({reach, std::sqrt(extent.x / kMostCells * extent.y), (extent.x + extent.y) / kMostCells});
  layout = {low - reach, 1 / cell, reach, glm::ivec2(extent / cell) + 1};

  const auto for_each_entry = [&](auto&& visit) {
    for (uint32_t item = 0; item < things.size(); ++item) {
      const Segment extent_of_item = things[item].extent;
      const auto enter = [&](int x, int y) { visit(y * layout.size.x + x, item); };
      if (!things[item].is_box) {
        for_each_cell_near(extent_of_item, 1.001F * reach, layout.origin, cell, layout.size, enter);
        continue;
      }
      const auto cell_at = [&](Vec2 point) {
        return glm::ivec2(
            glm::clamp((point - layout.origin) * layout.inverse_cell, Vec2(0), Vec2(layout.size - 1)));
      };
      for (int y = cell_at(extent_of_item.a).y; y <= cell_at(extent_of_item.b).y; ++y) {
        for (int x = cell_at(extent_of_item.a).x; x <= cell_at(extent_of_item.b).x; ++x) {
          enter(x, y);
        }
      }
    }
  };
  starts.assign(static_cast<size_t>(layout.size.x) * layout.size.y + 1, 0);
  for_each_entry([&](int entry, uint32_t) { ++starts[entry]; });
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  items.resize(starts.back());
  std::vector<uint32_t> filled = starts;
  for_each_entry([&](int entry, uint32_t item) { items[filled[entry]++] = item; });
}

PlaneIndex IndexTables::view() const {
  PlaneIndex index = layout;
  index.starts = starts.data();
  index.items = items.data();
  return index;
}

}  // namespace throng
