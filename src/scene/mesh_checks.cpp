#include "scene/mesh_checks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "params/files.hpp"
#include "params/problems.hpp"
#include "scene/text_lines.hpp"

namespace throng {
namespace {

uint64_t whole_number(std::string_view bytes, bool big_endian) {
  uint64_t number = 0;
  for (size_t at = 0; at < bytes.size(); ++at) {
    number = number << 8U | static_cast<uint8_t>(bytes[big_endian ? at : bytes.size() - 1 - at]);
  }
  return number;
}

/// Without indents, which make Assimp skip a line, and without materials, which send it looking for other
/// files.
std::string checked_obj(const TextLines& text) {
  std::string plain;
  bool any_faces = false;
  for (const TextLine& line : text.lines) {
    plain +=
        line.words[0].find("mtl") == std::string::npos ? fmt::format("{}\n", fmt::join(line.words, " ")) : "";
    any_faces = any_faces || line.words[0] == "f";
    if ((line.words[0] == "f" || line.words[0] == "v") && line.words.size() < 4 &&
        !line.words.back().ends_with('\\')) {
      text.refuse(line, "has fewer than three numbers; the file seems to be cut short");
    }
  }
  if (!any_faces) {
    throw InputError(text.file, "", "has no faces; it is cut short, or no OBJ file");
  }
  return plain;
}

void check_stl(std::string_view bytes, const std::string& file) {
  constexpr size_t kHeader = 84;
  constexpr size_t kTriangle = 50;
  const uint64_t count = bytes.size() < kHeader ? 0 : whole_number(bytes.substr(kHeader - 4, 4), false);
  if (bytes.size() == kHeader + kTriangle * count) {
    return;
  }
  if (bytes.find('\0') != std::string::npos) {
    throw InputError(file, "",
                     fmt::format("announces {} triangles, but has room for {}; it is cut short, or no STL file",
                                 count, (std::max(bytes.size(), kHeader) - kHeader) / kTriangle));
  }
  const TextLines text(bytes, file, '\0');
  if (text.lines.front().words[0] != "solid" || text.lines.back().words[0] != "endsolid") {
    throw InputError(file, "", R"(does not run from "solid" to "endsolid"; it is cut short, or no STL file)");
  }
}

/// Steps over a PLY file's values, as text or as bytes.
class PlyValues {
 public:
  PlyValues(std::string_view data, std::string format) : data_(data), format_(std::move(format)) {}

  /// The value as a count, or nothing at the file's end.
  std::optional<uint64_t> next(const std::string& type) {
    const bool is_text = format_ == "ascii";
    data_.remove_prefix(is_text ? std::min(data_.find_first_not_of(" \t\r\n"), data_.size()) : 0);
    const size_t size = is_text ? std::min(data_.find_first_of(" \t\r\n"), data_.size()) : size_of(type);
    if (data_.empty() || size > data_.size()) {
      return std::nullopt;
    }
    const std::string_view value = std::exchange(data_, data_.substr(size)).substr(0, size);
    return is_text ? static_cast<uint64_t>(std::abs(number_in(std::string(value), false).value_or(0)))
                   : whole_number(value, format_ == "binary_big_endian");
  }

 private:
  static size_t size_of(const std::string& type) {
    if (type.ends_with("char") || type.ends_with("8")) {
      return 1;
    }
    return type.ends_with("short") || type.ends_with("16") ? 2
                                                           : (type == "double" || type.ends_with("64") ? 8 : 4);
  }

  std::string_view data_;
  std::string format_;
};

void check_ply(std::string_view bytes, const std::string& file) {
  const size_t end = bytes.find('\n', bytes.find("end_header"));
  if (end == std::string::npos || lower_case(std::string(bytes.substr(0, 3))) != "ply") {
    throw InputError(file, "", R"(has no header from "ply" to "end_header"; it is cut short, or no PLY file)");
  }
  const TextLines header(bytes.substr(0, end), file, '\0');
  const auto is = [](const char* keyword) {
    return [keyword](const TextLine& line) { return line.words[0] == keyword && line.words.size() > 2; };
  };
  const auto format = std::ranges::find_if(header.lines, is("format"));
  PlyValues values(bytes.substr(end + 1), format == header.lines.end() ? "" : format->words[1]);
  for (auto element = std::ranges::find_if(header.lines, is("element")); element != header.lines.end();) {
    const auto next = std::find_if(element + 1, header.lines.end(), is("element"));
    const auto count =
        static_cast<int64_t>(header.numbers({element->number, {element->words[2]}}, 1, 1, "a count")[0]);
    for (int64_t item = 0; item < count && std::any_of(element, next, is("property")); ++item) {
      for (const TextLine& line : std::span(element, next)) {
        const bool is_list = line.words.size() == 5 && line.words[1] == "list";
        std::optional<uint64_t> value = is("property")(line) ? values.next(line.words[is_list ? 2 : 1]) : 0;
        for (uint64_t left = is_list ? value.value_or(0) : 0; left > 0 && value; --left) {
          value = values.next(line.words[3]);
        }
        if (!value) {
          throw InputError(
              file, "",
              fmt::format("ends at {} {} of {}; it is cut short", element->words[1], item + 1, count));
        }
      }
    }
    element = next;
  }
}

}  // namespace

std::string checked_mesh(std::string_view bytes, const std::string& file) {
  const std::string extension = extension_of(file);
  if (bytes.empty()) {
    throw InputError(file, "", "the file is empty");
  }
  if (extension == ".obj") {
    return checked_obj(TextLines(bytes, file, '#'));
  }
  if (extension == ".stl") {
    check_stl(bytes, file);
  } else if (extension == ".ply") {
    check_ply(bytes, file);
  } else {
    throw InputError(file, "", "a mesh's name must end in .obj, .ply or .stl");
  }
  return std::string(bytes);
}

}  // namespace throng
