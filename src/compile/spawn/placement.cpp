#include "compile/spawn/placement.hpp"

#include <fmt/format.h>

#include "compile/spawn/orbits.hpp"
#include "compile/spawn/ranks.hpp"
#include "compile/spawn/relax.hpp"

namespace throng {
namespace {

class Placement {
 public:
  Placement(const SpawnGround& ground, const std::vector<SpawnOrder>& orders, std::vector<Occupant> present)
      : ground_(ground), scene_(ground.scene), settings_(scene_.scenario.settings()) {
    occupants_.add(std::move(present));
    for (const SpawnOrder& order : orders) {
      results_.push_back({order});
      regions_.emplace_back(ground, settings_.crowds[order.crowd], scene_.rows[order.crowd].key_shift);
    }
  }

  std::vector<Placed> run() {
    // Of two lattices that overlap, the smaller keeps its room, as a drop does in a pool.
    std::vector<std::tuple<Method, double, uint32_t>> turns;
    for (uint32_t index = 0; index < results_.size(); ++index) {
      const Method method = method_of(results_[index].order);
      turns.emplace_back(method, method == Method::lattice ? regions_[index].room(0, Clearing::nothing) : 0,
                         index);
    }
    std::ranges::sort(turns);
    for (const auto& [method, room, index] : turns) {
      place(method, results_[index], regions_[index]);
    }
    if (std::ranges::all_of(results_,
                            [](const Placed& one) { return one.refusal.empty() && !one.is_overfull; })) {
      part_overlaps();
    }
    return std::move(results_);
  }

 private:
  enum class Method : uint8_t { listed, ranks, orbits, lattice, random };

  /// A formation cannot be topped up, so those who join it later stand where there is room.
  [[nodiscard]] Method method_of(const SpawnOrder& order) const {
    const Spawn& spawn = settings_.crowds[order.crowd].spawn;
    if (settings_.crowds[order.crowd].starts_formed()) {
      // Those who join a unit gather where it started, and then run to it.
      return order.before > 0 ? Method::random : Method::ranks;
    }
    if (spawn.orbits()) {
      return Method::orbits;
    }
    if (!spawn.points.empty() || spawn.formation == Formation::seats) {
      return Method::listed;
    }
    return spawn.formation == Formation::random || order.before > 0 ? Method::random : Method::lattice;
  }

  [[nodiscard]] float radius(const SpawnOrder& order, uint32_t member) const {
    const CrowdRow& row = scene_.rows[order.crowd];
    const MixPart* profile = scene_.agenda.profile_of(scene_, order.crowd, order.before + member);
    return row.draw(profile != nullptr ? profile->radius : row.radius, settings_.seed, order.first_id + member,
                    Purpose::radius);
  }

  void place(Method method, Placed& result, SpawnRegion& region) {
    const SpawnOrder& order = result.order;
    const CrowdRow& row = scene_.rows[order.crowd];
    if (method == Method::listed) {
      place_listed(result, region);
    } else if (method == Method::orbits) {
      place_in_orbits(ground_, result);
    } else if (method == Method::ranks) {
      place_in_ranks(ground_,
                     {occupants_.within(reach_of(ground_, order)), Occupant::of(row, {}, row.radius.mean)},
                     result);
    } else if (!region.draw(order.first_id, 0, method == Method::random ? row.radius.max : row.radius.mean,
                            Clearing::walls)) {
      result.refusal = kNoRoom;
    } else {
      if (method == Method::lattice || is_liquid(row)) {
        region.avoid({occupants_.within(reach_of(ground_, order)), Occupant::of(row, {}, row.radius.mean)});
      }
      if (method == Method::lattice) {
        place_on_lattice(result, region);
      } else {
        place_at_random(result, region);
      }
      remark_on_room(result, region);
    }
    if (method != Method::random && results_.size() > 1) {
      std::vector<Occupant> batch;
      batch.reserve(result.points.size());
      for (uint32_t member = 0; member < result.points.size(); ++member) {
        batch.push_back(Occupant::of(row, result.points[member], radius(order, member)));
      }
      occupants_.add(std::move(batch));
    }
  }

  static void remark_on_room(Placed& result, const SpawnRegion& region) {
    // A mesh that was meant as a tank is taken for a solid if much of the region lies outside it.
    for (const Solid* solid : region.solids) {
      if (solid->path.starts_with("meshes")) {
        result.warnings.push_back(fmt::format(": skips the room inside {}, which is closed", solid->path));
      }
    }
    if (result.points.size() < result.order.count && result.refusal.empty() && !result.is_overfull) {
      result.warnings.push_back(
          fmt::format(": {} of {} are left out, since walls, bodies or other crowds take their room",
                      result.order.count - result.points.size(), result.order.count));
    }
  }

  /// It stays in the world, out of solids and on its own side of every wall.
  [[nodiscard]] Vec3 jittered(const SpawnOrder& order, const SpawnRegion& region, uint32_t member,
                              Vec3 at) const {
    constexpr uint64_t kTries = 16;
    const CrowdRow& row = scene_.rows[order.crowd];
    const float jitter = settings_.crowds[order.crowd].spawn.jitter;
    const Vec3 low = glm::clamp(scene_.params.edges.low + row.radius.mean, at - jitter, at);
    const Vec3 high = glm::clamp(scene_.params.edges.high - row.radius.mean, at, at + jitter);
    for (uint64_t tried = 0; tried < kTries && jitter > 0; ++tried) {
      Vec3 to = at;
      for (int axis = 0; axis < region.dims(); ++axis) {
        to[axis] = row.draw(Distribution::uniform(low[axis], high[axis]), settings_.seed,
                            order.first_id + member, Purpose::placement, 3 * tried + axis);
      }
      if (ground_.is_walkable(Vec2(to)) && !ground_.divides(Vec2(at), Vec2(to)) &&
          !region.is_in_solid(to, row.radius.mean)) {
        return to;
      }
    }
    return at;
  }

  void place_listed(Placed& result, const SpawnRegion& region) const {
    const SpawnOrder& order = result.order;
    const Spawn& spawn = settings_.crowds[order.crowd].spawn;
    const std::vector<glm::dvec2> seats =
        spawn.points.empty() ? scene_.scenario.seats_of(order.crowd) : std::vector<glm::dvec2>();
    uint32_t astray = 0;
    for (uint32_t member = 0; member < order.count; ++member) {
      const uint32_t number = order.before + member;
      Vec3 at = seats.empty() ? scene_.laid(spawn.points[number], spawn.level)
                              : widen(Vec2(seats[number] - glm::dvec2(scene_.invariants.origin)));
      at.z = region.dims() == 3 ? at.z : 0;
      astray += ground_.is_astray(at) || region.is_in_solid(at, 0) ? 1 : 0;
      result.points.push_back(jittered(order, region, member, at));
    }
    if (astray > 0) {
      result.warnings.push_back(fmt::format(".points: {} lie outside the world or inside an obstacle", astray));
    }
  }

  void place_on_lattice(Placed& result, const SpawnRegion& region) const {
    const SpawnOrder& order = result.order;
    const CrowdRow& row = scene_.rows[order.crowd];
    const float radius = row.radius.mean;
    constexpr double kTightest = 0.8;  // of a diameter: a lattice may start somewhat pressed
    LatticeSites sites =
        region.lattice(order.count, radius, row.contact.enabled ? kTightest * 2 * radius : 0, Clearing::walls);
    if (sites.points.size() < order.count) {
      result.refusal =
          fmt::format("{}, but about {} fit", describe_request(order),
                      region.lattice(order.count, radius, 1.999 * radius, Clearing::walls).points.size());
      return;
    }
    // What is in the way does not press the rest together any further.
    double least = row.contact.enabled ? std::min(sites.spacing, 2.0 * radius) : 0;
    if (is_liquid(row)) {
      const double asked = region.has_walls()
                               ? region.lattice(order.count, radius, 0, Clearing::nothing).spacing
                               : sites.spacing;
      least = std::min<double>(asked, row.fluid_kernel.spacing);
    }
    if (region.is_obstructed() || sites.spacing < 0.999 * least) {
      sites = region.lattice(order.count, radius, 0.999 * least);
    }
    const double density = std::pow(row.fluid_kernel.spacing / sites.spacing, region.dims());
    if (is_liquid(row) && density > 1.1 && sites.points.size() > 1) {
      result.warnings.push_back(
          fmt::format(": starts {:.3g} times as dense as the fluid is at rest, and will burst", density));
    }
    result.points = std::move(sites.points);
#pragma omp parallel for if (order.count > 10'000)
    for (size_t member = 0; member < result.points.size(); ++member) {
      result.points[member] = jittered(order, region, static_cast<uint32_t>(member), result.points[member]);
    }
  }

  void place_at_random(Placed& result, const SpawnRegion& region) const {
    const SpawnOrder& order = result.order;
    const CrowdRow& row = scene_.rows[order.crowd];
    const int dims = region.dims();
    // No packing at all is denser than this, so there is no need to try.
    if (row.contact.enabled && order.count > 1 &&
        order.count > bodies_covering(region, row.radius.mean, dims, dims == 3 ? 0.74 : 0.91)) {
      result.is_overfull = true;
      return;
    }
    double count = order.count;
    if (const double whole = is_liquid(row) ? region.room(0, Clearing::nothing) : 0; whole > 0) {
      count =
          std::min(count, std::round(region.room(0) * std::max<double>(count / whole, row.fluid.rest_density)));
    }
    const std::optional<Vec3> anywhere =
        count > 0 ? region.draw(order.first_id, 0, row.radius.max) : std::nullopt;
    result.points.resize(anywhere ? static_cast<size_t>(count) : 0);
#pragma omp parallel for if (order.count > 10'000)
    for (size_t index = 0; index < result.points.size(); ++index) {
      const auto member = static_cast<uint32_t>(index);
      result.points[member] =
          region.draw(order.first_id + member, 0, radius(order, member)).value_or(*anywhere);
    }
    if (settings_.crowds[order.crowd].walk.enabled && !settings_.crowds[order.crowd].groups.empty()) {
      gather_groups(result, region);
    }
  }

  /// Moves the members of each group round its first.
  void gather_groups(Placed& result, const SpawnRegion& region) const {
    constexpr float kApart = 0.6F;        // m
    constexpr float kGoldenAngle = 2.4F;  // rad
    const SpawnOrder& order = result.order;
    const std::vector<Member>& roster = *scene_.agenda.rosters[order.crowd];
    for (uint32_t member = 0; member < result.points.size(); ++member) {
      if (const uint32_t rank = roster[(order.before + member) % roster.size()].rank;
          rank > 0 && rank <= member) {
        const float angle = kGoldenAngle * static_cast<float>((order.before + member) % 1000);
        const Vec2 way = kApart * std::sqrt(static_cast<float>(rank)) * Vec2(std::cos(angle), std::sin(angle));
        result.points[member] =
            region.nudge(result.points[member - rank], widen(way), scene_.rows[order.crowd].radius.max);
      }
    }
  }

  void part_overlaps() {
    std::vector<Ball> balls;
    Bounds all;
    for (uint32_t index = 0; index < results_.size(); ++index) {
      const Placed& result = results_[index];
      if (method_of(result.order) != Method::random || !scene_.rows[result.order.crowd].contact.enabled) {
        continue;
      }
      const Bounds own = reach_of(ground_, result.order);
      all = {glm::min(all.low, own.low), glm::max(all.high, own.high)};
      const size_t first = balls.size();
      balls.resize(first + result.points.size());
#pragma omp parallel for if (result.points.size() > 10'000)
      for (size_t ball = first; ball < balls.size(); ++ball) {
        const auto member = static_cast<uint32_t>(ball - first);
        balls[ball] = {result.points[member], radius(result.order, member), result.order.first_id + member,
                       index};
      }
    }
    if (balls.empty()) {
      return;
    }
    for (const Occupant& occupant : occupants_.within(all)) {
      if (occupant.radius > 0) {
        balls.push_back({occupant.position, occupant.radius, kNone, kNone});
      }
    }
    for (const uint32_t ball : relax(balls, regions_, regions_.front().dims())) {
      results_[balls[ball].region].is_overfull = true;
    }
#pragma omp parallel for if (balls.size() > 10'000)
    for (const Ball& ball : balls) {
      if (ball.region != kNone) {
        results_[ball.region].points[ball.id - results_[ball.region].order.first_id] = ball.position;
      }
    }
  }

  const SpawnGround& ground_;
  const CompiledScene& scene_;
  const Settings& settings_;
  Occupants occupants_;
  std::vector<SpawnRegion> regions_;
  std::vector<Placed> results_;
};

}  // namespace

Bounds reach_of(const SpawnGround& ground, const SpawnOrder& order) {
  const Crowd& crowd = ground.scene.scenario.settings().crowds[order.crowd];
  const CrowdRow& row = ground.scene.rows[order.crowd];
  const Bounds region = SpawnRegion(ground, crowd, 0).bounds();
  const float margin = std::max(1.05F * row.radius.max, row.fluid_kernel.spacing) + crowd.spawn.jitter;
  return {region.low - margin, region.high + margin};
}

std::vector<Placed> place(const SpawnGround& ground, const std::vector<SpawnOrder>& orders,
                          std::vector<Occupant> present) {
  return Placement(ground, orders, std::move(present)).run();
}

}  // namespace throng
