#include "kernels/systems/agenda/compile/roster.hpp"

#include "kernels/systems/walking/field_recipe.hpp"
#include "scenario/crowd.hpp"

namespace throng {
namespace {

/// In m. It is rounded down, so that similar bodies share fields.
float least_gap_for(float radius, bool turns_sideways) {
  constexpr float kRounding = 0.02F;  // m
  constexpr float kDepth = 0.32F;     // m; nobody is thinner
  const float width = 2 * radius;
  return std::floor(std::max((turns_sideways ? kSideways : 1) * width, kDepth) / kRounding + 0.01F) * kRounding;
}

BodyClass class_of(const MixPart& part) {
  BodyClass body{0, least_gap_for(part.radius.max, part.turns_sideways)};
  std::ranges::for_each(part.avoids,
                        [&](Steps steps) { body.avoids |= steps == Steps::stairs ? kStairs : kEscalator; });
  return body;
}

/// Deals out turns by Webster's method of apportionment.
class Apportionment {
 public:
  void add(double share) { kinds_.push_back({share, 0}); }

  size_t next() {
    const auto due =
        std::ranges::max_element(kinds_, {}, [](const Kind& kind) { return kind.share / (kind.given + 0.5); });
    ++due->given;
    return due - kinds_.begin();
  }

 private:
  struct Kind {
    double share;
    double given;
  };
  std::vector<Kind> kinds_;
};

}  // namespace

bool needs_agenda(const Settings& settings) {
  const auto has_plans = [](const Crowd& crowd) {
    const Walk& walk = crowd.walk;
    return walk.enabled && (!crowd.mix.empty() || !crowd.groups.empty() || walk.premovement.max > 0 ||
                            walk.has_leanings() || std::ranges::any_of(walk.route, [](const Destination& stop) {
                              return stop.chance < 1 || stop.until;
                            }));
  };
  const auto is_venue = [](const auto& zone) {
    return zone.second.capacity || zone.second.smoke || zone.second.stage;
  };
  return settings.anyone_walks() &&
         (!settings.services.empty() || settings.has_alarm() ||
          std::ranges::any_of(settings.crowds, has_plans) || std::ranges::any_of(settings.zones, is_venue));
}

std::vector<BodyClass> body_classes_of(const std::vector<MixPart>& mix, const Distribution& radius) {
  std::vector<BodyClass> classes;
  if (mix.empty()) {
    constexpr float kRange = 0.0625F;  // m of radius
    const float ranges = bounded(std::ceil((radius.max - radius.min) / kRange), 1, Choice::kMostSizes);
    for (int range = 1; range <= static_cast<int>(ranges); ++range) {
      classes.push_back(
          {0, least_gap_for(glm::mix(radius.min, radius.max, static_cast<float>(range) / ranges), true)});
    }
    return classes;
  }
  std::ranges::transform(mix, std::back_inserter(classes), class_of);
  std::ranges::sort(classes);
  classes.erase(std::unique(classes.begin(), classes.end()), classes.end());
  return classes;
}

uint8_t body_of(const MixPart& part, const std::vector<BodyClass>& classes) {
  return static_cast<uint8_t>(1 + std::ranges::find(classes, class_of(part)) - classes.begin());
}

std::vector<Member> roster_of(const Crowd& crowd, const std::vector<MixPart>& mix) {
  constexpr size_t kLongest = 1U << 17U;
  if (!crowd.walk.enabled || (mix.empty() && crowd.groups.empty())) {
    return {};
  }
  const std::vector<BodyClass> classes = body_classes_of(mix, crowd.radius);
  Apportionment profiles;
  Apportionment groups;
  std::vector<uint8_t> bodies;
  for (const MixPart& part : mix) {
    profiles.add(part.share);
    bodies.push_back(body_of(part, classes));
  }
  for (const auto& [size, share] : crowd.groups) {
    groups.add(static_cast<double>(share) / group_size_of(size));
  }
  std::vector<Member> roster;
  while (roster.size() < std::clamp<size_t>(crowd.size(), 1, kLongest)) {
    const auto size =
        static_cast<uint8_t>(crowd.groups.empty() ? 1 : group_size_of(crowd.groups[groups.next()].first));
    uint8_t body = mix.empty() && size > 1 ? static_cast<uint8_t>(classes.size()) : 0;
    for (uint8_t rank = 0; rank < size; ++rank) {
      const size_t profile = mix.empty() ? 0 : profiles.next();
      body = mix.empty() ? body : std::max(body, bodies[profile]);
      roster.push_back({static_cast<uint8_t>(profile), 0, rank, size});
    }
    std::ranges::for_each(std::span(roster).last(size), [&](Member& member) { member.body = body; });
  }
  return roster;
}

}  // namespace throng
