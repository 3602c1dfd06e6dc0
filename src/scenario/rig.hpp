// A user's figure: a glTF model with a clip for each thing that a figure does.
#pragma once

#include "import/gltf.hpp"
#include "scenario/appearance.hpp"

namespace throng {

/// Its poses are in m, face +x and have z up.
class Rig {
 public:
  /// The first three follow from the speed, and the others stand for the Actions.
  enum Role : uint8_t { kStand, kWalk, kRun, kClimb, kSit, kStrike, kShoot, kFall, kRoles };
  static constexpr size_t kMostBones = 1024;

  /// Adds to the problems what the file lacks. `path` is that of the figure in the scenario.
  Rig(std::shared_ptr<const Gltf> model, const Appearance& figure, const std::string& path, Problems& problems);

  /// Each bone's matrix, at that share of the clip. A clip that walks away is held in place.
  [[nodiscard]] std::vector<glm::mat4> pose(Role role, float share) const;

  [[nodiscard]] const Gltf& model() const { return *model_; }
  [[nodiscard]] float seconds(Role role) const {
    return clips_[role] != nullptr ? std::max(clips_[role]->length, 0.01F) : 1;
  }
  /// m that one turn of the walk, the run or the climb covers.
  [[nodiscard]] float stride(Role role) const { return strides_[role]; }
  /// m, as it stands.
  [[nodiscard]] float height() const { return height_; }

 private:
  void measure(Role role);

  std::shared_ptr<const Gltf> model_;
  std::array<const Gltf::Clip*, kRoles> clips_{};
  std::array<float, kRoles> strides_{};
  std::array<glm::vec3, kRoles> drifts_{};  ///< m
  glm::mat4 frame_{1.0F};
  float height_ = 0;
};

}  // namespace throng
