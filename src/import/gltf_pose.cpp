// Plays a glTF model's clips.
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "import/gltf.hpp"

namespace throng {
namespace {

glm::quat rotation_of(glm::vec4 value) { return glm::normalize(glm::quat(value.w, value.x, value.y, value.z)); }

glm::vec4 value_of(const Gltf::Channel& channel, float time) {
  using Curve = Gltf::Channel::Curve;
  const size_t after = std::ranges::upper_bound(channel.times, time) - channel.times.begin();
  const size_t before = after > 0 ? after - 1 : 0;
  // A cubic key holds its two tangents round its value.
  const auto key = [&](size_t index) {
    return channel.values[channel.curve == Curve::cubic ? 3 * index + 1 : index];
  };
  if (after == 0 || after == channel.times.size() || channel.curve == Curve::step) {
    return key(before);
  }
  const float span = channel.times[after] - channel.times[before];
  const float t = (time - channel.times[before]) / span;
  if (channel.curve == Curve::cubic) {
    return glm::mix(key(before), key(after), t * t * (3 - 2 * t)) +
           span * t * (1 - t) * ((1 - t) * channel.values[3 * before + 2] - t * channel.values[3 * after]);
  }
  if (channel.part != 1) {
    return glm::mix(key(before), key(after), t);
  }
  const glm::quat turned = glm::slerp(rotation_of(key(before)), rotation_of(key(after)), t);
  return {turned.x, turned.y, turned.z, turned.w};
}

}  // namespace

std::vector<glm::mat4> Gltf::pose(const Clip* clip, float seconds) const {
  std::vector<Node> moved = nodes;
  for (size_t index = 0; clip != nullptr && index < clip->channels.size(); ++index) {
    const Channel& channel = clip->channels[index];
    moved[channel.node].parts[channel.part] = value_of(channel, clip->start + seconds);
  }
  for (Node& node : moved) {
    node.matrix = glm::scale(
        glm::translate(node.matrix, glm::vec3(node.parts[0])) * glm::mat4_cast(rotation_of(node.parts[1])),
        glm::vec3(node.parts[2]));
    node.matrix = node.parent >= 0 ? moved[node.parent].matrix * node.matrix : node.matrix;
  }
  std::vector<glm::mat4> matrices;
  std::ranges::transform(bones, std::back_inserter(matrices),
                         [&](const Bone& bone) { return moved[bone.node].matrix * bone.inverse_bind; });
  return matrices;
}

Gltf::Vertex skinned(Gltf::Vertex vertex, const std::vector<glm::mat4>& bones) {
  glm::mat4 matrix(0.0F);
  for (int part = 0; part < 4; ++part) {
    matrix += vertex.weights[part] * bones[vertex.bones[part]];
  }
  vertex.position = matrix * glm::vec4(vertex.position, 1);
  const glm::vec3 normal = glm::transpose(glm::inverse(glm::mat3(matrix))) * vertex.normal;
  vertex.normal = glm::length(normal) > 0 ? glm::normalize(normal) : glm::vec3(0.0F);
  return vertex;
}

}  // namespace throng
