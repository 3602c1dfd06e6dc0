#include <bit>
#include <numbers>

#include "import/text_lines.hpp"
#include "plan_support.hpp"

namespace throng::test {
namespace {

constexpr const char* kHall =
    "0 LWPOLYLINE, 8 walkable, 90 4, 70 1, 10 0, 20 0, 10 20, 20 0, 10 20, 20 10, 10 0, 20 10,";

std::shared_ptr<const Floor> dxf_floor(const DxfParts& parts, const Json& keys = Json::object()) {
  return floor_from("p.dxf", parts.text(), keys);
}

/// Lengths are powers of two, so that their sum tells which were taken.
std::string wall_of(const std::string& layer, double length) {
  return dxf_line(layer, {0, length}, {length, length});
}

TEST(Dxf, WhatTheDrawingDoesNotShowIsNoWall) {
  const DxfParts parts{
      wall_of("plain", 1) + "60 0, 67 0," + wall_of("OFF", 2) + wall_of("frozen", 4) + wall_of("locked", 8) +
          wall_of("plain", 16) + "60 1," + wall_of("plain", 32) + "67 1," + wall_of("frozen", 64) +
          "60 1, 0 DIMENSION, 8 plain, 10 0, 20 5, 13 0, 23 0, 14 9, 24 0,",
      "", "0 LAYER, 2 Off, 70 0, 62 -7, 0 LAYER, 2 frozen, 70 1, 62 7, 0 LAYER, 2 locked, 70 6, 62 7"};
  const auto floor = dxf_floor(parts);
  EXPECT_DOUBLE_EQ(wall_length(floor), 1 + 8);
  EXPECT_THAT(floor->notes(), AllOf(Contains(HasSubstr("\"Off\", which is off or frozen")),
                                    Contains(HasSubstr("1 entities on print sheets")),
                                    Contains(HasSubstr("2 hidden entities"))));
  EXPECT_DOUBLE_EQ(wall_length(dxf_floor(parts, {{"walls", {"plain", "off", "frozen"}}})), 1 + 2 + 4);
}

TEST(Dxf, TheStandardLayersOfDimensionsAndNotesAreNoWalls) {
  const auto floor = dxf_floor({wall_of("A-WALL", 1) + wall_of("A-DIMS", 2) + wall_of("A-ANNO-NOTE", 4) +
                                wall_of("dim", 8) + wall_of("dimmer room", 16)});
  EXPECT_DOUBLE_EQ(wall_length(floor), 1 + 16);
}

TEST(Dxf, ALayerThatShowsNothingCanStillBeNamed) {
  const auto floor =
      dxf_floor({kHall + wall_of("walls", 1) + "67 1"}, {{"walkable", {"walkable"}}, {"walls", {"walls"}}});
  EXPECT_DOUBLE_EQ(wall_length(floor), 0);
  EXPECT_THAT(floor->notes(), Contains(HasSubstr("\"walls\" shows nothing")));
}

TEST(Dxf, OnlyADrawingForJupedsimKeepsClosedShapesThatAreFrozen) {
  for (const auto& [floor_layer, area] : {std::pair{"walkable", 200}, {"jps-walkablearea", 198}}) {
    const auto floor = dxf_floor(
        {fmt::format("0 SOLID, 8 {}, 10 0, 20 0, 11 20, 21 0, 12 0, 22 10, 13 20, 23 10,", floor_layer) +
             "0 LWPOLYLINE, 8 gates, 90 3, 70 1, 10 1, 20 1, 10 3, 20 1, 10 3, 20 3," + wall_of("old", 4),
         "", "0 LAYER, 2 gates, 70 1, 0 LAYER, 2 old, 70 1"});
    EXPECT_DOUBLE_EQ(floor_area(floor), area);
    EXPECT_DOUBLE_EQ(wall_length(floor), 0);
    EXPECT_THAT(floor->notes(), Contains(AllOf(HasSubstr("\"gates\""), HasSubstr("off or frozen"))));
  }
}

TEST(Dxf, BlocksKeepTheirLayersAndLendThemToLayerZero) {
  const std::string blocks = "0 BLOCK, 2 inner," + wall_of("0", 1) + wall_of("walls", 2) + wall_of("doors", 4) +
                             wall_of("walls", 8) +
                             "60 1, 0 ENDBLK, 0 BLOCK, 2 outer, 0 INSERT, 8 0, 2 INNER, 0 ENDBLK";
  const std::string layers = "0 LAYER, 2 0, 70 1, 0 LAYER, 2 off, 62 -1, 0 LAYER, 2 frozen, 70 1";
  for (const auto& [reference, length] : {std::pair{"8 walls", 3},
                                          {"8 doors", 2},
                                          {"8 off", 2},
                                          {"8 frozen", 0},
                                          {"8 walls, 60 1", 0},
                                          {"8 walls, 67 1", 0}}) {
    const auto floor = dxf_floor({fmt::format("{} 0 INSERT, 2 outer, {}", kHall, reference), blocks, layers});
    EXPECT_DOUBLE_EQ(wall_length(floor), length) << reference;
  }
}

TEST(Dxf, BlocksAreMovedTurnedScaledMirroredAndArrayed) {
  const std::string blocks = "0 BLOCK, 2 b, 10 5, 20 5," + dxf_line("0", {6, 5}, {7, 5}) +
                             "0 ENDBLK, 0 BLOCK, 2 row, 0 INSERT, 2 b, 70 2, 44 10, 0 ENDBLK";
  for (const auto& [reference, middles] : std::vector<std::pair<std::string, Chain>>{
           {"2 b, 10 100, 20 0, 50 90", {{100, 1.5}}},
           {"2 b, 10 100, 20 0, 41 -1", {{98.5, 0}}},
           {"2 b, 10 100, 20 0, 210 0, 220 0, 230 -1", {{-101.5, 0}}},
           {"2 b, 50 90, 41 -1, 42 3, 70 2, 71 2, 44 10, 45 20",
            {{0, -1.5}, {0, 8.5}, {-20, -1.5}, {-20, 8.5}}},
           {"2 row, 20 3, 41 -1, 71 2, 45 4", {{-1.5, 3}, {-11.5, 3}, {-1.5, 7}, {-11.5, 7}}}}) {
    const auto floor = dxf_floor({"0 INSERT, 8 walls, " + reference, blocks});
    EXPECT_NEAR(wall_length(floor), static_cast<double>(middles.size()), 1e-9) << reference;
    for (const glm::dvec2 middle : middles) {
      EXPECT_LT(distance_to(floor->thin_walls, middle), 1e-9) << reference;
    }
  }
}

TEST(Dxf, ABlockOfTwelveThousandLinesLoadsWhole) {
  std::string block = "0 BLOCK, 2 b,";
  for (int line = 0; line < 12'000; ++line) {
    block += dxf_line("0", {0, line / 10.0}, {1, line / 10.0});
  }
  EXPECT_NEAR(wall_length(dxf_floor({"0 INSERT, 8 walls, 2 b", block + "0 ENDBLK"})), 12'000, 1e-6);
  EXPECT_THAT(
      refusal([&] {
        return dxf_floor({"0 INSERT, 2 b, 70 30000, 71 30000", "0 BLOCK, 2 b," + wall_of("0", 1) + "0 ENDBLK"});
      }),
      HasSubstr("more than 5000000 points"));
}

TEST(Dxf, OneEntityThatCannotBeReadIsNamedAndSkipped) {
  const std::string blocks = "0 BLOCK, 2 loop, 0 INSERT, 2 loop, 0 ENDBLK, 0 BLOCK, 2 annex, 70 4, 0 ENDBLK";
  for (const auto& [entity, said] : std::vector<std::pair<std::string, std::string>>{
           {"0 REGION, 8 a, 70 1,", "REGION on the layer \"a\" (line "},
           {"0 SPLINE, 8 a, 71 3, 74 2, 11 0, 21 0, 11 5, 21 5,", "fit points"},
           {"0 SPLINE, 8 a, 71 3, 72 9, 73 4, 10 0, 20 0,", "SPLINE"},
           {"0 POLYLINE, 8 a, 70 64, 0 VERTEX, 10 0, 20 0, 70 192, 0 SEQEND,", "polyface"},
           {"0 LWPOLYLINE, 8 a, 90 0,", "LWPOLYLINE"},
           {"0 HATCH, 8 a, 91 1, 92 0, 93 2, 72 9,", "HATCH"},
           {"0 LINE, 8 a, 10 1.#QNAN, 20 0, 11 5, 21 5,", "no number"},
           {"0 LINE, 8 a\nstray, 10 0, 20 0, 11 5, 21 5,", "out of place"},
           {"0 INSERT, 8 a, 2 gone,", "\"gone\" is not in the file"},
           {"0 INSERT, 8 a, 2 annex,", "external reference"},
           {"0 INSERT, 8 a, 2 loop,", "holds itself"}}) {
    const auto floor = dxf_floor({entity + wall_of("a", 1) + kHall, blocks});
    EXPECT_DOUBLE_EQ(floor_area(floor), 200) << entity;
    EXPECT_DOUBLE_EQ(wall_length(floor), 1) << entity;
    EXPECT_THAT(floor->notes(), Contains(HasSubstr(said)));
  }
  EXPECT_THAT(refusal([] { return dxf_floor({"0 3DSOLID, 8 a"}); }), HasSubstr("3DSOLID"));
}

TEST(Dxf, GdalsWarningsArePassedOn) {
  const auto floor =
      dxf_floor({std::string("0 LWPOLYLINE, 8 a, 90 1, 10 0, 20 0, 10 1, 20 1, 10 2, 20 2,") + kHall});
  EXPECT_THAT(floor->notes(), Contains(AllOf(HasSubstr("GDAL says"), HasSubstr("Too many vertices"))));
}

TEST(Dxf, OutlinesCloseHoweverTheyWereDrawn) {
  // A rectangle with a round end, from loose parts of which one is doubled and one rounded.
  const auto rounded =
      dxf_floor({dxf_line("walkable", {0, 0}, {20, 0}) + dxf_line("walkable", {20, 0}, {0, 0}) +
                 dxf_line("walkable", {0, 10}, {20.000001, 10}) + dxf_line("walkable", {0, 0}, {0, 10}) +
                 "0 ARC, 8 walkable, 10 20, 20 5, 40 5, 50 270, 51 90"});
  EXPECT_NEAR(floor_area(rounded), 200 + 12.5 * std::numbers::pi, 0.05);
  EXPECT_NEAR(floor_area(dxf_floor({std::string(kHall) + "0 CIRCLE, 8 a, 39 3, 10 5, 20 5, 40 1"})),
              200 - std::numbers::pi, 0.01);
  const std::string island = "92 2, 72 0, 73 1, 93 3, 10 {0}, 20 1, 10 {0}, 20 3, 10 {1}, 20 3, 97 0,";
  EXPECT_NEAR(floor_area(dxf_floor({std::string(kHall) + "0 HATCH, 8 a, 91 2," +
                                    fmt::format(fmt::runtime(island), 1, 2) +
                                    fmt::format(fmt::runtime(island), 5, 7)})),
              197, 1e-9);
  EXPECT_THAT(dxf_floor({wall_of("walkable", 4)})->notes(), Contains(HasSubstr("no closed outline")));
}

TEST(Dxf, LayerNamesMayBeInAnyScript) {
  for (const auto& [version, page, stored, name] :
       std::vector<std::array<std::string, 4>>{{"AC1032", "ANSI_1252", "Wände 壁", "Wände 壁"},
                                               {"AC1015", "ANSI_1252", "W\xE4nde", "Wände"},
                                               {"AC1015", "ANSI_1251", "W\\xe4nde", "Wände"},
                                               {"AC1009", "dos850", "W\x84nde", "Wände"},
                                               {"AC1018", "ansi_1251", "\xD1\xF2\xE5\xED\xFB", "Стены"},
                                               {"AC1015", "ANSI_932", "\x95\xC7\x95\x5C", "壁表"},
                                               {"AC1015", "ANSI_1255", "\xF7\xE9\xF8", "קיר"},
                                               {"AC1015", "ANSI_1252", "\\U+58C1 \xE4", "壁 ä"}}) {
    const DxfParts parts{wall_of(stored, 4) + wall_of("other", 8), "", "",
                         fmt::format("9 $ACADVER, 1 {}, 9 $DWGCODEPAGE, 3 {}", version, page)};
    EXPECT_DOUBLE_EQ(wall_length(dxf_floor(parts, {{"walls", {name}}})), 4) << name;
  }
}

/// Of a text whose numbers all have codes below 100.
std::string as_binary_dxf(const std::string& text, size_t code_size) {
  std::string bytes("AutoCAD Binary DXF\r\n\x1A\0", 22);
  const auto put = [&](uint64_t value, size_t size) {
    for (size_t at = 0; at < size; ++at) {
      bytes += static_cast<char>(value >> (8 * at));
    }
  };
  const std::vector<std::string_view> lines = split_lines(text);
  for (size_t at = 0; at < lines.size(); at += 2) {
    const int code = std::stoi(std::string(lines[at]));
    const std::string value(lines[at + 1]);
    put(code, code_size);
    if (code < 10) {
      bytes += value + '\0';
    } else if (code < 60) {
      put(std::bit_cast<uint64_t>(std::stod(value)), 8);
    } else {
      put(std::stoll(value), code < 90 ? 2 : 4);
    }
  }
  return bytes;
}

TEST(Dxf, TextAndBinaryGiveTheSameMillimetres) {
  const std::string text =
      DxfParts{wall_of("a", 4000) + wall_of("off", 8000), "", "0 LAYER, 2 off, 62 -7", "9 $INSUNITS, 70 4"}
          .text();
  std::string from_windows =
      "\xEF\xBB\xBF"
      "999\r\n$INSUNITS 70 1\r\n";
  for (const std::string_view line : split_lines(text)) {
    from_windows += fmt::format("  {}\r\n", line == "4000" ? "4000,0" : line);
  }
  for (const std::string& bytes : {text, from_windows, as_binary_dxf(text, 2), as_binary_dxf(text, 1)}) {
    EXPECT_DOUBLE_EQ(wall_length(floor_from("p.dxf", bytes)), 4);
    EXPECT_THAT(refusal([&] { return floor_from("p.dxf", bytes.substr(0, bytes.size() - 40)); }),
                HasSubstr("cut short"));
  }
  EXPECT_THAT(refusal([] { return floor_from("p.dxf", "AC1032 and more"); }), HasSubstr("DWG"));
}

TEST(Dxf, ASizeThatSuggestsAWrongUnitIsRemarkedOn) {
  const DxfParts millimetres{kHall, "", "", "9 $INSUNITS, 70 4"};
  EXPECT_THAT(dxf_floor(millimetres)->notes(), Contains(AllOf(HasSubstr("0.02 m across"), HasSubstr("scale"))));
  EXPECT_THAT(dxf_floor(millimetres, {{"scale", 1}})->notes(), testing::IsEmpty());
  EXPECT_THAT(dxf_floor({wall_of("a", 20'000)})->notes(), Contains(HasSubstr("20000 m across")));
}

}  // namespace
}  // namespace throng::test
