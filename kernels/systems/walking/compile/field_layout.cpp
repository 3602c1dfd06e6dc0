#include "kernels/systems/walking/compile/field_layout.hpp"

namespace throng {
namespace {

/// People make for a door that is going to open before one that is not, and pass as few as they can.
std::vector<ShutDoor> shut_doors_of(const Scenario& scenario, glm::dvec3 origin) {
  constexpr float kToll = 30;           // m
  constexpr float kTollForGood = 1000;  // m
  const Settings& settings = scenario.settings();
  std::vector<ShutDoor> doors;
  for (size_t index = 0; index < settings.doors.size(); ++index) {
    if (const auto& [name, door] = settings.doors[index]; !door.open) {
      for (const Chain& line : scenario.doorways().all[index].lines()) {
        doors.push_back({{line.front() - glm::dvec2(origin), line.back() - glm::dvec2(origin)},
                         opens_in_the_end(settings, name) ? kToll : kTollForGood});
      }
    }
  }
  return doors;
}

/// The turn from one flight to another, if they meet a level so near each other that they are one stair.
std::optional<Newel> newel_between(const Strip& rising, const Strip& falling, glm::dvec2 shift) {
  const glm::dvec2 one = rising.b - rising.a;
  const glm::dvec2 other = falling.b - falling.a;
  const double width = std::min(glm::length(one), glm::length(other));
  const double angle = std::acos(std::clamp(-glm::dot(glm::normalize(one), glm::normalize(other)), -1.0, 1.0));
  // Someone's left as they step off one flight is the left again as they step onto the other.
  const bool turns_at_a = glm::distance(rising.a, falling.b) < glm::distance(rising.b, falling.a);
  const glm::dvec2 from = turns_at_a ? rising.a : rising.b;
  const glm::dvec2 to = turns_at_a ? falling.b : falling.a;
  if (angle < 0.5 || glm::distance(from, to) > 2 * width) {
    return std::nullopt;
  }
  return Newel{{from + shift, to + shift}, static_cast<float>(width), static_cast<float>(angle)};
}

std::vector<Newel> newels_of(const Building& building, glm::dvec2 origin) {
  std::vector<Newel> newels;
  for (uint32_t level = 0; level < building.decks.size() && !building.decks[level].flight; ++level) {
    std::vector<Strip> rising;
    std::vector<Strip> falling;
    for (const uint32_t index : building.decks[level].portals) {
      const Portal& portal = building.portals[index];
      if (const LinkPlan& link = building.links[portal.link]; link.given.kind == LinkKind::stair) {
        const bool rises = (gradient_of(link.flights) > 0) == (portal.side == LinkSide::from);
        (rises ? rising : falling).push_back(portal.strip_into(level, 0, 0));
      }
    }
    for (const Strip& up : rising) {
      for (const Strip& down : falling) {
        if (const std::optional<Newel> newel = newel_between(up, down, building.decks[level].shift - origin)) {
          newels.push_back(*newel);
        }
      }
    }
  }
  return newels;
}

uint64_t hash_of_approaches(const ApproachGraph& graph) {
  uint64_t hash = 0;
  for (const Approach& approach : graph.approaches) {
    for (const uint32_t value : {bits_of(approach.line.a.x), bits_of(approach.line.a.y),
                                 bits_of(approach.line.b.x), bits_of(approach.line.b.y),
                                 approach.field - approach.family, approach.queue, approach.onward_count}) {
      hash = scramble(hash + value + 1);
    }
  }
  return hash;
}

}  // namespace

bool opens_in_the_end(const Settings& settings, const std::string& door) {
  const std::string path = "doors." + door + ".open";
  const Event* last = nullptr;
  for (const Event& event : settings.events) {
    if (event.set == path && (last == nullptr || event.at >= last->at)) {
      last = &event;
    }
  }
  return last != nullptr && last->to != false;
}

FieldLayout::FieldLayout(const Scenario& scenario, glm::dvec3 origin, const Edges& edges, const Places& places,
                         const Routes& routes)
    : tiling(places, Vec2(edges.low), Vec2(edges.high)),
      shut_doors(shut_doors_of(scenario, origin)),
      newels(scenario.building() ? newels_of(*scenario.building(), origin) : std::vector<Newel>()) {
  const Vec2 low(edges.low);
  const Vec2 high(edges.high);
  if (routes.weighs_queues) {
    const Outline outline(segments_of(scenario.atlas()->outline, origin));
    graph = ApproachGraph(places, routes, tiling, edges, [&](Vec2 point) {
      return point == glm::clamp(point, low, high) && outline.contains(point) == scenario.atlas()->enclosed;
    });
  }
  std::vector<IndexTables::Item> boxes;
  uint32_t approach = 0;
  for (uint32_t index = 0; index < routes.goals.size(); ++index) {
    const Goal& goal = routes.goals[index];
    add_field(Batch::shortest, tiling.field_over(low, high), goal, {});
    if (!shut_doors.empty()) {
      add_field(Batch::through_shut_doors, tiling.field_over(low, high), goal, {});
    }
    for (; approach < graph.approaches.size() && graph.reaches[approach].goal == index; ++approach) {
      const Rooms::Box rooms = graph.reaches[approach].rooms;
      Region target = graph.reaches[approach].target;
      const auto own_edges = std::span(places.edges).subspan(target.first_edge, target.edge_count);
      target.first_edge = static_cast<uint32_t>(target_edges.size());
      target_edges.insert(target_edges.end(), own_edges.begin(), own_edges.end());
      graph.approaches[approach].family = first_fields.back();
      graph.approaches[approach].field = static_cast<uint32_t>(fields.size());
      Field field = tiling.field_over(rooms.low, rooms.high);
      field.approach = approach;
      add_field(Batch::approaches, field, goal, target);
      boxes.push_back({{rooms.low - 1.0F, rooms.high + 1.0F}, true});
    }
    first_fields.push_back(static_cast<uint32_t>(fields.size()));
  }
  if (!graph.approaches.empty()) {
    constexpr float kCellsAcross = 128;
    approach_index =
        IndexTables(boxes, low, high, std::max(tiling.tile_size, glm::distance(low, high) / kCellsAcross));
    std::vector<WallChain> cuts;
    std::ranges::for_each(graph.openings, [&](Segment line) { cuts.push_back({{line.a, line.b}, false}); });
    openings = WallTables(cuts, low, high, std::max(places.obstacles.index.layout.reach, tiling.tile_size / 2));
    approach_hash = hash_of_approaches(graph);
  }
}

void FieldLayout::add_field(Batch batch, Field field, const Goal& goal, Region target) {
  field.first_row = static_cast<uint32_t>(rows.size());
  field.first_zone = goal.first_zone;
  field.zone_count = goal.zone_count;
  for (int row = 0; row < field.size.y; ++row) {
    const auto [first, end] = tiling.nodes_in_row(field, row);
    rows.push_back(static_cast<int64_t>(nodes) - first);
    nodes += end - first;
  }
  std::vector<FieldRecipe>& others = recipes[batch];
  const uint32_t first_job =
      others.empty() ? 0 : others.back().first_job + fields[others.back().field].tile_count();
  others.push_back(
      {static_cast<uint32_t>(fields.size()), first_job, goal.least_gap, goal.lift_toll, goal.avoids, target});
  fields.push_back(field);
}

size_t FieldLayout::bytes() const {
  return nodes * sizeof(FieldNode) + tiling.nodes * sizeof(Ground) +
         graph.approaches.size() * sizeof(ApproachForecast) + graph.queues.size() * sizeof(QueueForecast);
}

}  // namespace throng
