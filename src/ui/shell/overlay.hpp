// What is written over the picture: the clock, the scale bar and the legends.
#pragma once

#include <imgui.h>

#include "render/renderer.hpp"

namespace throng::ui {

/// For the frame that the renderer holds.
void draw_overlay(ImDrawList& draw, const Renderer& renderer, const Look& look, const Lens& lens, Vec2 corner);

/// The overlay in recordings. It has an ImGui context of its own, whose font suits the picture's size.
class FilmOverlay {
 public:
  FilmOverlay() = default;
  FilmOverlay(const FilmOverlay&) = delete;
  FilmOverlay& operator=(const FilmOverlay&) = delete;
  ~FilmOverlay() { close(); }

  /// Into the target that is bound.
  void draw(const Renderer& renderer, const Look& look, glm::ivec2 size);

 private:
  void close();

  ImGuiContext* context_ = nullptr;
  int height_ = 0;
};

/// 0.002 gives "2 mm".
std::string length_text(double metres);

}  // namespace throng::ui
