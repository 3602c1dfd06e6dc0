// Turns particles into parts and casts rays at them, with compute shaders. parts.comp has the method.
#pragma once

#include "render/cast.hpp"
#include "render/sun_view.hpp"

namespace throng {

class PartLayer {
 public:
  PartLayer();

  /// Adds the spheres and the built-in figures to the surfaces and to the shadow map.
  void draw_solids(const Cast& cast, const Lens& lens, const Paint& paint, const SunView& sun,
                   const gl::Surfaces& surfaces, const gl::Surfaces& shadows);

  /// Leaves the distances to the nearest drops, and in `sums` four texels for each pixel of the `coarse` lens:
  /// the colour times the depth of the water, and that depth. `depth_unit` is in view space.
  void draw_water(const Cast& cast, const Lens& lens, const Lens& coarse, const Paint& paint, float depth_unit,
                  const gl::Image& distances, const gl::Image& sums);

 private:
  /// As in parts.glsl.
  enum List : uint8_t { kPosed, kParts, kJobs, kShadowJobs };

  /// Returns the most sprites in a batch.
  uint32_t make_room(uint32_t sprites, uint32_t parts_each);
  void empty_lists() const;
  static void work_through(List list);
  static void cast_rays(const gl::Program& program, const Lens& lens, List jobs);

  gl::Program cast_{"cast"};
  gl::Program cast_water_{"cast", "#define WATER"};
  gl::Program pose_{"pose"};
  gl::Program distance_{"parts", "#define DISTANCE"};
  gl::Program paint_{"parts", "#define PAINT"};
  gl::Program shadow_{"parts", "#define SHADOW"};
  gl::Program depth_{"parts", "#define DEPTH"};
  gl::Buffer empty_lengths_;
  gl::Scratch lengths_;
  gl::Scratch parts_;
  gl::Scratch items_;
};

}  // namespace throng
