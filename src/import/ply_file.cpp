// Stanford's PLY, as text or binary in either byte order.
#include <fmt/format.h>

#include <bit>
#include <map>

#include "base/json.hpp"
#include "base/problems.hpp"
#include "import/mesh_formats.hpp"
#include "import/text_lines.hpp"

namespace throng {
namespace {

struct PlyType {
  enum class Kind : uint8_t { whole, natural, real };
  Kind kind;
  size_t size;
};

struct PlyProperty {
  std::string name;
  PlyType type;
  std::optional<PlyType> length;  ///< of a list
};

struct PlyElement {
  std::string name;
  uint64_t count;
  std::vector<PlyProperty> properties;
};

class PlyReader {
 public:
  PlyReader(std::string_view bytes, const std::string& file)
      : rest_(without_byte_order_mark(bytes)), file_(file) {}

  MeshFile read() {
    read_header();
    std::ranges::for_each(elements_, [&](const PlyElement& element) { read_element(element); });
    if (rest_.find_first_not_of(std::string_view(" \t\r\n\x1A\0", 6)) != std::string::npos) {
      throw InputError(file_, "", "holds more than its header announces; a count or a property there is wrong");
    }
    return std::move(mesh_);
  }

 private:
  static constexpr std::string_view kSpace = " \t\r\n";

  [[noreturn]] void refuse_line(const std::string& cause) const {
    throw InputError(file_, fmt::format("line {}", line_), cause);
  }

  /// In lower case. Binary data may start with any byte, so exactly one line ending is taken.
  std::vector<std::string> next_header_line(char ending) {
    const size_t end = rest_.find(ending);
    if (end == std::string::npos) {
      throw InputError(file_, "",
                       R"(has no header from "ply" to "end_header"; it is cut short, or no PLY file)");
    }
    std::string line = lower_case(std::string(std::exchange(rest_, rest_.substr(end + 1)).substr(0, end)));
    std::erase(line, '\r');
    ++line_;
    return split_words(line);
  }

  void read_header() {
    const size_t first_end = std::min(rest_.find_first_of("\r\n"), rest_.size());
    const char ending =
        rest_.substr(first_end).starts_with('\r') && !rest_.substr(first_end).starts_with("\r\n") ? '\r' : '\n';
    if (next_header_line(ending) != std::vector<std::string>{"ply"}) {
      throw InputError(file_, "", R"(does not start with "ply"; it is no PLY file)");
    }
    for (std::vector<std::string> words; words.empty() || words[0] != "end_header";) {
      words = next_header_line(ending);
      if (words.size() > 1 && words[0] == "format") {
        format_ = words[1];
      } else if (!words.empty() && words[0] == "element") {
        const double count = words.size() == 3 ? number_in(words[2], false).value_or(-1) : -1;
        if (count < 0) {
          refuse_line("an element needs a name and a count");
        }
        elements_.push_back({words[1], static_cast<uint64_t>(count), {}});
      } else if (!words.empty() && words[0] == "property") {
        add_property(words);
      }
    }
    if (format_ != "ascii" && format_ != "binary_little_endian" && format_ != "binary_big_endian") {
      throw InputError(file_, "", "its format must be ascii, binary_little_endian or binary_big_endian");
    }
  }

  void add_property(const std::vector<std::string>& words) {
    const bool is_list = words.size() >= 5 && words[1] == "list";
    if (elements_.empty() || words.size() < 3) {
      refuse_line("a property needs an element before it, a type and a name");
    }
    elements_.back().properties.push_back({words[is_list ? 4 : 2], type_named(words[is_list ? 3 : 1]),
                                           is_list ? std::optional(type_named(words[2])) : std::nullopt});
  }

  [[nodiscard]] PlyType type_named(const std::string& name) const {
    using enum PlyType::Kind;
    static const std::map<std::string, PlyType> types = {
        {"char", {whole, 1}},  {"int8", {whole, 1}},     {"uchar", {natural, 1}},  {"uint8", {natural, 1}},
        {"short", {whole, 2}}, {"int16", {whole, 2}},    {"ushort", {natural, 2}}, {"uint16", {natural, 2}},
        {"int", {whole, 4}},   {"int32", {whole, 4}},    {"uint", {natural, 4}},   {"uint32", {natural, 4}},
        {"int64", {whole, 8}}, {"uint64", {natural, 8}}, {"float", {real, 4}},     {"float32", {real, 4}},
        {"double", {real, 8}}, {"float64", {real, 8}}};
    if (!types.contains(name)) {
      refuse_line(fmt::format("{} is no type of the PLY format", excerpt(name)));
    }
    return types.at(name);
  }

  [[noreturn]] void refuse_item(const char* cause) const {
    throw InputError(file_, fmt::format("{} {} of {}", element_->name, item_ + 1, element_->count), cause);
  }

  /// NaN for a word that is no number.
  double next_value(PlyType type) {
    const bool is_text = format_ == "ascii";
    rest_.remove_prefix(is_text ? std::min(rest_.find_first_not_of(kSpace), rest_.size()) : 0);
    const size_t size = is_text ? std::min(rest_.find_first_of(kSpace), rest_.size()) : type.size;
    if (rest_.empty() || size > rest_.size()) {
      refuse_item("the file ends here; it is cut short");
    }
    const std::string_view value = std::exchange(rest_, rest_.substr(size)).substr(0, size);
    if (is_text) {
      return number_in(std::string(value), true).value_or(NAN);
    }
    const bool big_endian = format_ == "binary_big_endian";
    if (type.kind == PlyType::Kind::whole) {
      return static_cast<double>(signed_in(value, big_endian));
    }
    const uint64_t bits = unsigned_in(value, big_endian);
    if (type.kind == PlyType::Kind::natural) {
      return static_cast<double>(bits);
    }
    return size == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : std::bit_cast<double>(bits);
  }

  int64_t next_whole_value(PlyType type) {
    const double value = next_value(type);
    if (value != std::floor(value) || std::abs(value) > 1e15) {
      refuse_item("a count or an index is no whole number");
    }
    return static_cast<int64_t>(value);
  }

  void read_list(const PlyProperty& property) {
    const bool holds_corners = (property.name == "vertex_indices" || property.name == "vertex_index") &&
                               (element_->name == "face" || element_->name == "tristrips");
    std::vector<int64_t> corners;
    for (int64_t left = next_whole_value(*property.length); left > 0; --left) {
      if (holds_corners) {
        corners.push_back(next_whole_value(property.type));
      } else {
        next_value(property.type);
      }
    }
    if (holds_corners && element_->name == "face") {
      mesh_.add_face(corners);
      return;
    }
    // In a strip each vertex makes a triangle with the two before it, facing the same way. −1 starts another.
    size_t length = 0;
    for (size_t at = 0; at < corners.size(); ++at) {
      length = corners[at] == -1 ? 0 : length + 1;
      if (length >= 3) {
        const size_t swap = (length + 1) % 2;
        mesh_.add_face(std::array{corners[at - 2 + swap], corners[at - 1 - swap], corners[at]});
      }
    }
  }

  void read_element(const PlyElement& element) {
    element_ = &element;
    const size_t faces = mesh_.faces.size();
    for (item_ = 0; item_ < element.count && !element.properties.empty(); ++item_) {
      glm::dvec3 vertex(NAN, NAN, 0);
      for (const PlyProperty& property : element.properties) {
        if (property.length) {
          read_list(property);
        } else if (const double value = next_value(property.type);
                   property.name == "x" || property.name == "y" || property.name == "z") {
          vertex[property.name[0] - 'x'] = value;
        }
      }
      if (element.name == "vertex") {
        mesh_.vertices.push_back(vertex);
      }
    }
    if (element.count > 0 && mesh_.faces.size() == faces && element.name != "vertex" &&
        element.name != "material" && element.name != "camera") {
      mesh_.notes.push_back(
          fmt::format("skipped {} elements {}; only faces make a mesh", element.count, excerpt(element.name)));
    }
  }

  std::string_view rest_;
  const std::string& file_;
  size_t line_ = 0;
  std::string format_;
  std::vector<PlyElement> elements_;
  const PlyElement* element_ = nullptr;
  uint64_t item_ = 0;
  MeshFile mesh_;
};

}  // namespace

MeshFile read_ply(std::string_view bytes, const std::string& file) { return PlyReader(bytes, file).read(); }

}  // namespace throng
