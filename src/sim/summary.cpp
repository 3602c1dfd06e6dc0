#include "sim/summary.hpp"

#include <algorithm>

namespace throng {
namespace {

template <class Figures>
const Figures& named(const std::vector<Figures>& list, const std::string& name) {
  return list.at(std::ranges::find(list, name, &Figures::name) - list.begin());
}

Json or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

}  // namespace

const char* name_of(Status status) {
  constexpr std::array<const char*, 4> kNames = {"finished", "emptied", "stalled", "failed"};
  return kNames[static_cast<size_t>(status)];
}

const CrowdFigures& Summary::crowd(const std::string& name) const { return named(crowds, name); }
const LineFigures& Summary::line(const std::string& name) const { return named(measures.lines, name); }
const LineFigures& Summary::zone(const std::string& name) const { return named(measures.zones, name); }
const AreaFigures& Summary::area(const std::string& name) const { return named(measures.areas, name); }

Json to_json(const Summary& summary) {
  Json json = {{"status", name_of(summary.status)},
               {"steps", summary.steps},
               {"time", summary.time},
               {"warnings", summary.warnings},
               {"crowds", Json::object()},
               {"egress_time", or_null(summary.egress_time)},
               {"measures", Json::object()},
               {"zones", Json::object()},
               {"jams", Json::array()}};
  for (const CrowdFigures& crowd : summary.crowds) {
    json["crowds"][crowd.name] = {
        {"spawned", crowd.spawned},
        {"alive", crowd.alive},
        {"dead", crowd.dead},
        {"exited", crowd.exited},
        {"stuck", crowd.stuck},
        {"fleeing", crowd.fleeing},
        {"centroid", crowd.centroid ? Json{crowd.centroid->x, crowd.centroid->y, crowd.centroid->z} : Json()},
        {"peak_force", or_null(crowd.peak_force)}};
  }
  for (const auto& [key, list] :
       {std::pair{"measures", &summary.measures.lines}, {"zones", &summary.measures.zones}}) {
    for (const LineFigures& line : *list) {
      json[key][line.name] = {{"count", line.count}, {"flow", or_null(line.flow)}};
    }
  }
  for (const AreaFigures& area : summary.measures.areas) {
    json["measures"][area.name] = {{"density", or_null(area.density)},
                                   {"speed", or_null(area.speed)},
                                   {"peak_density", area.peak_density}};
  }
  for (const Jam& jam : summary.jams) {
    json["jams"].push_back({{"at", {jam.at.x, jam.at.y}}, {"people", jam.people}});
  }
  return json;
}

}  // namespace throng
