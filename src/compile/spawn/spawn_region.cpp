#include "compile/spawn/spawn_region.hpp"

#include <numbers>

#include "compile/spawn/ranks.hpp"

namespace throng {

SpawnGround::SpawnGround(const CompiledScene& from, std::span<const VertexPosition> vertices)
    : scene(from),
      outline(segments_of(
          from.scenario.building() ? from.scenario.building()->laid_floors : from.scenario.floor()->outline,
          from.invariants.origin)),
      walls(from.places->obstacles.view()),
      solids(solids_of(from, vertices)) {}

bool SpawnGround::is_astray(Vec3 point) const {
  const Edges& edges = scene.params.edges;
  return point != glm::clamp(point, edges.low, edges.high) || !is_walkable(Vec2(point));
}

bool SpawnGround::divides(Vec2 from, Vec2 to) const {
  // The index knows only the walls within its reach.
  const auto strides = static_cast<int>(lesser(glm::distance(from, to) / (0.9F * walls.index.reach), 1e7F)) + 1;
  const auto at = [&](int stride) {
    return glm::mix(from, to, static_cast<float>(stride) / static_cast<float>(strides));
  };
  for (int stride = 0; stride < strides && !walls.all.empty(); ++stride) {
    if (NearWalls(walls, at(stride)).hide(1.001F * (at(stride + 1) - at(stride)))) {
      return true;
    }
  }
  return false;
}

SpawnRegion::SpawnRegion(const SpawnGround& ground, const Crowd& crowd, uint32_t key_shift)
    : ground_(ground),
      key_shift_(key_shift),
      dims_(crowd.walk.enabled ? 2 : ground.scene.scenario.settings().dims()) {
  const CompiledScene& scene = ground.scene;
  const Floor& floor = *scene.scenario.atlas();
  low_ = floor.low - scene.invariants.origin;
  high_ = floor.high - scene.invariants.origin;
  if (dims_ == 2 && scene.uses(feature::k3D)) {
    waist_ = scene.params.edges.low.z + 0.5F * kStature;
    low_.z = high_.z = 0;
  }
  const auto clip = [&](glm::dvec3 low, glm::dvec3 high, int axes) {
    for (int axis = 0; axis < axes; ++axis) {
      low_[axis] = std::max(low_[axis], low[axis]);
      high_[axis] = std::min(high_[axis], high[axis]);
    }
  };
  const Shape& shape = scene.scenario.settings().shape_of(crowd.spawn);
  if (crowd.starts_formed()) {
    const Bounds ranks = bounds_of_ranks(scene, scene.scenario.settings().crowd_index(crowd.name));
    clip(ranks.low, ranks.high, 2);
  } else if (!crowd.spawn.points.empty()) {
    Bounds listed;
    std::ranges::for_each(crowd.spawn.points, [&](const Point& point) {
      listed.include(scene.laid(point, crowd.spawn.level), crowd.spawn.jitter);
    });
    clip(listed.low, listed.high, dims_);
  } else if (scene.scenario.building() || !crowd.spawn.zones.empty()) {
    outline_.emplace(segments_of(scene.scenario.lay(crowd.spawn), scene.invariants.origin));
    clip(widen(outline_->low), widen(outline_->high), 2);
  } else if (!shape.box.empty()) {
    clip(floor.locate(shape.box[0]) - scene.invariants.origin,
         floor.locate(shape.box[1]) - scene.invariants.origin, std::min(dims_, shape.box[0].dims));
  } else if (shape.circle && shape.circle->center.dims == dims_) {
    centre_ = scene.local(shape.circle->center);
    centre_.z = dims_ == 3 || !waist_ ? centre_.z : 0;
    sphere_radius_ = static_cast<float>(shape.circle->radius);
    clip(centre_ - sphere_radius_, centre_ + sphere_radius_, dims_);
  } else if (shape.kinds() > 0) {
    outline_.emplace(segments_of(floor.footprint(shape), scene.invariants.origin));
    clip(widen(outline_->low), widen(outline_->high), 2);
  } else if (floor.enclosed) {
    clip(widen(ground.outline.low), widen(ground.outline.high), 2);
  }
  find_solids();
}

void SpawnRegion::find_solids() {
  constexpr uint32_t kSamples = 1000;
  for (const Solid& solid : ground_.solids) {
    Bounds reach = bounds();
    if (waist_) {
      reach.low.z = *waist_ - 0.5F * kStature;
      reach.high.z = *waist_ + 0.5F * kStature;
    }
    if (!reach.meets({solid.low, solid.high})) {
      continue;
    }
    uint32_t all = 0;
    uint32_t inside = 0;
    for (uint32_t sample = 0; sample < kSamples; ++sample) {
      const Vec3 point = random_point(sample, 0, low_, high_);
      all += in_shape(point) ? 1 : 0;
      inside += in_shape(point) && is_in(solid, point, 0) ? 1 : 0;
    }
    if (10 * inside <= 9 * all) {
      solids.push_back(&solid);
    }
  }
}

bool SpawnRegion::in_shape(Vec3 point) const {
  return glm::all(glm::lessThanEqual(low_, high_)) &&
         (sphere_radius_ == kFar || glm::distance(point, centre_) <= sphere_radius_) &&
         (!outline_ || outline_->contains(Vec2(point)));
}

bool SpawnRegion::is_in_solid(Vec3 point, float radius) const {
  return std::ranges::any_of(solids, [&](const Solid* solid) { return is_in(*solid, point, radius); });
}

bool SpawnRegion::is_in(const Solid& solid, Vec3 point, float radius) const {
  if (!waist_) {
    return solid.holds(point, radius);
  }
  return std::ranges::any_of(std::array{-0.4F, -0.2F, 0.0F, 0.2F, 0.4F}, [&](float share) {
    return solid.holds({point.x, point.y, *waist_ + share * kStature}, radius);
  });
}

bool SpawnRegion::fits(Vec3 point, float radius, Clearing clearing) const {
  if (!in_shape(point) || clearing == Clearing::nothing) {
    return in_shape(point);
  }
  return ground_.is_walkable(Vec2(point)) &&
         NearWalls(ground_.walls, Vec2(point)).distance() >= 0.999F * radius &&
         (clearing == Clearing::walls || !(is_in_solid(point, radius) || (taken_ && taken_->holds(point))));
}

Vec3 SpawnRegion::held_inside(Vec3 point, float radius) const {
  const Edges& edges = ground_.scene.params.edges;
  for (int axis = 0; axis < dims_; ++axis) {
    const float margin = std::min(radius, (edges.high[axis] - edges.low[axis]) / 2);
    const float in_box = bounded(point[axis], static_cast<float>(low_[axis]), static_cast<float>(high_[axis]));
    point[axis] = bounded(in_box, edges.low[axis] + margin, edges.high[axis] - margin);
  }
  return point;
}

Vec3 SpawnRegion::random_point(uint32_t key, uint64_t counter, Vec3 low, Vec3 high) const {
  Vec3 point(0.0F);
  for (int axis = 0; axis < dims_; ++axis) {
    point[axis] = low[axis] + (high[axis] - low[axis]) * random_unit(ground_.scene.params.seed, key,
                                                                     Purpose::placement, 3 * counter + axis);
  }
  return point;
}

std::optional<Vec3> SpawnRegion::draw(uint32_t id, uint32_t attempt, float radius, Clearing clearing) const {
  constexpr uint64_t kTries = 200'000;
  const Vec3 low = held_inside(low_, radius);
  const Vec3 high = held_inside(high_, radius);
  for (uint64_t tried = 0; tried < kTries; ++tried) {
    if (const Vec3 point = random_point(id + key_shift_, attempt * kTries + tried, low, high);
        fits(point, radius, clearing)) {
      return point;
    }
  }
  return std::nullopt;
}

Vec3 SpawnRegion::nudge(Vec3 from, Vec3 way, float radius) const {
  if (sphere_radius_ < kFar) {
    way = centre_ + limit_length(from + way - centre_, 0.9999F * sphere_radius_) - from;
  }
  const NearWalls walls(ground_.walls, Vec2(from));
  way = Vec3(walls.slide(limit_length(Vec2(way), ground_.walls.index.reach - radius), radius,
                         [](Vec2, float) { return Vec2(0.0F); }),
             way.z);
  for (const Vec3 part : {way, Vec3(way.x, 0, way.z), Vec3(0, way.y, way.z)}) {
    const Vec3 to = held_inside(from + part, radius);
    if (in_shape(to) && !is_in_solid(to, radius) && !walls.hide(Vec2(to - from)) &&
        NearWalls(ground_.walls, Vec2(to)).distance() >= 0.99F * radius) {
      return to;
    }
  }
  return from;
}

double SpawnRegion::room(float radius, Clearing clearing) const {
  constexpr uint32_t kSamples = 20'000;
  const bool is_plain_box = sphere_radius_ == kFar && !outline_ && !has_walls() && !is_obstructed();
  const uint32_t samples = is_plain_box ? 1 : kSamples;
  uint32_t hits = 0;
  for (uint32_t sample = 0; sample < samples; ++sample) {
    hits += fits(random_point(sample, 0, low_, high_), 0, clearing) ? 1 : 0;
  }
  const Vec3 extent = held_inside(high_, radius) - held_inside(low_, radius) + 2 * radius;
  return static_cast<double>(hits) / samples * extent.x * extent.y * (dims_ == 3 ? extent.z : 1);
}

std::vector<Vec3> SpawnRegion::lattice_points(double spacing, float radius, uint32_t most,
                                              Clearing clearing) const {
  const glm::dvec3 counts = glm::max(glm::floor((high_ - low_) / spacing * (1 + 1e-9)), 1.0);
  const glm::dvec3 first = (low_ + high_ - (counts - 1.0) * spacing) / 2.0;
  const glm::vec<3, int64_t> size(counts);
  std::vector<Vec3> points;
  for (int64_t index = 0; index < size.x * size.y * size.z && points.size() < most; ++index) {
    const Vec3 point(first +
                     spacing * glm::dvec3(index % size.x, index / size.x % size.y, index / (size.x * size.y)));
    if (fits(point, radius, clearing)) {
      points.push_back(point);
    }
  }
  return points;
}

LatticeSites SpawnRegion::lattice(uint32_t count, float radius, double least, Clearing clearing) const {
  // The number of lattice points changes only where a side is a whole number of spacings.
  const glm::dvec3 extent = glm::max(high_ - low_, 0.0);
  const auto counts_at = [&](double spacing) {
    return glm::max(glm::floor(extent / spacing * (1 + 1e-9)), 1.0);
  };
  const auto total_at = [&](double spacing) {
    return counts_at(spacing).x * counts_at(spacing).y * counts_at(spacing).z;
  };
  const auto narrower = [&](double spacing) {
    const glm::dvec3 next = extent / (counts_at(spacing) + 1.0);
    return std::max({next.x, next.y, next.z});
  };
  double spacing = std::max({extent.x, extent.y, extent.z, 1e-30});
  double wanted = count;  // lattice points, those that do not fit included
  std::vector<Vec3> points = lattice_points(spacing, radius, count, clearing);
  while (points.size() < count && narrower(spacing) > least && wanted < 1e3 * count + 1e6) {
    do {
      spacing = narrower(spacing);
    } while (total_at(spacing) < wanted && narrower(spacing) > least);
    points = lattice_points(spacing, radius, count, clearing);
    // Aim a little short of what the share that fitted suggests, so as not to pass the widest.
    wanted = total_at(spacing) * std::clamp(0.97 * count / static_cast<double>(points.size() + 1), 1.0, 4.0);
  }
  return {std::move(points), spacing};
}

double bodies_covering(const SpawnRegion& region, float radius, int dims, double share) {
  const double body =
      dims == 3 ? 4.0 / 3 * std::numbers::pi * std::pow(radius, 3) : std::numbers::pi * std::pow(radius, 2);
  return share * region.room(radius) / body;
}

}  // namespace throng
