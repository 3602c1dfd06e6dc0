// Draws glTF models: the scenery, and the users' figures.
#pragma once

#include "render/cast.hpp"
#include "render/sun_view.hpp"

namespace throng {

/// From a model's own axes to m from the world's centre.
glm::mat4 placing_of(const Prop& prop, const SceneView& scene);

/// A model's vertices, triangles and textures in OpenGL.
struct ModelBuffers {
  /// As glDrawElementsIndirect reads it.
  struct Draw {
    GLuint corners, instances, first_corner, first_vertex, first_instance;
  };

  /// There is a level of detail for each number of triangles.
  ModelBuffers(const Gltf& model, const std::vector<Gltf::Vertex>& posed, std::span<const size_t> triangles);
  void bind_batch(const gl::Program& program, size_t batch) const;

  gl::VertexArray layout;
  gl::Buffer vertices;
  gl::Buffer corners;
  std::vector<gl::Texture> textures;
  std::vector<Gltf::Batch> batches;  ///< without their corners
  std::vector<Draw> draws;           ///< by level, and then by batch
};

class PropLayer {
 public:
  /// `staged` is the scenario whose view is shown.
  void upload(const SceneView& scene, const Scenario& staged);
  void draw(const Lens& lens) const;
  /// Widens a box so that it holds them.
  void include_in(std::pair<Vec3, Vec3>& box) const;

 private:
  struct Loaded {
    ModelBuffers buffers;
    std::pair<Vec3, Vec3> box;
  };

  gl::Program program_{"models"};
  std::map<std::shared_ptr<const Gltf>, Loaded> loaded_;
  std::vector<std::pair<const Loaded*, glm::mat4>> placed_;
};

class RigLayer {
 public:
  /// Adds the near figures that have rigs to the surfaces and to the shadow map. `time` is in s.
  void draw(const Cast& cast, const Lens& lens, const Paint& paint, const SunView& sun,
            const gl::Surfaces& surfaces, const gl::Surfaces& shadows, double time);

 private:
  struct Loaded {
    explicit Loaded(const Rig& rig);

    ModelBuffers buffers;
    gl::Texture poses;
    gl::Buffer draws;
  };

  void draw_listed(const Loaded& loaded, const Lens& lens, float tint) const;

  gl::Program list_{"cast", "#define RIG"};
  gl::Program program_{"models", "#define SKINNED"};
  gl::Scratch lengths_;
  gl::Scratch instances_;
  std::map<std::shared_ptr<const Rig>, Loaded> loaded_;
};

}  // namespace throng
