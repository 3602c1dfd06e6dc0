// Areas with thousands of rings, which take other ways through GEOS than small ones.
#include "geometry/polygons.hpp"

#include <gtest/gtest.h>

namespace throng::test {
namespace {

/// Squares of 1 m, 4 m apart, with this many on each side.
Area pillars(int side, glm::dvec2 shift = {0, 0}) {
  Area all;
  for (int place = 0; place < side * side; ++place) {
    const glm::dvec2 corner = shift + 4.0 * glm::dvec2(place % side, place / side);
    all.push_back(rectangle(corner, corner + 1.0));
  }
  return all;
}

TEST(Polygons, WidenAlikeWithFewRingsAndWithMany) {
  for (const int side : {5, 46}) {
    const double count = side * side;
    const double wall = 4 * side + 3;
    const Area hall = combine({rectangle({-3, -3}, {wall - 3, wall - 3})}, pillars(side));
    EXPECT_NEAR(size_of(hall), wall * wall - count, 1e-6);
    EXPECT_NEAR(size_of(widened(hall, 0.25)), (wall + 0.5) * (wall + 0.5) - 0.25 * count, 1e-6);
    EXPECT_NEAR(size_of(widened(hall, 1)), (wall + 2) * (wall + 2), 1e-6);
    EXPECT_NEAR(size_of(widened(hall, -0.5)), (wall - 1) * (wall - 1) - 4 * count, 1e-6);
    EXPECT_NEAR(size_of(widened(pillars(side), 2)), (4 * side + 1) * (4 * side + 1), 1e-6);
  }
}

TEST(Polygons, ThatOverlapOrAbutAreUnitedHoweverMany) {
  constexpr int kSide = 46;
  for (const double shift : {0.0, 0.5, 1.0, 2.0}) {
    Area parts = pillars(kSide);
    parts.push_back(pillars(1, {shift, 0}).front());
    const Area whole = combine(parts);
    EXPECT_EQ(whole.size(), kSide * kSide + (shift > 1 ? 1 : 0)) << shift;
    EXPECT_NEAR(size_of(whole), kSide * kSide + std::min(shift, 1.0), 1e-6) << shift;
  }
}

}  // namespace
}  // namespace throng::test
