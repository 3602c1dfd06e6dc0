// Where crowds start among solids and each other.
#include <numbers>
#include <regex>

#include "dice.hpp"
#include "support.hpp"
#include "verify/layouts.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Starts);

/// A square metre of water at rest spacing, 0.04 m.
constexpr const char* kPool = R"({ "time_step": 0.005, "duration": 0.1,
  "world": { "min": [0, 0], "max": [1, 2], "gravity": [0, -9.81], "restitution": 0 },
  "crowds": [{ "name": "water", "count": 625, "radius": 0.02, "mass": 1.6, "contact": false,
               "spawn": { "box": [[0, 0], [1, 1]], "formation": "grid" }, "fluid": { "rest_density": 625, "stiffness": 1000, "viscosity": 0.0063 } }] })";

double fastest(Simulation& run) {
  finish(run);
  return glm::length(std::ranges::max(run.particles(), {}, [](const Particle& one) {
                       return glm::length(one.velocity);
                     }).velocity);
}

TEST_P(Starts, AFluidLeavesOutWhatHasNoRoomAndSaysSo) {
  const Json ball = {{"center", {0.5, 0.5}}, {"radius", 0.25}};
  for (const Edit& solid : {Edit{"world.obstacles.0", {{"circle", ball}}},
                            Edit{"colliders.ball", {{"position", {0.5, 0.5}}, {"radius", 0.25}}}}) {
    const auto run = start(kPool, {solid});
    // The disc and a radius round it cover 0.229 m².
    EXPECT_NEAR(run->count(), 625 * (1 - 0.229), 8);
    EXPECT_THAT(run->summary().warnings,
                testing::ElementsAre(HasSubstr(fmt::format("{} of 625 are left out", 625 - run->count()))));
    EXPECT_LT(fastest(*run), std::sqrt(2 * 9.81 * 0.5)) << "no faster than by a fall past the disc";
    const uint32_t count = run->count();
    run->apply({{"world.drag", 1}});
    EXPECT_EQ(Simulation(run->snapshot(), backend().make()).count(), count) << "they are not added later";

    run->restart(run->scenario().edited({{"crowds.water.spawn.formation", "random"}}));
    EXPECT_NEAR(run->count(), 625 * (1 - 0.196), 15);
  }
}

TEST_P(Starts, ADropTakesItsRoomFromThePoolInEitherOrder) {
  const Json water = scene(kPool)["crowds"][0];
  Json oil = water;
  oil.merge_patch({{"name", "oil"}, {"count", 100}, {"spawn", verify::shape({0.28, 0.28, 0.68, 0.68})}});
  for (const Json& crowds : {Json{water, oil}, Json{oil, water}}) {
    const auto run = start(kPool, {{"crowds", crowds}});
    EXPECT_EQ(run->summary().crowd("oil").alive, 100);
    EXPECT_EQ(run->summary().crowd("water").alive, 525);
    EXPECT_LT(fastest(*run), 1.5);
  }
  oil["spawn"]["box"] = {{0, 1}, {0.4, 1.4}};
  EXPECT_EQ(start(kPool, {{"crowds.oil", oil}})->count(), 725) << "side by side, neither loses any";
}

TEST_P(Starts, AFluidThatIsAskedToStartDenseIsRemarkedOn) {
  EXPECT_THAT(start(kPool, {{"crowds.water.count", 1600}})->summary().warnings,
              testing::ElementsAre(HasSubstr("2.56 times as dense")));
}

TEST_P(Starts, NothingStartsInAClosedMeshUnlessItIsTheTank) {
  // An octahedron: |x| + |y| + |z| ≤ 1.
  const Assets::Contents files = {{"gem.obj",
                                   "v 1 0 0\nv -1 0 0\nv 0 1 0\nv 0 -1 0\nv 0 0 1\nv 0 0 -1\n"
                                   "f 1 3 5\nf 3 2 5\nf 2 4 5\nf 4 1 5\nf 3 1 6\nf 2 3 6\nf 4 2 6\nf 1 4 6\n"}};
  const char* scene = R"({ "world": { "min": [-1.5, -1.5, -1.5], "max": [1.5, 1.5, 1.5] },
    "meshes": [{ "name": "gem", "file": "gem.obj", "pins": ["all"] }], "crowds": [{ "name": "a", "count": 1000, "radius": 0.05 }] })";
  const auto is_inside = [](const Particle& one) {
    return glm::dot(glm::abs(one.position), glm::dvec3(1.0)) < 1 + 0.05 * std::numbers::sqrt3;
  };
  for (const Json& spawn :
       {Json::object(), Json{{"formation", "grid"}, {"jitter", 0.1}}, Json{{"rate", 1e5}}}) {
    const auto run = start(scene, {{"crowds.a.spawn", spawn}}, files);
    run->advance(spawn.contains("rate") ? 1 : 0);
    EXPECT_EQ(run->count(), 1000);
    EXPECT_EQ(std::ranges::count_if(run->particles(), is_inside), 0) << spawn;
  }
  EXPECT_THAT(start(scene, {}, files)->summary().warnings,
              testing::ElementsAre(HasSubstr("inside meshes.gem")));
  const auto tank = start(
      scene, {{"crowds.a.count", 40}, {"crowds.a.spawn.circle", {{"center", {0, 0, 0}}, {"radius", 0.4}}}},
      files);
  EXPECT_EQ(std::ranges::count_if(tank->particles(), is_inside), 40);
  EXPECT_THAT(tank->summary().warnings, testing::IsEmpty());
}

TEST_P(Starts, ALatticeKeepsClearOfABodyThatIsThere) {
  const auto run = start(R"({ "world": { "min": [0, 0], "max": [10, 10] }, "crowds": [
    { "count": 300, "spawn": { "formation": "grid" } }, { "radius": 2, "spawn": { "points": [[5, 5]] } }] })");
  EXPECT_EQ(run->count(), 301);
  EXPECT_EQ(std::ranges::count_if(
                run->particles(),
                [](const Particle& one) { return glm::distance(one.position, glm::dvec3(5, 5, 0)) < 1.75; }),
            1);
}

TEST_P(Starts, ADistantCrowdChangesNobodysPlaceSizeOrSpeed) {
  const Json near = {{"name", "near"},
                     {"count", 120},
                     {"spawn", verify::shape({0, 0, 6, 6})},
                     {"walk", {{"goal", {{"direction", {1, 0}}}}}}};
  const auto people = [](const Json& crowds) {
    const auto run =
        start(R"({ "substeps": 2, "world": { "min": [0, 0], "max": [100, 30] } })", {{"crowds", crowds}});
    run->advance(10);
    std::vector<Particle> all = run->particles();
    std::erase_if(all, [](const Particle& one) { return one.position.x > 50; });
    return all;
  };
  const std::vector<Particle> alone = people(Json::array({near}));
  for (uint32_t seed = 1; seed <= 6; ++seed) {
    Dice dice(seed);
    const Json far = {{"count", 1 + dice.below(60)},
                      {"radius", dice.between(0.1, 0.3)},
                      {"spawn", verify::shape({90, 20, 96, 26})}};
    const std::vector<Particle> beside = people(seed % 2 == 0 ? Json{near, far} : Json{far, near});
    ASSERT_EQ(beside.size(), alone.size());
    for (size_t index = 0; index < alone.size(); ++index) {
      ASSERT_LT(glm::distance(beside[index].position, alone[index].position), 1e-4);
      ASSERT_EQ(beside[index].radius, alone[index].radius);
    }
  }
}

TEST_P(Starts, TheCountThatIsSaidToFitDoesLoad) {
  for (uint32_t seed = 1; seed <= 6; ++seed) {
    Dice dice(seed);
    const double width = dice.between(0.5, 2.5);
    Json document =
        verify::layout({{0, 0, 10, 10}}, 400, {0.1, 0.2, width, dice.between(3, 9.7)}, {9, 0, 10, 1});
    if (seed % 2 == 0) {
      document["crowds"].push_back({{"count", 5}, {"spawn", verify::shape({0, 0, 1, 4})}});
    }
    const std::string message = refusal([&] { return start(document.dump()); });
    std::smatch found;
    ASSERT_TRUE(std::regex_search(message, found, std::regex("about ([0-9]+) fit"))) << message;
    const int count = std::stoi(found[1]);
    EXPECT_GT(count, 4 * 2.8 * (width - 0.1) - 5) << "people fit at over 4 per m²";
    EXPECT_NO_THROW(static_cast<void>(start(document.dump(), {{"crowds.people.count", count}})));
  }
}

TEST_P(Starts, ACrowdCanJoinOneThatLeavesTwoThirdsOfTheGroundFree) {
  const Json crowd = {{"count", 200}, {"spawn", verify::shape({2, 8, 12, 22})}};
  for (int seed = 1; seed <= 20; ++seed) {
    const auto run =
        start(R"({ "world": { "min": [0, 0], "max": [60, 30] } })", {{"seed", seed}, {"crowds.a", crowd}});
    EXPECT_NO_THROW(run->apply({{"crowds.b", crowd}})) << seed;
  }
}

TEST_P(Starts, JitterOfAnySizeKeepsToTheWorldAndToOneSideOfAWall) {
  for (const double jitter : {0.5, 4.0, 1000.0}) {
    const auto run =
        start(R"({ "world": { "min": [0, 0], "max": [10, 6], "walls": [[[5, 0], [5, 6]]] }, "crowds": [
      { "name": "a", "count": 60, "spawn": { "box": [[0.3, 0.3], [4.7, 5.7]], "formation": "grid" } }] })",
              {{"crowds.a.spawn.jitter", jitter}});
    std::set<double> columns;
    for (const Particle& one : run->particles()) {
      EXPECT_TRUE(one.position.x > 0 && one.position.x < 5 && one.position.y > 0 && one.position.y < 6);
      columns.insert(one.position.x);
    }
    EXPECT_GT(columns.size(), 55);
  }
}

TEST_P(Starts, ASourceWhoseLatticeLiesOnAWallUsesTheRoomBesideIt) {
  const Summary summary = finish(
      *start(R"({ "duration": 3, "world": { "min": [0, 0], "max": [10, 10], "walls": [[[5, 0], [5, 10]]] },
    "crowds": [{ "count": 10, "contact": false, "spawn": { "box": [[4.7, 1], [5.3, 1.3]], "formation": "grid", "rate": 5 } }] })"));
  EXPECT_EQ(summary.crowds[0].spawned, 10);
  EXPECT_THAT(summary.warnings, testing::IsEmpty());
}

}  // namespace
}  // namespace throng::test
