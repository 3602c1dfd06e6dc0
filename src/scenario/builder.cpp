// Makes a Building: reads the levels, fits the links to them, and lays all out in the atlas.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/progress.hpp"
#include "params/reflect.hpp"
#include "scenario/building.hpp"
#include "scenario/for_each_deck.hpp"
#include "scenario/link_overlaps.hpp"
#include "scenario/stairwells.hpp"

namespace throng {
namespace {

/// The levels and links that have a zone. People who leave there walk on for some metres beyond the floor.
std::set<std::string> levels_with_zones(const Settings& settings) {
  std::set<std::string> levels;
  std::ranges::for_each(settings.zones, [&](const auto& zone) { levels.insert(zone.second.level); });
  return levels;
}

}  // namespace

class Builder {
 public:
  Builder(const Settings& settings, Building& building, Problems& problems)
      : settings_(settings), building_(building), decks_(building.decks), problems_(problems) {}

  void add_levels(Assets& assets, const Building* earlier) {
    const Named<Level>& levels = settings_.levels;
    decks_.resize(levels.size());
    for (uint32_t index = 0; index < levels.size(); ++index) {
      decks_[index].name = levels[index].first;
      decks_[index].elevation = levels[index].second.elevation;
      building_.ranges_[levels[index].first] = {index, 1};
      building_.lowest =
          decks_[index].elevation < decks_[building_.lowest].elevation ? index : building_.lowest;
    }
    const auto gather = [&](const auto& things, auto&& level_of) {
      std::map<std::string, std::vector<std::remove_cvref_t<decltype(things[0])>>> by_level;
      std::ranges::for_each(things,
                            [&](const auto& thing) { by_level[name_of(level_of(thing))].push_back(thing); });
      return by_level;
    };
    obstacles_ = gather(settings_.world.obstacles, [](const Shape& shape) { return shape.level; });
    walls_ = gather(settings_.world.walls, [](const Polyline& wall) { return wall.level; });
    doors_ = gather(settings_.doors, [](const auto& door) { return door.second.level; });

    for (uint32_t index = 0; index < levels.size(); ++index) {
      Progress::report("Reading the levels", 0.05 * index / static_cast<double>(levels.size()));
      attempt(fmt::format("levels.{}.plan", levels[index].first), problems_, [&] {
        const std::optional<PlanSource>& source =
            levels[index].second.plan ? levels[index].second.plan : settings_.world.plan;
        furnish(decks_[index], source ? plan_of(*source, assets, earlier) : std::make_shared<const Plan>());
      });
    }
  }

  void add_links() {
    for (uint32_t index = 0; index < settings_.links.size(); ++index) {
      const auto& [name, link] = settings_.links[index];
      building_.links.push_back({"links." + name, link, {}, {}});
      attempt("links." + name, problems_, [&] { add_link(index); });
    }
    for (const auto& lift : settings_.lifts) {
      attempt("lifts." + lift.first, problems_, [&] { add_lift(lift.first, lift.second); });
    }
    for (uint32_t level = 0; level < settings_.levels.size(); ++level) {
      check_links_apart(building_, level, problems_);
    }
    if (decks_.size() > UINT16_MAX) {
      problems_.add("links",
                    fmt::format("there are {} levels and flights; the limit is {}", decks_.size(), UINT16_MAX));
    }
  }

  void cut_levels() { cut_stairwells(settings_, building_, problems_); }

  /// A door in a level's outline leads onto a link if one begins there, and otherwise into a yard round the
  /// level.
  void find_yards() {
    for (const auto& [name, door] : settings_.doors) {
      if (!fitted_.contains(name) || !fitted_[name].way_out) {
        continue;
      }
      const glm::dvec2 middle = (fitted_[name].line[0] + fitted_[name].line[1]) / 2.0;
      const DeckPlan& deck = building_.decks_of(door.level).front();
      const auto is_there = [&](uint32_t index) {
        const Portal& portal = building_.portals[index];
        return gap_to({portal.strip_into(portal.decks[0], -kWidestSill, kWidestSill).outline()}, middle) == 0;
      };
      if (std::ranges::any_of(deck.portals, is_there)) {
        fitted_[name].way_out.reset();
      } else {
        yards_.insert(deck.name);
      }
    }
  }

  void lay_out() {
    const std::set<std::string> with_zones = levels_with_zones(settings_);
    std::vector<Area> outlines(decks_.size());
    Extent whole;
    building_.seen_from_.resize(decks_.size());
    for_each_deck(decks_.size(),
                  [&](uint32_t deck) { outlines[deck] = add_ghosts(decks_, deck, building_.portals); });
    for (uint32_t index = 0; index < decks_.size(); ++index) {
      DeckPlan& deck = decks_[index];
      for (const GhostPlan& ghost : deck.ghosts) {
        if (std::vector<uint32_t>& homes = building_.seen_from_[ghost.deck];
            homes.empty() || homes.back() != index) {
          homes.push_back(index);
        }
      }
      whole.include(Extent::of(deck.floor));
      constexpr double kWalkingOn = 4;  // m
      const bool has_zones =
          with_zones.contains(deck.name) || (index == building_.lowest && with_zones.contains(""));
      deck.box = Extent::of(outlines[index])
                     .widened(has_zones ? kWalkingOn : (yards_.contains(deck.name) ? kYard : 0) + 0.3);
    }
    set_bounds(whole);
    make_atlas(outlines, pack_decks(decks_, (building_.floor->low + building_.floor->high) / 2.0));
  }

 private:
  using Doors = std::vector<std::pair<std::string, Door>>;
  static constexpr double kYard = 1;  // m round a level with a door that leads out of its plan

  [[nodiscard]] std::string name_of(const std::string& level) const {
    return level.empty() ? decks_[building_.lowest].name : level;
  }

  /// Plans in degrees all take the origin of the first.
  std::shared_ptr<const Plan> plan_of(PlanSource source, Assets& assets, const Building* earlier) {
    const auto read = [&] {
      const std::string key = dump(source).dump();
      if (!building_.plans_.contains(key)) {
        const bool is_known = earlier != nullptr && earlier->plans_.contains(key);
        const auto plan =
            is_known ? earlier->plans_.at(key) : std::make_shared<const Plan>(read_plan(source, assets));
        building_.notes.insert(building_.notes.end(), plan->notes.begin(), plan->notes.end());
        building_.plans_[key] = plan;
      }
      return building_.plans_[key];
    };
    const size_t notes = building_.notes.size();
    std::shared_ptr<const Plan> plan = read();
    if (plan->projection && !source.origin && origin_ && plan->projection->origin != *origin_) {
      building_.notes.resize(notes);
      source.origin = {{*origin_, 0}, 2};
      plan = read();
    }
    origin_ = !origin_ && plan->projection ? plan->projection->origin : origin_;
    return plan;
  }

  /// Gives a deck its floor: the plan, with its own obstacles and walls, and the openings of its doors.
  void furnish(DeckPlan& deck, const std::shared_ptr<const Plan>& plan) {
    World world = settings_.world;
    world.obstacles = SharedList<Shape>(obstacles_[deck.name]);
    world.walls = SharedList<Polyline>(walls_[deck.name]);
    const auto drawn = std::make_shared<const Floor>(world, plan);
    deck.drawn = deck.flight ? nullptr : drawn;
    const Doorways doorways(drawn, Named<Door>(deck.flight ? Doors() : doors_[deck.name]));
    deck.floor = doorways.floor->walkable();
    deck.thin_walls = deck.flight ? lines_within(drawn->thin_walls, deck.floor) : doorways.floor->thin_walls;
    for (size_t door = 0; door < doorways.all.size(); ++door) {
      fitted_[doors_[deck.name][door].first] = doorways.all[door];
    }
    warnings_.insert(warnings_.end(), doorways.warnings.begin(), doorways.warnings.end());
  }

  void add_link(uint32_t index) {
    const auto& [name, link] = settings_.links[index];
    const Floor& drawn = building_.drawn(link.from.level.empty() ? link.to.level : link.from.level);
    std::vector<Chain> lines;
    const auto add_line = [&](const std::vector<Point>& line) {
      lines.push_back({drawn.locate(line[0]), drawn.locate(line[1])});
    };
    add_line(link.from.line);
    std::ranges::for_each(link.via, [&](const Winder& winder) { add_line(winder.line); });
    add_line(link.to.line);
    const auto height_of = [&](const LinkEnd& end, const Chain& line) {
      return end.elevation ? *end.elevation
                           : building_.decks_of(end.level).front().height_at((line[0] + line[1]) / 2.0);
    };

    LinkPlan& plan = building_.links.back();
    plan.flights = flights_through(lines, height_of(link.from, lines.front()), height_of(link.to, lines.back()),
                                   link.kind);
    if (link.kind == LinkKind::seating) {
      plan.seating = Seating(plan.flights.front(), link.seats);
    }
    const auto first = static_cast<uint32_t>(decks_.size());
    building_.ranges_[name] = {first, static_cast<uint32_t>(plan.flights.size())};
    for (const Flight& flight : plan.flights) {
      Plan own;
      own.walkable = {flight.outline()};
      own.obstacles = plan.seating.benches;
      own.projection = drawn.plan->projection;
      DeckPlan& deck = decks_.emplace_back();
      deck.name = name;
      deck.link = index;
      deck.flight = flight;
      deck.elevation = std::min(flight.from.height, flight.to.height);
      furnish(deck, std::make_shared<const Plan>(std::move(own)));
      deck.floor = without_slivers(deck.floor);
      if (const auto own_index = static_cast<uint32_t>(decks_.size() - 1); own_index > first) {
        add_portal({flight.from, {own_index - 1, own_index}, index, LinkSide::none});
      }
    }

    const auto last = static_cast<uint32_t>(decks_.size() - 1);
    const bool is_seating = link.kind == LinkKind::seating;
    if (!link.from.level.empty()) {
      for (const Nosing& line :
           is_seating ? plan.seating.gangways[0] : std::vector{plan.flights.front().from}) {
        add_portal({line, {building_.ranges_.at(link.from.level).first, first}, index, LinkSide::from});
      }
    }
    if (!link.to.level.empty()) {
      for (const Nosing& line : is_seating ? plan.seating.gangways[1] : std::vector{plan.flights.back().to}) {
        add_portal({line, {last, building_.ranges_.at(link.to.level).first}, index, LinkSide::to});
      }
    }
  }

  void add_lift(const std::string& name, const Lift& lift) {
    std::vector<uint32_t> levels;
    std::ranges::for_each(lift.stops,
                          [&](const std::string& stop) { levels.push_back(building_.ranges_.at(stop).first); });
    const Floor& drawn = *decks_[levels.front()].drawn;
    const std::vector<Chain> lines = {{drawn.locate(lift.front[0]), drawn.locate(lift.front[1])},
                                      {drawn.locate(lift.back[0]), drawn.locate(lift.back[1])}};
    Flight car = flights_through(lines, 0, 0, LinkKind::ramp).front();
    static_cast<void>(capacity_of(lift, car));
    const auto height_of = [&](uint32_t level) { return decks_[level].height_at(car.from.middle()); };
    std::ranges::sort(levels, {}, height_of);
    if (std::ranges::adjacent_find(levels, {}, height_of) != levels.end()) {
      throw std::invalid_argument("has two stops at the same elevation");
    }

    const auto index = static_cast<uint32_t>(building_.links.size());
    LevelLink as_ramp;
    as_ramp.kind = LinkKind::ramp;
    building_.links.push_back({"lifts." + name, as_ramp, {car}, {}});
    building_.ranges_[name] = {static_cast<uint32_t>(decks_.size()), static_cast<uint32_t>(levels.size())};
    const glm::dvec2 half_door =
        (car.from.right - car.from.left) * std::min(lift.door_width / car.from.width(), 1.0) / 2.0;
    for (const uint32_t level : levels) {
      car.from.height = car.to.height = height_of(level);
      DeckPlan& deck = decks_.emplace_back();
      deck.name = name;
      deck.link = index;
      deck.stop = stops_++;
      deck.flight = car;
      deck.elevation = car.from.height;
      deck.floor = combine({car.outline()});
      add_portal({{car.from.middle() - half_door, car.from.middle() + half_door, car.from.height},
                  {level, static_cast<uint32_t>(decks_.size() - 1)},
                  index,
                  LinkSide::from});
    }
  }

  void add_portal(const Portal& portal) {
    std::ranges::for_each(portal.decks,
                          [&](uint32_t deck) { decks_[deck].portals.push_back(building_.portals.size()); });
    building_.portals.push_back(portal);
  }

  void set_bounds(const Extent& whole) {
    auto floor = std::make_shared<Floor>(*decks_[building_.lowest].drawn);
    Extent bounds = whole.widened(1);
    if (settings_.world.min) {
      bounds = whole;
      bounds.include({floor->low, floor->high});
    }
    floor->low = {bounds.low, 0};
    floor->high = {bounds.high, 0};
    floor->enclosed = true;
    floor->outline = decks_[building_.lowest].floor;
    floor->thin_walls = decks_[building_.lowest].thin_walls;
    building_.floor = floor;

    building_.heights = {HUGE_VAL, -HUGE_VAL};
    for (const DeckPlan& deck : decks_) {
      const double rise = deck.flight ? std::abs(deck.flight->to.height - deck.flight->from.height) : 0;
      const glm::dvec2 own = deck.elevation + (deck.relief ? deck.relief->heights() : glm::dvec2(0, rise));
      building_.heights = {std::min(building_.heights.x, own.x), std::max(building_.heights.y, own.y)};
    }
  }

  void make_atlas(const std::vector<Area>& outlines, const Extent& whole) {
    auto floor = std::make_shared<Floor>(*building_.floor);
    floor->low = {whole.low, 0};
    floor->high = {whole.high, 0};
    floor->outline.clear();
    floor->thin_walls.clear();
    for (uint32_t index = 0; index < decks_.size(); ++index) {
      const DeckPlan& deck = decks_[index];
      std::ranges::move(shifted(outlines[index], deck.shift), std::back_inserter(floor->outline));
      std::ranges::move(shifted(deck.floor, deck.shift), std::back_inserter(building_.laid_floors));
      std::vector<Chain> walls = deck.thin_walls;
      if (yards_.contains(deck.name)) {
        const Extent yard = Extent::of(outlines[index]).widened(kYard);
        walls.push_back(rectangle(yard.low, yard.high).front());
      }
      for (const Chain& wall : walls) {
        for (const Chain& part : clip(wall, deck.box.low, deck.box.high)) {
          floor->thin_walls.push_back(shifted(part, deck.shift));
        }
      }
      std::ranges::move(building_.ghosts_of(index, deck.thin_walls), std::back_inserter(floor->thin_walls));
    }

    auto atlas = std::make_shared<Doorways>(floor, Named<Door>());
    atlas->warnings = warnings_;
    for (const auto& [name, door] : settings_.doors) {
      const Floor& drawn = building_.drawn(door.level);
      const Doorway fitted = fitted_.contains(name)
                                 ? fitted_.at(name)
                                 : Doorway{{drawn.locate(door.line[0]), drawn.locate(door.line[1])}, {}};
      std::vector<Chain> lines = building_.lay(door.level, fitted.line);
      Doorway& laid = atlas->all.emplace_back(
          Doorway{{lines[0].front(), lines[0].back()}, fitted.way_out, {lines.begin() + 1, lines.end()}});
      if (laid.way_out) {
        const glm::dvec2 shift = building_.decks_of(door.level).front().shift;
        laid.way_out = {laid.way_out->a + shift, laid.way_out->b + shift, laid.way_out->low,
                        laid.way_out->high};
      }
    }
    building_.atlas = atlas;
  }

  const Settings& settings_;
  Building& building_;
  std::vector<DeckPlan>& decks_;
  Problems& problems_;
  // By level or link.
  std::map<std::string, std::vector<Shape>> obstacles_;
  std::map<std::string, std::vector<Polyline>> walls_;
  std::map<std::string, Doors> doors_;

  std::map<std::string, Doorway> fitted_;  ///< by door, in true coordinates
  uint32_t stops_ = 0;
  std::set<std::string> yards_;
  std::vector<std::string> warnings_;
  std::optional<glm::dvec2> origin_;  ///< in degrees
};

Building::Building(const Settings& settings, Assets& assets, const std::shared_ptr<const Relief>& relief,
                   const Building* earlier, Problems& problems) {
  const size_t known = problems.list().size();
  Builder builder(settings, *this, problems);
  builder.add_levels(assets, earlier);
  if (relief) {
    decks[decks_of(settings.world.terrain->level).data() - decks.data()].relief = relief;
  }
  for (const auto stage :
       {&Builder::add_links, &Builder::cut_levels, &Builder::find_yards, &Builder::lay_out}) {
    if (problems.list().size() == known) {
      attempt("levels", problems, [&] { (builder.*stage)(); });
    }
  }
}

bool Building::holds_for(const Settings& later, const Settings& earlier) {
  const auto same = [](const auto& one, const auto& other) {
    return one.same_as(other) || dump(one) == dump(other);
  };
  const auto place_of = [](const auto& door) {
    return std::tie(door.first, door.second.line, door.second.level);
  };
  const auto shaft_of = [](const auto& named) {
    const auto& [name, lift] = named;
    return std::tie(name, lift.front, lift.back, lift.stops, lift.door_width, lift.capacity);
  };
  const World& world = later.world;
  return same(later.levels, earlier.levels) && same(later.links, earlier.links) &&
         (later.lifts.same_as(earlier.lifts) ||
          std::ranges::equal(later.lifts, earlier.lifts, {}, shaft_of, shaft_of)) &&
         same(world.obstacles, earlier.world.obstacles) && same(world.walls, earlier.world.walls) &&
         dump(world.plan) == dump(earlier.world.plan) && world.min == earlier.world.min &&
         world.max == earlier.world.max &&
         (later.doors.same_as(earlier.doors) ||
          std::ranges::equal(later.doors, earlier.doors, {}, place_of, place_of)) &&
         (later.zones.same_as(earlier.zones) || levels_with_zones(later) == levels_with_zones(earlier));
}

}  // namespace throng
