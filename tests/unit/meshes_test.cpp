#include <fmt/ranges.h>

#include "kernels/systems/soft_bodies/compile/topology.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

double area_of(const Surface& surface) {
  double area = 0;
  for (const glm::uvec3 corners : surface.triangles) {
    area += glm::length(glm::cross(surface.points[corners.y] - surface.points[corners.x],
                                   surface.points[corners.z] - surface.points[corners.x])) /
            2;
  }
  return area;
}

BodyFigures figures_of(const std::string& name, const std::string& bytes) {
  const Json document = scene(
      R"({ "world": { "min": [-1e4, -1e4, -1e4], "max": [1e4, 1e4, 1e4] }, "meshes": [{ "name": "m" }] })",
      {{"meshes.m.file", name}});
  return Simulation(Scenario(document, "test.json", {{name, bytes}}), make_cpu_backend(1)).summary().mesh("m");
}

TEST(MeshFiles, RealOnesGiveTheReferenceCountsAndAreas) {
  THRONG_NEEDS_SHARED();
  // The concave face has 65 edges and 63 diagonals. A fan, which would not fit it, repeats two of them.
  const auto bytes_of = [](const std::string& name) {
    return read_file(shared_folder() / "data/meshes" / name);
  };
  for (const auto& [name, counts] :
       std::map<std::string, glm::uvec3>{{"spot_control_mesh.obj", {188, 372, 558}},
                                         {"cornell_box.obj", {28, 36, 58}},
                                         {"wallhole.obj", {35, 66, 98}},
                                         {"concave_polygon.obj", {64, 64, 128}},
                                         {"spider.obj", {722, 1312, 2004}},
                                         {"angle_block.STL", {352, 704, 1056}},
                                         {"cube_uv.ply", {8, 12, 18}},
                                         {"sphere.ply", {642, 1280, 1920}}}) {
    const BodyFigures mesh = figures_of(name, bytes_of(name));
    EXPECT_THAT((std::array{mesh.vertices, mesh.triangles, mesh.springs}),
                testing::ElementsAre(counts.x, counts.y, counts.z))
        << name;
  }
  EXPECT_NEAR(area_of(read_surface(bytes_of("concave_polygon.obj"), "a.obj")), 0.245497, 1e-5);
  EXPECT_NEAR(area_of(read_surface(bytes_of("wallhole.obj"), "a.obj")), 721.421, 1e-2);
  for (const std::string name : {"angle_block.STL", "cube_uv.ply", "sphere.ply"}) {
    const std::string whole = bytes_of(name);
    for (size_t size = 0; size + 4 < whole.size(); size += whole.size() / 40) {
      EXPECT_THAT(refusal([&] { read_surface(whole.substr(0, size), name); }),
                  AllOf(HasSubstr(name), testing::AnyOf(HasSubstr("cut short"), HasSubstr("empty"))))
          << size;
    }
  }
}

TEST(MeshFiles, ASquareIsTheSameHoweverItWasSaved) {
  using namespace std::string_literals;
  const std::string ply =
      "ply\nformat {} 1.0\nelement vertex 4\nproperty uchar x\nproperty uchar y\nproperty uchar z\nelement "
      "face 1\nproperty list uchar uchar vertex_indices\nend_header\n";
  for (const auto& [name, bytes] : std::vector<std::pair<std::string, std::string>>{
           {"a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 9 9 9\nf 1 2 3 4"},
           {"b.OBJ",
            "\xEF\xBB\xBFv 0 0 0\r\nmtllib gone.mtl\r\nusemtl x\r\nv\t1 0 0 # one\r\n  v 1 1 0\r\nv 0 1e0 "
            "0\r\nvn 0 0 1\r\nf -4//1 -3//1 -2//1 -1//1\r\nl 1 2\r\n"},
           {"c.ply", fmt::format(fmt::runtime(ply), "ascii") + "0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3"},
           {"d.ply",
            fmt::format(fmt::runtime(ply), "binary_big_endian") + "\0\0\0\1\0\0\1\1\0\0\1\0\4\0\1\2\3"s},
           {"e.stl",
            "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 1 1 "
            "0\nendloop\nendfacet\n"
            "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 1.0000005 0\nvertex 0 1 "
            "0\nendloop\nendfacet\nendsolid a\n"}}) {
    const BodyFigures mesh = figures_of(name, bytes);
    EXPECT_THAT((std::array{mesh.vertices, mesh.triangles, mesh.springs}), testing::ElementsAre(4, 2, 5))
        << name;
  }
}

std::string ply_header(const std::string& format, const std::string& elements) {
  return fmt::format("ply\nformat {} 1.0\ncomment before end_header\n{}end_header\n", format, elements);
}

constexpr const char* kPlyCorners =
    "element vertex 4\nproperty double x\nproperty double y\nproperty double z\n";

TEST(MeshFiles, EveryLegalSpellingGivesTheSameRectangle) {
  using namespace std::string_literals;
  const std::string corners = "0 0 0\n.5 0 0\n+5e-1 20. 0\n0 2E1 -0\n";
  const std::string bytes =
      "element vertex 4\nproperty char y\nproperty int16 x\nproperty uchar z\nelement face 1\n"
      "property list uchar uchar vertex_index\n";
  std::string binary_stl = "solid" + std::string(75, ' ') + "\2\0\0\0"s;
  for (const float number : {0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 5.F, 0.F, 0.F, 5.F, 2.F, 0.F,
                             0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 5.F, 2.F, 0.F, 0.F, 2.F, 0.F}) {
    binary_stl.append(reinterpret_cast<const char*>(&number), 4);
    binary_stl.append((binary_stl.size() - 84) % 50 == 48 ? 2 : 0, '\0');
  }
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"a.obj", "v 0 0 0 1\nv .5 0 0 .9 .1 .1\nv 0.5 \\\n 20. 0\nv 0 2E+1 -.0\nf 1/1 2/2/2\\\n3//3 4\n"},
           {"b.obj", "f 1 2 3\rv 0 0 0\rv 0,5 0 0\rv 0,5 20 0\rv 0 20 0\rs off\rf 1 -2 -1"},
           {"c.ply",
            ply_header("ascii", kPlyCorners + "element tristrips 1\nproperty list int int vertex_indices\n"s) +
                corners + "8 0 1 3 -1 1 2 3 -1"},
           {"d.ply",
            ply_header("ascii",
                       "element face 1\nproperty list uchar float texcoord\nproperty list uint8 uint32 "
                       "vertex_indices\nproperty float quality\n"s +
                           kPlyCorners) +
                "2 .1 .2 4 0 1 2 3 nan\n\n" + corners},
           {"e.ply",
            ply_header("binary_little_endian", bytes) + "\n\0\0\0\n\xFF\xFF\0\0\xFF\xFF\0\0\0\0\0\4\0\1\2\3"s},
           {"f.stl",
            "SOLID A B\r\nFACET NORMAL 0 0 1\r\nOUTER LOOP\r\nVERTEX 0 0 0\r\nVERTEX .5 0 0\r\nVERTEX .5 20 "
            "0\r\n"
            "ENDLOOP\r\nENDFACET\r\nENDSOLID\r\nsolid\nfacet normal nan nan nan outer loop vertex 0 0 0 vertex "
            ".5 20 0 "
            "vertex 0 20 0 endloop endfacet\nendsolid vertex"},
           {"g.stl", binary_stl},
           {"h.stl", binary_stl + std::string(200, '\0')}}) {
    const Surface surface = read_surface(text, name);
    EXPECT_EQ(surface.points.size(), 4) << name;
    EXPECT_EQ(surface.triangles.size(), 2) << name;
    EXPECT_DOUBLE_EQ(area_of(surface), 10) << name;
    EXPECT_THAT(surface.notes, testing::IsEmpty()) << name;
  }
}

TEST(MeshFiles, OneInMapCoordinatesKeepsItsShape) {
  const std::array corners = {"32467828.10 5600000.1 70", "32467828.15 5600000.1 70",
                              "32467828.15 5600000.2 70", "32467828.10 5600000.2 70"};
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"a.obj", fmt::format("v {}\nf 1 2 3 4", fmt::join(corners, "\nv "))},
           {"a.ply",
            ply_header("ascii",
                       kPlyCorners + std::string("element face 1\nproperty list uchar int vertex_indices\n")) +
                fmt::format("{}\n4 0 1 2 3", fmt::join(corners, "\n"))},
           {"a.stl", fmt::format("solid\nfacet\nouter loop\nvertex {}\nendloop\nendfacet\nendsolid",
                                 fmt::join(corners, "\nvertex "))}}) {
    EXPECT_NEAR(area_of(read_surface(text, name)), 0.005, 1e-9) << name;
  }
}

TEST(MeshFiles, GroupsMaySpanObjectsAndWhatIsSkippedIsSaid) {
  const Surface surface = read_surface(
      "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\no left\ng held hem\nf 1 2 3\no right\nf 1 2 4\ng held\nf 2 3 4\nl 1 "
      "2\nl 2 3\n",
      "a.obj");
  for (const auto& [group, triangles] :
       {std::pair{"held", 2}, {"hem", 1}, {"held hem", 1}, {"left", 1}, {"right", 2}}) {
    EXPECT_EQ(surface.groups.at(group).size(), 3 * triangles) << group;
  }
  EXPECT_THAT(surface.notes, Contains(HasSubstr("a.obj: skipped 2 statements \"l\", from line 12")));
}

TEST(MeshFiles, ABackFaceHidesNoBorder) {
  const auto border_of = [](double centre_height, const std::string& more_faces) {
    const std::string cloth = fmt::format(
        "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 1 0\nv 1 1 {}\nv 2 1 0\nv 0 2 0\nv 1 2 0\nv 2 2 0\n"
        "f 1 2 5 4\nf 2 3 6 5\nf 4 5 8 7\nf 5 6 9 8\n",
        centre_height);
    const Scenario scenario(
        scene(R"({ "world": { "min": [0, 0], "max": [2, 2] }, "meshes": [{ "file": "a.obj" }] })"), "test.json",
        {{"a.obj", cloth + more_faces}});
    const SoftBodyTopology topology(scenario, glm::dvec3(0.0));
    return topology.border(topology.pieces[0]);
  };
  const auto all_but_the_centre = testing::ElementsAre(0, 1, 3, 4, 5, 6, 7, 8);
  EXPECT_THAT(border_of(0.5, "f 1 4 5 2"), all_but_the_centre);
  EXPECT_THAT(border_of(0.5, "f 4 5 2 1\nf 5 6 3 2\nf 7 8 5 4\nf 8 9 6 5"), all_but_the_centre);
  EXPECT_THAT(border_of(0, "f 4 5 2\nf 4 2 1"), all_but_the_centre);
  EXPECT_THAT(
      border_of(0.5,
                "v 1 1 -1\nf 1 4 10\nf 4 7 10\nf 7 8 10\nf 8 9 10\nf 9 6 10\nf 6 3 10\nf 3 2 10\nf 2 1 10"),
      testing::IsEmpty());
}

TEST(MeshFiles, BadOnesAreRefusedByNameAndCause) {
  for (const auto& [name, bytes, cause] : std::vector<std::tuple<std::string, std::string, std::string>>{
           {"a.obj", "", "empty"},
           {"a.obj", "v 0 0 0\nv 1 0 0\n", "no faces"},
           {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2", "line 5"},
           {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 7\n", "out of range"},
           {"a.obj", "v 0 0 0\nv nan 0 0\nv 0 1 0\nf 1 2 3\n", "no number"},
           {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 x\n", "line 4"},
           {"a.ply", ply_header("ascii", kPlyCorners) + "0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2",
            "more than its header"},
           {"a.stl", "solid\nfacet\nouter loop\nvertex 0 0 0\nvertx 1 0 0\nendsolid", "line 5"},
           {"a.ply", "v 0 0 0\n", "no PLY file"},
           {"a.stl", "solid a\nfacet normal 0 0 1\n", "cut short"},
           {"a.fbx", "x", ".obj, .ply or .stl"}}) {
    EXPECT_THAT(refusal([&, &name = name, &bytes = bytes] { figures_of(name, bytes); }),
                AllOf(HasSubstr(name), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace throng::test
