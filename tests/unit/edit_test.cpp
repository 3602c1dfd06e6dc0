#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Editing);

constexpr const char* kThree = R"({ "world": { "min": [0, 0], "max": [30, 30] }, "crowds": [
  { "name": "a", "count": 40 }, { "name": "b", "count": 30, "radius": { "min": 0.1, "max": 0.3 } }, { "name": "c", "count": 20 }] })";

TEST_P(Editing, CountsAndCrowdsChangeWithoutDisturbingTheRest) {
  const auto run = start(kThree);
  const std::vector<Particle> before = run->particles();
  run->apply({{"crowds.a", nullptr}, {"crowds.b.count", 10}, {"crowds.c.count", 25}});
  run->apply({{"crowds.c.name", "renamed"}});
  const std::vector<Particle> after = run->particles();
  ASSERT_EQ(after.size(), 35);
  for (size_t index = 0; index < 35; ++index) {
    EXPECT_EQ(after[index].id, index < 10 ? 40 + index : 60 + index);
    EXPECT_EQ(after[index].crowd, index < 10 ? 0 : 1);
    EXPECT_TRUE(index >= 30 || after[index].position == before[after[index].id].position);
  }
  EXPECT_EQ(run->summary().crowd("renamed").spawned, 25);
}

TEST_P(Editing, ARefusedEditChangesNothing) {
  const auto run = start(kThree);
  const uint64_t hash = run->hash();
  EXPECT_THAT(refusal([&] { run->apply({{"crowds.a.count", 1e6}}); }), HasSubstr("fit"));
  EXPECT_THAT(refusal([&] { run->apply({{"crowds.a.mass", -1}}); }), HasSubstr("allowed range"));
  EXPECT_THAT(refusal([&] { run->apply({{"time_step", 1}}); }), HasSubstr("cannot change"));
  EXPECT_EQ(run->hash(), hash);
  EXPECT_EQ(run->scenario().settings().crowds[0].size(), 40);
}

TEST_P(Editing, AParticleKeepsItsQuantile) {
  const auto run = start(kThree);
  const std::vector<Particle> before = run->particles();
  run->apply({{"crowds.b.radius", {{"min", 0.3}, {"max", 0.7}}}});
  for (uint32_t id = 40; id < 70; ++id) {
    EXPECT_NEAR(run->particles()[id].radius, 2 * before[id].radius + 0.1, 1e-4);
  }
}

TEST_P(Editing, EventsApplyBeforeTheirStepInFileOrder) {
  const auto run = start(
      R"({ "time_step": 0.1, "substeps": 1, "world": { "min": [0, 0], "max": [90, 90] }, "crowds": [{ "spawn": { "points": [[9, 9]] } }],
    "events": [{ "at": 0.8, "set": "world.gravity", "to": null }, { "at": 0.34, "set": "world.gravity", "to": [7, 0] },
               { "at": 0.26, "set": "world.gravity", "to": [1, 0] }] })");
  run->advance(20);
  EXPECT_NEAR(run->particles()[0].velocity.x, 5 * 0.1, 1e-6);
}

void collect_numbers(const Spec& spec, const std::string& path,
                     std::vector<std::pair<std::string, Range>>& found) {
  if (spec.kind == Spec::Kind::number || spec.kind == Spec::Kind::distribution) {
    found.emplace_back(path, spec.param.range);
  }
  for (const Spec& child : spec.children) {
    if (const std::string key = child.param.key;
        spec.kind == Spec::Kind::section && key != "spawn" && key != "plan" && key != "terrain") {
      collect_numbers(child, fmt::format("{}.{}", path, key), found);
    }
  }
}

TEST_P(Editing, EachParameterGoesToBothEndsOfItsRangeAndBack) {
  std::vector<std::pair<std::string, Range>> numbers;
  collect_numbers(scenario_spec().member("crowds")->item(), "crowds.a", numbers);
  collect_numbers(*scenario_spec().member("world"), "world", numbers);
  // These belong to a stop on a route, and not to a goal.
  std::erase_if(numbers, [](const auto& number) {
    return number.first.ends_with(".until") || number.first.ends_with(".chance");
  });
  // A walker cannot have these. The next test tries them on a unit.
  std::erase_if(numbers, [](const auto& number) { return number.first.starts_with("crowds.a.formation"); });
  ASSERT_GT(numbers.size(), 35);
  for (const auto& [path, range] : numbers) {
    SCOPED_TRACE(path);
    const auto run = start(
        R"({ "world": { "min": [0, 0], "max": [12, 4], "walls": [[[4, 0], [4, 1]]] }, "zones": { "out": { "box": [[11, 0], [12, 4]] } }, "crowds": [
      { "name": "a", "count": 12, "spawn": { "box": [[0, 0], [2, 2]] }, "fluid": {}, "combat": {}, "walk": { "goal": "out" } },
      { "name": "b", "count": 3, "spawn": { "box": [[0, 2], [2, 4]] } }] })");
    for (const double value : {range.min, range.max}) {
      run->apply({{path, value}});
      run->advance(2);
      ASSERT_TRUE(std::ranges::all_of(run->particles(), has_finite_state));
    }
    run->apply({{path, nullptr}});
    run->advance(4000);
    EXPECT_EQ(run->summary().status, Status::finished);
    EXPECT_EQ(run->summary().crowd("a").exited, 12);
  }
}

TEST_P(Editing, SoDoesEachParameterOfAFormation) {
  std::vector<std::pair<std::string, Range>> numbers;
  collect_numbers(*scenario_spec().member("crowds")->item().member("formation"), "crowds.a.formation", numbers);
  ASSERT_FALSE(numbers.empty());
  for (const auto& [path, range] : numbers) {
    SCOPED_TRACE(path);
    const auto run = start(R"({ "world": { "min": [0, 0], "max": [1000, 1000] }, "crowds": [
      { "name": "a", "count": 4, "radius": 0.0004, "contact": false, "spawn": { "points": [[500, 500]] }, "formation": {} }] })");
    for (const Json& value : {Json(range.min), Json(range.max), Json()}) {
      run->apply({{path, value}});
      run->advance(10);
      ASSERT_TRUE(std::ranges::all_of(run->particles(), has_finite_state)) << value;
    }
  }
}

TEST_P(Editing, SoDoesEachParameterOfThePlacesAndThings) {
  const Json everything = Json::parse(R"({ "world": { "min": [0, 0], "max": [12, 4] },
    "zones": { "a": { "box": [[11, 0], [12, 4]], "stairs": { "up": [1, 0] }, "stage": [[12, 0], [12, 4]] } },
    "services": { "desk": { "servers": [[8, 1]], "queue": [[7, 1], [5, 1]] } },
    "doors": { "a": { "line": [[4, 0], [4, 4]] } },
    "crowds": [{ "name": "a", "count": 8, "spawn": { "box": [[0, 0], [2, 2]] }, "walk": { "goal": "a" }, "signal": { "attraction": 0.01 } },
               { "name": "b", "count": 3, "spawn": { "box": [[0, 2], [2, 4]] } }],
    "pairs": [{ "between": ["a", "b"] }], "beacons": { "a": { "position": [3, 3, 1] } },
    "strands": [{ "name": "rope", "from": [1, 0.5], "to": [1, 1.5], "segments": 4, "pins": [{ "vertex": 0, "to": [2, 1] }] }],
    "meshes": [{ "name": "net", "sheet": { "corners": [[2, 0, 0], [2, 1, 0], [2, 0, 1]], "columns": 3, "rows": 2 } }],
    "colliders": { "a": { "position": [0.5, 2], "radius": 0.3 } } })");
  std::vector<std::pair<std::string, Range>> numbers;
  for (const std::string item : {"zones.a", "services.desk", "doors.a", "beacons.a", "colliders.a",
                                 "strands.rope", "meshes.net", "pairs.0"}) {
    collect_numbers(scenario_spec().member(item.substr(0, item.find('.')))->item(), item, numbers);
  }
  collect_numbers(scenario_spec().member("strands")->item().member("pins")->item(), "strands.rope.pins.0",
                  numbers);
  // The zone is a box, and cannot be a circle as well.
  std::erase_if(numbers, [](const auto& number) { return number.first.starts_with("zones.a.circle"); });
  // The next test tries these in a 3D world.
  std::erase_if(numbers, [](const auto& number) { return number.first.starts_with("meshes.net.rigid"); });
  ASSERT_GT(numbers.size(), 30);
  for (const auto& [path, range] : numbers) {
    SCOPED_TRACE(path);
    const auto run = start(everything.dump());
    for (const Json& value : {Json(range.min), Json(range.max), Json()}) {
      run->apply({{path, value}});
      run->advance(2);
      ASSERT_NE(run->summary().status, Status::failed) << value;
      ASSERT_TRUE(std::ranges::all_of(run->particles(), has_finite_state)) << value;
    }
  }
}

TEST_P(Editing, SoDoesEachParameterOfARigidBody) {
  std::vector<std::pair<std::string, Range>> numbers;
  collect_numbers(scenario_spec().member("meshes")->item(), "meshes.box", numbers);
  // The box is no sheet, and at the least scale it has no volume.
  std::erase_if(numbers, [](const auto& number) {
    return number.first.starts_with("meshes.box.sheet") || number.first == "meshes.box.scale";
  });
  ASSERT_GT(numbers.size(), 10);
  for (const auto& [path, range] : numbers) {
    SCOPED_TRACE(path);
    const auto run = start(
        R"({ "time_step": 0.005, "world": { "min": [0, 0, 0], "max": [1, 1, 2], "gravity": [0, 0, -9.81] },
      "meshes": [{ "name": "box", "size": [0.5, 0.5, 0.2], "position": [0.5, 0.5, 0.1], "rigid": true },
                 { "size": [0.3, 0.3, 0.3], "position": [0.5, 0.5, 0.35], "rigid": true }],
      "crowds": [{ "count": 16, "radius": 0.1, "mass": 8, "contact": false, "fluid": { "rest_density": 125 },
                   "spawn": { "box": [[0, 0, 0], [1, 1, 0.2]], "formation": "grid" } }] })");
    for (const Json& value : {Json(range.min), Json(range.max), Json()}) {
      run->apply({{path, value}});
      run->advance(2);
      ASSERT_NE(run->summary().status, Status::failed) << value;
      ASSERT_TRUE(std::ranges::all_of(run->particles(), has_finite_state)) << value;
      ASSERT_TRUE(std::ranges::all_of(run->vertices(), has_finite_state)) << value;
    }
  }
}

TEST_P(Editing, AnySizeRuns) {
  EXPECT_EQ(finish(*start(kThree, {{"crowds", nullptr}})).steps, 3000);
  for (const int count : {0, 1, 33, 257}) {
    const Summary summary = finish(
        *start(kEverything, {{"duration", 0.5}, {"crowds.people.count", count}, {"crowds.blue.count", count}}));
    EXPECT_EQ(summary.crowd("blue").alive + summary.crowd("blue").dead, count);
    EXPECT_EQ(summary.crowd("blue").centroid.has_value(), summary.crowd("blue").alive > 0);
    EXPECT_TRUE(std::isfinite(glm::length(summary.crowd("people").centroid.value_or(glm::dvec3(0.0)))));
  }
}

TEST_P(Editing, AThousandCrowdsEachKeepTheirOwnRow) {
  Json crowds;
  for (int crowd = 0; crowd < 1024; ++crowd) {
    crowds.push_back(
        {{"mass", crowd + 1}, {"spawn", {{"points", {{1, 2 * crowd + 1}, {1.3, 2 * crowd + 1}}}}}});
  }
  const auto run =
      start(R"({ "time_step": 1e-4, "substeps": 1, "world": { "min": [0, 0], "max": [4, 2048] } })",
            {{"crowds", crowds}});
  run->advance(1);
  const Summary summary = run->summary();
  for (const Particle& particle : run->particles()) {
    EXPECT_NEAR(std::abs(particle.velocity.x) * static_cast<float>(particle.crowd + 1), 20000 * 0.1 * 1e-4,
                1e-4);
    EXPECT_NEAR(summary.crowds[particle.crowd].centroid.value_or(glm::dvec3(0.0)).y, 2 * particle.crowd + 1,
                1e-3);
  }
}

TEST_P(Editing, ACrowdWithoutANameIsStillItself) {
  const auto run = start(kThree, {{"crowds", Json::parse(R"([{ "count": 1 }, { "count": 2 }])")}});
  run->apply({{"crowds.0", nullptr}});
  EXPECT_EQ(run->particles().at(0).id, 1);
  EXPECT_EQ(run->particles().at(1).id, 2);
  EXPECT_THAT(refusal([&] { run->apply({{"world.min", {0, 0, 0}}, {"world.max", {9, 9, 9}}}); }),
              HasSubstr("2D and 3D"));
}

TEST_P(Editing, ARestartWithAnotherSeedIsARunOfThatSeed) {
  const auto run = start(kEverything);
  const auto fresh = start(kEverything, {{"seed", 2}});
  run->restart(run->scenario().edited({{"seed", 2}}));
  run->advance(40);
  fresh->advance(40);
  EXPECT_EQ(run->hash(), fresh->hash());
}

TEST_P(Editing, WalkersKeepToTheirWaysThroughEditsOfOtherThings) {
  constexpr const char* kQueue =
      R"({ "world": { "min": [0, 0], "max": [30, 12], "cell_size": 2 }, "doors": { "far": { "line": [[20, 11], [20, 12]], "flow_limit": 1 } },
    "zones": { "near": { "box": [[0, 0], [0.5, 0.5]] }, "far": { "box": [[29, 0], [30, 9]] } },
    "crowds": [{ "name": "a", "count": 200, "spawn": { "box": [[1, 0], [12, 9]] }, "walk": { "goal": { "zones": ["near", "far"], "choose": "quickest" } } }] })";
  const auto left = start(kQueue);
  const auto edited = start(kQueue);
  left->advance(500);
  edited->advance(400);
  edited->apply({{"crowds.sand", {{"count", 0}}},
                 {"doors.far.flow_limit", 2},
                 {"zones.spare", Json::parse(R"({ "box": [[5, 5], [6, 6]] })")}});
  edited->advance(100);
  EXPECT_GT(
      std::ranges::count_if(left->particles(),
                            [](const Particle& one) { return one.position.x < 12 && one.velocity.x > 0.5; }),
      10);
  // With the sand they take another kernel, which a GPU rounds differently. One who turned would add 0.02 m.
  EXPECT_LT(
      glm::distance(edited->summary().crowd("a").centroid.value(), left->summary().crowd("a").centroid.value()),
      1e-3);
}

TEST_P(Editing, MeasuresCountFromWhenTheyAreAdded) {
  const Json line = Json::parse(R"({ "line": [[5, 0], [5, 10]] })");
  const auto run = start(R"({ "world": { "min": [0, 0], "max": [10, 10], "edges": "periodic" },
    "crowds": [{ "count": 25, "spawn": { "formation": "grid", "velocity": [2, 0] } }] })");
  run->advance(2000);
  run->apply({{"measures.all", Json::parse(R"({ "box": [[0, 0], [10, 10]] })")},
              {"measures.a", line},
              {"measures.b", line}});
  run->advance(300);
  run->apply({{"measures.a", nullptr}});
  run->apply({{"measures.a", line}});
  run->advance(300);
  const Measures measures = run->summary().measures;
  EXPECT_NEAR(measures.areas.at(0).density.value_or(0), 0.25, 0.01);
  EXPECT_THAT(measures.lines, testing::Each(testing::Field(&LineFigures::count, 25)));
}

TEST_P(Editing, AChangeOfCountKeepsTheMaps) {
  const auto run = start(R"({ "world": { "min": [0, 0], "max": [400, 400] },
    "crowds": [{ "name": "a", "count": 40000, "spawn": { "formation": "grid" }, "walk": {} }] })",
                         {{"time_step", 0.1}});
  run->advance(11);
  run->apply({{"crowds.a.count", 10}});
  EXPECT_GT(std::ranges::count_if(run->map(), [](const MapCell& cell) { return cell.peak_density > 0; }),
            30000);
}

TEST_P(Editing, ARenamedStrandKeepsItsReleasedPins) {
  const auto run = start(R"({ "world": { "min": [0, -90], "max": [9, 9], "gravity": [0, -10] },
    "strands": [{ "name": "a", "from": [1, 5], "to": [3, 5], "pins": [{ "vertex": "all", "release_force": 0 }] }] })");
  run->advance(50);
  run->apply({{"strands.a.name", "b"}, {"strands.b.stiffness", 10}});
  run->advance(1);
  EXPECT_NEAR(run->vertices().front().velocity.y, -10.2, 0.1);
}

TEST_P(Editing, ASnapshotOpensAfterAnEventHasRemovedACrowd) {
  const auto run = start(kThree, {{"events.0", {{"at", 0.1}, {"set", "crowds.b"}, {"to", nullptr}}}});
  run->advance(10);
  run->snapshot().save(scratch("removed"));
  EXPECT_EQ(Simulation(Snapshot::load(scratch("removed")), backend().make()).count(), 60);
}

}  // namespace
}  // namespace throng::test
