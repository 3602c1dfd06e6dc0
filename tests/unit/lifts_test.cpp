// Lifts: their times, their capacity and their modes.
#include <set>

#include "dice.hpp"
#include "placing.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Lifts);

/// Three rooms, 10 m over one another, with a car of 1.5 × 1.6 m beyond x = 8. People go from the top down.
Json rooms_with_a_lift(const Placing& at, int people) {
  Json document = at.layout({{0, 0, 8, 5}}, people, {1, 0, 7, 5}, {0, 0, 0.5, 5});
  document["levels"] = {
      {"low", {{"elevation", 0}}}, {"middle", {{"elevation", 10}}}, {"top", {{"elevation", 20}}}};
  document["crowds"][0]["spawn"]["level"] = "top";
  document["lifts"]["car"] = {{"front", at.line(8, 1.7, 3.3)["line"]},
                              {"back", at.line(9.5, 1.7, 3.3)["line"]},
                              {"stops", {"top", "low", "middle"}},
                              {"capacity", 6},
                              {"speed", 2},
                              {"acceleration", 1}};
  return document;
}

TEST_P(Lifts, ARideTakesTheTimeOfItsSpeedAndAcceleration) {
  const auto run = start(rooms_with_a_lift(Placing(1), 1).dump());
  double riding = 0;
  for (; !run->halted(); run->advance(5)) {
    const std::vector<Particle> people = run->particles();
    riding += !people.empty() && people[0].position.z > 0.5 && people[0].position.z < 19.5 ? 0.1 : 0;
  }
  // 20 m take 20 / 2 + 2 / 1 s, of which the first and the last half metre take a second each.
  EXPECT_NEAR(riding, 10, 0.25);
  EXPECT_EQ(run->summary().crowd("people").exited, 1);
}

TEST_P(Lifts, ACarTakesItsCapacityAndNoMoreHoweverItIsTurned) {
  std::vector<double> times;
  for (uint32_t seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    const Placing at(seed);
    const auto run = start(rooms_with_a_lift(at, 24).dump());
    for (; !run->halted(); run->advance(25)) {
      int riders = 0;
      for (const Particle& person : run->particles()) {
        const bool is_under_way = person.position.z > 0.01 && person.position.z < 19.99;
        ASSERT_TRUE(!is_under_way || at.drawn(person.position).x > 8);
        riders += is_under_way ? 1 : 0;
      }
      ASSERT_LE(riders, 6);
    }
    const Summary summary = run->summary();
    EXPECT_EQ(summary.link("car").count, 24);
    EXPECT_EQ(summary.lifts[0].trips, 4);
    // A round is two trips of 12 s, four moves of the doors, and six people in and out, a second apart.
    times.push_back(summary.egress_time.value());
    EXPECT_THAT(times.back(), AllOf(testing::Gt(4 * (24 + 10 + 10)), testing::Lt(4 * (24 + 10 + 22) + 10)));
  }
  EXPECT_LT(std::ranges::max(times), 1.1 * std::ranges::min(times));
}

TEST_P(Lifts, TwoWhoComeAbreastAfterALullDoNotShareTheLastPlace) {
  for (uint32_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    const Placing at(seed);
    Json document = rooms_with_a_lift(at, 2);
    const double lag = 0.01 * seed;  // m
    document["crowds"][0].merge_patch({{"count", nullptr}, {"walk", {{"speed", 1.2}}}});
    document["crowds"][0]["spawn"] = {{"level", "top"}, {"points", {at.point(1, 2.2), at.point(1 - lag, 2.8)}}};
    document["lifts"]["car"].merge_patch({{"capacity", 1}, {"start", "top"}, {"door_time", 0.5}});
    EXPECT_EQ(finish(*start(document.dump())).lifts[0].trips, 2);
  }
}

/// The same rooms, with wheelchair users alone and a car of this size.
Json rooms_with_wheelchairs(const Placing& at, int people, double width, double depth) {
  Json document = rooms_with_a_lift(at, people);
  document["crowds"][0]["mix"] = {{"wheelchair", 1}};
  document["lifts"]["car"].merge_patch({{"front", at.line(8, 1.5, 1.5 + width)["line"]},
                                        {"back", at.line(8 + depth, 1.5, 1.5 + width)["line"]},
                                        {"capacity", nullptr}});
  return document;
}

TEST_P(Lifts, ACarTakesAsManyWheelchairsAsFitOnItsFloor) {
  // A chair of 0.76 × 1.2 m fits once into the first three cars, and twice side by side into the others.
  const std::vector<std::tuple<double, double, uint32_t>> cars = {
      {1, 1.3, 1}, {1.1, 1.4, 1}, {1.1, 2.1, 1}, {2, 1.4, 2}, {2, 1.6, 2}};
  for (uint32_t seed = 0; seed < 15; ++seed) {
    SCOPED_TRACE(seed);
    const auto [width, depth, chairs] = cars[seed % cars.size()];
    const Summary summary =
        finish(*start(rooms_with_wheelchairs(Placing(seed), 6, width, depth).dump(), {{"seed", seed}}));
    EXPECT_EQ(summary.crowd("people").exited, 6);
    EXPECT_EQ(summary.lifts[0].trips, 6 / chairs);
  }
}

TEST_P(Lifts, WheelchairsThatMeetInTheDoorTakeTurns) {
  for (uint32_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    Json document = rooms_with_wheelchairs(Placing(seed), 8, 2.6, 2.2);
    document["crowds"][0]["mix"] = {{"wheelchair", 0.75}, {"adult", 0.25}};
    const Summary summary = finish(*start(document.dump(), {{"seed", seed}}));
    EXPECT_EQ(summary.crowd("people").exited, 8);
    EXPECT_LE(summary.lifts[0].trips, 3);
  }
}

TEST_P(Lifts, AnyCarBringsAnyMixOfPeopleUpAndDown) {
  for (uint32_t seed = 0; seed < seeds_to_try(); ++seed) {
    SCOPED_TRACE(seed);
    const Placing at(seed);
    const double chairs = std::array{0.0, 0.1, 0.3, 1.0}[seed % 4];
    Json document =
        rooms_with_wheelchairs(at, 20, std::array{1.1, 1.4, 2.0}[seed % 3], seed % 5 < 2 ? 1.4 : 2.1);
    document["lifts"]["car"]["door_width"] = 0.8 + 0.05 * (seed % 7);
    document["crowds"][0]["mix"] = {
        {"wheelchair", chairs}, {"adult", 0.8 * (1 - chairs)}, {"luggage", 0.2 * (1 - chairs)}};
    document["zones"]["office"] = document["zones"]["out"];
    document["zones"]["office"]["level"] = "middle";
    document["crowds"].push_back(document["crowds"][0]);
    document["crowds"][1].merge_patch(
        {{"name", "others"}, {"count", 5}, {"spawn", {{"level", "low"}}}, {"walk", {{"goal", "office"}}}});
    EXPECT_EQ(finish(*start(document.dump(), {{"seed", seed}, {"duration", 1500}})).status, Status::emptied);
  }
}

TEST_P(Lifts, ADoorThatNobodyGetsThroughIsNamed) {
  const Placing at(5);
  Json document = rooms_with_a_lift(at, 2);
  document["duration"] = 120;
  document["crowds"].push_back({{"name", "crate"},
                                {"fixed", true},
                                {"radius", 0.55},
                                {"spawn", {{"level", "top"}, {"points", {at.point(7.4, 2.5)}}}}});
  EXPECT_THAT(finish(*start(document.dump())).warnings,
              Contains(HasSubstr("lifts.car: people do not get through")));
}

TEST_P(Lifts, ACarGoesOnFromADoorThatItsRiderCannotPass) {
  const Placing at(9);
  Json document = rooms_with_a_lift(at, 1);
  document["duration"] = 200;
  document["zones"]["office"] = Placing::on("middle", document["zones"]["out"]);
  const auto add = [&](const char* name, const char* level, const char* goal, double delay) {
    document["crowds"].push_back({{"name", name},
                                  {"count", 1},
                                  {"spawn", Placing::on(level, at.shape({1, 0, 6, 5}))},
                                  {"walk", {{"goal", goal}, {"delay", delay}}}});
  };
  add("below", "low", "office", 0);
  add("above", "top", "office", 60);
  document["crowds"].push_back(
      {{"name", "crate"}, {"fixed", true}, {"radius", 0.55}, {"spawn", {{"points", {at.point(7.4, 2.5)}}}}});
  EXPECT_EQ(finish(*start(document.dump())).crowd("above").exited, 1);
}

TEST_P(Lifts, TwoInOnePlaceAreRefusedAndSoAreTwoStairs) {
  const Placing at(6);
  Json document = rooms_with_a_lift(at, 1);
  document["links"]["one"] = at.link("stair", "low", "middle", {-17, 0, 0, 2});
  document["levels"]["low"] = at.level(0, {{-20, 0, -17, 5}, {-20, 3, 8, 5}, {0, 0, 8, 5}});
  const auto error_with = [&](const Edit& edit) {
    return refusal([&] { return start(document.dump(), {edit}); });
  };
  Json other = document["lifts"]["car"];
  other.merge_patch({{"front", at.line(8, 2.2, 3.8)["line"]}, {"back", at.line(9.5, 2.2, 3.8)["line"]}});
  EXPECT_THAT(error_with({"lifts.other", other}), HasSubstr("lifts.other: lies in the same place as \"car\""));
  EXPECT_THAT(error_with({"links.two", document["links"]["one"]}),
              HasSubstr("links.two: lies in the same place as \"one\""));
  other.merge_patch({{"front", at.line(8, 3.3, 4.9)["line"]}, {"back", at.line(9.5, 3.3, 4.9)["line"]}});
  EXPECT_EQ(error_with({"lifts.other", other}), "nothing was refused");
}

/// The same rooms, 12 m wide, with so many cars 2.4 m apart. The exit lies at one end, nearest to the first.
Json rooms_with_a_bank(const Placing& at, int cars, int people) {
  Json document = rooms_with_a_lift(at, people);
  document.update(at.layout({{0, 0, 8, 12}}, people, {1, 0, 7, 12}, {5, 0, 7, 0.5}));
  document["crowds"][0]["spawn"]["level"] = "top";
  document["duration"] = 1000;
  Json lift = document["lifts"]["car"];
  document["lifts"] = Json::object();
  for (int car = 0; car < cars; ++car) {
    lift["front"] = at.line(8, 1.7 + 2.4 * car, 3.3 + 2.4 * car)["line"];
    lift["back"] = at.line(9.5, 1.7 + 2.4 * car, 3.3 + 2.4 * car)["line"];
    document["lifts"][std::to_string(car)] = lift;
  }
  return document;
}

TEST_P(Lifts, TheCarsOfABankShareTheCrowdHoweverItIsTurned) {
  for (uint32_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    const int cars = 2 + static_cast<int>(seed % 3);
    const Summary summary = finish(*start(rooms_with_a_bank(Placing(seed), cars, 24 * cars).dump()));
    for (int car = 0; car < cars; ++car) {
      EXPECT_NEAR(summary.link(std::to_string(car)).count, 24, 6) << car;
    }
    // Four full rounds each, timed as for one car above, and at most one more for those who are left over.
    EXPECT_THAT(summary.egress_time.value(), AllOf(testing::Gt(4 * 44), testing::Lt(5 * 56 + 10)));
  }
}

TEST_P(Lifts, WheelchairsThatAreMoreThanALoadCallTheNextCar) {
  for (uint32_t seed = 0; seed < 4; ++seed) {
    Json document = rooms_with_a_bank(Placing(seed), 2, 4);
    document["crowds"][0]["mix"] = {{"wheelchair", 1}};
    document["crowds"][0]["spawn"].update(Placing(seed).shape({1, 0, 6, 2.5}));
    EXPECT_EQ(finish(*start(document.dump())).link("1").count, 2) << seed;
  }
}

TEST_P(Lifts, NobodyCrossesToACarThatIsOffOrGoesElsewhereOrIsOutOfSight) {
  const Placing at(7);
  Json document = rooms_with_a_bank(at, 2, 18);
  document["crowds"][0]["spawn"].update(at.shape({1, 0, 7, 3.4}));
  const auto by_second = [&](const std::vector<Edit>& edits) {
    const Summary summary = finish(*start(document.dump(), edits));
    EXPECT_EQ(summary.crowd("people").exited, 18);
    return summary.link("1").count;
  };
  EXPECT_GE(by_second({}), 6);
  EXPECT_EQ(by_second({{"lifts.1.mode", "off"}}), 0);
  EXPECT_EQ(by_second({{"lifts.1.stops", {"top", "middle"}}}), 0);
  EXPECT_EQ(by_second({{"levels.top", at.level(20, {{0, 0, 8, 3.5}, {0, 3.9, 8, 12}, {0, 3, 0.9, 4.5}})}}), 0);
}

TEST_P(Lifts, OnePersonCallsOneCarOfABank) {
  const auto run = start(rooms_with_a_bank(Placing(8), 4, 1).dump());
  std::set<std::string> moved;
  for (; !run->halted(); run->advance(50)) {
    for (const auto& lift : run->summary().lifts) {
      if (lift.height > 1) {
        moved.insert(lift.name);
      }
    }
  }
  EXPECT_EQ(moved.size(), 1);
}

TEST_P(Lifts, AnEvacuationLeadsOnlyToTheDischargeAndALiftThatIsOffNowhere) {
  Json document = rooms_with_a_lift(Placing(2), 3);
  document["duration"] = 120;
  const auto carried = [&](const char* mode, const char* goal) {
    return finish(*start(document.dump(), {{"lifts.car.mode", mode}, {"zones.out.level", goal}}))
        .link("car")
        .count;
  };
  EXPECT_EQ(carried("normal", "middle"), 3);
  EXPECT_EQ(carried("evacuation", "low"), 3);
  EXPECT_EQ(carried("evacuation", "middle"), 0);
  EXPECT_EQ(carried("off", "low"), 0);
}

TEST_P(Lifts, PeopleTakeTheStairsUnlessTheyAreToldOtherwise) {
  const Placing at(3);
  Json document = rooms_with_a_lift(at, 3);
  document["levels"]["landing"] = at.level(10, {{-20, 0, -17, 5}});
  document["links"] = {{"upper", at.link("stair", "landing", "top", {-17, 0, 0, 2})},
                       {"lower", at.link("stair", "landing", "low", {-17, 3, 0, 5})}};
  document["zones"]["out"] = at.shape({3, 0, 4, 0.5});
  EXPECT_EQ(finish(*start(document.dump())).link("lower").count, 3);
  EXPECT_EQ(finish(*start(document.dump(), {{"crowds.people.walk.lifts", "if_quicker"}})).link("car").count, 3);
}

TEST_P(Lifts, ARunResumesAtAnyMomentOfARide) {
  const std::string text = rooms_with_a_lift(Placing(4), 10).dump();
  const auto whole = start(text);
  whole->advance(2500);
  for (const uint64_t pause : {301, 850, 1500, 1903}) {
    const auto first = start(text);
    first->advance(pause);
    first->snapshot().save(scratch("lift.snapshot"));
    Simulation second(Snapshot::load(scratch("lift.snapshot")), backend().make());
    second.advance(2500 - pause);
    EXPECT_EQ(second.hash(), whole->hash()) << pause;
    EXPECT_EQ(to_json(second.summary()), to_json(whole->summary()));
  }
}

}  // namespace
}  // namespace throng::test
