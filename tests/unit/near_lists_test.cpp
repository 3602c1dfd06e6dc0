// Scenes of grains, which are sorted only when one of them has moved far.
#include "dice.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Grains);

constexpr double kGrainSpring = 300;
constexpr double kBoxSide = 8;

/// Crowds of mixed sizes drift or fly through each other, while a source adds more and some leave. Springs are
/// their only force.
Json swarm(uint32_t seed) {
  Dice dice(seed);
  const int dims = seed % 3 == 0 ? 2 : 3;
  const auto point = [&](double low, double high) {
    Json coordinates;
    for (int axis = 0; axis < dims; ++axis) {
      coordinates.push_back(dice.between(low, high));
    }
    return coordinates;
  };
  Json document = {{"seed", seed},
                   {"substeps", 1},
                   {"time_step", 0.004},
                   {"world",
                    {{"min", point(0, 0)},
                     {"max", point(kBoxSide, kBoxSide)},
                     {"edges", seed % 2 == 0 ? "periodic" : "open"}}}};
  document["world"]["max_speed"] = 1000;
  // A run takes up lists only while all are slow. The overlaps and the source soon make some fast.
  const double fastest = dice.spread(0.2, 2);
  const Json contact = {{"spring", kGrainSpring}, {"damping", 0}};
  for (int crowd = 0; crowd < 4; ++crowd) {
    Json spawn = {{"velocity", point(-fastest, fastest)}};
    // The first is packed so tightly that lists overflow.
    for (int grain = 0; grain < 35 && crowd < 3; ++grain) {
      spawn["points"].push_back(crowd == 0 ? point(3.5, 4.2) : point(0.1, dims == 2 ? kBoxSide - 0.1 : 5));
    }
    const double radius = dice.between(0.15, 0.35);
    document["crowds"].push_back({{"radius", {{"min", radius}, {"max", dice.between(1, 1.8) * radius}}},
                                  {"mass", 1},
                                  {"contact", contact},
                                  {"spawn", spawn}});
  }
  document["crowds"][3]["count"] = 10;
  document["crowds"][3]["spawn"]["rate"] = 25;
  document["crowds"][3]["spawn"]["velocity"] = point(-40, 40);
  return document;
}

/// In N: the sum of the forces on a grain, and in w that of their sizes.
glm::dvec4 pushes_on(const Particle& grain, const std::vector<Particle>& all, bool is_periodic) {
  glm::dvec4 sum(0.0);
  for (const Particle& other : all) {
    glm::dvec3 way = grain.position - other.position;
    way -= is_periodic ? kBoxSide * glm::round(way / kBoxSide) : glm::dvec3(0.0);
    if (const double overlap = grain.radius + other.radius - glm::length(way);
        overlap > 0 && other.id != grain.id) {
      sum += kGrainSpring * overlap * glm::dvec4(glm::normalize(way), 1);
    }
  }
  return sum;
}

bool has_lists(const Simulation& run) { return !run.snapshot().parts.get<Position>("anchors").empty(); }

constexpr double kLeastOverlap = 0.0005;  // m; any that is missed and is deeper would show

/// Takes a step, and returns the largest error of a grain's force, as m of overlap. It counts those who touch.
double error_of_a_step(Simulation& run, bool is_periodic, int& touching) {
  const std::vector<Particle> before = run.particles();
  const double step = run.scenario().settings().time_step;
  run.advance(1);
  double worst = 0;
  for (const Particle& grain : run.particles()) {
    if (const auto old = std::ranges::find(before, grain.id, &Particle::id); old != before.end()) {
      const glm::dvec4 pushes = pushes_on(*old, before, is_periodic);
      touching += pushes.w > 0 ? 1 : 0;
      worst =
          std::max(worst, glm::distance(glm::dvec3(grain.velocity - old->velocity) / step, glm::dvec3(pushes)) /
                              kGrainSpring);
    }
  }
  return worst;
}

/// Nothing else uses up the whole skin, since the fastest grain brings on the sort.
TEST_P(Grains, MissNoPairThatMeetsHeadOnFromAnyDistance) {
  Json document = Json::parse(
      R"({ "substeps": 1, "time_step": 0.004, "world": { "min": [-3, -1, -1], "max": [3, 40, 1] } })");
  for (const double side : {-1, 1}) {
    Json spawn = {{"velocity", {-side, 0, 0}}};
    for (int pair = 0; pair < 60; ++pair) {
      spawn["points"].push_back({side * (0.25 + 0.0031 * pair), 0.6 * pair, 0});
    }
    document["crowds"].push_back({{"radius", 0.25},
                                  {"mass", 1},
                                  {"contact", {{"spring", kGrainSpring}, {"damping", 0}}},
                                  {"spawn", spawn}});
  }
  Simulation run(Scenario(document), backend().make());
  int touching = 0;
  int with_lists = 0;
  for (int turn = 0; turn < 60; ++turn) {
    ASSERT_LT(error_of_a_step(run, false, touching), kLeastOverlap) << turn;
    with_lists += has_lists(run) ? 1 : 0;
  }
  EXPECT_GT(touching, 1000);
  EXPECT_EQ(with_lists, 60);
}

TEST_P(Grains, MissNoPairThatBruteForceFinds) {
  int touching = 0;
  int with_lists = 0;
  for (uint32_t seed = 0; seed < seeds_to_try(); ++seed) {
    Simulation run(Scenario(swarm(seed)), backend().make());
    Dice dice(seed);
    for (int turn = 0; turn < 120; ++turn) {
      with_lists += has_lists(run) ? 1 : 0;
      if (turn % 17 == 16) {
        run.apply({dice.chance(0.2) ? Edit{"crowds.1.radius", dice.between(0.1, 0.6)}
                                    : Edit{"crowds.2.color", turn % 2 == 0 ? "#102030" : "#302010"}});
      }
      const std::vector<Particle> before = run.particles();
      if (!before.empty()) {
        // What only looks finds its neighbours between two sorts as well.
        const Particle& watched = before[dice.below(before.size())];
        ASSERT_NEAR(run.inspect(watched.id).value().body_force.value(),
                    pushes_on(watched, before, seed % 2 == 0).w, 0.02)
            << seed << ", " << turn;
      }
      ASSERT_LT(error_of_a_step(run, seed % 2 == 0, touching), kLeastOverlap) << seed << ", " << turn;
    }
  }
  EXPECT_GT(touching, 1000 * seeds_to_try());
  EXPECT_GT(with_lists, 40 * seeds_to_try());
}

TEST_P(Grains, ResumingInAnyStepAndAnEditOfTheLookChangeNothing) {
  for (uint32_t seed = 0; seed < seeds_to_try(); ++seed) {
    Json document = swarm(seed);
    for (Json& crowd : document["crowds"]) {
      crowd["contact"].update(
          {{"damping", 2}, {"friction", seed % 4 < 2 ? 0.0 : 0.4}, {"spin", seed % 4 == 3}});
    }
    document["substeps"] = 1 + seed % 5;
    if (seed % 7 == 1) {  // it marks those whom it reaches
      document["beacons"]["horn"] = {{"position", document["crowds"][1]["spawn"]["points"][0]}, {"level", 80}};
      document["crowds"][1]["signal"]["threshold"] = 75;
    }
    Simulation whole(Scenario(document), backend().make());
    whole.advance(78);
    auto pieces = std::make_unique<Simulation>(Scenario(document), backend().make());
    for (uint64_t batch = 1; batch <= 12; ++batch) {
      pieces->advance(batch);
      if (!pieces->halted()) {
        pieces->apply({{"crowds.0.color", batch % 2 == 0 ? "#102030" : "#302010"}});
      }
      pieces->snapshot().save(scratch("grains.snapshot"));
      pieces = std::make_unique<Simulation>(Snapshot::load(scratch("grains.snapshot")), backend().make());
    }
    EXPECT_EQ(pieces->hash(), whole.hash()) << seed;
  }
}

/// The first falls out through the floor, and the second through the place where it was last.
TEST_P(Grains, WhoHasLeftIsCountedInItsStepAndMeetsNobody) {
  for (const double friction : {0.0, 0.5}) {
    for (const int substeps : {1, 2, 40, 41}) {
      Json document = Json::parse(R"({ "time_step": 0.1,
        "world": { "min": [0, 0, 0], "max": [40, 4, 4], "edges": "open" },
        "crowds": [{ "radius": 0.5, "mass": 1, "spawn": { "velocity": [0, 0, -0.5] },
                     "contact": { "spring": 10, "damping": 0 } }] })");
      document["substeps"] = substeps;
      document["crowds"][0]["contact"]["friction"] = friction;
      for (int column = 0; column < 20; ++column) {
        for (const double height : {0.105, 1.106}) {
          document["crowds"][0]["spawn"]["points"].push_back({1 + 2 * column, 2, height});
        }
      }
      Simulation run(Scenario(document), backend().make());
      ASSERT_TRUE(has_lists(run));
      run.advance(2);
      EXPECT_EQ(run.count(), 40);
      run.advance(1);
      EXPECT_EQ(run.summary().crowds[0].exited, 20);
      ASSERT_EQ(run.particles().size(), 20);
      for (const Particle& grain : run.particles()) {
        EXPECT_EQ(grain.velocity.z, -0.5) << substeps;
      }
      run.advance(100);
      EXPECT_TRUE(run.halted());
      EXPECT_EQ(run.step(), 23);  // 1.106 m at 0.5 m/s
      EXPECT_EQ(run.summary().crowds[0].exited, 40);
    }
  }
}

/// It falls to a floor 20 m below, and comes to rest there.
TEST_P(Grains, HaveListsOnlyWhileTheyAreSlow) {
  Simulation run(Scenario(Json::parse(R"({ "time_step": 0.002, "substeps": 1,
    "world": { "min": [0, 0, 0], "max": [0.1, 0.1, 21], "gravity": [0, 0, -10], "restitution": 0 },
    "crowds": [{ "radius": 0.02, "mass": 1, "spawn": { "points": [[0.05, 0.05, 20]] } }] })")),
                 backend().make());
  EXPECT_TRUE(has_lists(run));
  run.advance(600);
  EXPECT_FALSE(has_lists(run));
  EXPECT_NEAR(run.particles()[0].position.z, 20 - 5 * 1.2 * 1.2, 0.02);
  run.advance(600);
  EXPECT_TRUE(has_lists(run));
  EXPECT_NEAR(run.particles()[0].position.z, 0.02, 1e-4);
}

constexpr const char* kSmallTray =
    R"({ "time_step": 0.5, "substeps": 1, "world": { "min": [0, 0, 0], "max": [8, 8, 16], "gravity": [0, 0, -0.0096] },
  "crowds": [{ "count": 203, "radius": { "min": 0.4, "max": 0.5 }, "mass": 1, "contact": { "spring": 1, "damping": 0.04, "shear": 0.24 } },
             { "radius": 0.6, "mass": 2, "contact": { "spring": 0.5, "damping": 0.1, "attraction": 0.01 }, "spawn": { "points": [[4, 4, 9], [4, 4, 9], [2, 2, 3]] } }] })";

/// With a measuring line, a CPU takes the spheres one at a time.
TEST(SphereLanes, GiveTheBitsOfTheContactLaw) {
  const auto run_with = [](const std::vector<Edit>& edits, CpuVectors vectors) {
    Simulation run(Scenario(Json::parse(kSmallTray)).edited(edits), make_cpu_backend(1, vectors));
    run.advance(400);
    std::vector<glm::dvec3> positions;
    std::ranges::transform(run.particles(), std::back_inserter(positions), &Particle::position);
    return positions;
  };
  const auto singly =
      run_with({{"measures.a", Json::parse(R"({ "line": [[1, 1], [2, 2]] })")}}, CpuVectors::widest);
  EXPECT_TRUE(run_with({}, CpuVectors::widest) == singly);
  EXPECT_TRUE(run_with({}, CpuVectors::plain) == singly);
}

TEST(SavedAnchors, ThatDoNotFitAreLeftOut) {
  Simulation run(Scenario(Json::parse(kSmallTray)), make_cpu_backend(1, CpuVectors::widest));
  for (run.advance(600); run.snapshot().parts.get<Position>("anchors").empty() && run.step() < 2000;) {
    run.advance(1);
  }
  Snapshot without = run.snapshot();
  std::vector<Position> anchors = without.parts.get<Position>("anchors");
  ASSERT_EQ(anchors.size(), 206);
  without.parts.all.erase("anchors");
  Snapshot damaged = without;
  anchors[7].x += 0.5F;
  damaged.parts.put("anchors", anchors);
  Simulation first(without, make_cpu_backend(1, CpuVectors::widest));
  Simulation second(damaged, make_cpu_backend(1, CpuVectors::widest));
  first.advance(50);
  second.advance(50);
  EXPECT_EQ(second.hash(), first.hash());
}

}  // namespace
}  // namespace throng::test
