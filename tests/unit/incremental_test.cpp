// An edit redoes only what depends on it. These tests hold that to reading and compiling everything afresh.
#include "dice.hpp"
#include "params/reflect.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Incremental);

/// An edit of kEverything. Some are refused, and some only after certain others.
Edit random_edit(Dice& dice) {
  const std::string crowd =
      "crowds." + dice.pick({"people", "late", "red", "blue", "crates"}).get<std::string>();
  const double x = dice.between(22, 38);
  const double y = dice.between(2, 26);
  const std::vector<Edit> edits = {
      {crowd + ".mass", dice.between(-10, 120)},
      {crowd + ".radius", dice.between(0.15, 0.3)},
      {crowd + ".contact.spring", dice.spread(5e3, 3e4)},
      {crowd + ".contact", dice.chance(0.7)},
      {crowd + ".count", 20 + dice.below(100)},
      {crowd + ".combat.sight", dice.spread(1, 30)},
      {crowd + ".walk.goal", dice.pick({"a", "b", "c"})},
      {crowd + ".walk.speed", dice.between(0.5, 3)},
      {crowd, nullptr},
      {"crowds.late.spawn.box", {{x, y}, {x + 2, y + 2}}},
      {"pairs", Json::array({{{"between", {"red", "crates"}}, {"spring", dice.spread(1e3, 3e4)}}})},
      {"zones.c", {{"box", {{x, y}, {x + 2, y + 2}}}, {"speed_factor", dice.pick({0.5, 1})}}},
      {"zones.a.box", {{x, y}, {x + 2, y + 2}}},
      {dice.pick({"zones.b", "zones.c", "doors.gap", "measures.gap", "beacons.siren"}), nullptr},
      {"doors.gap.open", dice.chance(0.5)},
      {"doors.gap.flow_limit", dice.between(0.5, 3)},
      {"measures.gap.line", {{x, y}, {x, y + 3}}},
      {"beacons.siren.pattern", dice.pick({"even", "cone", "dipole"})},
      {"world.walls", Json::array({{{x, y}, {x + 1, y + 2}}})},
      {"world.drag", dice.between(0, 1)},
      {"strands.0.point_mass", dice.between(1, 3)},
  };
  return edits[dice.below(edits.size())];
}

TEST(AnEditedScenario, IsTheOneThatItsWholeTextGives) {
  for (uint32_t seed = 0; seed < seeds_to_try(); ++seed) {
    Dice dice(seed);
    Scenario scenario(scene(kEverything, {{"events", nullptr}}));
    for (int count = 0; count < 30; ++count) {
      const Edit edit = random_edit(dice);
      SCOPED_TRACE(fmt::format("seed {}: {} = {}", seed, edit.path, edit.value.dump()));
      try {
        scenario = scenario.edited({edit});
      } catch (const InputError&) {
        EXPECT_NE(refusal([&] { Scenario::parse(scenario.document().dump(), "scenario", {edit}); }),
                  "nothing was refused");
        continue;
      }
      ASSERT_EQ(dump(scenario.settings()), dump(Scenario(scenario.document()).settings()));
    }
  }
}

TEST_P(Incremental, AnEditedRunGoesOnAsOneThatIsCompiledAfresh) {
  for (uint32_t seed = 0; seed < (seeds_to_try() + 4) / 5; ++seed) {
    Dice dice(seed);
    const auto run = start(kEverything, {{"events", nullptr}});
    for (int count = 0; count < 12; ++count) {
      const Edit edit = random_edit(dice);
      refusal([&] { run->apply({edit}); });
      Snapshot snapshot = run->snapshot();
      snapshot.scenario = Scenario(run->scenario().document());
      Simulation afresh(snapshot, backend().make());
      run->advance(3);
      afresh.advance(3);
      ASSERT_EQ(run->hash(), afresh.hash()) << "seed " << seed << ": " << edit.path << " = " << edit.value;
    }
  }
}

TEST_P(Incremental, EventsOfOneStepDoWhatTheSameEditsDoOneByOne) {
  const std::vector<Edit> calm = {{"crowds.crates.charge", nullptr}, {"events", nullptr}};
  for (uint32_t seed = 0; seed < seeds_to_try(); ++seed) {
    Dice dice(seed);
    const auto one_by_one = start(kEverything, calm);
    one_by_one->advance(2);
    Json events;
    while (events.size() < 6) {
      const Edit edit = random_edit(dice);
      if (edit.path.starts_with("crowds") && !edit.value.is_null() &&
          refusal([&] { one_by_one->apply({edit}); }) == "nothing was refused") {
        events.push_back({{"at", 0.04}, {"set", edit.path}, {"to", edit.value}});
      }
    }
    const auto together = start(kEverything, {calm[0], {"events", events}});
    one_by_one->advance(3);
    together->advance(5);
    ASSERT_EQ(together->hash(), one_by_one->hash()) << events;
  }
}

}  // namespace
}  // namespace throng::test
