#include "usd/crowds.hpp"

#include <fmt/format.h>

#include <numeric>

#include "kernels/core/gait_timing.hpp"

namespace throng::usd {
namespace {

constexpr const char* kCrowds = "/World/Crowds";
constexpr uint32_t kOutfits = 6;
constexpr uint32_t kMoments = 20;  // of a stride or an action
/// m/s, at which a stride is posed.
constexpr std::array kPaces = {0.0F, 0.3F, 0.6F, 0.95F, 1.35F, 1.9F, 3.0F, 5.0F, 8.0F};

Rig::Role role_of(Action action, float speed) {
  return action != Action::none
             ? static_cast<Rig::Role>(Rig::kRun + static_cast<int>(action))
             : (speed == 0 ? Rig::kStand : (running_share(speed) > 0.5F ? Rig::kRun : Rig::kWalk));
}

}  // namespace

void Instances::write(Layer& layer, const std::string& prim, double time, float reach) const {
  const Json at = {{"time", time}};
  layer.set_array(prim, "ids", "int64[]", ids, at);
  layer.set_array(prim, "protoIndices", "int[]", prototypes, at);
  layer.set_array(prim, "positions", "point3f[]", positions, at);
  layer.set_array(prim, "orientations", "quath[]", orientations, at);
  layer.set_array(prim, "scales", "float3[]", scales, at);
  layer.set_array(prim, "extent", "float3[]",
                  extent_of(positions, scales.empty() ? 0 : reach * std::ranges::max(scales, {}, &Vec3::x).x),
                  at);
}

CrowdWriter::CrowdWriter(Layer& layer, ShapeWriter& shapes) : layer_(layer), shapes_(shapes) {
  layer_.define(kCrowds, "PointInstancer");
  layer_.define(std::string(kCrowds) + "/Prototypes", "Scope");
}

CrowdWriter::Pose CrowdWriter::pose_of(Pose pose, const Posture& posture, uint32_t id) {
  const float speed = posture.speed / posture.size;
  pose.kind = pose.rig != nullptr ? FigureKind::person : posture.kind;
  pose.outfit = pose.rig != nullptr ? 0 : id % (pose.kind >= FigureKind::soldier ? 2 : kOutfits);
  pose.action = pose.rig != nullptr && posture.kind == FigureKind::wheelchair ? Action::sit : posture.action;
  float share = posture.cycle;
  if (pose.action <= Action::climb) {
    pose.pace = std::ranges::min_element(kPaces, {}, [&](float pace) { return std::abs(pace - speed); }) -
                kPaces.begin();
    share = pose.pace > 0 ? share : 0;
    // A rig has one walk and one run.
    pose.pace = pose.rig != nullptr && pose.pace > 0 ? (running_share(speed) > 0.5F ? 6 : 4) : pose.pace;
  } else {
    share = pose.action == Action::sit
                ? 0
                : posture.acting / (pose.rig != nullptr ? pose.rig->seconds(role_of(pose.action, 0)) : 1);
    share = pose.action == Action::strike ? glm::fract(share + 0.618F * static_cast<float>(id % 1024))
                                          : std::min(share, 1.0F);
  }
  pose.moment = static_cast<uint32_t>(std::lround(share * kMoments));
  pose.moment %= pose.action >= Action::shoot ? kMoments + 1 : kMoments;
  return pose;
}

int CrowdWriter::prototype_of(const Pose& pose, float tint) {
  const auto [entry, is_new] = known_.emplace(pose, static_cast<int>(prototypes_.size()));
  if (!is_new) {
    return entry->second;
  }
  const std::string& prim = prototypes_.emplace_back(fmt::format(
      "{}/Prototypes/{}_{}", kCrowds, choices(pose.kind)[static_cast<size_t>(pose.kind)], prototypes_.size()));
  const Vec3 color = glm::unpackUnorm4x8(pose.color);
  const float share = static_cast<float>(pose.moment) / kMoments;
  if (pose.rig != nullptr) {
    shapes_.add_model(prim, pose.rig->model(), pose.rig->pose(role_of(pose.action, kPaces[pose.pace]), share),
                      {linear(color), tint});
    return entry->second;
  }
  Triangles triangles;
  if (pose.kind < FigureKind::person) {
    triangles.add({Vec3(0.0F), 1, Vec3(0, 0, 1e-6F), 1, Vec3(0.0F), color}, 16);
  } else {
    Posture posture = steady_posture(pose.kind, kPaces[pose.pace], share);
    posture.action = posture.earlier = pose.action;
    posture.acting = pose.action == Action::strike ? 1 + share : share;
    posture.acted = 0;
    std::ranges::for_each(parts_of(posture, pose.outfit, color), [&](const FigurePart& part) {
      triangles.add(part, std::max(part.from_radius, part.to_radius) > 0.09F ? 12 : 7);
    });
  }
  shapes_.add_mesh(prim, triangles);
  return entry->second;
}

void CrowdWriter::add(const Frame& frame, const std::vector<Particle>& living, double time, float speed) {
  const SharedList<CrowdBasics> basics = frame.scene->scenario.settings().crowd_basics();
  std::vector<Pose> plain;
  for (const CrowdView& crowd : frame.scene->crowds()) {
    const CrowdBasics& given = basics[plain.size()];
    const Rig* rig = crowd.kind >= FigureKind::person
                         ? rigs_.insert(frame.scene->scenario.decor().rig_of(given)).first->get()
                         : nullptr;
    plain.push_back({glm::packUnorm4x8({given.color.value_or(Color()).rgb, 1}), rig, crowd.kind});
  }
  const Sprite* sprites = frame.sprites.on_host();
  std::vector<uint32_t> order(frame.sprites.count());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t index) { return sprites[index].id; });

  Instances instances;
  std::vector<Vec3> velocities;
  std::vector<float> gaits;
  std::vector<int> actions;
  std::vector<int> crowds;
  auto alive = living.begin();
  for (const uint32_t index : order) {
    const Sprite& sprite = sprites[index];
    const Pose& own = plain[sprite.tag.crowd()];
    const bool is_figure = own.kind >= FigureKind::person;
    const Posture posture = is_figure ? frame.postures.on_host()[index] : Posture{};
    instances.ids.push_back(sprite.id);
    instances.prototypes.push_back(prototype_of(is_figure ? pose_of(own, posture, sprite.id) : own,
                                                basics[sprite.tag.crowd()].figure.tint));
    // On a floor, a sphere's place is that of its lowest point.
    instances.positions.push_back(sprite.position +
                                  Vec3(0, 0, is_figure || frame.scene->uses(feature::k3D) ? 0 : sprite.radius));
    instances.orientations.emplace_back(0, 0, std::sin(posture.facing / 2), std::cos(posture.facing / 2));
    instances.scales.emplace_back(
        is_figure ? posture.size * (own.rig != nullptr ? 1.75F / own.rig->height() : 1) : sprite.radius);
    velocities.push_back(sprite.tag.has(Tag::kDead) ? Vec3(0.0F) : speed * alive++->velocity);
    gaits.push_back(posture.cycle);
    actions.push_back(static_cast<int>(posture.action));
    crowds.push_back(static_cast<int>(sprite.tag.crowd()));
  }
  instances.write(layer_, kCrowds, time, 4);
  const Json each = {{"time", time}, {"interpolation", "vertex"}};
  layer_.set_array(kCrowds, "velocities", "vector3f[]", velocities, {{"time", time}});
  layer_.set_array(kCrowds, "primvars:gait", "float[]", gaits, each);
  layer_.set_array(kCrowds, "primvars:action", "int[]", actions, each);
  layer_.set_array(kCrowds, "primvars:crowd", "int[]", crowds, each);
}

void CrowdWriter::finish() { layer_.relate(kCrowds, "prototypes", prototypes_); }

}  // namespace throng::usd
