// Moving a cue redoes the run from its time, and gives what a fresh run of the changed scenario does.
#include "armies.hpp"
#include "sim/takes.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Cues);

/// With a checkpoint about every 100 steps.
void play_to(Timeline& timeline, uint64_t step) {
  while (timeline.simulation().step() < step && !timeline.simulation().halted()) {
    timeline.advance(std::min<uint64_t>(100, step - timeline.simulation().step()));
    timeline.keep_checkpoint();
  }
}

uint64_t fresh_hash(const Timeline& timeline, const BackendChoice& backend, uint64_t step) {
  Simulation run(Scenario::parse(timeline.script().text_for("take.json"), "take.json"), backend.make());
  run.advance(step);
  return run.hash();
}

TEST_P(Cues, ThePastKeepsItsBitsAndLaterCuesAndEditsStay) {
  // Each with the step of the first cue that it touches.
  const std::vector<std::pair<Edit, uint64_t>> edits = {
      {{"crowds.red.orders.1.at", 14}, 600},
      {{"crowds.riders.orders.0.at", 7}, 350},
      {{"crowds.blue.orders.0", nullptr}, 300},
      {{"crowds.blue.orders.1", {{"at", 9}, {"shoot", "red"}}}, 450},
      {{"crowds.red.orders.1.speed", 2}, 700},
      {{"events.0.at", 5}, 200},
      {{"events.2", {{"at", 13}, {"set", "world.drag"}, {"to", 0.2}}}, 650},
      {{"events.1", nullptr}, 750}};
  Timeline timeline(Scenario(scene(kSkirmish)), backend());
  play_to(timeline, 820);
  timeline.edit({"crowds.blue.combat.damage", 30});
  play_to(timeline, 1000);
  for (const auto& [edit, step] : edits) {
    SCOPED_TRACE(edit.path);
    const uint64_t past = fresh_hash(timeline, backend(), step);
    const uint64_t present = timeline.simulation().hash();
    ASSERT_EQ(timeline.edit(edit), 1000);
    EXPECT_THAT(timeline.simulation().step(), AllOf(testing::Lt(step), testing::Ge(step - 100)));
    play_to(timeline, step);
    EXPECT_EQ(timeline.simulation().hash(), past);
    play_to(timeline, 1000);
    EXPECT_NE(timeline.simulation().hash(), present);
    EXPECT_EQ(timeline.simulation().hash(), fresh_hash(timeline, backend(), 1000));
    EXPECT_EQ(timeline.log().size(), 1);
  }
}

TEST_P(Cues, AnyChangeOfEventsInAnyScenarioGivesTheFreshRun) {
  const std::vector<Json> events = {{{"set", "doors.gap.open"}, {"to", false}},
                                    {{"set", "doors.gap.open"}, {"to", true}},
                                    {{"set", "world.alarm"}, {"to", 2}},
                                    {{"set", "crowds.a.count"}, {"to", 14}},
                                    {{"set", "crowds.a.walk.speed"}, {"to", 0.7}, {"over", 3}}};
  for (uint32_t seed = 1; seed <= std::max(seeds_to_try() / 5, 1U); ++seed) {
    Dice dice(seed);
    Timeline timeline(
        Scenario(scene(R"({ "duration": 20, "world": { "min": [0, 0], "max": [12, 4], "stall_time": 2 },
      "zones": { "out": { "box": [[11, 0], [12, 4]] } }, "doors": { "gap": { "line": [[6, 0], [6, 4]] } },
      "crowds": [{ "name": "a", "count": 8, "spawn": { "box": [[0, 0], [4, 4]] }, "walk": { "goal": "out" } }] })")),
        backend());
    for (int change = 0; change < 10; ++change) {
      const size_t count = timeline.start().settings().events.size();
      const std::string path = fmt::format("events.{}", dice.below(count + 1));
      Json event = dice.pick(events);
      event["at"] = dice.below(18);
      timeline.edit({path, path != fmt::format("events.{}", count) && dice.chance(0.4) ? Json() : event});
      play_to(timeline, 1000);
      ASSERT_EQ(timeline.simulation().hash(), fresh_hash(timeline, backend(), 1000))
          << timeline.start().document()["events"];
    }
  }
}

TEST_P(Cues, TheOrdersOfAUnitThatWasAddedDuringTheRunMoveToo) {
  Timeline timeline(Scenario(scene(kSkirmish)), backend());
  play_to(timeline, 200);
  timeline.edit({"crowds.late", block("late", 4, 4, {80, 40}, {-1, 0})});
  play_to(timeline, 600);
  for (const Edit& edit : std::vector<Edit>{{"crowds.late.orders.0", {{"at", 10}, {"charge", "red"}}},
                                            {"crowds.late.orders.0.at", 6},
                                            {"crowds.blue.orders.2", {{"at", 8}, {"charge", "late"}}}}) {
    play_to(timeline, timeline.edit(edit).value_or(0));
    play_to(timeline, 600);
    EXPECT_EQ(timeline.simulation().hash(), fresh_hash(timeline, backend(), 600)) << edit.path;
  }
  EXPECT_EQ(timeline.simulation().summary().unit("late").given[0], 6);
}

TEST_P(Cues, ABadOneIsRefusedAndChangesNothing) {
  Timeline timeline(Scenario(scene(kSkirmish)), backend());
  play_to(timeline, 300);
  const uint64_t hash = timeline.simulation().hash();
  EXPECT_THAT(refusal([&] { timeline.edit({"crowds.red.orders.0.march", Json::array({{200, 0}})}); }),
              HasSubstr("lies outside the world"));
  EXPECT_THAT(refusal([&] { timeline.edit({"events.0.set", "doors.gone.open"}); }), HasSubstr("events.0"));
  EXPECT_EQ(timeline.simulation().hash(), hash);
  EXPECT_EQ(timeline.start().document(), Scenario(scene(kSkirmish)).document());
}

TEST_P(Cues, TakesKeepTheirOwnRunsAndFiles) {
  Timeline timeline(Scenario(scene(kSkirmish)), backend());
  Takes takes;
  play_to(timeline, 900);
  const uint64_t first = timeline.simulation().hash();
  takes.add(timeline, timeline.branch(), "");
  takes.rename("late / riders");
  play_to(timeline, *timeline.edit({"crowds.riders.orders.0.at", 12}));
  const uint64_t second = timeline.simulation().hash();
  EXPECT_NE(first, second);
  EXPECT_THROW(takes.rename("Take 1"), std::invalid_argument);

  EXPECT_EQ(takes.switch_to(timeline, 0, 900), 900);
  EXPECT_GE(timeline.simulation().step(), 400);
  play_to(timeline, 900);
  EXPECT_EQ(timeline.simulation().hash(), first);

  fs::create_directories(scratch("takes"));
  write_file(scratch("takes") / "war-late---riders.json", "someone's own");
  const auto files = takes.files_for(timeline, scratch("takes") / "war.json");
  ASSERT_EQ(files.size(), 2);
  EXPECT_EQ(files[1].first.filename(), "war-late---riders-2.json");
  Simulation saved(files[1].second, backend().make());
  saved.advance(900);
  EXPECT_EQ(saved.hash(), second);
}

}  // namespace
}  // namespace throng::test
