// A camera that looks at a point. Its coordinates are metres from the world's centre.
#pragma once

#include <glm/glm.hpp>
#include <optional>

#include "kernels/core/ray.hpp"

namespace throng {

class SceneView;
struct Point;
struct Shot;
struct Subjects;
struct View;

namespace gl {
class Program;
}

/// A camera's matrices for one picture.
struct Lens {
  glm::mat4 view;  ///< also scales the world to about unit size, whatever its units
  glm::mat4 projection;
  float unit;   ///< view-space length of a metre
  float pixel;  ///< view-space size of a pixel at distance 1
  glm::vec2 size;
  float distance;  ///< to the target, in view space
  Storeys storeys = {};
  bool is_lit = false;
  float near = 0;         ///< in view space, as are the next two
  float clear_air = 0;    ///< the distance up to which there is no haze
  float depth_range = 0;  ///< of the sun's parallel view; 0 for a camera

  /// Starts to use the program, and sets the uniforms of common.glsl.
  void apply(const gl::Program& program) const;

  /// At the target.
  [[nodiscard]] float metres_per_pixel() const { return pixel * distance / unit; }

  /// From the top left; nothing for a point behind the eye.
  [[nodiscard]] std::optional<glm::vec2> pixel_of(glm::vec3 point) const;

  /// The eye, and the unit vector from it through a pixel.
  [[nodiscard]] std::pair<glm::dvec3, glm::dvec3> ray_through(glm::vec2 at) const;
  /// Where the ray through a pixel meets the level plane at `height`, if it does.
  [[nodiscard]] std::optional<glm::vec3> point_at(glm::vec2 at, float height) const;
};

/// From the ground to the copy of it on which recordings play; zero if there is none.
glm::vec3 recordings_shift(const SceneView& scene);

/// From the world's centre. A point without a z lies `height` above the ground.
glm::vec3 place_in(const SceneView& scene, const Point& point, float height);

/// What the view shows of a building.
Storeys storeys_of(const View& view, const SceneView& scene);

/// A point of view that does not depend on the picture's size. At zoom 1 the whole world is in view.
struct Camera {
  glm::vec3 target{0.0F};
  float zoom = 1;
  float yaw = 0;     ///< °
  float pitch = 90;  ///< °
  Storeys storeys = {};
  float focal_length = 0;  ///< mm; 0 for a picture that is 28° high
  float metres = 1;        ///< from the target, for a camera that stands in a given place
  float placed = 0;        ///< 1 for such a camera, and 0 for one whose distance follows from its zoom

  /// That of a picture which is 28° high, at 16 : 9.
  static constexpr float kUsualFocalLength = 40.5F;

  bool operator==(const Camera&) const = default;

  static Camera of(const Shot& shot, const SceneView& scene, Storeys storeys,
                   const Subjects* subjects = nullptr);

  /// Puts it there, facing its target.
  void stand_at(glm::vec3 eye);
  /// Of a camera that is placed.
  [[nodiscard]] glm::vec3 eye() const;

  [[nodiscard]] Lens lens(const SceneView& scene, glm::ivec2 size) const;

  /// Moves the scene with the pointer: along the ground in a flat world, else across the view.
  void pan(glm::vec2 pixels, const Lens& lens, bool flat);
  void orbit(glm::vec2 degrees, bool flat);
  /// Keeps what lies under the pixel in place.
  void zoom_at(glm::vec2 at, float factor, const Lens& lens, bool flat);
};

}  // namespace throng
