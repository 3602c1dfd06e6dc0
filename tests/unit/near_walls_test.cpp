// What the walls round a point hide, against a search of all of them.
#include <glm/matrix.hpp>

#include "compile/wall_chains.hpp"
#include "dice.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

/// By how much the way crosses the wall, as a share of either: negative if it does not.
double depth_of_crossing(glm::dvec2 from, glm::dvec2 way, const Chain& wall) {
  const glm::dvec2 shares = glm::inverse(glm::dmat2(way, wall[0] - wall[1])) * (wall[0] - from);
  return std::min({shares.x, 1 - shares.x, shares.y, 1 - shares.y});
}

TEST(NearWalls, HideWhatASearchOfAllWallsFinds) {
  constexpr float kReach = 1.2F;
  int hidden = 0;
  int seen = 0;
  for (uint32_t seed = 0; seed < seeds_to_try(); ++seed) {
    Dice dice(seed);
    const auto any_way = [&](double longest) {
      const double angle = dice.chance(0.3) ? dice.below(4) * std::numbers::pi / 2 : dice.between(0, 7);
      return dice.spread(0.03, 1) * longest * glm::dvec2(std::cos(angle), std::sin(angle));
    };
    const auto any_point = [&] { return glm::dvec2{dice.between(-3, 3), dice.between(-3, 3)}; };
    // From a few walls in reach to far more than a word has bits.
    std::vector<WallChain> walls(static_cast<size_t>(dice.spread(5, 400)));
    for (WallChain& wall : walls) {
      const glm::dvec2 start = any_point();
      wall = {{start, start + any_way(3)}, false};
    }
    const WallTables tables(walls, Vec2(-6), Vec2(6), kReach);
    for (int trial = 0; trial < 1000; ++trial) {
      const glm::dvec2 from = any_point();
      const glm::dvec2 way = any_way(kReach);
      double depth = -1;
      for (const WallChain& wall : walls) {
        depth = std::max(depth, depth_of_crossing(from, way, wall.points));
      }
      if (std::abs(depth) > 1e-3) {
        ++(depth > 0 ? hidden : seen);
        ASSERT_EQ(NearWalls(tables.view(), from).hide(way), depth > 0) << "seed " << seed;
        ASSERT_EQ(NearWalls(tables.view(), from, false).hide(way), depth > 0) << "seed " << seed;
        ASSERT_EQ(tables.view().hide(from, way), depth > 0) << "seed " << seed;
      }
    }
  }
  EXPECT_GT(std::min(hidden, seen), 20 * seeds_to_try());
}

}  // namespace
}  // namespace throng::test
