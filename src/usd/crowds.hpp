// All particles as one PointInstancer. Each pose that a figure takes is a prototype of its own, which any
// program can show without knowing of skeletons.
#pragma once

#include "sim/frame.hpp"
#include "usd/shapes.hpp"

namespace throng::usd {

/// The arrays of a PointInstancer at one time.
struct Instances {
  /// `reach` is how far the largest prototype extends, at a scale of 1.
  void write(Layer& layer, const std::string& prim, double time, float reach) const;

  std::vector<int64_t> ids;
  std::vector<int> prototypes;
  std::vector<Vec3> positions;
  std::vector<glm::vec4> orientations;  ///< the real part last
  std::vector<Vec3> scales;
};

class CrowdWriter {
 public:
  CrowdWriter(Layer& layer, ShapeWriter& shapes);

  /// `frame` has been captured with postures and by way of the host. `speed` is the scene's seconds to one of
  /// film.
  void add(const Frame& frame, const std::vector<Particle>& living, double time, float speed);
  void finish();

 private:
  struct Pose {
    uint32_t color;  ///< the crowd's
    const Rig* rig;
    FigureKind kind;
    uint32_t outfit = 0;
    Action action = Action::none;
    uint32_t pace = 0;
    uint32_t moment = 0;

    auto operator<=>(const Pose&) const = default;
  };

  static Pose pose_of(Pose pose, const Posture& posture, uint32_t id);
  int prototype_of(const Pose& pose, float tint);

  Layer& layer_;
  ShapeWriter& shapes_;
  std::map<Pose, int> known_;
  std::vector<std::string> prototypes_;
  std::set<std::shared_ptr<const Rig>> rigs_;  ///< kept, since poses and materials go by their addresses
};

}  // namespace throng::usd
