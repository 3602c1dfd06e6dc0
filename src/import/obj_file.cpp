// Wavefront's OBJ.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <set>

#include "base/json.hpp"
#include "base/problems.hpp"
#include "import/mesh_formats.hpp"
#include "import/text_lines.hpp"

namespace throng {
namespace {

/// They bear on how a surface looks, and not on its shape.
constexpr std::array kObjLooks = {"vt",     "vn",     "vp",       "vc",       "s",          "mg",
                                  "lod",    "bevel",  "c_interp", "d_interp", "shadow_obj", "trace_obj",
                                  "usemtl", "mtllib", "usemap",   "maplib"};

/// A backslash at a line's end continues it.
std::vector<TextLine> obj_statements(std::vector<TextLine> lines) {
  std::vector<TextLine> statements;
  size_t continued_at = 0;
  for (TextLine& line : lines) {
    const bool goes_on = line.words.back().ends_with('\\');
    if (goes_on) {
      line.words.back().pop_back();
      std::erase(line.words, "");
    }
    const size_t number = line.number;
    if (number == continued_at) {
      std::ranges::move(line.words, std::back_inserter(statements.back().words));
    } else {
      statements.push_back(std::move(line));
    }
    continued_at = goes_on ? number + 1 : 0;
  }
  std::erase_if(statements, [](const TextLine& line) { return line.words.empty(); });
  return statements;
}

/// From 0. A negative index counts back from the vertices so far.
int64_t obj_corner(const TextLines& text, const TextLine& line, std::string_view word, int64_t vertices) {
  const std::string_view digits = word.substr(0, word.find('/')).substr(word.starts_with('+') ? 1 : 0);
  int64_t index = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), index);
  if (error != std::errc() || end != digits.data() + digits.size()) {
    text.refuse(line, fmt::format("expected the number of a vertex, found {}", excerpt(std::string(word))));
  }
  return index < 0 ? vertices + index : index - 1;
}

}  // namespace

MeshFile read_obj(std::string_view bytes, const std::string& file) {
  TextLines text(bytes, file, '#');
  MeshFile mesh;
  mesh.groupings = {{"defaultobject"}};
  std::string object;
  std::map<std::string, std::pair<size_t, size_t>> skipped;  // the first line and the count, by keyword
  for (const TextLine& line : obj_statements(std::move(text.lines))) {
    const std::string keyword = lower_case(line.words[0]);
    const auto values = std::span(line.words).subspan(1);
    if ((keyword == "v" || keyword == "f" || keyword == "fo") && values.size() < 3) {
      text.refuse(line, "has fewer than three numbers; the file seems to be cut short");
    }
    if (keyword == "v") {
      const auto coordinate = [&](size_t axis) { return number_in(values[axis], true).value_or(NAN); };
      mesh.vertices.emplace_back(coordinate(0), coordinate(1), coordinate(2));
    } else if (keyword == "f" || keyword == "fo") {
      std::vector<int64_t> corners;
      for (const std::string& word : values) {
        corners.push_back(obj_corner(text, line, word, std::ssize(mesh.vertices)));
      }
      mesh.add_face(corners);
    } else if (keyword == "o") {
      object = fmt::format("{}", fmt::join(values, " "));
      mesh.groupings.push_back({object});
    } else if (keyword == "g") {
      // The format means a group by each word, but many programs write one name with blanks in it.
      std::set<std::string> names(values.begin(), values.end());
      names.insert({object, fmt::format("{}", fmt::join(values, " "))});
      mesh.groupings.emplace_back(names.begin(), names.end());
    } else if (std::ranges::count(kObjLooks, keyword) == 0) {
      ++skipped.try_emplace(keyword, line.number, 0).first->second.second;
    }
  }
  if (mesh.faces.empty()) {
    throw InputError(file, "", "has no faces; it is cut short, or no OBJ file");
  }
  for (const auto& [keyword, where] : skipped) {
    mesh.notes.push_back(fmt::format("skipped {} statements {}, from line {}; only faces make a mesh",
                                     where.second, excerpt(keyword), where.first));
  }
  return mesh;
}

}  // namespace throng
