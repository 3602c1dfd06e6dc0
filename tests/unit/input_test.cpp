#include "import/table_file.hpp"
#include "output/csv.hpp"
#include "scenario/shipped.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

constexpr const char* kPlain =
    R"({ "world": { "min": [0, 0], "max": [9, 9] }, "crowds": [{ "name": "a", "count": 10 }] })";

std::string refusal_of(const std::string& text, const std::vector<Edit>& edits = {}) {
  return refusal([&] { return Scenario::parse(text, "f.json", edits); });
}

TEST(Input, AllErrorsAreReportedAtOnce) {
  EXPECT_THAT(
      refusal_of(
          R"({ "world": { "min": [5, 0], "max": [1, 9] }, "crowds": [{ "name": "a", "count": -1, "raduis": 1,
                              "mass": { "min": 9, "max": 2 }, "walk": { "goal": "nowhere" } }] })"),
      AllOf(HasSubstr("f.json: crowds.a.count: -1 is outside the allowed range, 0 to 1000000000"),
            HasSubstr("f.json: crowds.a.raduis: unknown key (did you mean \"radius\"?)"),
            HasSubstr("crowds.a.mass: min 9 is above max 2"),
            HasSubstr("world.min: along x, min 5 is not below max 1"),
            HasSubstr("no zone is named \"nowhere\""), testing::Not(HasSubstr("is missing"))));
}

TEST(Input, NothingIsConvertedSilently) {
  EXPECT_THAT(refusal_of(kPlain, {{"crowds.a.count", 2.9}}), HasSubstr("a whole number"));
  EXPECT_THAT(refusal_of(kPlain, {{"crowds.a.mass", 1e39}}), HasSubstr("allowed range"));
  EXPECT_THAT(refusal_of(kPlain, {{"crowds.a.mass", "80"}}), HasSubstr("expected a number"));
  EXPECT_THAT(refusal_of(kPlain, {{"world.gravity", {0, 0, -9}}}), HasSubstr("3 coordinates in a 2D world"));
  EXPECT_THAT(refusal_of(R"({ "seed": 1, "seed": 2 })"), HasSubstr("seed: the key is given twice"));
  EXPECT_THAT(refusal_of(R"({ "seed": 1e999 })"), HasSubstr("overflow"));
  EXPECT_THAT(refusal_of("{\n \"seed\": 1,\n}"), AllOf(HasSubstr("line 3"), HasSubstr("comma")));
  EXPECT_THAT(refusal_of(std::string(100'000, '[') + std::string(100'000, ']')), HasSubstr("nested"));
  EXPECT_THAT(refusal_of(kPlain, {{"version", 2}}), HasSubstr("newer"));
}

TEST(Input, BadEventsAndPathsAreFoundAtLoad) {
  const Json events = Json::parse(
      R"([{ "at": 9, "set": "crowds.b.mass", "to": 1 }, { "at": 1, "set": "crowds.a.mass", "to": -1 }])");
  EXPECT_THAT(refusal_of(kPlain, {{"events", events}}),
              AllOf(HasSubstr("events.0: crowds.b.mass: nothing is named \"b\""),
                    HasSubstr("events.1: crowds.a.mass: -1")));
  EXPECT_THAT(refusal_of(kPlain, {{"world.graviti", 1}}), HasSubstr("did you mean \"gravity\""));
}

TEST(Input, ARefusalSaysWhatToWriteInstead) {
  EXPECT_THAT(refusal([] { return open_scenario("festivl"); }), HasSubstr("did you mean \"festival\""));
  EXPECT_THAT(refusal_of(kPlain, {{"recordings.lab", "run.txt"}}), HasSubstr("give a whole object"));
  Simulation run(Scenario::parse(kPlain, "f.json"), BackendChoice{"cpu", 0}.make());
  EXPECT_THAT(refusal([&] { run.apply({{"crowds.a.count", 910}}); }), HasSubstr("asked for 900 more"));
}

TEST(Input, SubstepsThatAreTooFewGetAWarning) {
  // Two such grains on one spring swing at √(2k/m) = 1,000 /s, and Euler's limit is 2 radians a substep.
  const auto warnings = [](int substeps) {
    const Scenario scenario = Scenario::parse(kPlain, "f.json",
                                              {{"crowds.a.mass", 0.01},
                                               {"crowds.a.contact", {{"spring", 5000}, {"damping", 0}}},
                                               {"substeps", substeps}});
    return Simulation(scenario, BackendChoice{"cpu", 0}.make()).compiled().warnings;
  };
  EXPECT_THAT(warnings(9), Contains(HasSubstr("substeps: 9 may be too few")));
  EXPECT_THAT(warnings(100), testing::IsEmpty());
}

TEST(Input, FilesLoadAsPeopleSaveThem) {
  const Scenario scenario = Scenario::parse(
      "\xEF\xBB\xBF// {note}\r\n{ /* c */ \"world\": {\"min\": [0, 0], \"max\": [9, 9]},\r\n"
      "\"crowds\": [{\"name\": \"St. Ива 群\", \"count\": 1e3}]}\r\n",
      "f.json", {parse_assignment("crowds.St. Ива 群.combat.team=north")});
  EXPECT_EQ(scenario.settings().crowds[0].size(), 1000);
  EXPECT_EQ(scenario.settings().crowds[0].combat.team, "north");
  EXPECT_TRUE(scenario.settings().crowds[0].combat.enabled);
}

TEST(Input, ASavedScenarioReopensWithEveryValueFromAnotherFolder) {
  const fs::path folder = scratch("with space");
  fs::create_directories(folder / "deep");
  write_file(folder / "room.wkt", "POLYGON ((0 0, 40 0, 40 30, 0 30, 0 0))");
  write_file(folder / "a.json",
             "// Keep me.\n" + format_json(scene(kEverything, {{"world.plan", "room.wkt"}})));
  const Scenario first = Scenario::load(folder / "a.json")
                             .edited({{"crowds.red.mass", 0.1}, {"crowds.blue.fluid.enabled", false}});
  first.save(folder / "deep/b.json");
  Json reopened = dump_settings(Scenario::load(folder / "deep/b.json").settings());
  EXPECT_EQ(std::exchange(reopened["world"]["plan"]["file"], "room.wkt"), "../room.wkt");
  EXPECT_EQ(reopened, dump_settings(first.settings()));
  EXPECT_THAT(read_file(folder / "deep/b.json"),
              AllOf(testing::StartsWith("// Keep me.\n"), HasSubstr("\"mass\": 0.1")));
}

TEST(Input, PathsInEventsAreSavedFromTheNewFolderToo) {
  const Scenario scenario =
      Scenario::parse(kPlain, "/a/b/c.json")
          .edited({{"events.0", {{"at", 1}, {"set", "meshes.flag"}, {"to", {{"file", "flag.obj"}}}}}});
  EXPECT_THAT(scenario.text_for("/a/d.json"), HasSubstr(R"("file": "b/flag.obj")"));
}

TEST(Input, PartOfADistributionIsSetBesideThePresetsOtherParts) {
  const auto crowd_with = [](const Edit& edit) {
    return Scenario::parse(kPlain, "a.json", {{"crowds.a.walk.preset", "measured"}, edit}).settings().crowds[0];
  };
  const Distribution preset = crowd_with({"seed", 1}).walk.speed;
  EXPECT_EQ(crowd_with({"crowds.a.walk.speed.deviation", 0.1}).walk.speed.mean, preset.mean);
  EXPECT_EQ(crowd_with({"crowds.a.walk.speed.mean", 0.8}).walk.speed.deviation, preset.deviation);
  EXPECT_EQ(Scenario::parse(kPlain, "a.json", {{"crowds.a.mass.max", 90}}).settings().crowds[0].mass.min, 80);
  EXPECT_THAT(refusal_of(kPlain, {{"crowds.a.mass", {{"mean", 70}, {"min", 60}, {"max", 90}}}}),
              HasSubstr("deviation"));
}

TEST(Input, CommentsThatASaveWouldDropAreNoticed) {
  EXPECT_FALSE(drops_comments("// a\n{}", "// a\n{ }"));
  EXPECT_FALSE(drops_comments(R"({ "name": "//" })", "{}"));
  EXPECT_TRUE(drops_comments("// a\n{}", "{}"));
  EXPECT_TRUE(drops_comments("{ /* a */ }", "{}"));
}

TEST(Input, AnUnfinishedWriteLeavesTheOldFileWhole) {
  write_file(scratch("old"), "old");
  AtomicFile(scratch("old")).write("half of the n");
  EXPECT_EQ(read_file(scratch("old")), "old");
}

TEST(Input, EveryShippedSceneLoads) {
  ASSERT_THAT(shipped_scenes(), Contains(kDefaultScene));
  for (const std::string folder : {"", "bench/"}) {
    for (const std::string& name : shipped_scenes(folder)) {
      EXPECT_FALSE(open_scenario(folder + name).settings().description.empty()) << name;
    }
  }
}

TEST(Tables, ReadAsSpreadsheetsSaveThem) {
  const std::vector<ColumnWanted> wanted = {{{"time"}, "s"}, {{"x"}}};
  const std::vector<std::vector<double>> expected = {{0.5, -2}, {1, 3.25}};
  for (const char* text :
       {"time,x\n0.5,-2\n1,3.25", "\xEF\xBB\xBFRun 7;\r\n\r\nX [m];Time (s)\r\n-2;0,5\r\n;\r\n3,25;1\r\n",
        "note\ttime\tx\r\"a\tb\"\t0.5\t-2\r\t1\t+3.25\r",
        "id,time,x\n# a note\n#12,\"0,5\",-2\n#13,1,\"3,25\"\n"}) {
    EXPECT_EQ(read_table(text, "t.csv", wanted), expected) << text;
  }
  EXPECT_THAT(refusal([&] { return read_table("time,x\n1,2\n3,abc\n", "t.csv", wanted); }),
              HasSubstr("t.csv: line 3: expected a number for x, found \"abc\""));
  EXPECT_THAT(refusal([&] { return read_table("time,x\n0,5,2\n", "t.csv", wanted); }),
              HasSubstr("decimal commas"));
  EXPECT_THAT(refusal([&] { return read_table("time,x/cm\n0,5\n", "t.csv", wanted); }), HasSubstr("metres"));
  EXPECT_THAT(refusal([&] { return read_table("1,2\n", "t.csv", wanted); }), HasSubstr("no header"));
  EXPECT_THAT(refusal([&] { return read_table("time,x\n#N/A,2\n", "t.csv", wanted); }), HasSubstr("#N/A"));
  for (const auto& [text, cause] : {std::pair{"time,x\n\"1,200\",2\n", "decimals or thousands"},
                                    {"time,x\n########,2\n", "########"},
                                    {"time,x,note\n1,2,\"oops\n3,4,\n", "never closed"},
                                    {"time (m),x\n1,2\n", "seconds"}}) {
    EXPECT_THAT(refusal([&, text = text] { return read_table(text, "t.csv", wanted); }), HasSubstr(cause));
  }
}

TEST(Tables, UsersNamesStayText) {
  EXPECT_EQ(csv_text("=1+1"), "'=1+1");
  EXPECT_EQ(csv_text("a \"b\", c"), "\"a \"\"b\"\", c\"");
}

}  // namespace
}  // namespace throng::test
