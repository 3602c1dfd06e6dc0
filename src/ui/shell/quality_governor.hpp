// Chooses the quality of the window's picture from how long pictures have taken.
#pragma once

#include "render/lit_view.hpp"

namespace throng::ui {

class QualityGovernor {
 public:
  /// `is_moving` is whether more pictures are about to follow.
  [[nodiscard]] Quality choose(bool is_moving, bool is_lit, glm::ivec2 size) const {
    constexpr double kWhileMoving = 0.045;  // s
    constexpr double kAtRest = 0.35;
    if (!is_lit) {
      return gl::is_software() ? Quality::medium : Quality::fine;
    }
    size_t level = kWork.size() - 1;
    while (level > 0 && seconds_ * kWork[level] * size.x * size.y > (is_moving ? kWhileMoving : kAtRest)) {
      --level;
    }
    return static_cast<Quality>(level);
  }

  /// Of a lit picture. The first ones also compile shaders, so a slow picture counts only if the next is slow
  /// too.
  void note(Quality quality, glm::ivec2 size, double seconds) {
    const double each = seconds / (kWork[static_cast<size_t>(quality)] * size.x * size.y);
    const double sure = std::min(each, std::exchange(last_, each));
    // Small changes are let pass, so that it does not flicker between two levels.
    seconds_ = sure > 1.3 * seconds_ || sure < 0.6 * seconds_ ? sure : seconds_;
  }

 private:
  /// For each quality, against a pixel of a coarse picture.
  static constexpr std::array kWork = {0.35, 1.0, 1.3, 4.0};

  double seconds_ = gl::is_software() ? 3e-7 : 1e-9;  ///< for such a pixel
  double last_ = seconds_;
};

}  // namespace throng::ui
