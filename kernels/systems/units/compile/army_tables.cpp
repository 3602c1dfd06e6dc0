#include "kernels/systems/units/compile/army_tables.hpp"

#include <fmt/format.h>

#include <numeric>

#include "kernels/systems/units/compile/rehearsal.hpp"
#include "params/reflect.hpp"

namespace throng {
namespace {

constexpr uint64_t kMostArrows = 100'000'000;

Point point_of(const Json& json) {
  Point point;
  load(json, point);
  return point;
}

/// Its first point, or the middle of its shape or of its level.
Spot start_of(const CompiledScene& scene, const Spawn& spawn) {
  if (!spawn.points.empty()) {
    return spot_of(scene, spawn.points.front(), spawn.level);
  }
  const Shape& shape = scene.scenario.settings().shape_of(spawn);
  const Floor& floor = scene.scenario.floor_of(shape.level);
  const Extent extent = shape.kinds() > 0 ? Extent::of(floor.footprint(shape)) : Extent{floor.low, floor.high};
  return spot_of(scene, {{(extent.low + extent.high) / 2.0, 0}, 2}, shape.level);
}

/// Of its time and its task. Orders that agree in those differ by `twins`, which counts the earlier ones.
uint64_t key_of(const Order& order, std::map<uint64_t, uint64_t>& twins) {
  Trigger when = order.when.value_or(Trigger());
  when.of.clear();
  const uint64_t key =
      hash_of(Json{dump(order.at), dump(when), order.delay, dump(order.duty()), dump(order.march)}.dump());
  return scramble(key + twins[key]++) | 1U;
}

/// m by which a level's walls stop arrows: by default up to the next level, or without end.
float wall_height_of(const Settings& settings, const DeckPlan& deck) {
  float height = kFar;
  for (const auto& [name, level] : settings.levels) {
    const auto above = static_cast<float>(level.elevation - deck.elevation);
    height = above >= kHeadroom ? std::min(height, above) : height;
  }
  return settings.wall_height(deck.name).value_or(height);
}

class ArmyBuilder {
 public:
  ArmyBuilder(const CompiledScene& scene, const ArmyTables* earlier, ArmyTables& tables)
      : scene_(scene), settings_(scene.scenario.settings()), earlier_(earlier), tables_(tables) {
    for (const Crowd& crowd : settings_.crowds) {
      crowds_.emplace(crowd.name, crowds_.size());
    }
    for (const auto& layout : earlier != nullptr ? earlier->layouts : tables.layouts) {
      known_.emplace(layout->spec, layout);
    }
  }

  void build() {
    std::set<float> radii;
    for (const CrowdRow& row : scene_.rows) {
      tables_.largest = std::max(tables_.largest, row.radius.max);
      if (row.combat.is_unit) {
        radii.insert(WayTables::class_of(row.radius.max));
      }
    }
    tables_.ways.renew(earlier_ != nullptr ? &earlier_->ways : nullptr, {scene_.places.value, radii},
                       [&] { return WayTables(scene_, radii); });
    add_covers();
    for (uint32_t crowd = 0; crowd < scene_.rows.size(); ++crowd) {
      add_crowd(crowd);
    }
    problems_.throw_if_any(scene_.scenario.file().string());
    for (const OrderRow& order : tables_.orders) {
      if (order.crowd != kNone) {
        UnitRow& target = tables_.rows[order.crowd];
        target.is_shot_at = target.is_shot_at || order.duty == Duty::shoot;
        if (target.first_mark == kNone) {
          target.first_mark = std::exchange(tables_.lots, tables_.lots + kLots + kQuarries);
        }
      }
    }
  }

 private:
  void add_covers() {
    constexpr float kTallest = 3;  // m, of a body
    const auto [low, high] = scene_.bounds();
    tables_.lowest = low.z - (scene_.scenario.relief() ? 1.0F : 0.01F);
    const Building* building = scene_.scenario.building().get();
    if (building == nullptr) {
      const float walls = scene_.places->obstacles.all.empty() ? 0 : settings_.world.wall_height.value_or(kFar);
      tables_.covers.push_back({{}, Vec2(0.0F), -kFar, high.z + std::max(walls, kTallest), walls});
      return;
    }
    for (const DeckPlan& deck : building->decks) {
      const Area floor = shifted(deck.floor, deck.shift - glm::dvec2(scene_.invariants.origin));
      const std::vector<Segment> edges = segments_of(floor, glm::dvec3(0.0));
      const Extent extent = Extent::of(floor);
      const float walls = wall_height_of(settings_, deck);
      const Vec2 ends = deck.flight ? Vec2(deck.flight->from.height, deck.flight->to.height)
                                    : Vec2(static_cast<float>(deck.elevation));
      const Vec2 heights =
          deck.relief ? Vec2(low.z, high.z) : Vec2(std::min(ends.x, ends.y), std::max(ends.x, ends.y));
      tables_.covers.push_back({{extent.low, extent.high, static_cast<uint32_t>(tables_.cover_edges.size()),
                                 static_cast<uint32_t>(edges.size())},
                                deck.shift,
                                edges.empty() ? kFar : heights.x,
                                heights.y + std::max(walls, kTallest),
                                walls});
      tables_.cover_edges.insert(tables_.cover_edges.end(), edges.begin(), edges.end());
    }
  }

  uint32_t add_formation(const Crowd& crowd, const std::optional<UnitFormation>& given,
                         const std::string& place) {
    const FormationSpec spec(crowd, given);
    if (const auto found = formations_.find(spec); found != formations_.end()) {
      return found->second;
    }
    if (crowd.contact.enabled && spec.spacing < 2 * crowd.radius.max) {
      problems_.add(place + ".spacing", fmt::format("is {:g} m, but the bodies are up to {:g} m wide",
                                                    spec.spacing, 2 * crowd.radius.max));
    }
    uint32_t index = kNone;
    attempt(place, problems_, [&] {
      const auto layout =
          known_.contains(spec) ? known_.at(spec) : std::make_shared<const FormationLayout>(spec);
      index = formations_[spec] = static_cast<uint32_t>(tables_.layouts.size());
      tables_.formations.push_back(layout->row);
      tables_.formations.back().first_place = std::exchange(places_, places_ + spec.count);
      tables_.layouts.push_back(layout);
    });
    return index;
  }

  void add_crowd(uint32_t index) {
    const Crowd& crowd = settings_.crowds[index];
    const bool is_person = crowd.walk.enabled || crowd.combat.enabled || crowd.is_unit();
    UnitRow row{};
    row.first_mark = kNone;
    row.turning_radius = crowd.is_unit() ? crowd.combat.turning_radius : 0;
    row.height = is_person ? (row.turning_radius > 0 ? 2.6F : 1.75F) : std::min(2 * crowd.radius.mean, 3.0F);
    Pose start{};
    if (crowd.is_unit()) {
      fill_unit(index, row);
      const Vec2 facing = direction_of(Vec2(crowd.formation.value_or(UnitFormation()).facing.at));
      start = {start_of(scene_, crowd.spawn), facing != Vec2(0.0F) ? facing : Vec2(1, 0), 0, 0};
    }
    tables_.rows.push_back(row);
    tables_.starts.push_back(start);
  }

  void fill_unit(uint32_t index, UnitRow& row) {
    const Crowd& crowd = settings_.crowds[index];
    const Bow& bow = crowd.combat.bow;
    row.size = std::max(crowd.size(), 1U);
    row.slot = tables_.units++;
    row.first_post = std::exchange(tables_.posts, tables_.posts + row.size);
    row.formation = add_formation(crowd, crowd.formation, "crowds." + crowd.name + ".formation");
    row.roads = tables_.ways->roads.at(WayTables::class_of(scene_.rows[index].radius.max));
    // About how much longer the unit is in single file than in a wide passage.
    row.detour = static_cast<float>(row.size) * scene_.rows[index].radius.max;
    row.fear = crowd.combat.fear;
    row.arrow_speed = bow.speed;
    row.scatter = glm::radians(bow.scatter);
    row.reload = bow.reload;
    row.arrow_damage = bow.damage;
    row.first_arrow = tables_.arrows;
    if (std::ranges::count(crowd.orders, Duty::shoot, &Order::duty) > 0) {
      const float rise = bow.speed * (1 + 3 * row.scatter) / kGravity;  // s
      const float relief = scene_.bounds().second.z - tables_.lowest + row.height;
      row.quiver =
          static_cast<uint32_t>((rise + std::sqrt(square(rise) + 2 * relief / kGravity) + 1) / bow.reload) + 1;
      if (tables_.arrows + uint64_t{row.quiver} * row.size > kMostArrows) {
        problems_.add("crowds." + crowd.name + ".combat.bow.reload",
                      fmt::format("with it, more than {} arrows could be in the air at once", kMostArrows));
        row.quiver = 0;
      }
      tables_.arrows += row.quiver * row.size;
    }

    std::vector<uint32_t> numbers(crowd.orders.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    std::ranges::stable_sort(
        numbers, {}, [&](uint32_t number) { return settings_.step_at(crowd.orders[number].at.value_or(0)); });
    row.first_order = static_cast<uint32_t>(tables_.orders.size());
    row.order_count = static_cast<uint32_t>(numbers.size());
    std::map<uint64_t, uint64_t> twins;
    for (const uint32_t number : numbers) {
      tables_.orders.push_back(compile_order(index, number, row));
      tables_.orders.back().key = key_of(crowd.orders[number], twins);
      tables_.order_numbers.push_back(number);
    }
  }

  OrderRow compile_order(uint32_t index, uint32_t number, const UnitRow& unit) {
    const Crowd& crowd = settings_.crowds[index];
    const Order& order = crowd.orders[number];
    const Trigger when = order.when.value_or(Trigger());
    const float usual = order.duty() == Duty::charge ? kFar : (unit.turning_radius > 0 ? 3 : 1.4F);
    OrderRow row{};
    row.step = settings_.step_at(order.at.value_or(0));
    row.delay = settings_.step_at(order.delay);
    row.condition = {when.of.empty() ? index : crowds_.at(when.of),
                     when.losses.value_or(0),
                     when.broken.value_or(0),
                     when.within.value_or(kFar),
                     when.contact,
                     when.arrived,
                     !when.is_empty()};
    row.crowd = crowds_.contains(order.target()) ? crowds_.at(order.target()) : kNone;
    row.zone = row.crowd == kNone && order.shoot.is_string()
                   ? static_cast<uint32_t>(settings_.zones.index_of(order.target()))
                   : kNone;
    if (order.shoot.is_array()) {
      row.point = scene_.places->decks.place_of(spot_of(scene_, point_of(order.shoot), order.level).laid());
    }
    row.formation = order.changes_shape
                        ? add_formation(crowd, order.formation,
                                        fmt::format("crowds.{}.orders.{}.formation", crowd.name, number))
                        : kNone;
    row.facing = direction_of(Vec2(order.formation.value_or(UnitFormation()).facing.at));
    row.speed = std::min(order.speed.value_or(usual), crowd.combat.speed);
    row.spread = order.spread;
    row.volleys = order.volleys.value_or(kNone);
    row.duty = order.duty();
    row.is_timed = order.at && when.is_empty();
    row.lobs = order.lob;
    row.first_corner = static_cast<uint32_t>(tables_.marches.size());
    for (uint32_t point = 0; point < order.march.size(); ++point) {
      const Spot spot = spot_of(scene_, order.march[point], order.level);
      if (point > 0) {
        const auto corners = tables_.ways->find(unit.roads, unit.detour, tables_.marches.back().spot, spot);
        std::ranges::for_each(corners.value_or(std::vector<Spot>()),
                              [&](Spot corner) { tables_.marches.push_back({corner, 0, point}); });
      }
      tables_.marches.push_back({spot, 0, point + 1});
    }
    row.corner_count = static_cast<uint32_t>(tables_.marches.size()) - row.first_corner;
    return row;
  }

  const CompiledScene& scene_;
  const Settings& settings_;
  const ArmyTables* earlier_;
  ArmyTables& tables_;
  std::map<std::string, uint32_t> crowds_;
  std::map<FormationSpec, std::shared_ptr<const FormationLayout>> known_;
  std::map<FormationSpec, uint32_t> formations_;
  uint32_t places_ = 0;
  Problems problems_;
};

}  // namespace

ArmyTables::ArmyTables(const CompiledScene& scene, const CompiledScene* earlier) {
  ArmyBuilder(scene, earlier != nullptr ? earlier->army.get() : nullptr, *this).build();
  warnings = check_orders(scene, *this);
}

Spot spot_of(const CompiledScene& scene, const Point& point, const std::string& level) {
  const glm::dvec3 at = scene.scenario.floor_of(level).locate(point);
  glm::dvec2 shift(0.0);
  if (const Building* building = scene.scenario.building().get()) {
    const DeckPlan* by_height = point.dims == 3 ? building->deck_at(at) : nullptr;
    shift = (by_height != nullptr ? *by_height : building->deck_at(level, at)).shift;
  }
  return {Vec2(at - scene.invariants.origin), shift};
}

}  // namespace throng
