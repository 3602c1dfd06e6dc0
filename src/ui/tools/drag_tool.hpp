// The pointer as a thing in the run: it pushes through crowds, or holds a strand or a mesh. Both are ordinary
// edits.
#pragma once

#include <future>

#include "ui/tools/stage.hpp"

namespace throng::ui {

class DragTool {
 public:
  /// Call these right after the viewport's own item.
  void push(const Stage& stage);
  void grab(const Stage& stage);
  /// Ends what is going on, if the button is up.
  void let_go(Workspace& workspace);

 private:
  /// The vertex under the pointer. `index` counts within its body.
  struct Vertex {
    std::string pin;  ///< the path of a new pin on its body
    uint32_t index;
    glm::dvec3 at;
  };

  static std::optional<Vertex> find_vertex(const Simulation& simulation, const Ray& ray);
  void lead(const Stage& stage, const char* key);

  std::future<std::optional<Vertex>> sought_;
  std::string held_;  ///< the path of the collider or the pin
  glm::dvec3 at_{0.0};
};

}  // namespace throng::ui
