#include "kernels/backend/gl_bridge.hpp"
#include "sim/session.hpp"
#include "sticky_error.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

#define THRONG_NEEDS_GPU()                     \
  if (const auto obstacle = cuda_obstacle()) { \
    GTEST_SKIP() << "no GPU: " << *obstacle;   \
  }

TEST(GpuFaults, FailedInteropSaysWhyAndLeavesCudaUsable) {
  THRONG_NEEDS_GPU();
  Simulation run(Scenario(scene(kEverything)), make_cuda_backend());
  // There is no OpenGL context on this GPU, as when OpenGL runs on another.
  EXPECT_THAT([] { make_gl_bridge(1); },
              testing::ThrowsMessage<DeviceError>(HasSubstr("another GPU or in software")));
  run.advance(5);
  EXPECT_EQ(run.step(), 5);
}

TEST(GpuFaults, AStickyErrorMovesTheRunToTheCpuWithItsEdits) {
  THRONG_NEEDS_GPU();
  std::optional<StickyError> fault;
  Session session({"cuda", 0}, [] {});
  session.open([](const BackendChoice& backend) { return Timeline(Scenario(scene(kEverything)), backend); });
  while (session.opening() || !session.receive([](const Frame&, const Report&) {})) {
    std::this_thread::yield();
  }
  session.post([](Timeline& timeline) { timeline.advance(5); });
  session.edit({"crowds.blue.count", 123});
  session.post([&](Timeline& timeline) {
    fault.emplace();
    timeline.advance(5);
  });
  session.post([](Timeline& timeline) { timeline.advance(10); });
  EXPECT_FALSE(
      session.ask([](const Timeline& timeline) { return timeline.simulation().backend()->on_gpu(); }).get());
  const Summary summary =
      session.ask([](const Timeline& timeline) { return timeline.simulation().summary(); }).get();
  EXPECT_EQ(summary.crowd("blue").spawned, 123);
  EXPECT_THAT(session.take_notices(),
              testing::ElementsAre(testing::Field(&Notice::text, HasSubstr("CUDA error 700"))));
}

}  // namespace
}  // namespace throng::test
