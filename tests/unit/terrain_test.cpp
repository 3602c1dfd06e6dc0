// Uneven ground.
#include "placing.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Hillside);

/// A plane that rises along x, as an OBJ file.
std::string hillside(const Placing& at, double gradient) {
  std::string text;
  for (const auto& [x, y] : {std::pair(-10, -10), {40, -10}, {40, 20}, {-10, 20}}) {
    const Json point = at.point(x, y);
    text += fmt::format("v {} {} {}\n", point[0].get<double>(), point[1].get<double>(), 100 + gradient * x);
  }
  return text + "f 1 2 3 4\n";
}

TEST_P(Hillside, PeopleStandOnItAndWalkAtToblersSpeed) {
  uint32_t seed = 0;
  for (const double gradient : {0.2, -0.3, 0.05}) {
    const Placing at(seed++);
    const auto run = start(at.layout({{0, 0, 30, 4}}, 1, {1, 1.9, 1.2, 2.1}, {29, 0, 30, 4}).dump(),
                           {{"world.terrain", "hill.obj"}, {"crowds.people.walk.speed", 1.4}},
                           {{"hill.obj", hillside(at, gradient)}});
    run->advance(400);
    const Particle person = run->particles().at(0);
    EXPECT_NEAR(person.position.z, 100 + gradient * at.drawn(person.position).x, 0.01);
    // 6 exp(−3.5 |gradient + 0.05|) km/h, which is 1.4 m/s on the level.
    EXPECT_NEAR(glm::length(Vec2(person.velocity)), 6 / 3.6 * std::exp(-3.5 * std::abs(gradient + 0.05)), 0.02);
  }
}

TEST_P(Hillside, FightersStandOnItToo) {
  const auto run = start(R"({ "world": { "min": [0, 0], "max": [30, 10], "terrain": "hill.obj" }, "crowds": [
      { "name": "red", "count": 30, "spawn": { "box": [[1, 1], [6, 9]] }, "combat": {} },
      { "name": "blue", "count": 30, "spawn": { "box": [[20, 1], [25, 9]] }, "combat": {} }] })",
                         {}, {{"hill.obj", hillside(Placing(0), 0.2)}});
  run->advance(1500);
  for (const Particle& fighter : run->particles()) {
    EXPECT_NEAR(fighter.position.z, 100 + 0.2 * fighter.position.x, 0.01);
  }
  EXPECT_GT(run->summary().crowd("red").dead + run->summary().crowd("blue").dead, 0);
}

}  // namespace
}  // namespace throng::test
