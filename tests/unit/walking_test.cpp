#include "placing.hpp"
#include "support.hpp"
#include "verify/layouts.hpp"

namespace throng::test {
namespace {

using verify::or_nan;
using verify::shape;

THRONG_TEST_SUITE(Walking);

/// A room with a 1 m door in each short wall, and a zone outside each.
constexpr const char* kRoom = R"({ "duration": 300,
  "world": { "min": [-4, 0], "max": [14, 8], "walls": [[[0, 0], [0, 3.5]], [[0, 4.5], [0, 8]], [[10, 0], [10, 3.5]], [[10, 4.5], [10, 8]]] },
  "zones": { "west": { "box": [[-4, 0], [-3, 8]] }, "east": { "box": [[13, 0], [14, 8]] } },
  "doors": { "west": { "line": [[0, 3.5], [0, 4.5]] }, "east": { "line": [[10, 3.5], [10, 4.5]] } },
  "measures": { "east": { "line": [[10.1, 0], [10.1, 8]] } },
  "crowds": [{ "name": "a", "count": 80, "spawn": { "box": [[0, 0], [10, 8]] }, "walk": { "goal": ["west", "east"] } }] })";

Json alone_at(double x, double y) {
  return {{"spawn", {{"points", {{x, y}}}}}, {"walk", {{"goal", "east"}, {"speed", 1}}}};
}

TEST_P(Walking, AGoalMovedByCentimetresRoundABendIsAlwaysReached) {
  for (int step = 0; step < 60; ++step) {
    const double top = -0.2 + 0.01 * step;
    const Json document = verify::layout({{0, 0, 5, 1}, {4, -3, 5, 1}}, 2, {0.5, 0.5, 2, 0.5},
                                         {4.3, top - 0.1, 4.4, top}, {{"duration", 40}});
    EXPECT_EQ(finish(*start(document.dump())).status, Status::emptied) << top;
  }
}

TEST_P(Walking, TwoPeopleExactlyHeadOnPassWithoutTouching) {
  const auto run = start(
      kRoom, {{"crowds.a", alone_at(2, 4)}, {"crowds.b", alone_at(8, 4)}, {"crowds.b.walk.goal", "west"}});
  double nearest = kFar;
  while (run->time() < 6) {
    run->advance(2);
    nearest = std::min(nearest, glm::distance(run->particles()[0].position, run->particles()[1].position));
  }
  EXPECT_GT(nearest, 0.34);
  EXPECT_LT(or_nan(finish(*run).egress_time), 14);
}

TEST_P(Walking, SomeoneFacingAnObstacleSquarelyOrSweptIntoASideRoomArrives) {
  const Json pillar = {{"box", {{6, 3}, {7, 5}}}};
  EXPECT_LT(
      or_nan(finish(*start(kRoom, {{"crowds.a", alone_at(2, 4)}, {"world.obstacles", Json::array({pillar})}}))
                 .egress_time),
      14);
  const auto run = start(
      kRoom,
      {{"crowds.a", alone_at(2, 4)}, {"world.walls.4", {{4, 5}, {7, 5}, {7, 8}}}, {"world.gravity", {4, 9}}});
  run->advance(150);
  ASSERT_GT(run->particles()[0].position.y, 6);
  run->apply({{"world.gravity", nullptr}});
  EXPECT_EQ(finish(*run).status, Status::emptied);
}

TEST_P(Walking, WhenOneExitClosesAllLeaveByTheOther) {
  const auto run = start(kRoom, {{"events.0", {{"at", 5}, {"set", "doors.east.open"}, {"to", false}}}});
  run->advance(260);
  const int64_t through = run->summary().line("east").count;
  const Summary summary = finish(*run);
  EXPECT_EQ(summary.status, Status::emptied);
  EXPECT_GT(through, 0);
  EXPECT_LE(summary.zone("east").count, through + 1);
  EXPECT_EQ(summary.zone("east").count + summary.zone("west").count, 80);
}

TEST_P(Walking, PeopleInASealedRoomAreReportedAndWait) {
  const auto run = start(kRoom, {{"doors.east.open", false}, {"doors.west.open", false}});
  EXPECT_THAT(run->summary().warnings, Contains(HasSubstr("80 of the crowd \"a\" cannot reach")));
  const Summary summary = finish(*run);
  EXPECT_EQ(summary.status, Status::stalled);
  EXPECT_NEAR(summary.time, 60, 1.1);
  EXPECT_EQ(summary.crowds[0].alive, 80);
  EXPECT_EQ(summary.crowds[0].stuck, 80);
  EXPECT_FALSE(summary.egress_time);
  EXPECT_THAT(summary.jams.at(0).at.x, AllOf(testing::Gt(0), testing::Lt(10)));
  run->apply({{"doors.west.open", true}});
  EXPECT_EQ(finish(*run).status, Status::emptied);
}

TEST_P(Walking, ALongDelayOrALateDoorIsNoStall) {
  EXPECT_EQ(finish(*start(kRoom, {{"crowds.a.walk.delay", 100}})).status, Status::emptied);
  const Edit opening = {"events.0", {{"at", 100}, {"set", "doors.west.open"}, {"to", true}}};
  EXPECT_EQ(finish(*start(kRoom, {{"doors.east.open", false}, {"doors.west.open", false}, opening})).status,
            Status::emptied);
}

TEST_P(Walking, ADoorKeepsItsFlowLimit) {
  const Summary summary =
      finish(*start(kRoom, {{"crowds.a.walk.goal", "east"}, {"doors.east.flow_limit", 0.4}}));
  EXPECT_EQ(summary.line("east").count, 80);
  EXPECT_NEAR(or_nan(summary.line("east").flow), 0.4, 0.015);
}

TEST_P(Walking, HalfAMetreIsAWayAtAnyAngleAndASlitIsNot) {
  for (int degrees = 0; degrees < 90; degrees += 11) {
    const glm::dvec2 along(std::cos(glm::radians(1.0 * degrees)), std::sin(glm::radians(1.0 * degrees)));
    const auto at = [&](double x, double y) {
      return Json{x * along.x - y * along.y + 0.013 * degrees, x * along.y + y * along.x};
    };
    for (const double gap : {0.5, 0.3}) {
      const auto run = start(R"({ "duration": 120, "world": { "min": [-9, -9], "max": [9, 9] } })",
                             {{"world.walls", {{at(0, gap / 2), at(0, 30)}, {at(0, -gap / 2), at(0, -30)}}},
                              {"zones.out", {{"circle", {{"center", at(4, 0)}, {"radius", 1}}}}},
                              {"crowds.a",
                               {{"count", 20},
                                {"spawn", {{"circle", {{"center", at(-3, 0)}, {"radius", 2}}}}},
                                {"walk", {{"goal", "out"}}}}}});
      EXPECT_EQ(run->summary().warnings.empty(), gap == 0.5) << degrees;
      EXPECT_EQ(finish(*run).crowds[0].exited, gap == 0.5 ? 20 : 0) << degrees;
    }
  }
}

TEST_P(Walking, PeopleCloseUpBeforeAGapForOneHoweverItIsDrawnAndNowhereElse) {
  enum Drawing : uint8_t { kNeck, kDoorInAThinWall, kExitAtTheDoor, kExitOnAWall };
  const auto density_before = [&](uint32_t seed, double width, const std::vector<Edit>& edits) {
    const Placing at(seed);
    const verify::Box gap = {7, 3 - width / 2, 7.5, 3 + width / 2};
    const uint32_t drawing = seed % 4;
    std::vector<verify::Box> rooms = {{0, 0, drawing == kNeck || drawing == kExitOnAWall ? 7.0 : 11.0, 6}};
    if (drawing == kNeck) {
      rooms.insert(rooms.end(), {{6, gap.bottom, 8, gap.top}, {7.5, 0, 11, 6}});
    }
    const verify::Box on_wall = {6.8, gap.bottom, 7, gap.top};
    Json document = at.layout(
        rooms, 90, {0, 0, 6, 6},
        drawing == kExitOnAWall ? on_wall : (drawing == kExitAtTheDoor ? gap : verify::Box{10, 0, 11, 6}));
    if (drawing == kDoorInAThinWall || drawing == kExitAtTheDoor) {
      document["world"]["walls"] = Json::array({at.line(7, 0, 6)["line"]});
      document["doors"]["gate"] = at.line(7, gap.bottom, gap.top);
    }
    document["measures"]["queue"] = at.shape({5.5, 2.3, 6.5, 3.7});
    document["crowds"][0]["walk"]["preset"] = "measured";
    return finish(*start(document.dump(), edits)).area("queue").density.value();
  };
  const Edit never{"crowds.people.walk.closing_up", 0};
  for (uint32_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    // Jülich found 7.46 per m² before such a gate, and at most 5.6 before any wider door.
    EXPECT_NEAR(density_before(seed, 0.5, {}), 7.46, 0.25 * 7.46);
    EXPECT_EQ(density_before(seed, 0.9, {}), density_before(seed, 0.9, {never}));
  }
}

TEST_P(Walking, ARouteIsFollowedWithItsWaits) {
  const Json route = {{{"zones", "bar"}, {"wait", 20}}};
  const auto run = start(kRoom, {{"crowds.a", alone_at(8, 4)},
                                 {"zones.bar", shape({1, 3, 3, 5})},
                                 {"crowds.a.walk.route", route},
                                 {"crowds.a.walk.delay", 3}});
  run->advance(1000);
  EXPECT_NEAR(run->particles()[0].position.x, 2.3, 0.7);
  EXPECT_NEAR(or_nan(finish(*run).egress_time), 3 + 5 + 20 + 10.5, 1.2);
}

TEST_P(Walking, SlowGroundSlowsAndIsWalkedRoundWhereThatIsQuicker) {
  const auto time_with = [](verify::Box mud) {
    return or_nan(finish(*start(kRoom, {{"crowds.a", alone_at(1, 4)},
                                        {"zones.mud", shape(mud)},
                                        {"zones.mud.speed_factor", 0.25}}))
                      .egress_time);
  };
  EXPECT_NEAR(time_with({4, 0, 6, 8}), 12.3 + 6, 1);
  EXPECT_LT(time_with({4, 3, 6, 5}), 15);
}

TEST_P(Walking, AZoneThatIsAThinStripAlongAWallIsReached) {
  EXPECT_EQ(finish(*start(kRoom, {{"zones.east", shape({13.95, 3, 14, 5})}})).status, Status::emptied);
}

TEST_P(Walking, WalkersFightAndPress) {
  const Summary summary = finish(*start(
      kRoom,
      {{"crowds.a.combat", {{"damage", 50}}},
       {"crowds.a.fluid", true},
       {"duration", 200},
       {"crowds.guards",
        {{"count", 4}, {"spawn", shape({8, 3, 9, 5})}, {"combat", {{"aggression", 0}, {"morale", 1000}}}}}}));
  EXPECT_EQ(summary.crowd("guards").dead, 4);
  EXPECT_EQ(summary.crowd("a").exited + summary.crowd("a").dead, 80);
}

TEST_P(Walking, MeasuresOfAKnownStream) {
  // Rows of four, 2 m apart at 1 m/s, in a 4 m lane: 0.5 per m² and 2 a second.
  const Summary summary = finish(*start(
      R"({ "duration": 100, "world": { "min": [0, 0], "max": [200, 4], "edges": ["periodic", "wall"] },
    "measures": { "line": { "line": [[100.5, 0], [100.5, 4]] }, "area": { "box": [[50, 0], [60, 4]] } } })",
      {{"crowds",
        Json::parse(
            R"([{ "count": 100, "spawn": { "box": [[0, 0.5], [200, 0.5]], "formation": "grid", "velocity": [1, 0] } },
                                          { "count": 100, "spawn": { "box": [[0, 1.5], [200, 1.5]], "formation": "grid", "velocity": [1, 0] } },
                                          { "count": 100, "spawn": { "box": [[0, 2.5], [200, 2.5]], "formation": "grid", "velocity": [-1, 0] } },
                                          { "count": 100, "spawn": { "box": [[0, 3.5], [200, 3.5]], "formation": "grid", "velocity": [-1, 0] } }])")}}));
  EXPECT_EQ(summary.line("line").count, 200);
  EXPECT_NEAR(or_nan(summary.line("line").flow), 2, 0.02);
  EXPECT_NEAR(or_nan(summary.area("area").density), 0.5, 0.01);
  EXPECT_NEAR(or_nan(summary.area("area").speed), 1, 1e-3);
}

TEST_P(Walking, TheMapShowsTheDensity) {
  const auto run = start(R"({ "world": { "min": [0, 0], "max": [40, 20] }, "crowds": [
    { "count": 2000, "fixed": true, "spawn": { "box": [[0, 0], [20, 20]], "formation": "grid" }, "walk": true }] })");
  run->advance(150);
  const Map& layout = run->compiled().params.map;
  const std::vector<MapCell> map = run->map();
  const size_t middle_row = static_cast<size_t>(layout.size.y / 2) * layout.size.x;
  EXPECT_NEAR(map[middle_row + layout.size.x / 4].peak_density, 5, 0.2);
  EXPECT_NEAR(map[middle_row + layout.size.x / 4].crowded_time, 3, 1e-3);
  EXPECT_EQ(map[middle_row + layout.size.x * 3 / 4].peak_density, 0);
}

TEST_P(Walking, TheSameRoomFarFromTheOriginGivesTheSamePaths) {
  const auto people_at = [](double x, double y) {
    const auto run = start(verify::layout({{x, y, x + 8, y + 5}, {x + 8, y + 2, x + 14, y + 3}}, 40,
                                          {x, y, x + 8, y + 5}, {x + 13, y + 2, x + 14, y + 3})
                               .dump());
    run->advance(500);
    return run->particles();
  };
  const std::vector<Particle> here = people_at(0, 0);
  const std::vector<Particle> there = people_at(500'000, 5'700'000);
  ASSERT_EQ(here.size(), there.size());
  for (size_t index = 0; index < here.size(); ++index) {
    EXPECT_LT(glm::distance(here[index].position + glm::dvec3(500'000, 5'700'000, 0), there[index].position),
              1e-6);
  }
}

TEST_P(Walking, ATenKilometreWorldKeepsSlowMotionAndTakesLittleMemory) {
  Json document = scene(R"({ "world": { "min": [0, 0], "max": [10000, 10000] }, "crowds": [
    { "spawn": { "points": [[9900, 9900]] }, "walk": { "speed": 0.0078, "goal": { "direction": [1, 0] } } }] })");
  for (int goal = 0; goal < 20; ++goal) {
    document["zones"][std::to_string(goal)] = shape({500.0 * goal + 100, 300, 500.0 * goal + 101, 301});
    document["crowds"].push_back({{"count", 5},
                                  {"spawn", shape({500.0 * goal + 60, 280, 500.0 * goal + 70, 290})},
                                  {"walk", {{"goal", std::to_string(goal)}}}});
  }
  const auto run = start(document.dump());
  EXPECT_LT(Simulation::bytes_needed(*run->scene()), 200U << 20U);
  run->advance(4000);
  ASSERT_EQ(run->count(), 1);
  EXPECT_NEAR(run->particles()[0].position.x, 9900.624, 0.005);
  EXPECT_THAT(
      refusal([&] { run->apply({{"world.obstacles", Json::array({shape({100, 1000, 9800, 9000})})}}); }),
      testing::ContainsRegex("20 goals would take [0-9.]+ GiB"));
  EXPECT_EQ(run->count(), 1);
}

TEST_P(Walking, ADoorElsewhereLeavesThoseWhoWaitAlone) {
  const auto run = start(kRoom, {{"crowds.a", alone_at(4, 4)},
                                 {"zones.bar", shape({1, 3, 3, 5})},
                                 {"crowds.a.walk.route.0", {{"zones", "bar"}, {"wait", 20}}}});
  run->advance(500);
  run->apply({{"doors.west.open", false}});
  const Summary summary = finish(*run);
  EXPECT_EQ(summary.zone("bar").count, 1);
  EXPECT_NEAR(or_nan(summary.egress_time), 1 + 20 + 10.5, 1.5);
}

TEST_P(Walking, ACrowdInADeadEndStalls) {
  const Summary summary = finish(*start(
      kRoom, {{"doors.east.open", false}, {"crowds.a.walk.goal", {{"direction", {1, 0}}}}, {"duration", 600}}));
  EXPECT_EQ(summary.status, Status::stalled);
  EXPECT_GT(summary.jams.at(0).at.x, 7);
}

}  // namespace
}  // namespace throng::test
