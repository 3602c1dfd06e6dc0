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

TEST(MeshFiles, BadOnesAreRefusedByNameAndCause) {
  for (const auto& [name, bytes, cause] : std::vector<std::tuple<std::string, std::string, std::string>>{
           {"a.obj", "", "empty"},
           {"a.obj", "v 0 0 0\nv 1 0 0\n", "no faces"},
           {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2", "line 5"},
           {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 7\n", "out of range"},
           {"a.obj", "v 0 0 0\nv nan 0 0\nv 0 1 0\nf 1 2 3\n", "no number"},
           {"a.ply", "v 0 0 0\n", "no PLY file"},
           {"a.stl", "solid a\nfacet normal 0 0 1\n", "cut short"},
           {"a.fbx", "x", ".obj, .ply or .stl"}}) {
    EXPECT_THAT(refusal([&, &name = name, &bytes = bytes] { figures_of(name, bytes); }),
                AllOf(HasSubstr(name), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace throng::test
