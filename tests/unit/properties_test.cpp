// What must hold for any scenario and any edits. THRONG_SEEDS says how many are drawn.
#include "dice.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(AnyScenario);

/// A wall with no gap parts the world at this x. No crowd starts on both sides.
constexpr double kPartition = 12;
constexpr double kWidth = 24;
constexpr double kDepth = 14;
/// A block that no centre may enter.
constexpr glm::dvec2 kBlockLow{5, 6.2};
constexpr glm::dvec2 kBlockHigh{7, 7.8};

/// Draws a scenario, and then edits that suit it. Crowds whose names begin with "w" start in the west.
class Author {
 public:
  explicit Author(uint32_t seed) : dice_(seed), solid_(dice_.chance(0.25)) {
    document = {{"seed", seed}, {"time_step", dice_.pick({0.005, 0.02, 0.05})}, {"duration", 1000}};
    Json& world = document["world"];
    world = {{"min", point(0, 0, 0)}, {"max", point(kWidth, kDepth, 4)}, {"restitution", dice_.between(0, 1)}};
    world["walls"].push_back({{"points", {{kPartition, 0}, {kPartition, kDepth}}}});
    world["obstacles"].push_back({{"box", {{kBlockLow.x, kBlockLow.y}, {kBlockHigh.x, kBlockHigh.y}}}});
    for (int wall = dice_.below(4); wall > 0; --wall) {
      world["walls"].push_back({{"points", {anywhere(), anywhere()}}});
    }
    if (solid_ || dice_.chance(0.2)) {
      world["gravity"] = point(dice_.between(-3, 3), dice_.between(-3, 3), -9.81);
    }
    document["zones"] = {{"w", {{"box", {{0, 6}, {1, 8}}}}}, {"e", {{"box", {{23, 6}, {24, 8}}}}}};
    document["doors"]["gate"] = {{"line", {{3, 0}, {3, kDepth}}}, {"open", dice_.chance(0.7)}};
    document["measures"] = {{"line", {{"line", {anywhere(), anywhere()}}}},
                            {"area", {{"box", {{1, 1}, {9, 9}}}}}};
    for (int crowds = 1 + dice_.below(4); crowds > 0; --crowds) {
      document["crowds"].push_back(crowd(fresh_name()));
    }
    if (dice_.chance(0.3)) {
      document["strands"].push_back(strand());
    }
    if (dice_.chance(0.3)) {
      document["beacons"]["siren"] = {{"position", point(18, 7, 1)}, {"level", dice_.between(60, 120)}};
    }
  }

  Edit edit(const Settings& now) {
    if (now.crowds.empty() || dice_.chance(0.12)) {
      const std::string name = fresh_name();
      return {"crowds." + name, crowd(name)};
    }
    const std::string path = "crowds." + now.crowds[dice_.below(now.crowds.size())].name;
    const std::vector<Edit> choices = {
        {path, nullptr},
        {path + ".count", dice_.below(70)},
        {path + ".radius", dice_.spread(0.08, 0.6)},
        {path + ".mass", dice_.spread(1, 1000)},
        {path + ".fixed", dice_.chance(0.3)},
        {path + ".charge", dice_.between(-1e-4, 1e-4)},
        {path + ".contact.spring", dice_.spread(10, 1e5)},
        {path + ".contact.friction", dice_.between(0, 1)},
        {path + ".contact.enabled", dice_.chance(0.5)},
        {path + ".fluid.enabled", dice_.chance(0.5)},
        {path + ".combat.enabled", dice_.chance(0.5)},
        {path + ".walk", solid_ || dice_.chance(0.3) ? Json() : walk(path[7] == 'w')},
        {"doors.gate.open", dice_.chance(0.5)},
        {"world.gravity", point(dice_.between(-20, 20), dice_.between(-20, 20), dice_.between(-20, 20))},
        {"world.drag", dice_.spread(0.01, 10)},
        {"strands", dice_.chance(0.5) ? Json::array({strand()}) : Json()},
        {"colliders.ball",
         {{"position", point(dice_.between(0, kWidth), dice_.between(0, kDepth), 0)},
          {"radius", 1},
          {"speed", 5}}}};
    return choices[dice_.below(choices.size())];
  }

  uint64_t pause() { return dice_.below(30); }

  Json document;

 private:
  [[nodiscard]] Json point(double x, double y, double z) const { return solid_ ? Json{x, y, z} : Json{x, y}; }
  Json anywhere() { return {dice_.between(0, kWidth), dice_.between(0, kDepth)}; }
  std::string fresh_name() { return fmt::format("{}{}", dice_.chance(0.6) ? "w" : "e", ++names_); }

  Json walk(bool west) {
    return {{"goal", west == dice_.chance(0.8) ? "w" : "e"},
            {"preset", dice_.pick({"design", "measured"})},
            {"urgency", dice_.between(0, 1)}};
  }

  Json strand() {
    return {{"from", point(9, 1, 1)},
            {"to", point(10, 13, 1)},
            {"segments", 1 + dice_.below(20)},
            {"point_mass", dice_.spread(0.2, 10)},
            {"stiffness", dice_.spread(100, 1e4)},
            {"break_force", dice_.spread(10, 1e4)},
            {"pins", dice_.pick(Json::parse(R"([[], [0], [0, "last"]])"))}};
  }

  Json crowd(const std::string& name) {
    const double left = name[0] == 'w' ? 0 : kPartition;
    const double speed = dice_.spread(0.1, 30);
    Json made = {{"name", name},
                 {"count", dice_.pick({0, 1, 2, 33, 60})},
                 {"radius", {{"min", 0.1}, {"max", dice_.between(0.1, 0.35)}}},
                 {"mass", dice_.spread(5, 500)},
                 {"spawn",
                  {{"box", {point(left, 0, 0), point(left + kPartition, kDepth, 4)}},
                   {"velocity", point(speed * dice_.between(-1, 1), speed * dice_.between(-1, 1), 0)}}},
                 {"contact", {{"friction", dice_.pick({0, 0.5})}}},
                 {"fluid", dice_.chance(0.3)},
                 {"combat", dice_.chance(0.3)},
                 {"charge", dice_.pick({0, 0, 0, 1e-5})},
                 {"signal", {{"attraction", dice_.between(-0.1, 0.1)}}}};
    if (dice_.chance(0.3)) {
      made["spawn"]["rate"] = dice_.spread(1, 200);
    }
    if (!solid_ && dice_.chance(0.5)) {
      made["walk"] = walk(left == 0);
    }
    return made;
  }

  Dice dice_;
  bool solid_;
  int names_ = 0;
};

void expect_sound(const Simulation& run) {
  const Summary summary = run.summary();
  ASSERT_NE(summary.status, Status::failed);
  std::vector<uint32_t> living(summary.crowds.size());
  std::set<uint32_t> ids;
  for (const Particle& particle : run.particles()) {
    const glm::dvec2 at = particle.position;
    SCOPED_TRACE(
        fmt::format("{} of {} at {}, {}", particle.id, summary.crowds[particle.crowd].name, at.x, at.y));
    ASSERT_TRUE(has_finite_state(particle));
    ASSERT_TRUE(at.x >= 0 && at.x <= kWidth && at.y >= 0 && at.y <= kDepth);
    ASSERT_EQ(at.x < kPartition, summary.crowds[particle.crowd].name[0] == 'w');
    ASSERT_FALSE(glm::all(glm::greaterThan(at, kBlockLow)) && glm::all(glm::lessThan(at, kBlockHigh)));
    ASSERT_TRUE(ids.insert(particle.id).second);
    ++living[particle.crowd];
  }
  ASSERT_TRUE(std::ranges::all_of(run.vertices(), has_finite_state));
  for (size_t index = 0; index < living.size(); ++index) {
    const CrowdFigures& crowd = summary.crowds[index];
    ASSERT_EQ(crowd.alive, living[index]);
    ASSERT_EQ(crowd.spawned, crowd.alive + crowd.dead + crowd.exited) << crowd.name;
  }
}

/// An edit may be refused, as when a crowd no longer fits.
void try_edit(Simulation& run, const Edit& edit) {
  const uint64_t before = run.hash();
  try {
    run.apply({edit});
  } catch (const InputError&) {
    EXPECT_EQ(run.hash(), before);
  }
}

TEST_P(AnyScenario, StaysFiniteInsideCountedAndRepeatableThroughEdits) {
  for (uint32_t seed = 1; seed <= seeds_to_try(); ++seed) {
    Author author(seed);
    SCOPED_TRACE(author.document.dump());
    Simulation run(Scenario(author.document), backend().make());
    // The twin is saved and opened anew at each turn.
    auto twin = std::make_unique<Simulation>(Scenario(author.document), backend().make());
    std::string edits;
    for (int turn = 0; turn < 10 && !HasFailure(); ++turn) {
      const Edit edit = author.edit(run.scenario().settings());
      const uint64_t steps = author.pause();
      edits += fmt::format("{} = {} at step {}\n", edit.path, edit.value.dump(), run.step());
      SCOPED_TRACE(edits);
      try_edit(run, edit);
      run.advance(steps);
      expect_sound(run);

      try_edit(*twin, edit);
      twin->advance(steps / 2);
      twin->snapshot().save(scratch("twin"));
      twin = std::make_unique<Simulation>(Snapshot::load(scratch("twin")), backend().make());
      twin->advance(steps - steps / 2);
      ASSERT_EQ(twin->hash(), run.hash());
    }
    ASSERT_FALSE(HasFailure());
  }
  fs::remove(scratch("twin"));
}

}  // namespace
}  // namespace throng::test
