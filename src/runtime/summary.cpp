#include "runtime/summary.hpp"

#include <algorithm>

namespace throng {
namespace {

template <class Figures>
const Figures& named(const std::vector<Figures>& list, const std::string& name) {
  return list.at(std::ranges::find(list, name, &Figures::name) - list.begin());
}

Json to_json(const BodyFigures& body) {
  return {{"vertices", body.vertices},
          {"springs", body.springs},
          {"broken", body.broken},
          {"released", body.released},
          {"tension", json_number(body.tension)}};
}

Json or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

Json to_json(const std::vector<LineFigures>& lines, const std::vector<AreaFigures>& areas) {
  Json json = Json::object();
  for (const LineFigures& line : lines) {
    json[line.name] = {{"count", line.count},
                       {"flow", or_null(line.flow)},
                       {"last_time", or_null(line.last)},
                       {"peak_flow", or_null(line.peak_flow)}};
  }
  for (const AreaFigures& area : areas) {
    json[area.name] = {{"density", or_null(area.density)},
                       {"speed", or_null(area.speed)},
                       {"peak_density", area.peak_density}};
  }
  return json;
}

Json to_json(const UnitFigures& unit) {
  Json given = Json::array();
  std::ranges::transform(unit.given, std::back_inserter(given), or_null);
  return {{"duty", choices(unit.duty)[static_cast<size_t>(unit.duty)]},
          {"centre", {unit.centre.x, unit.centre.y, unit.centre.z}},
          {"facing", {unit.facing.x, unit.facing.y}},
          {"arrived", unit.has_arrived},
          {"narrowed", unit.is_narrowed},
          {"arrows", unit.arrows},
          {"hits", unit.hits},
          {"orders_given", given}};
}

void add_people(const Summary& summary, Json& json) {
  for (const DeskFigures& service : summary.services) {
    json["services"][service.name] = to_json(service, true);
  }
  for (const DeskFigures& zone : summary.capacities) {
    json["zones"][zone.name].update(to_json(zone, false));
  }
  if (summary.egress) {
    json["egress"] = to_json(*summary.egress);
    json["egress"]["start"] = summary.egress_start;
  }
  for (const auto& [key, parts] :
       {std::pair("profiles", &summary.by_profile), {"storeys", &summary.by_storey}}) {
    for (const EgressFigures& part : *parts) {
      json[key][part.name] = to_json(part);
    }
  }
  if (summary.crowding) {
    json["crowding"] = to_json(*summary.crowding);
  }
  for (const CriterionFigures& criterion : summary.criteria) {
    json["criteria"][criterion.name] = to_json(criterion);
  }
}

}  // namespace

const char* name_of(Status status) {
  constexpr std::array<const char*, 4> kNames = {"finished", "emptied", "stalled", "failed"};
  return kNames[static_cast<size_t>(status)];
}

const CrowdFigures& Summary::crowd(const std::string& name) const { return named(crowds, name); }
const UnitFigures& Summary::unit(const std::string& name) const { return named(units, name); }
const BodyFigures& Summary::strand(const std::string& name) const { return named(strands, name); }
const BodyFigures& Summary::mesh(const std::string& name) const { return named(meshes, name); }
const PatternFigures& Summary::pattern(const std::string& name) const { return named(measures.patterns, name); }
const LineFigures& Summary::line(const std::string& name) const { return named(measures.lines, name); }
const LineFigures& Summary::zone(const std::string& name) const { return named(measures.zones, name); }
const LevelFigures& Summary::level(const std::string& name) const { return named(levels, name); }
const LineFigures& Summary::link(const std::string& name) const { return named(measures.links, name); }
const DeskFigures& Summary::service(const std::string& name) const { return named(services, name); }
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
               {"levels", Json::object()},
               {"links", to_json(summary.measures.links, {})},
               {"lifts", Json::object()},
               {"services", Json::object()},
               {"units", Json::object()},
               {"jams", Json::array()},
               {"peak_wall_load", nullptr},
               {"peak_wall_load_at", nullptr},
               {"strands", Json::object()},
               {"meshes", Json::object()},
               {"recordings", Json::object()},
               {"energy", nullptr},
               {"momentum", nullptr}};
  for (const CrowdFigures& crowd : summary.crowds) {
    json["crowds"][crowd.name] = {
        {"spawned", crowd.spawned},
        {"alive", crowd.alive},
        {"dead", crowd.dead},
        {"exited", crowd.exited},
        {"stuck", crowd.stuck},
        {"fleeing", crowd.fleeing},
        {"centroid", crowd.centroid ? Json{crowd.centroid->x, crowd.centroid->y, crowd.centroid->z} : Json()},
        {"peak_force", or_null(crowd.peak_force)},
        {"reached", or_null(crowd.reached)},
        {"removed", crowd.removed}};
    for (const OwnFigure& figure : crowd.own) {
      json["crowds"][crowd.name]["behaviours"][figure.behaviour][figure.key] = or_null(figure.mean);
    }
  }
  json["measures"] = to_json(summary.measures.lines, summary.measures.areas);
  json["zones"] = to_json(summary.measures.zones, {});
  add_people(summary, json);
  for (const UnitFigures& unit : summary.units) {
    json["units"][unit.name] = to_json(unit);
  }
  for (const LiftFigures& lift : summary.lifts) {
    json["lifts"][lift.name] = json["links"][lift.name];
    json["lifts"][lift.name].update(
        {{"trips", lift.trips}, {"aboard", lift.aboard}, {"height", json_number(lift.height)}});
    json["links"].erase(lift.name);
  }
  for (const LevelFigures& level : summary.levels) {
    json["levels"][level.name] = {{"elevation", level.elevation},
                                  {"area", level.area},
                                  {"people", level.people},
                                  {"cleared", or_null(level.cleared)}};
  }
  for (const RecordingFigures& recording : summary.recordings) {
    json["recordings"][recording.name] = {
        {"people", recording.people},
        {"measures", to_json(recording.measures.lines, recording.measures.areas)}};
  }
  for (const PatternFigures& pattern : summary.measures.patterns) {
    json["measures"][pattern.name] = {
        {"count", pattern.count}, {"flow", or_null(pattern.flow)}, {"matches", pattern.matches}};
  }
  for (const BodyFigures& strand : summary.strands) {
    json["strands"][strand.name] = to_json(strand);
    json["strands"][strand.name]["peak_tension"] = json_number(strand.peak_tension);
  }
  for (const BodyFigures& mesh : summary.meshes) {
    json["meshes"][mesh.name] = to_json(mesh);
    json["meshes"][mesh.name]["triangles"] = mesh.triangles;
    if (const auto& rigid = mesh.rigid) {
      const auto listed = [](const auto& vector) {
        return Json(std::vector(&vector.x, &vector.x + vector.length()));
      };
      json["meshes"][mesh.name]["rigid"] = {{"mass", rigid->mass},
                                            {"centre", listed(rigid->centre)},
                                            {"orientation", listed(rigid->orientation)},
                                            {"velocity", listed(rigid->velocity)},
                                            {"spin", listed(rigid->spin)}};
    }
  }
  if (const auto& energy = summary.energy) {
    json["energy"] = {{"kinetic", energy->kinetic},
                      {"potential", energy->potential},
                      {"total", energy->kinetic + energy->potential}};
    json["momentum"] = {energy->momentum.x, energy->momentum.y, energy->momentum.z};
  }
  if (summary.field_error) {
    json["field_error"] = *summary.field_error;
  }
  if (const auto& load = summary.wall_load) {
    json["peak_wall_load"] = std::round(load->peak);
    json["peak_wall_load_at"] = load->peak > 0 ? Json{load->at.x, load->at.y} : Json();
    if (load->peak > 0 && !load->level.empty()) {
      json["peak_wall_load_level"] = load->level;
    }
  }
  for (const Jam& jam : summary.jams) {
    json["jams"].push_back({{"at", {jam.at.x, jam.at.y}}, {"people", jam.people}});
    if (!jam.level.empty()) {
      json["jams"].back()["level"] = jam.level;
    }
  }
  return json;
}

}  // namespace throng
