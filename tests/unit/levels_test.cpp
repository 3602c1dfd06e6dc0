// Levels, and the stairs, ramps, escalators and seating between them.
#include <numbers>

#include "placing.hpp"
#include "sim/timeline.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Storeys);

Json walkers(const std::string& name, int count, const Json& spawn, const Json& goal = "out") {
  return {{"name", name}, {"count", count}, {"spawn", spawn}, {"walk", {{"goal", goal}}}};
}

/// Two rooms of 12 × 10 m over one another, and a dog-leg stair of 1.2 m beside them.
Json two_storeys(const Placing& at, int people) {
  return {{"duration", 400},
          {"levels",
           {{"ground", at.level(0, {{0, 0, 12, 10}})},
            {"landing", at.level(1.8, {{14.8, 0, 16.2, 2.6}})},
            {"first", at.level(3.6, {{0, 0, 12, 10}})}}},
          {"links",
           {{"lower", at.link("stair", "ground", "landing", {12, 0, 14.8, 1.2})},
            {"upper", at.link("stair", "first", "landing", {12, 1.4, 14.8, 2.6})}}},
          {"zones", {{"out", Placing::on("ground", at.shape({-0.5, 4, 0.1, 6}))}}},
          {"crowds", Json::array({walkers("staff", people, Placing::on("first", at.shape({0, 0, 12, 10})))})}};
}

/// From a place in that building to the nearest of its floors, upwards or downwards.
double off_the_floor(glm::dvec2 point, double height) {
  const double rise = 1.8 * std::clamp((point.x - 12) / 2.8, 0.0, 1.0);
  const bool is_on_lower = point.x <= 12 || point.x >= 14.8 || point.y < 1.2;
  const bool is_on_upper = point.x <= 12 || point.x >= 14.8 || (point.y > 1.4 && point.y < 2.6);
  return std::min(is_on_lower ? std::abs(height - rise) : 9, is_on_upper ? std::abs(height - 3.6 + rise) : 9);
}

/// A corridor 2 m wide along x. From 0 to `run`, a link rises by `rise`.
Json way_over(const Placing& at, const char* kind, double run, double rise) {
  return {{"duration", 200},
          {"levels", {{"near", at.level(0, {{-6, 0, 0, 2}})}, {"far", at.level(rise, {{run, 0, run + 6, 2}})}}},
          {"links", {{"way", at.link(kind, "near", "far", {0, 0, run, 2})}}},
          {"zones", {{"out", Placing::on("far", at.shape({run + 5, 0, run + 6, 2}))}}},
          {"crowds", Json::array({walkers("one", 1, {{"level", "near"}, {"points", {at.point(-5, 1)}}})})}};
}

/// Over the ground, once the scene's one person has come to that x.
double speed_at(Simulation& run, const Placing& at, double x) {
  while (!run.halted() && at.drawn(run.particles().at(0).position).x < x) {
    run.advance(5);
  }
  return glm::length(Vec2(run.particles().at(0).velocity));
}

TEST_P(Storeys, ABuildingEmptiesAlikeHoweverItIsTurnedAndWritten) {
  std::vector<double> times;
  for (uint32_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    const Placing at(seed);
    Json document = two_storeys(at, 60);
    Dice dice(seed);
    for (Json& link : document["links"]) {
      if (dice.chance(0.5)) {
        std::swap(link["from"], link["to"]);
      }
      if (dice.chance(0.5)) {
        std::swap(link["to"]["line"][0], link["to"]["line"][1]);
      }
    }
    const auto run = start(document.dump());
    std::map<uint32_t, glm::dvec3> before;
    while (!run->halted()) {
      for (const Particle& person : run->particles()) {
        ASSERT_LT(off_the_floor(at.drawn(person.position), person.position.z), 0.02);
        ASSERT_LT(glm::distance(person.position, before.emplace(person.id, person.position).first->second),
                  0.7);
        before[person.id] = person.position;
      }
      run->advance(10);
    }
    const Summary summary = run->summary();
    EXPECT_EQ(summary.crowd("staff").exited, 60);
    EXPECT_EQ(summary.link("upper").count, 60);
    EXPECT_EQ(summary.link("lower").count, 60);
    EXPECT_NEAR(summary.level("first").area, 120, 0.05);
    EXPECT_LT(summary.level("first").cleared.value(), summary.level("landing").cleared.value());
    EXPECT_LT(summary.level("landing").cleared.value(), summary.level("ground").cleared.value());
    // The SFPE Handbook: 1.01 a second for each metre beyond 0.3 m.
    EXPECT_NEAR(summary.link("lower").flow.value(), 0.91, 0.12);
    times.push_back(summary.egress_time.value());
  }
  EXPECT_LT(std::ranges::max(times), 1.12 * std::ranges::min(times));
}

TEST_P(Storeys, PeopleOverOneAnotherNeverMeetAndAreMeasuredApart) {
  const Placing at(3);
  Json document = two_storeys(at, 20);
  document["crowds"][0]["walk"] = {{"goal", "west"}, {"speed", 1.3}};
  document["crowds"][0]["spawn"] = Placing::on("first", at.shape({7, 3, 11, 9}));
  document["zones"]["west"] = Placing::on("first", at.shape({0, 0, 1, 10}));
  document["measures"] = {{"above", Placing::on("first", at.line(4, 0, 10))}, {"below", at.line(4, 0, 10)}};
  const Summary alone = finish(*start(document.dump()));

  document["crowds"].push_back(
      {{"name", "below"}, {"count", 200}, {"spawn", at.shape({1, 0, 11, 10})}, {"fixed", true}});
  document["world"]["walls"] = Json::array({{{"points", {at.point(5, 0), at.point(5, 10)}}}});
  const auto run = start(document.dump());
  run->advance(1000);
  const Summary both = run->summary();
  EXPECT_EQ(both.crowd("staff").exited, 20);
  EXPECT_NEAR(both.level("first").cleared.value(), alone.level("first").cleared.value(), 0.1);
  EXPECT_EQ(both.line("above").count, 20);
  EXPECT_EQ(both.line("below").count, 0);
  EXPECT_EQ(both.level("ground").people, 200);
}

TEST_P(Storeys, AQueueRunsThroughALinksEndAsThroughOneFloor) {
  const Placing at(5);
  const std::vector<verify::Box> beyond = {{1, 0, 2, 4}, {2, 1.5, 5, 2.5}};
  Json whole = at.layout({{-10, 0, 1, 4}, beyond[0], beyond[1]}, 90, {-10, 0, 0, 4}, {4, 1.5, 5, 2.5});
  Json cut = whole;
  cut.erase("world");
  cut["levels"] = {{"near", at.level(0, {{-10, 0, 0, 4}})}, {"far", at.level(0, beyond)}};
  cut["links"] = {{"seam", at.link("ramp", "near", "far", {0, 0, 1, 4})}};
  cut["zones"]["out"]["level"] = "far";
  cut["crowds"][0]["spawn"]["level"] = "near";

  const auto run = start(cut.dump());
  run->advance(1000);
  for (const std::vector<Particle> people = run->particles(); const Particle& one : people) {
    for (const Particle& other : people) {
      EXPECT_TRUE(one.id == other.id ||
                  glm::distance(one.position, other.position) > 0.8 * (one.radius + other.radius));
    }
  }
  const double expected = finish(*start(whole.dump())).egress_time.value();
  EXPECT_NEAR(finish(*run).egress_time.value(), expected, 0.05 * expected);
}

TEST_P(Storeys, SpeedFollowsThePersonTheSlopeAndTheDirection) {
  uint32_t seed = 0;
  const auto speed = [&](const char* kind, double rise, double own) {
    const Placing at(++seed);
    return speed_at(*start(way_over(at, kind, 10, rise).dump(), {{"crowds.one.walk.speed", own}}), at, 6);
  };
  // Weidmann's means, and Tobler's function.
  EXPECT_NEAR(speed("stair", 6, 1.34), 0.61, 0.015);
  EXPECT_NEAR(speed("stair", -6, 1.34), 0.69, 0.015);
  EXPECT_NEAR(speed("stair", 6, 0.67), 0.305, 0.015);
  EXPECT_NEAR(speed("ramp", 1, 1.34), 1.34 * std::exp(-0.35), 0.02);
  // Along the slope, it goes with the root of tread over riser.
  EXPECT_NEAR(speed("stair", 10, 1.34) * std::numbers::sqrt2, 0.61 * std::hypot(1, 0.6) * std::sqrt(0.6), 0.02);
}

TEST_P(Storeys, NobodyGoesAgainstAnEscalatorAndItCanBeTurnedLive) {
  const Placing at(7);
  Json document = way_over(at, "escalator", 6, 3);
  document["levels"] = {{"near", at.level(0, {{-6, 0, 0, 20}})}, {"far", at.level(3, {{6, 0, 12, 20}})}};
  document["links"]["stair"] = at.link("stair", "near", "far", {0, 18, 6, 20});
  for (const auto& [runs, riders] : {std::pair("up", 1), {"stopped", 1}, {"down", 0}}) {
    const auto run = start(document.dump(), {{"links.way.runs", "down"}});
    run->advance(5);
    run->apply({{"links.way.runs", runs}});
    const Summary summary = finish(*run);
    EXPECT_EQ(summary.link("way").count, riders) << runs;
    EXPECT_EQ(summary.link("stair").count, 1 - riders) << runs;
  }
}

TEST_P(Storeys, PeopleShareTwoStairsAndAvoidOneBehindAShutDoor) {
  const Placing at(9);
  Json document = way_over(at, "stair", 5, -3);
  document["levels"] = {{"near", at.level(0, {{-10, 0, 0, 12}})}, {"far", at.level(-3, {{5, 0, 11, 12}})}};
  document["links"] = {{"way", at.link("stair", "near", "far", {0, 0, 5, 1})},
                       {"other", at.link("stair", "near", "far", {0, 10, 5, 12})}};
  document["crowds"][0] = walkers("one", 120, Placing::on("near", at.shape({-10, 0, -1, 5})));
  const Summary nearest = finish(*start(document.dump()));
  const Summary quickest =
      finish(*start(document.dump(), {{"crowds.one.walk.goal", {{"zones", {"out"}}, {"choose", "quickest"}}}}));
  EXPECT_GT(nearest.link("way").count, 100);
  EXPECT_GT(quickest.link("other").count, 50);
  EXPECT_LT(quickest.egress_time.value(), 0.65 * nearest.egress_time.value());

  document["doors"]["shut"] = Placing::on("near", at.line(0, 0, 1));
  EXPECT_EQ(finish(*start(document.dump(), {{"doors.shut.open", false}})).link("other").count, 120);
}

TEST_P(Storeys, ASpiralIsWalkedDownItsWholeTurn) {
  const Placing at(11);
  const auto spoke = [&](double degrees) {
    const glm::dvec2 way(std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees)));
    return Json{{"line", {at.point(0.3 * way.x, 0.3 * way.y), at.point(1.6 * way.x, 1.6 * way.y)}}};
  };
  Json document = {
      {"duration", 200},
      {"levels", {{"below", at.level(0, {{-5, -5, 5, 5}})}, {"above", at.level(3, {{0.3, 0, 5, 5}})}}},
      {"zones", {{"out", at.shape({-5, -5, -4, -4})}}},
      {"crowds", Json::array({walkers("all", 15, Placing::on("above", at.shape({2, 1, 5, 5})))})}};
  document["links"]["spiral"] = {{"from", Placing::on("below", spoke(0))},
                                 {"to", Placing::on("above", spoke(0))}};
  for (int degrees = 30; degrees < 360; degrees += 30) {
    document["links"]["spiral"]["via"].push_back(spoke(degrees));
  }
  const auto run = start(document.dump());
  for (; !run->halted(); run->advance(10)) {
    for (const Particle& person : run->particles()) {
      if (const glm::dvec2 point = at.drawn(person.position);
          person.position.z > 0.05 && person.position.z < 2.95) {
        ASSERT_NEAR(person.position.z, 1.5 + 1.5 * std::atan2(-point.y, -point.x) / std::numbers::pi, 0.03);
      }
    }
  }
  EXPECT_EQ(run->summary().link("spiral").count, 15);
}

TEST_P(Storeys, SeatingHoldsOnePersonASeatAndEmptiesByItsGangways) {
  for (const uint32_t seed : {0, 13}) {
    const Placing at(seed);
    Json document = way_over(at, "seating", 4, 2);
    document["levels"].erase("far");
    document["levels"]["near"] = at.level(0, {{-6, 0, 0, 13.6}});
    document["links"]["way"] = at.link("seating", "near", "far", {0, 0, 4, 13.6});
    document["links"]["way"]["to"].erase("level");
    document["zones"]["out"] = at.shape({-6, 0, -5, 13.6});
    const auto run = start(document.dump(), {{"links.way.to.elevation", 2},
                                             {"links.way.seats.in_a_row", 10},
                                             {"crowds.one.count", nullptr},
                                             {"crowds.one.spawn", {{"formation", "seats"}}}});
    // Five rows of 0.8 m, with two blocks of ten seats of 0.5 m between three gangways of 1.2 m.
    ASSERT_EQ(run->count(), 100);
    for (; !run->halted(); run->advance(10)) {
      for (const Particle& person : run->particles()) {
        const glm::dvec2 point = at.drawn(person.position);
        ASSERT_NEAR(person.position.z, std::max(point.x / 2, 0.0), 0.01);
        ASSERT_TRUE(point.x < 0 || std::fmod(point.x, 0.8) < 0.4 || std::fmod(point.y, 6.2) < 1.2)
            << point.x << " " << point.y;
      }
    }
    EXPECT_EQ(run->summary().crowd("one").exited, 100);
  }
}

TEST_P(Storeys, ResumingAndRewindingChangeNothing) {
  const Json document = two_storeys(Placing(15), 60);
  Timeline timeline(Scenario(document), backend());
  timeline.advance(1500);
  const uint64_t hash = timeline.simulation().hash();
  const Json result = to_json(timeline.simulation().summary());
  timeline.rewind_towards(700);
  timeline.advance(1500 - timeline.simulation().step());
  EXPECT_EQ(timeline.simulation().hash(), hash);
  for (const uint64_t pause : {0, 600, 1003}) {
    const auto first = start(document.dump());
    first->advance(pause);
    first->snapshot().save(scratch("storeys.snapshot"));
    Simulation second(Snapshot::load(scratch("storeys.snapshot")), BackendChoice{GetParam(), 3}.make());
    second.advance(1500 - pause);
    EXPECT_EQ(second.hash(), hash) << pause;
    EXPECT_EQ(to_json(second.summary()), result);
  }
}

TEST_P(Storeys, ALevelThatIsAddedLiveLeavesEveryoneWhereTheyAre) {
  const Placing at(17);
  const auto run = start(two_storeys(at, 40).dump());
  run->advance(1000);
  const std::vector<Particle> before = run->particles();
  run->apply({{"levels.cellar", at.level(-3, {{-20, -20, 40, 40}})}});
  const std::vector<Particle> after = run->particles();
  ASSERT_EQ(after.size(), before.size());
  for (size_t index = 0; index < after.size(); ++index) {
    EXPECT_LT(glm::distance(after[index].position, before[index].position), 1e-3);
  }
  const Summary summary = finish(*run);
  EXPECT_EQ(summary.crowd("staff").exited, 40);
  EXPECT_EQ(summary.link("lower").count, 40);
}

TEST(Links, AMistakeIsAnErrorThatNamesIt) {
  const auto error_with = [](const Edit& edit) {
    return refusal([&] { Scenario(scene(two_storeys(Placing(0), 1).dump(), {edit})); });
  };
  EXPECT_THAT(error_with({"links.lower.to.level", "landng"}),
              AllOf(HasSubstr("links.lower.to.level"), HasSubstr("\"landing\"")));
  EXPECT_THAT(error_with({"levels.first.elevation", 30}), AllOf(HasSubstr("links.upper"), HasSubstr("84°")));
  EXPECT_THAT(error_with({"links.lower.from.line", {{12, -5}, {12, -3.8}}}),
              AllOf(HasSubstr("links.lower.from"), HasSubstr("joins nothing")));
  EXPECT_THAT(error_with({"zones.out.level", "roof"}), AllOf(HasSubstr("zones.out.level"), HasSubstr("roof")));
}

}  // namespace
}  // namespace throng::test
