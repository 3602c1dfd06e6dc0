// Splits a text into WKT geometries. GEOS reads the straight ones, and GDAL those with arcs.
#include <fmt/format.h>

#include <regex>

#include "import/ogr.hpp"
#include "import/plan_formats.hpp"

namespace throng {
namespace {

constexpr std::array kCurvedWktTypes = {"circularstring", "compoundcurve", "curvepolygon", "multicurve",
                                        "multisurface"};

/// The type as which GEOS reads it, or nothing. Facets are written just as polygons are.
std::string straight_wkt_type(const std::string& type) {
  constexpr std::array kPlain = {"point",      "linestring",      "linearring",  "polygon",
                                 "multipoint", "multilinestring", "multipolygon"};
  if (type == "triangle") {
    return "polygon";
  }
  if (type == "tin" || type == "polyhedralsurface") {
    return "multipolygon";
  }
  return std::ranges::count(kPlain, type) > 0 ? type : "";
}

class WktReader {
 public:
  explicit WktReader(std::string_view text) : rest_(text) {}

  Drawing read() {
    read_geometries(0);
    if (!curved_lines_.empty()) {
      read_curves();
    }
    if (drawing_.layers.empty() && !first_fault_.empty()) {
      throw std::invalid_argument(first_fault_);
    }
    note_unreadable(unreadable_, drawing_);
    if (!stray_.empty()) {
      drawing_.notes.push_back("skipped text that is no geometry, first " + stray_);
    }
    return std::move(drawing_);
  }

 private:
  static constexpr std::string_view kSeparators = " \t\r\n\f\x1A,;\"'";

  std::string_view take(size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    line_ += std::ranges::count(taken, '\n');
    return taken;
  }

  void skip(std::string_view letters) { take(rest_.find_first_not_of(letters)); }

  /// In lower case.
  [[nodiscard]] std::string next_word() const {
    const auto is_letter = [](unsigned char letter) { return std::isalpha(letter) != 0; };
    return lower_case({rest_.begin(), std::ranges::find_if_not(rest_, is_letter)});
  }

  /// Up to the text's end, or to the bracket that closes a collection.
  void read_geometries(int depth) {
    for (skip(kSeparators); !rest_.empty(); skip(kSeparators)) {
      if (rest_.front() == ')') {
        if (depth == 0) {
          throw std::invalid_argument(fmt::format("line {}: a bracket closes that was never opened", line_));
        }
        take(1);
        return;
      }
      if (next_word() == "srid") {
        read_srid();
      } else {
        read_geometry(depth);
      }
    }
    if (depth > 0) {
      throw std::invalid_argument("ends inside a GEOMETRYCOLLECTION; it seems to be cut short");
    }
  }

  void read_srid() {
    take(4);
    skip(" \t=");
    const std::string number(take(rest_.find_first_not_of("-0123456789")));
    if (number.empty() || number == "0" || number.starts_with('-')) {
      return;  // PostGIS's ways to say that there is none
    }
    // PostGIS holds Esri's systems under their own numbers, which lie beyond EPSG's.
    const bool is_esri = number != "900913" && (number.size() > 5 || (number.size() == 5 && number > "37"));
    const std::string code = (is_esri ? "ESRI:" : "EPSG:") + number;
    if (!drawing_.coordinate_system.empty() && drawing_.coordinate_system != code) {
      throw std::invalid_argument(fmt::format("line {}: is in {}, but the geometries before it are in {}",
                                              line_, code, drawing_.coordinate_system));
    }
    drawing_.coordinate_system = code;
  }

  void read_geometry(int depth) {
    const size_t line = line_;
    std::string type = next_word();
    if (type.empty() && rest_.front() != '(') {
      note_stray(take(rest_.find_first_of(" \t\r\n,;\"'()")), line);
      return;
    }
    const std::string_view spelling = take(type.size());
    skip(" \t\r\n");
    // Z and M may stand apart or, as QGIS writes them, be joined to the type.
    if (const std::string word = next_word(); word == "z" || word == "m" || word == "zm") {
      type += word;
      take(word.size());
      skip(" \t\r\n");
    }
    const size_t type_end = std::min(type.find_last_not_of("zm") + 1, type.size());
    const std::string dimensions = type.substr(type_end);
    type.resize(type_end);
    if (next_word() == "empty") {
      take(5);
    } else if (!rest_.starts_with('(')) {
      note_stray(spelling, line);
    } else if (type == "geometrycollection" || type == "geomcollection") {
      take(1);
      read_geometries(deeper(depth));
    } else if (std::ranges::count(kCurvedWktTypes, type) > 0) {
      add_curve(fmt::format("{} {} {}", type, dimensions, take_brackets(depth)), line);
    } else if (const std::string straight = straight_wkt_type(type); !straight.empty()) {
      read_straight(fmt::format("{} {} {}", straight, dimensions, take_brackets(depth)), line);
    } else {
      take_brackets(depth);
      note_fault(line, fmt::format("{} is no type of geometry", excerpt(std::string(spelling))));
    }
  }

  static int deeper(int depth) {
    if (depth >= 32) {
      throw std::invalid_argument("nested more than 32 levels deep");
    }
    return depth + 1;
  }

  std::string_view take_brackets(int outer_depth) {
    int depth = outer_depth;
    for (size_t at = 0; at < rest_.size(); ++at) {
      if (rest_[at] == '(') {
        depth = deeper(depth);
      } else if (rest_[at] == ')' && --depth == outer_depth) {
        return take(at + 1);
      }
    }
    throw std::invalid_argument(
        fmt::format("line {}: a bracket is never closed; the text seems to be cut short", line_));
  }

  void read_straight(const std::string& text, size_t line) {
    try {
      Figures figures = read_wkt(text);
      drawing_.layers[""].append(std::move(figures));
    } catch (const std::invalid_argument& error) {
      note_fault(line, error.what());
    }
  }

  /// As a row of CSV, for one run of GDAL on them all.
  void add_curve(std::string text, size_t line) {
    static const std::regex joined_dimensions("(string|curve|polygon)([zm])", std::regex::icase);
    std::ranges::replace_if(
        text, [](char letter) { return letter == '\n' || letter == '\r' || letter == '"'; }, ' ');
    curves_ +=
        fmt::format("{},\"{}\"\n", curved_lines_.size(), std::regex_replace(text, joined_dimensions, "$1 $2"));
    curved_lines_.push_back(line);
  }

  void read_curves() {
    OgrResult result =
        read_with_ogr(curves_, ".csv", {"-nlt", "CONVERT_TO_LINEAR", "--config", "OGR_ARC_STEPSIZE", "2"});
    for (size_t index = 0; index < curved_lines_.size(); ++index) {
      if (result.figures.contains(index)) {
        drawing_.layers[""].append(std::move(result.figures[index]));
      } else {
        note_fault(curved_lines_[index], "GDAL cannot read it");
      }
    }
    drawing_.notes = std::move(result.warnings);
  }

  void note_fault(size_t line, const std::string& cause) {
    unreadable_.push_back(fmt::format("the geometry in line {}: {}", line, cause));
    if (first_fault_.empty()) {
      first_fault_ = fmt::format("line {}: {}", line, cause);
    }
  }

  void note_stray(std::string_view word, size_t line) {
    if (stray_.empty()) {
      stray_ = fmt::format("{} in line {}", excerpt(std::string(word)), line);
    }
  }

  std::string_view rest_;
  size_t line_ = 1;
  Drawing drawing_;
  std::string curves_ = "Layer,WKT\n";
  std::vector<size_t> curved_lines_;
  std::vector<std::string> unreadable_;
  std::string first_fault_;
  std::string stray_;
};

}  // namespace

Drawing read_wkt_drawing(std::string_view text) {
  if (text.find('\0') != std::string::npos) {
    throw std::invalid_argument("is not UTF-8 text");
  }
  return WktReader(without_byte_order_mark(text)).read();
}

}  // namespace throng
