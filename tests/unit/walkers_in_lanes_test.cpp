// A CPU with wide vectors takes most walkers eight at a time. Without them it takes each by the pass that a GPU
// runs too, and that is the reference here.
#include "dice.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

Json any_goal(Dice& dice) {
  const double angle = dice.between(0, 7);
  return dice.pick({"east",
                    "north",
                    {{"zones", {"east", "north"}}, {"choose", "quickest"}},
                    {{"zones", "north"}, {"choose", "quickest"}},
                    {{"direction", {std::cos(angle), std::sin(angle)}}}});
}

Json any_walk(Dice& dice, bool has_agenda) {
  Json walk = {{"preset", dice.pick({"design", "measured"})},
               {"urgency", dice.pick({0, 0, 0.4, 1})},
               {"foresight", dice.between(0, 5)},
               {"other_goals", {{{"zones", "bar"}}}}};
  if (dice.chance(0.85)) {
    walk["goal"] = any_goal(dice);
  }
  if (walk.contains("goal") && dice.chance(0.3)) {
    walk["route"] = {{{"zones", "bar"}, {"wait", dice.pick({0, 1})}}};
  }
  if (dice.chance(0.5)) {
    walk[has_agenda ? "premovement" : "delay"] = {{"min", 0}, {"max", 3}};
  }
  if (dice.chance(0.2)) {
    walk["speed"] = {{"min", 0}, {"max", dice.pick({0.1, 5})}};
  }
  return walk;
}

/// From sparse to so dense that they overlap, and that some have more neighbours than the lanes hold.
Json any_crowd(Dice& dice, bool has_agenda) {
  const double side = std::sqrt(160 / dice.spread(0.5, 18));
  const glm::dvec2 corner(dice.between(0.3, 19.5 - side), dice.between(0.3, 23.5 - side));
  Json points;
  for (int person = 0; person < 160; ++person) {
    points.push_back({corner.x + dice.between(0, side), corner.y + dice.between(0, side)});
  }
  Json crowd = {{"spawn", {{"points", points}}}, {"walk", any_walk(dice, has_agenda)}};
  crowd["radius"] = dice.pick({0.1, 0.17, {{"min", 0.12}, {"max", 0.24}}});
  crowd["mass"] = dice.pick({80, {{"min", 50}, {"max", 100}}});
  crowd["contact"] = dice.pick({true, true, false, {{"friction", 0}, {"attraction", 20}}, {{"spring", 3000}}});
  if (has_agenda) {
    crowd["groups"] = {{"1", 0.5}, {"3", 0.5}};
  }
  return crowd;
}

Json any_scene(uint32_t seed) {
  Dice dice(seed);
  Json scene = Json::parse(R"({
    "world": { "min": [0, 0], "max": [30, 24] },
    "zones": { "east": { "box": [[29, 2], [30, 8]] }, "north": { "box": [[24, 23], [28, 24]] },
               "bar": { "box": [[8, 10], [13, 14]] } } })");
  scene["seed"] = seed;
  scene["time_step"] = dice.pick({0.02, 0.02, 0.01, 0.025, 0.05});
  scene["world"]["decision_interval"] = dice.pick({0.1, 0.1, 0.14, 0.2});
  if (dice.chance(0.2)) {
    scene["world"]["gravity"] = {0.2, -0.1};
    scene["world"]["drag"] = 0.1;
  }
  if (dice.chance(0.6)) {
    const double gap = dice.pick({0.6, 2});
    scene["world"]["walls"] = {{{21, 0}, {21, 5}}, {{21, 5 + gap}, {21, 13}}, {{21, 20}, {21, 24}}};
    scene["doors"]["narrow"] = {{"line", {{21, 5}, {21, 5 + gap}}}, {"open", dice.chance(0.7)}};
    scene["doors"]["wide"] = {{"line", {{21, 13}, {21, 20}}}, {"open", dice.chance(0.6)}};
  }
  if (dice.chance(0.5)) {
    scene["measures"]["across"] = {{"line", {{16, 3}, {15, 20}}}};
  }
  if (dice.chance(0.5)) {
    scene["zones"]["mud"] = {{"box", {{3, 3}, {9, 16}}}, {"speed_factor", 0.5}};
  }
  const bool has_agenda = dice.chance(0.3);
  for (int crowd = dice.below(3); crowd >= 0; --crowd) {
    scene["crowds"].push_back(any_crowd(dice, has_agenda));
  }
  if (dice.chance(0.3)) {
    scene["crowds"].push_back({{"count", 30}, {"fixed", true}, {"radius", 0.2}, {"contact", true}});
  }
  return scene;
}

/// Puts some right on top of others.
void stack(Simulation& run) {
  const std::vector<Particle> all = run.particles();
  std::vector<int64_t> ids;
  std::vector<glm::dvec3> positions;
  for (size_t place = 0; place < 20; ++place) {
    ids.push_back(all[place].id);
    positions.push_back(all[place / 2].position);
  }
  run.set_positions(ids, positions);
}

/// Sends some to another goal, and steers some.
void meddle(Simulation& run) {
  const std::vector<Particle> all = run.particles();
  std::array<std::vector<int64_t>, 2> ids;
  for (const Particle& person : all) {
    if (person.crowd == 0 && person.id % 5 < 2) {
      ids[person.id % 5].push_back(person.id);
    }
  }
  run.set_goal(ids[0], "bar");
  const glm::vec2 velocity(0.3F, 0.9F);
  run.steer({.data = &velocity, .width = 2}, ids[1].size(), ids[1]);
}

void expect_the_same(const Simulation& singly, const Simulation& in_lanes) {
  ASSERT_EQ(singly.hash(), in_lanes.hash());
  const auto bytes = [](const std::vector<MapCell>& map) {
    return std::string(reinterpret_cast<const char*>(map.data()), map.size() * sizeof(MapCell));
  };
  ASSERT_TRUE(bytes(singly.map()) == bytes(in_lanes.map()));
  ASSERT_EQ(to_json(singly.summary()), to_json(in_lanes.summary()));
}

void expect_the_same_after(const Scenario& scenario, uint64_t steps) {
  Simulation singly(scenario, make_cpu_backend(1, CpuVectors::plain));
  Simulation in_lanes(scenario, make_cpu_backend(1, CpuVectors::widest));
  singly.advance(steps);
  in_lanes.advance(steps);
  expect_the_same(singly, in_lanes);
}

TEST(WalkersInLanes, GiveTheBitsThatTheyGiveSingly) {
  for (uint32_t seed = 0; seed < 2 * seeds_to_try(); ++seed) {
    SCOPED_TRACE(seed);
    const Scenario scenario(any_scene(seed));
    Simulation singly(scenario, make_cpu_backend(1, CpuVectors::plain));
    Simulation in_lanes(scenario, make_cpu_backend(1 + static_cast<int>(seed % 2), CpuVectors::widest));
    Dice dice(seed);
    for (int turn = 0; turn < 12; ++turn) {
      const uint64_t steps = 1 + dice.below(100);
      for (Simulation* run : {&singly, &in_lanes}) {
        if (turn == 0) {
          stack(*run);
        }
        if (turn == 6 && seed % 3 == 0) {
          meddle(*run);
        }
        run->advance(steps);
      }
      ASSERT_NO_FATAL_FAILURE(expect_the_same(singly, in_lanes)) << "step " << singly.step();
    }
  }
}

/// Those who get nowhere for long are wedged, ease off and step back.
TEST(WalkersInLanes, GiveThoseBitsInALongJamToo) {
  for (const double urgency : {0.0, 1.0}) {
    const Scenario scenario(scene(R"({
      "world": { "min": [0, 0], "max": [24, 16], "walls": [[[18, 0], [18, 7.8]], [[18, 8.3], [18, 16]]] },
      "zones": { "out": { "box": [[23, 0], [24, 16]] } },
      "doors": { "gap": { "line": [[18, 7.8], [18, 8.3]], "flow_limit": 0.02 } },
      "crowds": [{ "name": "a", "count": 300, "spawn": { "box": [[4, 1], [17, 15]] },
                   "walk": { "goal": "out", "preset": "measured" } }] })",
                                  {{"crowds.a.walk.urgency", urgency}}));
    expect_the_same_after(scenario, 3500);
  }
}

/// Those who make for the farther door look ahead only as far as its opening.
TEST(WalkersInLanes, GiveThoseBitsWhereAQueueTurnsPeopleToAnotherDoor) {
  expect_the_same_after(Scenario(scene(R"({
    "world": { "min": [0, 0], "max": [34, 24],
               "walls": [[[18, 0], [18, 5]], [[18, 6], [18, 14]], [[18, 16], [18, 24]]] },
    "zones": { "out": { "box": [[33, 0], [34, 4]] } },
    "crowds": [{ "count": 500, "spawn": { "box": [[2, 1], [16, 16]] },
                 "walk": { "goal": { "zones": "out", "choose": "quickest" } } }] })")),
                        1500);
}

}  // namespace
}  // namespace throng::test
