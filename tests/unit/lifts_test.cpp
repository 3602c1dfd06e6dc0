// Lifts: their times, their capacity and their modes.
#include <set>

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
