// By NVIDIA's guide "CUDA Compatibility". Driver 470 is for CUDA 11.4, 535 for 12.2, 550 for 12.4 and 580
// for 13.0.
#include "kernels/backend/cuda/compatibility.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

using cuda::Versions;
using testing::Not;

TEST(CudaCompatibility, DebiansDriversRunEveryBuildOfCuda12AndNoneOf13) {
  for (const int driver : {12'020, 12'040}) {
    EXPECT_TRUE((Versions{12'040, driver}.are_compatible()));
    EXPECT_TRUE((Versions{12'090, driver}.are_compatible()));
    EXPECT_FALSE((Versions{13'000, driver}.are_compatible()));
  }
  EXPECT_TRUE((Versions{12'040, 13'000}.are_compatible()));
  EXPECT_FALSE((Versions{12'040, 11'040}.are_compatible()));
  EXPECT_FALSE((Versions{12'040, 0}.are_compatible()));
}

TEST(CudaCompatibility, AdviceNamesTheDriverThatThisBuildNeeds) {
  EXPECT_THAT((Versions{12'040, 0}.driver_advice()), AllOf(HasSubstr("missing"), HasSubstr("525")));
  EXPECT_THAT((Versions{13'000, 0}.driver_advice()), AllOf(HasSubstr("missing"), HasSubstr("580")));
  EXPECT_THAT((Versions{13'000, 12'040}.driver_advice()),
              AllOf(HasSubstr("for CUDA 12.4"), HasSubstr("580"), HasSubstr("Toolkit of CUDA 12")));
  EXPECT_THAT((Versions{13'000, 11'040}.driver_advice()), AllOf(HasSubstr("580"), Not(HasSubstr("Toolkit"))));
  EXPECT_THAT((Versions{12'080, 12'020}.driver_advice()), HasSubstr("a driver for CUDA 12.8 or newer"));
}

TEST(CudaCompatibility, PtxNeedsADriverAsNewAsTheToolkit) {
  const Versions older_driver{12'040, 12'020};
  EXPECT_THAT(older_driver.describe(), HasSubstr("not its PTX"));
  EXPECT_THAT(older_driver.code_advice(86),
              AllOf(HasSubstr("sm_86"), HasSubstr("cannot compile PTX of CUDA 12.4")));
  const Versions matched{12'040, 12'040};
  EXPECT_EQ(matched.describe(), "NVIDIA, for CUDA 12.4");
  EXPECT_THAT(matched.code_advice(75), AllOf(HasSubstr("CMAKE_CUDA_ARCHITECTURES"), Not(HasSubstr("PTX"))));
}

TEST(CudaCompatibility, ACardBeforeTuringIsNotSentToBuildAgain) {
  EXPECT_THAT((Versions{12'040, 12'020}.code_advice(61)), AllOf(HasSubstr("Turing"), Not(HasSubstr("build"))));
}

}  // namespace
}  // namespace throng::test
