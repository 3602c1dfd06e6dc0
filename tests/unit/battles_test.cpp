// Units in a fight: their orders, riders, fear and arrows.
#include "armies.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Battles);

constexpr const char* kRider = R"({ "radius": 0.55, "mass": 550, "formation": { "spacing": 2, "looseness": 0 },
  "combat": { "speed": 8, "turning_radius": 10, "fight_radius": 1.6, "strike_rate": 0 } })";

double gap_between_the_first_two(const Simulation& run) {
  double least = HUGE_VAL;
  const std::vector<Particle> others = members_of(run, 1);
  for (const Particle& one : members_of(run, 0)) {
    std::ranges::for_each(others, [&](const Particle& other) {
      least = std::min(least, glm::distance(one.position, other.position));
    });
  }
  return least;
}

TEST_P(Battles, AnOrderReachesItsFightersOverItsSpread) {
  const auto run = start(field(90, 90,
                               {with(block("a", 20, 20, {45, 45}, {1, 0}),
                                     R"({ "orders": [{ "at": 1, "rout": true, "spread": 2 }] })")}));
  for (const auto& [time, share] : {std::pair(1.0, 0.0), {1.52, 0.25}, {2.52, 0.75}, {3.1, 1.0}}) {
    run_until(*run, time);
    EXPECT_NEAR(run->summary().crowd("a").fleeing / 400.0, share, share > 0 && share < 1 ? 0.07 : 0);
  }
}

TEST_P(Battles, OrdersWaitForTheirConditions) {
  const Json red = with(block("red", 10, 5, {10, 20}, {1, 0}), R"({ "combat": { "morale": 1000 }, "orders": [
      { "when": { "arrived": true }, "march": [[30, 20]] }, { "when": { "arrived": true }, "delay": 2, "charge": "blue" },
      { "at": 1, "march": [[20, 20]] }] })");
  const Json blue = with(block("blue", 10, 5, {60, 20}, {-1, 0}), R"({ "combat": { "morale": 1000 }, "orders": [
      { "when": { "within": 20 }, "hold": true }, { "when": { "contact": true }, "hold": true }, { "when": { "losses": 0.2 }, "rout": true }] })");
  const Json bows = with(block("bows", 3, 1, {10, 4}, {1, 0}), R"({ "combat": { "team": "red" }, "orders": [
      { "when": { "of": "blue", "broken": 1 }, "hold": true }, { "when": { "losses": 0.1 }, "rout": true }] })");
  const auto run = start(field(120, 40, {red, blue, bows}));
  std::array<std::optional<double>, 4> seen;  // when each condition is first seen to hold
  for (; run->time() < 60; run->advance(5)) {
    const Summary now = run->summary();
    const CrowdFigures& theirs = now.crowd("blue");
    const std::array holds = {
        glm::distance(*now.crowd("red").centroid, theirs.centroid.value_or(glm::dvec3(1e9))) <= 20,
        gap_between_the_first_two(*run) <= 1, theirs.dead >= 10,
        theirs.alive > 0 && theirs.fleeing == theirs.alive};
    for (size_t condition = 0; condition < seen.size(); ++condition) {
      seen[condition] = seen[condition] || !holds[condition] ? seen[condition] : run->time();
    }
  }
  const Summary end = run->summary();
  // Each march of 10 m at 1.4 m/s takes 7.1 s, and 0.7 s to start and to stop.
  EXPECT_NEAR(*end.unit("red").given[0], 1 + 7.8, 0.3);
  EXPECT_NEAR(*end.unit("red").given[1], 1 + 2 * 7.8 + 2, 0.5);
  for (size_t order = 0; order < 3; ++order) {
    EXPECT_NEAR(*end.unit("blue").given[order], *seen[order], 0.11);
  }
  EXPECT_NEAR(*end.unit("bows").given[0], *seen[3], 0.11);
  EXPECT_EQ(end.unit("bows").given[1], std::nullopt);
}

TEST_P(Battles, ABlowCountsTwiceFromTheFlankAndThriceFromTheRear) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    for (const auto& [x, y, times] :
         {std::tuple(0.8, 0.2, 1), {0.1, 0.8, 2}, {-0.2, -0.8, 2}, {-0.8, 0.1, 3}}) {
      const Placing at(seed);
      const Json victim = with(
          block("victim", 1, 1, at.point(5, 5), at.vector(1, 0)),
          R"({ "formation": { "looseness": 0 }, "combat": { "strike_rate": 0, "speed": 0, "morale": 1000 } })");
      const Json attacker = {{"radius", 0.27},
                             {"spawn", {{"points", Json::array({at.point(5 + x, 5 + y)})}}},
                             {"combat", {{"strike_rate", 10}, {"damage", 1}, {"speed", 0}}}};
      const auto run =
          start(Json{{"world", {{"plan", at.plan({{0, 0, 10, 10}})}}}, {"crowds", {victim, attacker}}}.dump());
      run->advance(50);
      EXPECT_NEAR(*run->inspect(0)->health, 1 - 0.1 * times, 1e-4);
    }
  }
}

TEST_P(Battles, ARiderTurnsNoTighterThanItsCircle) {
  const Json rider = with(
      with(block("a", 1, 1, {20, 40}, {1, 0}), kRider),
      R"({ "orders": [{ "march": [[120, 40]], "speed": 8 }, { "at": 6, "march": [[60, 110]], "speed": 8 }] })");
  const auto run = start(field(140, 140, {rider}));
  double tightest = HUGE_VAL;
  for (Vec2 before(0.0F); run->time() < 25; run->advance(5)) {
    const Vec2 velocity(run->particles().at(0).velocity);
    if (const float speed = lesser(glm::length(velocity), glm::length(before)); speed > 2) {
      tightest = std::min<double>(tightest,
                                  0.1 * speed / std::abs(cross(direction_of(before), direction_of(velocity))));
    }
    before = velocity;
  }
  EXPECT_THAT(tightest, AllOf(testing::Gt(9), testing::Lt(30)));
  EXPECT_LT(glm::distance(run->particles().at(0).position, glm::dvec3(60, 110, 0)), 0.3);
}

/// The knock is v m / (m + 80 kg), and throws someone down from 2.5 m/s. It takes the damage times (knock / 5
/// m/s)².
TEST_P(Battles, AChargeThrowsPeopleDownByItsMomentum) {
  for (const auto& [mass, speed] : {std::pair(550.0, 8.0), {550.0, 4.0}, {550.0, 2.7}, {30.0, 8.0}}) {
    const Json rider =
        with(with(block("rider", 1, 1, {5, 10}, {1, 0}), kRider), R"({ "orders": [{ "charge": "foot" }] })");
    const Json foot = {{"name", "foot"},
                       {"radius", 0.27},
                       {"spawn", {{"points", Json::array({{45, 10}})}}},
                       {"combat", {{"aggression", 0}, {"strike_rate", 0}, {"morale", 1000}}}};
    const auto run = start(field(80, 20, {rider, foot}),
                           {{"crowds.rider.mass", mass}, {"crowds.rider.combat.speed", speed}});
    while (run->particles().at(1).position.x < 45.05 && run->time() < 30) {
      run->advance(1);
    }
    const double knock = speed * mass / (mass + 80);
    EXPECT_NEAR(1 - *run->inspect(1)->health, knock > 2.5 ? 0.2 * std::pow(knock / 5, 2) : 0, 0.02)
        << mass << " kg at " << speed;
  }
}

TEST_P(Battles, FearSpreadsFromFriendsWhoFlee) {
  const auto broken_by_fugitives = [&](double fear) {
    const Json front = with(block("front", 20, 12, {60, 30}, {1, 0}),
                            R"({ "combat": { "team": "a" }, "orders": [{ "rout": true }] })");
    const Json second = with(block("second", 16, 3, {48, 30}, {1, 0}), R"({ "combat": { "team": "a" } })");
    const auto run = start(field(120, 60, {front, second, block("enemy", 5, 1, {85, 30}, {-1, 0})}),
                           {{"crowds.second.combat.fear", fear}});
    run_until(*run, 15);
    return run->summary().crowd("second").fleeing;
  };
  EXPECT_EQ(broken_by_fugitives(0), 0);
  EXPECT_GT(broken_by_fugitives(1.5), 40);
}

TEST_P(Battles, TheBrokenRallyAndFormUpFacingTheEnemy) {
  const Json red = with(block("red", 10, 5, {90, 60}, {1, 0}),
                        R"({ "orders": [{ "rout": true }, { "at": 8, "rally": true }] })");
  const auto run = start(field(140, 120, {red, block("blue", 5, 1, {110, 60}, {-1, 0})}));
  run_until(*run, 8);
  EXPECT_EQ(run->summary().crowd("red").fleeing, 50);
  run_until(*run, 30);
  const UnitFigures unit = run->summary().unit("red");
  EXPECT_EQ(run->summary().crowd("red").fleeing, 0);
  EXPECT_LT(unit.centre.x, 75);
  EXPECT_GT(unit.facing.x, 0.99);
  EXPECT_EQ(share_in_place(*run, 0, {10, 5}, unit.centre, unit.facing), 1);
}

TEST_P(Battles, AChargePursuesTheBroken) {
  const auto dead_after = [&](const char* order) {
    const Json red = with(block("red", 8, 3, {20, 100}, {1, 0}),
                          fmt::format(R"({{ "combat": {{ "speed": 4 }}, "orders": [{}] }})", order));
    const auto run = start(field(
        300, 200, {red, with(block("blue", 8, 3, {35, 100}, {-1, 0}), R"({ "orders": [{ "rout": true }] })")}));
    run_until(*run, 60);
    return run->summary().crowd("blue").dead;
  };
  EXPECT_EQ(dead_after(R"({ "hold": true })"), 0);
  EXPECT_GE(dead_after(R"({ "charge": "blue" })"), 12);
}

TEST_P(Battles, AChargeGoesRoundAWall) {
  const auto run =
      start(field(80, 60,
                  {with(block("red", 10, 5, {15, 15}, {1, 0}), R"({ "orders": [{ "charge": "blue" }] })"),
                   block("blue", 5, 2, {60, 15}, {-1, 0})}),
            {{"world.walls", Json::parse("[[[40, 0], [40, 42]], [[40, 46], [40, 60]]]")}});
  run_until(*run, 60);
  const Summary summary = run->summary();
  EXPECT_EQ(summary.crowd("blue").alive, summary.crowd("blue").fleeing);
  EXPECT_GT(summary.crowd("blue").dead, 2);
}

std::string range(const char* order) {
  const Json bows =
      with(block("bows", 20, 2, {10, 20}, {1, 0}),
           fmt::format(R"({{ "combat": {{ "bow": {{ "speed": 30 }} }}, "orders": [{}] }})", order));
  return field(100, 40,
               {bows, with(block("mark", 15, 15, {70, 20}, {-1, 0}), R"({ "combat": { "morale": 1000 } })")});
}

TEST_P(Battles, AWallStopsTheArrowsThatDoNotClearIt) {
  // At 30 m/s over 60 m, the low arc is 7 m high half way, and the high one 40 m.
  for (const auto& [height, lobs, gets_over] :
       {std::tuple(0.0, true, false), {3.0, false, true}, {15.0, false, false}, {15.0, true, true}}) {
    const auto run = start(range(R"({ "shoot": "mark", "volleys": 2 })"),
                           {{"world.walls", Json::parse("[[[40, 0], [40, 40]]]")},
                            {"world.wall_height", height > 0 ? Json(height) : Json()},
                            {"crowds.bows.orders.0.lob", lobs}});
    run_until(*run, 20);
    EXPECT_EQ(run->summary().unit("bows").arrows, 80);
    EXPECT_EQ(run->summary().unit("bows").hits > 5, gets_over);
    for (const ArrowState& arrow : gets_over ? std::vector<ArrowState>() : run->arrows()) {
      EXPECT_NEAR(arrow.position.x, 40, 0.01);
    }
  }
}

TEST_P(Battles, ArchersWheelToTheirMarkOnlyWhereTheyHaveRoom) {
  for (const bool is_hemmed_in : {false, true}) {
    const Json bows = with(block("bows", 20, 2, {30, 30}, {1, 0}), R"({ "orders": [{ "shoot": [30, 90] }] })");
    const auto run = start(field(60, 100, {bows}),
                           {{"world.walls", is_hemmed_in ? Json::parse("[[[33, 10], [33, 50]]]") : Json()}});
    run_until(*run, 20);
    const glm::dvec2 facing = run->summary().unit("bows").facing;
    EXPECT_TRUE(is_hemmed_in ? facing.x == 1 : facing.y > 0.89);
    EXPECT_EQ(share_in_place(*run, 0, {20, 2}, {30, 30}, facing), 1);
  }
}

TEST_P(Battles, ArrowsLandOnWhoeverIsThere) {
  const auto run = start(range(R"({ "shoot": [70, 20], "volleys": 3 })"),
                         {{"crowds.mark.combat.team", "bows"}, {"crowds.bows.combat.bow.damage", 1}});
  run_until(*run, 20);
  double wounds = 0;
  std::ranges::for_each(members_of(*run, 1),
                        [&](const Particle& one) { wounds += 100 * (1 - *run->inspect(one.id)->health); });
  EXPECT_GT(run->summary().unit("bows").hits, 60);
  EXPECT_NEAR(wounds, run->summary().unit("bows").hits, 0.01);
}

TEST_P(Battles, ScatterIsTheDeviationOfABearing) {
  const Json bows = with(block("bows", 1, 1, {10, 50}, {1, 0}), R"({ "formation": { "looseness": 0 },
    "combat": { "bow": { "scatter": 3, "reload": 0.5 } }, "orders": [{ "shoot": [60, 50] }] })");
  const auto run = start(field(100, 100, {bows}));
  double squares = 0;
  double count = 0;
  for (int look = 0; look < 20; ++look) {
    run->advance(600);
    for (const ArrowState& arrow : run->arrows()) {
      squares += std::pow(glm::degrees(std::atan2(arrow.velocity.y, arrow.velocity.x)), 2);
      ++count;
    }
  }
  EXPECT_NEAR(std::sqrt(squares / count), 3, 0.3);
}

TEST_P(Battles, AHillHidesFromALowShotButNotFromALob) {
  for (const bool lobs : {false, true}) {
    const auto run =
        start(range(R"({ "shoot": "mark", "volleys": 2 })"),
              {{"world.terrain.hills.ridge", {{"center", {40, 20}}, {"radius", 25}, {"height", 22}}},
               {"crowds.bows.orders.0.lob", lobs}});
    run_until(*run, 20);
    EXPECT_EQ(run->summary().unit("bows").hits > 0, lobs);
    for (const ArrowState& arrow : run->arrows()) {
      const double share = std::min(glm::distance(glm::dvec2(arrow.position), {40, 20}) / 25, 1.0);
      EXPECT_NEAR(arrow.position.z, 11 * (1 + std::cos(std::numbers::pi * share)), 0.05);
    }
  }
}

TEST_P(Battles, ARoofSheltersThoseBelowItAndArchersShootDownFromIt) {
  for (uint32_t seed = 0; seed < 2; ++seed) {
    const Placing at(seed);
    const auto unit = [&](const char* name, double x, const char* level, const char* target) {
      Json crowd = with(block(name, 8, 2, at.point(x, 15), at.vector(1, 0)),
                        R"({ "combat": { "morale": 1000, "bow": { "speed": 25, "scatter": 0.5 } } })");
      crowd["spawn"]["level"] = level;
      crowd["orders"] =
          *target != 0 ? Json::array({{{"shoot", target}, {"lob", x < 20}, {"volleys", 3}}}) : Json::array();
      return crowd;
    };
    const Json document = {
        {"world", {{"wall_height", 0.5}}},
        {"levels", {{"ground", at.level(0, {{0, 0, 80, 30}})}, {"roof", at.level(5, {{40, 0, 70, 30}})}}},
        {"crowds",
         {unit("field", 10, "ground", "cellar"), unit("cellar", 60, "ground", ""),
          unit("top", 42, "roof", "field")}}};
    const auto run = start(document.dump());
    run_until(*run, 25);
    EXPECT_GT(run->summary().unit("field").arrows, 16);
    EXPECT_EQ(run->summary().unit("field").hits, 0);
    EXPECT_GT(run->summary().unit("top").hits, 20);
    for (const ArrowState& arrow : run->arrows()) {
      EXPECT_NEAR(arrow.position.z, arrow.crowd == 0 ? 5 : 0, 0.01);
    }
  }
}

TEST_P(Battles, ABattleGoesOnFromASnapshotAtAnyStepWithTheSameBits) {
  const auto run = start(kSkirmish);
  std::vector<Snapshot> snapshots;
  for (const uint64_t step : {0, 133, 400, 702, 951}) {
    run->advance(step - run->step());
    run->snapshot().save(scratch("battle.snapshot"));
    snapshots.push_back(Snapshot::load(scratch("battle.snapshot")));
  }
  const Summary end = finish(*run);
  EXPECT_GT(end.crowd("blue").dead, 5);
  EXPECT_GT(end.unit("bows").hits, 5);
  for (const Snapshot& snapshot : snapshots) {
    Simulation resumed(snapshot, GetParam() == "cpu"
                                     ? make_cpu_backend(1 + static_cast<int>(snapshot.clock.step % 2))
                                     : backend().make());
    finish(resumed);
    EXPECT_EQ(resumed.hash(), run->hash()) << "from step " << snapshot.clock.step;
  }
}

TEST_P(Battles, NamesAndAnIdleEditChangeNothing) {
  const auto run = start(kSkirmish);
  const auto renamed = std::make_unique<Simulation>(
      Scenario(scene(kSkirmish)).edited({{"crowds.blue.name", "синие"}}), backend().make());
  renamed->advance(333);
  renamed->apply({{"crowds.red.color", "#123456"}});
  finish(*run);
  finish(*renamed);
  EXPECT_EQ(renamed->hash(), run->hash());
}

TEST_P(Battles, UnitsComeAndGoInTheMiddleOfABattle) {
  const auto run = start(kSkirmish, {{"events", nullptr}, {"doors.gate.open", true}});
  const std::vector<Edit> edits = {
      {"crowds.bows.combat.bow.reload", 1},
      {"crowds.late", with(block("late", 4, 4, {80, 40}, {-1, 0}), R"({ "orders": [{ "charge": "red" }] })")},
      {"crowds.bows.count", 10},
      {"world.walls.2", {{60, 10}, {60, 45}}},
      {"crowds.riders.orders", nullptr},
      {"crowds.riders.spawn", nullptr},
      {"crowds.riders.formation", nullptr},
      {"crowds.blue", nullptr},
      {"crowds.riders.formation", "ring"},
      {"crowds.red.combat", false},
      {"crowds.red.count", 0}};
  for (const Edit& edit : edits) {
    run->advance(123);
    if (edit.path == "crowds.red.combat") {
      run->apply({{"crowds.late.orders", nullptr}});
    }
    run->apply({edit});
    Simulation resumed(run->snapshot(), backend().make());
    run->advance(20);
    resumed.advance(20);
    ASSERT_EQ(resumed.hash(), run->hash()) << edit.path;
    ASSERT_TRUE(std::ranges::all_of(run->particles(), has_finite_state)) << edit.path;
  }
}

/// A value at one end of its range, or a usual one.
Json extreme(Dice& dice, double least, double usual, double most) {
  return dice.pick({least, usual, usual, usual, most});
}

Json any_formation(Dice& dice) {
  return {{"shape", dice.pick({"block", "line", "column", "wedge", "ring", "drawn", "mob"})},
          {"looseness", extreme(dice, 0, 0.2, 3)},
          {"outline", {{0, 0}, {dice.between(1, 3), 0}, {1, dice.between(1, 3)}}},
          {"facing", {dice.between(-1, 1), dice.between(-1, 1)}}};
}

Json any_order(Dice& dice, const std::string& enemy) {
  const auto point = [&] { return Json{dice.between(1, 119), dice.between(1, 79)}; };
  const Json here = point();
  Json order = dice.pick({{{"hold", true}},
                          {{"rout", true}},
                          {{"rally", true}},
                          {{"charge", enemy}},
                          {{"charge", enemy}},
                          {{"shoot", enemy}, {"lob", dice.chance(0.5)}},
                          {{"shoot", point()}},
                          {{"formation", any_formation(dice)}},
                          {{"march", Json::array({point()})}},
                          {{"march", {here, here, point(), here}}, {"formation", any_formation(dice)}}});
  order.update({{"at", dice.between(0, 25)}, {"spread", extreme(dice, 0, 0.5, 1e6)}});
  if (dice.chance(0.2)) {
    order["when"] = dice.pick(
        {{{"contact", true}}, {{"arrived", true}}, {{"losses", 0.1}, {"of", enemy}}, {{"within", 30}}});
  }
  return order;
}

TEST_P(Battles, AnyBattleStaysFiniteAndWithinItsWallsAndResumes) {
  for (uint32_t seed = 1; seed <= seeds_to_try(); ++seed) {
    Dice dice(seed);
    std::vector<Json> crowds;
    for (int unit = 0; unit < 4; ++unit) {
      Json crowd = block(std::to_string(unit), 1, 1, {20 + 80 * (unit % 2), 20 + 40 * (unit / 2)}, {1, 0});
      crowd.update({{"count", dice.pick({0, 1, 2, 17, 30, 30})},
                    {"formation", any_formation(dice)},
                    {"orders", Json::array()}});
      crowd["spawn"] = crowd["formation"]["shape"] == "mob"
                           ? Json{{"circle", {{"center", crowd["spawn"]["points"][0]}, {"radius", 8}}}}
                           : crowd["spawn"];
      crowd["combat"] = {{"team", unit % 2 == 0 ? "even" : "odd"},
                         {"speed", extreme(dice, 0, 5, 30)},
                         {"sight", extreme(dice, 0, 3, 50)},
                         {"turning_radius", dice.pick({0, 0, 5, 1000})},
                         {"fear", extreme(dice, 0, 0.6, 1000)},
                         {"bow",
                          {{"speed", extreme(dice, 1, 45, 300)},
                           {"scatter", extreme(dice, 0, 2, 20)},
                           {"reload", extreme(dice, 0.5, 4, 1e6)}}}};
      for (int order = dice.below(7); order > 0; --order) {
        crowd["orders"].push_back(any_order(dice, std::to_string((unit + 1 + 2 * dice.below(2)) % 4)));
      }
      crowds.push_back(crowd);
    }
    // Nobody may get into the pen.
    const std::string text =
        scene(field(120, 80, crowds),
              {{"world.walls", Json::parse("[[[60, 0], [60, 30]], [[60, 34], [60, 50]], [[45, 39.5], [45.3, "
                                           "39.5], [45.3, 60], [45, 60], [45, 39.5]]]")},
               {"world.edges", dice.pick({"wall", "wall", "open", "periodic"})},
               {"time_step", dice.pick({0.02, 0.02, 0.05, 0.3})}})
            .dump();
    if (refusal([&] { static_cast<void>(start(text)); }).find("there is no way") != std::string::npos) {
      continue;
    }
    SCOPED_TRACE(text);
    const auto run = start(text);
    run_until(*run, dice.between(5, 30));
    Simulation resumed(run->snapshot(), backend().make());
    run_until(*run, 35);
    run_until(resumed, 35);
    ASSERT_NE(run->summary().status, Status::failed);
    ASSERT_EQ(resumed.hash(), run->hash());
    for (const Particle& soldier : run->particles()) {
      const glm::dvec2 at(soldier.position);
      ASSERT_TRUE(has_finite_state(soldier) && at != glm::clamp(at, {45, 39.5}, {45.3, 60}));
    }
  }
}

}  // namespace
}  // namespace throng::test
