// The particles of one frame as the lit view's shaders read them: cast.glsl's side on the host.
#pragma once

#include <functional>

#include "render/particle_layer.hpp"

namespace throng {

/// m; a drop is wider than its share of the water, so that the drops close up.
float drop_radius(const CrowdView& crowd, const SceneView& scene);

class Cast {
 public:
  Cast(bool share_buffer, const ParticleLayer& particles) : particles_(particles), postures_(share_buffer) {}

  /// After the particles.
  void upload(const Frame& frame);

  /// Starts to use a program that includes cast.glsl.
  void apply(const gl::Program& program, const Lens& lens, const Paint& paint) const;
  /// Binds the sprites and their postures in batches, and calls `visit(count)` for each. `most` is a multiple
  /// of 64.
  void for_each_batch(uint32_t most, const std::function<void(uint32_t)>& visit) const;

  [[nodiscard]] uint32_t count() const { return count_; }
  [[nodiscard]] bool has_figures() const { return has_figures_; }
  /// Whether any crowd is no water.
  [[nodiscard]] bool has_solids() const { return has_solids_; }
  /// m, of the largest drops; 0 without water.
  [[nodiscard]] float drop() const { return drop_; }
  /// m; the least height of a figure, or for a sphere what is as easy to see.
  [[nodiscard]] float least_size() const { return least_size_; }
  /// m; how far the largest reaches from its place.
  [[nodiscard]] float reach() const { return reach_; }
  /// Each with its crowd's tint. A crowd that has one counts it by its place here.
  [[nodiscard]] const std::vector<std::pair<std::shared_ptr<const Rig>, float>>& rigs() const { return rigs_; }
  [[nodiscard]] const SharedBuffer& buffer() const { return postures_; }

 private:
  void read_roles();

  const ParticleLayer& particles_;
  SharedBuffer postures_;
  gl::Texture roles_;
  std::shared_ptr<const SceneView> scene_;
  std::vector<std::pair<std::shared_ptr<const Rig>, float>> rigs_;
  uint32_t count_ = 0;
  bool has_figures_ = false;
  bool has_solids_ = false;
  float drop_ = 0;
  float least_size_ = 0;
  float reach_ = 0;
};

}  // namespace throng
