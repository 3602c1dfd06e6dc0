// The shape of a link: its straight flights, and the rows of one that is seating.
#pragma once

#include <array>
#include <vector>

#include "geometry/chains.hpp"
#include "scenario/levels.hpp"

namespace throng {

/// A line across a link. Left and right are those of someone who goes from `from` to `to`.
struct Nosing {
  glm::dvec2 left;
  glm::dvec2 right;
  double height = 0;  ///< m

  [[nodiscard]] glm::dvec2 middle() const { return (left + right) / 2.0; }
  [[nodiscard]] double width() const { return glm::distance(left, right); }
  /// How far ahead of the line the point lies, in m.
  [[nodiscard]] double lead_of(glm::dvec2 point) const { return Strip{left, right, 0, 0}.coordinates(point).y; }
};

/// A convex quadrilateral that rises evenly from one line to the other, as a Slope does.
struct Flight {
  Nosing from;
  Nosing to;

  [[nodiscard]] double length() const { return glm::distance(from.middle(), to.middle()); }
  [[nodiscard]] double area() const { return length() * (from.width() + to.width()) / 2; }
  [[nodiscard]] double height_at(glm::dvec2 point) const;
  /// The line on which it has made this share of its rise.
  [[nodiscard]] Nosing nosing_at(double share) const;
  [[nodiscard]] Polygon outline() const { return {{from.left, from.right, to.right, to.left, from.left}}; }
  /// The part that lies between two heights.
  [[nodiscard]] Area between(double lowest, double highest) const;
};

/// Through these lines, of two points each. Throws std::invalid_argument if nobody could walk it.
std::vector<Flight> flights_through(const std::vector<Chain>& lines, double first_height, double last_height,
                                    LinkKind kind);

/// The rise over the length, along the middle. It is negative if `to` is the lower end.
double gradient_of(const std::vector<Flight>& flights);

/// Throws std::invalid_argument if so many do not fit into the car.
uint32_t capacity_of(const Lift& lift, const Flight& car);

/// Rows of seats on a flight, which face its lower end.
struct Seating {
  Seating() = default;
  /// Throws std::invalid_argument if no seat fits.
  Seating(const Flight& flight, const Seats& given);

  uint32_t rows = 0;
  Area benches;                                 ///< what the seats themselves cover
  std::vector<glm::dvec2> seats;                ///< where each spectator stands up
  std::array<std::vector<Nosing>, 2> gangways;  ///< where they meet `from` and `to`
};

}  // namespace throng
