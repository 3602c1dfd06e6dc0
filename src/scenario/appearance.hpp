// What a crowd is drawn as in the lit view.
#pragma once

#include <optional>

#include "kernels/core/posture.hpp"
#include "params/values.hpp"

namespace throng {

/// The names of a glTF file's clips.
struct ClipNames {
  std::string stand, walk, run, climb, sit, strike, shoot, fall;

  template <class Visitor>
  void declare(Visitor& v) {
    v(stand, {"stand", "Stand", "", {}, "By default a clip with idle or stand in its name."});
    v(walk, {"walk", "Walk", "", {}, "By default one with walk in its name. Its stride is measured."});
    v(run, {"run", "Run", "", {}, "By default one with run or jog in its name, or else the walk."});
    v(climb, {"climb", "Climb", "", {}, "On stairs. By default one with stair in its name, or else the walk."});
    v(sit, {"sit", "Sit", "", {}, "By default one with sit in its name."});
    v(strike, {"strike", "Strike", "", {}, "By default one with attack, strike or punch in its name."});
    v(shoot, {"shoot", "Shoot", "", {}, "By default one with shoot or bow in its name."});
    v(fall, {"fall", "Fall", "", {}, "It plays once. By default one with death, die or fall in its name."});
  }
};

struct Appearance {
  static constexpr const char* kShorthand = "kind";
  std::optional<FigureKind> kind;
  FileName file;
  std::optional<float> height;
  float tint = 0.7F;
  ClipNames clips;

  template <class Visitor>
  void declare(Visitor& v) {
    v(kind, {"kind", "Kind", "", {}, "By default it follows what the crowd does, and each person's profile."});
    v(file, {"file", "File", "", {}, "A rigged glTF figure (.gltf or .glb), in place of the built-in one."});
    v(height,
      {"height", "Height", "m", {1e-3, 1e3, 0.5, 3}, "The mean height. By default 1.75, or the file's own."});
    v(tint, {"tint", "Tint", "", {0, 1}, "How much of the crowd's colour the file's figure takes on."});
    v(clips, {"clips", "Clips", "", {}, "Which of the file's clips plays for each action."});
  }
};

}  // namespace throng
