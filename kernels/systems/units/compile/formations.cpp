#include "kernels/systems/units/compile/formations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "geometry/chains.hpp"

namespace throng {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

/// A place, in spacings. Places with the same `file` stand behind each other.
struct Cell {
  int64_t file;
  glm::dvec2 at;
};
/// One rank, in the order of its files.
using Cells = std::vector<Cell>;

void add_files(std::vector<Cells>& ranks, int64_t first, int64_t end) {
  for (int64_t file = first; file < end; ++file) {
    ranks.back().push_back({file, {-static_cast<double>(ranks.size()), file}});
  }
}

/// Each rank is `widens` files wider than the one before it, up to `files`.
std::vector<Cells> rows_of(uint32_t count, uint32_t first, uint32_t widens, uint32_t files) {
  std::vector<Cells> ranks;
  for (int64_t placed = 0, width = first; placed < count; width += width + widens <= files ? widens : 0) {
    ranks.emplace_back();
    add_files(ranks, -width / 2, width - width / 2);
    placed += width;
  }
  return ranks;
}

/// Calls `visit(rank, first file, end)` for each run of lattice points in the outline, from its front
/// backwards.
template <class Visit>
void scan(const Chain& outline, double scale, Visit&& visit) {
  const Extent extent = Extent::of(outline);
  const double middle = (extent.low.x + extent.high.x) / 2;
  for (int64_t rank = 0; static_cast<double>(rank) + 0.5 < scale * (extent.high.y - extent.low.y); ++rank) {
    const double y = extent.high.y - (static_cast<double>(rank) + 0.5) / scale;
    std::vector<double> lefts;
    for (size_t corner = 0; corner < outline.size(); ++corner) {
      const glm::dvec2 a = outline[corner];
      const glm::dvec2 b = outline[(corner + 1) % outline.size()];
      if ((a.y > y) != (b.y > y)) {
        lefts.push_back(scale * (middle - glm::mix(a.x, b.x, (y - a.y) / (b.y - a.y))));
      }
    }
    std::ranges::sort(lefts);
    for (size_t end = 1; end < lefts.size(); end += 2) {
      visit(rank, std::llround(std::ceil(lefts[end - 1])), std::llround(std::ceil(lefts[end])));
    }
  }
}

/// At about the least size that holds them all.
std::vector<Cells> filled(const Chain& outline, uint32_t count) {
  const auto holds_all = [&](double scale) {
    int64_t places = 0;
    scan(outline, scale, [&](int64_t, int64_t first, int64_t end) { places += end - first; });
    return places >= count;
  };
  const Extent extent = Extent::of(outline);
  const double longest = std::max(extent.high.x - extent.low.x, extent.high.y - extent.low.y);
  double low = 0;
  double high = std::sqrt(count) / longest;
  for (; !holds_all(high); high *= 1.5) {
    if (high * longest > 2.0 * count + 1000) {
      throw std::invalid_argument("the outline is too thin to stand in");
    }
    low = high;
  }
  for (int halving = 0; halving < 16; ++halving) {
    const double middle = (low + high) / 2;
    (holds_all(middle) ? high : low) = middle;
  }
  std::vector<Cells> ranks;
  scan(outline, high, [&](int64_t rank, int64_t first, int64_t end) {
    ranks.resize(static_cast<size_t>(rank) + 1);
    add_files(ranks, first, end);
  });
  return ranks;
}

Chain circle() {
  constexpr int kCorners = 48;
  Chain corners;
  for (int corner = 0; corner < kCorners; ++corner) {
    corners.emplace_back(std::cos(kTurn * corner / kCorners), std::sin(kTurn * corner / kCorners));
  }
  return corners;
}

/// From the outside in. By default there are three, if so many fit.
std::vector<Cells> rings_of(uint32_t count, uint32_t files) {
  const uint32_t depth = std::clamp(count / 15, 1U, 3U);
  const double outer = files > 0
                           ? std::min(files, count)
                           : std::ceil(1.0 * count / depth + kTurn * (depth - 1) / 2) + (depth > 1 ? 1 : 0);
  std::vector<Cells> ranks;
  for (uint32_t placed = 0; placed < count; placed += static_cast<uint32_t>(ranks.back().size())) {
    const double round = outer - kTurn * static_cast<double>(ranks.size());
    if (round < 1) {
      throw std::invalid_argument(
          fmt::format("a ring with {} round its outside holds only {} of the {}", files, placed, count));
    }
    const auto members = std::min(static_cast<size_t>(round), size_t{count - placed});
    // Few stand on a polygon whose sides are a spacing long, and not on the circle of that length.
    const double radius =
        (outer > 1 ? 0.5 / std::sin(kTurn / 2 / outer) : 0) - static_cast<double>(ranks.size());
    Cells rank;
    for (size_t member = 0; member < members; ++member) {
      const double angle = kTurn * static_cast<double>(member) / static_cast<double>(members);
      const int64_t file = ranks.empty() ? static_cast<int64_t>(member)
                                         : ranks.back()[member * ranks.back().size() / members].file;
      rank.push_back({file, radius * glm::dvec2(std::cos(angle), std::sin(angle))});
    }
    ranks.push_back(std::move(rank));
  }
  return ranks;
}

std::vector<Cells> ranks_of(const FormationSpec& spec) {
  const auto rows = [&](double usual) {
    const uint32_t files =
        std::min(spec.files > 0 ? spec.files : static_cast<uint32_t>(std::ceil(usual)), spec.count);
    return rows_of(spec.count, files, 0, files);
  };
  Chain outline;
  switch (spec.shape) {
    case Figure::block:
      return rows(std::sqrt(1.5 * spec.count));
    case Figure::line:
      return rows(spec.count / 2.0);
    case Figure::column:
      return rows(4);
    case Figure::wedge:
      return rows_of(spec.count, 1, 2, spec.files > 0 ? spec.files : UINT32_MAX);
    case Figure::ring:
      return rings_of(spec.count, spec.files);
    case Figure::drawn:
      std::ranges::for_each(spec.outline,
                            [&](const auto& corner) { outline.emplace_back(corner.first, corner.second); });
      return filled(outline, spec.count);
    default:
      return filled(circle(), spec.count);
  }
}

/// The rank's members from its middle outwards.
std::vector<uint32_t> from_the_middle(const Cells& rank) {
  std::vector<uint32_t> order(rank.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t member) {
    return std::abs(2 * rank[member].file - rank.front().file - rank.back().file);
  });
  return order;
}

/// Leaves out the ends of the rear ranks, until there are `count` places.
void trim(std::vector<Cells>& ranks, size_t count) {
  for (Cells& rank : ranks) {
    if (rank.size() > count) {
      std::vector<uint32_t> kept = from_the_middle(rank);
      kept.resize(count);
      std::ranges::sort(kept);
      Cells shorter;
      std::ranges::transform(kept, std::back_inserter(shorter), [&](uint32_t member) { return rank[member]; });
      rank = std::move(shorter);
    }
    count -= rank.size();
  }
}

/// Rank by rank, with their neighbours by the same numbers.
std::vector<Place> link(const std::vector<Cells>& ranks, float spacing) {
  std::vector<Place> places;
  for (size_t depth = 0; depth < ranks.size(); ++depth) {
    const Cells& rank = ranks[depth];
    const auto first = static_cast<uint32_t>(places.size());
    for (uint32_t member = 0; member < rank.size(); ++member) {
      places.push_back({Vec2(rank[member].at) * spacing, 0, kNone, glm::uvec2(kNone), glm::uvec2(kNone)});
      if (member > 0) {
        places[first + member].beside[static_cast<int>(member % 2)] = first + member - 1;
        places[first + member - 1].beside[static_cast<int>(member % 2)] = first + member;
      }
      const Cells& ahead = ranks[depth > 0 ? depth - 1 : 0];
      if (const auto leader = std::ranges::lower_bound(ahead, rank[member].file, {}, &Cell::file);
          depth > 0 && leader != ahead.end() && leader->file == rank[member].file) {
        const auto number = static_cast<uint32_t>(first - (ahead.end() - leader));
        places[number].behind = places[number].in_file[static_cast<int>(depth % 2)] = first + member;
        places.back().in_file[static_cast<int>(depth % 2)] = number;
      }
    }
    for (uint32_t turn = first; const uint32_t member : from_the_middle(rank)) {
      places[first + member].turn = turn++;
    }
  }
  return places;
}

void halve(std::span<uint32_t> order, const std::vector<Vec2>& points, int axis) {
  if (order.size() < 2) {
    return;
  }
  const size_t half = order.size() / 2;
  std::ranges::nth_element(order, order.begin() + static_cast<std::ptrdiff_t>(half), {}, [&](uint32_t index) {
    return std::tuple(points[index][axis], points[index][1 - axis], index);
  });
  halve(order.first(half), points, 1 - axis);
  halve(order.last(half), points, 1 - axis);
}

}  // namespace

FormationSpec::FormationSpec(const Crowd& crowd, const std::optional<UnitFormation>& given)
    : shape(given ? given->shape : Figure::mob),
      count(std::max(crowd.size(), 1U)),
      files(given ? given->files.value_or(0) : 0) {
  const UnitFormation first = crowd.formation.value_or(UnitFormation());
  const UnitFormation own = given.value_or(first);
  spacing = own.spacing.value_or(first.spacing.value_or(4 * crowd.radius.max));
  looseness = own.looseness.value_or(first.looseness.value_or(shape == Figure::mob ? 0.4F : 0.1F));
  for (const Point& corner : shape == Figure::drawn ? own.outline : std::vector<Point>()) {
    outline.emplace_back(corner.at.x, corner.at.y);
  }
}

FormationLayout::FormationLayout(FormationSpec from) : spec(std::move(from)) {
  std::vector<Cells> ranks = ranks_of(spec);
  trim(ranks, spec.count);
  const std::vector<Place> by_rank = link(ranks, spec.spacing);
  std::vector<Vec2> points;
  std::ranges::transform(by_rank, std::back_inserter(points), &Place::at);
  glm::dvec2 sum(0.0);
  std::ranges::for_each(points, [&](Vec2 point) { sum += glm::dvec2(point); });
  const std::vector<uint32_t> order = halving_order(points);
  std::vector<uint32_t> numbers(order.size());
  for (uint32_t number = 0; number < order.size(); ++number) {
    numbers[order[number]] = number;
  }
  const auto renumbered = [&](uint32_t old) { return old == kNone ? kNone : numbers[old]; };
  Vec2 low(kFar);
  Vec2 high(-kFar);
  for (const uint32_t old : order) {
    const Place& place = by_rank[old];
    const Vec2 at = place.at - Vec2(sum / static_cast<double>(spec.count));
    places.push_back({at,
                      place.turn,
                      renumbered(place.behind),
                      {renumbered(place.beside.x), renumbered(place.beside.y)},
                      {renumbered(place.in_file.x), renumbered(place.in_file.y)}});
    low = glm::min(low, at);
    high = glm::max(high, at);
    row.radius = std::max(row.radius, glm::length(at));
  }
  row.spacing = spec.spacing;
  row.looseness = spec.looseness * spec.spacing;
  row.width = high.y - low.y + spec.spacing;
  row.middle = (high.y + low.y) / 2;
  row.front = high.x;
  row.rear = -low.x;
  row.follows_bends = spec.shape == Figure::column;
  row.faces_outwards = spec.shape == Figure::ring;
}

std::vector<Vec2> FormationLayout::outer_places() const {
  std::vector<Vec2> outer;
  for (const Place& place : places) {
    if (std::max({place.beside.x, place.beside.y, place.in_file.x, place.in_file.y}) == kNone) {
      outer.push_back(place.at);
    }
  }
  return outer;
}

std::vector<uint32_t> halving_order(const std::vector<Vec2>& points) {
  std::vector<uint32_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  halve(order, points, 0);
  return order;
}

}  // namespace throng
