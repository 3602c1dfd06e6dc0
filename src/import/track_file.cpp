// Reads a trajectory file: its comments, its header and its rows.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <regex>
#include <set>
#include <span>

#include "base/json.hpp"
#include "base/problems.hpp"
#include "import/text_lines.hpp"
#include "import/track_columns.hpp"
#include "import/tracks.hpp"

namespace throng {
namespace {

struct TrackLine {
  size_t number;
  std::string_view text;  ///< without a comment's mark
  bool is_comment;
};

/// A blank stands for any run of blanks and tabs.
std::vector<std::string> track_cells(std::string_view line, char separator) {
  return separator == ' ' ? split_words(line.substr(0, line.find('#'))) : split_cells(line, separator);
}

char separator_of(std::string_view row) {
  row = row.substr(0, row.find(" #"));
  if (std::ranges::count(row, ';') >= 3) {
    return ';';
  }
  // Between blanks, commas are decimal.
  const std::vector<std::string> words = split_words(row);
  const bool has_commas = std::ranges::count(row, ',') >= 3 && (words.size() < 4 || words[0].ends_with(',') ||
                                                                std::ranges::count(words[0], ',') > 1);
  return has_commas ? ',' : ' ';
}

bool holds_position(const TrackLine& line) {
  return !line.is_comment &&
         std::ranges::count_if(track_cells(line.text, separator_of(line.text)),
                               [](const std::string& cell) { return number_in(cell, true).has_value(); }) >= 3;
}

/// Viswalk marks comments by an asterisk, and MATLAB by a per cent sign.
std::vector<TrackLine> track_lines(std::string_view text) {
  std::vector<TrackLine> lines;
  size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::string_view bare = without_blanks(line.substr(line.starts_with("\"#") ? 1 : 0));
    // In a spreadsheet's rows, #N/A is an error and no comment.
    const bool is_cell = bare.starts_with('#') && !bare.starts_with("# ") && separator_of(bare) != ' ' &&
                         holds_position({number, bare, false});
    if (bare.find_first_of("#*%") == 0 && !is_cell) {
      lines.push_back(
          {number, without_blanks(bare.substr(std::min(bare.find_first_not_of("#*%"), bare.size()))), true});
    } else if (bare.find_first_not_of(",; \t") != std::string::npos) {
      lines.push_back({number, line, false});
    }
  }
  return lines;
}

/// From "framerate: 25", "frame rate = 30000/1001" or "25 fps".
std::optional<double> rate_in(const std::string& prose) {
  static const std::string rate =
      R"((\d{1,9}(?:[.,]\d{1,17})?(?:e[-+]?\d{1,2})?)(?: ?/ ?(\d{1,9}(?:\.\d{1,9})?))?)";
  static const std::array patterns = {std::regex(R"(frame[ _-]?rate[^\d,;]{0,20})" + rate),
                                      std::regex(rate + " ?(?:fps|frames per second)"),
                                      std::regex(R"(\b(?:fps|frames per second)[ :=\t]{1,9})" + rate)};
  for (const std::regex& pattern : patterns) {
    if (std::smatch found; std::regex_search(prose, found, pattern)) {
      const double value = number_in(found[1], true).value_or(0) / number_in(found[2], false).value_or(1);
      return std::isfinite(value) ? std::optional(value) : std::nullopt;
    }
  }
  return std::nullopt;
}

/// From "x in cm" or else, if all agree, from "coordinates (in metres)" or "unit: mm".
std::optional<double> length_unit_in(const std::vector<std::string>& prose) {
  static const std::regex of_x(R"(\bx ?(?:[/\[(]|in )([a-z]+))");
  static const std::regex of_any(R"((?:\bin |\bunits?(?: ?[:=] ?| is | are ))([a-z]+)\b(?!/))");
  static const std::regex positions(R"(\bx\b|coordinate|position)");
  static const std::regex other_lengths(R"(height|^z\b|radius|diameter|width|size|axes|axis)");
  std::optional<double> unit;
  std::set<double> mentioned;
  for (const std::string& line : prose) {
    std::smatch found;
    if (std::regex_search(line, found, of_x) && metres_in(found[1])) {
      unit = metres_in(found[1]);
    } else if (std::regex_search(line, positions) || !std::regex_search(line, other_lengths)) {
      for (std::sregex_iterator each(line.begin(), line.end(), of_any), end; each != end; ++each) {
        if (const std::optional<double> metres = metres_in((*each)[1])) {
          mentioned.insert(*metres);
        }
      }
    }
  }
  return !unit && mentioned.size() == 1 ? std::optional(*mentioned.begin()) : unit;
}

class TrackReader {
 public:
  TrackReader(const std::string& text, const std::string& file)
      : file_(file), lines_(track_lines(without_byte_order_mark(text))) {}

  Tracks read() {
    const auto first_position = std::ranges::find_if(lines_, holds_position);
    if (first_position == lines_.end()) {
      throw InputError(file_, "", "has no positions: rows of id, frame or time, x and y");
    }
    separator_ = separator_of(first_position->text);
    const size_t body = read_header(first_position - lines_.begin());
    read_prose(body);
    const auto rows = std::span(lines_).subspan(body);
    choose_clock(rows);
    for (const TrackLine& line : rows) {
      read_line(line);
    }
    if (last_cells_ < std::min(cells_before_, columns_.needed() + 1)) {
      refuse(*last_row_, "is shorter than the line before it; the file seems to be cut short");
    }
    collect();
    return std::move(tracks_);
  }

 private:
  using enum TrackField;
  using Samples = std::map<double, glm::dvec2>;
  struct Person {
    Samples samples;
    std::vector<std::pair<double, glm::dvec2>> step_ends;
  };
  static constexpr size_t kLongestHeader = 4000;

  [[noreturn]] void refuse(const TrackLine& line, const std::string& cause) const {
    throw InputError(file_, fmt::format("line {}", line.number), cause);
  }

  /// The header is the last line before the positions that names their columns. Returns where the rows start.
  size_t read_header(size_t first_position) {
    constexpr size_t kMostLines = 200;
    const std::string_view row = lines_[first_position].text;
    for (size_t index = first_position; index-- > first_position - std::min(first_position, kMostLines);) {
      const TrackLine& line = lines_[index];
      const TrackColumns named(line.text.substr(0, kLongestHeader));
      // Between tabs a cell may be empty, or hold blanks.
      const bool has_tabs = separator_ == ' ' && split_cells(row, '\t').size() == named.size() &&
                            split_cells(line.text, '\t').size() == named.size();
      const size_t cells = track_cells(row, has_tabs ? '\t' : separator_).size();
      const std::vector<std::string> missing = named.missing();
      if (missing.empty() && (named.needed() <= cells || !line.is_comment)) {
        separator_ = has_tabs && !line.is_comment ? '\t' : separator_;
        columns_ = header_ = named;
        return index + 1;
      }
      const bool is_header = named.size() == cells && missing.size() <= (line.is_comment ? 1 : 3);
      if (is_header && !named.has_usual_order()) {
        refuse(line, fmt::format("no column is named {}", fmt::join(missing, " or ")));
      }
      if (!line.is_comment && (is_header || lower_case(split_words(line.text)[0]).ends_with("id"))) {
        return index + 1;
      }
    }
    return 0;
  }

  /// Comments, and whatever stands above the header.
  void read_prose(size_t body) {
    constexpr size_t kMostLines = 100;
    for (size_t index = 0; index < lines_.size() && prose_.size() < kMostLines; ++index) {
      if (lines_[index].is_comment || index < body) {
        prose_.push_back(lower_case(std::string(lines_[index].text.substr(0, 500))));
        tracks_.fps = tracks_.fps ? tracks_.fps : rate_in(prose_.back());
      }
    }
  }

  /// Frames at a stated rate are exact, where times may be rounded.
  void choose_clock(std::span<const TrackLine> rows) {
    clock_ = columns_[frame] && (tracks_.fps || !columns_[time]) ? frame : time;
    const auto has_whole_time = [&](const TrackLine& line) {
      const std::vector<std::string> cells = track_cells(line.text, separator_);
      return line.is_comment || columns_[time]->index >= cells.size() ||
             cells[columns_[time]->index].find_first_of(".,") == std::string::npos;
    };
    // Whole numbers beside a frame rate count frames, whatever their column is called.
    time_counts_frames_ = clock_ == time && tracks_.fps && std::ranges::all_of(rows, has_whole_time);
  }

  void read_line(const TrackLine& line) {
    if (!line.is_comment && read_row(line)) {
      return;
    }
    // Files that were joined repeat their headers.
    const TrackColumns named = line.text.find_first_of("xX") != std::string::npos
                                   ? TrackColumns(line.text.substr(0, kLongestHeader))
                                   : TrackColumns("");
    if (named.missing().empty() && named.needed() <= last_cells_ && named != header_) {
      refuse(line, "names other columns or units than the lines above it have");
    }
    if (line.is_comment || (named.missing().empty() && named == header_) ||
        (people_.empty() && columns_.take_units(track_cells(line.text, separator_)))) {
      return;
    }
    refuse(line, fmt::format("expected id, {}, x and y, found {}", clock_ == frame ? "frame" : "time",
                             excerpt(std::string(without_blanks(line.text)))));
  }

  /// Returns whether the line is one.
  bool read_row(const TrackLine& line) {
    const std::vector<std::string> cells = track_cells(line.text, separator_);
    if (cells.size() < columns_.needed()) {
      return false;
    }
    const auto value = [&](TrackField field) {
      return columns_[field] ? number_in(cells[columns_[field]->index], true) : std::nullopt;
    };
    const std::string& name = cells[columns_[id]->index];
    const std::optional<double> number = value(id);
    const std::optional<double> when = value(clock_);
    const std::optional<double> east = value(x);
    const std::optional<double> north = value(y);
    if (!when || !east || !north || name.empty()) {
      return false;
    }
    if (separator_ == ',' && cells.size() > columns_.size() && header_.size() > 0 && !cells.back().empty()) {
      refuse(line,
             fmt::format("has {} cells under a header of {} (decimal commas need semicolons between cells)",
                         cells.size(), columns_.size()));
    }
    // Such a row is a total or a spreadsheet's error.
    if (!people_.empty() && people_.begin()->first.second.empty() != number.has_value()) {
      refuse(line, fmt::format("ids must be all numbers or all names, but here is {}", excerpt(name)));
    }
    if (header_.size() == 0 && tracks_.fps && *when != std::floor(*when)) {
      refuse(line, fmt::format(
                       R"(frame {} is no whole number; for times, add a header such as "# id time/s x/m y/m")",
                       *when));
    }
    Person& person = people_[{number.value_or(0), number ? "" : name}];
    if (!person.samples.emplace(*when, glm::dvec2(*east, *north)).second) {
      refuse(line,
             fmt::format("person {} is {} {} twice", name, clock_ == frame ? "in frame" : "at time", *when));
    }
    if (clock_ == time && value(end_time) && value(end_x) && value(end_y)) {
      person.step_ends.emplace_back(*value(end_time), glm::dvec2(*value(end_x), *value(end_y)));
    }
    cells_before_ = std::exchange(last_cells_, cells.size());
    last_row_ = &line;
    return true;
  }

  void take_units() {
    const TrackColumn& east = *columns_[x];
    if (const std::string& north = columns_[y]->unit;
        !east.unit.empty() && !north.empty() && metres_in(east.unit) != metres_in(north)) {
      throw InputError(file_, "", fmt::format("x is in {}, but y in {}", east.unit, north));
    }
    tracks_.metres = east.unit.empty() ? length_unit_in(prose_) : metres_in(east.unit);
    if (east.unit.empty() && !tracks_.metres &&
        (columns_[id]->name == "pedestrianid" || east.name == "coordcentx")) {
      tracks_.metres = 1;  // Vadere and Viswalk have no other
    }
    const TrackColumn& clock = *columns_[clock_];
    if (const std::optional<double> seconds = seconds_in(clock.unit)) {
      tracks_.ticks_per_second = 1 / *seconds;
    } else if (clock_ == time && !clock.unit.starts_with("frame")) {
      if (!clock.unit.empty() || clock.name == "timestamp") {
        throw InputError(file_, "",
                         fmt::format("the header must give {} a unit, such as {}/s or {}/ms", clock.name,
                                     clock.name, clock.name));
      }
      tracks_.ticks_per_second = time_counts_frames_ ? std::nullopt : std::optional(1.0);
    }
  }

  void collect() {
    if (people_.empty()) {
      throw InputError(file_, "", "has no positions");
    }
    take_units();
    double first = HUGE_VAL;
    for (auto& [name, person] : people_) {
      // A step's end counts unless the next step has started by then.
      for (const auto& [when, point] : person.step_ends) {
        const auto next = person.samples.lower_bound(when);
        if (next == person.samples.end() ||
            (next != person.samples.begin() && std::prev(next)->second != point)) {
          person.samples.emplace(when, point);
        }
      }
      first = std::min(first, person.samples.begin()->first);
    }
    for (const auto& [name, person] : people_) {
      Track& track = tracks_.people.emplace_back();
      for (const auto& [when, point] : person.samples) {
        track.frames.push_back(when - first);
        track.points.push_back(point);
      }
    }
  }

  const std::string& file_;
  std::vector<TrackLine> lines_;
  std::vector<std::string> prose_;
  char separator_ = ' ';
  TrackColumns header_{""};  ///< as written; it names nothing if the file has none
  TrackColumns columns_;
  TrackField clock_ = frame;
  bool time_counts_frames_ = false;
  std::map<std::pair<double, std::string>, Person> people_;  ///< by number, or else by name
  const TrackLine* last_row_ = nullptr;
  size_t last_cells_ = 0;
  size_t cells_before_ = 0;
  Tracks tracks_;
};

}  // namespace

Tracks read_tracks(const std::string& text, const std::string& file) {
  if (text.find('\0') != std::string::npos) {
    throw InputError(file, "", "is not UTF-8 text");
  }
  if (without_byte_order_mark(text).find_first_not_of(" \t\r\n") == std::string::npos) {
    throw InputError(file, "", "the file is empty");
  }
  return TrackReader(text, file).read();
}

}  // namespace throng
