// The chapters on what went in, and on what the model cannot say.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>
#include <set>

#include "base/version.hpp"
#include "params/reflect.hpp"
#include "scenario/profiles.hpp"
#include "study/report.hpp"

namespace throng::study {
namespace {

constexpr size_t kMostListed = 30;

/// `values` is a distribution as a scenario writes it.
std::string spread_in_words(const Json& values, const char* unit) {
  Problems none;
  return throng::in_words(load_distribution(check_distribution({}, values, "", none)), unit);
}

std::string shares_in_words(const Json& shares, const char* form) {
  std::vector<std::string> parts;
  for (const auto& [name, share] : shares.items()) {
    parts.push_back(fmt::format(fmt::runtime(form), name, 100 * share.get<double>()));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string destination_in_words(const Json& stop) {
  if (stop["zones"].empty()) {
    return "the direction " + stop["direction"].dump();
  }
  std::string text = fmt::format("“{}”", fmt::join(stop["zones"].get<std::vector<std::string>>(), "” or “"));
  std::vector<std::string> terms;
  if (stop["chance"] != 1) {
    terms.push_back(fmt::format("{:.3g} % of them", 100 * stop["chance"].get<double>()));
  }
  if (stop["until"].is_number()) {
    terms.push_back(fmt::format("until {:g} s", stop["until"].get<double>()));
  }
  if (stop["wait"] != 0) {
    terms.push_back("for " + spread_in_words(stop["wait"], "s"));
  }
  return terms.empty() ? text : fmt::format("{} ({})", text, fmt::join(terms, "; "));
}

std::string arrival_in_words(const Json& spawn) {
  if (spawn["rate"].is_number()) {
    return fmt::format(" They appear at {:g} a second{}, from {:g} s.", spawn["rate"].get<double>(),
                       spawn["poisson"] == true ? ", at random times" : "", spawn["start"].get<double>());
  }
  std::vector<std::string> rows;
  for (const Json& row : spawn["schedule"] | std::views::take(kMostListed)) {
    rows.push_back(fmt::format("{:.3g} % by {:g} s", 100 * row[1].get<double>(),
                               spawn["start"].get<double>() + row[0].get<double>()));
  }
  return rows.empty() ? "" : fmt::format(" They appear by a schedule: {}.", fmt::join(rows, ", "));
}

std::string journey_in_words(const Json& walk) {
  std::vector<std::string> stops;
  std::ranges::transform(walk["route"], std::back_inserter(stops), destination_in_words);
  std::string text = stops.empty() ? "" : fmt::format(" Their route is {}.", fmt::join(stops, ", then "));
  if (const Json& goal = walk["goal"]; !goal.is_null()) {
    text += goal["zones"].size() > 1
                ? fmt::format(" They take the {} of {} exits: {}.", goal["choose"].get<std::string>(),
                              goal["zones"].size(), destination_in_words(goal))
                : fmt::format(" Their goal is {}.", destination_in_words(goal));
  }
  text += walk["knows"].empty() ? ""
                                : fmt::format(" Not all know every exit: {}.",
                                              shares_in_words(walk["knows"], "{1:.3g} % know “{0}”"));
  text += walk["came_in_by"].empty()
              ? ""
              : fmt::format(" They came in by {}.", shares_in_words(walk["came_in_by"], "“{}” ({:.3g} %)"));
  text += walk["familiarity"] > 0 ? fmt::format(" The way that they came in is worth {:g} s to them.",
                                                walk["familiarity"].get<double>())
                                  : "";
  return text + (walk["following"] > 0 ? fmt::format(" Following others is worth {:g} s to them.",
                                                     walk["following"].get<double>())
                                       : "");
}

/// `crowd` has all its defaults filled in.
std::string describe_crowd(const Json& crowd) {
  const Json& walk = crowd["walk"];
  const bool is_mixed = walk["enabled"] == true && !crowd["mix"].empty();
  std::string text = fmt::format("“{}”: {} ", crowd["name"].get<std::string>(), crowd["count"].get<uint32_t>());
  text += is_mixed ? fmt::format("people ({}), of", shares_in_words(crowd["mix"], "{1:.3g} % {0}"))
                   : fmt::format("of radius {} and", spread_in_words(crowd["radius"], "m"));
  text += " mass " + spread_in_words(crowd["mass"], "kg");
  if (walk["enabled"] != true) {
    return text + "." + arrival_in_words(crowd["spawn"]);
  }
  text += fmt::format("; the {} walking preset{}; reaction delay {}; pre-movement {}; urgency {:g}.",
                      walk["preset"].get<std::string>(),
                      is_mixed ? "" : "; free speed " + spread_in_words(walk["speed"], "m/s"),
                      spread_in_words(walk["delay"], "s"), spread_in_words(walk["premovement"], "s"),
                      walk["urgency"].get<double>());
  text += crowd["groups"].empty()
              ? ""
              : fmt::format(" By the size of their group, they are {}.",
                            shares_in_words(crowd["groups"], "{1:.3g} % in a group of {0}"));
  return text + arrival_in_words(crowd["spawn"]) + journey_in_words(walk);
}

/// The first `most` events of each case. One that some cases lack names those that have it.
std::vector<std::string> describe_events(const std::vector<Case>& cases, size_t most) {
  std::vector<std::string> sentences;
  std::map<std::string, std::set<std::string>> having;
  for (const Case& one : cases) {
    const SharedList<Event>& events = one.scenario.settings().events;
    for (const Event& event : events | std::views::take(most)) {
      const std::string sentence = fmt::format(
          "At {:g} s, {} {} {}", event.at.value_or(0), event.set,
          event.over > 0 ? fmt::format("goes in {:g} s to", event.over) : "becomes", excerpt(event.to));
      if (!having.contains(sentence)) {
        sentences.push_back(sentence);
      }
      having[sentence].insert(one.label());
    }
  }
  for (std::string& sentence : sentences) {
    const std::set<std::string>& labels = having[sentence];
    sentence += labels.size() == cases.size() ? "." : fmt::format(", in “{}” only.", fmt::join(labels, "”, “"));
  }
  return sentences;
}

Table profile_table(const Settings& settings) {
  Table table{"profiles-used",
              {"Crowd", "Profile", "Free speed", "Radius", "Avoids", "Share, %", "Stairs up, m/s",
               "Stairs down, m/s", "Ramps, m/s"},
              5,
              1};
  const std::vector<std::string> crowds = settings.crowd_names();
  for (size_t crowd = 0; crowd < crowds.size(); ++crowd) {
    for (const MixPart& part : mix_of(settings, crowd)) {
      std::vector<std::string> avoids;
      std::ranges::transform(part.avoids, std::back_inserter(avoids),
                             [](Steps steps) { return choices(steps)[static_cast<size_t>(steps)]; });
      const auto on_stairs = [&](std::optional<float> own, float usual) {
        return Cell::of(std::ranges::count(part.avoids, Steps::stairs) > 0
                            ? std::nullopt
                            : std::optional(own.value_or(usual * part.speed.mean / kUsualSpeed)),
                        2);
      };
      table.add({crowds[crowd], part.name, throng::in_words(part.speed, "m/s"),
                 throng::in_words(part.radius, "m"), fmt::format("{}", fmt::join(avoids, ", ")),
                 Cell::of(100 * part.share, 1), on_stairs(part.speed_up, Stairs().speed_up),
                 on_stairs(part.speed_down, Stairs().speed_down), Cell::of(part.speed_on_ramps, 2)});
    }
  }
  return table;
}

/// All that a place does beside being there.
Table place_table(const Settings& settings) {
  Table table{"places", {"Place", "What is assumed"}, 2};
  const auto add = [&](const std::string& name, const std::vector<std::string>& terms) {
    std::vector<std::string> given;
    std::ranges::copy_if(terms, std::back_inserter(given),
                         [](const std::string& term) { return !term.empty(); });
    if (!given.empty()) {
      table.add({name, fmt::format("{}", fmt::join(given, "; "))});
    }
  };
  const auto alarm = [](std::optional<double> time) {
    return time ? fmt::format("alarm at {:g} s", *time) : "";
  };
  const auto one_way = [](const Point& way) {
    return way ? fmt::format("one way, towards ({:g}, {:g})", way.at.x, way.at.y) : "";
  };
  add("Everywhere", {alarm(settings.world.alarm)});
  std::ranges::for_each(settings.levels,
                        [&](const auto& level) { add(level.first, {alarm(level.second.alarm)}); });
  std::ranges::for_each(settings.beacons,
                        [&](const auto& beacon) { add(beacon.first, {alarm(beacon.second.alarm)}); });
  for (const auto& [name, service] : settings.services) {
    add(name, {fmt::format("{} server{}", service.servers.size(), service.servers.size() > 1 ? "s" : ""),
               "service time " + throng::in_words(service.time, "s"), service.open ? "" : "closed"});
  }
  for (const auto& [name, zone] : settings.zones) {
    add(name, {zone.capacity ? fmt::format("capacity {}{}", *zone.capacity,
                                           zone.one_in_one_out ? ", one in, one out" : "")
                             : "",
               zone.stage ? fmt::format("an audience of {:g} per m² at the front", zone.stage->density) : "",
               zone.smoke
                   ? fmt::format(
                         "smoke of {:g} /m, from {:g} s over {:g} s, which turns people back from {:g} /m",
                         zone.smoke->extinction, zone.smoke->start, zone.smoke->over, zone.smoke->turns_back_at)
                   : "",
               zone.speed_factor != 1 ? fmt::format("speed × {:g}", zone.speed_factor) : "",
               zone.stairs ? "stairs" : "", alarm(zone.alarm), one_way(zone.one_way)});
  }
  for (const auto& [name, door] : settings.doors) {
    add(name, {door.open ? "" : "shut",
               door.flow_limit ? fmt::format("at most {:g} people a second", *door.flow_limit) : "",
               one_way(door.one_way)});
  }
  return table;
}

Table difference_table(const Design& design) {
  Table table{"variants", {"Variant or condition", "What it is", "What it sets"}, 3};
  for (const std::vector<Difference>* list : {&design.variants, &design.conditions}) {
    for (const Difference& one : *list) {
      std::vector<std::string> changes;
      std::ranges::transform(one.set, std::back_inserter(changes),
                             [](const auto& entry) { return entry.first + " = " + excerpt(entry.second); });
      table.add({one.name, one.description,
                 changes.empty() ? "nothing" : fmt::format("{}", fmt::join(changes, "; "))});
    }
  }
  return table;
}

}  // namespace

void add_assumptions(Report& report) {
  const Study& study = report.study;
  const Settings& base = report.base();
  std::vector<std::string> items = study.design.assumptions;
  for (const Edit& edit : study.common) {
    items.push_back(
        fmt::format("In place of what the scenario's file says, {} = {}.", edit.path, excerpt(edit.value)));
  }
  for (size_t crowd = 0; crowd < std::min(base.crowds.size(), kMostListed); ++crowd) {
    items.push_back(describe_crowd(dump_crowd(base, crowd)));
  }
  std::ranges::copy(describe_events(study.cases, kMostListed), std::back_inserter(items));
  if (base.crowds.size() > kMostListed || base.events.size() > kMostListed) {
    items.push_back(
        fmt::format("These are the first {} crowds and events. The scenario below has them all.", kMostListed));
  }
  items.push_back(fmt::format("Steps of {:g} s, for at most {:g} s.", base.time_step, base.duration));
  Page& page = report.page;
  page.heading("Assumptions");
  page.list(items);
  page.table(profile_table(base));
  page.table(place_table(base));
  page.paragraph(report.outcomes.size() > 1
                     ? fmt::format("The crowds, the places and the steps are those of “{}”.",
                                   report.title_of(report.outcomes.front()))
                     : "",
                 "note");
  page.table(difference_table(study.design));
}

void add_inputs(Report& report) {
  constexpr size_t kLargestHeld = 4U << 20U;  // bytes
  const Study& study = report.study;
  std::set<std::string> devices;
  for (const Outcome& outcome : report.outcomes) {
    std::ranges::for_each(
        outcome.runs, [&](const Outcome::Run& run) { devices.insert(run.record.figures.value("device", "")); });
  }
  devices.erase("");
  const std::vector<uint32_t>& seeds = study.seeds;
  const bool in_a_row =
      seeds.size() > 2 && std::ranges::is_sorted(seeds) && seeds.back() - seeds.front() + 1 == seeds.size();
  const fs::path& scenario = study.cases.front().scenario.file();
  Page& page = report.page;
  page.heading("How it was run");
  page.list({fmt::format("Throng {}, on {}.", build_name(), fmt::join(devices, " and ")),
             study.file == scenario ? fmt::format("From {}.", scenario.filename().string())
                                    : fmt::format("From {}, with the scenario {}.",
                                                  study.file.filename().string(), scenario.filename().string()),
             in_a_row ? fmt::format("Seeds {} to {}.", seeds.front(), seeds.back())
                      : fmt::format("Seed{} {}.", seeds.size() > 1 ? "s" : "", fmt::join(seeds, ", "))});
  Table table{"inputs", {"File", "SHA-256", "Bytes"}, 2};
  const auto add = [&](const Input& input) {
    table.add({input.name, input.sha256, Cell::of(static_cast<double>(input.bytes), 0)});
  };
  std::ranges::for_each(study.inputs, add);
  std::vector<std::tuple<std::string, std::string, std::string>> held;
  for (const Outcome& outcome : report.pictured()) {
    const std::string text = format_json(outcome.one->scenario.document());
    const std::string name = fmt::format("scenario-{}.json", held.size() + 1);
    if (text.size() <= kLargestHeld) {
      add(Input::of(name + " (in this report)", text));
      held.emplace_back(name, text, fmt::format("{}: “{}” as it was run", name, report.title_of(outcome)));
    }
  }
  page.table(table);
  std::ranges::for_each(held, [&](const auto& file) {
    page.attachment(std::get<0>(file), std::get<1>(file), std::get<2>(file));
  });
  page.paragraph(
      "A key that a scenario leaves out has its default, as the command “throng schema” of this release lists "
      "it.",
      "note");
}

void add_limits(Report& report) {
  std::vector<std::string> limits = {
      "The seeds vary where particles start and what they are like. A confidence interval covers that alone, "
      "and not the error of the model or of its inputs."};
  if (report.base().anyone_walks()) {
    limits.insert(
        limits.end(),
        // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): long sentences
        {"Calm queues reach 4 to 5 people per m², and laboratories have found 7.5 at a narrow gate. Moderate "
         "densities in these maps do not rule out a crush.",
         "Body force and wall load follow an assumed yield force. They compare layouts, and predict no injury.",
         "Wall load has been checked against the balance of forces, and not against a real crowd. Size no "
         "barrier by it.",
         "Urgency packs a queue and clogs a narrow gate, as experiments show. Its size is not fitted to any.",
         "People who choose the quickest way know all queues.",
         "People are discs, wheelchairs too, and nobody falls. Smoke is as the scenario gives it, and harms "
         "nobody.",
         "How far people know exits, follow others or gather at a stage is assumed, and has not been fitted to "
         "any crowd.",
         "Throng passes restated RiMEA and IMO tests. That is no certification."});
  }
  report.page.heading("Limits of the model");
  report.page.list(limits);
}

}  // namespace throng::study
