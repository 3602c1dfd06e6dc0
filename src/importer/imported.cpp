#include "importer/imported.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <list>

#include "importer/ways_out.hpp"

namespace throng {
namespace {

constexpr double kLeastRoom = 0.3;  // m²

Json zone_of(const Chain& ring, const Json& level) {
  Json corners = Json::array();
  for (const glm::dvec2 corner : std::span(ring).subspan(1)) {
    corners.push_back({tidy(std::round(1e3 * corner.x) / 1e3), tidy(std::round(1e3 * corner.y) / 1e3)});
  }
  return {{"level", level}, {"polygon", corners}};
}

Area area_of(const Json& place) { return combine(read_wkt(place["wkt"].get<std::string>()).areas); }

/// A zone has no holes. So a slit opens each one that holds floor on which nobody should start.
Area opened(const Area& area, const Area& floor) {
  Area slits;
  for (const Polygon& polygon : area) {
    for (const Chain& hole : std::span(polygon).subspan(1)) {
      if (const Extent extent = Extent::of(hole);
          size_of(overlap(combine({{hole}}), cropped(floor, extent.low, extent.high))) > 0.05) {
        const glm::dvec2 top = *std::ranges::max_element(hole, {}, [](glm::dvec2 point) { return point.y; });
        slits.push_back(rectangle(top - 0.01, {top.x + 0.01, Extent::of(polygon.front()).high.y + 1}));
      }
    }
  }
  return combine(area, slits);
}

}  // namespace

Imported::Imported(const ImportSource& source, const Json& draft, const fs::path& file,
                   std::optional<uint32_t> occupants)
    : notes(draft["notes"].get<std::vector<std::string>>()), layers(draft["layers"]), sources_(source.files) {
  document_ = {{"version", 1},
               {"name", (sources_.size() == 1 ? sources_.front() : file).stem().string()},
               {"duration", 3600},
               {"zones", Json::object()}};
  document_ = Json::parse(plain_json(document_));  // a file's name need not be UTF-8
  add_levels(draft, file);
  for (const Json& exit : draft["exits"]) {
    for (const Polygon& part : area_of(exit)) {
      exits.push_back(fmt::format("exit {}", exits.size() + 1));
      document_["zones"][exits.back()] = zone_of(part.front(), exit["level"]);
    }
  }
  check_links(file);
  add_rooms(draft, occupants);
  if (scenario->settings().levels.size() > 1) {
    document_["view"] = {{"storeys", "apart"}};
  }
  scenario.emplace(document_, file, plans_);
}

void Imported::add_levels(const Json& draft, const fs::path& file) {
  constexpr size_t kLongestInline = 400;  // characters; a landing needs no file
  for (const Json& level : draft["levels"]) {
    Json plan = {{"wkt", level["wkt"]}, {"coordinates", "metres"}};
    if (const auto text = level["wkt"].get<std::string>(); text.size() > kLongestInline) {
      const std::string name = fmt::format("{}.{}.wkt", file.stem().string(), plans_.size() + 1);
      plans_[name] = text;
      plan = {{"file", name}, {"coordinates", "metres"}};
    }
    document_["levels"][level["name"].get<std::string>()] = {{"elevation", level["elevation"]}, {"plan", plan}};
  }
  document_["links"] = draft["links"];
  document_["doors"] = draft["doors"];
}

/// Leaves out the links that Throng refuses, with the reason. The rooms that need them then have no way out.
void Imported::check_links(const fs::path& file) {
  while (!scenario) {
    try {
      scenario.emplace(document_, file, plans_);
    } catch (const InputError& error) {
      const Json links = document_["links"];
      for (const Problem& problem : error.problems()) {
        for (const auto& [name, link] : links.items()) {
          if ((problem.place + ".").starts_with("links." + name + ".") && document_["links"].erase(name) > 0) {
            notes.push_back(fmt::format("skipped \"{}\" near ({:.1f}, {:.1f}), which {}", name,
                                        link["from"]["line"][0][0].get<double>(),
                                        link["from"]["line"][0][1].get<double>(), problem.cause));
          }
        }
      }
      if (links.size() == document_["links"].size()) {
        throw InputError(sources_.front().string(), error.problems());
      }
    }
  }
}

void Imported::add_rooms(const Json& draft, std::optional<uint32_t> occupants) {
  const std::vector<Area> reached = floors_with_a_way_out(*scenario, exits);
  std::vector<Area> filled(reached.size());
  std::vector<std::string> starts;
  const auto add_zone = [&](const std::string& stem, const Polygon& part, const Json& level) {
    std::string name = stem;
    for (int number = 2; document_["zones"].contains(name); ++number) {
      name = fmt::format("{}, part {}", stem, number);
    }
    document_["zones"][name] = zone_of(part.front(), level);
    return name;
  };
  for (const Json& room : draft["rooms"]) {
    const auto name = room["name"].get<std::string>();
    const size_t level = scenario->settings().levels.index_of(room["level"].get<std::string>());
    const Area& floor = scenario->building()->decks[level].floor;
    const Area drawn = area_of(room);
    if (drawn.empty()) {
      continue;
    }
    const Extent extent = Extent::of(drawn).widened(0.1);
    const Area own = overlap(drawn, cropped(floor, extent.low, extent.high));
    if (size_of(own) < kLeastRoom) {
      continue;
    }
    rooms.push_back(name);
    Area open = opened(simplified(overlap(own, cropped(reached[level], extent.low, extent.high)), 0.02), floor);
    std::erase_if(open, [](const Polygon& part) { return size_of({part}) < kLeastRoom; });
    if (size_of(open) < 0.2 * size_of(own)) {
      shut_in.push_back(name);
      add_zone(name, *std::ranges::max_element(own, {}, [](const Polygon& part) { return size_of({part}); }),
               room["level"]);
      continue;
    }
    if (size_of(own) - size_of(open) > std::max(2.0, 0.1 * size_of(own))) {
      notes.push_back(fmt::format("{:.0f} m² of \"{}\" have no way out, and are left empty",
                                  size_of(own) - size_of(open), name));
    }
    for (const Polygon& part : open) {
      starts.push_back(add_zone(name, part, room["level"]));
      filled[level].push_back(part);
    }
  }

  // Whoever gets only the scenario or its report must learn that too.
  if (const size_t named = std::min<size_t>(shut_in.size(), 20); named > 0) {
    document_["description"] =
        fmt::format("The import found no way out of these rooms, and left them empty: {}{}.",
                    fmt::join(std::span(shut_in).first(named), "; "),
                    named < shut_in.size() ? fmt::format("; and {} more", shut_in.size() - named) : "");
  }
  if (starts.empty()) {
    notes.emplace_back(exits.empty() ? "found no exit, so nobody is placed: draw one, and add a crowd"
                                     : "no room has a way out, so nobody is placed");
    return;
  }
  if (!occupants) {
    double area = 0;
    std::ranges::for_each(filled, [&](const Area& parts) { area += size_of(combine(parts)); });
    occupants = static_cast<uint32_t>(std::ceil(area / 10));
    notes.push_back(
        fmt::format("placed {} people, one for each 10 m²; --occupants sets their number", *occupants));
  }
  document_["crowds"] = Json::array({{{"name", "occupants"},
                                      {"count", *occupants},
                                      {"spawn", {{"zones", starts}}},
                                      {"walk", {{"goal", exits}}}}});
}

std::vector<fs::path> Imported::files() const {
  std::vector<fs::path> all = {scenario->file()};
  std::ranges::for_each(plans_,
                        [&](const auto& plan) { all.push_back(scenario->assets().path_of(plan.first)); });
  return all;
}

void Imported::save() const {
  for (const fs::path& file : files()) {
    if (std::ranges::any_of(sources_, [&](const fs::path& source) { return is_same_file(source, file); })) {
      throw InputError(file.string(), "", "is being imported, and will not be overwritten");
    }
  }
  std::list<AtomicFile> drafts;
  for (const auto& [name, text] : plans_) {
    drafts.emplace_back(scenario->assets().path_of(name)).write(text);
  }
  drafts.emplace_back(scenario->file()).write(format_json(document_) + "\n");
  std::ranges::for_each(drafts, &AtomicFile::commit);
}

Json Imported::describe() const {
  const Settings& settings = scenario->settings();
  Json levels = Json::object();
  for (const DeckPlan& deck : std::span(scenario->building()->decks).first(settings.levels.size())) {
    levels[deck.name] = {{"elevation", deck.elevation}, {"area", tidy(deck.area, 6)}};
  }
  return {{"scenario", scenario->file().string()},
          {"levels", levels},
          {"links", settings.links.names()},
          {"doors", settings.doors.size()},
          {"exits", exits},
          {"rooms", rooms},
          {"no_way_out", shut_in},
          {"occupants", settings.crowd_basics().empty() ? 0 : settings.crowd_basics()[0].count.value_or(0)},
          {"layers", layers},
          {"notes", notes}};
}

}  // namespace throng
