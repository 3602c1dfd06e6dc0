#include "compile/spawn/spawn.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/problems.hpp"
#include "compile/spawn/placement.hpp"

namespace throng {
namespace {

/// Orders that may touch each other, directly or through others.
struct Neighbourhood {
  std::vector<SpawnOrder> orders;
  Bounds bounds;
};

std::vector<Neighbourhood> neighbourhoods_of(const SpawnGround& ground, const std::vector<SpawnOrder>& orders) {
  std::vector<Bounds> reaches(orders.size());
  std::ranges::transform(orders, reaches.begin(),
                         [&](const SpawnOrder& order) { return reach_of(ground, order); });
  std::vector<bool> is_taken(orders.size());
  std::vector<Neighbourhood> all;
  for (size_t first = 0; first < orders.size(); ++first) {
    if (is_taken[first]) {
      continue;
    }
    std::vector<size_t> members = {first};
    for (size_t next = 0; next < members.size(); ++next) {
      for (size_t other = first + 1; other < orders.size(); ++other) {
        if (!is_taken[other] && reaches[members[next]].meets(reaches[other])) {
          is_taken[other] = true;
          members.push_back(other);
        }
      }
    }
    std::ranges::sort(members);
    Neighbourhood& near = all.emplace_back();
    for (const size_t member : members) {
      near.orders.push_back(orders[member]);
      near.bounds = {glm::min(near.bounds.low, reaches[member].low),
                     glm::max(near.bounds.high, reaches[member].high)};
    }
  }
  return all;
}

/// The most of an overfull order that could be placed beside the others, found by trying; 0 if none could.
uint32_t count_that_fits(const SpawnGround& ground, std::vector<SpawnOrder> orders, size_t overfull,
                         const std::vector<Occupant>& present) {
  constexpr double kQuickToFail = 3000;  // above it, the first try leaves a margin
  constexpr double kMostToTry = 1e6;
  const Settings& settings = ground.scene.scenario.settings();
  const Crowd& crowd = settings.crowds[orders[overfull].crowd];
  const int dims = ground.scene.dims_of(orders[overfull].crowd);
  double count =
      bodies_covering(SpawnRegion(ground, crowd, 0), ground.scene.rows[orders[overfull].crowd].radius.mean,
                      dims, dims == 3 ? 0.56 : 0.76);
  count = std::min(count, orders[overfull].count - 1.0);
  count *= count > kQuickToFail ? 0.9 : 1;
  for (double share = 0.96; count >= 1 && count <= kMostToTry; share *= share) {
    orders[overfull].count = static_cast<uint32_t>(count);
    if (std::ranges::none_of(place(ground, orders, present), &Placed::is_overfull)) {
      break;
    }
    count = std::floor(count * share);
  }
  return static_cast<uint32_t>(count);
}

std::string explain_overfull(const SpawnGround& ground, const std::vector<SpawnOrder>& orders, size_t overfull,
                             const std::vector<Occupant>& present) {
  const std::string asked = describe_request(orders[overfull]);
  const uint32_t beside_others = count_that_fits(ground, orders, overfull, present);
  if (beside_others > 0 || (orders.size() == 1 && present.empty())) {
    return fmt::format("{}, but about {} fit", asked, beside_others);
  }
  return fmt::format("{}, but others take the room; about {} fit where nobody else stands", asked,
                     count_that_fits(ground, {orders[overfull]}, 0, {}));
}

/// Those whom crowds that move in so many dimensions must keep clear of. To what is aloft, a person is a column
/// of balls.
Occupants occupants_of(const CompiledScene& scene, std::span<const Position> present, int dims) {
  std::vector<Occupant> batch;
  for (const Position& position : present) {
    const CrowdRow& row = scene.rows[position.tag.crowd()];
    const int theirs = scene.dims_of(position.tag.crowd());
    if (position.tag.has(Tag::kDead) || theirs > dims) {
      continue;
    }
    const float radius = radius_of(row, position.tag);
    const Vec3 point = dims == 3 ? scene.point_of(position) : widen(vector_of<2>(position));
    const int balls = theirs < dims ? static_cast<int>(std::min(4 * kStature / radius, 64.0F)) + 2 : 1;
    for (int ball = 0; ball < balls; ++ball) {
      const float height =
          ball > 0 ? (kStature - radius) * static_cast<float>(ball) / static_cast<float>(balls - 1) : 0;
      batch.push_back(Occupant::of(row, point + Vec3(0, 0, height), radius));
    }
  }
  Occupants occupants;
  occupants.add(std::move(batch));
  return occupants;
}

/// Places orders whose crowds all move in the same number of dimensions.
void place_all(const SpawnGround& ground, const std::vector<SpawnOrder>& orders, const Occupants& occupants,
               std::vector<Placed>& all, Problems& problems) {
  const Settings& settings = ground.scene.scenario.settings();
  for (const auto& [near, bounds] : neighbourhoods_of(ground, orders)) {
    std::vector<Placed> placed = place(ground, near, occupants.within(bounds));
    for (size_t index = 0; index < near.size(); ++index) {
      constexpr size_t kMostExplained = 3;  // each takes several tries
      std::string cause = placed[index].refusal;
      if (placed[index].is_overfull) {
        cause = problems.list().size() < kMostExplained
                    ? explain_overfull(ground, near, index, occupants.within(bounds))
                    : fmt::format("{}, but fewer fit", describe_request(near[index]));
      }
      if (!cause.empty()) {
        problems.add("crowds." + settings.crowds[near[index].crowd].name + ".spawn", cause);
      }
    }
    std::ranges::move(placed, std::back_inserter(all));
  }
}

void append(const Settings& settings, const Placed& placed, Newcomers& result) {
  const Crowd& crowd = settings.crowds[placed.order.crowd];
  const Vec3 launch = Vec3(crowd.spawn.velocity.at) * Vec3(1, 1, crowd.walk.enabled ? 0 : 1);
  const size_t first = result.positions.size();
  result.positions.resize(first + placed.points.size());
  result.velocities.resize(first + placed.points.size());
#pragma omp parallel for if (placed.points.size() > 10'000)
  for (size_t member = 0; member < placed.points.size(); ++member) {
    const Vec3 at = placed.points[member];
    const Vec3 velocity =
        crowd.fixed ? Vec3(0.0F) : (placed.orbits.empty() ? launch : launch + placed.orbits[member]);
    result.positions[first + member] = {at.x, at.y, at.z, Tag{placed.order.crowd}};
    result.velocities[first + member] = {velocity.x, velocity.y, velocity.z,
                                         placed.order.first_id + static_cast<uint32_t>(member)};
  }
  result.left_out.push_back(placed.order.count - static_cast<uint32_t>(placed.points.size()));
  for (const std::string& warning : placed.warnings) {
    result.warnings.push_back(fmt::format("crowds.{}.spawn{}", crowd.name, warning));
  }
}

}  // namespace

std::string describe_request(const SpawnOrder& order) {
  return fmt::format("asked for {}{}", order.count, order.before > 0 ? " more" : "");
}

Newcomers spawn(const CompiledScene& scene, const std::vector<SpawnOrder>& orders,
                std::span<const Position> present, std::span<const VertexPosition> vertices) {
  const Settings& settings = scene.scenario.settings();
  const SpawnGround ground(scene, vertices);
  std::vector<Placed> all;
  Problems problems;
  // People who stand in a 3D world come first, and the rest keep clear of them.
  std::vector<Position> with_people;
  for (int dims = 2; dims <= settings.dims(); ++dims) {
    std::vector<SpawnOrder> own;
    std::ranges::copy_if(orders, std::back_inserter(own),
                         [&](const SpawnOrder& order) { return scene.dims_of(order.crowd) == dims; });
    if (own.empty()) {
      continue;
    }
    for (const Placed& placed : all) {
      for (const Vec3 at : placed.points) {
        with_people.emplace_back(Position{at.x, at.y, 0, Tag{placed.order.crowd}}).tag.set_size(1);
      }
    }
    if (!with_people.empty()) {
      std::ranges::copy(present, std::back_inserter(with_people));
      present = with_people;
    }
    place_all(ground, own, occupants_of(scene, present, dims), all, problems);
  }
  if (const std::string& doubt = scene.scenario.floor()->plan->unit_doubt;
      !doubt.empty() && !problems.list().empty()) {
    problems.add("world.plan", doubt);
  }
  problems.throw_if_any(scene.scenario.file().string());

  std::ranges::sort(all, {}, [](const Placed& placed) { return placed.order.first_id; });
  Newcomers result;
  const size_t total = std::transform_reduce(all.begin(), all.end(), size_t{0}, std::plus(),
                                             [](const Placed& placed) { return placed.points.size(); });
  result.positions.reserve(total);
  result.velocities.reserve(total);
  std::ranges::for_each(all, [&](const Placed& placed) { append(settings, placed, result); });
  return result;
}

}  // namespace throng
