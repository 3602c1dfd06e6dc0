#include "placing.hpp"
#include "sim/snapshot.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

using verify::Box;
using verify::or_nan;

THRONG_TEST_SUITE(Routing);

Edit choosing(const char* choice, const Json& zones = Json::array({"out"})) {
  return {"crowds.people.walk.goal", {{"zones", zones}, {"choose", choice}}};
}

/// Two rooms, with a door of each width between them and the lines "low" and "high" in those.
Json two_doors(const Placing& at, double low, double high, int count) {
  Json document = at.layout({{0, 0, 10, 12}, {9, 2, 11, 2 + low}, {9, 8, 11, 8 + high}, {10.2, 0, 16, 12}},
                            count, {0, 0, 10, 12}, {15, 0, 16, 4});
  document["measures"] = {{"low", at.line(10.1, 1, 5)}, {"high", at.line(10.1, 7, 12)}};
  return document;
}

Edit alone_at(const Json& point) { return {"crowds.people.spawn", {{"points", Json::array({point})}}}; }

TEST_P(Routing, ASlitBesideAWideDoorTakesNoMoreThanItsShare) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    const Summary run = finish(*start(two_doors(Placing(seed), 0.4, 3, 200).dump(), {choosing("quickest")}));
    // By width it has 12 % of the flow. The wide door alone takes 77 s.
    EXPECT_LT(run.line("low").count, 0.2 * 200) << seed;
    EXPECT_LT(or_nan(run.egress_time), 85) << seed;
  }
}

TEST_P(Routing, PeopleShareOutAmongFlowLimitsInProportion) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    const Placing at(seed);
    // The limits lie in the inner doors, and then at two thresholds of one zone.
    for (const Box goal : {Box{15, 0, 16, 4}, Box{10, 0, 16, 12}}) {
      const Summary run = finish(*start(two_doors(at, 1, 1, 60).dump(), {choosing("quickest"),
                                                                         {"zones.out", at.shape(goal)},
                                                                         {"doors.low", at.line(10.1, 2, 3)},
                                                                         {"doors.high", at.line(10.1, 8, 9)},
                                                                         {"doors.low.flow_limit", 0.15},
                                                                         {"doors.high.flow_limit", 0.45}}));
      EXPECT_NEAR(run.line("low").count, 15, 3) << seed;
      EXPECT_NEAR(or_nan(run.egress_time), 60 / 0.6 + 5, 15) << seed;
    }
  }
}

TEST_P(Routing, AQueueBeyondTheNextDoorIsForeseen) {
  // Both doors of the hall are wide. The nearer leads to a room whose way out is 0.5 m wide.
  const Json document = Placing(1).layout({{0, 0, 10, 12},
                                           {9, 1, 11, 3},
                                           {10.2, 0, 15, 4},
                                           {14, 2, 16, 2.5},
                                           {9, 9, 11, 11},
                                           {10.2, 8, 15, 12},
                                           {14, 9, 16, 11},
                                           {15.2, 0, 19, 12}},
                                          100, {0, 0, 10, 8}, {18, 0, 19, 4});
  const double nearest = or_nan(finish(*start(document.dump())).egress_time);
  const double quickest = or_nan(finish(*start(document.dump(), {choosing("quickest")})).egress_time);
  EXPECT_GT(nearest, 120);
  EXPECT_LT(quickest, 100 / 2.6 + 25);  // the wide way's flow, and the walk
}

TEST_P(Routing, TheQueueOfThoseWhoWeighNoneIsAvoidedToo) {
  const Placing at(2);
  const Summary run = finish(*start(
      two_doors(at, 0.8, 0.8, 10).dump(),
      {choosing("quickest"),
       {"crowds.people.spawn", at.shape({0, 0, 1.5, 5})},
       {"crowds.others", {{"count", 60}, {"spawn", at.shape({5, 0, 10, 4.5})}, {"walk", {{"goal", "out"}}}}}}));
  EXPECT_GE(run.line("high").count, 10);
}

TEST_P(Routing, AnEditOrASnapshotInMidQueueChangesNobodysWay) {
  const std::string place = scene(two_doors(Placing(1), 0.7, 1.5, 80).dump(), {choosing("quickest")}).dump();
  const auto whole = start(place);
  whole->advance(412);
  Simulation resumed(whole->snapshot(), backend().make());
  resumed.apply({{"name", "renamed"}});
  whole->advance(900);
  resumed.advance(900);
  EXPECT_EQ(resumed.hash(), whole->hash());
  EXPECT_GT(whole->count(), 10);
}

TEST_P(Routing, SomeoneAloneTakesTheShortestWayHoweverSlowItsFlowLimit) {
  for (uint32_t seed = 0; seed < 4; ++seed) {
    const Placing at(seed);
    const std::string place = two_doors(at, 1, 3, 1).dump();
    std::vector<Edit> edits = {
        alone_at(at.point(1, 1 + seed)), {"doors.low", at.line(10.1, 2, 3)}, {"doors.low.flow_limit", 0.05}};
    const double nearest = or_nan(finish(*start(place, edits)).egress_time);
    edits.push_back(choosing("quickest"));
    EXPECT_NEAR(or_nan(finish(*start(place, edits)).egress_time), nearest, 0.3) << seed;
  }
}

TEST_P(Routing, FewChangeTheirMindsAndNobodyDithers) {
  const Placing at(0);
  const auto run = start(
      at.layout({{0, 0, 20, 10}, {-3, 4, 1, 5.5}, {19, 4, 23, 4.8}}, 150, {0, 0, 20, 10}, {-3, 4, -2, 5.5})
          .dump(),
      {{"zones.east", at.shape({22, 4, 23, 4.8})}, choosing("quickest", {"out", "east"})});
  std::map<uint32_t, std::string> latest;
  std::map<uint32_t, int> changes;
  for (run->advance(10); !run->halted() && run->time() < 200; run->advance(50)) {
    for (const Particle& person : run->particles()) {
      const std::string zone = run->inspect(person.id).value().destination;
      const std::string before = std::exchange(latest[person.id], zone);
      changes[person.id] += !before.empty() && before != zone ? 1 : 0;
    }
  }
  EXPECT_EQ(latest.size(), 150);
  EXPECT_LE(std::ranges::count_if(changes, [](const auto& entry) { return entry.second > 0; }), 15);
  EXPECT_LE(std::ranges::max(changes | std::views::values), 2);
}

/// Two or three rooms in a row, with doors and exits at random. `further` adds one more of either.
Json random_plan(uint32_t seed, bool further) {
  Dice dice(seed);
  const Placing at(seed);
  const int count = 2 + dice.below(2);
  const double length = dice.between(6, 11);
  const double depth = dice.between(8, 12);
  std::vector<Box> rooms;
  Json zones = Json::object();
  const auto width = [&] { return dice.spread(0.5, 2.2); };
  const auto add_door = [&](int wall, int half) {
    const double bottom = half * depth / 2 + dice.between(0.3, depth / 2 - 2.5);
    rooms.push_back({wall * length - 1, bottom, wall * length + 1, bottom + width()});
  };
  const auto add_exit = [&](int room, bool is_north) {
    const double left = room * length + dice.between(0.5, length - 3);
    const double right = left + width();
    rooms.push_back(is_north ? Box{left, depth - 1, right, depth + 2} : Box{left, -2, right, 1});
    zones[fmt::format("exit {}", zones.size())] =
        at.shape(is_north ? Box{left, depth + 1, right, depth + 2} : Box{left, -2, right, -1});
  };
  for (int room = 0; room < count; ++room) {
    rooms.push_back({room * length + 0.1, 0, (room + 1) * length - 0.1, depth});
    if (room > 0) {
      add_door(room, 0);
    }
  }
  add_exit(0, false);
  add_exit(count - 1, false);
  const int full = dice.below(count);
  Json document = at.layout(rooms, 0, {}, {});
  const Json spawn = at.shape({full * length + 0.2, 0, (full + 1) * length - 0.2, depth});
  const Json walk = {{"preset", dice.pick({"design", "measured"})}};
  if (further) {
    dice.chance(0.5) ? add_door(1 + dice.below(count - 1), 1) : add_exit(dice.below(count), true);
    document = at.layout(rooms, 0, {}, {});
  }
  document["zones"] = zones;
  document["crowds"][0].update({{"count", 80}, {"spawn", spawn}, {"walk", walk}});
  for (const auto& [name, zone] : zones.items()) {
    document["crowds"][0]["walk"]["goal"]["zones"].push_back(name);
  }
  return document;
}

TEST_P(Routing, InRandomPlansNeitherWeighingQueuesNorAFurtherOpeningSlowsACrowd) {
  const verify::Bench bench(backend(), {}, Json::object(), {});
  for (uint32_t seed = 1; seed <= seeds_to_try() / 3; ++seed) {
    const auto time_by = [&](const char* choice, bool further) {
      return bench.mean_egress_time(
          4, scene(random_plan(seed, further).dump(), {{"crowds.people.walk.goal.choose", choice}}));
    };
    const double quickest = time_by("quickest", false);
    EXPECT_LT(quickest, 1.1 * time_by("nearest", false)) << seed;
    EXPECT_LT(time_by("quickest", true), 1.1 * quickest) << seed << ": " << random_plan(seed, true);
  }
}

TEST_P(Routing, ABodyPassesAGapOfFourFifthsOfItsWidthAndNoLess) {
  uint32_t seed = 0;
  for (const char* choice : {"nearest", "quickest"}) {
    for (const double radius : {0.2, 0.25, 0.45}) {
      for (const double spare : {0.005, -0.03}) {
        const Placing at(seed++);
        const double gap = 0.8 * 2 * radius + spare;
        const Summary run =
            finish(*start(two_doors(at, gap, 1.2, 1).dump(),
                          {choosing(choice), alone_at(at.point(7, 2.5)), {"crowds.people.radius", radius}}));
        EXPECT_EQ(run.status, Status::emptied) << choice << radius << ", " << gap;
        EXPECT_EQ(run.line("low").count, spare > 0 ? 1 : 0) << choice << radius << ", " << gap;
      }
    }
  }
}

TEST_P(Routing, EachOfAMixedCrowdTakesTheNearestExitThatTheyFit) {
  const Placing at(3);
  const auto run =
      start(two_doors(at, 0.6, 1.2, 12).dump(), {{"zones.out", at.shape({10, 2, 10.2, 2.6})},
                                                 {"zones.wide", at.shape({10, 8, 10.2, 9.2})},
                                                 choosing("nearest", {"out", "wide"}),
                                                 {"crowds.people.spawn", at.shape({2, 0, 9, 4})},
                                                 {"crowds.people.radius", {{"min", 0.2}, {"max", 0.5}}}});
  const auto count_wider = [&](double radius) {
    return std::ranges::count_if(run->particles(), [&](const Particle& person) {
      return run->inspect(person.id).value().radius > radius;
    });
  };
  // Bodies are sorted into ranges of radius of up to 0.0625 m.
  const auto too_wide = count_wider(0.6 / 1.6 + 0.0125);
  const auto doubtful = count_wider(0.6 / 1.6 - 0.0625);
  const Summary end = finish(*run);
  EXPECT_EQ(end.status, Status::emptied);
  EXPECT_THAT(end.zone("wide").count, AllOf(testing::Ge(too_wide), testing::Le(doubtful)));
  EXPECT_GT(too_wide, 0);
  EXPECT_LT(doubtful, 12);
}

TEST_P(Routing, WithNoOpenWayPeopleWaitCalmlyAtTheDoorThatIsGoingToOpen) {
  uint32_t seed = 0;
  for (const char* choice : {"nearest", "quickest"}) {
    for (const Box goal : {Box{15, 0, 16, 4}, Box{9.8, 0, 16, 12}}) {
      const Placing at(seed++);
      const auto run =
          start(two_doors(at, 1, 1, 10).dump(),
                {choosing(choice),
                 {"zones.out", at.shape(goal)},
                 {"crowds.people.spawn", at.shape({0, 0, 4, 4})},
                 {"doors.low", at.line(10.1, 2, 3)},
                 {"doors.high", at.line(10.1, 8, 9)},
                 {"doors.low.open", false},
                 {"doors.high.open", false},
                 {"events", Json::array({{{"at", 40}, {"set", "doors.high.open"}, {"to", true}}})}});
      run->advance(1990);
      ASSERT_EQ(run->count(), 10) << seed;
      for (const Particle& person : run->particles()) {
        EXPECT_LT(glm::distance(at.drawn(person.position), {10, 8.5}), 2.5) << seed;
        EXPECT_LT(glm::length(person.velocity), 0.25) << seed;
      }
      EXPECT_LT(or_nan(finish(*run).egress_time), 40 + 2 + 10 + 7.5)
          << seed;  // to start, to pass, and 7 m at 0.94 m/s
    }
  }
}

TEST_P(Routing, SomeoneWhoFollowsADirectionGetsRoundAPillarButNotAlongABarrier) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    const Placing at(seed);
    const auto end_behind = [&](const Json& obstacle) {
      const auto run =
          start(at.layout({{0, -15, 60, 15}}, 1, {}, {59, 0, 60, 1}).dump(),
                {alone_at(at.point(1, 0)),
                 {"world.obstacles", Json::array({obstacle})},
                 {"crowds.people.walk", {{"goal", {{"direction", at.vector(1, 0)}}}, {"speed", 1}}}});
      run->advance(50 * 50);
      return at.drawn(run->particles()[0].position);
    };
    for (const double radius : {0.15, 2.0, 8.0}) {
      EXPECT_GT(end_behind({{"circle", {{"center", at.point(15, 0)}, {"radius", radius}}}}).x, 30)
          << seed << radius;
    }
    EXPECT_GT(end_behind(at.shape({10, -2, 12, 2})).x, 40) << seed;
    EXPECT_LT(glm::distance(end_behind(at.shape({10, -8, 12, 8})), {9.7, 0}), 0.3) << seed;
  }
}

TEST_P(Routing, SomeoneWhoStartsBeyondTheThresholdLeavesAllTheSame) {
  const Placing at(0);
  for (int step = 0; step < 8; ++step) {
    const Json document = at.layout({{0, 0, 8, 8}, {7, 2, 10, 5}}, 1, {}, {9, 2, 10, 5});
    EXPECT_LT(or_nan(finish(*start(document.dump(), {alone_at(at.point(9.05 + 0.1 * step, 3.3))})).egress_time),
              3)
        << step;
  }
}

}  // namespace
}  // namespace throng::test
