#include "scenario/scenario.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "base/problems.hpp"
#include "import/table_file.hpp"
#include "scenario/crowd.hpp"
#include "scenario/document_edits.hpp"
#include "scenario/events.hpp"
#include "scenario/order_rules.hpp"

namespace throng {
namespace {

/// An item named for its place in the list must keep that name when the list changes.
template <class Item>
void write_names(Document& document, const std::string& key, const SharedList<Item>& items,
                 const SharedList<Item>& earlier) {
  const Document list = document[key];
  bool any_missing = false;
  for (size_t index = 0; index < items.size(); ++index) {
    any_missing = any_missing || (!items.shares_item(earlier, index) &&
                                  list.part(index)["name"].shell() != Json(items[index].name));
  }
  if (any_missing) {
    Json named = list.json();
    for (size_t index = 0; index < items.size(); ++index) {
      named[index]["name"] = items[index].name;
    }
    document = document.with_member(key, std::move(named));
  }
}

bool removes_place(const Settings& settings, const Edit& edit) {
  const std::string name = edit.path.substr(edit.path.find('.') + 1);
  return edit.value.is_null() && ((edit.path.starts_with("zones.") && settings.zones.has(name)) ||
                                  (edit.path.starts_with("services.") && settings.services.has(name)) ||
                                  (edit.path.starts_with("profiles.") && settings.profiles.has(name)) ||
                                  (edit.path.starts_with("measures.") && settings.measures.has(name)) ||
                                  (edit.path.starts_with("levels.") && settings.levels.has(name)) ||
                                  (edit.path.starts_with("links.") && settings.links.has(name)));
}

template <class T, class Read>
const T& read_once(std::map<std::string, std::shared_ptr<const T>>& known, const std::string& name,
                   Read&& read) {
  if (!known.contains(name)) {
    known.emplace(name, std::make_shared<const T>(read()));
  }
  return *known.at(name);
}

/// The comment lines before the opening brace.
std::string heading_of(const std::string& text) {
  const size_t first = text.size() - without_byte_order_mark(text).size();
  size_t end = first;
  while (true) {
    end = text.find_first_not_of(" \t\r\n", end);
    if (text.compare(end, 2, "//") == 0) {
      end = text.find_first_of("\r\n", end);
    } else if (text.compare(end, 2, "/*") == 0) {
      end = text.find("*/", end + 2) + 2;
    } else {
      return text.substr(first, end - first);
    }
  }
}

std::vector<Arrival> read_arrivals(const std::string& name, Assets& assets) {
  const auto rows = read_table(assets.get(name), assets.path_of(name).string(),
                               {{{"time", "t"}, "s"}, {{"x"}}, {{"y"}}, {{"z"}, "m", false}});
  std::vector<Arrival> arrivals;
  arrivals.reserve(rows.size());
  for (const auto& row : rows) {
    arrivals.push_back({row[0], {{row[1], row[2], row[3]}, 3}});
  }
  std::ranges::stable_sort(arrivals, {}, &Arrival::time);
  return arrivals;
}

std::vector<std::tuple<std::string, glm::dvec3, glm::dvec3>> door_lines(const Settings& settings) {
  std::vector<std::tuple<std::string, glm::dvec3, glm::dvec3>> lines;
  for (const auto& [name, door] : settings.doors) {
    lines.emplace_back(name, door.line[0].at, door.line[1].at);
  }
  return lines;
}

}  // namespace

Scenario Scenario::load(const fs::path& file, const std::vector<Edit>& overrides) {
  return parse(read_file(file), file, overrides);
}

Scenario Scenario::parse(const std::string& text, const fs::path& file, const std::vector<Edit>& overrides) {
  Document document(parse_json(text, file.string()));
  Problems problems;
  if (document.shell().is_object()) {
    apply_edits(document, overrides, problems);
  }
  std::optional<Scenario> checked;
  try {
    checked.emplace(document.json(), file).check_events();
  } catch (const InputError& error) {
    std::ranges::for_each(error.problems(),
                          [&](const Problem& problem) { problems.add(problem.place, problem.cause); });
    if (!checked && document.shell().is_object()) {
      problems.end_stage();
      check_event_values(document, problems);
    }
  }
  problems.throw_if_any(file.string());
  Scenario scenario = std::move(*checked);
  scenario.heading_ = heading_of(text);
  return scenario;
}

Scenario::Scenario(Json document, const fs::path& file, Assets::Contents files)
    : file_(file), assets_(std::make_shared<Assets>(file.parent_path(), std::move(files))) {
  read(Document(std::move(document)));
}

Scenario Scenario::edited(const std::vector<Edit>& edits) const {
  Document document = parts_;
  Problems problems;
  apply_edits(document, edits, problems);
  problems.throw_if_any(file_.string());
  Scenario result = *this;
  try {
    result.read(std::move(document));
  } catch (const InputError& error) {
    if (edits.size() != 1 || !removes_place(*settings_, edits.front())) {
      throw;
    }
    std::vector<std::string> users;
    std::ranges::transform(error.problems(), std::back_inserter(users), &Problem::place);
    throw InputError(file_.string(), edits.front().path,
                     fmt::format("cannot be removed while it is named in {}", fmt::join(users, ", ")));
  }
  return result;
}

Scenario Scenario::edited_live(const std::vector<Edit>& edits) const {
  if (const auto fixed = std::ranges::find_if_not(edits, is_live); fixed != edits.end()) {
    throw InputError(file_.string(), fixed->path, "cannot change during a run");
  }
  Scenario result = edited(edits);
  if (result.settings().dims() != settings().dims()) {
    throw InputError(file_.string(), "world", "cannot change between 2D and 3D during a run");
  }
  return result;
}

const Json& Scenario::document() const {
  std::call_once(whole_->is_made, [&] { whole_->json = parts_.json(); });
  return whole_->json;
}

Settings Scenario::checked_settings(const Document& document, Problems& problems) const {
  if (settings_) {
    Problems found;
    Settings settings = read_changes(document, parts_, *settings_, found);
    if (found.list().empty()) {
      check_rules(settings, found, settings_.get());
    }
    if (found.list().empty()) {
      return settings;
    }
  }
  // Faults are reported from a whole reading, which knows where each lies.
  Settings settings = read_settings(document.json(), problems);
  problems.end_stage();
  check_rules(settings, problems);
  return settings;
}

void Scenario::read(Document document) {
  if (const Json& version = document["version"].shell(); version.is_number() && version > Settings().version) {
    throw InputError(
        file_.string(), "version",
        fmt::format("{} needs a newer Throng; this one reads version {}", version.dump(), Settings().version));
  }
  if (!document.shell().is_object()) {
    throw InputError(file_.string(), "", "a scenario is an object in { }, not " + excerpt(document.json()));
  }
  if (std::ranges::count(document.keys(), "scenario") > 0) {
    throw InputError(file_.string(), "", "is a study, since it names a scenario: run it with throng sweep");
  }
  Problems problems;
  Settings settings = checked_settings(document, problems);
  const auto spoils_floor = [](const Problem& problem) {
    return problem.place.starts_with("world") || problem.place.starts_with("zones") ||
           problem.place.starts_with("levels") || problem.place.starts_with("links") ||
           problem.place.starts_with("measures") || problem.place.find(".spawn") != std::string::npos;
  };
  if (settings.levels.empty() ? std::ranges::none_of(problems.list(), spoils_floor) : problems.list().empty()) {
    read_floor(settings, document, problems);
  }
  if (building_ && problems.list().empty()) {
    count_seats(settings, document, problems);
  }
  read_files(settings, problems);
  decor_.read(settings, *assets_, problems);
  keep_behaviours(settings, problems);
  problems.throw_if_any(file_.string());
  if (building_) {
    doorways_ = building_->atlas;
  } else if (!doorways_ ||
             (!settings.doors.same_as(settings_->doors) && door_lines(settings) != door_lines(*settings_))) {
    attempt("doors", problems,
            [&] { doorways_ = std::make_shared<const Doorways>(drawn_floor_, settings.doors); });
    problems.throw_if_any(file_.string());
  }
  const Settings earlier = settings_ ? *settings_ : Settings();
  write_names(document, "crowds", settings.crowds, earlier.crowds);
  write_names(document, "strands", settings.strands, earlier.strands);
  write_names(document, "meshes", settings.meshes, earlier.meshes);
  parts_ = std::move(document);
  whole_ = std::make_shared<WholeJson>();
  settings_ = std::make_shared<const Settings>(std::move(settings));
}

void Scenario::read_floor(const Settings& settings, const Document& document, Problems& problems) {
  const auto changed = [&](std::initializer_list<const char*> keys) {
    return !drawn_floor_ || std::ranges::any_of(keys, [&](const char* key) {
      return document["world"][key] != parts_["world"][key];
    });
  };
  const bool has_new_terrain = !settings_ || document["world"]["terrain"] != parts_["world"]["terrain"];
  if (has_new_terrain) {
    relief_.reset();
    attempt("world.terrain", problems, [&] {
      relief_ =
          settings.world.terrain ? std::make_shared<const Relief>(*settings.world.terrain, *assets_) : nullptr;
    });
  }
  if (!settings.levels.empty()) {
    drawn_floor_.reset();
    if (!building_ || has_new_terrain || !Building::holds_for(settings, *settings_)) {
      building_ = std::make_shared<const Building>(settings, *assets_, relief_, building_.get(), problems);
    }
    if (!problems.list().empty()) {
      return;
    }
  } else if (changed({"plan", "obstacles", "walls", "min", "max", "edges"})) {
    building_.reset();
    doorways_.reset();
    attempt("world.plan", problems, [&] {
      const auto& source = settings.world.plan;
      drawn_floor_ = std::make_shared<const Floor>(
          settings.world, changed({"plan"})
                              ? std::make_shared<const Plan>(source ? read_plan(*source, *assets_) : Plan())
                              : drawn_floor_->plan);
    });
  }
  const auto check_layer = [&](const Shape& shape, const char* section, const std::string& name,
                               const char* key) {
    if ((building_ || drawn_floor_) && !shape.layer.empty()) {
      attempt(fmt::format("{}.{}.{}", section, name, key), problems, [&] {
        static_cast<void>((building_ ? building_->drawn(shape.level) : *drawn_floor_).footprint(shape));
      });
    }
  };
  for (const auto& [name, zone] : settings.zones) {
    check_layer(zone, "zones", name, "layer");
  }
  for (const auto& [name, measure] : settings.measures) {
    check_layer(measure, "measures", name, "layer");
  }
  for (const Crowd& crowd : settings.crowds) {
    check_layer(crowd.spawn, "crowds", crowd.name, "spawn.layer");
  }
}

void Scenario::read_files(Settings& settings, Problems& problems) {
  for (size_t index = 0; index < settings.crowds.size(); ++index) {
    const Crowd& crowd = settings.crowds[index];
    if (const std::string& name = crowd.spawn.arrivals.path; !name.empty()) {
      attempt("crowds." + crowd.name + ".spawn.arrivals", problems, [&] {
        const auto rows = static_cast<uint32_t>(
            read_once(arrivals_, name, [&] { return read_arrivals(name, *assets_); }).size());
        if (!crowd.count) {
          Crowd counted = crowd;
          counted.count = rows;
          settings.crowds.replace(index, std::move(counted));
        } else if (crowd.size() > rows) {
          throw std::invalid_argument(fmt::format("has {} rows, but the count is {}", rows, crowd.size()));
        }
      });
    }
  }
  for (const Mesh& mesh : settings.meshes) {
    if (const std::string& name = mesh.file.path; !name.empty()) {
      attempt("meshes." + mesh.name + ".file", problems, [&] {
        const Surface& surface = read_once(
            surfaces_, name, [&] { return read_surface(assets_->get(name), assets_->path_of(name).string()); });
        std::vector<std::string> groups;
        std::ranges::for_each(surface.groups, [&](const auto& group) { groups.push_back(group.first); });
        for (const auto& [part, values] : mesh.parts) {
          if (values.box.empty() && !surface.groups.contains(part)) {
            problems.add(fmt::format("meshes.{}.parts.{}", mesh.name, part),
                         "has no box, and the file no group of this name" + suggestion(part, groups));
          }
        }
      });
    }
  }
  for (const auto& recording : settings.recordings) {
    if (const std::string& name = recording.second.file.path; !name.empty()) {
      attempt("recordings." + recording.first + ".file", problems, [&] {
        static_cast<void>(Playback(recording.second, read_once(tracks_, name, [&] {
                                     return read_tracks(assets_->get(name), assets_->path_of(name).string());
                                   })));
      });
    }
  }
  for (const auto& beacon : settings.beacons) {
    if (const std::string& name = beacon.second.file.path; !name.empty()) {
      attempt("beacons." + beacon.first + ".file", problems,
              [&] { read_once(gains_, name, [&] { return read_gains(name, *assets_); }); });
    }
  }
}

void Scenario::check_events() const {
  if (settings_->events.empty()) {
    return;
  }
  Problems problems;
  Scenario later = edited({{"events", nullptr}});
  later.file_.clear();
  const SharedList<Event>& events = settings_->events;
  std::vector<size_t> order(events.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](size_t index) { return settings_->step_at(events[index].at.value_or(0)); });
  for (const size_t index : order) {
    const Event* event = &events[index];
    try {
      const Edit first = edit_of(*event, later, next_step_of(*event, *settings_, 0));
      later = later.edited_live({first});
      later = event->over > 0 ? later.edited_live({{event->set, event->to}}) : later;
    } catch (const InputError& error) {
      problems.add(fmt::format("events.{}", index), error.what());
    }
  }
  problems.throw_if_any(file_.string());
}

std::string Scenario::text_for(const fs::path& file) const {
  Json document = Json::object({{"version", settings_->version}});
  document.update(parts_.json());
  const auto relocate = [&](const Spec& spec, Json& name) {
    const fs::path path = spec.kind == Spec::Kind::file && name.is_string() ? name.get<std::string>() : "";
    if (path.is_relative() && !path.empty()) {
      name = fs::proximate(fs::absolute(file_.parent_path() / path), fs::absolute(file).parent_path()).string();
    }
  };
  for_each_leaf(scenario_spec(), document, relocate);
  for (size_t index = 0; index < settings_->events.size(); ++index) {
    if (const Spec* spec = spec_at(scenario_spec(), parts_, settings_->events[index].set)) {
      for_each_leaf(*spec, document["events"][index]["to"], relocate);
    }
  }
  return heading_ + format_json(document);
}

std::string Scenario::title() const {
  return settings_->name.empty() ? file_.stem().string() : settings_->name;
}

const std::vector<Arrival>& Scenario::arrivals(const CrowdBasics& crowd) const {
  return *arrivals_.at(crowd.spawn.arrivals.path);
}

bool drops_comments(const std::string& text, const std::string& replacement) {
  if (!Json::accept(text, true) || Json::accept(text)) {
    return false;
  }
  const std::string heading = heading_of(text);
  return !replacement.starts_with(heading) ||
         !Json::accept(without_byte_order_mark(text).substr(heading.size()));
}

bool is_live(const Edit& edit) {
  return edit.path != "seed" && edit.path != "time_step" && edit.path != "version";
}

}  // namespace throng
