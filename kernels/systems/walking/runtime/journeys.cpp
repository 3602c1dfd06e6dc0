#include "kernels/systems/walking/runtime/journeys.hpp"

#include <fmt/ranges.h>

#include <numeric>

namespace throng {

namespace {

/// Where one leg of a walk leads, in words.
std::string destination_of(const Walk& walk, size_t leg) {
  return leg < walk.route.size()
             ? fmt::format("the waypoint \"{}\"", fmt::join(walk.route[leg].zones, "\" or \""))
             : "their goal";
}

/// How many are lost on one leg, by class of body.
struct Lost {
  std::span<const uint32_t> by_body;

  [[nodiscard]] uint32_t total() const { return std::reduce(by_body.begin(), by_body.end()); }

  /// Such as ` (profile "wheelchair")`. It is empty if it is nothing to do with their profiles.
  [[nodiscard]] std::string profiles(const std::vector<MixPart>& mix) const {
    const std::vector<BodyClass> classes = body_classes_of(mix, {});
    std::vector<std::string> names;
    for (const MixPart& part : mix) {
      if (by_body[body_of(part, classes) - 1] > 0) {
        names.push_back(part.name);
      }
    }
    const bool is_hindered = !mix.empty() && classes.back().avoids != 0;
    return names.empty() || (names.size() == mix.size() && !(is_hindered && classes.size() == 1))
               ? ""
               : fmt::format(" (profile \"{}\")", fmt::join(names, "\" or \""));
  }
};

}  // namespace

bool walkers_fit(const HostParticles& particles, const CompiledScene& scene, bool with_choices) {
  const std::span<const Walker> walkers = particles.column<Walker>("walker");
  for (size_t index = 0; index < walkers.size(); ++index) {
    const Walker walker = walkers[index];
    const CrowdRow& row = scene.rows[particles.positions()[index].tag.crowd()];
    if (walker.stage > 2 * (row.leg_count + row.other_goals) || (row.has_sent(walker) && walker.waiting())) {
      return false;
    }
    if (!row.has_way_for(walker)) {
      continue;
    }
    const Leg& leg = scene.routes.legs[row.first_leg + (std::max<uint32_t>(walker.stage, 1) - 1) / 2];
    const Choice choice = walker.choice();
    if (with_choices && choice.offset > 0 &&
        (choice.family >= leg.choice_count ||
         choice.offset >= scene.fields->family_size(scene.routes.choices[leg.first_choice + choice.family]))) {
      return false;
    }
  }
  return true;
}

std::vector<Distribution> waits_of(const CompiledScene& scene, uint32_t crowd) {
  const CrowdRow& row = scene.rows[crowd];
  std::vector<Distribution> waits = {row.walk.delay};
  std::ranges::transform(std::span(scene.routes.legs).subspan(row.first_leg, row.leg_count),
                         std::back_inserter(waits), &Leg::wait);
  return waits;
}

std::vector<uint32_t> crowds_to_reroute(const CompiledScene& earlier, const CompiledScene& scene,
                                        const std::vector<uint32_t>& matches) {
  if (earlier.scenario.floor() != scene.scenario.floor() ||
      earlier.scenario.relief() != scene.scenario.relief() ||
      earlier.ways.hindrances != scene.ways.hindrances ||
      earlier.fields->approach_hash != scene.fields->approach_hash) {
    return {kNone};
  }
  std::vector<uint32_t> crowds;
  for (size_t old = 0; old < matches.size(); ++old) {
    if (matches[old] != kNone &&
        earlier.routes.hash_for(earlier.rows[old]) != scene.routes.hash_for(scene.rows[matches[old]])) {
      crowds.push_back(matches[old]);
    }
  }
  return crowds;
}

std::vector<std::string> describe_lost(const CompiledScene& scene, const std::vector<uint32_t>& lost_people,
                                       const std::vector<uint32_t>& lost_spots, double time) {
  std::vector<std::string> warnings;
  const char* hope = scene.fields->shut_doors.empty() ? "" : ", as long as the doors stay as they are";
  const std::string when = time > 0 ? fmt::format(" from {:g} s on", time) : "";
  for (uint32_t index = 0; index < scene.rows.size(); ++index) {
    const Crowd& crowd = scene.scenario.settings().crowds[index];
    const CrowdRow& row = scene.rows[index];
    const bool is_past_schedule =
        !crowd.spawn.schedule.empty() && time > crowd.spawn.start + crowd.spawn.schedule.back().at.x;
    for (uint32_t leg = 0; leg < row.leg_count + row.other_goals; ++leg) {
      const size_t first = size_t{row.first_leg + leg} * Choice::kMostBodies;
      if (const Lost lost{std::span(lost_people).subspan(first, Choice::kMostBodies)}; lost.total() > 0) {
        warnings.push_back(
            fmt::format("{} of the crowd \"{}\"{} cannot reach {}{}: it is unreachable from where they stand{}",
                        lost.total(), crowd.name, lost.profiles(scene.mixes[index]),
                        destination_of(crowd.walk, leg), when, hope));
      }
      if (const Lost lost{std::span(lost_spots).subspan(first, Choice::kMostBodies)};
          lost.total() > 0 && !is_past_schedule) {
        warnings.push_back(
            fmt::format("{} of the crowd \"{}\"{} is unreachable{} from {} of the {} spots where it appears",
                        leg < crowd.walk.route.size() ? destination_of(crowd.walk, leg) : "the goal",
                        crowd.name, lost.profiles(scene.mixes[index]), when, std::ranges::max(lost.by_body),
                        std::ranges::find(scene.sources, index, &Source::crowd)->site_count));
      }
    }
  }
  return warnings;
}

std::vector<Jam> find_jams(const CompiledScene& scene, const HostParticles& all) {
  constexpr float kSpot = 5;  // m
  constexpr size_t kMostJams = 5;

  const Atlas atlas = scene.places->decks.view();
  std::map<std::tuple<uint32_t, int, int>, Jam> spots;
  for (uint32_t index = 0; index < all.count; ++index) {
    const Position& position = all.positions()[index];
    if (scene.rows[position.tag.crowd()].has_way_for(all.column<Walker>("walker")[index]) &&
        !position.tag.has(Tag::kDead)) {
      const glm::ivec2 spot(glm::floor(vector_of<2>(position) / kSpot));
      Jam& jam =
          spots[{scene.uses(feature::kLevels) ? atlas.deck_at(vector_of<2>(position)) : 0, spot.x, spot.y}];
      jam.at += glm::dvec2(vector_of<2>(position));
      ++jam.people;
    }
  }
  std::vector<Jam> jams;
  jams.reserve(spots.size());
  for (const auto& [spot, jam] : spots) {
    const auto [at, level] = scene.spot_of(jam.at / static_cast<double>(jam.people));
    jams.push_back({at, jam.people, level});
  }
  std::ranges::stable_sort(jams, std::greater(), &Jam::people);
  jams.resize(std::min(jams.size(), kMostJams));
  return jams;
}

}  // namespace throng
