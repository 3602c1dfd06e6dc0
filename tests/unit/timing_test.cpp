// When people start, when a run ends, and when fighters break.
#include "support.hpp"
#include "verify/layouts.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Timing);

constexpr const char* kLane = R"({ "duration": 300, "world": { "min": [0, 0], "max": [12, 60] },
  "zones": { "out": { "box": [[11, 0], [12, 60]] }, "stand": { "box": [[0, 0], [3, 60]] } },
  "crowds": [{ "name": "a", "count": 30, "spawn": { "box": [[1, 0], [1, 60]], "formation": "grid" }, "walk": { "goal": "out", "speed": 1 } }] })";

TEST_P(Timing, ANewDelayOrWaitCountsFromItsEvent) {
  const Json spread = {{"min", 30}, {"max", 60}};
  const std::vector<std::vector<Edit>> ways = {
      {{"crowds.a.walk.delay", 1e5},
       {"events.0", {{"at", 60}, {"set", "crowds.a.walk.delay"}, {"to", spread}}}},
      {{"crowds.a.walk.route.0", {{"zones", "stand"}, {"wait", 1e5}}},
       {"events.0", {{"at", 60}, {"set", "crowds.a.walk.route.0.wait"}, {"to", spread}}}}};
  for (const std::vector<Edit>& edits : ways) {
    const auto run = start(kLane, edits);
    run->advance(97 * 50);
    EXPECT_EQ(run->exited(), 0) << "the way takes 8 s or more";
    run->advance(18 * 50);
    EXPECT_THAT(run->exited(), AllOf(testing::Gt(6), testing::Lt(24)));
    EXPECT_THAT(verify::or_nan(finish(*run).egress_time), AllOf(testing::Gt(123), testing::Lt(132)));
  }
}

TEST_P(Timing, ASnapshotDoesNotTellHowTheStepsWereBatched) {
  for (const uint64_t batch : {1, 20, 100}) {
    const auto run = start(kLane);
    while (run->step() < 100) {
      run->advance(batch);
    }
    EXPECT_EQ(run->snapshot().events_done, 100) << batch;
  }
}

TEST_P(Timing, AnotherEditLeavesADelayAlone) {
  const Summary summary =
      finish(*start(kLane, {{"crowds.a.walk.delay", 20},
                            {"events.0", {{"at", 15}, {"set", "crowds.a.walk.urgency"}, {"to", 0.2}}}}));
  EXPECT_NEAR(verify::or_nan(summary.egress_time), 30.35, 0.3);
}

TEST_P(Timing, AFreeWalkerIsNeverStuckHoweverShortTheStallTime) {
  for (const Json& goal : {Json("out"), Json{{"direction", {1, 0}}}}) {
    for (const double speed : {1.34, 0.1}) {
      const Summary summary = finish(*start(kLane, {{"world.stall_time", 1},
                                                    {"world.edges", "open"},
                                                    {"crowds.a.count", 1},
                                                    {"zones.stand.speed_factor", 0.3},
                                                    {"crowds.a.walk.goal", goal},
                                                    {"crowds.a.walk.speed", speed}}));
      EXPECT_EQ(summary.status, Status::emptied) << goal << speed;
    }
  }
  const Summary walled =
      finish(*start(kLane, {{"world.stall_time", 1}, {"crowds.a.walk.goal", {{"direction", {-1, 0}}}}}));
  EXPECT_EQ(walled.status, Status::stalled);
  EXPECT_LT(walled.time, 8);
}

TEST_P(Timing, OnlyAnEventThatAddsPeopleKeepsAnEmptyRunGoing) {
  const auto end_of = [](const std::string& name, const std::string& path, const Json& value) {
    return finish(*start(kLane, {{"crowds.a.name", name},
                                 {"events.0", {{"at", 50}, {"set", "crowds." + path}, {"to", value}}}}))
        .time;
  };
  EXPECT_LT(end_of("counterflow", "counterflow.walk.urgency", 0.3), 12);
  EXPECT_LT(end_of("a", "a.name", "spawned count"), 12);
  EXPECT_GT(end_of("a", "a.count", 31), 50);
  EXPECT_GT(end_of("a", "late", {{"walk", {{"goal", "out"}}}}), 50);
}

TEST_P(Timing, AMoraleOfZeroBreaksAnArmyThatHasLostNobody) {
  const auto run = start(R"({ "world": { "min": [0, 0], "max": [200, 20] }, "crowds": [
    { "name": "red", "count": 20, "spawn": { "box": [[80, 0], [85, 20]] }, "combat": { "aggression": 0 } },
    { "name": "blue", "count": 20, "spawn": { "box": [[100, 0], [105, 20]] }, "combat": { "aggression": 0 } }],
    "events": [{ "at": 1, "set": "crowds.blue.combat.morale", "to": 0 }] })");
  run->advance(250);
  const Summary summary = run->summary();
  EXPECT_EQ(summary.crowd("red").fleeing, 0);
  EXPECT_EQ(summary.crowd("blue").fleeing, 20);
  EXPECT_GT(summary.crowd("blue").centroid->x, 110);
}

}  // namespace
}  // namespace throng::test
