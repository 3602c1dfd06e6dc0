#include "../extension/align.hpp"
#include "behaviour/nvrtc.hpp"
#include "params/reflect.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

TEST(ASetOfBehaviours, TakesTheKeysOfEachAndNeedsWhatThoseInUseNeed) {
  BehaviourSet<FluidBehaviour, AlignSystem::Behaviour> behaviours;
  EXPECT_THAT(describe(behaviours).keys(), testing::ElementsAre("fluid", "align"));
  EXPECT_EQ(behaviours.needs().features, 0);
  EXPECT_EQ(behaviours.needs().range, 0);

  load(Json::parse(R"({ "fluid": {}, "align": { "range": 7, "rate": 4 } })"), behaviours);
  EXPECT_EQ(behaviours.needs().features, feature::kFluid | feature::kOther);
  EXPECT_EQ(behaviours.needs().range, 7);
  EXPECT_EQ(behaviours.needs().rate, 8);
}

/// NVRTC needs no GPU.
TEST(AShippedBehaviour, CompilesForAGpuAndAnErrorThereHasItsLine) {
  try {
    static_cast<void>(run_nvrtc("", "", {}));
  } catch (const std::runtime_error& error) {
    GTEST_SKIP() << error.what();
  }
  setenv("XDG_CACHE_HOME", scratch("cache").c_str(), 1);
  BehaviourSource source = BehaviourSource::read("flock");
  const BehaviourCode code = compile_for_cpu(source);
  EXPECT_THAT(compile_for_gpu(source, code, 75), HasSubstr("own_law_in_3d"));
  source.text.insert(0, "\nvoid on_the_host() { std::puts(\"\"); }\n");
  EXPECT_THAT(refusal([&] { compile_for_gpu(source, code, 75); }),
              AllOf(HasSubstr("flock: line 2: "), HasSubstr("puts")));
  fs::remove_all(scratch("cache"));
}

TEST(Intents, TheHighestPriorityWinsInWhateverOrderTheyAreOffered) {
  std::array priorities = {Priority::hold_ground, Priority::walk, Priority::fight, Priority::flee};
  for (size_t offered = 1; offered <= priorities.size(); ++offered) {
    const Priority highest = priorities[offered - 1];
    do {
      Motion<2> motion;
      for (const Priority priority : std::span(priorities).first(offered)) {
        motion.offer({.priority = priority, .velocity = Vec2(static_cast<float>(priority)), .rate = 1});
      }
      EXPECT_EQ(motion.intent.priority, highest);
      EXPECT_EQ(motion.intent.velocity.x, static_cast<float>(highest));
    } while (std::next_permutation(priorities.begin(), priorities.begin() + offered));
  }
}

}  // namespace
}  // namespace throng::test
