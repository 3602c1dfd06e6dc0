// Scenes of people alone, which sort once in a cycle and find their contacts by lists in between.
#include "dice.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Cycles);

constexpr double kSpring = 8000;
constexpr double kMass = 80;
constexpr double kRelaxation = 2;

/// Streams of people who want to stand still are thrown at each other, so that lists overflow and many stray.
/// Springs are their only force on each other.
Json collisions(uint32_t seed) {
  Dice dice(seed);
  Json document = {
      {"seed", seed},
      {"substeps", 1},
      {"time_step", dice.pick({0.02, 0.01, 0.025})},
      {"world", {{"min", {-35, -35}}, {"max", {35, 35}}, {"decision_interval", dice.pick({0.1, 0.05, 0.2})}}}};
  const Json walk = {{"speed", 10}, {"spacing", 0},      {"avoidance", 0},           {"sidestep", 0},
                     {"lanes", 0},  {"wall_spacing", 0}, {"relaxation", kRelaxation}};
  for (int stream = 0; stream < 4; ++stream) {
    const double angle = dice.between(0, 7);
    const glm::dvec2 way(std::cos(angle), std::sin(angle));
    const double speed = dice.spread(0.3, 9);
    const double radius = dice.between(0.15, 0.25);
    Json points;
    for (int person = 0; person < 60; ++person) {
      const glm::dvec2 at = -0.4 * speed * way + glm::dvec2(dice.between(-2.5, 2.5), dice.between(-2.5, 2.5));
      points.push_back({at.x, at.y});
    }
    document["crowds"].push_back(
        {{"radius", {{"min", radius}, {"max", 1.2 * radius}}},
         {"mass", kMass},
         {"spawn", {{"points", points}, {"velocity", {speed * way.x, speed * way.y}}}},
         {"contact", {{"spring", kSpring}, {"damping", 0}, {"shear", 0}, {"friction", 0}}},
         {"walk", walk}});
  }
  return document;
}

TEST_P(Cycles, MissNoPairThatBruteForceFinds) {
  int pairs = 0;
  for (uint32_t seed = 0; seed < seeds_to_try(); ++seed) {
    Simulation run(Scenario(collisions(seed)), backend().make());
    const double step = run.scenario().settings().time_step;
    for (int turn = 0; turn < 50; ++turn) {
      const std::vector<Particle> before = run.particles();
      run.advance(1);
      const std::vector<Particle> after = run.particles();
      for (const Particle& person : before) {
        glm::dvec3 force(0.0);
        for (const Particle& other : before) {
          const double distance = glm::distance(person.position, other.position);
          if (const double overlap = person.radius + other.radius - distance;
              overlap > 0 && other.id != person.id) {
            force += kSpring * overlap * (person.position - other.position) / distance;
            ++pairs;
          }
        }
        const glm::dvec3 velocity(person.velocity);
        const glm::dvec3 expected = velocity + step * (force / kMass - velocity / kRelaxation);
        // An overlap of half a millimetre would show.
        ASSERT_LT(glm::distance(glm::dvec3(after.at(person.id).velocity), expected),
                  0.0005 * kSpring / kMass * step)
            << "seed " << seed << ", step " << turn << ", person " << person.id;
      }
    }
  }
  EXPECT_GT(pairs, 1000 * seeds_to_try());
}

/// People press through a door, past a line and a flow limit, while more arrive.
constexpr const char* kPressAtADoor = R"({
  "world": { "min": [0, 0], "max": [20, 12], "walls": [[[12, 0], [12, 5]], [[12, 6.2], [12, 12]]] },
  "zones": { "out": { "box": [[14, 0], [15, 12]] }, "stop": { "box": [[6, 8], [7, 9]] } },
  "doors": { "gap": { "line": [[12, 5], [12, 6.2]], "flow_limit": 3 } },
  "measures": { "gap": { "line": [[12, 5], [12, 6.2]] }, "queue": { "box": [[10, 4], [12, 7]] } },
  "crowds": [
    { "name": "people", "count": 250, "spawn": { "box": [[6, 1], [12, 11]] }, "walk": { "goal": "out", "urgency": 0.8 } },
    { "name": "late", "count": 30, "spawn": { "box": [[1, 1], [4, 5]], "rate": 7, "velocity": [4, 0] },
      "walk": { "route": ["stop"], "goal": "out", "preset": "measured" } }],
  "events": [{ "at": 1.04, "set": "crowds.people.radius", "to": 0.2 }, { "at": 2.06, "set": "crowds.people.mass", "to": 70 }]})";

/// Cycles of an odd and an even length, cycles of whole steps and of substeps, and a crowd too large for one
/// block. Each comes with the flow limit and without, when one tick counts several substeps.
std::vector<std::vector<Edit>> variations() {
  std::vector<std::vector<Edit>> all = {
      {},
      {{"time_step", 0.01}},
      {{"substeps", 3}},
      {{"time_step", 0.2}},
      {{"world.decision_interval", 0.04}},
      {{"measures.route", {{"pattern", {"stop", "out"}}}}},
      {{"world.max", {20, 60}},
       {"crowds.far",
        {{"count", 1000}, {"spawn", {{"box", {{0, 20}, {11, 60}}}}}, {"walk", {{"goal", "out"}}}}}}};
  for (std::vector<Edit> edits : std::vector(all)) {
    edits.push_back({"doors", nullptr});
    all.push_back(edits);
  }
  return all;
}

TEST_P(Cycles, BatchingAndResumingInAnyPhaseChangeNothing) {
  for (const std::vector<Edit>& edits : variations()) {
    const auto whole = start(kPressAtADoor, edits);
    whole->advance(231);
    auto pieces = start(kPressAtADoor, edits);
    for (uint64_t batch = 1; batch <= 21; ++batch) {
      pieces->advance(batch);
      if (batch % 2 == 0) {
        pieces->snapshot().save(scratch("hall.snapshot"));
        pieces = std::make_unique<Simulation>(Snapshot::load(scratch("hall.snapshot")), backend().make());
      }
    }
    EXPECT_EQ(pieces->hash(), whole->hash()) << (edits.empty() ? "" : edits.front().path);
    EXPECT_EQ(to_json(pieces->summary()), to_json(whole->summary()));
  }
}

TEST_P(Cycles, ARunEmptiesAtTheSameStepInAnyBatches) {
  for (int seed = 1; seed <= 30; ++seed) {
    std::vector<Edit> few = {
        {"seed", seed}, {"crowds.people.count", 3}, {"crowds.late", nullptr}, {"events", nullptr}};
    if (seed > 10) {
      few.insert(few.end(), {{"doors", nullptr}, {"substeps", 1 + seed % 2}});
    }
    const auto whole = start(kPressAtADoor, few);
    whole->advance(5000);
    const auto stepped = start(kPressAtADoor, few);
    while (!stepped->halted()) {
      stepped->advance(1);
    }
    EXPECT_EQ(whole->summary().status, Status::emptied);
    EXPECT_EQ(stepped->step(), whole->step());
    EXPECT_EQ(stepped->hash(), whole->hash());
    EXPECT_EQ(to_json(stepped->summary()), to_json(whole->summary()));
  }
}

TEST_P(Cycles, AFailureInAnyPhaseKeepsTheLastGoodState) {
  for (uint64_t steps = 5; steps < 10; ++steps) {
    const auto sound = start(kPressAtADoor, {{"doors", nullptr}, {"crowds.late", nullptr}});
    sound->advance(steps);
    Snapshot snapshot = sound->snapshot();
    reinterpret_cast<Velocity*>(snapshot.particles.columns["velocity"].data())[7].x = std::nanf("");
    Simulation run(snapshot, backend().make());
    run.advance(100);

    EXPECT_EQ(run.summary().status, Status::failed);
    EXPECT_EQ(run.step(), steps);
    EXPECT_TRUE(
        std::ranges::equal(sound->particles(), run.particles(), {}, &Particle::position, &Particle::position));
  }
}

TEST_P(Cycles, APatternChangesNobodysPath) {
  const auto plain = start(kPressAtADoor);
  const auto watched = start(kPressAtADoor, {{"measures.route", {{"pattern", {"stop", "out"}}}}});
  plain->advance(303);
  watched->advance(303);
  EXPECT_TRUE(std::ranges::equal(plain->particles(), watched->particles(), {}, &Particle::position,
                                 &Particle::position));
}

TEST_P(Cycles, TheInspectorFindsEveryContactBetweenSorts) {
  Simulation run(Scenario(collisions(3)), backend().make());
  for (int turn = 0; turn < 12; ++turn) {
    run.advance(1);
    const std::vector<Particle> all = run.particles();
    for (uint32_t id = turn; id < all.size(); id += 12) {
      double load = 0;
      for (const Particle& other : all) {
        const double overlap = all[id].radius + other.radius - glm::distance(all[id].position, other.position);
        load += other.id != id ? kSpring * std::max(overlap, 0.0) : 0;
      }
      EXPECT_NEAR(run.inspect(id).value().body_force.value(), load, 0.5);
    }
  }
}

TEST(CpuVectors, AndThreadsChangeNothing) {
  for (const char* text : {kPressAtADoor, kEverything}) {
    const Scenario scenario(scene(
        text, {{"world.max", {40, 200}},
               {"crowds.far", {{"count", 6000}, {"spawn", {{"box", {{0, 40}, {11, 200}}}}}, {"walk", true}}}}));
    Simulation plain(scenario, make_cpu_backend(1, CpuVectors::plain));
    Simulation wide(scenario, make_cpu_backend(3, CpuVectors::widest));
    plain.advance(33);
    wide.advance(33);
    EXPECT_EQ(plain.hash(), wide.hash());
  }
}

}  // namespace
}  // namespace throng::test
