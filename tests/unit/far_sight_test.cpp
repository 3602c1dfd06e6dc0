// Fighters who look far, against a search through all pairs and all walls.
#include "dice.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(LookingFar);

/// Fighters who never touch, in three teams, and walls that keep clear of the world's edges.
struct Skirmish {
  explicit Skirmish(uint32_t seed) {
    Dice dice(seed);
    const bool is_3d = seed % 4 == 3;
    extent = {dice.spread(30, 3000), dice.spread(30, 3000), is_3d ? dice.spread(10, 100) : 0};
    periodic = dice.chance(0.4);
    const glm::dvec3 corner(dice.between(-1e5, 1e5), dice.between(-1e5, 1e5), 0);
    const auto written = [&](glm::dvec3 point) {
      point += corner;
      return is_3d ? Json{point.x, point.y, point.z} : Json{point.x, point.y};
    };
    document = {{"time_step", 1e-4}, {"substeps", 1}};
    document["world"] = {
        {"min", written({})}, {"max", written(extent)}, {"edges", periodic ? "periodic" : "wall"}};
    // All lies in a patch, which in a periodic world straddles the seams.
    const glm::dvec3 patch = glm::min(extent, glm::dvec3(dice.spread(30, 400)));
    const auto somewhere = [&] {
      const glm::dvec3 at =
          patch * glm::dvec3{dice.between(0.02, 0.98), dice.between(0.02, 0.98), dice.between(0.1, 0.9)};
      return periodic ? glm::mod(at + extent - patch * glm::dvec3(0.5, 0.5, 0), glm::max(extent, 1.0)) : at;
    };
    for (int count = dice.below(40); count > 0; --count) {
      const glm::dvec2 a(somewhere());
      const glm::dvec2 b = glm::clamp(a + glm::dvec2{dice.between(-9, 9), dice.between(-9, 9)}, glm::dvec2(0.0),
                                      glm::dvec2(extent));
      walls.emplace_back(a, b);
      document["world"]["walls"].push_back(
          {{a.x + corner.x, a.y + corner.y}, {b.x + corner.x, b.y + corner.y}});
    }
    for (int crowd = 0; crowd < 3; ++crowd) {
      sights.push_back(dice.spread(2, 300));
      Json points;
      for (int count = 0; count < 40; ++count) {
        points.push_back(written(somewhere()));
      }
      document["crowds"].push_back(
          {{"name", fmt::format("team{}", crowd)},
           {"contact", false},
           {"radius", 1e-3},
           {"spawn", {{"points", points}}},
           {"combat", {{"sight", sights.back()}, {"fight_radius", 0}, {"morale", 1000}}}});
    }
  }

  [[nodiscard]] bool hides(glm::dvec2 from, glm::dvec2 way) const {
    const auto side = [](glm::dvec2 along, glm::dvec2 point) { return along.x * point.y > along.y * point.x; };
    for (int image = periodic ? 0 : 4; image < (periodic ? 9 : 5); ++image) {
      const glm::dvec2 start = from + glm::dvec2(glm::ivec2(image % 3 - 1, image / 3 - 1)) * glm::dvec2(extent);
      for (const auto& [a, b] : walls) {
        if (side(way, a - start) != side(way, b - start) &&
            side(b - a, start - a) != side(b - a, start + way - a)) {
          return true;
        }
      }
    }
    return false;
  }

  /// The way to the nearest enemy in sight.
  [[nodiscard]] std::optional<glm::dvec3> target_of(const Particle& self,
                                                    const std::vector<Particle>& all) const {
    const glm::dvec2 corner(document["world"]["min"][0].get<double>(),
                            document["world"]["min"][1].get<double>());
    std::optional<glm::dvec3> best;
    for (const Particle& other : all) {
      glm::dvec3 way = other.position - self.position;
      way -= periodic ? extent * glm::round(way / glm::max(extent, 1.0)) : glm::dvec3(0.0);
      if (other.crowd != self.crowd && glm::length(way) < (best ? glm::length(*best) : sights[self.crowd]) &&
          !hides(glm::dvec2(self.position) - corner, way)) {
        best = way;
      }
    }
    return best;
  }

  Json document;
  glm::dvec3 extent;
  bool periodic;
  std::vector<std::pair<glm::dvec2, glm::dvec2>> walls;
  std::vector<double> sights;
};

TEST_P(LookingFar, AFighterMakesForTheNearestEnemyThatNoWallHides) {
  size_t far_targets = 0;
  for (uint32_t seed = 0; seed < 4 * seeds_to_try(); ++seed) {
    const Skirmish skirmish(seed);
    const auto run = start(skirmish.document.dump());
    const std::vector<Particle> before = run->particles();
    run->advance(1);
    const std::vector<Particle> after = run->particles();
    for (size_t index = 0; index < before.size(); ++index) {
      if (const auto way = skirmish.target_of(before[index], before)) {
        far_targets += glm::length(*way) > kNearSight ? 1 : 0;
        EXPECT_GT(glm::dot(glm::normalize(*way), glm::normalize(glm::dvec3(after[index].velocity))), 0.9999)
            << "seed " << seed << ", fighter " << index;
      }
    }
  }
  EXPECT_GT(far_targets, 50 * seeds_to_try());
}

TEST_P(LookingFar, AnArcherStrikesWithinItsRadiusAndNotThroughAWall) {
  const auto is_hit = [&](double distance, const Json& walls) {
    const auto run = start(R"({ "world": { "min": [0, 0], "max": [200, 50] }, "crowds": [
      { "name": "archer", "fixed": true, "spawn": { "points": [[10, 25]] }, "combat": { "fight_radius": 70, "strike_rate": 10, "damage": 100 } },
      { "name": "mark", "fixed": true, "combat": {} }] })",
                           {{"crowds.mark.spawn.points", {{10 + distance, 25}}}, {"world.walls", walls}});
    run->advance(20);
    return run->summary().crowd("mark").dead == 1;
  };
  EXPECT_TRUE(is_hit(69.9, Json::array()));
  EXPECT_FALSE(is_hit(70.1, Json::array()));
  for (int half_metres = 21; half_metres < 160; ++half_metres) {
    const double x = half_metres / 2.0;
    EXPECT_FALSE(is_hit(69.9, Json::array({{{x, 24.9}, {x, 25.1}}}))) << x;
  }
  EXPECT_TRUE(is_hit(69.9, Json::array({{{40, 25.1}, {40, 45}}})));
}

TEST(FarSighted, FightersWidenNeitherTheGridNorTheWallIndex) {
  const Scenario near(scene(kEverything));
  const CompiledScene before(near, RunInvariants::of(near));
  const CompiledScene after(near.edited({{"crowds.red.combat.sight", 100}}), RunInvariants::of(near));
  EXPECT_EQ(after.params.grid.levels[0], before.params.grid.levels[0]);
  EXPECT_EQ(after.places->obstacles.index.layout.reach, before.places->obstacles.index.layout.reach);
}

}  // namespace
}  // namespace throng::test
