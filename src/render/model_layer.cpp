#include "render/model_layer.hpp"

#include <meshoptimizer.h>

#include <glm/gtc/matrix_transform.hpp>
#include <numeric>

namespace throng {
namespace {

/// The most of each level of detail of a figure. cast.comp chooses among them.
constexpr std::array<size_t, 4> kLevelTriangles = {40'000, 2000, 500, 140};
constexpr uint32_t kInstancesInABatch = 1U << 17U;
constexpr size_t kInstanceBytes = 4 * sizeof(glm::vec4);

std::vector<uint32_t> thinned(const std::vector<uint32_t>& corners, const std::vector<Gltf::Vertex>& vertices,
                              double share) {
  const size_t wanted = 3 * static_cast<size_t>(share * static_cast<double>(corners.size()) / 3 + 4);
  if (wanted >= corners.size()) {
    return corners;
  }
  std::vector<uint32_t> kept(corners.size());
  size_t count = meshopt_simplify(kept.data(), corners.data(), corners.size(), &vertices[0].position.x,
                                  vertices.size(), sizeof(Gltf::Vertex), wanted, 0.03F, 0, nullptr);
  // Seams in the texture hold that way back.
  if (count > wanted + wanted / 2) {
    count = meshopt_simplifySloppy(kept.data(), corners.data(), corners.size(), &vertices[0].position.x,
                                   vertices.size(), sizeof(Gltf::Vertex), wanted, 1.0F, nullptr);
  }
  kept.resize(count);
  return kept;
}

}  // namespace

glm::mat4 placing_of(const Prop& prop, const SceneView& scene) {
  const Vec3 origin = place_in(scene, prop.position ? prop.position : Point{glm::dvec3(0.0), 2}, 0);
  const glm::mat4 turned =
      glm::rotate(glm::translate(glm::mat4(1), origin), glm::radians(prop.yaw), Vec3(0, 0, 1));
  return glm::scale(glm::rotate(turned, glm::radians(90.0F), Vec3(1, 0, 0)), Vec3(prop.scale));
}

ModelBuffers::ModelBuffers(const Gltf& model, const std::vector<Gltf::Vertex>& posed,
                           std::span<const size_t> triangles) {
  size_t whole = 0;
  for (const Gltf::Batch& batch : model.batches) {
    whole += batch.corners.size() / 3;
    batches.push_back({batch.picture, batch.cutoff, {}});
  }
  std::vector<uint32_t> all;
  for (GLuint level = 0; level < triangles.size(); ++level) {
    for (const Gltf::Batch& batch : model.batches) {
      const std::vector<uint32_t> kept =
          thinned(batch.corners, posed,
                  std::min(static_cast<double>(triangles[level]) / static_cast<double>(whole), 1.0));
      draws.push_back({static_cast<GLuint>(kept.size()), 1, static_cast<GLuint>(all.size()), 0,
                       level * kInstancesInABatch});
      all.insert(all.end(), kept.begin(), kept.end());
    }
  }
  for (const Picture& picture : model.pictures) {
    textures.emplace_back().fill_picture(picture.size, picture.pixels.data(), GL_REPEAT);
  }
  glBindVertexArray(layout.id());
  gl::fill_buffer(corners, all);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, corners.id());
  gl::fill_buffer(vertices, posed);
  using Vertex = Gltf::Vertex;
  gl::attribute(0, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, position), false);
  gl::attribute(1, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, normal), false);
  gl::attribute(2, 2, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, uv), false);
  gl::attribute(3, 4, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, color), false);
  gl::attribute(4, 4, GL_UNSIGNED_INT, sizeof(Vertex), offsetof(Vertex, bones), false);
  gl::attribute(5, 4, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, weights), false);
}

void ModelBuffers::bind_batch(const gl::Program& program, size_t batch) const {
  program.set("u_has_texture", batches[batch].picture >= 0 ? 1 : 0);
  program.set("u_cutoff", batches[batch].cutoff);
  if (batches[batch].picture >= 0) {
    program.set("u_texture", textures[batches[batch].picture], 4);
  }
}

void PropLayer::upload(const SceneView& scene, const Scenario& staged) {
  std::erase_if(loaded_, [](const auto& entry) { return entry.first.use_count() == 1; });
  placed_.clear();
  for (const auto& [name, prop] : staged.settings().view.scenery) {
    const std::shared_ptr<const Gltf>& model = staged.decor().model_of(prop);
    if (!loaded_.contains(model)) {
      const std::vector<glm::mat4> bones = model->pose(nullptr, 0);
      std::vector<Gltf::Vertex> posed;
      std::pair box(Vec3{kFar}, Vec3{-kFar});
      for (const Gltf::Vertex& vertex : model->vertices) {
        const Vec3 point = posed.emplace_back(skinned(vertex, bones)).position;
        box = {glm::min(box.first, point), glm::max(box.second, point)};
      }
      loaded_.emplace(model, Loaded{ModelBuffers(*model, posed, std::array{SIZE_MAX}), box});
    }
    placed_.emplace_back(&loaded_.at(model), placing_of(prop, scene));
  }
}

void PropLayer::draw(const Lens& lens) const {
  for (const auto& [loaded, placing] : placed_) {
    lens.apply(program_);
    program_.set("u_model", placing);
    glBindVertexArray(loaded->buffers.layout.id());
    for (size_t batch = 0; const ModelBuffers::Draw& draw : loaded->buffers.draws) {
      loaded->buffers.bind_batch(program_, batch++);
      glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(draw.corners), GL_UNSIGNED_INT,
                     gl::offset_of(draw.first_corner * sizeof(GLuint)));
    }
  }
}

void PropLayer::include_in(std::pair<Vec3, Vec3>& box) const {
  for (const auto& [loaded, placing] : placed_) {
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3 point = placing * glm::vec4(glm::mix(loaded->box.first, loaded->box.second,
                                                      Vec3(corner % 2, corner / 2 % 2, corner / 4)),
                                             1);
      box = {glm::min(box.first, point), glm::max(box.second, point)};
    }
  }
}

RigLayer::Loaded::Loaded(const Rig& rig) : buffers(rig.model(), rig.model().vertices, kLevelTriangles) {
  constexpr int kPoses = 64;  // of each clip, as in cast.comp
  std::vector<glm::mat3x4> rows;
  for (int role = 0; role < Rig::kRoles; ++role) {
    for (int pose = 0; pose <= kPoses; ++pose) {
      std::ranges::transform(rig.pose(static_cast<Rig::Role>(role), static_cast<float>(pose) / kPoses),
                             std::back_inserter(rows),
                             [](const glm::mat4& bone) { return glm::mat3x4(glm::transpose(bone)); });
    }
  }
  poses.fill(GL_RGBA16F, {3 * rig.model().bones.size(), Rig::kRoles * (kPoses + 1)}, GL_RGBA, GL_FLOAT,
             rows.data());
  gl::fill_buffer(draws, buffers.draws);
}

void RigLayer::draw_listed(const Loaded& loaded, const Lens& lens, float tint) const {
  lens.apply(program_);
  program_.set("u_poses", loaded.poses, 5);
  program_.set("u_tint", tint);
  // Only the two finest levels throw their own shadows.
  const size_t draws = lens.depth_range > 0 ? 2 * loaded.buffers.batches.size() : loaded.buffers.draws.size();
  for (size_t draw = 0; draw < draws; ++draw) {
    loaded.buffers.bind_batch(program_, draw % loaded.buffers.batches.size());
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, gl::offset_of(draw * sizeof(ModelBuffers::Draw)));
  }
}

void RigLayer::draw(const Cast& cast, const Lens& lens, const Paint& paint, const SunView& sun,
                    const gl::Surfaces& surfaces, const gl::Surfaces& shadows, double time) {
  std::erase_if(loaded_, [](const auto& entry) { return entry.first.use_count() == 1; });
  for (size_t index = 0; index < cast.rigs().size(); ++index) {
    const Rig& rig = *cast.rigs()[index].first;
    const float tint = cast.rigs()[index].second;
    const Loaded& loaded = loaded_.try_emplace(cast.rigs()[index].first, rig).first->second;
    std::array<float, Rig::kRoles> seconds{};
    std::ranges::generate(seconds,
                          [&, role = 0]() mutable { return rig.seconds(static_cast<Rig::Role>(role++)); });
    instances_.bind(5, kLevelTriangles.size() * kInstancesInABatch * kInstanceBytes);
    glBindVertexArray(loaded.buffers.layout.id());
    glBindBuffer(GL_ARRAY_BUFFER, instances_.id());
    for (GLuint part = 0; part < 4; ++part) {
      gl::attribute(6 + part, 4, GL_FLOAT, kInstanceBytes, part * sizeof(glm::vec4), true);
    }
    cast.for_each_batch(kInstancesInABatch, [&](uint32_t count) {
      lengths_.bind_cleared(2, kLevelTriangles.size() * sizeof(GLuint));
      cast.apply(list_, lens, paint);
      sun.apply(list_);
      list_.set("u_count", static_cast<int>(count));
      list_.set("u_rig", static_cast<int>(index));
      list_.set("u_room", static_cast<int>(kInstancesInABatch));
      list_.set("u_seconds", seconds);
      list_.set("u_height", rig.height());
      list_.set("u_time", static_cast<float>(std::fmod(time, seconds[Rig::kStand])));
      gl::for_each_item(count);

      glBindBuffer(GL_COPY_READ_BUFFER, lengths_.id());
      glBindBuffer(GL_DRAW_INDIRECT_BUFFER, loaded.draws.id());
      for (size_t draw = 0; draw < loaded.buffers.draws.size(); ++draw) {
        glCopyBufferSubData(
            GL_COPY_READ_BUFFER, GL_DRAW_INDIRECT_BUFFER,
            static_cast<GLintptr>(draw / loaded.buffers.batches.size() * sizeof(GLuint)),
            static_cast<GLintptr>(draw * sizeof(ModelBuffers::Draw) + offsetof(ModelBuffers::Draw, instances)),
            sizeof(GLuint));
      }
      surfaces.bind();
      draw_listed(loaded, lens, tint);
      shadows.bind();
      for (int cascade = 0; cascade < sun.count(); ++cascade) {
        draw_listed(loaded, sun.enter(cascade), tint);
      }
    });
  }
}

}  // namespace throng
