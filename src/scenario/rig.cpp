#include "scenario/rig.hpp"

#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>

namespace throng {
namespace {

/// Of the clips that have the first of these words which any has, the one with the shortest name.
const Gltf::Clip* clip_named_like(const Gltf& model, std::initializer_list<const char*> words) {
  for (const char* word : words) {
    const std::pair<const std::string, Gltf::Clip>* best = nullptr;
    for (const auto& clip : model.clips) {
      if (lower_case(clip.first).find(word) != std::string::npos &&
          (best == nullptr || clip.first.size() < best->first.size())) {
        best = &clip;
      }
    }
    if (best != nullptr) {
      return &best->second;
    }
  }
  return nullptr;
}

/// Some thousand of the vertices, always the same.
std::vector<Vec3> sample_of(const Gltf& model, const std::vector<glm::mat4>& bones) {
  std::vector<Vec3> points;
  for (size_t index = 0; index < model.vertices.size(); index += model.vertices.size() / 3000 + 1) {
    points.push_back(skinned(model.vertices[index], bones).position);
  }
  return points;
}

}  // namespace

Rig::Rig(std::shared_ptr<const Gltf> model, const Appearance& figure, const std::string& path,
         Problems& problems)
    : model_(std::move(model)) {
  if (!model_->has_skeleton || model_->bones.size() > kMostBones) {
    problems.add(path + ".file",
                 model_->has_skeleton
                     ? fmt::format("{} has {} bones; the limit is {}", figure.file.path, model_->bones.size(),
                                   kMostBones)
                     : figure.file.path + " has no skeleton, so it cannot walk. It can be `view.scenery`.");
    return;
  }
  std::vector<std::string> names;
  std::ranges::for_each(model_->clips, [&](const auto& clip) { names.push_back(clip.first); });
  const auto assign = [&](Role role, const char* key, const std::string& name,
                          std::initializer_list<const char*> words, Role otherwise) {
    if (!name.empty() && !model_->clips.contains(name)) {
      problems.add(fmt::format("{}.clips.{}", path, key),
                   fmt::format("{} has no clip \"{}\"{}", figure.file.path, name, suggestion(name, names)));
      return;
    }
    clips_[role] = name.empty() ? clip_named_like(*model_, words) : &model_->clips.at(name);
    clips_[role] = clips_[role] != nullptr ? clips_[role] : clips_[otherwise];
  };
  const ClipNames& given = figure.clips;
  assign(kStand, "stand", given.stand, {"idle", "stand"}, kStand);
  assign(kWalk, "walk", given.walk, {"walk"}, kWalk);
  assign(kRun, "run", given.run, {"run", "jog"}, kWalk);
  assign(kClimb, "climb", given.climb, {"stair"}, kWalk);
  assign(kSit, "sit", given.sit, {"sitting_idle", "sit"}, kStand);
  assign(kStrike, "strike", given.strike, {"attack", "strike", "punch"}, kStand);
  assign(kShoot, "shoot", given.shoot, {"shoot", "bow"}, kStand);
  assign(kFall, "fall", given.fall, {"death", "die", "fall"}, kStand);
  if (clips_[kWalk] == nullptr && given.walk.empty()) {
    problems.add(path + ".clips.walk",
                 fmt::format("{} has no clip with walk in its name{}", figure.file.path,
                             names.empty() ? ", nor any other" : ", so name one" + suggestion("", names)));
  }

  // A glTF figure faces +z.
  frame_ = glm::mat4(0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 1);
  const auto [lowest, highest] = std::ranges::minmax(sample_of(*model_, pose(kStand, 0)), {}, &Vec3::z);
  if (!(highest.z > lowest.z)) {
    problems.add(path + ".file", figure.file.path + " has no height");
    return;
  }
  height_ = figure.height.value_or(highest.z - lowest.z);
  frame_ =
      glm::translate(glm::scale(glm::mat4(1), Vec3(height_ / (highest.z - lowest.z))), Vec3(0, 0, -lowest.z)) *
      frame_;
  for (const Role role : {kWalk, kRun, kClimb}) {
    measure(role);
  }
}

std::vector<glm::mat4> Rig::pose(Role role, float share) const {
  std::vector<glm::mat4> bones = model_->pose(clips_[role], share * seconds(role));
  const glm::mat4 frame = glm::translate(glm::mat4(1), -share * drifts_[role]) * frame_;
  std::ranges::for_each(bones, [&](glm::mat4& bone) { bone = frame * bone; });
  return bones;
}

/// The stride is how far back what touches the ground would go in one turn, at its median speed.
void Rig::measure(Role role) {
  constexpr int kMoments = 48;
  drifts_[role] = sample_of(*model_, pose(role, 1)).front() - sample_of(*model_, pose(role, 0)).front();
  drifts_[role] = glm::length(drifts_[role]) > 0.1F * height_ ? drifts_[role] : Vec3(0.0F);
  std::vector<std::vector<Vec3>> moments;
  float ground = kFar;
  for (int moment = 0; moment <= kMoments; ++moment) {
    moments.push_back(sample_of(*model_, pose(role, static_cast<float>(moment) / kMoments)));
    ground = std::min(ground, std::ranges::min(moments.back(), {}, &Vec3::z).z);
  }
  std::vector<float> strides;
  for (int moment = 0; moment < kMoments; ++moment) {
    for (size_t point = 0; point < moments[moment].size(); ++point) {
      const Vec3 from = moments[moment][point];
      if (const Vec3 to = moments[moment + 1][point]; std::max(from.z, to.z) < ground + 0.012F * height_) {
        strides.push_back(kMoments * (from.x - to.x));
      }
    }
  }
  std::ranges::sort(strides);
  // Feet that go nowhere get a person's usual stride.
  const float median = strides.empty() ? 0 : strides[strides.size() / 2];
  strides_[role] = median > 0.1F * height_ ? median : 0.8F * height_;
}

}  // namespace throng
