#include "compile/places.hpp"

#include <fmt/format.h>

#include "base/problems.hpp"
#include "compile/place_checks.hpp"
#include "geometry/narrows.hpp"
#include "kernels/systems/agenda/compile/desk_tables.hpp"
#include "kernels/systems/walking/compile/exit_openings.hpp"
#include "kernels/systems/walking/compile/exits.hpp"
#include "kernels/systems/walking/compile/one_ways.hpp"
#include "kernels/systems/walking/field_recipe.hpp"
#include "kernels/systems/walking/walking.hpp"
#include "scenario/profiles.hpp"

namespace throng {
namespace {

class PlaceBuilder {
 public:
  PlaceBuilder(const Scenario& scenario, glm::dvec3 origin, float reach, Places& places)
      : scenario_(scenario),
        settings_(scenario.settings()),
        floor_(*scenario.atlas()),
        origin_(origin),
        reach_(reach),
        seams_(scenario, origin, reach),
        chains_(wall_chains(scenario, origin, seams_, true)),
        places_(places) {}

  void add_walls() {
    places_.obstacles = WallTables(chains_, local(floor_.low), local(floor_.high), reach_);
    std::ranges::copy_if(places_.obstacles.all, std::back_inserter(places_.walls),
                         [&](const Wall& wall) { return !seams_.is_image(wall.line); });
    if (settings_.anyone_walks() &&
        std::ranges::any_of(settings_.doors, [](const auto& door) { return !door.second.open; })) {
      places_.open_walls = WallTables(wall_chains(scenario_, origin_, seams_, false), local(floor_.low),
                                      local(floor_.high), reach_);
    }
  }

  void add_turnstiles() {
    for (size_t index = 0; index < settings_.doors.size(); ++index) {
      if (const auto& [name, door] = settings_.doors[index]; door.open && (door.flow_limit || door.one_way)) {
        constexpr float kNoLimit = 1e6F;  // 1/s
        std::vector<Chain> lines = scenario_.doorways().all[index].lines();
        for (Chain& line : lines) {
          line = facing(line, door.one_way);
        }
        add_line(door.flow_limit ? "doors." + name : "",
                 {Mark::Kind::turnstile, count(places_.turnstiles), 0, {}, {}, static_cast<bool>(door.one_way)},
                 lines);
        places_.turnstiles.push_back({door.flow_limit.value_or(kNoLimit), 1, 0});
        places_.turnstile_names.push_back(name);
      }
    }
    // Moves are held to the edges of steps only in a scene that has a turnstile. Those of the lifts come last.
    if (anyone_avoids_steps(settings_)) {
      places_.turnstiles.push_back({1, 1, 0});
      places_.turnstile_names.emplace_back(kRetired);
    }
    for (const auto& [name, lift] : settings_.lifts) {
      const Building& building = *scenario_.building();
      uint32_t stop = 0;
      for (const DeckPlan& car : building.decks_of(name)) {
        const Portal& door = building.portals[car.portals.front()];
        Mark mark{Mark::Kind::turnstile, count(places_.turnstiles), ++stop, {}, {}};
        for (const uint32_t deck : door.decks) {
          mark.line = {local(door.line.left + building.decks[deck].shift),
                       local(door.line.right + building.decks[deck].shift)};
          places_.mark_images.push_back(mark);
        }
      }
      places_.turnstiles.push_back({1 / lift.transfer_time, 1, 0});
      places_.turnstile_names.push_back(kRetired + name);  // which no door has
    }
  }

  void add_zones() {
    const bool any_patterns = std::ranges::any_of(
        settings_.measures, [](const auto& measure) { return !measure.second.pattern.empty(); });
    for (const auto& [name, zone] : settings_.zones) {
      const Region region = add_region(scenario_.lay(zone), origin_);
      const Stairs stairs = zone.stairs.value_or(Stairs());
      if (zone.stairs || zone.speed_factor != 1) {
        places_.marks.push_back({Mark::Kind::slow_zone, count(places_.zones), 0, {}, region});
      }
      if (any_patterns) {
        places_.marks.push_back({Mark::Kind::zone, count(places_.zones), 0, {}, region});
      }
      const Json written = zone.stairs ? scenario_.parts()["zones"][name].json() : Json();
      const auto is_given = [&](const char* key) {
        return zone.stairs && written["stairs"].contains(key) && !written["stairs"][key].is_null();
      };
      places_.zones.push_back({.region = region,
                               .centre = (region.low + region.high) / 2.0F,
                               .up = direction_of(Vec2(stairs.up.at)),
                               .speed_factor = zone.speed_factor,
                               .upwards = {stairs.speed_up, is_given("speed_up")},
                               .downwards = {stairs.speed_down, is_given("speed_down")},
                               .tally = add_tally(Tally::Kind::arrivals, name),
                               .drawn = count(places_.zones)});
    }
  }

  /// After the zones and all lines.
  void add_exits() {
    const std::vector<uint32_t> zones = exit_zones(settings_);
    if (zones.empty()) {
      return;
    }
    const ExitGround ground(scenario_, origin_, seams_, reach_);
    std::vector<WallChain> chains = chains_;
    std::ranges::move(edge_chains(scenario_, origin_), std::back_inserter(chains));
    for (const uint32_t zone : zones) {
      const NamedZone& drawn = settings_.zones[zone].second;
      const Area area = scenario_.footprint(drawn);
      const Exit exit(
          shifted(scenario_.building() ? scenario_.building()->lay_exit(drawn.level, area) : area, -origin_),
          ground);
      add_exit(zone, exit);
      constexpr double kThickestWall = 0.6;  // m; behind a thicker one, those who have left are hidden
      std::ranges::for_each(exit.openings, [&](Segment opening) {
        chains = cut_out(chains, strip_behind(opening, kThickestWall), true);
      });
      std::ranges::for_each(exit.openings, [&](Segment opening) { add_jambs(chains, opening); });
    }
    places_.exit_walls = WallTables(chains, ground.low, ground.high, reach_);
  }

  /// After the exits.
  void index_exits() {
    constexpr float kAround = kLeastGap + kWalkOn + kWalkRange;
    std::vector<IndexTables::Item> boxes;
    std::vector<uint32_t> zones;
    const auto add = [&](uint32_t zone, Vec2 low, Vec2 high) {
      boxes.push_back({{low - kAround, high + kAround}, true});
      zones.push_back(zone);
    };
    for (auto zone = static_cast<uint32_t>(settings_.zones.size()); zone < places_.zones.size(); ++zone) {
      const Region& drawn = places_.zones[places_.zones[zone].drawn].region;
      add(zone, drawn.low, drawn.high);
    }
    const Vec2 low = local(floor_.low);
    const Vec2 high = local(floor_.high);
    for (int axis = 0; axis < 2 && settings_.anyone_walks(); ++axis) {
      if (settings_.world.edge(axis) == Edge::open) {
        add(kNone, low, axis == 0 ? Vec2(low.x, high.y) : Vec2(high.x, low.y));
        add(kNone, axis == 0 ? Vec2(high.x, low.y) : Vec2(low.x, high.y), high);
      }
    }
    places_.exit_index = IndexTables(boxes, low, high, kWalkRange);
    std::ranges::for_each(places_.exit_index.items, [&](uint32_t& item) { item = zones[item]; });
  }

  /// After the exits' index.
  void add_services() {
    for (const auto& [name, service] : settings_.services) {
      const Region region = add_region(ground_of_queue(scenario_, service), origin_);
      places_.zones.push_back({.region = region,
                               .centre = (region.low + region.high) / 2.0F,
                               .up = Vec2(0.0F),
                               .speed_factor = 1,
                               .upwards = {},
                               .downwards = {},
                               .tally = add_tally(Tally::Kind::queuers, name),
                               .drawn = count(places_.zones)});
    }
  }

  /// After the zones. They are barriers to those who cannot take the steps.
  void add_edges_of_steps() {
    if (!anyone_avoids_steps(settings_)) {
      return;
    }
    for (const Zone& zone : std::span(places_.zones).first(settings_.zones.size())) {
      for (uint32_t edge = 0; edge < zone.region.edge_count && zone.up != Vec2(0.0F); ++edge) {
        places_.marks.push_back(
            {Mark::Kind::steps, kStairs, 0, places_.edges[zone.region.first_edge + edge], {}});
      }
    }
    const Building* building = scenario_.building().get();
    for (const Portal& portal :
         building != nullptr ? std::span(building->portals) : std::span<const Portal>()) {
      for (const uint32_t deck : portal.decks) {
        const uint32_t link = building->decks[deck].link;
        if (const LinkKind kind = link != kNone ? building->links[link].given.kind : LinkKind::ramp;
            kind != LinkKind::ramp) {
          constexpr double kBefore = 0.05;  // m
          const Strip rim = portal.strip_into(deck, 0, 0, kBefore);
          const glm::dvec2 along = glm::normalize(rim.b - rim.a);
          const glm::dvec2 shift =
              building->decks[portal.other_than(deck)].shift + kBefore * glm::dvec2(along.y, -along.x);
          places_.marks.push_back({Mark::Kind::steps,
                                   kind == LinkKind::escalator ? kEscalator : kStairs,
                                   0,
                                   {local(rim.a + shift), local(rim.b + shift)},
                                   {}});
        }
      }
    }
  }

  void add_one_ways() {
    if (const std::vector<WallChain> lines = one_way_lines(scenario_, origin_, chains_); !lines.empty()) {
      places_.one_ways = WallTables(lines, local(floor_.low), local(floor_.high), reach_);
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
        const Area area = scenario_.lay(measure);
        const double size = size_of(area);
        places_.marks.push_back(
            {Mark::Kind::area, 0, add_tally(Tally::Kind::heads, name, size), {}, add_region(area, origin_)});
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
      add_line("measures." + name, {Mark::Kind::line, bit, add_tally(Tally::Kind::crossings, name), {}, {}},
               scenario_.lay(measure.line, measure.level));
      places_.has_lines = true;
    }
  }

  void add_decks() {
    places_.decks = DeckTables(scenario_, origin_, reach_, count(places_.tallies));
    for (const std::vector<std::string>& names : {settings_.links.names(), settings_.lifts.names()}) {
      std::ranges::for_each(names, [&](const std::string& name) { add_tally(Tally::Kind::passages, name); });
    }
  }

  void index_marks() {
    std::vector<IndexTables::Item> items;
    for (const Mark& mark : places_.marks) {
      const bool is_box = mark.region.edge_count > 0;
      items.push_back({is_box ? Segment{mark.region.low, mark.region.high} : mark.line, is_box});
    }
    std::ranges::for_each(places_.mark_images, [&](const Mark& mark) { items.push_back({mark.line}); });
    places_.mark_index = IndexTables(items, local(floor_.low), local(floor_.high), reach_);
  }

 private:
  template <class T>
  static uint32_t count(const std::vector<T>& list) {
    return static_cast<uint32_t>(list.size());
  }
  [[nodiscard]] Vec2 local(glm::dvec2 point) const { return point - glm::dvec2(origin_); }

  void add_line(const std::string& path, Mark mark, std::vector<Chain> lines) {
    const Chain line = lines.front();
    std::ranges::for_each(lines, [&](Chain& each) { each = shifted(each, -origin_); });
    const std::vector<Chain> copies = seams_.repeat(lines);
    for (const Chain& copy : copies) {
      mark.line = {copy.front(), copy.back()};
      (&copy == copies.data() ? places_.marks : places_.mark_images).push_back(mark);
    }
    if (!path.empty()) {
      lines_.emplace_back(path, Segment{local(line[0]), local(line[1])});
    }
  }

  void add_exit(uint32_t drawn, const Exit& exit) {
    const std::string& name = settings_.zones[drawn].first;
    Zone zone = places_.zones[drawn];
    const Span<const Segment> edges = {places_.edges.data(), count(places_.edges)};
    for (const auto& [path, line] : lines_) {
      const auto is_at_zone = [&](Vec2 point) { return zone.region.is_within(edges, point, 0.8F * kExitRim); };
      if (!stretch_in_box(line.a, line.b, zone.region.low - kExitRim, zone.region.high + kExitRim) ||
          parts_where(line, is_at_zone).empty()) {
        continue;
      }
      zone.has_marks = true;
      zone.has_flow_limit = zone.has_flow_limit || path.starts_with("doors");
      if (!exit.rim.empty() && zone.region.contains(edges, midpoint_of(line)) &&
          parts_where(line, [&](Vec2 point) {
            return std::min(distance_to(exit.rim, point), distance_to(exit.thresholds, point)) <=
                   Exit::kDeepest;
          }).empty()) {
        places_.warnings.push_back(
            fmt::format("{}: lies over {} m inside the exit \"{}\", so people have left before it", path,
                        Exit::kDeepest, name));
      }
    }
    zone.region = add_region(exit.target, glm::dvec3(0.0));
    zone.first_threshold = count(places_.edges);
    zone.threshold_count = count(exit.thresholds);
    places_.zones.push_back(zone);
    places_.edges.insert(places_.edges.end(), exit.thresholds.begin(), exit.thresholds.end());
    places_.thresholds.insert(places_.thresholds.end(), exit.thresholds.begin(), exit.thresholds.end());
    for (const std::string& doubt : exit.doubts) {
      if (const std::string warning = fmt::format("zones.{}: {}", name, doubt);
          std::ranges::count(places_.warnings, warning) == 0) {
        places_.warnings.push_back(warning);
      }
    }
  }

  Region add_region(const Area& area, glm::dvec3 origin) {
    const std::vector<Segment> outline = segments_of(area, origin);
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
  float reach_;
  Seams seams_;
  std::vector<WallChain> chains_;
  std::vector<std::pair<std::string, Segment>> lines_;  ///< of measures and flow limits, by their paths
  Places& places_;
};

}  // namespace

std::string Tally::key() const {
  constexpr std::array<const char*, 8> kKinds = {
      "crossings:", "heads:", "speeds:", "arrivals:", "followers:", "matches:", "passages:", "queuers:"};
  return kKinds[static_cast<size_t>(kind)] + (size > 0 ? fmt::format("{}:{:.9g}", name, size) : name) +
         (pattern.empty() ? "" : Json(pattern).dump());
}

Places::Places(const Scenario& scenario, glm::dvec3 origin, float reach, std::vector<std::string> earlier_lines)
    : line_bits(std::move(earlier_lines)) {
  warnings = doubts_about_places(scenario);
  PlaceBuilder builder(scenario, origin, reach, *this);
  builder.add_walls();
  builder.add_turnstiles();
  builder.add_zones();
  builder.add_measures(line_bits);
  builder.add_decks();
  builder.add_exits();
  builder.index_exits();
  builder.add_services();
  builder.add_one_ways();
  builder.add_edges_of_steps();
  builder.index_marks();
}

}  // namespace throng
