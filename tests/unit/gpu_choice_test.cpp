// Which GPU a rank opens, on a pretended machine with four whose kernels cannot be loaded.
#include <gmock/gmock.h>

#include <set>

#include "sim/choose_backend.hpp"

namespace throng::test {
namespace {

struct FourGpus {
  bool counted = false;
  int current = 0;
  std::set<int> opened;
};

FourGpus* pretended_gpus = nullptr;

}  // namespace

// The names are those of the linker's --wrap. A build without CUDA has no real ones, and calls none.
// NOLINTBEGIN(misc-use-internal-linkage): the linker must see them
[[gnu::weak]] int real_count(int* count) asm("__real_cudaGetDeviceCount");
[[gnu::weak]] int real_choose(int device) asm("__real_cudaSetDevice");
[[gnu::weak]] int real_probe(void* attributes, const void* kernel) asm("__real_cudaFuncGetAttributes");
int wrapped_count(int* count) asm("__wrap_cudaGetDeviceCount");
int wrapped_choose(int device) asm("__wrap_cudaSetDevice");
int wrapped_probe(void* attributes, const void* kernel) asm("__wrap_cudaFuncGetAttributes");
// NOLINTEND(misc-use-internal-linkage)

int wrapped_count(int* count) {
  if (pretended_gpus == nullptr) {
    return real_count(count);
  }
  pretended_gpus->counted = true;
  *count = 4;
  return 0;
}

int wrapped_choose(int device) {
  if (pretended_gpus == nullptr) {
    return real_choose(device);
  }
  pretended_gpus->current = device;
  pretended_gpus->opened.insert(device);
  return 0;
}

int wrapped_probe(void* attributes, const void* kernel) {
  constexpr int kNoKernelImage = 209;
  if (pretended_gpus == nullptr) {
    return real_probe(attributes, kernel);
  }
  pretended_gpus->opened.insert(pretended_gpus->current);
  return kNoKernelImage;
}

namespace {

TEST(GpuChoice, ARankOpensNoGpuButItsOwn) {
  FourGpus gpus;
  pretended_gpus = &gpus;
  EXPECT_NE((BackendChoice{"auto", 0, 6}.reason_for_cpu()), "");
  EXPECT_ANY_THROW(static_cast<void>(BackendChoice{"cuda", 0, 6}.make()));
  pretended_gpus = nullptr;
  if (!gpus.counted) {
    GTEST_SKIP() << "built without CUDA";
  }
  EXPECT_THAT(gpus.opened, testing::ElementsAre(2));
}

}  // namespace
}  // namespace throng::test
