#include <numeric>

#include "placing.hpp"
#include "support.hpp"
#include "verify/layouts.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Exits);

/// 70 people in an 8 × 5 m room, whose way out is from (8, 2) to (8, 3).
constexpr const char* kOneDoor = R"json({ "duration": 300,
  "world": { "plan": { "wkt": "POLYGON ((0 0, 8 0, 8 2, 8.2 2, 8.2 0, 12 0, 12 5, 8.2 5, 8.2 3, 8 3, 8 5, 0 5, 0 0))" } },
  "zones": { "out": { "box": [[10, 0], [12, 5]] } },
  "measures": { "door": { "line": [[8, 2], [8, 3]] } },
  "crowds": [{ "name": "a", "count": 70, "spawn": { "box": [[0.3, 0], [7, 5]] }, "walk": { "goal": "out" } }] })json";

Edit exit_at(double left, double bottom, double right, double top) {
  return {"zones.out", verify::shape({left, bottom, right, top})};
}
Edit floor_of_wkt(const char* wkt) { return {"world.plan.wkt", wkt}; }
Edit without_doorway() { return floor_of_wkt("POLYGON ((0 0, 8 0, 8 5, 0 5, 0 0))"); }
Edit door_at(double x, const Json& more = Json::object()) {
  Json door = verify::line_across(x, 2, 3);
  door.update(more);
  return {"doors.d", door};
}

TEST_P(Exits, ADoorPassesTheSameFlowHoweverItsZoneIsDrawn) {
  const auto seconds = [](std::vector<Edit> edits) {
    double sum = 0;
    constexpr int kSeeds = 6;  // one seed's flow is uncertain by 3 %
    for (int seed = 1; seed <= kSeeds; ++seed) {
      edits.push_back({"seed", seed});
      const Summary summary = finish(*start(kOneDoor, edits));
      EXPECT_EQ(summary.line("door").count, 70);
      EXPECT_EQ(summary.zone("out").count, 70);
      EXPECT_THAT(summary.warnings, testing::IsEmpty());
      sum += 70 / verify::or_nan(summary.line("door").flow);
    }
    return sum / kSeeds;
  };
  const Edit stub = floor_of_wkt("POLYGON ((0 0, 8 0, 8 2, 8.3 2, 8.3 3, 8 3, 8 5, 0 5, 0 0))");
  const std::map<std::string, std::vector<Edit>> drawings = {
      {"in the doorway", {exit_at(8, 2, 8.2, 3)}},
      {"over the jambs", {exit_at(7.5, 1.5, 8.7, 3.5)}},
      {"a circle", {{"zones.out", {{"circle", {{"center", {8.1, 2.5}}, {"radius", 0.7}}}}}}},
      {"the whole yard", {exit_at(7.9, 0, 12, 5)}},
      {"before the doorway", {exit_at(7, 2, 8, 3)}},
      {"across the outline", {without_doorway(), exit_at(7.9, 2, 8.5, 3)}},
      {"outside the outline", {without_doorway(), exit_at(8, 2, 8.5, 3)}},
      {"inside the outline", {without_doorway(), exit_at(7, 2, 8, 3)}},
      {"over a doorway that ends", {stub, exit_at(7.5, 1.5, 8.5, 3.5)}},
      {"at the world's edge", {{"world", {{"min", {0, 0}}, {"max", {8, 5}}}}, exit_at(7.5, 2, 8, 3)}},
      {"over a door in the outline", {without_doorway(), door_at(8), exit_at(7.8, 1.8, 8.4, 3.2)}}};
  const double beyond = seconds({});
  // IMO allows 1.33 a second, and SFPE's hand calculation gives 0.91.
  EXPECT_THAT(70 / beyond, AllOf(testing::Gt(0.91), testing::Lt(1.33)));
  for (const auto& [name, edits] : drawings) {
    SCOPED_TRACE(name);
    EXPECT_NEAR(seconds(edits) / beyond, 1, 0.1);
  }
}

TEST_P(Exits, ADoorAtAnOpenEdgePassesNoMore) {
  const Summary summary =
      finish(*start(kOneDoor, {floor_of_wkt("POLYGON ((0 0, 8 0, 8 2, 8.2 2, 8.2 3, 8 3, 8 5, 0 5, 0 0))"),
                               {"world.edges", {"open", "wall"}},
                               {"world.walls", {{{0.1, 0}, {0.1, 5}}}},
                               exit_at(8.2, 2, 9, 3)}));
  EXPECT_EQ(summary.line("door").count, 70);
  EXPECT_THAT(verify::or_nan(summary.line("door").flow), AllOf(testing::Gt(0.91), testing::Lt(1.4)));
}

TEST_P(Exits, AFlowLimitAnywhereInTheZoneHoldsEveryone) {
  for (const double x : {8.0, 8.2}) {
    for (const Edit& zone : {exit_at(8, 2, 8.2, 3), exit_at(7, 1, 9, 4)}) {
      const Summary summary = finish(
          *start(kOneDoor,
                 {zone, door_at(x, {{"flow_limit", 0.5}}), {"crowds.a.count", 25}, {"world.stall_time", 1}}));
      EXPECT_EQ(summary.line("door").count, 25);
      EXPECT_NEAR(verify::or_nan(summary.egress_time), 24 / 0.5 + 1, 2.5) << x << zone.value;
    }
  }
}

TEST_P(Exits, PeopleWhoWaitAbreastAtAFlowLimitPassOneByOne) {
  const Summary summary = finish(*start(R"({ "duration": 100, "world": { "min": [0, 0], "max": [10, 4] },
    "zones": { "out": { "box": [[9, 0], [10, 4]] } }, "doors": { "d": { "line": [[5, 0], [5, 4]], "flow_limit": 0.2 } },
    "crowds": [{ "spawn": { "points": [[4, 0.6], [3.5, 1.5], [3, 2.4], [2.5, 3.3], [1, 2]] },
                 "walk": { "goal": "out", "speed": 1.25 } }] })"));
  // The first two pass at once, on the credit that the door starts with. The other three come 5 s apart.
  EXPECT_NEAR(verify::or_nan(summary.egress_time), 1 / 1.25 + 3 * 5 + 4 / 1.25, 1.5);
}

TEST_P(Exits, NobodyLeavesThroughAClosedDoorThatTheZoneCovers) {
  const Edit thick_wall =
      floor_of_wkt("MULTIPOLYGON (((0 0, 8 0, 8 5, 0 5, 0 0)), ((8.2 0, 12 0, 12 5, 8.2 5, 8.2 0)))");
  for (const Edit& plan : {Edit{"name", "doorway"}, without_doorway(), thick_wall}) {
    const auto run = start(
        kOneDoor, {plan, exit_at(7.5, 1.5, 8.7, 3.5), door_at(8, {{"open", false}}), {"crowds.a.count", 10}});
    EXPECT_THAT(run->summary().warnings, Contains(HasSubstr("10 of the crowd \"a\" cannot reach their goal")))
        << plan.value;
    run->advance(500);
    EXPECT_EQ(run->exited(), 0);
    run->apply({{"doors.d.open", true}});
    EXPECT_EQ(finish(*run).line("door").count, 10);
  }
}

TEST_P(Exits, NobodyLeavesThroughAClosedDoorBeforeADeadEnd) {
  for (uint32_t seed = 0; seed < 40; ++seed) {
    Dice dice(seed + 1);
    const Placing at(seed);
    const double depth = dice.between(0.3, 4);
    const double door = 8 + (dice.chance(0.5) ? 0 : dice.between(0, std::min(depth - 0.1, 1.0)));
    const double rim = std::min(door + dice.between(-0.8, 0.5), 8 + depth - 0.1);
    const double beyond = dice.chance(0.5) ? 0 : dice.between(0, 0.5);
    Json document = at.layout({{0, 0, 8, 5}, {7, 2, 8 + depth, 3}}, 5, {4, 0, 7, 5},
                              {rim, 2 - beyond, 8 + depth + beyond, 3 + beyond});
    document["zones"]["far"] = at.shape({0, 0, 0.5, 1});
    document["crowds"][0]["walk"]["goal"] = {"out", "far"};
    document["doors"]["d"] = at.line(door, 2, 3);
    SCOPED_TRACE(fmt::format("seed {}: depth {}, door {}, rim {}, beyond {}", seed, depth, door, rim, beyond));
    EXPECT_EQ(finish(*start(document.dump(), {{"doors.d.open", false}})).zone("far").count, 5);
    const Summary open = finish(*start(document.dump()));
    EXPECT_EQ(open.status, Status::emptied);
    EXPECT_GT(open.zone("out").count, 0);
  }
}

TEST_P(Exits, SomeoneAloneLeavesOnEnteringTheZone) {
  for (const double rim : {6.0, 7.0, 7.7}) {
    const Summary summary =
        finish(*start(kOneDoor, {without_doorway(),
                                 exit_at(rim, 1.5, 8, 3.5),
                                 {"measures", nullptr},
                                 {"crowds.a",
                                  {{"spawn", {{"points", {{1, 2.5}}}, {"velocity", {1, 0}}}},
                                   {"walk", {{"goal", "out"}, {"speed", 1}}}}}}));
    EXPECT_NEAR(verify::or_nan(summary.egress_time), rim - 1, 0.15);
    EXPECT_EQ(summary.time, summary.egress_time);
  }
}

TEST_P(Exits, ThoseWhoHaveLeftAreInNoFigureAndNoPicture) {
  const auto run = start(kOneDoor, {exit_at(8, 2, 8.2, 3),
                                    {"measures.yard", verify::shape({8.3, 0, 12, 5})},
                                    {"measures.later", verify::line_across(9.5, 0, 5)},
                                    {"measures.route", {{"pattern", "out"}}},
                                    {"crowds.b", {{"spawn", {{"points", {{9, 2.5}}}}}}}});
  run->advance(1000);
  const Summary summary = run->summary();
  const CrowdFigures& crowd = summary.crowd("a");
  EXPECT_EQ(crowd.alive + crowd.exited, 70);
  EXPECT_EQ(crowd.dead, 0);
  EXPECT_EQ(summary.line("later").count, 0);
  EXPECT_EQ(summary.pattern("route").count, crowd.exited);
  EXPECT_NEAR(summary.area("yard").peak_density, 1 / 18.5, 1e-6);
  EXPECT_EQ(run->particles().back().position, glm::dvec3(9, 2.5, 0)) << "a bystander is not jostled";

  Array<Sprite> sprites(*run->backend());
  run->publish(sprites, Shade::crowd, 0);
  std::vector<uint32_t> drawn;
  std::ranges::transform(sprites.read(run->count()), std::back_inserter(drawn), &Sprite::id);
  std::vector<uint32_t> present;
  std::ranges::transform(run->particles(), std::back_inserter(present), &Particle::id);
  EXPECT_THAT(drawn, testing::UnorderedElementsAreArray(present));

  Simulation twin(run->snapshot(), backend().make());
  twin.advance(200);
  run->advance(200);
  EXPECT_EQ(twin.hash(), run->hash());
  run->apply({{"crowds.a.count", run->exited() + 5}, {"crowds.a.walk", false}});
  EXPECT_EQ(run->summary().crowd("a").alive, 5);
  EXPECT_EQ(run->summary().crowd("a").dead, 0);
}

TEST_P(Exits, AnotherCrowdsExitIsAWall) {
  const auto run = start(kOneDoor, {without_doorway(),
                                    exit_at(7.9, 2, 8.5, 3),
                                    {"zones.side", verify::shape({7.9, 3.4, 8.5, 4})},
                                    {"crowds.a.walk.urgency", 1},
                                    {"world.gravity", {3, 0}},
                                    {"crowds.b", {{"count", 30}, {"walk", {{"goal", "side"}, {"urgency", 1}}}}},
                                    {"crowds.c", {{"count", 10}}}});
  while (run->time() < 20) {
    run->advance(10);
    ASSERT_TRUE(std::ranges::all_of(run->particles(), [](const Particle& one) { return one.position.x < 8; }));
  }
  const Summary summary = run->summary();
  EXPECT_EQ(summary.zone("out").count, summary.crowd("a").exited);
  EXPECT_EQ(summary.zone("side").count, summary.crowd("b").exited);
  EXPECT_EQ(summary.crowd("c").exited, 0);
}

TEST_P(Exits, EachLaneOfASlantedRowOfGatesUnderOneZonePassesWhatItWouldAlone) {
  // Lanes 0.7 m wide and 1.5 m long, in a fence that runs at 30° through a yard.
  const auto at = [](double along, double across) {
    return Json{along * std::cos(M_PI / 6) - across / 2, along / 2 + across * std::cos(M_PI / 6)};
  };
  const auto flow_of_a_lane = [&](int lanes, const Json& zone) {
    Json fence = Json::array();
    for (int post = 0; post <= lanes; ++post) {
      const double from = post == 0 ? -30 : 2.0 * post - 1.3;
      const double to = post == lanes ? 30 : 2.0 * post;
      fence.push_back({{"polygon", {at(from, 0), at(to, 0), at(to, 1.5), at(from, 1.5)}}});
    }
    const Summary summary =
        finish(*start(R"({ "duration": 300, "world": { "min": [-8, -9], "max": [18, 16] } })",
                      {{"world.obstacles", fence},
                       {"zones.out", zone},
                       {"crowds.a",
                        {{"count", 40 * lanes},
                         {"walk", {{"goal", "out"}}},
                         {"spawn",
                          {{"polygon",
                            {at(-0.65, -7), at(2.0 * lanes - 0.65, -7), at(2.0 * lanes - 0.65, -0.5),
                             at(-0.65, -0.5)}}}}}}}));
    EXPECT_THAT(summary.warnings, testing::IsEmpty());
    return verify::or_nan(summary.zone("out").flow) / lanes;
  };
  const double alone = flow_of_a_lane(1, {{"polygon", {at(-3, 5), at(3, 5), at(3, 6), at(-3, 6)}}});
  EXPECT_NEAR(flow_of_a_lane(5, verify::shape({-2, -1.5, 9, 7})) / alone, 1, 0.15);
  EXPECT_NEAR(flow_of_a_lane(5, {{"polygon", {at(-1, 0.4), at(10, 0.4), at(10, 1), at(-1, 1)}}}) / alone, 1,
              0.15);
}

TEST_P(Exits, EachOfManyCloseTurnstilesPassesWhatItWouldAlone) {
  // Lanes of 0.5 m lie 0.9 m apart, between posts with pointed ends. Alone, a lane has a wide queue to itself.
  static constexpr double kSeconds = 200;
  const auto flows = [](int lanes, const Placing& placing, double exit_from, int seed) {
    const auto at = [&](double along, double across) { return placing.point(along, across); };
    const double left = lanes == 1 ? -3 : 0;
    const double right = 0.9 * lanes - left;
    std::vector<Edit> edits = {
        {"seed", seed},
        {"duration", kSeconds},
        {"world.plan", placing.plan({{left, -55, right, 9}})},
        {"zones.out", placing.shape({left, exit_from, right, exit_from + 1})},
        {"crowds.a", {{"count", lanes == 1 ? 220 : 900}, {"walk", {{"goal", "out"}}}}},
        {"crowds.a.spawn", placing.shape({left, lanes == 1 ? -14.0 : -55.0, right, -1})}};
    Json posts = Json::array();
    for (int post = 0; post <= lanes; ++post) {
      const double from = post == 0 ? left - 0.2 : 0.9 * post - 0.2;
      const double to = post == lanes ? right + 0.2 : 0.9 * post + 0.2;
      posts.push_back(
          {{"polygon",
            {at(from, 0), at(from + 0.1, -0.15), at(to - 0.1, -0.15), at(to, 0), at(to, 1), at(from, 1)}}});
      edits.push_back(
          {fmt::format("measures.lane{}", post), {{"line", {at(0.9 * post, 0.2), at(0.9 * post + 0.9, 0.2)}}}});
    }
    edits.back() = {"world.obstacles", posts};
    const Summary summary = finish(*start("{}", edits));
    std::vector<double> each(lanes);
    for (int lane = 0; lane < lanes; ++lane) {
      each[lane] = static_cast<double>(summary.line(fmt::format("lane{}", lane)).count) / kSeconds;
    }
    return each;
  };
  for (uint32_t trial = 0; trial < 4; ++trial) {
    const uint32_t drawing = (trial + 1) / 2;
    const double exit_from = std::array{0.3, 0.3, 1.0, 7.0}[trial];
    const Placing placing(drawing);
    double alone = 0;
    for (int seed = 1; seed <= 4; ++seed) {
      alone += flows(1, placing, exit_from, seed).front() / 4;
    }
    // SFPE's hand calculation gives 0.26, and volunteers at Jülich reached 1.16.
    EXPECT_THAT(alone, AllOf(testing::Gt(0.26), testing::Lt(1.16)));
    const std::vector<double> in_a_row = flows(6, placing, exit_from, 1);
    EXPECT_NEAR(std::accumulate(in_a_row.begin(), in_a_row.end(), 0.0) / 6, alone, 0.15 * alone) << drawing;
    // The way to an exit behind the gates favours some lanes, by how they lie on the field's lattice.
    if (exit_from < 1) {
      EXPECT_THAT(in_a_row, testing::Each(testing::DoubleNear(alone, 0.15 * alone))) << drawing;
    }
  }
}

TEST_P(Exits, NoCrowdIsCaughtAtANarrowGateHoweverThatIsTurned) {
  for (uint32_t seed = 0; seed < 24; ++seed) {
    const Placing placing(seed);
    const double half = 0.2 + 0.025 * (seed % 3);
    Json jambs = Json::array();
    for (const double side : {-1, 1}) {
      jambs.push_back(
          {{"polygon",
            {placing.point(4 * side, 0), placing.point((half + 0.15) * side, 0),
             placing.point(half * side, -0.15), placing.point(half * side, -1), placing.point(4 * side, -1)}}});
    }
    for (const Json& walk :
         {Json{{"preset", "design"}}, {{"preset", "measured"}}, {{"preset", "measured"}, {"courtesy", 1}}}) {
      const Summary summary =
          finish(*start(R"({ "duration": 600 })",
                        {{"seed", seed},
                         {"world.plan", placing.plan({{-3, -4, 3, 6}})},
                         {"world.obstacles", jambs},
                         {"zones.out", placing.shape({-3, -4, 3, -3})},
                         {"crowds.a", {{"count", 60}, {"spawn", placing.shape({-3, 0, 3, 4})}, {"walk", walk}}},
                         {"crowds.a.walk.goal", "out"}}));
      EXPECT_EQ(summary.zone("out").count, 60) << seed << walk;
    }
  }
}

TEST(ExitZones, ThatMayNotMeanWhatWasDrawnAreRemarkedOn) {
  const auto warnings = [](const std::vector<Edit>& edits) {
    return Simulation(Scenario(scene(kOneDoor, edits)), make_cpu_backend(1)).summary().warnings;
  };
  EXPECT_THAT(warnings({exit_at(7.5, 0, 8.5, 5)}),
              Contains(HasSubstr("zones.out: people leave by the 1 m opening")));
  EXPECT_THAT(warnings({exit_at(4, 0, 9, 5)}), Contains(HasSubstr("before the 1 m opening")));
  EXPECT_THAT(warnings({exit_at(4, 0, 12, 5)}), Contains(HasSubstr("measures.door: lies over 3 m inside")));
  EXPECT_THAT(
      warnings({{"zones.void", verify::shape({3, 5.3, 4, 5.8})}, {"crowds.a.walk.goal", {"out", "void"}}}),
      testing::ElementsAre(HasSubstr("zones.void: lies off the floor")));
}

TEST_P(Exits, AnOpenDoorMakesItsOpeningInAnyWall) {
  const Json yard = {{"min", {0, 0}}, {"max", {12, 5}}};
  const std::map<std::string, std::pair<std::vector<Edit>, double>> walls = {
      {"thin", {{{"world", yard}, {"world.walls", {{{8, 0}, {8, 2.4}, {8, 5}}}}, door_at(8)}, 60}},
      {"thin, with the door beside it",
       {{{"world", yard}, {"world.walls", {{{8, 0}, {8, 5}}}}, door_at(7.85)}, 60}},
      {"of two lines",
       {{{"world", yard}, {"world.walls", {{{8, 0}, {8, 5}}, {{8.3, 0}, {8.3, 5}}}}, door_at(8.15)}, 60}},
      {"an obstacle",
       {{{"world", yard}, {"world.obstacles", Json::array({verify::shape({8, -1, 8.5, 6})})}, door_at(8.25)},
        58}},
      {"between two floors",
       {{floor_of_wkt("MULTIPOLYGON (((0 0, 8 0, 8 5, 0 5, 0 0)), ((8.4 0, 12 0, 12 5, 8.4 5, 8.4 0)))"),
         door_at(8)},
        58.4}},
      {"the outline", {{without_doorway(), door_at(8), exit_at(8.5, 1, 9, 4)}, 40}}};
  for (const auto& [name, wall] : walls) {
    SCOPED_TRACE(name);
    const auto run = start(kOneDoor, wall.first);
    EXPECT_NEAR(size_of(run->scenario().floor()->walkable()), wall.second, 1e-3);
    run->apply({{"crowds.a.count", 30},
                {"doors.d.open", false},
                {"crowds.a.walk.goal", {{"direction", {1, 0}}}},
                {"crowds.a.walk.urgency", 1}});
    run->advance(500);
    EXPECT_TRUE(
        std::ranges::all_of(run->particles(), [](const Particle& one) { return one.position.x < 8.25; }));
    run->apply({{"doors.d.open", true},
                {"doors.d.flow_limit", 0.8},
                {"crowds.a.walk.goal", "out"},
                {"crowds.a.walk.urgency", 0}});
    const Summary summary = finish(*run);
    EXPECT_EQ(summary.line("door").count, 30);
    EXPECT_NEAR(verify::or_nan(summary.zone("out").flow), 0.8, 0.04);
  }
}

TEST_P(Exits, SpeedsOnStairsFollowEachPersonUnlessTheyAreGiven) {
  const auto speed_on = [](const Json& stairs, double own) {
    Json document = verify::layout({{0, 0, 12, 3}}, 1, {1, 1.5, 1, 1.5}, {11, 0, 12, 3},
                                   {{"crowds.people.walk.speed", own},
                                    {"zones.flight", verify::shape({2, 0, 10, 3})},
                                    {"zones.flight.stairs", stairs},
                                    {"measures.flight", verify::shape({4, 0, 9, 3})}});
    return verify::or_nan(finish(*start(document.dump())).area("flight").speed);
  };
  for (const double own : {0.4, 1.34, 1.7}) {
    // Weidmann: 0.61 m/s up and 0.69 down, for people who walk 1.34 on the level.
    EXPECT_NEAR(speed_on({{"up", {1, 0}}}, own), own * 0.61 / 1.34, 0.005);
    EXPECT_NEAR(speed_on({{"up", {-1, 0}}, {"speed_up", 0.3}}, own), own * 0.69 / 1.34, 0.005);
    EXPECT_NEAR(speed_on({{"up", {1, 0}}, {"speed_up", 0.61}}, own), 0.61, 0.005);
  }
}

TEST_P(Exits, TheLoadNamesAnyStopThatCannotBeReached) {
  const std::vector<Edit> places = {{"world.obstacles", Json::array({verify::shape({3, 1, 6, 4})})},
                                    {"zones.open", verify::shape({1, 1, 2, 2})},
                                    {"zones.buried", verify::shape({4, 2, 5, 3})},
                                    {"crowds.a.count", 9}};
  const auto warnings = [&](std::vector<Edit> edits) {
    edits.insert(edits.begin(), places.begin(), places.end());
    return start(kOneDoor, edits)->summary().warnings;
  };
  EXPECT_THAT(warnings({{"crowds.a.walk.route", {"open", "buried"}}}),
              testing::ElementsAre(HasSubstr("9 of the crowd \"a\" cannot reach the waypoint \"buried\"")));
  EXPECT_THAT(warnings({{"crowds.a.walk.route", {"open", "buried"}}, {"crowds.a.spawn.rate", 1}}),
              testing::ElementsAre(HasSubstr("the waypoint \"buried\" of the crowd \"a\" is unreachable")));
  EXPECT_THAT(warnings({{"crowds.a.walk.route", Json::array({"open"})}, door_at(8, {{"open", false}})}),
              testing::ElementsAre(HasSubstr("cannot reach their goal")));
}

}  // namespace
}  // namespace throng::test
