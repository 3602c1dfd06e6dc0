// Films a multitude on a flat floor where its state is, over a backdrop that OpenGL has drawn. While the
// backdrop holds, a frame needs no sprites and no handing over between CUDA and OpenGL, which cost more than
// the picture itself. The window cannot do so, since its camera moves without waiting for the run.
#pragma once

#include "render/camera.hpp"
#include "render/color_scale.hpp"
#include "sim/frame.hpp"

namespace throng {

class DirectSplats {
 public:
  explicit DirectSplats(std::shared_ptr<Backend> backend) : backend_(std::move(backend)) {}

  [[nodiscard]] static bool suits(const Lens& lens, const Simulation& simulation);

  /// Rows of RGB, from the top.
  void set_backdrop(const std::vector<uint8_t>& pixels) { backdrop_.assign(pixels); }
  void draw(const Simulation& simulation, const Lens& lens, Shade shade, const ColorScale& scale, float lag);
  [[nodiscard]] std::vector<uint8_t> read() const { return picture_.read(); }

 private:
  std::shared_ptr<Backend> backend_;
  Table<Vec3> colors_{*backend_};
  Array<int64_t> sums_{*backend_};
  Array<uint8_t> backdrop_{*backend_};
  Array<uint8_t> picture_{*backend_};
};

}  // namespace throng
