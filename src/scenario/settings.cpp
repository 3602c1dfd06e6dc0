#include "scenario/settings.hpp"

#include "base/problems.hpp"
#include "params/edit.hpp"
#include "params/reflect.hpp"
#include "scenario/crowd.hpp"

namespace throng {
namespace {

Color palette_color(size_t index) {
  constexpr std::array<uint32_t, 10> kPalette = {0x4E9BE6, 0xF28E2B, 0x59C27A, 0xE15759, 0xB68AE0,
                                                 0x5CC8C8, 0xEDC948, 0xFF9DA7, 0xB08968, 0xBAB0AC};
  Color color;
  load(Json(fmt::format("#{:06x}", kPalette[index % kPalette.size()])), color);
  return color;
}

// The defaults that follow from an item's place in its list.

void complete(Crowd& crowd, size_t index) {
  if (crowd.name.empty()) {
    crowd.name = std::to_string(index);
  }
  if (!crowd.color) {
    crowd.color = palette_color(index);
  }
  if (!crowd.count && !crowd.spawn.points.empty()) {
    crowd.count = static_cast<uint32_t>(crowd.spawn.points.size());
  }
}

void complete(Strand& strand, size_t index) {
  strand.name = strand.name.empty() ? fmt::format("strand {}", index) : strand.name;
}
void complete(Mesh& mesh, size_t index) {
  mesh.name = mesh.name.empty() ? fmt::format("mesh {}", index) : mesh.name;
}

template <class Item>
concept HasDefaultsByPlace = requires(Item& item) { complete(item, 0); };

/// Loads one member of the settings from JSON that has been checked.
template <class T>
void load_member(const Json& json, T& member) {
  load(json, member);
}

template <HasDefaultsByPlace Item>
void load_member(const Json& json, SharedList<Item>& member) {
  std::vector<Item> items;
  load(json, items);
  for (size_t index = 0; index < items.size(); ++index) {
    complete(items[index], index);
  }
  member = SharedList<Item>(std::move(items));
}

/// The default of the member with this key.
template <class Section, class T>
T default_of(std::string_view key) {
  Section defaults;
  T found{};
  for_each_member(defaults, [&]<class Member>(const Member& member, const Param& param) {
    if constexpr (std::is_same_v<Member, T>) {
      found = key == param.key ? member : found;
    }
  });
  return found;
}

/// One part of a document, after an edit and before it.
struct Change {
  const Spec& spec;
  const Document& now;
  const Document& before;
  Problems& problems;

  [[nodiscard]] Json checked() const { return check(spec, now.json(), "", problems); }
  [[nodiscard]] bool keeps_items() const {
    return now.is_split() && before.is_split() && now.shell() == before.shell() && now.keys() == before.keys();
  }
  [[nodiscard]] Change item(size_t index) const {
    return {spec.item(), now.part(index), before.part(index), problems};
  }
};

template <class Item>
Item read_item(const Change& change, const Item& /*earlier*/) {
  Item item;
  load(change.checked(), item);
  return item;
}

template <class Item>
std::pair<std::string, Item> read_item(const Change& change, const std::pair<std::string, Item>& earlier) {
  return {earlier.first, read_item(change, earlier.second)};
}

/// A spawn may list a great many points, and nothing else in the crowd changes how it is read.
Crowd read_item(const Change& change, const Crowd& earlier) {
  const bool keeps_spawn = change.now["spawn"].same_as(change.before["spawn"]);
  const Document rest = keeps_spawn ? change.now.without_member("spawn") : change.now;
  Crowd crowd;
  load(check(change.spec, rest.json(), "", change.problems), crowd);
  if (keeps_spawn) {
    crowd.spawn = earlier.spawn;
  }
  return crowd;
}

template <class Section>
void reread_members(const Change& change, Section& section);

/// Brings `value` up to date, and returns false if it must be read whole.
template <class T>
bool reread_in_part(const Change& change, T& value) {
  if constexpr (std::is_same_v<T, World>) {
    const auto is_known = [&](const std::string& key) { return change.spec.member(key) != nullptr; };
    if (change.now.shell().is_object() && std::ranges::all_of(change.now.keys(), is_known)) {
      reread_members(change, value);
      return true;
    }
  } else if constexpr (kIsA<T, SharedList> || kIsA<T, Named>) {
    if (!change.keeps_items() || value.size() != change.now.keys().size()) {
      return false;
    }
    for (size_t index = 0; index < value.size(); ++index) {
      if (change.now.part(index).same_as(change.before.part(index))) {
        continue;
      }
      auto item = read_item(change.item(index), value[index]);
      if constexpr (HasDefaultsByPlace<decltype(item)>) {
        complete(item, index);
      }
      value.replace(index, std::move(item));
    }
    return true;
  }
  return false;
}

template <class Section>
void reread_members(const Change& change, Section& section) {
  for_each_member(section, [&]<class T>(T& member, const Param& param) {
    const Document& now = change.now[param.key];
    const Document& before = change.before[param.key];
    if (now.same_as(before)) {
      return;
    }
    const Change own{*change.spec.member(param.key), now, before, change.problems};
    if (!reread_in_part(own, member)) {
      member = default_of<Section, T>(param.key);
      load_member(now.is_null() ? Json() : own.checked(), member);
    }
  });
}

/// A crowd's values for each loaded behaviour, with the keys that `scenario_spec` now has.
Json dump_own(const Crowd& crowd) {
  Json json = Json::object();
  for (const OwnBehaviour* behaviour : loaded_behaviours()) {
    const auto given = std::ranges::find(crowd.own, behaviour->name(),
                                         [](const OwnValues& values) { return values.behaviour->name(); });
    json[behaviour->name()] = OwnValues(*behaviour, given != crowd.own.end() ? given->given : Json()).dump();
  }
  return json;
}

}  // namespace

std::vector<std::string> Settings::crowd_names() const {
  std::vector<std::string> names;
  names.reserve(crowds.size());
  for (const Crowd& crowd : crowds) {
    names.push_back(crowd.name);
  }
  return names;
}

uint32_t Settings::crowd_index(const std::string& crowd) const {
  return static_cast<uint32_t>(std::ranges::find(crowds, crowd, &Crowd::name) - crowds.begin());
}

Settings read_settings(const Json& document, Problems& problems) {
  const Json checked = check(scenario_spec(), document, "", problems);
  Settings settings;
  for_each_member(settings, [&](auto& member, const Param& param) {
    if (const auto found = checked.find(param.key); found != checked.end()) {
      load_member(*found, member);
    }
  });
  return settings;
}

Settings read_changes(const Document& document, const Document& before, const Settings& earlier,
                      Problems& problems) {
  Settings settings = earlier;
  reread_members({scenario_spec(), document, before, problems}, settings);
  return settings;
}

Json dump_settings(const Settings& settings) {
  Json json = dump(settings);
  for (size_t crowd = 0; crowd < settings.crowds.size(); ++crowd) {
    json["crowds"][crowd].update(dump_own(settings.crowds[crowd]));
  }
  return json;
}

Json dump_crowd(const Settings& settings, size_t crowd) {
  Json json = dump(settings.crowds[crowd]);
  json.update(dump_own(settings.crowds[crowd]));
  return json;
}

Json value_or_default(const Document& document, const std::string& path) {
  if (Json given = value_at(scenario_spec(), document, path); !given.is_null()) {
    return given;
  }
  const Excerpt part = excerpt_for(document, path);
  Problems found_elsewhere;
  return value_at(scenario_spec(), dump_settings(read_settings(part.document, found_elsewhere)), part.path);
}

SharedList<CrowdBasics> Settings::crowd_basics() const { return SharedList<CrowdBasics>::of_bases(crowds); }

bool Settings::is_unit(size_t crowd) const { return crowds[crowd].is_unit(); }

const std::vector<Order>& Settings::orders_of(size_t crowd) const { return crowds[crowd].orders; }

std::optional<float> Settings::wall_height(const std::string& level) const {
  if (links.has(level)) {
    const std::optional<float> from = wall_height(links(level).from.level);
    const std::optional<float> to = wall_height(links(level).to.level);
    return from && to ? std::min(from, to) : std::max(from, to);
  }
  const auto own =
      level.empty() ? std::ranges::min_element(levels, {}, [](const auto& one) { return one.second.elevation; })
                    : std::ranges::find(levels, level, &Named<Level>::value_type::first);
  return own != levels.end() && own->second.wall_height ? own->second.wall_height : world.wall_height;
}

std::set<std::string> Settings::goal_zones() const {
  std::set<std::string> names;
  const auto add = [&](const Destination& stop) { names.insert(stop.zones.begin(), stop.zones.end()); };
  for (const Crowd& crowd : crowds) {
    add(crowd.walk.goal.value_or(Destination()));
    std::ranges::for_each(crowd.walk.route, add);
    std::ranges::for_each(crowd.walk.other_goals, add);
  }
  return names;
}

std::optional<double> Settings::first_alarm() const {
  std::optional<double> first = world.alarm;
  const auto note = [&](std::optional<double> alarm) {
    first = alarm && (!first || alarm < first) ? alarm : first;
  };
  std::ranges::for_each(levels, [&](const auto& level) { note(level.second.alarm); });
  std::ranges::for_each(zones, [&](const auto& zone) { note(zone.second.alarm); });
  std::ranges::for_each(
      beacons, [&](const auto& beacon) { note(beacon.second.on ? beacon.second.alarm : std::nullopt); });
  return first;
}

bool Settings::has_alarm() const {
  return first_alarm() || std::ranges::any_of(events, [](const Event& event) {
           return (event.set.ends_with(".alarm") && event.to.is_number()) || event.to.contains("alarm");
         });
}

bool Settings::anyone_walks() const {
  return std::ranges::any_of(crowds, [](const Crowd& crowd) { return crowd.walk.enabled; });
}

}  // namespace throng
