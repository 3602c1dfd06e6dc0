#include "compile/scene_view.hpp"

#include "compile/compiled_scene.hpp"

namespace throng {

namespace {

const CompiledScene& whole(const SceneView* view) { return *static_cast<const CompiledScene*>(view); }

}  // namespace

Vec3 SceneView::local(const Point& point) const {
  const Vec3 at(scenario.floor()->locate(point) - invariants.origin);
  return {at.x, at.y, uses(feature::k3D | feature::kLevels) ? at.z : 0};
}

Vec3 SceneView::laid(const Point& point, const std::string& level) const {
  const Vec3 at(scenario.lay(point, level) - invariants.origin);
  return {at.x, at.y, uses(feature::k3D) ? at.z : 0};
}

std::pair<glm::dvec2, std::string> SceneView::spot_of(glm::dvec2 point) const {
  if (!scenario.building()) {
    return {point + glm::dvec2(invariants.origin), ""};
  }
  const DeckPlan& deck = scenario.building()->decks[ground()->decks.view().deck_at(point)];
  return {point + glm::dvec2(invariants.origin) - deck.shift, deck.name};
}

std::pair<Vec3, Vec3> SceneView::bounds() const {
  Vec3 low(scenario.floor()->low - invariants.origin);
  Vec3 high(scenario.floor()->high - invariants.origin);
  if (uses(feature::kLevels)) {
    const glm::dvec2 heights =
        scenario.building() ? scenario.building()->heights : scenario.relief()->heights();
    low.z = static_cast<float>(heights.x);
    high.z = static_cast<float>(heights.y);
  }
  return {low, high};
}

Features SceneView::features() const { return whole(this).params.features; }
const Edges& SceneView::edges() const { return whole(this).params.edges; }
const Grid& SceneView::grid() const { return whole(this).params.grid; }
const Map& SceneView::map_layout() const { return whole(this).params.map; }
uint32_t SceneView::substeps() const { return whole(this).params.substeps; }
uint32_t SceneView::spring_substeps() const { return whole(this).params.springs.substeps; }
float SceneView::speed_cap() const { return whole(this).params.speed_cap; }
float SceneView::expected_speed() const { return whole(this).step_plan.expected_speed; }
bool SceneView::has_goals() const { return !whole(this).routes.goals.empty(); }
std::shared_ptr<const Places> SceneView::ground() const { return whole(this).places.value; }
std::shared_ptr<const Pieces> SceneView::soft_bodies() const { return whole(this).topology.value; }

std::vector<CrowdView> SceneView::crowds() const {
  std::vector<CrowdView> all;
  for (const CrowdRow& row : whole(this).rows) {
    all.push_back({.radius = row.radius,
                   .walks = row.walk.enabled,
                   .touches_bodies = touches_bodies(row),
                   .spring = row.contact.spring,
                   .rest_density = row.fluid.enabled ? row.fluid.rest_density : 0,
                   .threshold = row.signal.threshold,
                   .kind = figure_kind(scenario.settings(), all.size())});
  }
  return all;
}

std::pair<PairRow, bool> SceneView::pair(size_t a, size_t b) const {
  for (const PairOverride& entry : whole(this).pairs.overrides) {
    if (entry.a == std::min(a, b) && entry.b == std::max(a, b)) {
      return {entry.row, true};
    }
  }
  return {mix_crowds(whole(this).rows[a], whole(this).rows[b]), false};
}

float SceneView::beacon_gain(size_t beacon, int azimuth, int depression) const {
  return relative_field(scenario, scenario.settings().beacons[beacon].second, azimuth, depression);
}

std::shared_ptr<const SceneView> compile_scene(const Scenario& scenario) {
  return std::make_shared<const CompiledScene>(scenario, RunInvariants::of(scenario));
}

}  // namespace throng
