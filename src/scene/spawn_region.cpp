#include "scene/spawn_region.hpp"

namespace throng {

Outline::Outline(const std::vector<Segment>& segments)
    : bands_(std::clamp<size_t>(segments.size() / 4, 1, 4096)) {
  for (const Segment& segment : segments) {
    low = glm::min(low, segment.a);
    high = glm::max(high, segment.a);
  }
  for (const Segment& segment : segments) {
    for (size_t band = band_at(std::min(segment.a.y, segment.b.y));
         band <= band_at(std::max(segment.a.y, segment.b.y)); ++band) {
      bands_[band].push_back(segment);
    }
  }
}

size_t Outline::band_at(float y) const {
  return static_cast<size_t>(saturate((y - low.y) / greater(high.y - low.y, 1e-30F)) *
                             static_cast<float>(bands_.size() - 1));
}

bool Outline::contains(Vec2 point) const {
  const std::vector<Segment>& band = bands_[band_at(point.y)];
  const auto count = static_cast<uint32_t>(band.size());
  return Region{low, high, 0, count}.contains({band.data(), count}, point);
}

SpawnGround::SpawnGround(const Tables& from)
    : tables(from),
      outline(segments_of(from.scenario.floor()->outline, from.heritage.origin)),
      walls(from.places->host_walls()) {}

SpawnRegion::SpawnRegion(const SpawnGround& ground, const Crowd& crowd)
    : ground_(ground), dims_(ground.tables.scenario.settings().dims()) {
  const Tables& tables = ground.tables;
  const Floor& floor = *tables.scenario.floor();
  low_ = floor.low - tables.heritage.origin;
  high_ = floor.high - tables.heritage.origin;
  const auto clip = [&](glm::dvec3 low, glm::dvec3 high, int axes) {
    for (int axis = 0; axis < axes; ++axis) {
      low_[axis] = std::max(low_[axis], low[axis]);
      high_[axis] = std::min(high_[axis], high[axis]);
    }
  };
  const Shape& shape = crowd.spawn.zone.empty() ? static_cast<const Shape&>(crowd.spawn)
                                                : tables.scenario.settings().zones(crowd.spawn.zone);
  if (!shape.box.empty()) {
    clip(floor.locate(shape.box[0]) - tables.heritage.origin,
         floor.locate(shape.box[1]) - tables.heritage.origin, std::min(dims_, shape.box[0].dims));
  } else if (shape.circle && shape.circle->center.dims == dims_) {
    centre_ = tables.local(shape.circle->center);
    sphere_radius_ = static_cast<float>(shape.circle->radius);
    clip(centre_ - sphere_radius_, centre_ + sphere_radius_, dims_);
  } else if (shape.kinds() > 0) {
    outline_.emplace(segments_of(floor.footprint(shape), tables.heritage.origin));
    clip(widen(outline_->low), widen(outline_->high), 2);
  } else if (floor.enclosed) {
    clip(widen(ground.outline.low), widen(ground.outline.high), 2);
  }
}

bool SpawnRegion::in_shape(Vec3 point) const {
  return glm::all(glm::lessThanEqual(low_, high_)) &&
         (sphere_radius_ == kFar || glm::distance(point, centre_) <= sphere_radius_) &&
         (!outline_ || outline_->contains(Vec2(point)));
}

bool SpawnRegion::contains(Vec3 point) const { return in_shape(point) && ground_.is_walkable(Vec2(point)); }

bool SpawnRegion::fits(Vec3 point, float radius) const {
  return contains(point) && NearWalls(ground_.walls, Vec2(point)).distance() >= 0.999F * radius;
}

Vec3 SpawnRegion::held_inside(Vec3 point, float radius) const {
  const Edges& edges = ground_.tables.params.edges;
  for (int axis = 0; axis < dims_; ++axis) {
    const float margin = std::min(radius, (edges.high[axis] - edges.low[axis]) / 2);
    const float in_box = bounded(point[axis], static_cast<float>(low_[axis]), static_cast<float>(high_[axis]));
    point[axis] = bounded(in_box, edges.low[axis] + margin, edges.high[axis] - margin);
  }
  return point;
}

Vec3 SpawnRegion::random_point(uint32_t id, uint64_t counter, Vec3 low, Vec3 high) const {
  Vec3 point(0.0F);
  for (int axis = 0; axis < dims_; ++axis) {
    point[axis] = low[axis] + (high[axis] - low[axis]) * random_unit(ground_.tables.params.seed, id,
                                                                     Purpose::placement, 3 * counter + axis);
  }
  return point;
}

std::optional<Vec3> SpawnRegion::draw(uint32_t id, uint32_t attempt, float radius) const {
  constexpr uint64_t kTries = 200'000;
  const Vec3 low = held_inside(low_, radius);
  const Vec3 high = held_inside(high_, radius);
  for (uint64_t tried = 0; tried < kTries; ++tried) {
    if (const Vec3 point = random_point(id, attempt * kTries + tried, low, high); fits(point, radius)) {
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
  way = Vec3(walls.slide(limit_length(Vec2(way), ground_.walls.index.reach - radius), radius, [](Vec2) {}),
             way.z);
  for (const Vec3 part : {way, Vec3(way.x, 0, way.z), Vec3(0, way.y, way.z)}) {
    const Vec3 to = held_inside(from + part, radius);
    if (in_shape(to) && !walls.hide(Vec2(to - from)) &&
        NearWalls(ground_.walls, Vec2(to)).distance() >= 0.99F * radius) {
      return to;
    }
  }
  return from;
}

double SpawnRegion::room(float radius) const {
  constexpr uint32_t kSamples = 20'000;
  const bool is_plain_box = sphere_radius_ == kFar && !outline_ && ground_.walls.all.empty();
  const uint32_t samples = is_plain_box ? 1 : kSamples;
  uint32_t hits = 0;
  for (uint32_t sample = 0; sample < samples; ++sample) {
    hits += contains(random_point(sample, 0, low_, high_)) ? 1 : 0;
  }
  const Vec3 extent = held_inside(high_, radius) - held_inside(low_, radius) + 2 * radius;
  return static_cast<double>(hits) / samples * extent.x * extent.y * (dims_ == 3 ? extent.z : 1);
}

std::vector<Vec3> SpawnRegion::lattice_points(double spacing, float radius, uint32_t most) const {
  const glm::dvec3 counts = glm::max(glm::floor((high_ - low_) / spacing * (1 + 1e-9)), 1.0);
  const glm::dvec3 first = (low_ + high_ - (counts - 1.0) * spacing) / 2.0;
  const glm::vec<3, int64_t> size(counts);
  std::vector<Vec3> points;
  for (int64_t index = 0; index < size.x * size.y * size.z && points.size() < most; ++index) {
    const Vec3 point(first +
                     spacing * glm::dvec3(index % size.x, index / size.x % size.y, index / (size.x * size.y)));
    if (fits(point, radius)) {
      points.push_back(point);
    }
  }
  return points;
}

std::vector<Vec3> SpawnRegion::lattice(uint32_t count, float radius, double least) const {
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
  std::vector<Vec3> points = lattice_points(spacing, radius, count);
  while (points.size() < count && narrower(spacing) > least && wanted < 1e3 * count + 1e6) {
    do {
      spacing = narrower(spacing);
    } while (total_at(spacing) < wanted && narrower(spacing) > least);
    points = lattice_points(spacing, radius, count);
    // Aim a little short of what the share that fitted suggests, so as not to pass the widest.
    wanted = total_at(spacing) * std::clamp(0.97 * count / static_cast<double>(points.size() + 1), 1.0, 4.0);
  }
  return points;
}

}  // namespace throng
