// Attraction alone pulls by a whole offset for each touching pair, so one missed neighbour shows.
#include <random>

#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Neighbours);

/// Worlds from under one cell wide to vast and sparse, anywhere, with any edges.
Json random_scene(uint32_t seed) {
  std::mt19937 random(seed);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  const int dims = 2 + static_cast<int>(seed % 2);
  Json document = {{"time_step", 1}, {"substeps", 1}, {"world", {{"max_speed", 1e6}}}};
  Json& world = document["world"];
  for (int axis = 0; axis < dims; ++axis) {
    const double low = between(-300, 100);
    world["min"].push_back(low);
    world["max"].push_back(low + std::array{between(1.1, 4), between(4, 20), between(200, 900)}[random() % 3]);
    world["edges"].push_back(random() % 2 == 0 ? "periodic" : "open");
  }
  for (int crowd = 0; crowd < 3; ++crowd) {
    Json points;
    for (int count = std::array{1, 33, 257}[random() % 3]; count > 0; --count) {
      Json& point = points.emplace_back();
      for (int axis = 0; axis < dims; ++axis) {
        // Near both ends, so that there are neighbours across the seam however wide the world is.
        const double low = world["min"][axis];
        const double high = world["max"][axis];
        const double inset = between(0.01, std::min(high - low - 0.01, 4.0));
        point.push_back(random() % 2 == 0 ? low + inset : high - inset);
      }
    }
    document["crowds"].push_back({{"radius", {{"min", 0.05}, {"max", between(0.1, 0.6)}}},
                                  {"mass", 1e6},
                                  {"spawn", {{"points", points}}},
                                  {"contact", {{"spring", 0}, {"damping", 0}, {"attraction", 1}}}});
  }
  return document;
}

/// Returns the number of touching pairs that were checked.
int expect_brute_force(Simulation& run) {
  const Floor& floor = *run.scenario().floor();
  const std::vector<Particle> before = run.particles();
  run.advance(1);
  const std::vector<Particle> after = run.particles();
  int pairs = 0;
  for (size_t index = 0; index < before.size(); ++index) {
    glm::dvec3 pull(0.0);
    bool borderline = false;
    for (const Particle& other : before) {
      glm::dvec3 offset = other.position - before[index].position;
      for (int axis = 0; axis < run.scenario().settings().dims(); ++axis) {
        const double period = floor.high[axis] - floor.low[axis];
        if (run.scenario().settings().world.edge(axis) == Edge::periodic) {
          offset[axis] = std::remainder(offset[axis], period);
          borderline |= std::abs(offset[axis]) > period / 2 - 1e-5;
        }
      }
      const double gap = glm::length(offset) - other.radius - before[index].radius;
      borderline |= std::abs(gap) < 2e-4;
      pull += gap < 0 ? offset : glm::dvec3(0.0);
      pairs += gap < 0 && other.id != before[index].id ? 1 : 0;
    }
    EXPECT_TRUE(borderline ||
                glm::distance(1e6 * glm::dvec3(after.at(index).velocity - before[index].velocity), pull) < 0.01)
        << "particle " << index;
  }
  return pairs;
}

TEST_P(Neighbours, EqualBruteForce) {
  int pairs = 0;
  for (uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Simulation run(Scenario(random_scene(seed)), backend().make());
    pairs += expect_brute_force(run);
    run.apply({{"crowds.0.radius", 1.2}});
    pairs += expect_brute_force(run);
  }
  EXPECT_GT(pairs, 100'000);
}

TEST_P(Neighbours, AVastSparseWorldTakesLittleMemory) {
  const auto run = start(
      R"({ "world": { "min": [0, 0, 0], "max": [1e4, 1e4, 1e4] }, "crowds": [{ "count": 1000, "radius": 0.01 }] })");
  run->advance(2);
  EXPECT_LT(Simulation::bytes_needed(*run->scene()), 1U << 20U);
  EXPECT_EQ(run->summary().crowds[0].alive, 1000);
}

/// Of springs of 100 N/m. A `period` of zero stands for none.
glm::dvec3 push_on(const Particle& own, const std::vector<Particle>& all, glm::dvec3 period) {
  glm::dvec3 force(0.0);
  for (const Particle& other : all) {
    glm::dvec3 offset = own.position - other.position;
    offset -= period.z > 0 ? period * glm::round(offset / period) : glm::dvec3(0.0);
    if (other.id != own.id) {
      force += 100 * std::max(own.radius + other.radius - glm::length(offset), 0.0) * glm::normalize(offset);
    }
  }
  return force;
}

/// From rest, one substep leaves each particle with the sum of its overlaps' pushes.
TEST_P(Neighbours, AFewLargeBodiesAmongSmallOnesFeelEveryContact) {
  for (const char* world : {R"({ "min": [0, 0], "max": [41, 39] })",
                            R"({ "min": [0, 0, 0], "max": [14, 13, 12], "edges": "periodic" })"}) {
    for (const double radius : {0.6, 2.5}) {
      Json document = scene(
          R"({ "time_step": 1e-4, "substeps": 1, "crowds": [{ "radius": 0.25, "mass": 1, "contact": { "spring": 100, "damping": 0 } }] })",
          {{"world", Json::parse(world)}});
      const Json& far = document["world"]["max"];
      const glm::dvec3 size(far[0], far[1], far.size() == 3 ? far[2].get<double>() : 0.0);
      document["crowds"][1] = document["crowds"][0];
      document["crowds"][1]["radius"] = radius;
      for (uint32_t id = 0; id < 4010; ++id) {
        Json& point = document["crowds"][id < 4000 ? 0 : 1]["spawn"]["points"].emplace_back();
        for (int axis = 0; axis < (size.z > 0 ? 3 : 2); ++axis) {
          point.push_back(glm::mix(size.z > 0 ? 0 : 2.6, size[axis] - (size.z > 0 ? 0 : 2.6),
                                   random_unit(1, id, Purpose::placement, axis)));
        }
      }
      Simulation run(Scenario(document), backend().make());
      EXPECT_EQ(run.compiled().params.grid.level_count, 2);
      EXPECT_EQ(run.compiled().params.grid.contact_rows > 0, radius > 1);
      const std::vector<Particle> before = run.particles();
      run.advance(1);
      for (const Particle& own : run.particles()) {
        ASSERT_TRUE((own.id % 9 != 0 && own.crowd == 0) ||
                    glm::distance(glm::dvec3(own.velocity) / 1e-4, push_on(before[own.id], before, size)) <
                        0.05)
            << own.id;
      }
    }
  }
}

}  // namespace
}  // namespace throng::test
