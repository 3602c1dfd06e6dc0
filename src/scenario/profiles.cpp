#include "scenario/profiles.hpp"

#include <fmt/format.h>

#include <charconv>

#include "scenario/crowd.hpp"

namespace throng {
namespace {

using Shares = std::vector<std::pair<std::string, double>>;

/// The profiles that need no scenario, and the populations that are made of them. docs/people.md has the
/// sources.
struct Library {
  Library() {
    add("adult", {});
    add("elderly", on_foot(0.56F, 1.4F, 0.635F * kOverTheGround, 0.5F * kOverTheGround));
    add("child", {.speed = Distribution::uniform(0.9F, 1.3F), .radius = Distribution::uniform(0.12F, 0.15F)});
    add("impaired", on_foot(0.46F, 0.76F, 0.42F, 0.32F));
    add("wheelchair", {.speed = Distribution::constant(0.8F),
                       .radius = Distribution::constant(0.38F),
                       .speed_on_ramps = 0.4F,
                       .avoids = std::vector{Steps::stairs, Steps::escalators},
                       .turns_sideways = false,
                       .lift_area = 1.25F});
    add("luggage", {.speed = Distribution::uniform(0.9F, 1.5F),
                    .radius = Distribution::uniform(0.24F, 0.28F),
                    .lift_area = 0.4F});

    add_imo("women-under-30", 7, {0.93F, 1.55F}, 0.75F, 0.63F);
    add_imo("women-30-to-50", 7, {0.71F, 1.19F}, 0.65F, 0.59F);
    add_imo("women-over-50", 16, {0.56F, 0.94F}, 0.6F, 0.49F);
    add_imo("women-impaired-1", 10, {0.43F, 0.71F}, 0.45F, 0.37F);
    add_imo("women-impaired-2", 10, {0.37F, 0.61F}, 0.39F, 0.31F);
    add_imo("men-under-30", 7, {1.11F, 1.85F}, 1.01F, 0.67F);
    add_imo("men-30-to-50", 7, {0.97F, 1.62F}, 0.855F, 0.63F);
    add_imo("men-over-50", 16, {0.84F, 1.4F}, 0.67F, 0.51F);
    add_imo("men-impaired-1", 10, {0.64F, 1.06F}, 0.51F, 0.39F);
    add_imo("men-impaired-2", 10, {0.55F, 0.91F}, 0.44F, 0.33F);

    // Ages are normal, with a mean of 50 and a deviation of 20, and cut to 10 to 85.
    add_rimea("under-30", 0.145, 1.58F, 0.76F, 0.55F);
    add_rimea("30-to-50", 0.364, 1.475F, 0.65F, 0.5F);
    add_rimea("over-50", 0.491, 1.17F, 0.55F, 0.42F);
  }

  Named<Profile> profiles;
  std::map<std::string, Shares> populations;

 private:
  /// IMO's speeds are along the slope. This is the cosine of an ordinary stair's 31°.
  static constexpr float kOverTheGround = 0.857F;

  static Profile on_foot(float slowest, float fastest, float down, float up) {
    return {.speed = Distribution::uniform(slowest, fastest), .speed_up = up, .speed_down = down};
  }

  void add(const std::string& name, Profile profile) {
    std::vector all(profiles.begin(), profiles.end());
    all.emplace_back(name, std::move(profile));
    profiles = Named<Profile>(std::move(all));
  }
  void add_imo(const std::string& group, double percent, Vec2 flat, float down, float up) {
    add("imo-" + group, on_foot(flat.x, flat.y, down * kOverTheGround, up * kOverTheGround));
    populations["imo"].emplace_back("imo-" + group, percent / 100);
  }
  void add_rimea(const std::string& group, double share, float flat, float down, float up) {
    add("rimea-" + group, on_foot(flat - 0.3F, flat + 0.3F, down, up));
    populations["rimea"].emplace_back("rimea-" + group, share);
  }
};

const Library& library() {
  static const Library built_in;
  return built_in;
}

void overlay(const Profile& profile, MixPart& part) {
  // Speeds on stairs keep their proportion to a new speed on the flat.
  const float scale = profile.speed && part.speed.mean > 0 ? profile.speed->mean / part.speed.mean : 1;
  const auto take = [&](std::optional<float> given, std::optional<float>& held) {
    held = given || !held ? given : *held * scale;
  };
  take(profile.speed_up, part.speed_up);
  take(profile.speed_down, part.speed_down);
  take(profile.speed_on_ramps, part.speed_on_ramps);
  part.speed = profile.speed.value_or(part.speed);
  part.radius = profile.radius.value_or(part.radius);
  part.avoids = profile.avoids.value_or(part.avoids);
  part.turns_sideways = profile.turns_sideways.value_or(part.turns_sideways);
  part.lift_area = profile.lift_area.value_or(part.lift_area);
}

}  // namespace

const Named<Profile>& built_in_profiles() { return library().profiles; }

std::vector<std::string> profile_names(const Settings& settings) {
  std::vector<std::string> names = settings.profiles.names();
  for (const auto& [name, parts] : library().populations) {
    names.push_back(name);
  }
  std::ranges::copy_if(built_in_profiles().names(), std::back_inserter(names),
                       [&](const std::string& name) { return !settings.profiles.has(name); });
  return names;
}

std::vector<MixPart> mix_of(const Settings& settings, const Crowd& crowd) {
  std::vector<MixPart> mix;
  double total = 0;
  const auto add = [&](const std::string& name, double share) {
    total += share;
    if (const auto known = std::ranges::find(mix, name, &MixPart::name); known != mix.end()) {
      known->share += share;
      return;
    }
    MixPart& part = mix.emplace_back(
        MixPart{.name = name, .share = share, .speed = crowd.walk.speed, .radius = crowd.radius});
    const Profile own = settings.profiles.has(name) ? settings.profiles(name) : Profile();
    if (const std::string& base = own.like.empty() ? name : own.like; built_in_profiles().has(base)) {
      overlay(built_in_profiles()(base), part);
    }
    overlay(own, part);
  };
  for (const auto& [name, share] : crowd.walk.enabled ? crowd.mix : Named<float>()) {
    const bool is_population = library().populations.contains(name) && !settings.profiles.has(name);
    for (const auto& [profile, part] : is_population ? library().populations.at(name) : Shares{{name, 1}}) {
      if (share > 0) {
        add(profile, share * part);
      }
    }
  }
  std::ranges::for_each(mix, [&](MixPart& part) { part.share /= total; });
  return mix;
}

std::vector<MixPart> mix_of(const Settings& settings, size_t crowd) {
  return mix_of(settings, settings.crowds[crowd]);
}

bool anyone_avoids_steps(const Settings& settings) {
  return std::ranges::any_of(settings.crowds, [&](const Crowd& crowd) {
    return !crowd.mix.empty() && std::ranges::any_of(mix_of(settings, crowd),
                                                     [](const MixPart& part) { return !part.avoids.empty(); });
  });
}

Distribution span_of(const std::vector<MixPart>& mix, Distribution MixPart::* trait, const Distribution& own) {
  if (mix.empty()) {
    return own;
  }
  Distribution span{kFar, 0, 0, 0};
  for (const MixPart& part : mix) {
    span.min = std::min(span.min, (part.*trait).min);
    span.max = std::max(span.max, (part.*trait).max);
    span.mean += static_cast<float>(part.share) * (part.*trait).mean;
  }
  return span;
}

uint32_t group_size_of(const std::string& key) {
  uint32_t size = 0;
  std::from_chars(key.data(), key.data() + key.size(), size);
  return size <= kLargestGroup && std::to_string(size) == key ? size : 0;
}

}  // namespace throng
