#include "render/floor_layer.hpp"

#include <algorithm>
#include <numeric>

namespace throng {
namespace {

struct FloorVertex {
  Vec3 point;
  Vec2 laid;
  glm::vec4 color;
};

/// Gathers the triangles of one deck.
class FloorMesher {
 public:
  FloorMesher(const DeckPlan& deck, glm::dvec2 origin, std::vector<FloorVertex>& vertices)
      : deck_(deck), origin_(origin), vertices_(vertices) {}

  /// `lift` is in m above the floor.
  void add_area(const Area& area, glm::vec4 color, double lift) {
    // A terrain gets some hundred thousand triangles.
    const double longest = deck_.relief ? std::max(std::sqrt(size_of(deck_.floor)) / 200, 0.25) : HUGE_VAL;
    for (const Polygon& triangle : triangles_of(area)) {
      add_triangle({triangle[0][0], triangle[0][1], triangle[0][2]}, longest, color, lift);
    }
  }

  /// Each tread lies at the height of its middle, where feet on the even slope meet it.
  void add_steps(uint32_t steps, glm::vec4 color) {
    const Flight& flight = *deck_.flight;
    const glm::vec4 shade(0.62F * Vec3(color), 1);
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
  void add_vertex(glm::dvec3 point, glm::vec4 color) {
    const glm::dvec2 local = glm::dvec2(point) - origin_;
    vertices_.push_back({Vec3(local, point.z), local + deck_.shift, color});
  }

  /// The second corner takes the first one's height.
  void add_quad(std::array<glm::dvec3, 4> corners, glm::vec4 color) {
    corners[1].z = corners[0].z;
    for (const int corner : {0, 1, 2, 0, 2, 3}) {
      add_vertex(corners[corner], color);
    }
  }

  /// Neighbours halve a side that they share alike, so no cracks open.
  void add_triangle(std::array<glm::dvec2, 3> corners, double longest, glm::vec4 color, double lift) {
    const auto side = [&](int from) { return glm::distance(corners[from], corners[(from + 1) % 3]); };
    std::ranges::rotate(corners, corners.begin() + std::ranges::max({0, 1, 2}, {}, side));
    if (side(0) > longest) {
      const glm::dvec2 middle = (corners[0] + corners[1]) / 2.0;
      add_triangle({corners[0], middle, corners[2]}, longest, color, lift);
      add_triangle({middle, corners[1], corners[2]}, longest, color, lift);
      return;
    }
    for (const glm::dvec2 corner : corners) {
      float light = 1;
      if (deck_.relief) {
        const Vec2 gradient = deck_.relief->view(corner).gradient_at(Vec2(0.0F));
        light = 0.25F + 1.4F * positive(glm::dot(direction_of(Vec3(-gradient, 1)),
                                                 direction_of(Vec3(-0.7F, 0.4F, 0.6F))));
      }
      add_vertex({corner, deck_.height_at(corner) + lift}, {light * Vec3(color), color.a});
    }
  }

  const DeckPlan& deck_;
  glm::dvec2 origin_;
  std::vector<FloorVertex>& vertices_;
};

void add_deck(const DeckPlan& deck, const SceneView& scene, std::vector<FloorVertex>& vertices) {
  constexpr glm::vec4 kLevel(0.2F, 0.218F, 0.25F, 1);
  constexpr glm::vec4 kSteps(0.4F, 0.42F, 0.46F, 1);
  constexpr glm::vec4 kBelt(0.27F, 0.42F, 0.55F, 1);
  FloorMesher mesher(deck, scene.invariants.origin, vertices);
  if (!deck.flight) {
    mesher.add_area(deck.floor, kLevel, 0);
    return;
  }
  const LevelLink& link = scene.scenario.building()->links[deck.link].given;
  const double rise = std::abs(deck.flight->to.height - deck.flight->from.height);
  if (link.kind == LinkKind::ramp) {
    mesher.add_area({deck.flight->outline()}, glm::mix(kLevel, kSteps, 0.5F), 0);
  } else if (link.kind == LinkKind::seating) {
    mesher.add_steps(scene.scenario.building()->links[deck.link].seating.rows, glm::mix(kLevel, kSteps, 0.3F));
  } else {
    mesher.add_steps(std::max<uint32_t>(std::lround(rise / link.riser), 1),
                     link.kind == LinkKind::stair ? kSteps : kBelt);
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

}  // namespace

void FloorLayer::build(const SceneView& scene) {
  const Scenario& scenario = scene.scenario;
  DeckPlan only;
  if (!scenario.building()) {
    only.floor = scenario.floor()->walkable();
    only.relief = scenario.relief();
  }
  const std::span<const DeckPlan> decks =
      scenario.building() ? std::span(scenario.building()->decks) : std::span<const DeckPlan>(&only, 1);
  std::vector<size_t> order(decks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t deck) { return decks[deck].elevation; });

  std::vector<FloorVertex> vertices;
  std::vector<FloorVertex> covering;
  std::ranges::for_each(order, [&](size_t deck) {
    add_deck(decks[deck], scene, covers_a_level(decks[deck], decks) ? covering : vertices);
  });
  solid_ = static_cast<int>(vertices.size());
  covering_ = static_cast<int>(covering.size());
  vertices.insert(vertices.end(), covering.begin(), covering.end());

  // A building's rooms are zones too, and would tint all of it.
  const std::set<std::string> goals = scenario.settings().goal_zones();
  for (const auto& [name, zone] : scenario.settings().zones) {
    const bool is_slow = zone.stairs || zone.speed_factor != 1;
    const glm::vec4 tint =
        zone.smoke
            ? kSmokeTint
            : (is_slow ? kSlowZoneTint : kZoneTint * glm::vec4(1, 1, 1, goals.contains(name) ? 2.5F : 0.25F));
    for (const DeckPlan& deck : scenario.building() ? scenario.building()->decks_of(zone.level) : decks) {
      FloorMesher(deck, scene.invariants.origin, vertices)
          .add_area(overlap(scenario.footprint(zone), deck.floor), tint, deck.flight || deck.relief ? 0.1 : 0);
    }
  }
  zones_ = static_cast<int>(vertices.size()) - solid_ - covering_;

  glBindVertexArray(layout_.id());
  gl::fill_buffer(buffer_, vertices);
  gl::attribute(0, 3, GL_FLOAT, sizeof(FloorVertex), offsetof(FloorVertex, point), false);
  gl::attribute(1, 2, GL_FLOAT, sizeof(FloorVertex), offsetof(FloorVertex, laid), false);
  gl::attribute(2, 4, GL_FLOAT, sizeof(FloorVertex), offsetof(FloorVertex, color), false);
}

void FloorLayer::draw(const Lens& lens, const MapPaint& map) const {
  lens.apply(program_);
  program_.set("u_map", map.cells, 1);
  program_.set("u_ramp", map.ramp, 2);
  program_.set("u_map_area", map.area);
  program_.set("u_scale_low", map.scale.low);
  program_.set("u_scale_top", map.scale.top);
  program_.set("u_opacity", 1.0F);
  glBindVertexArray(layout_.id());
  glEnable(GL_POLYGON_OFFSET_FILL);
  glPolygonOffset(2, 4);
  glDrawArrays(GL_TRIANGLES, 0, solid_);

  // In the building as it stands, one sees through the floors to the people under them.
  const bool sees_through = lens.storeys == Storeys();
  program_.set("u_opacity", sees_through ? 0.45F : 1.0F);
  glDepthMask(sees_through ? GL_FALSE : GL_TRUE);
  glDrawArrays(GL_TRIANGLES, solid_, covering_);
  glDisable(GL_POLYGON_OFFSET_FILL);

  program_.set("u_opacity", 1.0F);
  program_.set("u_scale_top", 0.0F);
  glDepthMask(GL_FALSE);
  glDrawArrays(GL_TRIANGLES, solid_ + covering_, zones_);
  glDepthMask(GL_TRUE);
}

}  // namespace throng
