#include "base/progress.hpp"
#include "scenario/events.hpp"
#include "scenario/shipped.hpp"
#include "sim/timeline.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Directing);

TEST_P(Directing, RampsAreEvenAndSurviveASnapshot) {
  const auto run =
      start(R"({ "world": { "min": [0, 0], "max": [50, 50] }, "crowds": [{ "name": "a", "count": 10 }],
    "events": [{ "at": 1, "over": 2, "set": "crowds.a.mass", "to": 180 }, { "at": 0, "over": 20, "set": "crowds.a.count", "to": 50 },
               { "at": 0, "over": 4, "set": "world.gravity", "to": [0, -2] }, { "at": 0, "over": 4, "set": "crowds.a.radius", "to": { "min": 0.1, "max": 0.5 } }] })");
  run->advance(101);
  const Settings& half_way = run->scenario().settings();
  EXPECT_NEAR(half_way.crowds[0].mass.mean, 130, 1e-3);
  EXPECT_NEAR(half_way.world.gravity.at.y, -1, 1e-6);
  EXPECT_NEAR(half_way.crowds[0].radius.max, 0.35, 1e-6);
  Simulation resumed(run->snapshot(), backend().make());
  run->advance(400);
  EXPECT_NEAR(run->count(), 30, 1);
  run->advance(500);
  resumed.advance(900);
  EXPECT_EQ(run->count(), 50);
  EXPECT_EQ(resumed.hash(), run->hash());
}

TEST(Ramps, NeedNumbers) {
  EXPECT_THAT(refusal([] {
                Scenario::parse(
                    R"({ "world": { "min": [0, 0], "max": [5, 5] }, "crowds": [{ "name": "a", "count": 1 }],
    "events": [{ "at": 1, "over": 2, "set": "crowds.a.fixed", "to": true }] })",
                    "a.json");
              }),
              AllOf(HasSubstr("events.0"), HasSubstr("a ramp needs numbers")));
}

TEST_P(Directing, TheRayPicksTheNearestParticleThatIsShown) {
  const auto run = start(
      R"({ "world": { "min": [-9, -9, -9], "max": [9, 9, 9] }, "crowds": [{ "spawn": { "points": [[5, 0, 0], [2, 0.1, 0], [1, 0.5, 0]] } }, { "spawn": { "points": [[7, 0, 0]] } }] })");
  const Ray ray{{-8, 0, 0}, {1, 0, 0}, 0.1F};
  EXPECT_EQ(run->pick(ray, {}), 1);
  EXPECT_EQ(run->pick(ray, {1, 0}), 3);
  EXPECT_EQ(run->pick({{-8, 0, 0}, {0, 1, 0}, 0.1F}, {}), std::nullopt);
  EXPECT_EQ(run->inspect(2)->position, Vec3(1, 0.5, 0));
  EXPECT_EQ(run->inspect(4), std::nullopt);
}

TEST_P(Directing, APerformanceIsUndoneAndRedone) {
  Timeline timeline(Scenario(scene(kEverything)), backend());
  const auto hash_at = [&](uint64_t step) {
    timeline.advance(step - timeline.simulation().step());
    return timeline.simulation().hash();
  };
  const uint64_t untouched = hash_at(120);
  timeline.rewind_towards(40);
  hash_at(40);
  const Timeline::Branch before = timeline.branch();
  timeline.edit({"colliders.hand", {{"position", {15, 15}}}});
  const uint64_t pushed = hash_at(120);
  const Timeline::Branch after = timeline.branch();
  EXPECT_NE(pushed, untouched);
  EXPECT_EQ(timeline.switch_to(before), 40);
  EXPECT_EQ(hash_at(120), untouched);
  EXPECT_EQ(timeline.switch_to(after), 120);
  EXPECT_EQ(hash_at(120), pushed);
}

TEST_P(Directing, ABranchComesBackAfterARewindAndARestart) {
  Timeline timeline(Scenario(scene(kEverything)), backend());
  for (const int mass : {70, 60, 50}) {
    timeline.advance(10);
    timeline.edit({"crowds.red.mass", mass});
  }
  timeline.advance(10);
  const uint64_t hash = timeline.simulation().hash();
  timeline.rewind_towards(0);
  const Timeline::Branch rewound = timeline.branch();
  timeline.restart();
  EXPECT_THAT(timeline.log(), testing::IsEmpty());
  EXPECT_EQ(timeline.switch_to(rewound), 0);
  timeline.advance(40);
  EXPECT_EQ(timeline.simulation().hash(), hash);
}

constexpr const char* kLatecomers =
    R"({ "duration": 2, "world": { "min": [0, 0], "max": [9, 9] }, "zones": { "out": { "box": [[0, 0], [9, 9]] } },
  "crowds": [{ "name": "a", "count": 1, "walk": { "goal": "out" } }],
  "events": [{ "at": 3, "set": "crowds.late", "to": { "count": 5 } }, { "at": 4, "set": "crowds.a.mass", "to": 9 }] })";

TEST_P(Directing, ALongerDurationLetsLaterEventsHappen) {
  Timeline timeline(Scenario(scene(kLatecomers)), backend());
  timeline.advance(100);
  EXPECT_TRUE(timeline.simulation().halted());
  timeline.edit({"duration", 5});
  timeline.advance(timeline.last_step() - timeline.simulation().step());
  EXPECT_EQ(timeline.simulation().count(), 5);
  EXPECT_EQ(timeline.snapshot().scenario.settings().duration, 5);

  timeline.edit({"crowds.late.mass", 7});
  timeline.restart();
  timeline.advance(251);
  EXPECT_EQ(timeline.simulation().scenario().settings().crowds[1].mass.mean, 7);
}

TEST_P(Directing, EventsFollowTheirCrowdOrGoWithIt) {
  Timeline timeline(Scenario(scene(kLatecomers, {{"duration", 9}})), backend());
  timeline.edit({"crowds.a.name", "St. John"});
  EXPECT_EQ(timeline.start().settings().events[1].set, "crowds.St. John.mass");
  timeline.advance(5);
  timeline.edit({"crowds.St. John", nullptr});
  const Scenario saved = Scenario::parse(without_spoilt_events(timeline.script()).text_for("a.json"), "a.json");
  EXPECT_THAT(saved.settings().events, testing::ElementsAre(testing::Field(&Event::set, "crowds.late"),
                                                            testing::Field(&Event::set, "crowds.St. John")));
}

constexpr const char* kNamedPlaces = R"({ "duration": 30, "world": { "min": [0, 0], "max": [12, 4] },
  "zones": { "a": { "box": [[11, 0], [12, 4]] }, "a.b": { "box": [[0, 0], [2, 4]] }, "c": { "box": [[5, 0], [6, 4]] } },
  "doors": { "a": { "line": [[4, 0], [4, 4]], "open": false } },
  "crowds": [{ "name": "a", "count": 8, "spawn": { "zone": "a.b" }, "walk": { "goal": "a", "route": ["c"] } }],
  "measures": { "a": { "line": [[8, 0], [8, 4]] }, "area": { "box": [[7, 0], [9, 4]], "during": "a" }, "way": { "pattern": ["a.b", "c"] } },
  "events": [{ "at": 1, "set": "doors.a.open", "to": true }, { "at": 1, "set": "zones.a.b.speed_factor", "to": 0.9 },
             { "at": 2, "set": "crowds.a.walk.goal", "to": { "zones": ["a"] } }] })";

TEST_P(Directing, WhateverNamesAPlaceFollowsItsNewName) {
  Timeline timeline(Scenario(scene(kNamedPlaces)), backend());
  timeline.advance(200);
  const auto hash = timeline.simulation().hash();
  timeline.edit({"zones.a.name", "Выход"});
  EXPECT_EQ(timeline.simulation().step(), 0);
  timeline.edit({"zones.a.b.name", "hall"});
  timeline.edit({"zones.c.name", "a"});
  timeline.edit({"doors.a.name", "gate"});
  timeline.edit({"measures.a.name", "count"});
  EXPECT_EQ(timeline.start().document(),
            Json::parse(R"({ "duration": 30, "world": { "min": [0, 0], "max": [12, 4] },
    "zones": { "Выход": { "box": [[11, 0], [12, 4]] }, "hall": { "box": [[0, 0], [2, 4]] }, "a": { "box": [[5, 0], [6, 4]] } },
    "doors": { "gate": { "line": [[4, 0], [4, 4]], "open": false } },
    "crowds": [{ "name": "a", "count": 8, "spawn": { "zone": "hall" }, "walk": { "goal": "Выход", "route": ["a"] } }],
    "measures": { "count": { "line": [[8, 0], [8, 4]] }, "area": { "box": [[7, 0], [9, 4]], "during": "count" }, "way": { "pattern": ["hall", "a"] } },
    "events": [{ "at": 1, "set": "doors.gate.open", "to": true }, { "at": 1, "set": "zones.hall.speed_factor", "to": 0.9 },
               { "at": 2, "set": "crowds.a.walk.goal", "to": { "zones": ["Выход"] } }] })"));
  timeline.advance(200);
  EXPECT_EQ(timeline.simulation().hash(), hash);

  EXPECT_THAT(refusal([&] { timeline.edit({"zones.hall.name", "a"}); }),
              HasSubstr("zones.hall: the name \"a\" is taken"));
  EXPECT_THAT(refusal([&] { timeline.edit({"doors.gate.name", nullptr}); }),
              HasSubstr("doors.gate: needs a name"));
  EXPECT_THAT(refusal([&] { timeline.edit({"zones.Выход", nullptr}); }),
              HasSubstr("cannot be removed while it is named in crowds.a.walk.goal"));
  EXPECT_EQ(timeline.simulation().step(), 200);
}

TEST_P(Directing, LiveEditsKeepTheirTimesThroughWhateverStartsTheRunAgain) {
  for (const Edit& edit : std::vector<Edit>{{"seed", 1},
                                            {"time_step", 0.02},
                                            {"zones.slow.name", "mud"},
                                            {"doors.a.name", "gate"},
                                            {"crowds.a.name", "guests"}}) {
    SCOPED_TRACE(edit.path);
    Timeline timeline(Scenario(scene(kNamedPlaces)), backend());
    timeline.advance(60);
    timeline.edit({"crowds.a.walk.speed", 2});
    timeline.edit({"zones.slow", {{"box", {{4, 0}, {5, 4}}}}});
    timeline.advance(20);
    timeline.edit({"zones.slow.speed_factor", 0.5});
    timeline.advance(120);
    const auto hash = timeline.simulation().hash();
    timeline.rewind_towards(70);  // the last edit then lies ahead
    timeline.edit(edit);
    EXPECT_EQ(timeline.simulation().step(), 0);
    EXPECT_EQ(timeline.start().settings().zones.size(), 3);
    EXPECT_GE(timeline.start().settings().events.size(), 6);
    timeline.advance(200);
    EXPECT_EQ(timeline.simulation().hash(), hash);
  }
}

TEST_P(Directing, WhatAnEventAddsCanBeRenamed) {
  Timeline timeline(Scenario(scene(kLatecomers, {{"duration", 9}})), backend());
  timeline.advance(160);
  timeline.edit({"crowds.late.mass", 7});
  timeline.edit({"crowds.late.name", "tardy"});
  timeline.advance(200);
  EXPECT_EQ(timeline.simulation().scenario().settings().crowds[1].name, "tardy");
  EXPECT_EQ(timeline.simulation().scenario().settings().crowds[1].mass.mean, 7);
  timeline.edit({"zones.new", {{"box", {{0, 0}, {1, 1}}}}});
  EXPECT_THAT(refusal([&] { timeline.edit({"zones.out.name", "new"}); }), HasSubstr("is taken"));
}

TEST(Loading, StopsWhenItIsCancelled) {
  Progress progress;
  progress.cancel();
  EXPECT_THROW(progress.watch([] { Simulation(Scenario(scene(kEverything)), make_cpu_backend(1)); }),
               Cancelled);
}

TEST(BadInput, IsReportedAtOnceWhereverItLies) {
  const std::string report = refusal([] {
    Scenario::parse(
        R"({ "sede": 1, "world": { "min": [0, 0], "max": [5, 5] }, "crowds": [{ "name": "a", "count": 1 }], "meshes": [{ "file": "gone.obj" }],
      "events": [{ "at": 1, "set": "crowds.a.mass", "to": -1 }, { "at": 1, "set": "crowds.b.mass", "to": 1 }] })",
        "a.json", {{"world.darg", 1}});
  });
  EXPECT_THAT(report, AllOf(HasSubstr("sede"), HasSubstr("darg"), HasSubstr("gone.obj"),
                            HasSubstr("events.0: crowds.a.mass: -1"), HasSubstr("events.1")));
}

TEST(PairOverrides, FollowTheirCrowds) {
  const Scenario scenario(scene(
      R"({ "world": { "min": [0, 0], "max": [5, 5] }, "crowds": [{ "name": "a", "count": 1 }, { "name": "b", "count": 1 }],
    "pairs": [{ "between": ["a", "b"], "spring": 1 }, { "between": ["b", "b"], "spring": 2 }] })"));
  EXPECT_THAT(scenario.edited({{"crowds.a.name", "c"}}).settings().pairs[0].between,
              testing::ElementsAre("c", "b"));
  EXPECT_EQ(scenario.edited({{"crowds.a", nullptr}}).settings().pairs[0].spring, 2);
}

}  // namespace
}  // namespace throng::test
