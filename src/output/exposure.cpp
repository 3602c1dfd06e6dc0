#include "output/exposure.hpp"

#include <cmath>

namespace throng {

void Exposure::add(Pixels pixels) {
  // A gamma of 2 is near enough, and costs only a root.
  const auto light_of = [](uint8_t value) { return static_cast<float>(value * value); };
  if (count_++ == 0) {
    first_ = std::move(pixels);
    return;
  }
  if (count_ == 2) {
    light_.resize(first_.size());
    std::ranges::transform(first_, light_.begin(), light_of);
  }
  std::ranges::transform(light_, pixels, light_.begin(),
                         [&](float sum, uint8_t value) { return sum + light_of(value); });
}

Pixels Exposure::develop() {
  if (count_ > 1) {
    std::ranges::transform(light_, first_.begin(), [&](float sum) {
      return static_cast<uint8_t>(std::lround(std::sqrt(sum / static_cast<float>(count_))));
    });
  }
  count_ = 0;
  return std::move(first_);
}

}  // namespace throng
