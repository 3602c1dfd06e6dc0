// The log: where the time goes, levels of service, criteria, and the capacities that a report works out.
#include "placing.hpp"
#include "study/passages.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Logbook);

/// People who start 10 m from a door of 1 m, which lets one through each second.
Json queue_at_a_gate(const Placing& at, int people) {
  Json document = at.layout({{0, 0, 14, 8}, {13, 3.5, 16, 4.5}}, people, {0, 0, 8, 8}, {15, 3.5, 16, 4.5});
  document["doors"]["gate"] = at.line(14, 3.5, 4.5);
  document["doors"]["gate"]["flow_limit"] = 0.5;
  document["crowds"][0]["walk"].update({{"speed", 1}, {"premovement", 20}});
  document["world"]["alarm"] = 100;
  return document;
}

std::vector<std::optional<bool>> passes_in(const Summary& summary) {
  std::vector<std::optional<bool>> passes;
  std::ranges::transform(summary.criteria, std::back_inserter(passes), &CriterionFigures::passes);
  return passes;
}

TEST_P(Logbook, KeepingItChangesNoRun) {
  const auto kept = start(kEverything);
  const auto plain = start(kEverything);
  kept->keep_log();
  kept->advance(300);
  plain->advance(300);
  EXPECT_EQ(kept->hash(), plain->hash());
  EXPECT_TRUE(kept->summary().crowding);
  EXPECT_FALSE(plain->summary().crowding);
}

TEST_P(Logbook, TheTimeIsSplitIntoItsParts) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    SCOPED_TRACE(seed);
    const Summary summary = finish(*start(queue_at_a_gate(Placing(seed), 100).dump()));
    const EgressFigures egress = summary.egress.value();
    // The first is at the gate 6 s after starting, and then one passes every 2 s.
    EXPECT_NEAR(egress.time.value(), 20 + 6 + 99 * 2, 5);
    EXPECT_NEAR(egress.time.value(), summary.egress_time.value() - 100, 1e-6);
    EXPECT_NEAR(egress.time_95.value(), 20 + 6 + 94 * 2, 4);
    EXPECT_THAT(egress.time_99.value(),
                AllOf(testing::Gt(egress.time_95.value() + 4 * 2 - 1), testing::Lt(egress.time.value() - 1)));
    EXPECT_NEAR(egress.premovement, 20, 0.6);
    // The straight way has a mean of 11.3 m, and people sidestep in the queue.
    EXPECT_THAT(egress.walking, AllOf(testing::Gt(11), testing::Lt(1.3 * 11.3)));
    EXPECT_NEAR(egress.premovement + egress.walking + egress.queueing, egress.time_95.value() - 44.5 * 2, 2);
  }
}

TEST_P(Logbook, ACriterionPassesOrFailsByItsFigure) {
  const auto verdicts = [&](const Json& criteria, double duration) {
    Json document = queue_at_a_gate(Placing(1), 40);
    document.update({{"criteria", criteria}, {"duration", duration}});
    return passes_in(finish(*start(document.dump())));
  };
  // All are out 104 s after the alarm, and half of them after 64 s. The last loses about 70 s.
  const Json criteria = {{"a", {{"egress_time", 115}}},
                         {"b", {{"egress_time", 95}}},
                         {"c", {{"egress_time", 75}, {"share", 0.5}}},
                         {"d", {{"queueing_time", 90}}},
                         {"e", {{"queueing_time", 30}}},
                         {"f", {{"density", 8}}},
                         {"g", {{"density", 1.5}, {"duration", 20}}},
                         {"h", {{"density", 1.5}, {"duration", 150}}}};
  EXPECT_THAT(verdicts(criteria, 900), testing::ElementsAre(true, false, true, true, false, true, false, true));
  // A run that is cut short has passed only what is over, and has failed only what is lost.
  const std::nullopt_t open = std::nullopt;
  EXPECT_THAT(verdicts(criteria, 198), testing::ElementsAre(open, false, true, open, false, open, false, open));
  EXPECT_THAT(verdicts(criteria, 50), testing::Each(testing::Ne(true)));  // before the alarm
}

TEST_P(Logbook, ThoseWhoAreNeverServedDoNotPassAsShortWaits) {
  const Placing at(2);
  Json document = at.layout({{0, 0, 30, 12}}, 5, {0, 0, 3, 12}, {29, 0, 30, 12});
  document["services"]["desk"] = {
      {"queue", {at.point(20, 4), at.point(4, 4)}}, {"servers", {at.point(21, 4)}}, {"time", 1000}};
  document["crowds"][0]["walk"]["route"] = {"desk"};
  document["criteria"]["wait"] = {{"waiting_time", 60}, {"share", 0.5}};
  document["world"]["alarm"] = 120;
  const Summary summary = finish(*start(document.dump()));
  EXPECT_EQ(summary.service("desk").mean_wait, 0);
  EXPECT_EQ(summary.criteria.at(0).passes, false);
}

TEST_P(Logbook, AQueueThatTheAlarmCutsShortProvesOnlyWhatItsLengthAllows) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    SCOPED_TRACE(seed);
    const Placing at(seed);
    Json document = at.layout({{0, 0, 30, 12}}, 20, {0, 0, 3, 12}, {29, 0, 30, 12});
    document["services"]["desk"] = {
        {"queue", {at.point(20, 4), at.point(4, 4)}}, {"servers", {at.point(20.6, 4)}}, {"time", 9}};
    document["crowds"][0]["walk"]["route"] = {"desk"};
    document["criteria"] = {{"a", {{"waiting_time", 120}}}, {"b", {{"waiting_time", 300}}}};
    // The last of 20 waits for 19 services of about 10 s.
    const Summary whole = finish(*start(document.dump()));
    EXPECT_EQ(whole.criteria.at(0).passes, false);
    EXPECT_EQ(whole.criteria.at(1).passes, true);
    const Summary cut = finish(*start(document.dump(), {{"world.alarm", 60}}));
    EXPECT_EQ(cut.criteria.at(0).passes, std::nullopt);
    EXPECT_EQ(cut.criteria.at(1).passes, true);
    EXPECT_THAT(cut.warnings, Contains(HasSubstr("criteria.a: the alarm sent")));
  }
}

TEST_P(Logbook, ThoseWithoutAGoalAreNotOutUnlessTheyMayStay) {
  const Placing at(4);
  Json document = at.layout({{0, 0, 30, 12}}, 40, {20, 0, 28, 12}, {29, 0, 30, 12});
  document["crowds"].push_back(
      {{"name", "staff"}, {"count", 10}, {"spawn", at.shape({0, 0, 8, 12})}, {"walk", Json::object()}});
  document["criteria"] = {{"all", {{"egress_time", 1000}}},
                          {"most", {{"egress_time", 60}, {"share", 0.8}}},
                          {"more", {{"egress_time", 60}, {"share", 0.82}}},
                          {"public", {{"egress_time", 60}, {"staying", {"staff"}}}}};
  const Summary summary = finish(*start(document.dump()));
  EXPECT_THAT(passes_in(summary), testing::ElementsAre(false, true, false, true));
  EXPECT_THAT(summary.warnings, Contains(HasSubstr("criteria.all: the 10 of \"staff\" have no goal")));
  EXPECT_THAT(
      refusal([&] { return start(document.dump(), {{"criteria.public.staying", Json::array({"people"})}}); }),
      HasSubstr("\"people\" has a goal"));
}

TEST_P(Logbook, ADensityAppliesOnlyWhereItsCriterionSays) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    SCOPED_TRACE(seed);
    const Placing at(seed);
    Json document = at.layout({{0, 0, 30, 8}}, 96, {0, 0, 4, 8}, {200, 0, 210, 8});
    document["crowds"][0]["walk"] = {{"spacing", 0}, {"wall_spacing", 0}};
    document["zones"].update({{"stand", at.shape({0, 0, 6, 8})}, {"lawn", at.shape({10, 0, 20, 8})}});
    document["duration"] = 5;
    document["criteria"] = {{"a", {{"density", 2}}},
                            {"b", {{"density", 2}, {"outside", {"stand"}}}},
                            {"c", {{"density", 2}, {"outside", {"lawn"}}}},
                            {"d", {{"density", 2}, {"zone", "lawn"}}},
                            {"e", {{"density", 2}, {"zone", "out"}}}};
    EXPECT_THAT(passes_in(finish(*start(document.dump()))),
                testing::ElementsAre(false, true, false, true, std::nullopt));
  }
}

TEST_P(Logbook, ArrivalsThatFindNoRoomAreNamedAndProveNoShortWait) {
  const Placing at(3);
  Json document = at.layout({{0, 0, 30, 3}}, 80, {0, 0, 1, 1}, {29, 0, 30, 3});
  document["services"]["desk"] = {
      {"queue", {at.point(25, 1.5), at.point(4, 1.5)}}, {"servers", {at.point(25.6, 1.5)}}, {"time", 1}};
  document["crowds"][0]["walk"]["route"] = {"desk"};
  document["criteria"]["wait"] = {{"waiting_time", 600}};
  const Summary calm = finish(*start(document.dump(), {{"crowds.people.spawn.rate", 0.4}}));
  EXPECT_THAT(calm.warnings, testing::IsEmpty());
  EXPECT_EQ(calm.criteria.at(0).passes, true);
  const Summary rush = finish(*start(document.dump(), {{"crowds.people.spawn.rate", 40}}));
  EXPECT_THAT(rush.warnings, Contains(HasSubstr("crowds.people.spawn: arrivals fell behind")));
  EXPECT_EQ(rush.criteria.at(0).passes, std::nullopt);
}

TEST_P(Logbook, AStandingCrowdHasFruinsLevelForItsRoom) {
  // 0.64 m² each is level E on a walkway (0.46 to 0.93), and D in a queue (0.28 to 0.65) by a hair. 1.69 m² is
  // C and A.
  for (const auto& [spacing, walkway] : {std::pair(0.8, 4), {1.3, 2}}) {
    for (uint32_t seed = 0; seed < 2; ++seed) {
      const Placing at(seed);
      const double side = 20 * spacing;
      Json document = at.layout({{0, 0, side, side}}, 400, {}, {0, 0, 0.2, 0.2});
      Json points;
      for (int person = 0; person < 400; ++person) {
        points.push_back(at.point((person % 20 + 0.5) * spacing, (std::floor(person / 20.0) + 0.5) * spacing));
      }
      document["crowds"][0].update({{"spawn", {{"points", points}}}, {"fixed", true}});
      document["crowds"][0]["walk"]["delay"] = 1000;
      const auto run = start(document.dump(), {{"duration", 30}});
      run->keep_log();
      const ServiceLevels levels = finish(*run).crowding.value().walkway;
      EXPECT_EQ(std::ranges::max_element(levels.area) - levels.area.begin(), walkway) << spacing;
      EXPECT_NEAR(std::reduce(levels.area.begin(), levels.area.end()), side * side, 0.12 * side * side);
      EXPECT_NEAR(std::reduce(levels.time.begin(), levels.time.end()), 400 * 30, 0.12 * 400 * 30);
    }
  }
}

TEST_P(Logbook, TheWorstPlaceIsTheQueue) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    const Placing at(seed);
    Json document = queue_at_a_gate(at, 100);
    document["criteria"]["room"] = {{"density", 2.5}};
    const CrowdedPlace worst = finish(*start(document.dump())).crowding.value().places.at(0);
    EXPECT_LT(glm::distance(at.drawn(worst.at), glm::dvec2(13, 4)), 1.5) << seed;
    EXPECT_THAT(worst.crowded_time, AllOf(testing::Gt(120), testing::Lt(200)));
  }
}

TEST(HandCalculations, GiveThePublishedFigures) {
  const study::Passage door{"", "exit", {1}};
  EXPECT_NEAR(door.sfpe_capacity().value(), 0.91, 0.005);
  EXPECT_NEAR(60 * door.green_guide_capacity().value(), 82, 1e-9);
  const study::Passage stair{"", "stair", {1.3}, 178.0 / 279};
  EXPECT_NEAR(stair.sfpe_capacity().value(), 1.01, 0.01);
  EXPECT_NEAR(60 * stair.green_guide_capacity().value(), 1.3 * 66, 1e-9);
  // Each opening of a row has its own jambs.
  EXPECT_NEAR((study::Passage{"", "exit", {1, 1}}.sfpe_capacity().value()), 1.82, 0.01);
  EXPECT_FALSE((study::Passage{"", "escalator", {1}, 0.5}.sfpe_capacity()));
}

TEST_P(Logbook, AnExitsWidthIsItsDoorsHoweverItIsTurned) {
  for (uint32_t seed = 0; seed < 4; ++seed) {
    std::vector<study::Passage> passages;
    study::note_passages(*start(queue_at_a_gate(Placing(seed), 1).dump())->scene(), passages);
    ASSERT_EQ(passages.size(), 1);
    EXPECT_NEAR(passages[0].width(), 1, 0.02) << seed;
  }
}

TEST_P(Logbook, AMeasuringLineFromWallToWallHasTheWidthOfItsGap) {
  // A door in a thin wall at x = 14, a neck of 1.2 m from 20 to 24, and open floor. 0 stands for no row.
  const std::vector<std::array<double, 4>> lines = {{14, 3, 5, 2},   {14, 1, 7, 2}, {22, 3, 4.2, 1.2},
                                                    {22, 1, 7, 1.2}, {8, 0, 8, 8},  {8, 2, 6, 0}};
  for (uint32_t seed = 0; seed < 18; ++seed) {
    const Placing at(seed);
    const auto [x, from, to, width] = lines[seed % lines.size()];
    Json document =
        at.layout({{0, 0, 20, 8}, {19, 3, 25, 4.2}, {24, 0, 30, 8}}, 1, {0, 0, 8, 8}, {29, 0, 30, 8});
    document["world"]["walls"] = Json::array({at.line(14, 0, 8)["line"]});
    document["doors"]["gate"] = at.line(14, 3, 5);
    document["measures"]["line"] = at.line(x, from, to);
    std::vector<study::Passage> passages;
    study::note_passages(*start(document.dump())->scene(), passages);
    EXPECT_NEAR(passages.size() > 1 ? passages[1].width() : 0, width, 0.011) << seed;
  }
}

TEST_P(Logbook, AnExitThatCanBeEnteredFromBothSidesCountsOnce) {
  const std::vector<std::pair<verify::Box, double>> drawings = {
      {{14, 3, 15, 5}, 2}, {{13, 2, 15, 6}, 2}, {{14, 0, 16, 8}, 2}, {{20, 0, 21, 8}, 8}, {{19, 0, 25, 8}, 8}};
  for (uint32_t seed = 0; seed < 15; ++seed) {
    const Placing at(seed);
    const auto& [zone, width] = drawings[seed % drawings.size()];
    Json document = at.layout({{0, 0, 30, 8}}, 1, {0, 0, 8, 8}, zone);
    document["world"]["walls"] = Json::array({at.line(14, 0, 8)["line"]});
    document["doors"]["gate"] = at.line(14, 3, 5);
    std::vector<study::Passage> passages;
    study::note_passages(*start(document.dump())->scene(), passages);
    EXPECT_NEAR(passages.at(0).width(), width, 0.05) << seed;
  }
}

}  // namespace
}  // namespace throng::test
