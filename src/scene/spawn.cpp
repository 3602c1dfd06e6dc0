#include "scene/spawn.hpp"

#include <fmt/format.h>

#include <numbers>

#include "kernels/passes/body.hpp"
#include "params/problems.hpp"
#include "scene/relax.hpp"

namespace throng {
namespace {

constexpr const char* kNoRoom = "has no free ground: it lies outside the world or inside an obstacle";

bool is_astray(const SpawnGround& ground, Vec3 at) {
  const Edges& edges = ground.tables.params.edges;
  return at != glm::clamp(at, edges.low, edges.high) || !ground.is_walkable(Vec2(at));
}

/// How many bodies of this radius cover `share` of the region.
double bodies_covering(const SpawnRegion& region, float radius, int dims, double share) {
  const double body =
      dims == 3 ? 4.0 / 3 * std::numbers::pi * std::pow(radius, 3) : std::numbers::pi * std::pow(radius, 2);
  return share * region.room(radius) / body;
}

class Spawner {
 public:
  Spawner(const Tables& tables, const std::vector<SpawnOrder>& orders)
      : tables_(tables),
        settings_(tables.scenario.settings()),
        ground_(tables),
        orders_(orders),
        first_id_(orders.front().first_id) {
    const size_t total = orders.back().first_id + orders.back().count - first_id_;
    result_.positions.resize(total);
    result_.velocities.resize(total);
    for (const SpawnOrder& order : orders) {
      regions_.emplace_back(ground_, settings_.crowds[order.crowd]);
    }
  }

  Newcomers run(std::span<const Position> present) {
    for (uint32_t index = 0; index < orders_.size(); ++index) {
      const SpawnOrder& order = orders_[index];
      if (!crowd_of(order).spawn.points.empty()) {
        place_listed(order);
      } else if (is_random(order)) {
        place_at_random(order, regions_[index]);
      } else {
        place_on_lattice(order, regions_[index]);
      }
    }
    problems_.throw_if_any(tables_.scenario.file().string());
    if (std::ranges::any_of(orders_, [&](const SpawnOrder& order) {
          return is_random(order) && crowd_of(order).contact.enabled;
        })) {
      part_overlaps(present);
    }
    problems_.throw_if_any(tables_.scenario.file().string());
    return std::move(result_);
  }

 private:
  [[nodiscard]] const Crowd& crowd_of(const SpawnOrder& order) const { return settings_.crowds[order.crowd]; }
  [[nodiscard]] std::string place_of(const SpawnOrder& order) const {
    return "crowds." + crowd_of(order).name + ".spawn";
  }
  [[nodiscard]] float radius(const SpawnOrder& order, uint32_t id) const {
    return crowd_of(order).radius.draw(settings_.seed, id, Purpose::radius);
  }

  /// A formation cannot be topped up, so those who join it later stand where there is room.
  [[nodiscard]] bool is_random(const SpawnOrder& order) const {
    const Spawn& spawn = crowd_of(order).spawn;
    return spawn.points.empty() && (spawn.formation == Formation::random || order.before > 0);
  }

  void put(const SpawnOrder& order, uint32_t id, Vec3 at) {
    const Vec3 velocity(crowd_of(order).fixed ? glm::dvec3(0.0) : crowd_of(order).spawn.velocity.at);
    result_.positions[id - first_id_] = {at.x, at.y, at.z, Tag{order.crowd}};
    result_.velocities[id - first_id_] = {velocity.x, velocity.y, velocity.z, id};
  }

  [[nodiscard]] Vec3 jittered(const SpawnOrder& order, uint32_t id, Vec3 at) const {
    Vec3 shift(0.0F);
    for (int axis = 0; axis < settings_.dims(); ++axis) {
      shift[axis] =
          crowd_of(order).spawn.jitter * (2 * random_unit(settings_.seed, id, Purpose::placement, axis) - 1);
    }
    const Vec3 to = at + shift;
    return ground_.is_walkable(Vec2(to)) && !NearWalls(ground_.walls, Vec2(at)).hide(Vec2(shift)) ? to : at;
  }

  void refuse_count(const SpawnOrder& order, double fit) {
    problems_.add(place_of(order),
                  fmt::format("asked for {}, but about {:.0f} fit", order.count, std::floor(fit)));
  }

  [[nodiscard]] double fit_at_random(const SpawnOrder& order, const SpawnRegion& region) const {
    return bodies_covering(region, crowd_of(order).radius.mean, settings_.dims(),
                           settings_.dims() == 3 ? 0.56 : 0.76);
  }

  void place_listed(const SpawnOrder& order) {
    uint32_t astray = 0;
    for (uint32_t k = 0; k < order.count; ++k) {
      const Vec3 at = tables_.local(crowd_of(order).spawn.points[order.before + k]);
      astray += is_astray(ground_, at) ? 1 : 0;
      put(order, order.first_id + k, jittered(order, order.first_id + k, at));
    }
    if (astray > 0) {
      result_.warnings.push_back(
          fmt::format("{}.points: {} lie outside the world or inside an obstacle", place_of(order), astray));
    }
  }

  void place_on_lattice(const SpawnOrder& order, const SpawnRegion& region) {
    const Crowd& crowd = crowd_of(order);
    if (!region.draw(order.first_id, 0, crowd.radius.mean)) {
      problems_.add(place_of(order), kNoRoom);
      return;
    }
    constexpr double kTightest = 0.8;  // of a diameter: a lattice may start somewhat pressed
    const std::vector<Vec3> points = region.lattice(
        order.count, crowd.radius.mean, crowd.contact.enabled ? kTightest * 2 * crowd.radius.mean : 0);
    if (points.size() < order.count) {
      refuse_count(order,
                   static_cast<double>(
                       region.lattice(order.count, crowd.radius.mean, 1.999 * crowd.radius.mean).size()));
      return;
    }
#pragma omp parallel for if (order.count > 10'000)
    for (uint32_t k = 0; k < order.count; ++k) {
      put(order, order.first_id + k, jittered(order, order.first_id + k, points[k]));
    }
  }

  void place_at_random(const SpawnOrder& order, const SpawnRegion& region) {
    const Crowd& crowd = crowd_of(order);
    const std::optional<Vec3> anywhere = region.draw(order.first_id, 0, crowd.radius.max);
    if (!anywhere) {
      problems_.add(place_of(order), kNoRoom);
      return;
    }
    // No packing at all is denser than this, so there is no need to try.
    if (crowd.contact.enabled && order.count > 1 &&
        order.count >
            bodies_covering(region, crowd.radius.mean, settings_.dims(), settings_.dims() == 3 ? 0.74 : 0.91)) {
      refuse_count(order, fit_at_random(order, region));
      return;
    }
#pragma omp parallel for if (order.count > 10'000)
    for (uint32_t id = order.first_id; id < order.first_id + order.count; ++id) {
      put(order, id, region.draw(id, 0, radius(order, id)).value_or(*anywhere));
    }
  }

  void part_overlaps(std::span<const Position> present) {
    std::vector<Ball> balls;
    const auto point_of = [&](const Position& position) {
      return Vec3(position.x, position.y, settings_.dims() == 3 ? position.z : 0);
    };
    for (const Position& position : present) {
      if (const CrowdRow& row = tables_.rows[position.tag.crowd()];
          row.contact.enabled && !position.tag.has(Tag::kDead)) {
        balls.push_back({point_of(position), radius_of(row, position.tag), kNone, kNone});
      }
    }
    for (uint32_t index = 0; index < orders_.size(); ++index) {
      const SpawnOrder& order = orders_[index];
      const size_t first = balls.size();
      balls.resize(first + (crowd_of(order).contact.enabled ? order.count : 0));
#pragma omp parallel for if (order.count > 10'000)
      for (size_t ball = first; ball < balls.size(); ++ball) {
        const auto id = static_cast<uint32_t>(order.first_id + ball - first);
        balls[ball] = {point_of(result_.positions[id - first_id_]), radius(order, id), id,
                       is_random(order) ? index : kNone};
      }
    }
    std::map<uint32_t, uint32_t> cramped;
    for (const uint32_t ball : relax(balls, regions_, settings_.dims())) {
      ++cramped[balls[ball].region];
    }
    for (const auto& [index, count] : cramped) {
      problems_.add(
          place_of(orders_[index]),
          fmt::format("asked for {}, but {} still overlap; about {:.0f} fit where nobody else stands",
                      orders_[index].count, count, std::floor(fit_at_random(orders_[index], regions_[index]))));
    }
#pragma omp parallel for if (balls.size() > 10'000)
    for (const Ball& ball : balls) {
      if (ball.region != kNone) {
        put(orders_[ball.region], ball.id, ball.position);
      }
    }
  }

  const Tables& tables_;
  const Settings& settings_;
  SpawnGround ground_;
  const std::vector<SpawnOrder>& orders_;
  uint32_t first_id_;
  std::vector<SpawnRegion> regions_;
  Problems problems_;
  Newcomers result_;
};

/// Spots that do not overlap, so that any of them can be filled in the same substep.
std::vector<Vec3> spots_in_region(const Tables& tables, uint32_t index) {
  const Settings& settings = tables.scenario.settings();
  const Crowd& crowd = settings.crowds[index];
  const SpawnGround ground(tables);
  const std::vector<SpawnRegion> regions = {SpawnRegion(ground, crowd)};
  const float radius = std::max(crowd.radius.max, tables.rows[index].fluid_kernel.spacing / 2);
  if (!regions[0].draw(0, 0, radius)) {
    throw InputError(tables.scenario.file().string(), "crowds." + crowd.name + ".spawn", kNoRoom);
  }
  const double most = std::clamp(20 * crowd.spawn.rate.value_or(0) * settings.time_step, 1024.0, 1e6);
  if (crowd.spawn.formation == Formation::grid) {
    return regions[0].lattice(static_cast<uint32_t>(most), radius, 1.999 * radius);
  }
  std::vector<Ball> balls;
  const double count = std::clamp(
      bodies_covering(regions[0], radius, settings.dims(), settings.dims() == 3 ? 0.35 : 0.55), 1.0, most);
  for (uint32_t id = ~(index << 20U); static_cast<double>(balls.size()) + 1 <= count; --id) {
    if (const auto at = regions[0].draw(id, 0, radius)) {
      balls.push_back({*at, radius, id, 0});
    }
  }
  for (const uint32_t cramped : relax(balls, regions, settings.dims())) {
    balls[cramped].region = cramped == 0 ? 0 : kNone;
  }
  std::ranges::sort(balls, {}, &Ball::id);
  std::vector<Vec3> spots;
  for (const Ball& ball : balls) {
    if (ball.region != kNone) {
      spots.push_back(ball.position);
    }
  }
  return spots;
}

}  // namespace

Newcomers spawn(const Tables& tables, const std::vector<SpawnOrder>& orders,
                std::span<const Position> present) {
  return orders.empty() ? Newcomers() : Spawner(tables, orders).run(present);
}

std::vector<std::string> doubts_about_sites(const Tables& tables, const Source& source,
                                            std::span<const Site> sites) {
  const Settings& settings = tables.scenario.settings();
  const Spawn& spawn = settings.crowds[source.crowd].spawn;
  const std::string place = "crowds." + settings.crowds[source.crowd].name + ".spawn";
  if (sites.empty()) {
    return {place + ".arrivals: the file has no rows"};
  }
  std::vector<std::string> doubts;
  if (!spawn.points.empty() || !spawn.arrivals.path.empty()) {
    const SpawnGround ground(tables);
    if (const auto astray =
            std::ranges::count_if(sites, [&](const Site& site) { return is_astray(ground, site.position); });
        astray > 0) {
      doubts.push_back(fmt::format("{}: {} places lie outside the world or inside an obstacle", place, astray));
    }
  }
  if (sites.front().time > settings.duration) {
    doubts.push_back(
        fmt::format("{}.arrivals: the first is at {} s, after the run's end", place, sites.front().time));
  }
  return doubts;
}

std::vector<Site> source_sites(const Tables& tables, uint32_t crowd) {
  const Crowd& settings = tables.scenario.settings().crowds[crowd];
  std::vector<Site> sites;
  if (!settings.spawn.arrivals.path.empty()) {
    for (const Arrival& arrival : tables.scenario.arrivals(settings)) {
      sites.push_back({tables.local(arrival.point), crowd, arrival.time});
    }
  } else if (!settings.spawn.points.empty()) {
    for (const Point& point : settings.spawn.points) {
      sites.push_back({tables.local(point), crowd, 0});
    }
  } else {
    for (const Vec3 spot : spots_in_region(tables, crowd)) {
      sites.push_back({spot, crowd, 0});
    }
  }
  return sites;
}

}  // namespace throng
