#include "scene/places.hpp"

#include <fmt/format.h>

#include "params/problems.hpp"
#include "scene/place_checks.hpp"

namespace throng {
namespace {

class PlaceBuilder {
 public:
  PlaceBuilder(const Scenario& scenario, glm::dvec3 origin, Places& places)
      : scenario_(scenario),
        settings_(scenario.settings()),
        floor_(*scenario.floor()),
        origin_(origin),
        places_(places) {}

  void add_walls() {
    for (const Polygon& polygon : floor_.outline) {
      for (const Chain& ring : polygon) {
        add_chain(floor_.enclosed ? ring : Chain(ring.rbegin(), ring.rend()), true);
      }
    }
    for (const Chain& chain : floor_.thin_walls) {
      add_chain(chain, false);
    }
  }

  void add_doors() {
    for (const auto& [name, door] : settings_.doors) {
      if (!door.open) {
        add_chain({floor_.locate(door.line[0]), floor_.locate(door.line[1])}, false);
      } else if (door.flow_limit) {
        places_.marks.push_back({Mark::Kind::turnstile, count(places_.turnstiles), 0, segment(door.line), {}});
        places_.turnstiles.push_back({*door.flow_limit, 1, 0});
        places_.turnstile_names.push_back(name);
      }
    }
  }

  void add_zones() {
    const bool any_patterns = std::ranges::any_of(
        settings_.measures, [](const auto& measure) { return !measure.second.pattern.empty(); });
    for (const auto& [name, zone] : settings_.zones) {
      const Region region = add_region(floor_.footprint(zone));
      const Stairs stairs = zone.stairs.value_or(Stairs());
      if (zone.stairs || zone.speed_factor != 1) {
        places_.marks.push_back({Mark::Kind::slow_zone, count(places_.zones), 0, {}, region});
      }
      if (any_patterns) {
        places_.marks.push_back({Mark::Kind::zone, count(places_.zones), 0, {}, region});
      }
      places_.zones.push_back({region, (region.low + region.high) / 2.0F, direction_of(Vec2(stairs.up.at)),
                               zone.speed_factor, stairs.speed_up, stairs.speed_down,
                               add_tally(Tally::Kind::arrivals, name)});
    }
  }

  void add_measures(std::vector<std::string>& line_bits) {
    const auto is_gone = [&](const std::string& name) {
      return std::ranges::none_of(settings_.measures, [&](const auto& measure) {
        return measure.first == name && !measure.second.line.empty();
      });
    };
    std::ranges::replace_if(line_bits, is_gone, kRetired);
    for (const auto& [name, measure] : settings_.measures) {
      if (!measure.pattern.empty()) {
        places_.tallies.push_back({Tally::Kind::followers, name, 0, measure.pattern});
        places_.tallies.push_back({Tally::Kind::matches, name, 0, measure.pattern});
        continue;
      }
      if (measure.line.empty()) {
        const Area area = floor_.footprint(measure);
        const double size = size_of(area);
        places_.marks.push_back(
            {Mark::Kind::area, 0, add_tally(Tally::Kind::heads, name, size), {}, add_region(area)});
        add_tally(Tally::Kind::speeds, name, size);
        places_.has_areas = true;
        continue;
      }
      const auto bit = static_cast<uint32_t>(std::ranges::find(line_bits, name) - line_bits.begin());
      if (bit == Crossings::kMostLines) {
        throw InputError(scenario_.file().string(), "measures." + name,
                         fmt::format("this run has had {} lines; restart it to add more", bit));
      }
      if (bit == line_bits.size()) {
        line_bits.push_back(name);
      }
      places_.marks.push_back(
          {Mark::Kind::line, bit, add_tally(Tally::Kind::crossings, name), segment(measure.line), {}});
      places_.has_lines = true;
    }
  }

  void build_indices(float reach) {
    std::vector<IndexTables::Item> items;
    for (const Wall& wall : places_.walls) {
      items.push_back({wall.line});
    }
    places_.wall_index = IndexTables(items, local(floor_.low), local(floor_.high), reach);
    items.clear();
    for (const Mark& mark : places_.marks) {
      const bool is_box = mark.region.edge_count > 0;
      items.push_back({is_box ? Segment{mark.region.low, mark.region.high} : mark.line, is_box});
    }
    places_.mark_index = IndexTables(items, local(floor_.low), local(floor_.high), reach);
  }

 private:
  template <class T>
  static uint32_t count(const std::vector<T>& list) {
    return static_cast<uint32_t>(list.size());
  }
  [[nodiscard]] Vec2 local(glm::dvec2 point) const { return point - glm::dvec2(origin_); }
  [[nodiscard]] Segment segment(const std::vector<Point>& line) const {
    return {local(floor_.locate(line[0])), local(floor_.locate(line[1]))};
  }

  /// Where a plan's outline runs along a periodic or open edge, it is a way out.
  [[nodiscard]] bool lies_on_open_edge(Segment line) const {
    for (int axis = 0; axis < 2; ++axis) {
      const float level = line.a[axis];
      if (settings_.world.edge(axis) != Edge::wall && line.b[axis] == level &&
          (level == local(floor_.low)[axis] || level == local(floor_.high)[axis])) {
        return true;
      }
    }
    return false;
  }

  void add_chain(const Chain& chain, bool one_sided) {
    std::vector<Vec2> points;
    std::ranges::transform(chain, std::back_inserter(points), [&](glm::dvec2 point) { return local(point); });
    points.erase(std::unique(points.begin(), points.end()), points.end());
    const bool closed = points.size() > 2 && points.front() == points.back();
    for (size_t end = 1; end < points.size(); ++end) {
      const Segment line{points[end - 1], points[end]};
      const Vec2 before = end > 1 ? points[end - 2] : (closed ? points[points.size() - 2] : points[0]);
      if (!(one_sided && lies_on_open_edge(line))) {
        places_.walls.push_back({line, before, !closed && end + 1 == points.size(), one_sided});
      }
    }
  }

  Region add_region(const Area& area) {
    const std::vector<Segment> outline = segments_of(area, origin_);
    Region region{Vec2(kFar), Vec2(-kFar), count(places_.edges), count(outline)};
    for (const Segment& edge : outline) {
      region.low = glm::min(region.low, edge.a);
      region.high = glm::max(region.high, edge.a);
      places_.edges.push_back(edge);
    }
    return region;
  }

  uint32_t add_tally(Tally::Kind kind, const std::string& name, double size = 0) {
    places_.tallies.push_back({kind, name, size});
    return count(places_.tallies) - 1;
  }

  const Scenario& scenario_;
  const Settings& settings_;
  const Floor& floor_;
  glm::dvec3 origin_;
  Places& places_;
};

}  // namespace

std::string Tally::key() const {
  constexpr std::array<const char*, 6> kKinds = {
      "crossings:", "heads:", "speeds:", "arrivals:", "followers:", "matches:"};
  return kKinds[static_cast<size_t>(kind)] + (size > 0 ? fmt::format("{}:{:.9g}", name, size) : name) +
         (pattern.empty() ? "" : Json(pattern).dump());
}

Places::Places(const Scenario& scenario, glm::dvec3 origin, float reach, std::vector<std::string> earlier_lines)
    : line_bits(std::move(earlier_lines)) {
  PlaceBuilder builder(scenario, origin, *this);
  builder.add_walls();
  builder.add_doors();
  builder.add_zones();
  builder.add_measures(line_bits);
  builder.build_indices(std::max(reach, reach_of_place_checks(scenario)));
  warnings = doubts_about_places(scenario, *this, origin);
}

std::vector<Segment> segments_of(const Area& area, glm::dvec3 origin) {
  std::vector<Segment> segments;
  for (const Polygon& polygon : area) {
    for (const Chain& ring : polygon) {
      for (size_t end = 1; end < ring.size(); ++end) {
        segments.push_back({ring[end - 1] - glm::dvec2(origin), ring[end] - glm::dvec2(origin)});
      }
    }
  }
  return segments;
}

}  // namespace throng
