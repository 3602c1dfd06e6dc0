// Strands, cloth and rigid bodies that meet themselves and each other.
#include "bodies.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Colliding);

/// The vertices of one body.
std::vector<glm::dvec3> points_of(const Simulation& run, uint32_t body) {
  std::vector<glm::dvec3> points;
  for (const Particle& vertex : run.vertices()) {
    if (vertex.crowd == body) {
      points.push_back(vertex.position);
    }
  }
  return points;
}

/// How often an edge or a segment passes through a triangle with which it shares no vertex, by brute force.
int piercings(const Simulation& run) {
  const std::vector<Particle> vertices = run.vertices();
  const auto& elements = run.scene()->soft_bodies()->elements;
  int count = 0;
  for (const glm::uvec3 one : elements) {
    for (int edge = 0; edge < 3; ++edge) {
      const uint32_t from = one[edge];
      const uint32_t to = one[(edge + 1) % 3];
      for (const glm::uvec3 face : elements) {
        const glm::dvec3 first = vertices[face.x].position;
        const glm::dmat3 ways(vertices[face.y].position - first, vertices[face.z].position - first,
                              vertices[from].position - vertices[to].position);
        if (std::abs(glm::determinant(ways)) > 1e-7 && !glm::any(glm::equal(face, glm::uvec3(from))) &&
            !glm::any(glm::equal(face, glm::uvec3(to)))) {
          const glm::dvec3 shares = glm::inverse(ways) * (vertices[from].position - first);
          count += std::min({shares.x, shares.y, 1 - shares.x - shares.y, shares.z, 1 - shares.z}) > 0 ? 1 : 0;
        }
      }
    }
  }
  return count;
}

/// A cloth, a rope, two boxes and some grains fall into a net.
constexpr const char* kJumble = R"({ "time_step": 0.01, "duration": 1,
  "world": { "min": [-2, -2, 0], "max": [2, 2, 3], "gravity": [0, 0, -9.81] },
  "strands": [{ "name": "rope", "from": [-0.7, 0.1, 1.9], "to": [0.7, -0.1, 2.3], "segments": 14, "stiffness": 2000, "contact": { "bodies": true } }],
  "meshes": [
    { "name": "a", "size": [0.4, 0.3, 0.3], "position": [0.1, 0, 1.3], "rotation": [10, 20, 30], "rigid": { "density": 100 } },
    { "name": "b", "size": [0.3, 0.3, 0.3], "position": [0, 0.1, 2.7], "rigid": { "density": 100 } },
    { "name": "net", "sheet": { "corners": [[-1, -1, 1], [1, -1, 1], [-1, 1, 1]], "columns": 8, "rows": 8 }, "stiffness": 2000, "pins": ["border"] },
    { "name": "cloth", "sheet": { "corners": [[-0.5, -0.5, 1.7], [0.5, -0.5, 1.7], [-0.5, 0.5, 1.7]], "columns": 7, "rows": 7 },
      "stiffness": 2000, "contact": { "bodies": true } }],
  "crowds": [{ "count": 20, "radius": 0.06, "mass": 0.2, "contact": { "spring": 2000, "damping": 2, "friction": 0.4, "spin": true },
               "spawn": { "box": [[-0.8, -0.8, 2.4], [0.8, -0.3, 2.9]] } }] })";

TEST_P(Colliding, ARopeHangsOverAnotherOnlyIfOneOfThemMeetsBodies) {
  for (uint32_t seed = 0; seed < 6; ++seed) {
    Dice dice(seed);
    const glm::dquat turn = any_turn(dice);
    const auto at = [&](double x, double y, double z) { return listed(turn * glm::dvec3(x, y, z)); };
    const auto run = start(
        R"({ "time_step": 0.01, "duration": 3, "world": { "min": [-9, -9, -9], "max": [9, 9, 9], "drag": 2 },
      "strands": [{ "name": "bar", "segments": 3, "pins": ["all"] }, { "name": "rope", "segments": 21 }] })",
        {{"world.gravity", at(0, 0, -9.81)},
         {"strands.bar.from", at(0, -1, 0)},
         {"strands.bar.to", at(0, 1.3, 0)},
         {"strands.rope.from", at(-1, 0, 0.5)},
         {"strands.rope.to", at(1, 0, 0.5)},
         {"strands.bar.contact.bodies", seed % 3 == 0},
         {"strands.rope.contact.bodies", seed % 3 == 1}});
    finish(*run);
    const glm::dvec3 middle = glm::inverse(turn) * (points_of(*run, 1)[10] + points_of(*run, 1)[11]) / 2.0;
    if (seed % 3 == 2) {
      EXPECT_LT(middle.z, -5) << seed;
    } else {
      EXPECT_LT(glm::distance(middle, glm::dvec3(0, 0, 0.04)), 0.01) << seed;
    }
  }
}

TEST_P(Colliding, ARopeThatFallsInAHeapKeepsItsThickness) {
  const auto run = start(
      R"({ "time_step": 0.01, "world": { "min": [-0.15, -0.15, 0], "max": [0.15, 0.15, 5], "gravity": [0, 0, -9.81], "restitution": 0 },
    "strands": [{ "from": [-0.1, 0.05, 0.1], "via": [[0.1, 0, 1], [0, 0.1, 2]], "to": [0, -0.1, 3], "segments": 50, "point_mass": 0.02,
                  "stiffness": 3000, "damping": 2, "contact": { "bodies": true } }] })");
  double least = 1;
  for (int look = 0; look < 60; ++look) {
    run->advance(4);
    least = 1;
    const std::vector<glm::dvec3> points = points_of(*run, 0);
    // Four points on each segment.
    const auto sample = [&](size_t index) {
      return glm::mix(points[index / 4], points[index / 4 + 1], static_cast<double>(index % 4) / 4);
    };
    for (size_t one = 0; one < 200; ++one) {
      for (size_t other = one + 12; other < 200; ++other) {
        least = std::min(least, glm::distance(sample(one), sample(other)));
      }
    }
    ASSERT_GT(least, 0.02) << look;  // skins give under a blow, but never to their cores
  }
  EXPECT_NEAR(least, 0.04, 0.002);
}

TEST_P(Colliding, NothingInAJumblePassesThroughAnythingElse) {
  for (uint32_t seed = 0; seed < 2; ++seed) {
    Dice dice(seed);
    const auto run = start(kJumble, {{"meshes.b.rotation", degrees_of(any_turn(dice))},
                                     {"meshes.cloth.rotation", {0, 0, dice.between(0, 90)}}});
    for (int look = 0; look < 30; ++look) {
      run->advance(5);
      ASSERT_EQ(piercings(*run), 0) << seed << " " << look;
    }
    EXPECT_GT(rigid_of(*run, 0).centre.z, 0.6) << seed;
  }
}

/// A snapshot holds neither the tree nor the pairs that are not near, so this also shows that the list misses
/// none.
TEST_P(Colliding, ARunThatIsResumedInEveryStepIsTheSameRun) {
  const auto whole = start(kJumble);
  const auto pieced = start(kJumble);
  finish(*whole);
  for (int step = 0; step < 100; ++step) {
    pieced->restore(pieced->snapshot());
    pieced->advance(1);
  }
  EXPECT_EQ(pieced->hash(), whole->hash());
}

TEST_P(Colliding, BodiesThatStartInEachOtherPartGently) {
  const auto run = start(R"({ "time_step": 0.01, "world": { "min": [-2, -2, -2], "max": [2, 2, 2] },
    "strands": [{ "from": [-1, 0.03, 0], "to": [1, 0.03, 0], "contact": { "bodies": true } }, { "from": [0.02, -1, 0], "to": [0.02, 1, 0] }] })");
  for (int look = 0; look < 30; ++look) {
    run->advance(1);
    for (const Particle& vertex : run->vertices()) {
      ASSERT_LT(glm::length(vertex.velocity), 0.5) << look;
    }
  }
  EXPECT_GT(std::abs(points_of(*run, 0)[10].z - points_of(*run, 1)[10].z), 0.035);
}

}  // namespace
}  // namespace throng::test
