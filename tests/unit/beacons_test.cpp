#include <numbers>

#include "import/text_lines.hpp"
#include "scenario/file_notes.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Beacons);

GainTable gains_of(const std::string& name, Assets::Contents files) {
  Assets assets("nowhere", std::move(files));
  return read_gains(name, assets);
}

float cell(const GainTable& table, int row, int column) { return table[row * kGainColumns + column]; }

TEST(Antennas, RealFilesGiveTheReferenceCells) {
  THRONG_NEEDS_SHARED();
  Assets assets(shared_folder() / "data/antenna");
  std::string list = assets.get("expected_table_values.csv");
  std::ranges::replace(list, ',', ' ');
  const TextLines expected(list, "", '#');
  ASSERT_GT(expected.lines.size(), 30);
  for (const TextLine& line : std::span(expected.lines).subspan(1)) {
    const std::string& name = line.words[0];
    const GainTable table =
        read_gains(name.starts_with("SV460") ? "SV460-SF2SNM_0920_00T.msi" : name + ".az", assets);
    EXPECT_NEAR(cell(table, std::stoi(line.words[1]), std::stoi(line.words[2])), std::stod(line.words[4]), 1e-4)
        << name << " " << line.words[1] << " " << line.words[2];
  }
}

TEST(Antennas, SplatFilesFollowTheManualHoweverTheyWereSaved) {
  const GainTable plain = gains_of("a.b.az", {{"a.b.az", "-90\n0 1\n90 0.2\n90.2 0.4\n180 0.5\n400 9e-1\n"}});
  EXPECT_FLOAT_EQ(cell(plain, 270, 7), 1);
  EXPECT_FLOAT_EQ(cell(plain, 0, 100), 0.3F);
  EXPECT_FLOAT_EQ(cell(plain, 360, 100), 0.3F);
  EXPECT_FLOAT_EQ(cell(plain, 180, 1000), 0.75F);
  EXPECT_EQ(
      gains_of(
          "A.AZ",
          {{"A.AZ", "\xEF\xBB\xBF; a siren\r\n-90,0\r\n\r\n0\t1 ; front\r\n90 0,2\r\n90,2 0,4\r\n  180 +0,5"}}),
      plain);

  const GainTable tilted = gains_of("a.el", {{"a.el", "2 90\n-5 1\n5 1\n"}});
  EXPECT_FLOAT_EQ(cell(tilted, 90, 165), 1);
  EXPECT_FLOAT_EQ(cell(tilted, 0, 165), 0);
  EXPECT_FLOAT_EQ(cell(tilted, 270, 35), 1);
}

TEST(Antennas, AzimuthsMayBeNegativeAndNoSampleIsDroppedInSilence) {
  EXPECT_EQ(gains_of("a.az", {{"a.az", "0\n-180 0.5\n-90 0.1\n0 0.7\n90 1\n180 0.5\n"}}),
            gains_of("a.az", {{"a.az", "0\n0 0.7\n90 1\n180 0.5\n270 0.1\n"}}));
  const std::string msi = "Horizontal polarised\nHORIZONTAL 2\n0 0\n-180 3\nVERTICAL 1\n0 0\n";
  for (const auto& [name, text, said] :
       std::vector<std::array<std::string, 3>>{{"a.az", "0\n0 1\n400 1\n", "1 samples, from line 3"},
                                               {"a.el", "0 0\n-90 0\n-45 0.5\n0 1\n", "2 samples, from line 2"},
                                               {"a.msi", msi + msi, "samples from line 9"}}) {
    const Scenario scenario(scene(R"({ "world": { "min": [0, 0], "max": [9, 9] } })",
                                  {{"beacons.b", {{"position", {1, 1}}, {"file", name}}}}),
                            "test.json", {{name, text}});
    EXPECT_THAT(notes_on_files(scenario), Contains(AllOf(HasSubstr(name), HasSubstr(said))));
  }
}

TEST(Antennas, BadFilesAreRefusedByNameAndCause) {
  std::string half = "0\n";
  for (int angle = 0; angle < 200; ++angle) {
    half += std::to_string(angle) + " 0.5\n";
  }
  for (const auto& [name, text, cause] : std::vector<std::tuple<std::string, std::string, std::string>>{
           {"a.az", " \n", "empty"},
           {"a.az", "0\n", "no samples"},
           {"a.az", "0\n0 1\n90", "line 3"},
           {"a.az", half, "cut short"},
           {"a.az", "0 1\n90 1\n", "rotation"},
           {"a.el", "-10 0.2\n-5 0.6\n0 1\n", "must start with the tilt"},
           {"a.el", "0 0\n0 -3\n", "not in dB"},
           {"a.msi", "solid cube\n", "no HORIZONTAL"},
           {"a.msi", "HORIZONTAL 2\n0 0\n180 3\nVERTICAL 360\n0 0\n", "announces 360 samples, but 1 follow"}}) {
    EXPECT_THAT(refusal([&, &name = name, &text = text] { gains_of(name, {{name, text}}); }),
                AllOf(HasSubstr(name), HasSubstr(cause)));
  }
}

constexpr const char* kSiren = R"({ "world": { "min": [-100, -100, -100], "max": [100, 100, 100] },
  "beacons": { "b": { "position": [0, 0, 0], "level": 90 } },
  "crowds": [{ "name": "ears", "contact": false, "spawn": { "points": [[0, 10, 0], [10, 0, 0], [0, 6, -8], [0, 6, 8], [0, -50, 0]] } }] })";

TEST_P(Beacons, LevelsFollowDistanceBearingTiltAndPattern) {
  const auto run = start(kSiren, {}, {{"a.az", "0\n0 1\n90 0.1\n180 1\n"}});
  const auto level = [&](uint32_t id) { return run->inspect(id)->level.value(); };
  EXPECT_NEAR(level(0), 70, 0.01);
  EXPECT_NEAR(level(4), 90 - 20 * std::log10(50), 0.01);
  run->apply({{"beacons.b.pattern", "dipole"}});
  EXPECT_NEAR(level(3), 70 + 20 * std::log10(std::cos(0.4 * std::numbers::pi) / 0.6), 0.01);
  run->apply({{"beacons.b.pattern", "cone"}, {"beacons.b.beam_width", 180}, {"beacons.b.bearing", 90}});
  EXPECT_NEAR(level(1), 70, 0.01);
  EXPECT_NEAR(level(0), 67, 0.01);
  run->apply({{"beacons.b.bearing", 0}, {"beacons.b.tilt", 53.13}});
  EXPECT_NEAR(level(2), 70, 0.01);
  EXPECT_LT(level(3), 67);
  run->apply({{"beacons.b.tilt", 0}, {"beacons.b.file", "a.az"}});
  EXPECT_NEAR(level(1), 50, 0.01);
  run->apply({{"beacons.c", {{"position", {0, 20, 0}}, {"level", 90}}}});
  EXPECT_NEAR(level(0), 73.01, 0.01);
}

TEST_P(Beacons, AConeOfAnyWidthIsThreeDecibelsDownAtItsRimAndTakesNoTable) {
  const auto run = start(kSiren, {{"beacons.b.pattern", "cone"}});
  for (const double width : {1.0, 2.5, 33.3, 170.0}) {
    for (const auto& [off_axis, loss] : {std::pair(0.5, 3), {-0.5, 3}, {1.0, 12}}) {
      run->apply({{"beacons.b.beam_width", width}, {"beacons.b.bearing", off_axis * width}});
      EXPECT_NEAR(run->inspect(0)->level.value(), 70 - loss, 0.01) << width;
    }
    EXPECT_LT(Simulation::bytes_needed(*run->scene()), kGainRows * kGainColumns);
  }
}

TEST_P(Beacons, AttractAndRepelInProportionToTheLevel) {
  for (const double attraction : {0.01, -0.01}) {
    const auto run = start(kSiren, {{"crowds.ears.signal", {{"threshold", 60}, {"attraction", attraction}}}});
    EXPECT_EQ(run->summary().crowd("ears").reached, 0.8);
    run->advance(10);
    EXPECT_NEAR(run->particles()[0].velocity.y, -attraction * 10 * 0.2, 1e-4);
    EXPECT_EQ(run->particles()[4].velocity, Vec3(0.0F));
  }
}

TEST_P(Beacons, PeopleLeaveOnceTheAlarmIsLoudEnough) {
  const auto run =
      start(R"({ "world": { "min": [0, 0], "max": [60, 20] }, "zones": { "out": { "box": [[0, 0], [60, 1]] } },
    "beacons": { "alarm": { "position": [0, 10], "level": 85, "on": false } },
    "crowds": [{ "name": "a", "spawn": { "points": [[5, 10], [9, 10], [11, 10], [50, 10]] }, "walk": { "goal": "out" }, "signal": { "wakes": true } }],
    "events": [{ "at": 10, "set": "beacons.alarm.on", "to": true }, { "at": 40, "set": "beacons.alarm.level", "to": 110 }] })");
  run->advance(499);
  EXPECT_NEAR(run->summary().crowd("a").centroid->y, 10, 1e-3);
  run->advance(1400);
  EXPECT_EQ(run->summary().crowd("a").exited, 2);
  EXPECT_EQ(run->summary().crowd("a").reached, 0.5);
  EXPECT_EQ(finish(*run).status, Status::emptied);
}

}  // namespace
}  // namespace throng::test
