#include "kernels/gl_bridge.hpp"
#include "sim/session.hpp"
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

/// Returns 0 if the run goes on with its edit, after a kernel has written through a null pointer.
int go_on_after_a_bad_kernel() {
  Session session({"cuda", 0}, [] {});
  session.open([](const BackendChoice& backend) { return Timeline(Scenario(scene(kEverything)), backend); });
  while (session.opening() || !session.receive([](const Frame&, const Report&) {})) {
    std::this_thread::yield();
  }
  session.post([](Timeline& timeline) { timeline.advance(5); });
  session.edit({"crowds.blue.count", 123});
  session.post([](Timeline& timeline) {
    timeline.simulation().backend()->run(LogTallies{nullptr}, 1);
    timeline.advance(5);
  });
  session.post([](Timeline& timeline) { timeline.advance(10); });
  const bool sound = session
                         .ask([](const Timeline& timeline) {
                           return !timeline.simulation().backend()->on_gpu() &&
                                  timeline.simulation().summary().crowd("blue").spawned == 123;
                         })
                         .get();
  const std::vector<Notice> notices = session.take_notices();
  return sound && !notices.empty() && notices[0].text.find("CUDA error 700") != std::string::npos ? 0 : 1;
}

/// In a process of its own, since CUDA is unusable afterwards.
TEST(GpuFaults, AStickyErrorMovesTheRunToTheCpuWithItsEdits) {
  THRONG_NEEDS_GPU();
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::_Exit(go_on_after_a_bad_kernel()), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace throng::test
