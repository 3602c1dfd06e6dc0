// Profiles, groups, alarms, the exits that people know, smoke and one-way doors.
#include <numeric>

#include "placing.hpp"
#include "sim/timeline.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(People);

std::map<std::string, uint32_t> people_by_profile(const Summary& summary) {
  std::map<std::string, uint32_t> people;
  std::ranges::for_each(summary.by_profile,
                        [&](const EgressFigures& part) { people[part.name] = part.people; });
  return people;
}

/// A hall of 30 × 10 m, with a door of 1 m to the exits "west" and "east" in its end walls.
Json hall_with_two_exits(const Placing& at, int people, verify::Box start) {
  Json document = at.layout({{0, 0, 30, 10}, {-1, 4.5, 31, 5.5}}, people, start, {});
  document["zones"] = {{"west", at.shape({-1, 4.5, -0.2, 5.5})}, {"east", at.shape({30.2, 4.5, 31, 5.5})}};
  document["crowds"][0]["walk"]["goal"] = {"west", "east"};
  return document;
}

/// A wall across x = 15 of a hall, with the doors "south" and "north". All start nearer to the south one.
Json hall_with_two_doors(const Placing& at, const char* choose) {
  Json document = at.layout({{0, 0, 15, 12}, {15.3, 0, 30, 12}, {14, 1, 16, 2.2}, {14, 9.8, 16, 11}}, 12,
                            {1, 0, 6, 3}, {29, 0, 30, 12});
  for (const auto& [name, bottom] : {std::pair("south", 1.0), {"north", 9.8}}) {
    document["doors"][name] = document["measures"][name] = at.line(15.15, bottom, bottom + 1.2);
  }
  document["crowds"][0]["walk"]["goal"] = {{"zones", "out"}, {"choose", choose}};
  return document;
}

TEST_P(People, AMixGivesEachProfileItsShareAndItsSpeed) {
  const auto run = start(Placing(1).layout({{0, 0, 60, 60}}, 200, {0, 0, 30, 60}, {59, 0, 60, 60}).dump(),
                         {{"profiles.porter", {{"like", "luggage"}, {"speed", 0.9}}},
                          {"crowds.people.mix", {{"adult", 0.7}, {"porter", 0.2}, {"wheelchair", 0.1}}}});
  run->advance(100);
  for (const Particle& person : run->particles()) {
    const ParticleDetails details = run->inspect(person.id).value();
    if (details.profile != "adult") {
      const bool is_porter = details.profile == "porter";
      EXPECT_NEAR(details.free_speed.value(), is_porter ? 0.9 : 0.8, 0.005);
      EXPECT_NEAR(person.radius, is_porter ? 0.26 : 0.38, 0.021);
    }
  }
  EXPECT_THAT(people_by_profile(run->summary()),
              testing::UnorderedElementsAre(std::pair("adult", 140), std::pair("porter", 40),
                                            std::pair("wheelchair", 20)));
}

TEST_P(People, APopulationHasItsPublishedShares) {
  const auto run = start(Placing(0).layout({{0, 0, 60, 60}}, 1000, {0, 0, 30, 60}, {59, 0, 60, 60}).dump(),
                         {{"crowds.people.mix", {{"imo", 1}}}});
  run->advance(60);
  std::map<std::string, uint32_t> people = people_by_profile(run->summary());
  EXPECT_EQ(people.size(), 10);
  EXPECT_EQ(people["imo-women-under-30"], 70);
  EXPECT_EQ(people["imo-men-over-50"], 160);
  EXPECT_EQ(people["imo-men-impaired-2"], 100);
}

/// Two floors, 1 m apart in height, with a stair beside the start and a ramp far from it.
Json floors_with_stair_and_ramp(const Placing& at) {
  Json document = at.layout({}, 10, {0, 0, 6, 4}, {25, 0, 26, 3});
  document.erase("world");
  document["levels"] = {{"low", at.level(0, {{0, 0, 8, 16}, {8, 0, 18, 4}})},
                        {"high", at.level(1, {{20, 0, 26, 16}})}};
  document["links"] = {{"stair", at.link("stair", "low", "high", {18, 1, 20, 3})},
                       {"ramp", at.link("ramp", "low", "high", {8, 13, 20, 15})}};
  document["zones"]["out"]["level"] = "high";
  document["crowds"][0]["mix"] = {{"adult", 0.7}, {"wheelchair", 0.3}};
  return document;
}

TEST_P(People, WheelchairsGoRoundByTheRampHoweverItIsTurned) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    const Summary summary = finish(*start(floors_with_stair_and_ramp(Placing(seed)).dump()));
    EXPECT_EQ(summary.link("stair").count, 7) << seed;
    EXPECT_EQ(summary.link("ramp").count, 3) << seed;
    EXPECT_EQ(summary.status, Status::emptied) << seed;
  }
}

TEST_P(People, NoWheelchairIsSweptDownAStairByACrowd) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    const Placing at(seed);
    Json document = at.layout({}, 150, {0, 0, 13, 10}, {20, 0, 24, 0.3});
    document.erase("world");
    document["levels"] = {{"high", at.level(1, {{0, 0, 14, 10}})},
                          {"low", at.level(0, {{16, 0, 30, 5}, {26, 0, 30, 10}})}};
    document["links"] = {{"stair", at.link("stair", "high", "low", {14, 2, 16, 4.5})},
                         {"ramp", at.link("ramp", "high", "low", {14, 5.5, 26, 7})}};
    document["crowds"][0]["spawn"]["level"] = "high";
    document["crowds"][0]["mix"] = {{"adult", 0.9}, {"wheelchair", 0.1}};
    document["crowds"][0]["walk"]["urgency"] = 0.25 * seed;
    const auto run = start(document.dump());
    for (; !run->halted() && run->time() < 900; run->advance(25)) {
      for (const Particle& person : run->particles()) {
        const glm::dvec2 place = at.drawn(person.position);
        ASSERT_FALSE(person.radius > 0.3 && place.x > 14 && place.x < 16 && place.y < 5) << seed;
      }
    }
    EXPECT_EQ(run->summary().status, Status::emptied) << seed;
  }
}

TEST_P(People, WheelchairsTakeTheLiftWhereOthersTakeTheStairs) {
  const Placing at(4);
  Json document = floors_with_stair_and_ramp(at);
  document["links"].erase("ramp");
  document["levels"]["high"] = at.level(1, {{20, 0, 26, 16}, {0, 12, 8, 16}, {0, 15, 26, 16.5}});
  document["levels"]["high"]["elevation"] = 3;
  document["levels"]["low"] = at.level(0, {{0, 0, 8, 16}, {8, 0, 15, 4}});
  document["links"]["stair"] = at.link("stair", "low", "high", {15, 1, 20, 3});
  document["lifts"]["car"] = {{"front", at.line(8, 12.5, 14.3)["line"]},
                              {"back", at.line(10, 12.5, 14.3)["line"]},
                              {"stops", {"low", "high"}}};
  const Summary summary = finish(*start(document.dump()));
  EXPECT_EQ(summary.link("stair").count, 7);
  EXPECT_EQ(summary.link("car").count, 3);
  EXPECT_EQ(summary.status, Status::emptied);
}

TEST_P(People, AProfileWithNoWayOutIsNamedAtLoad) {
  Json document = floors_with_stair_and_ramp(Placing(5));
  document["links"].erase("ramp");
  EXPECT_THAT(start(document.dump())->summary().warnings,
              Contains(AllOf(HasSubstr("3 "), HasSubstr("profile \"wheelchair\""))));

  // On foot, people of the same width turn sideways.
  Json narrow = Placing(6).layout({{0, 0, 6, 6}, {5, 2, 8, 2.7}}, 4, {0, 0, 4, 6}, {7, 2, 8, 2.7});
  narrow["profiles"]["broad"] = {{"radius", 0.38}};
  narrow["crowds"][0]["mix"] = {{"broad", 0.75}, {"wheelchair", 0.25}};
  EXPECT_THAT(start(narrow.dump())->summary().warnings,
              Contains(AllOf(HasSubstr("1 "), HasSubstr("(profile \"wheelchair\")"))));
}

TEST(PeopleInput, MistakesAreNamed) {
  const auto refused = [](const std::vector<Edit>& edits) {
    return refusal([&] { Scenario(scene(hall_with_two_exits(Placing(0), 9, {1, 1, 9, 9}).dump(), edits)); });
  };
  EXPECT_THAT(refused({{"crowds.people.mix", {{"adult", 0.8}, {"child", 0.3}}}}),
              AllOf(HasSubstr("crowds.people.mix"), HasSubstr("add up to 1.1")));
  EXPECT_THAT(refused({{"crowds.people.mix", {{"elderley", 1}}}}), HasSubstr("\"elderly\""));
  EXPECT_THAT(refused({{"crowds.people.groups", {{"2", 0.5}}}}), HasSubstr("add up to 0.5"));
  EXPECT_THAT(refused({{"crowds.people.groups", {{"pairs", 1}}}}), HasSubstr("\"pairs\" is no size"));
  EXPECT_THAT(refused({{"crowds.people.walk.knows", {{"north", 1}}}}), HasSubstr("\"north\""));
  EXPECT_THAT(refused({{"crowds.people.walk.premovement", "ofice"}}), HasSubstr("office"));
  EXPECT_THAT(
      refused({{"crowds.people.walk.premovement", {{"table", {{0, 0}, {9, 0.6}, {20, 0.5}, {30, 1}}}}}}),
      HasSubstr("crowds.people.walk.premovement"));
  EXPECT_THAT(refused({{"crowds.people.spawn.schedule", {{0, 0}, {60, 0.9}}}}), HasSubstr("spawn.schedule"));
  EXPECT_EQ(refused({{"crowds.people.mix", {{"adult", 0.33}, {"child", 0.33}, {"elderly", 0.33}}}}),
            "nothing was refused");
}

TEST_P(People, AGroupTakesOneExitAtItsSlowestPace) {
  for (uint32_t seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    const Placing at(seed);
    Json document = hall_with_two_exits(at, 4, {});
    // Alone, two would go west and two east.
    document["crowds"][0]["spawn"] = {
        {"points", {at.point(14, 4), at.point(16, 4), at.point(14, 6), at.point(16, 6)}}};
    document["profiles"] = {{"quick", {{"speed", 1.5}}}, {"slow", {{"speed", 0.5}}}};
    document["crowds"][0]["mix"] = {{"quick", 0.75}, {"slow", 0.25}};
    EXPECT_EQ(finish(*start(document.dump())).zone("west").count, 2);
    const Summary summary = finish(*start(document.dump(), {{"crowds.people.groups", {{"4", 1}}}}));
    EXPECT_EQ(std::max(summary.zone("west").count, summary.zone("east").count), 4);
    for (const EgressFigures& part : summary.by_profile) {
      // The farthest has 16.3 m to go, and four pass a door of 1 m in 6 s at that pace.
      EXPECT_THAT(part.time.value(), AllOf(testing::Gt(14 / 0.5), testing::Lt(16.3 / 0.5 + 6))) << part.name;
    }
  }
}

TEST_P(People, AGroupWaitsForItsLastToBeReady) {
  const Placing at(7);
  const auto run = start(hall_with_two_exits(at, 30, {5, 1, 12, 9}).dump(),
                         {{"crowds.people.groups", {{"3", 1}}},
                          {"world.alarm", 2},
                          {"crowds.people.walk.premovement", {{"min", 0}, {"max", 60}}}});
  // The latest of three uniform times has a mean of three quarters of their range, and a deviation of 11.6 s.
  EXPECT_NEAR(finish(*run).egress.value().premovement, 45, 3 * 11.6 / std::sqrt(10));
}

/// When each of the crowds "near" and "far" has started to move, of one person each.
std::pair<double, double> starting_times(Simulation& run) {
  std::array times = {HUGE_VAL, HUGE_VAL};
  for (; run.time() < 30 && !run.halted(); run.advance(5)) {
    for (const Particle& person : run.particles()) {
      times[person.crowd] =
          std::min(times[person.crowd], glm::length(person.velocity) > 0.2 ? run.time() : HUGE_VAL);
    }
  }
  return {times[0], times[1]};
}

TEST_P(People, PremovementCountsFromTheAlarmThatReachesEach) {
  const Placing at(8);
  Json document = hall_with_two_exits(at, 1, {});
  const auto one_at = [&](const char* name, double x) {
    return Json{{"name", name},
                {"spawn", {{"points", {at.point(x, 2)}}}},
                {"walk", {{"goal", {"west", "east"}}, {"premovement", 4}}}};
  };
  document["crowds"] = {one_at("near", 3), one_at("far", 27)};
  const auto starts_at = [](double near, double far) {
    return testing::Pair(testing::DoubleNear(near + 0.2, 0.21), testing::DoubleNear(far + 0.2, 0.21));
  };
  EXPECT_THAT(starting_times(*start(document.dump())), starts_at(4, 4));
  EXPECT_THAT(starting_times(*start(document.dump(), {{"world.alarm", 10}})), starts_at(14, 14));

  Json wing = at.shape({0, 0, 10, 10});
  wing["alarm"] = 3;
  EXPECT_THAT(starting_times(*start(document.dump(), {{"world.alarm", 10}, {"zones.wing", wing}})),
              starts_at(7, 14));

  // 70 dB at 1 m are 64 dB at 2 m, and 42 dB at 26 m.
  const Json siren = {{"position", at.point(1, 2)}, {"level", 70}, {"alarm", 6}};
  EXPECT_THAT(starting_times(*start(document.dump(), {{"world.alarm", 10},
                                                      {"beacons.siren", siren},
                                                      {"crowds.near.signal.threshold", 55},
                                                      {"crowds.far.signal.threshold", 55}})),
              starts_at(10, 14));

  const auto partly = start(document.dump(), {{"zones.wing", wing}, {"duration", 30}});
  EXPECT_THAT(finish(*partly).warnings, Contains("no alarm has reached 1 of the crowd \"far\""));

  const auto live = start(document.dump(), {{"world.alarm", 1000}});
  live->advance(400);
  live->apply({{"world.alarm", 8}});
  EXPECT_THAT(starting_times(*live), starts_at(12, 12));
}

TEST_P(People, StoreysCanBeAlarmedOneAfterAnother) {
  const Placing at(9);
  Json document = floors_with_stair_and_ramp(at);
  const auto one_on = [&](const char* level, double x) {
    return Json{{"name", level},
                {"spawn", {{"points", {at.point(x, 10)}}, {"level", level}}},
                {"walk", {{"goal", "out"}, {"premovement", 2}}}};
  };
  document["crowds"] = {one_on("low", 2), one_on("high", 22)};
  document["levels"]["low"]["alarm"] = 15;
  document["levels"]["high"]["alarm"] = 5;
  const auto run = start(document.dump());
  EXPECT_THAT(starting_times(*run),
              testing::Pair(testing::DoubleNear(17.2, 0.21), testing::DoubleNear(7.2, 0.21)));
  const Summary summary = finish(*run);
  ASSERT_EQ(summary.by_storey.size(), 2);
  EXPECT_NEAR(summary.by_storey[0].before_alarm, 10, 1);
  EXPECT_NEAR(summary.by_storey[1].before_alarm, 0, 1);
}

TEST_P(People, OnlyThoseWhoKnowAnExitTakeIt) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    SCOPED_TRACE(seed);
    const std::string text = hall_with_two_exits(Placing(seed), 120, {1, 0, 10, 10}).dump();
    const auto by_west = [&](const std::vector<Edit>& edits) {
      return finish(*start(text, edits)).zone("west").count;
    };
    EXPECT_EQ(by_west({{"crowds.people.walk.knows", {{"west", 0}}}}), 0);
    EXPECT_NEAR(by_west({{"crowds.people.walk.knows", {{"west", 0.25}}}}), 30,
                3.5 * std::sqrt(120 * 0.25 * 0.75));
    // The way east is at most 29 m longer, which is under a minute for the slowest.
    EXPECT_NEAR(by_west({{"crowds.people.walk.came_in_by", {{"west", 0.25}, {"east", 0.75}}},
                         {"crowds.people.walk.familiarity", 90}}),
                30, 3.5 * std::sqrt(120 * 0.25 * 0.75));
  }
}

TEST_P(People, ThoseWhoKnowNoOpenExitStillFindOne) {
  const Placing at(3);
  Json document = hall_with_two_exits(at, 10, {20, 0, 29, 10});
  document["doors"]["east"] = at.line(30, 4.5, 5.5);
  document["doors"]["east"]["open"] = false;
  document["crowds"][0]["walk"]["knows"] = {{"west", 0}};
  EXPECT_EQ(finish(*start(document.dump())).zone("west").count, 10);
}

TEST_P(People, NobodyGoesAgainstAOneWayDoorOrCorridor) {
  for (uint32_t seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    const Placing at(seed);
    const std::string text = hall_with_two_doors(at, seed % 2 == 0 ? "nearest" : "quickest").dump();
    const auto by_north = [&](const Edit& edit) {
      const Summary summary = finish(*start(text, {edit}));
      EXPECT_EQ(summary.status, Status::emptied);
      return summary.line("north").count;
    };
    EXPECT_LE(by_north({"doors.south.one_way", at.vector(1, 0)}), 3);
    EXPECT_EQ(by_north({"doors.south.one_way", at.vector(-1, 0)}), 12);
    Json corridor = at.shape({14.5, 0.5, 16, 3});
    corridor["one_way"] = at.vector(-1, 0);
    EXPECT_EQ(by_north({"zones.corridor", corridor}), 12);
  }
}

TEST_P(People, ThickSmokeTurnsPeopleAwayAndThinSmokeDoesNot) {
  for (uint32_t seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    const Placing at(seed);
    const std::string text = hall_with_two_doors(at, seed % 2 == 0 ? "nearest" : "quickest").dump();
    const auto by_north = [&](const Json& smoke) {
      Json zone = at.shape({12, 0, 18, 4});
      zone["smoke"] = smoke;
      return finish(*start(text, {{"zones.fire", zone}})).line("north").count;
    };
    EXPECT_LE(by_north(0.5), 3);
    EXPECT_EQ(by_north({{"extinction", 4}, {"over", 4}}), 12);
    EXPECT_LE(by_north({{"extinction", 4}, {"start", 60}}), 3);
  }
}

TEST_P(People, ArrivalsFollowTheirSchedule) {
  const auto run = start(Placing(2).layout({{0, 0, 200, 40}}, 400, {0, 0, 10, 40}, {199, 0, 200, 40}).dump(),
                         {{"crowds.people.spawn.schedule", {{0, 0}, {10, 0.5}, {20, 0.5}, {40, 1}}}});
  for (const auto& [time, people] : {std::pair(5, 100), {10, 200}, {19, 200}, {30, 300}, {41, 400}}) {
    run->advance(run->scenario().settings().step_at(time) - run->step());
    EXPECT_NEAR(run->summary(Effort::quick).crowd("people").spawned, people, 3) << time;
  }
}

}  // namespace
}  // namespace throng::test
