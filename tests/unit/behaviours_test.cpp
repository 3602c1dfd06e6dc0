#include "../extension/align.hpp"
#include "params/reflect.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

TEST(ASetOfBehaviours, TakesTheKeysOfEachAndNeedsWhatThoseInUseNeed) {
  BehaviourSet<FluidBehaviour, AlignBehaviour> behaviours;
  EXPECT_THAT(describe(behaviours).keys(), testing::ElementsAre("fluid", "align"));
  EXPECT_EQ(behaviours.needs().features, 0);
  EXPECT_EQ(behaviours.needs().range, 0);

  load(Json::parse(R"({ "fluid": {}, "align": { "range": 7, "rate": 4 } })"), behaviours);
  EXPECT_EQ(behaviours.needs().features, feature::kFluid | feature::kOther);
  EXPECT_EQ(behaviours.needs().range, 7);
  EXPECT_EQ(behaviours.needs().rate, 8);
}

}  // namespace
}  // namespace throng::test
