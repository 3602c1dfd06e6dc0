// The chapters with plans and maps.
#include <fmt/format.h>

#include "render/color_scale.hpp"
#include "study/chart.hpp"
#include "study/plan_picture.hpp"
#include "study/report.hpp"

namespace throng::study {
namespace {

Raster difference(const Raster& minuend, const Raster& subtrahend) {
  Raster result = minuend;
  for (int cell = 0; cell < std::ssize(result.values); ++cell) {
    result.values[cell] -= subtrahend.at(
        result.origin + (glm::dvec2(cell % result.size.x, cell / result.size.x) + 0.5) * result.cell);
  }
  return result;
}

double round_top(const Raster& map, double least) {
  double top = least;
  std::ranges::for_each(map.values, [&](float value) { top = std::max<double>(top, std::abs(value)); });
  const double unit = round_down_nicely(static_cast<float>(top / 5));
  return std::ceil(top / unit - 1e-6) * unit;
}

void add_map(Report& report, const std::string& title, Raster Outcome::* member, MapScale scale,
             const char* method) {
  const std::span<const Outcome> pictured = report.pictured();
  const double least_change = scale.top / 6;
  const auto is_blank = [&](const Outcome& outcome) {
    return std::ranges::none_of((outcome.*member).values, [](float value) { return value > 0; });
  };
  if (std::ranges::all_of(pictured, is_blank)) {
    return;
  }
  std::ranges::for_each(pictured,
                        [&](const Outcome& outcome) { scale.top = round_top(outcome.*member, scale.top); });
  Pictures pictures;
  Pictures differences;
  for (const Outcome& outcome : pictured) {
    if ((outcome.*member).values.empty()) {
      continue;
    }
    pictures.emplace_back(
        map_picture(outcome.one->scenario, outcome.*member, scale),
        fmt::format("{}: up to {:.{}f} {}", report.title_of(outcome),
                    std::ranges::max((outcome.*member).values), scale.top < 10 ? 1 : 0, scale.unit));
    const Outcome& first = *std::ranges::find_if(
        pictured, [&](const Outcome& other) { return other.one->group == outcome.one->group; });
    if (&first != &outcome && !(first.*member).values.empty()) {
      const Raster change = difference(outcome.*member, first.*member);
      differences.emplace_back(
          map_picture(outcome.one->scenario, change,
                      {MapScale::Kind::difference, round_top(change, least_change), scale.unit}),
          fmt::format("“{}” minus “{}”{}{}", outcome.one->name, first.one->name,
                      outcome.one->group.empty() ? "" : ", ", outcome.one->group));
    }
  }
  report.page.heading(title);
  report.page.figures(pictures);
  report.page.paragraph(
      fmt::format("{}{}", method, report.has_seeds() ? " Each map is the mean of the completed runs." : ""),
      "note");
  if (!differences.empty()) {
    report.page.heading("Difference between variants", 3);
    report.page.figures(differences);
    report.page.paragraph("Where it is less, the map is striped.", "note");
  }
}

/// 1/m², above which a place counts as crowded.
double crowded_density(const Report& report) {
  for (const Outcome& outcome : report.outcomes) {
    if (const std::optional<Spread> density = outcome.spread("crowding.density")) {
      return density->mean;
    }
  }
  return 0;
}

void add_levels_of(Table& table, const Outcome& outcome, const char* scale, const char* name) {
  const auto figure = [&](char level, const char* key) {
    return fmt::format("crowding.{}.{}.{}", scale, level, key);
  };
  double total = 0;
  for (char level = 'A'; level <= 'F'; ++level) {
    total += mean_of(outcome, figure(level, "people_time"), 0).value.value_or(0);
  }
  if (total == 0) {
    return;
  }
  std::vector<Cell> area = {outcome.label(), name, "area, m²"};
  std::vector<Cell> time = {outcome.label(), name, "people's time, %"};
  for (char level = 'A'; level <= 'F'; ++level) {
    area.push_back(mean_of(outcome, figure(level, "area"), 0));
    time.push_back(
        Cell::of(100 * mean_of(outcome, figure(level, "people_time"), 0).value.value_or(0) / total, 1));
  }
  table.add(area);
  table.add(time);
}

Markup course_picture(const Record& record, size_t place, double density) {
  Chart chart("Time, s", "People per m²");
  Chart::Points course;
  for (const float peak : record.courses[place]) {
    course.emplace_back(record.course_interval * (static_cast<double>(course.size()) + 0.5), peak);
  }
  chart.add(Chart::Style::dashed, {{0, density}, {course.back().x, density}}, 6);
  chart.add(Chart::Style::line, course, 0);
  return chart.draw();
}

/// The nearest exit, door, service or stop, in words.
std::string landmark_of(const Scenario& scenario, const Pin& pin) {
  constexpr double kNear = 15;  // m
  std::string nearest;
  double least = kNear;
  const auto consider = [&](const std::string& name, const std::string& level, const Area& area, bool is_zone) {
    const bool is_here = !scenario.building() || scenario.building()->decks_of(level).front().name == pin.level;
    const Extent extent = Extent::of(area);
    // What is small says more about a place than a zone that it lies in.
    const double gap =
        (is_zone ? gap_to(area, pin.at) : glm::distance(pin.at, glm::clamp(pin.at, extent.low, extent.high))) +
        std::min(0.1 * glm::distance(extent.low, extent.high), kNear / 2);
    if (is_here && gap < least) {
      least = gap;
      nearest = name;
    }
  };
  const auto area_of = [&](const std::vector<Point>& points, const std::string& level) {
    Chain line;
    std::ranges::for_each(
        points, [&](const Point& point) { line.emplace_back(scenario.floor_of(level).locate(point)); });
    return Area{{line}};
  };
  const Settings& settings = scenario.settings();
  std::ranges::for_each(settings.zones, [&](const auto& zone) {
    consider(zone.first, zone.second.level, scenario.footprint(zone.second), true);
  });
  for (const auto& [name, door] : settings.doors) {
    consider(name, door.level, area_of(door.line, door.level), false);
  }
  for (const auto& [name, service] : settings.services) {
    consider(name, service.level, area_of(service.queue, service.level), false);
  }
  const std::string on = pin.level.empty() ? "" : "on “" + pin.level + "”";
  return nearest.empty() ? on : fmt::format("at “{}”{}{}", nearest, on.empty() ? "" : " ", on);
}

/// Those of a case's worst run.
std::vector<Pin> pins_of(const Outcome& outcome) {
  std::vector<Pin> pins;
  if (!outcome.worst_density.values.empty() &&
      outcome.runs[outcome.worst_run].record.figures.contains("crowding")) {
    for (const Json& place : outcome.runs[outcome.worst_run].record.figures["crowding"]["places"]) {
      pins.push_back(
          {{place["at"][0].get<double>(), place["at"][1].get<double>()}, place["level"], pins.size() + 1});
    }
  }
  return pins;
}

}  // namespace

void add_plans(Report& report) {
  Pictures pictures;
  for (const Outcome& outcome : report.pictured()) {
    const Markup plan = plan_picture(outcome.one->scenario);
    const auto same =
        std::ranges::find_if(pictures, [&](const auto& picture) { return picture.first.html == plan.html; });
    if (same == pictures.end()) {
      pictures.emplace_back(plan, report.title_of(outcome));
    } else {
      same->second += "; " + report.title_of(outcome);
    }
  }
  report.page.page_break();
  report.page.heading("Plan");
  report.page.figures(pictures);
  report.page.paragraph(
      "As at the start, and to the scale of its bar. Pale, without an outline: where crowds start. Outlined: "
      "zones. Thick and broken: shut doors. Lines that end at dots: queues and their servers. Dashed: "
      "measures. Dotted: smoke. A black bar: a stage.",
      "note");
  report.page.paragraph(
      report.outcomes.size() > report.pictured().size()
          ? fmt::format("Plans, curves and maps show the first {} cases. The results table has them all.",
                        Report::kMostPictured)
          : "",
      "note");
}

void add_service_levels(Report& report) {
  Table table{"levels-of-service", {"Case", "Scale", "Figure", "A", "B", "C", "D", "E", "F"}, 3, 2};
  Pictures pictures;
  for (const Outcome& outcome : report.outcomes) {
    add_levels_of(table, outcome, "walkway", "walkways");
    add_levels_of(table, outcome, "stairs", "stairs");
    add_levels_of(table, outcome, "queue", "as a queue");
    if (!outcome.service_level.values.empty() && pictures.size() < Report::kMostPictured) {
      pictures.emplace_back(map_picture(outcome.one->scenario, outcome.service_level,
                                        {MapScale::Kind::service_levels}, pins_of(outcome)),
                            report.title_of(outcome));
    }
  }
  if (table.rows.empty()) {
    return;
  }
  report.page.heading("Levels of service");
  report.page.figures(pictures);
  report.page.table(table);
  report.page.paragraph(fmt::format("The maps and the areas give the worst of Fruin's levels that a place was "
                                    "at for 10 s in all{}. Walkways end A to "
                                    "E at 3.25, 2.32, 1.39, 0.93 and 0.46 m² a person, and stairs at 1.86, "
                                    "1.39, 0.93, 0.65 and 0.37. The scale for "
                                    "queues, at 1.21, 0.93, 0.65, 0.28 and 0.19, suits those who stand, and is "
                                    "applied to the walkways again. These "
                                    "limits are quoted at second hand. Floor that nobody came near has no "
                                    "level, and is in none of the areas. The rings mark the worst places.",
                                    report.has_seeds() ? ", as the mean of the completed runs" : ""),
                        "note");
}

void add_worst_places(Report& report) {
  const double density = crowded_density(report);
  const size_t most_enlarged = report.pictured().size() > 1 ? 2 : 5;
  Table table{"worst-places",
              {"Case", "Rank", "Place", "x, m", "y, m", fmt::format("Above {:g} per m², s", density),
               "Peak, per m²", "Seed"},
              3,
              1};
  Pictures pictures;
  for (const Outcome& outcome : report.outcomes) {
    for (const Pin& pin : pins_of(outcome)) {
      const Record& record = outcome.runs[outcome.worst_run].record;
      const Json& place = record.figures["crowding"]["places"][pin.number - 1];
      const std::string landmark = landmark_of(outcome.one->scenario, pin);
      table.add({outcome.label(), Cell::of(static_cast<double>(pin.number), 0), landmark, Cell::of(pin.at.x, 1),
                 Cell::of(pin.at.y, 1), Cell::of(place["crowded_time"].get<double>(), 0),
                 Cell::of(place["peak_density"].get<double>(), 1),
                 report.has_seeds() ? record.figures["seed"].dump() : ""});
      if (pin.number <= most_enlarged && &outcome < report.pictured().data() + report.pictured().size()) {
        const std::string caption =
            fmt::format("{}{}place {}", outcome.label(), outcome.label().empty() ? "" : ": ", pin.number);
        const MapScale scale{MapScale::Kind::amount, round_top(outcome.worst_density, 6), "/m²"};
        pictures.emplace_back(close_up(outcome.one->scenario, outcome.worst_density, scale, pin),
                              fmt::format("{} {}, peak density", caption, landmark));
        pictures.emplace_back(course_picture(record, pin.number - 1, density), caption + ", over time");
      }
    }
  }
  if (table.rows.empty()) {
    return;
  }
  report.page.heading("The worst places");
  report.page.table(table);
  report.page.paragraph(
      fmt::format(
          "They are ranked by their time above {:g} people per m², and then by their peak{}. The peak and "
          "the curve are the highest in a small square round the place.",
          density, report.has_seeds() ? ", in the worst run of each case" : ""),
      "note");
  report.page.figures(pictures);
}

void add_maps(Report& report) {
  constexpr auto kAmount = MapScale::Kind::amount;
  constexpr const char* kCounted =
      "Once a second, the people in sight within 1.2 m of each point are counted over the floor in sight.";
  add_map(report, "Peak density", &Outcome::peak_density, {kAmount, 6, "/m²"}, kCounted);
  add_map(report, fmt::format("Time above {:g} people per m²", crowded_density(report)), &Outcome::crowded_time,
          {kAmount, 10, "s"}, kCounted);
  add_map(report, "Peak load on walls", &Outcome::wall_load, {kAmount, 600, "N/m"},
          "The load is the mean over a metre of wall, and is sampled once a second.");
}

}  // namespace throng::study
