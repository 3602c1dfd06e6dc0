#include "import/track_columns.hpp"

#include <algorithm>
#include <map>
#include <regex>

#include "import/text_lines.hpp"

namespace throng {
namespace {

/// By field, the surest first. They are those of PeTrack, JuPedSim, Vadere, Viswalk, Pathfinder and crowd:it.
const std::array<std::vector<std::string>, 8>& track_field_names() {
  static const std::array<std::vector<std::string>, 8> names = {{
      {"id", "pedestrianid", "pedid", "personid", "persid", "agentid", "trackid", "objectid", "occupantid",
       "pid", "ped", "pedestrian", "person", "agent", "track", "particle", "no", "nr"},
      {"frame", "fr", "frames", "frameid", "framenumber", "frameno", "framenr", "frameindex", "timestep"},
      {"time", "t", "simtime", "simsec", "seconds", "timestamp"},
      {"x", "posx", "xpos", "positionx", "xposition", "xcoord", "xcoordinate", "startx", "coordcentx"},
      {"y", "posy", "ypos", "positiony", "yposition", "ycoord", "ycoordinate", "starty", "coordcenty"},
      {"endtime"},
      {"endx"},
      {"endy"},
  }};
  return names;
}

/// "Pos X [mm]", "x/mm", "x in mm" and "x_mm" give a name of letters alone, and the unit.
std::pair<std::string, std::string> track_name_and_unit(const std::string& cell) {
  static const std::regex processor(R"(-pid\d+$)");  // Vadere adds which one made the column
  static const std::regex with_unit(R"((.*?) *(?:[/\[(]| in ) *(?:in )?([^\])]*?) *[\])]?)");
  std::string name = std::regex_replace(lower_case(cell.substr(0, 60)), processor, "");
  if (const size_t bracket = name.find("（");
      bracket != std::string::npos) {  // as East Asian keyboards type it
    name = name.substr(0, bracket) + "/" + name.substr(bracket + 3, name.find("）") - bracket - 3);
  }
  std::string unit;
  const std::string suffix = name.find('_') == std::string::npos ? "" : name.substr(name.rfind('_') + 1);
  if (std::smatch parts; std::regex_match(name, parts, with_unit)) {
    unit = parts[2];
    name = parts[1].str();
  } else if (metres_in(suffix) || seconds_in(suffix) || suffix == "px") {
    unit = suffix;
    name.resize(name.size() - suffix.size());
  }
  std::erase_if(name,
                [](char letter) { return std::string_view(" _-.\"'").find(letter) != std::string::npos; });
  return {name, unit};
}

/// At blanks, but a unit stays with its name.
std::vector<std::string> header_words(std::string_view line) {
  std::vector<std::string> cells;
  bool awaits_unit = false;
  for (const std::string& word : split_words(line)) {
    if (!cells.empty() && (awaits_unit || word == "in" || word.find_first_of("/[(") == 0)) {
      cells.back() += " " + word;
    } else {
      cells.push_back(word);
    }
    awaits_unit = word == "in" || word == "(in" || word == "[in" || word.ends_with('/');
  }
  return cells;
}

}  // namespace

TrackColumns::TrackColumns() { match({"id", "frame", "x", "y"}); }

TrackColumns::TrackColumns(std::string_view line) {
  // A label such as "columns:" or Viswalk's "$PEDESTRIAN:" may come first.
  if (const size_t colon = line.find(':'); colon < line.find_first_of(",;\t")) {
    line.remove_prefix(colon + 1);
  }
  match(header_words(line));
  for (const char separator : {',', ';', '\t', '|'}) {
    TrackColumns other = *this;
    other.match(split_cells(line, separator));
    if (other.missing().size() < missing().size() ||
        (other.missing().size() == missing().size() && other.size() > 3 &&
         (separator != '\t' || line.find("\t\t") == std::string::npos))) {
      *this = other;
    }
  }
}

void TrackColumns::match(const std::vector<std::string>& cells) {
  std::vector<std::pair<std::string, std::string>> named;
  std::ranges::transform(cells, std::back_inserter(named), track_name_and_unit);
  size_ = cells.size();
  columns_ = {};
  for (size_t field = 0; field < columns_.size(); ++field) {
    for (const std::string& name : track_field_names()[field]) {
      const auto found = std::ranges::find(named, name, [](const auto& cell) { return cell.first; });
      if (found != named.end() && !columns_[field]) {
        columns_[field] = {static_cast<size_t>(found - named.begin()), name, found->second};
      }
    }
  }
}

std::vector<std::string> TrackColumns::missing() const {
  using enum TrackField;
  std::vector<std::string> names;
  for (const auto& [name, is_there] : {std::pair{"id", (*this)[id].has_value()},
                                       {"frame or time", (*this)[frame] || (*this)[time]},
                                       {"x", (*this)[x].has_value()},
                                       {"y", (*this)[y].has_value()}}) {
    if (!is_there) {
      names.emplace_back(name);
    }
  }
  return names;
}

bool TrackColumns::has_usual_order() const {
  const TrackColumns usual;
  for (size_t field = 0; field < columns_.size(); ++field) {
    if (columns_[field] && (!usual.columns_[field] || usual.columns_[field]->index != columns_[field]->index)) {
      return false;
    }
  }
  return true;
}

size_t TrackColumns::needed() const {
  size_t cells = 0;
  for (const auto& column : columns_) {
    cells = std::max(cells, column ? column->index + 1 : 0);
  }
  return cells;
}

bool TrackColumns::take_units(const std::vector<std::string>& cells) {
  const auto unit_under = [&](const TrackColumn& column) {
    std::string unit = column.index < cells.size() ? lower_case(cells[column.index]) : "";
    std::erase_if(unit, [](char letter) { return std::string_view("[]()").find(letter) != std::string::npos; });
    return unit;
  };
  if (!metres_in(unit_under(*(*this)[TrackField::x]))) {
    return false;
  }
  for (auto& column : columns_) {
    if (column) {
      column->unit = unit_under(*column);
    }
  }
  return true;
}

std::optional<double> metres_in(const std::string& unit) {
  static const std::regex metric("(|centi|milli|kilo)met(?:er|re)s?");
  static const std::map<std::string, double> units = {{"m", 1},         {"cm", 0.01},     {"mm", 0.001},
                                                      {"dm", 0.1},      {"km", 1000},     {"ft", 0.3048},
                                                      {"feet", 0.3048}, {"inch", 0.0254}, {"inches", 0.0254}};
  std::smatch prefix;
  const auto found = units.find(
      unit.size() < 20 && std::regex_match(unit, prefix, metric) ? prefix.str(1).substr(0, 1) + "m" : unit);
  return found == units.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> seconds_in(const std::string& unit) {
  static const std::map<std::string, double> units = {
      {"s", 1},       {"sec", 1},   {"secs", 1},    {"second", 1},
      {"seconds", 1}, {"ms", 1e-3}, {"msec", 1e-3}, {"milliseconds", 1e-3},
      {"us", 1e-6},   {"µs", 1e-6}, {"ns", 1e-9},   {"min", 60},
      {"minutes", 60}};
  const auto found = units.find(unit);
  return found == units.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace throng
