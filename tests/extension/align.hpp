// An example of a new behaviour: particles take on the mean velocity of those around them.
#pragma once

#include "kernels/core/behaviour.hpp"

namespace throng {

struct AlignParams {
  static constexpr const char* kShorthand = "enabled";
  bool enabled = false;
  float range = 2;
  float rate = 1;

  template <class Visitor>
  void declare(Visitor& v) {
    v(enabled, {"enabled", "Align", "", {}, "Whether these particles follow their neighbours."});
    v(range, {"range", "Range", "m", {0, 100, 0, 10}, "How far a particle heeds others."});
    v(rate, {"rate", "Rate", "1/s", {0, 1000, 0, 10}, "How fast it takes on their velocity."});
  }
};

template <class Body>
class AlignLaw {
 public:
  THRONG_HD explicit AlignLaw(const Body& self) : self_(self) {}

  [[nodiscard]] THRONG_HD float range() const {
    return self_.uses(feature::kOther) && self_.crowd.align.enabled ? self_.crowd.align.range : 0;
  }

  THRONG_HD void meet(const Neighbour<Body::kDims>& other) {
    if (range() > 0 && other.distance < range()) {
      sum_ += other.velocity;
      ++count_;
    }
  }

  THRONG_HD void finish(Motion<Body::kDims>& motion) const {
    if (count_ > 0) {
      motion.force += (self_.mass() * self_.crowd.align.rate / static_cast<float>(count_)) * sum_;
    }
  }

 private:
  const Body& self_;
  typename Body::Vector sum_{0.0F};
  uint32_t count_ = 0;
};

struct AlignBehaviour {
  template <class Body>
  using Law = AlignLaw<Body>;
  AlignParams align;

  template <class Visitor>
  void declare(Visitor& v) {
    v(align, {"align", "Align", "", {}, "Following the neighbours."});
  }

  [[nodiscard]] Needs needs() const {
    // Two particles close the gap between their velocities from both sides.
    return align.enabled ? Needs{.features = feature::kOther, .range = align.range, .rate = 2 * align.rate}
                         : Needs{};
  }
};

}  // namespace throng
