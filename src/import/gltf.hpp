// A glTF model: its triangles, its skeleton and its clips. It stays in the file's own axes, with y up.
#pragma once

#include <algorithm>
#include <array>
#include <glm/glm.hpp>
#include <glm/gtc/type_precision.hpp>
#include <map>

#include "import/assets.hpp"
#include "import/picture.hpp"

namespace throng {

struct Gltf {
  struct Vertex {
    glm::vec3 position{0.0F};
    glm::vec3 normal{0.0F};  ///< zero for flat faces
    glm::vec2 uv{0.0F};
    glm::vec4 color{1.0F};  ///< linear, with its material's
    glm::uvec4 bones{0U};
    glm::vec4 weights{1, 0, 0, 0};
  };
  /// Triangles that share a texture.
  struct Batch {
    int picture = -1;
    float cutoff = 0;  ///< what is less opaque than this is a hole
    std::vector<uint32_t> corners;
  };
  /// Parents come before their children.
  struct Node {
    int parent = -1;
    glm::mat4 matrix{1.0F};
    /// Its translation, rotation and scale, which follow that.
    std::array<glm::vec4, 3> parts = {glm::vec4(0.0F), glm::vec4(0, 0, 0, 1), glm::vec4(1.0F)};
  };
  /// A skin's joint, or a node that carries a rigid mesh.
  struct Bone {
    size_t node;
    glm::mat4 inverse_bind;
  };
  struct Channel {
    enum class Curve : uint8_t { step, linear, cubic };
    size_t node;
    size_t part;
    Curve curve;
    std::vector<float> times;  ///< s
    std::vector<glm::vec4> values;
  };
  struct Clip {
    float start = 0;  ///< s
    float length = 0;
    std::vector<Channel> channels;
  };

  /// Each bone's matrix, so many seconds into the clip. Without a clip, as the file stands.
  [[nodiscard]] std::vector<glm::mat4> pose(const Clip* clip, float seconds) const;

  std::vector<Vertex> vertices;
  std::vector<Batch> batches;
  std::vector<Picture> pictures;
  std::vector<Node> nodes;
  std::vector<Bone> bones;
  std::map<std::string, Clip> clips;
  bool has_skeleton = false;
};

/// The vertex as those bones move it.
Gltf::Vertex skinned(Gltf::Vertex vertex, const std::vector<glm::mat4>& bones);

/// Throws InputError, which names the file and whatever it lacks.
Gltf read_gltf(const std::string& name, Assets& assets);

}  // namespace throng
