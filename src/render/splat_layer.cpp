#include "render/splat_layer.hpp"

namespace throng {

bool SplatLayer::suits(const Lens& lens, const SceneView& scene, uint32_t count) {
  constexpr uint32_t kMultitude = 20'000;
  return count >= kMultitude && std::ranges::all_of(scene.crowds(), [&](const CrowdView& row) {
           return row.radius.max < 0.9F * lens.metres_per_pixel();
         });
}

void SplatLayer::draw(const Lens& lens, const SceneView& scene, const ParticleLayer& particles,
                      const Paint& paint, const gl::Texture& behind) {
  const auto pixels = static_cast<size_t>(lens.size.x) * static_cast<size_t>(lens.size.y);
  const bool resized = std::exchange(pixels_, pixels) != pixels;
  const bool solid = scene.uses(feature::k3D);
  const auto prepare = [&](const gl::Buffer& buffer, GLuint binding, size_t bytes, GLuint start) {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer.id());
    if (resized) {
      glBufferData(GL_SHADER_STORAGE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, GL_DYNAMIC_COPY);
    }
    glClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, &start);
  };
  prepare(sums_, 1, pixels * 4 * sizeof(GLuint), 0);
  prepare(fronts_, 2, pixels * sizeof(GLuint), bits_of(kFar));

  for (const gl::Program* program : {&depths_, &colors_}) {
    if (program == &depths_ && !solid) {
      continue;
    }
    lens.apply(*program);
    particles.set_paint(*program, scene, paint);
    program->set("u_behind", behind, 3);
    program->set("u_size", glm::vec4(lens.size, 0, 0));
    // In batches that every driver can bind and dispatch.
    constexpr uint32_t kThreads = 256;
    constexpr uint32_t kBatch = 1U << 22U;
    for (uint32_t first = 0; first < particles.count(); first += kBatch) {
      const uint32_t count = std::min(kBatch, particles.count() - first);
      glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, particles.buffer().id(),
                        static_cast<GLintptr>(first * sizeof(Sprite)),
                        static_cast<GLsizeiptr>(count * sizeof(Sprite)));
      program->set("u_count", static_cast<int>(count));
      glDispatchCompute((count + kThreads - 1) / kThreads, 1, 1);
    }
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
  }
}

}  // namespace throng
