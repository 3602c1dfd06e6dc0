// Scenes of grains, which a CPU sorts only when one of them has moved far.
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
  const double fastest = dice.spread(0.5, 40);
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
  int unsorted = 0;
  for (int turn = 0; turn < 60; ++turn) {
    ASSERT_LT(error_of_a_step(run, false, touching), kLeastOverlap) << turn;
    unsorted += run.snapshot().clock.drift > 0 ? 1 : 0;
  }
  EXPECT_GT(touching, 1000);
  EXPECT_TRUE(run.backend()->on_gpu() || unsorted > 50) << unsorted;
}

TEST_P(Grains, MissNoPairThatBruteForceFinds) {
  int touching = 0;
  for (uint32_t seed = 0; seed < seeds_to_try(); ++seed) {
    Simulation run(Scenario(swarm(seed)), backend().make());
    Dice dice(seed);
    for (int turn = 0; turn < 120; ++turn) {
      if (turn % 17 == 16) {
        run.apply({dice.chance(0.5) ? Edit{"crowds.1.radius", dice.between(0.1, 0.6)}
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
}

TEST_P(Grains, ResumingInAnyStepAndAnEditOfTheLookChangeNothing) {
  for (uint32_t seed = 0; seed < seeds_to_try(); ++seed) {
    Json document = swarm(seed);
    for (Json& crowd : document["crowds"]) {
      crowd["contact"].update(
          {{"damping", 2}, {"friction", seed % 4 < 2 ? 0.0 : 0.4}, {"spin", seed % 4 == 3}});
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
