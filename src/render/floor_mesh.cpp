#include "render/floor_mesh.hpp"

#include <algorithm>
#include <numeric>

#include "render/bars.hpp"

namespace throng {
namespace {

constexpr double kSlab = 0.25;  // m
constexpr Finish kConcrete{{0.72F, 0.71F, 0.68F, 1}};

/// Gathers the triangles of one deck.
class FloorMesher {
 public:
  FloorMesher(const DeckPlan& deck, glm::dvec2 origin, bool is_lit, std::vector<FloorVertex>& vertices)
      : deck_(deck), origin_(origin), is_lit_(is_lit), vertices_(vertices) {}

  /// `lift` is in m above the floor.
  void add_area(const Area& area, Finish finish, double lift) {
    material_ = finish.material;
    for (const Polygon& triangle : triangles_of(area)) {
      add_triangle({triangle[0][0], triangle[0][1], triangle[0][2]}, finish.color, lift);
    }
  }

  /// The sides of the floor, from its outline down by a slab's depth, or on terrain down to `base`.
  void add_edges(Finish finish, double base) {
    material_ = finish.material;
    for (const Polygon& polygon : deck_.flight ? Area{deck_.flight->outline()} : deck_.floor) {
      for (const Chain& ring : polygon) {
        for (size_t end = 1; end < ring.size(); ++end) {
          add_edge(ring[end - 1], ring[end], finish.color, base);
        }
      }
    }
  }

  /// Each tread lies at the height of its middle, where feet on the even slope meet it.
  void add_steps(uint32_t steps, glm::vec4 color) {
    const Flight& flight = *deck_.flight;
    const glm::vec4 shade((is_lit_ ? 0.85F : 0.62F) * Vec3(color), 1);
    double before = flight.from.height;
    for (uint32_t step = 0; step <= steps; ++step) {
      const Nosing near = flight.nosing_at(static_cast<double>(step) / steps);
      const Nosing far = flight.nosing_at(std::min(step + 1.0, static_cast<double>(steps)) / steps);
      const double tread = (near.height + far.height) / 2;
      add_quad({{{near.left, std::exchange(before, tread)},
                 {near.right, 0},
                 {near.right, tread},
                 {near.left, tread}}},
               shade);
      add_quad({{{near.left, tread}, {near.right, 0}, {far.right, tread}, {far.left, tread}}},
               step % 2 == 0 ? color : glm::mix(color, shade, 0.25F));
    }
  }

 private:
  void add_vertex(glm::dvec3 point, glm::vec4 color, Vec3 normal = Vec3(0.0F)) {
    const glm::dvec2 local = glm::dvec2(point) - origin_;
    vertices_.push_back({Vec3(local, point.z), local + deck_.shift, color, normal, material_});
  }

  void add_edge(glm::dvec2 from, glm::dvec2 to, glm::vec4 color, double base) {
    if (glm::distance(from, to) > longest_) {
      add_edge(from, (from + to) / 2.0, color, base);
      add_edge((from + to) / 2.0, to, color, base);
      return;
    }
    for (const int corner : {0, 1, 2, 2, 1, 3}) {
      const glm::dvec2 at = corner % 2 == 0 ? from : to;
      add_vertex({at, corner < 2 ? deck_.height_at(at) : (deck_.relief ? base : deck_.height_at(at) - kSlab)},
                 color);
    }
  }

  /// The second corner takes the first one's height.
  void add_quad(std::array<glm::dvec3, 4> corners, glm::vec4 color) {
    corners[1].z = corners[0].z;
    for (const int corner : {0, 1, 2, 0, 2, 3}) {
      add_vertex(corners[corner], color);
    }
  }

  /// Neighbours halve a side that they share alike, so no cracks open.
  void add_triangle(std::array<glm::dvec2, 3> corners, glm::vec4 color, double lift) {
    const auto side = [&](int from) { return glm::distance(corners[from], corners[(from + 1) % 3]); };
    std::ranges::rotate(corners, corners.begin() + std::ranges::max({0, 1, 2}, {}, side));
    if (side(0) > longest_) {
      const glm::dvec2 middle = (corners[0] + corners[1]) / 2.0;
      add_triangle({corners[0], middle, corners[2]}, color, lift);
      add_triangle({middle, corners[1], corners[2]}, color, lift);
      return;
    }
    for (const glm::dvec2 corner : corners) {
      const Vec3 normal = deck_.relief
                              ? direction_of(Vec3(-deck_.relief->view(corner).gradient_at(Vec2(0.0F)), 1))
                              : Vec3(0.0F);
      const float light = deck_.relief && !is_lit_
                              ? 0.25F + 1.4F * positive(glm::dot(normal, direction_of(Vec3(-0.7F, 0.4F, 0.6F))))
                              : 1;
      // Grass thins out on a steep slope.
      const float bare =
          deck_.relief && material_ == Material::grass ? glm::smoothstep(0.02F, 0.3F, 1 - normal.z) : 0;
      add_vertex({corner, deck_.height_at(corner) + lift},
                 {light * glm::mix(Vec3(color), Vec3(0.55F, 0.49F, 0.39F), bare), color.a}, normal);
    }
  }

  const DeckPlan& deck_;
  glm::dvec2 origin_;
  bool is_lit_;
  std::vector<FloorVertex>& vertices_;
  Material material_ = Material::matte;
  /// m, of a triangle's side. A terrain gets some hundred thousand.
  double longest_ = deck_.relief ? std::max(std::sqrt(size_of(deck_.floor)) / 200, 0.25) : HUGE_VAL;
};

void add_deck(const DeckPlan& deck, const SceneView& scene, bool is_lit, std::vector<FloorVertex>& vertices) {
  constexpr glm::vec4 kBelt(0.27F, 0.42F, 0.55F, 1);
  const Land land(scene);
  const Building* building = scene.scenario.building().get();
  const bool is_ground = building == nullptr || deck.relief || &deck == &building->decks[building->lowest];
  const Finish paving{{0.66F, 0.65F, 0.62F, 1}, Material::paving};
  const Finish level = is_lit ? (deck.relief ? land.outside : (is_ground ? land.floor : paving))
                              : Finish{{0.2F, 0.218F, 0.25F, 1}};
  const glm::vec4 steps = is_lit ? kConcrete.color : glm::vec4(0.4F, 0.42F, 0.46F, 1);
  FloorMesher mesher(deck, scene.invariants.origin, is_lit, vertices);
  if (is_lit) {
    mesher.add_edges(deck.relief ? Finish{{0.5F, 0.44F, 0.35F, 1}} : kConcrete, land.height);
  }
  if (!deck.flight) {
    mesher.add_area(deck.floor, level, 0);
    return;
  }
  const LinkKind kind = building->links[deck.link].given.kind;
  if (kind == LinkKind::ramp) {
    mesher.add_area({deck.flight->outline()}, {glm::mix(level.color, steps, 0.5F)}, 0);
  } else {
    mesher.add_steps(building->treads_of(deck), kind == LinkKind::seating
                                                    ? glm::mix(level.color, steps, 0.3F)
                                                    : (kind == LinkKind::stair ? steps : kBelt));
  }
}

/// Whether most of what lies under it is another level's floor, roughly.
bool covers_a_level(const DeckPlan& deck, std::span<const DeckPlan> decks) {
  const Extent own = Extent::of(deck.floor);
  const glm::dvec2 size = own.high - own.low;
  return !deck.flight && deck.area > 30 && deck.area > 0.4 * size.x * size.y &&
         std::ranges::any_of(decks, [&](const DeckPlan& other) {
           return !other.flight && other.elevation < deck.elevation && other.area > 30 &&
                  other.box.meets(own) && Extent::of(other.floor).widened(-1).meets(own);
         });
}

constexpr double kLargestRoof = 2500;  // m²; a larger obstacle is open land, such as a pitch

/// The holes in a floor, less any floor that lies within them.
Area obstacles_in(const Area& floor) {
  Area obstacles;
  for (const Polygon& polygon : floor) {
    for (const Chain& hole : std::span(polygon).subspan(1)) {
      if (size_of({Polygon{hole}}) > kLargestRoof) {
        continue;
      }
      const Extent extent = Extent::of(Area{Polygon{hole}});
      Area within;
      std::ranges::copy_if(floor, std::back_inserter(within), [&](const Polygon& other) {
        return &other != &polygon && extent.meets({other[0][0], other[0][0]});
      });
      std::ranges::move(within.empty() ? Area{Polygon{hole}} : combine({Polygon{hole}}, within),
                        std::back_inserter(obstacles));
    }
  }
  return obstacles;
}

/// In an open world, an obstacle at the edge makes no hole in the floor.
Area roofs_of(const Floor& floor, const Area& walkable) {
  if (floor.enclosed) {
    return obstacles_in(walkable);
  }
  Area roofs = overlap(floor.outline, {rectangle(floor.low, floor.high)});
  std::erase_if(roofs, [](const Polygon& roof) { return size_of({Polygon{roof.front()}}) > kLargestRoof; });
  return roofs;
}

}  // namespace

Land::Land(const SceneView& scene)
    : floor{{0.63F, 0.62F, 0.59F, 1}, Material::paving},
      outside{{0.43F, 0.49F, 0.33F, 1}, Material::grass},
      height(scene.bounds().first.z) {
  if (scene.uses(feature::k3D)) {
    floor = {{0.7F, 0.69F, 0.66F, 1}, Material::paving};
    outside = {{0.56F, 0.56F, 0.56F, 1}, Material::paving};
  } else if (scene.uses(feature::kCombat) && !scene.uses(feature::kWalk)) {
    floor = outside = {{0.5F, 0.53F, 0.36F, 1}, Material::grass};
  }
  height -= scene.uses(feature::kLevels) && !scene.scenario.relief() ? 0.05F : 0;
}

FloorMesh::FloorMesh(const SceneView& scene, bool is_lit) {
  const Scenario& scenario = scene.scenario;
  DeckPlan only;
  if (!scenario.building()) {
    only.floor = scenario.floor()->walkable();
    only.relief = scenario.relief();
  }
  if (is_lit && !scenario.building()) {
    FloorMesher(only, scene.invariants.origin, true, solid)
        .add_area(roofs_of(*scenario.floor(), only.floor), kConcrete,
                  (only.relief ? 0 : scene.bounds().first.z) + 0.995 * wall_height_of(scene, true));
  }
  if (!scene.uses(feature::kLevels)) {
    return;
  }
  const std::span<const DeckPlan> decks =
      scenario.building() ? std::span(scenario.building()->decks) : std::span<const DeckPlan>(&only, 1);
  std::vector<size_t> order(decks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t deck) { return decks[deck].elevation; });

  std::ranges::for_each(order, [&](size_t deck) {
    add_deck(decks[deck], scene, is_lit, !is_lit && covers_a_level(decks[deck], decks) ? covering : solid);
  });

  // A building's rooms are zones too, and would tint all of it.
  const std::set<std::string> goals = scenario.settings().goal_zones();
  for (const auto& [name, zone] : scenario.settings().zones) {
    const bool is_slow = zone.stairs || zone.speed_factor != 1;
    const glm::vec4 tint =
        zone.smoke
            ? kSmokeTint
            : (is_slow ? kSlowZoneTint : kZoneTint * glm::vec4(1, 1, 1, goals.contains(name) ? 2.5F : 0.25F));
    for (const DeckPlan& deck : scenario.building() ? scenario.building()->decks_of(zone.level) : decks) {
      FloorMesher(deck, scene.invariants.origin, is_lit, zones)
          .add_area(overlap(scenario.footprint(zone), deck.floor), {tint},
                    deck.flight || deck.relief ? 0.1 : 0);
    }
  }
}

}  // namespace throng
