// What the header of a trajectory file says about its columns.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace throng {

/// The last three are Vadere's, whose rows are footsteps.
enum class TrackField : uint8_t { id, frame, time, x, y, end_time, end_x, end_y };

/// Where one field stands in a row, and how the header names it.
struct TrackColumn {
  size_t index;
  std::string name;
  std::string unit;  ///< in lower case, or empty

  bool operator==(const TrackColumn&) const = default;
};

/// Finds each TrackField among a header's names, which differ from program to program.
class TrackColumns {
 public:
  /// Id, frame, x and y, as a file without a header has them.
  TrackColumns();
  /// From the names in a line, which need not be a header.
  explicit TrackColumns(std::string_view line);

  [[nodiscard]] const std::optional<TrackColumn>& operator[](TrackField field) const {
    return columns_[static_cast<size_t>(field)];
  }
  bool operator==(const TrackColumns&) const = default;

  /// Of an id, a frame or time, x and y.
  [[nodiscard]] std::vector<std::string> missing() const;
  /// Whether those that it has stand where they would without a header.
  [[nodiscard]] bool has_usual_order() const;
  /// The cells that a row needs.
  [[nodiscard]] size_t needed() const;
  /// The cells in the header, known or not.
  [[nodiscard]] size_t size() const { return size_; }

  /// From a row below the names, as Pathfinder writes one. Returns whether it is such a row.
  bool take_units(const std::vector<std::string>& cells);

 private:
  void match(const std::vector<std::string>& cells);

  std::array<std::optional<TrackColumn>, 8> columns_;
  size_t size_ = 4;
};

/// The metres or seconds in a unit, by its symbol or name.
std::optional<double> metres_in(const std::string& unit);
std::optional<double> seconds_in(const std::string& unit);

}  // namespace throng
