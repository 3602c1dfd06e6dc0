// Motion blur: one frame as the mean of several pictures.
#pragma once

#include "output/png.hpp"

namespace throng {

class Exposure {
 public:
  void add(Pixels pixels);
  /// The mean of the light in those that were added since the last call.
  Pixels develop();

 private:
  Pixels first_;
  std::vector<float> light_;  ///< summed, once there is a second picture
  int count_ = 0;
};

}  // namespace throng
