#include "sim/timeline.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Repeating);

uint64_t hash_after(uint64_t steps, const Json& document, const std::shared_ptr<Backend>& backend) {
  Simulation run(Scenario(document), backend);
  run.advance(steps);
  return run.hash();
}

TEST(Threads, ChangeNothing) {
  const Json large =
      scene(kEverything,
            {{"world.max", {200, 120}},
             {"crowds.crates.charge", 0},
             {"crowds.many",
              {{"count", 20000}, {"spawn", {{"box", {{45, 0}, {200, 120}}}}}, {"walk", {{"goal", "a"}}}}}});
  const uint64_t one = hash_after(60, large, BackendChoice{"cpu", 1}.make());
  EXPECT_EQ(hash_after(60, large, BackendChoice{"cpu", 7}.make()), one);
  EXPECT_EQ(hash_after(60, large, BackendChoice{"cpu", 2}.make()), one);
  EXPECT_EQ(hash_after(60, scene(kEverything), make_cpu_backend(3)),
            hash_after(60, scene(kEverything), make_cpu_backend(1)));
}

TEST_P(Repeating, FiveRunsGiveOneHashAndAnotherSeedAnother) {
  const uint64_t first = hash_after(200, scene(kEverything), backend().make());
  for (int run = 0; run < 4; ++run) {
    EXPECT_EQ(hash_after(200, scene(kEverything), backend().make()), first);
  }
  EXPECT_NE(hash_after(200, scene(kEverything, {{"seed", 2}}), backend().make()), first);
}

TEST_P(Repeating, LookingAndBatchingChangeNothing) {
  const auto watched = start(kEverything);
  Array<Sprite> sprites(*watched->backend());
  for (uint64_t batch = 1; batch < 20; ++batch) {
    watched->advance(batch);
    watched->publish(sprites, static_cast<Shade>(batch % 5), 0);
    EXPECT_FALSE(watched->summary().crowds.empty());
  }
  EXPECT_EQ(watched->hash(), hash_after(190, scene(kEverything), backend().make()));
}

TEST_P(Repeating, SaveAndResumeChangeNothing) {
  const auto whole = start(kEverything);
  whole->advance(400);
  for (const uint64_t pause : {0, 50, 100, 137}) {
    const auto first = start(kEverything);
    first->advance(pause);
    first->snapshot().save(scratch("run.snapshot"));
    Simulation second(Snapshot::load(scratch("run.snapshot")), backend().make());
    second.advance(400 - pause);
    EXPECT_EQ(second.hash(), whole->hash()) << pause;
    EXPECT_EQ(to_json(second.summary()), to_json(whole->summary()));
  }
}

TEST(Snapshots, DamageIsRefusedByName) {
  Simulation(Scenario(scene(kEverything)), make_cpu_backend(1)).snapshot().save(scratch("good"));
  const std::string good = read_file(scratch("good"));
  std::string flipped = good;
  flipped[good.size() / 2] ^= 1;
  for (const std::string& bytes :
       {good.substr(0, good.size() - 9), flipped, std::string(), std::string("{}")}) {
    write_file(scratch("bad"), bytes);
    EXPECT_THAT(refusal([] { Snapshot::load(scratch("bad")); }),
                AllOf(HasSubstr("-bad: "), HasSubstr("snapshot")));
  }
}

TEST_P(Repeating, ANonFiniteParticlePausesTheRunOnTheLastGoodState) {
  Snapshot snapshot = start(kEverything)->snapshot();
  const uint32_t id = snapshot.particles.velocities()[7].id;
  reinterpret_cast<Velocity*>(snapshot.particles.columns["velocity"].data())[7].x = std::nanf("");
  Simulation run(snapshot, backend().make());
  const std::vector<Particle> before = run.particles();
  run.advance(100);
  EXPECT_EQ(run.summary().status, Status::failed);
  EXPECT_EQ(run.step(), 0);
  EXPECT_THAT(run.summary().warnings, Contains(HasSubstr("particle " + std::to_string(id) + " of the crowd")));
  EXPECT_TRUE(std::ranges::equal(before, run.particles(), {}, &Particle::position, &Particle::position));
}

TEST(BothBackends, AgreeOnAShortRunAndShareSnapshots) {
  if (const auto obstacle = cuda_obstacle()) {
    GTEST_SKIP() << "no GPU: " << *obstacle;
  }
  const std::string water =
      R"({ "time_step": 0.002, "world": { "min": [0, 0, 0], "max": [1, 1, 1], "gravity": [0, 0, -9.81] }, "crowds": [
    { "count": 2000, "radius": 0.02, "mass": 0.1, "contact": false, "fluid": { "rest_density": 2500, "stiffness": 50, "viscosity": 0.02 } },
    { "count": 2000, "radius": 0.03, "mass": 0.1, "spawn": { "velocity": [1, 0, 0] }, "contact": { "spring": 500, "damping": 2, "friction": 0.4 } }] })";
  for (const std::string& text : {std::string(kEverything), water}) {
    Simulation gpu(Scenario(scene(text)), make_cuda_backend());
    gpu.advance(60);
    Simulation cpu(gpu.snapshot(), make_cpu_backend(0));
    gpu.advance(10);
    cpu.advance(10);
    const std::vector<Particle> theirs = gpu.particles();
    std::vector<double> errors;
    for (const Particle& particle : cpu.particles()) {
      errors.push_back(glm::distance(particle.position, theirs.at(errors.size()).position) / particle.radius);
    }
    // A threshold that one side just passes makes a rare particle differ more.
    std::ranges::sort(errors);
    EXPECT_LT(errors[errors.size() * 95 / 100], 1e-3);
    EXPECT_LT(errors.back(), 0.5);
  }
}

TEST_P(Repeating, ABranchedTimelineIsTheRunOfItsScript) {
  Timeline timeline(Scenario(scene(kEverything)), backend(), 600'000);
  const auto go_to = [&](uint64_t step) {
    timeline.rewind_towards(step);
    while (timeline.simulation().step() < step) {
      timeline.advance(std::min<uint64_t>(step - timeline.simulation().step(), 20));
    }
    return timeline.simulation().hash();
  };
  go_to(50);
  timeline.edit({"crowds.red.combat.aggression", 1});
  const uint64_t past = go_to(120);
  timeline.edit({"crowds.blue.count", 200});
  const uint64_t first_branch = go_to(600);
  EXPECT_LT(timeline.checkpoint_bytes(), 600'000 + 800'000);
  go_to(60);
  EXPECT_EQ(go_to(600), first_branch);

  go_to(100);
  timeline.edit({"crowds.extra", {{"count", 20}}});
  EXPECT_NE(go_to(120), past);
  const uint64_t second_branch = go_to(600);
  EXPECT_EQ(timeline.log().size(), 2);
  timeline.script().save(scratch("script.json"));
  EXPECT_EQ(hash_after(600, Scenario::load(scratch("script.json")).document(), backend().make()),
            second_branch);

  timeline.restart();
  EXPECT_EQ(timeline.simulation().hash(), hash_after(0, timeline.start().document(), backend().make()));
  EXPECT_EQ(timeline.simulation().summary().crowd("extra").alive, 20);
}

TEST_P(Repeating, ATimelineGoesOnOnTheCpuWithItsEdits) {
  Timeline timeline(Scenario(scene(kEverything)), backend());
  timeline.advance(5);
  timeline.edit({"crowds.blue.count", 123});
  timeline.move_to_cpu();
  timeline.advance(10);
  EXPECT_FALSE(timeline.simulation().backend()->on_gpu());
  EXPECT_EQ(timeline.simulation().summary().crowd("blue").spawned, 123);
}

}  // namespace
}  // namespace throng::test
