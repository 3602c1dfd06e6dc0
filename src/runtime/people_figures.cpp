#include "runtime/people_figures.hpp"

#include <cmath>

namespace throng {
namespace {

/// To a hundredth, which is finer than any of them is sampled.
Json rounded(std::optional<double> value) { return value ? Json(std::round(*value * 100) / 100) : Json(); }

Json levels_to_json(const ServiceLevels& levels) {
  Json json;
  for (size_t level = 0; level < levels.area.size(); ++level) {
    json[std::string(1, static_cast<char>('A' + level))] = {{"area", rounded(levels.area[level])},
                                                            {"people_time", rounded(levels.time[level])}};
  }
  return json;
}

}  // namespace

std::optional<double> DeskFigures::wait_of(double share, uint32_t others) const {
  uint64_t total = others;
  std::ranges::for_each(waits, [&](const auto& bin) { total += bin.second; });
  double rank = std::ceil(share * static_cast<double>(total) - 1e-9);
  for (const auto& [wait, people] : waits) {
    rank -= people;
    if (rank <= 0) {
      return &wait == &waits.back().first ? max_wait : wait;
    }
  }
  return others > 0 ? std::optional(longest_wait) : std::nullopt;
}

Json to_json(const DeskFigures& desk, bool is_service) {
  Json json = {{is_service ? "served" : "admitted", desk.served},
               {"mean_wait", rounded(desk.mean_wait)},
               {"p95_wait", rounded(desk.wait_of(0.95))},
               {"max_wait", desk.mean_wait ? rounded(desk.max_wait) : Json()},
               {"longest_wait", rounded(desk.longest_wait)},
               {is_service ? "unserved" : "turned_away", desk.unserved},
               {"waiting", desk.waiting},
               {"most_waiting", desk.most_waiting}};
  if (is_service) {
    json["busy"] = std::round(desk.busy * 1e4) / 1e4;
  } else {
    json["most_inside"] = desk.most_inside;
  }
  return json;
}

Json to_json(const EgressFigures& egress) {
  return {{"people", egress.people},
          {"out", egress.out},
          {"time", rounded(egress.time)},
          {"p95_time", rounded(egress.time_95)},
          {"p99_time", rounded(egress.time_99)},
          {"before_alarm_time", rounded(egress.before_alarm)},
          {"premovement_time", rounded(egress.premovement)},
          {"walking_time", rounded(egress.walking)},
          {"queueing_time", rounded(egress.queueing)},
          {"staying_time", rounded(egress.staying)},
          {"max_queueing_time", rounded(egress.max_queueing)}};
}

Json to_json(const CrowdingFigures& crowding) {
  Json places = Json::array();
  for (const CrowdedPlace& place : crowding.places) {
    places.push_back({{"at", {rounded(place.at.x), rounded(place.at.y)}},
                      {"level", place.level},
                      {"peak_density", rounded(place.peak_density)},
                      {"crowded_time", rounded(place.crowded_time)}});
  }
  return {{"density", rounded(crowding.density)},           {"peak_density", rounded(crowding.peak_density)},
          {"crowded_time", rounded(crowding.crowded_time)}, {"places", places},
          {"walkway", levels_to_json(crowding.walkway)},    {"stairs", levels_to_json(crowding.stairs)},
          {"queue", levels_to_json(crowding.queue)}};
}

Json to_json(const CriterionFigures& criterion) {
  return {{"limit", criterion.limit},
          {"unit", criterion.unit},
          {"value", rounded(criterion.value)},
          {"margin", criterion.value ? rounded(criterion.limit - *criterion.value) : Json()},
          {"pass", criterion.passes ? Json(*criterion.passes) : Json()}};
}

}  // namespace throng
