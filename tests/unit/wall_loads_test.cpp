#include "placing.hpp"
#include "sim/snapshot.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(WallLoads);

/// Six people of 80 kg stand in file in a blind lane, whose floor is slowly tilted until they weigh 1 m/s² on
/// its end.
Json leaning_file(const Placing& at) {
  Json points = Json::array();
  for (int person = 0; person < 6; ++person) {
    points.push_back(at.point(9.78 - 0.41 * person, 0.21));
  }
  return scene(
      at.layout({{0, 0, 10, 0.42}}, 6, {}, {0, 0, 1, 1}).dump(),
      {{"duration", 30},
       {"world.gravity", {0, 0}},
       {"events", Json::array({{{"at", 0}, {"set", "world.gravity"}, {"to", at.vector(1, 0)}, {"over", 25}}})},
       {"crowds.people.spawn", {{"points", points}}},
       {"crowds.people.mass", 80},
       {"crowds.people.radius", 0.2},
       {"crowds.people.contact", {{"friction", 0}, {"shear", 0}}},
       {"crowds.people.walk", {{"spacing", 0}, {"wall_spacing", 0}, {"avoidance", 0}, {"sidestep", 0}}}});
}

TEST_P(WallLoads, AWallBearsAllWhoLeanOnItHoweverItIsDrawn) {
  // Unturned, the wall lies on the world's edge, which does not give.
  for (uint32_t seed = 0; seed < 4; ++seed) {
    const Placing at(seed);
    const auto run = start(leaning_file(at).dump());
    const WallLoad load = finish(*run).wall_load.value();
    EXPECT_NEAR(load.peak, 6 * 80, 0.05 * 6 * 80) << seed;
    EXPECT_LT(glm::distance(at.drawn(load.at), {10, 0.21}), 0.1) << seed;
    EXPECT_FLOAT_EQ(std::ranges::max(run->wall_loads()), static_cast<float>(load.peak)) << seed;
  }
}

TEST_P(WallLoads, ThePeakIsKeptInASnapshotAndRewinds) {
  const auto run = start(leaning_file(Placing(1)).dump());
  run->advance(600);
  const Snapshot early = run->snapshot();
  const double then = run->summary().wall_load.value().peak;
  EXPECT_GT(finish(*run).wall_load.value().peak, 1.5 * then);
  run->restore(early);
  EXPECT_EQ(run->summary().wall_load.value().peak, then);
  EXPECT_GT(then, 100);
}

TEST_P(WallLoads, SomeoneWhoWalksFreelyLoadsNoWall) {
  const Json document = Placing(2).layout({{0, 0, 10, 2}}, 1, {0.5, 0.5, 1, 1.5}, {9, 0, 10, 2});
  const Json result = to_json(finish(*start(document.dump())));
  EXPECT_EQ(result["peak_wall_load"], 0);
  EXPECT_TRUE(result["peak_wall_load_at"].is_null());
}

}  // namespace
}  // namespace throng::test
