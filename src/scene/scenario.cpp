#include "scene/scenario.hpp"

#include <fmt/format.h>

#include "params/problems.hpp"
#include "scene/table_file.hpp"

namespace throng {
namespace {

void apply_edits(Json& document, const std::vector<Edit>& edits, const fs::path& file) {
  Problems problems;
  for (const Edit& edit : edits) {
    if (const std::string cause = apply_edit(scenario_spec(), document, edit); !cause.empty()) {
      problems.add(edit.path, cause);
    }
  }
  problems.throw_if_any(file.string());
}

/// The comment lines before the opening brace.
std::string heading_of(const std::string& text) {
  const size_t first = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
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

/// Calls `visit` for each path in the document.
void for_each_file(const Spec& spec, Json& node, const std::function<void(Json&)>& visit) {
  if (spec.kind == Spec::Kind::file && node.is_string()) {
    visit(node);
  } else if (!spec.shorthand.empty() && !node.is_object()) {
    for_each_file(*spec.member(spec.shorthand), node, visit);
  } else if (!spec.children.empty() && node.is_structured()) {
    for (const auto& [key, value] : node.items()) {
      for_each_file(spec.kind == Spec::Kind::section ? *spec.member(key) : spec.item(), value, visit);
    }
  }
}

std::vector<Arrival> read_arrivals(const std::string& name, Assets& assets) {
  const auto rows = read_table(assets.get(name), assets.path_of(name).string(),
                               {{{"time", "t"}}, {{"x"}}, {{"y"}}, {{"z"}, false}});
  std::vector<Arrival> arrivals;
  arrivals.reserve(rows.size());
  for (const auto& row : rows) {
    arrivals.push_back({row[0], {{row[1], row[2], row[3]}, 3}});
  }
  std::ranges::stable_sort(arrivals, {}, &Arrival::time);
  return arrivals;
}

Json world_part(const Json& document, std::initializer_list<const char*> keys) {
  Json part;
  for (const char* key : keys) {
    part.push_back(document.contains("world") && document["world"].contains(key) ? document["world"][key]
                                                                                 : Json());
  }
  return part;
}

}  // namespace

Scenario Scenario::load(const fs::path& file, const std::vector<Edit>& overrides) {
  return parse(read_file(file), file, overrides);
}

Scenario Scenario::parse(const std::string& text, const fs::path& file, const std::vector<Edit>& overrides) {
  Json document = parse_json(text, file.string());
  if (document.is_object()) {
    apply_edits(document, overrides, file);
  }
  Scenario scenario(std::move(document), file);
  scenario.check_events();
  scenario.heading_ = heading_of(text);
  scenario.inner_comments_ =
      !Json::accept(text.substr(text.find(scenario.heading_) + scenario.heading_.size()));
  return scenario;
}

Scenario::Scenario(Json document, const fs::path& file, Assets::Contents files)
    : file_(file), assets_(std::make_shared<Assets>(file.parent_path(), std::move(files))) {
  read(std::move(document));
}

Scenario Scenario::edited(const std::vector<Edit>& edits) const {
  Json document = *document_;
  apply_edits(document, edits, file_);
  Scenario result = *this;
  result.read(std::move(document));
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

void Scenario::read(Json document) {
  if (document.contains("version") && document["version"].is_number() &&
      document["version"] > Settings().version) {
    throw InputError(file_.string(), "version",
                     fmt::format("{} needs a newer Throng; this one reads version {}",
                                 document["version"].dump(), Settings().version));
  }
  if (!document.is_object()) {
    throw InputError(file_.string(), "", "a scenario is an object in { }, not " + excerpt(document));
  }
  Problems problems;
  Settings settings = read_settings(document, problems);
  problems.end_stage();
  check_rules(settings, problems);
  problems.throw_if_any(file_.string());
  read_files(settings, document, problems);
  problems.throw_if_any(file_.string());
  // A crowd named for its place in the list must keep that name when the list changes.
  for (size_t index = 0; index < settings.crowds.size(); ++index) {
    document["crowds"][index]["name"] = settings.crowds[index].name;
  }
  document_ = std::make_shared<const Json>(std::move(document));
  settings_ = std::make_shared<const Settings>(std::move(settings));
}

void Scenario::read_files(Settings& settings, const Json& document, Problems& problems) {
  const auto attempt = [&](const std::string& place, const std::function<void()>& work) {
    try {
      work();
    } catch (const InputError& error) {
      problems.add(place, error.what());
    } catch (const std::invalid_argument& error) {
      problems.add(place, error.what());
    }
  };
  const auto changed = [&](std::initializer_list<const char*> keys) {
    return !document_ || world_part(document, keys) != world_part(*document_, keys);
  };
  if (changed({"plan", "obstacles", "walls", "min", "max", "edges"})) {
    attempt("world.plan", [&] {
      const auto& source = settings.world.plan;
      floor_ = std::make_shared<const Floor>(
          settings.world, changed({"plan"})
                              ? std::make_shared<const Plan>(source ? read_plan(*source, *assets_) : Plan())
                              : floor_->plan);
    });
  }
  const auto check_layer = [&](const Shape& shape, const std::string& place) {
    if (floor_ && !shape.layer.empty()) {
      attempt(place + ".layer", [&] { static_cast<void>(floor_->footprint(shape)); });
    }
  };
  std::ranges::for_each(settings.zones,
                        [&](const auto& zone) { check_layer(zone.second, "zones." + zone.first); });
  std::ranges::for_each(settings.measures,
                        [&](const auto& measure) { check_layer(measure.second, "measures." + measure.first); });
  for (Crowd& crowd : settings.crowds) {
    check_layer(crowd.spawn, "crowds." + crowd.name + ".spawn");
    if (const std::string& name = crowd.spawn.arrivals.path; !name.empty()) {
      attempt("crowds." + crowd.name + ".spawn.arrivals", [&] {
        if (!arrivals_.contains(name)) {
          arrivals_.emplace(name, std::make_shared<const std::vector<Arrival>>(read_arrivals(name, *assets_)));
        }
        const auto rows = static_cast<uint32_t>(arrivals_.at(name)->size());
        crowd.count = crowd.count.value_or(rows);
        if (crowd.size() > rows) {
          throw std::invalid_argument(fmt::format("has {} rows, but the count is {}", rows, crowd.size()));
        }
      });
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
  for (const Event* event : events()) {
    const std::string place = fmt::format("events.{}", event - settings_->events.data());
    try {
      later = later.edited_live({{event->set, event->to}});
    } catch (const InputError& error) {
      problems.add(place, error.what());
    }
  }
  problems.throw_if_any(file_.string());
}

void Scenario::save(const fs::path& file) const {
  Json document = Json::object({{"version", settings_->version}});
  document.update(*document_);
  for_each_file(scenario_spec(), document, [&](Json& name) {
    if (const fs::path path = name.get<std::string>(); path.is_relative() && !path.empty()) {
      name = fs::proximate(fs::absolute(file_.parent_path() / path), fs::absolute(file).parent_path()).string();
    }
  });
  write_file(file, heading_ + format_json(document));
}

std::string Scenario::title() const {
  return settings_->name.empty() ? file_.stem().string() : settings_->name;
}

const std::vector<Arrival>& Scenario::arrivals(const Crowd& crowd) const {
  return *arrivals_.at(crowd.spawn.arrivals.path);
}

std::vector<const Event*> Scenario::events() const {
  std::vector<const Event*> ordered;
  for (const Event& event : settings_->events) {
    ordered.push_back(&event);
  }
  std::ranges::stable_sort(ordered, {},
                           [&](const Event* event) { return settings_->step_at(event->at.value_or(0)); });
  return ordered;
}

bool is_live(const Edit& edit) {
  return edit.path != "seed" && edit.path != "time_step" && edit.path != "version";
}

}  // namespace throng
