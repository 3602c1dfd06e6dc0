// Random choices for the tests that make scenes up.
#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

#include "base/json.hpp"

namespace throng::test {

/// How many scenarios a test makes up, or a multiple of it.
inline uint32_t seeds_to_try() {
  const char* asked = std::getenv("THRONG_SEEDS");
  return asked != nullptr ? static_cast<uint32_t>(std::stoul(asked)) : 25;
}

class Dice {
 public:
  explicit Dice(uint32_t seed) : random_(seed) {}

  int below(size_t limit) { return static_cast<int>(random_() % limit); }
  bool chance(double share) { return between(0, 1) < share; }
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(random_()) / 0x1p32;
  }
  double spread(double low, double high) { return low * std::pow(high / low, between(0, 1)); }
  Json pick(const Json& choices) { return choices[below(choices.size())]; }

 private:
  std::mt19937 random_;
};

}  // namespace throng::test
