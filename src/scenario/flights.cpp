#include "scenario/flights.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/trigonometric.hpp>
#include <stdexcept>

namespace throng {
namespace {

void check_slope(double rise, double length, LinkKind kind) {
  constexpr std::array kSteepest = {55.0, 30.0, 50.0, 45.0};  // degrees, by kind
  constexpr std::array kNames = {"a stair", "a ramp", "an escalator", "seating"};
  const auto index = static_cast<size_t>(kind);
  if (const double angle = glm::degrees(std::atan2(rise, length)); angle > kSteepest[index] + 1e-6) {
    throw std::invalid_argument(
        fmt::format("rises {:.3g} m in {:.3g} m, a slope of {:.0f}°, but the limit for {} is {}°", rise, length,
                    angle, kNames[index], kSteepest[index]));
  }
  if (kind == LinkKind::stair && rise < 0.02) {
    throw std::invalid_argument("is a stair between equal elevations; a link on the level is a ramp");
  }
}

void check_shape(const Flight& flight) {
  constexpr double kSlack = 1e-3;    // m; winders may share their inner end
  constexpr double kShortest = 0.1;  // m
  if (flight.length() < kShortest) {
    throw std::invalid_argument(fmt::format("has two lines whose middles lie under {} m apart", kShortest));
  }
  const double ahead = std::min(flight.from.lead_of(flight.to.left), flight.from.lead_of(flight.to.right));
  const double behind = std::max(flight.to.lead_of(flight.from.left), flight.to.lead_of(flight.from.right));
  if (ahead < -kSlack || behind > kSlack || flight.from.lead_of(flight.to.middle()) < kShortest / 2 ||
      flight.to.lead_of(flight.from.middle()) > -kShortest / 2) {
    throw std::invalid_argument(
        "has two lines that do not face each other; if it turns, give lines across it in `via`");
  }
}

/// The gangways and the blocks of seats along one line across the seating.
struct RowLayout {
  Nosing line;
  double gangway;  ///< m
  uint32_t blocks;

  [[nodiscard]] double block_length() const { return (line.width() - (blocks + 1) * gangway) / blocks; }
  /// So far into a block. Its gangway lies just before it.
  [[nodiscard]] glm::dvec2 at(uint32_t block, double along) const {
    return glm::mix(line.left, line.right,
                    (gangway + block * (gangway + block_length()) + along) / line.width());
  }
};

}  // namespace

double Flight::height_at(glm::dvec2 point) const {
  const double gone = from.lead_of(point);
  return glm::mix(from.height, to.height,
                  std::clamp(gone / std::max(gone - to.lead_of(point), 1e-9), 0.0, 1.0));
}

Nosing Flight::nosing_at(double share) const {
  const auto on_side = [&](glm::dvec2 first, glm::dvec2 last) {
    const double towards = share * -to.lead_of(first);
    const double whole = towards + (1 - share) * from.lead_of(last);
    return glm::mix(first, last, whole > 1e-9 ? std::clamp(towards / whole, 0.0, 1.0) : share);
  };
  return {on_side(from.left, to.left), on_side(from.right, to.right), glm::mix(from.height, to.height, share)};
}

Area Flight::between(double lowest, double highest) const {
  const double rise = to.height - from.height;
  if (rise == 0) {
    return from.height > lowest && from.height < highest ? Area{outline()} : Area();
  }
  const auto share_at = [&](double height) { return std::clamp((height - from.height) / rise, 0.0, 1.0); };
  const auto [first, last] = std::minmax({share_at(lowest), share_at(highest)});
  return last - first > 1e-6 ? Area{Flight{nosing_at(first), nosing_at(last)}.outline()} : Area();
}

std::vector<Flight> flights_through(const std::vector<Chain>& lines, double first_height, double last_height,
                                    LinkKind kind) {
  std::vector<Nosing> nosings;
  std::ranges::for_each(lines, [&](const Chain& line) { nosings.push_back({line[0], line[1]}); });
  std::vector<double> gone = {0};
  double walked = 0;  // round a turn, people keep to the outer third, where the treads are deeper
  for (size_t index = 0; index < nosings.size(); ++index) {
    Nosing& own = nosings[index];
    if (index == 0 ? own.lead_of(nosings[1].middle()) < 0 : own.lead_of(nosings[index - 1].middle()) > 0) {
      std::swap(own.left, own.right);
    }
    if (index > 0) {
      check_shape({nosings[index - 1], own});
      gone.push_back(gone.back() + glm::distance(nosings[index - 1].middle(), own.middle()));
      const auto length_at = [&](double share) {
        return glm::distance(glm::mix(nosings[index - 1].left, nosings[index - 1].right, share),
                             glm::mix(own.left, own.right, share));
      };
      walked += std::max(length_at(1.0 / 3), length_at(2.0 / 3));
    }
  }
  check_slope(std::abs(last_height - first_height), walked, kind);

  std::vector<Flight> flights;
  for (size_t index = 0; index < nosings.size(); ++index) {
    nosings[index].height = glm::mix(first_height, last_height, gone[index] / gone.back());
    if (index > 0) {
      flights.push_back({nosings[index - 1], nosings[index]});
    }
  }
  return flights;
}

double gradient_of(const std::vector<Flight>& flights) {
  return (flights.front().to.height - flights.front().from.height) / flights.front().length();
}

uint32_t capacity_of(const Lift& lift, const Flight& car) {
  const double area = car.area();
  const auto at_density = [&](double density, double slack) {
    return static_cast<uint32_t>(std::min(density * area + slack, 1e6));
  };
  const uint32_t most = at_density(5, 0.5);
  if (std::min({car.length(), car.from.width(), car.to.width()}) < 0.75) {
    throw std::invalid_argument("needs a car of at least 0.75 × 0.75 m");
  }
  if (lift.capacity.value_or(0) > most) {
    throw std::invalid_argument(fmt::format("has a capacity of {}, but its car of {:.3g} m² holds at most {}",
                                            lift.capacity.value_or(0), area, most));
  }
  return lift.capacity.value_or(4 * at_density(5, 1e-6) / 5);
}

Seating::Seating(const Flight& flight, const Seats& given) {
  constexpr double kSlack = 1e-6;
  constexpr double kMostSeats = 2e5;
  const double depth = std::min({flight.from.lead_of(flight.to.left), flight.from.lead_of(flight.to.right),
                                 -flight.to.lead_of(flight.from.left), -flight.to.lead_of(flight.from.right)});
  const double widest = std::max(flight.from.width(), flight.to.width());
  if (depth / given.row_depth * widest / given.seat_width > kMostSeats) {
    throw std::invalid_argument(
        fmt::format("has room for over {} seats, which is the limit for one link", kMostSeats));
  }
  rows = static_cast<uint32_t>(std::max(depth / given.row_depth + kSlack, 0.0));
  const auto blocks = static_cast<uint32_t>(
      std::max(std::ceil((widest - given.gangway_width) /
                         ((given.in_a_row + 0.999) * given.seat_width + given.gangway_width)),
               1.0));

  // From the lower end, so that the clearway lies before each bench.
  const bool rises = flight.to.height >= flight.from.height;
  const auto layout_at = [&](double row) {
    const double share = rises ? row / rows : 1 - row / rows;
    return RowLayout{{glm::mix(flight.from.left, flight.to.left, share),
                      glm::mix(flight.from.right, flight.to.right, share)},
                     given.gangway_width,
                     blocks};
  };
  if (rows == 0 ||
      std::min(layout_at(0).block_length(), layout_at(rows).block_length()) < given.seat_width - kSlack) {
    throw std::invalid_argument(
        fmt::format("is {:.3g} m deep and {:.3g} m wide, which leaves no room for a seat between its gangways",
                    depth, std::min(flight.from.width(), flight.to.width())));
  }
  const double clear = given.clearway * rows / depth;  // of a row
  for (uint32_t row = 0; row < rows; ++row) {
    const RowLayout feet = layout_at(row + clear / 2);
    const RowLayout front = layout_at(row + clear);
    const RowLayout back = layout_at(row + 1);
    const auto in_block = static_cast<uint32_t>(feet.block_length() / given.seat_width + kSlack);
    for (uint32_t block = 0; block < blocks; ++block) {
      benches.push_back({{front.at(block, 0), front.at(block, front.block_length()),
                          back.at(block, back.block_length()), back.at(block, 0), front.at(block, 0)}});
      for (uint32_t seat = 0; seat < in_block; ++seat) {
        seats.push_back(feet.at(block, (seat + 0.5) / in_block * feet.block_length()));
      }
    }
  }
  for (size_t end = 0; end < 2; ++end) {
    const RowLayout layout{end == 0 ? flight.from : flight.to, given.gangway_width, blocks};
    for (uint32_t block = 0; block <= blocks; ++block) {
      gangways[end].push_back(
          {layout.at(block, -given.gangway_width), layout.at(block, 0), layout.line.height});
    }
  }
}

}  // namespace throng
