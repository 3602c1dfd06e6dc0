// The built-in profiles, and what a crowd's `mix` and `groups` come to.
#pragma once

#include "scenario/settings.hpp"

namespace throng {

inline constexpr size_t kMostProfiles = 64;  ///< in one crowd
inline constexpr uint32_t kLargestGroup = 12;

/// One profile of a crowd, with the crowd's own values filled in.
struct MixPart {
  std::string name;
  double share = 1;
  Distribution speed;
  Distribution radius;
  std::optional<float> speed_up = {};
  std::optional<float> speed_down = {};
  std::optional<float> speed_on_ramps = {};
  std::vector<Steps> avoids = {};
  bool turns_sideways = true;
  float lift_area = 0;  ///< m²
};

const Named<Profile>& built_in_profiles();
/// All that a `mix` can name: the built-in profiles, the populations and the scenario's own.
std::vector<std::string> profile_names(const Settings& settings);

/// With the populations written out, and shares that add up to exactly 1. It is empty for a crowd without one,
/// or that does not walk.
std::vector<MixPart> mix_of(const Settings& settings, const Crowd& crowd);
std::vector<MixPart> mix_of(const Settings& settings, size_t crowd);

bool anyone_avoids_steps(const Settings& settings);

/// The least, the most and the mean of a trait over a mix, or `own` without one.
Distribution span_of(const std::vector<MixPart>& mix, Distribution MixPart::* trait, const Distribution& own);

/// A key of `groups` as a size, or 0 if it is none.
uint32_t group_size_of(const std::string& key);

}  // namespace throng
