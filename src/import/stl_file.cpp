// STL, as text or binary.
#include <fmt/format.h>

#include <bit>
#include <numeric>

#include "base/json.hpp"
#include "base/problems.hpp"
#include "import/mesh_formats.hpp"
#include "import/text_lines.hpp"

namespace throng {
namespace {

constexpr size_t kStlHeader = 84;
constexpr size_t kStlTriangle = 50;

/// Of the vertices that no face has yet.
void add_stl_face(MeshFile& mesh) {
  std::vector<int64_t> corners(mesh.vertices.size() - mesh.corners.size());
  std::iota(corners.begin(), corners.end(), std::ssize(mesh.corners));
  mesh.add_face(corners);
}

MeshFile read_binary_stl(std::string_view bytes, uint64_t count) {
  MeshFile mesh;
  for (size_t triangle = 0; triangle < count; ++triangle) {
    const auto number = [&](size_t index) {
      const std::string_view value = bytes.substr(kStlHeader + kStlTriangle * triangle + 4 * index, 4);
      return std::bit_cast<float>(static_cast<uint32_t>(unsigned_in(value, false)));
    };
    for (size_t first = 3; first < 12; first += 3) {  // after the normal
      mesh.vertices.emplace_back(number(first), number(first + 1), number(first + 2));
    }
    add_stl_face(mesh);
  }
  return mesh;
}

/// Returns how many of `words` the statement at their start takes.
size_t read_stl_statement(std::span<const std::string> words, const TextLines& text, const TextLine& line,
                          MeshFile& mesh) {
  const std::string keyword = lower_case(words[0]);
  if (keyword == "vertex") {
    if (words.size() < 4) {
      text.refuse(line, "has fewer than three numbers; the file seems to be cut short");
    }
    const auto coordinate = [&](size_t axis) { return number_in(words[axis + 1], true).value_or(NAN); };
    mesh.vertices.emplace_back(coordinate(0), coordinate(1), coordinate(2));
    return 4;
  }
  if (keyword == "solid") {
    mesh.groupings.push_back({words.size() > 1 ? words[1] : ""});
    return std::ranges::find(words, "facet", lower_case) - words.begin();
  }
  const size_t waiting = mesh.vertices.size() - mesh.corners.size();
  if ((keyword.starts_with("end") || keyword == "facet") && waiting > 0) {
    if (waiting < 3) {
      text.refuse(line, "a facet has fewer than three vertices");
    }
    add_stl_face(mesh);
  }
  if (keyword == "endsolid") {
    return words.size();
  }
  if (keyword == "normal") {
    return std::min<size_t>(words.size(), 4);
  }
  if (keyword == "color") {
    return words.size();
  }
  if (std::ranges::count(std::array{"facet", "outer", "loop", "outerloop", "endloop", "endfacet", "end"},
                         keyword) == 0) {
    text.refuse(line, fmt::format("{} is no word of the STL format", excerpt(words[0])));
  }
  return 1;
}

MeshFile read_text_stl(std::string_view bytes, const std::string& file) {
  const TextLines text(bytes, file, '\0');
  const auto ends = [](const TextLine& line) {
    return std::ranges::count(line.words, "endsolid", lower_case) > 0 ||
           (line.words.size() > 1 && lower_case(line.words[0] + line.words[1]) == "endsolid");
  };
  if (lower_case(text.lines.front().words[0]) != "solid" || !ends(text.lines.back())) {
    throw InputError(file, "", R"(does not run from "solid" to "endsolid"; it is cut short, or no STL file)");
  }
  MeshFile mesh;
  for (const TextLine& line : text.lines) {
    for (auto words = std::span(line.words); !words.empty();) {
      words = words.subspan(read_stl_statement(words, text, line, mesh));
    }
  }
  return mesh;
}

}  // namespace

MeshFile read_stl(std::string_view bytes, const std::string& file) {
  // A binary file may start with "solid" too, but every count under 16 million has a zero byte.
  if (bytes.find('\0') == std::string::npos) {
    return read_text_stl(bytes, file);
  }
  const uint64_t count = bytes.size() < kStlHeader ? 0 : unsigned_in(bytes.substr(kStlHeader - 4, 4), false);
  const uint64_t room = (std::max(bytes.size(), kStlHeader) - kStlHeader) / kStlTriangle;
  // Some programs pad the file.
  if (count > room || bytes.find_last_not_of('\0') >= kStlHeader + kStlTriangle * (count + 1) - 1) {
    throw InputError(file, "",
                     fmt::format("announces {} triangles, but has room for {}; it is cut short, or no STL file",
                                 count, room));
  }
  return read_binary_stl(bytes, count);
}

}  // namespace throng
