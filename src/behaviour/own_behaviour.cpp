#include "behaviour/own_behaviour.hpp"

#include <list>
#include <set>

#include "base/problems.hpp"
#include "behaviour/built_in_list.hpp"
#include "params/reflect.hpp"

namespace throng {
namespace {

/// Calls `visit(value)` with the field's place in `bytes`, as its own type. A choice is its index.
template <class Visit>
void with_value(const OwnField& field, std::byte* bytes, Visit&& visit) {
  const auto as = [&]<class T>(T value) {
    std::memcpy(&value, bytes + field.offset, sizeof value);
    visit(value);
    std::memcpy(bytes + field.offset, &value, sizeof value);
  };
  switch (field.kind) {
    case OwnKind::boolean:
      return as(false);
    case OwnKind::int32:
      return as(int32_t{0});
    case OwnKind::uint32:
      return as(uint32_t{0});
    case OwnKind::choice:
      return as(uint8_t{0});
    case OwnKind::distribution:
      return as(Distribution());
    default:
      return as(0.0F);
  }
}

Json dump_field(const OwnField& field, std::vector<std::byte> bytes) {
  Json json = Json::object();
  if (field.kind == OwnKind::section) {
    for (const OwnField& member : field.members) {
      json[member.param.key] = dump_field(member, bytes);
    }
    return json;
  }
  with_value(field, bytes.data(), [&](const auto& value) { json = dump(value); });
  return field.kind == OwnKind::choice && json < field.choices.size() ? Json(field.choices[json.get<size_t>()])
                                                                      : json;
}

/// Returns false if the value is not of the field's kind.
bool load_field(const OwnField& field, const Json& json, std::byte* bytes, std::vector<std::string>& misfits) {
  if (field.kind == OwnKind::section) {
    Json given = json.is_object() ? json : Json::object();
    given.emplace("enabled", true);  // to mention a section is to turn it on
    for (const auto& [key, value] : given.items()) {
      const auto member =
          std::ranges::find(field.members, key, [](const OwnField& one) { return one.param.key; });
      if (member == field.members.end() ? key != "enabled" : !load_field(*member, value, bytes, misfits)) {
        misfits.push_back(key);
      }
    }
    return json.is_object();
  }
  const auto choice = std::ranges::find_if(field.choices, [&](const char* name) { return json == name; });
  const bool fits = field.kind == OwnKind::choice         ? choice != field.choices.end()
                    : field.kind == OwnKind::distribution ? json.contains("deviation")
                    : field.kind == OwnKind::boolean      ? json.is_boolean()
                                                          : json.is_number();
  if (fits) {
    with_value(field, bytes, [&](auto& value) {
      load(field.kind == OwnKind::choice ? Json(choice - field.choices.begin()) : json, value);
    });
  }
  return fits;
}

Spec spec_of(const OwnField& field, const std::vector<std::byte>& defaults) {
  using Kind = Spec::Kind;
  constexpr std::array kKinds = {Kind::boolean, Kind::integer,      Kind::integer, Kind::number,
                                 Kind::choice,  Kind::distribution, Kind::section};
  Spec spec;
  spec.kind = kKinds[static_cast<size_t>(field.kind)];
  spec.param = field.param;
  if (Range& range = spec.param.range; spec.kind == Kind::integer) {
    range.min = std::max<double>(range.min, field.kind == OwnKind::int32 ? INT32_MIN : 0);
    range.max = std::min<double>(range.max, field.kind == OwnKind::int32 ? INT32_MAX : UINT32_MAX);
  }
  spec.choices.assign(field.choices.begin(), field.choices.end());
  for (const OwnField& member : field.members) {
    spec.children.push_back(spec_of(member, defaults));
  }
  spec.shorthand = spec.member(field.shorthand) != nullptr ? field.shorthand : "";
  spec.fallback = spec.kind == Kind::section ? Json() : dump_field(field, defaults);
  return spec;
}

/// Paths are made of keys with dots between them.
void check_keys(const std::vector<OwnField>& fields, const std::string& place, Problems& problems) {
  std::set<std::string> seen;
  for (const OwnField& field : fields) {
    const std::string key = field.param.key;
    if (key.empty() || key.find_first_of(".=") != std::string::npos || !seen.insert(key).second) {
      problems.add(joined(place, key), "a key must not be empty, hold a dot or =, or be declared twice");
    }
    if (key == "enabled" && field.kind != OwnKind::boolean) {
      problems.add(joined(place, key), "must be a bool");
    }
    check_keys(field.members, joined(place, key), problems);
  }
}

void check_code(const BehaviourCode& code, const std::string& file) {
  Problems problems;
  if (code.parameters.size() != 1 || code.parameters.front().kind != OwnKind::section) {
    problems.add("Behaviour::declare", "must declare one struct of parameters, whose key names the behaviour");
  }
  check_keys(code.parameters, "", problems);
  std::vector<OwnField> states;
  std::set<std::string> columns;
  for (const OwnColumnLayout& column : code.columns) {
    states.insert(states.end(), column.fields.begin(), column.fields.end());
    for (const OwnField& field : column.fields) {
      if (field.kind < OwnKind::distribution &&
          OwnState{"", "", 0, &field}.within(column.fresh.data()).at(0) != 0) {
        problems.add(field.param.key, "state always starts as zeros, so it cannot have another initial value");
      }
    }
    if (!columns.insert(column.name).second) {
      problems.add(column.name, "two columns have this name");
    }
  }
  check_keys(states, "", problems);
  for (const OwnField& state : states) {
    if (state.kind == OwnKind::section || state.kind == OwnKind::distribution) {
      problems.add(state.param.key, "a declared piece of state must be a number, a bool or a choice");
    }
  }
  if (!code.works_in_2d && !code.works_in_3d) {
    problems.add("Law",
                 "expected a public `finish(Motion<Self::kDims>&)`, and any `meet` to be a public `meet(const "
                 "Neighbour<Self::kDims>&)`");
  }
  problems.throw_if_any(file);
}

}  // namespace

OwnBehaviour::OwnBehaviour(BehaviourSource source, BehaviourCode code, const void* const* kernels)
    : source_(std::move(source)), code_(std::move(code)), kernels_(kernels) {
  check_code(code_, source_.file);
  spec_ = spec_of(code_.parameters.front(), code_.defaults);
  if (spec_.member("enabled") == nullptr) {
    spec_.children.push_back(
        describe(false, {"enabled", spec_.param.label, "", {}, "Whether the crowd has it."}));
  }
  spec_.shorthand = spec_.shorthand.empty() ? "enabled" : spec_.shorthand;
  name_ = spec_.param.key;
  Problems problems;
  check(spec_, dump_field(code_.parameters.front(), code_.defaults), "the default of " + name_, problems);
  problems.throw_if_any(source_.file);
  salt_ = static_cast<uint32_t>(hash_of(name_));
  for (const OwnColumnLayout& column : code_.columns) {
    std::string layout = std::to_string(column.record);
    for (const OwnField& field : column.fields) {
      layout += fmt::format(" {} {} {}", field.param.key, static_cast<int>(field.kind), field.offset);
    }
    columns_.emplace_back(fmt::format("{}.{}#{:016x}", name_, column.name, hash_of(layout)), column.record);
    for (const OwnField& field : column.fields) {
      states_.push_back({joined(name_, field.param.key), columns_.back().first, column.record, &field});
    }
  }
}

const OwnBehaviour& OwnBehaviour::compile(const std::string& file_or_name) {
  static std::mutex mutex;
  static auto& all = *new std::list<const OwnBehaviour*>();
  BehaviourSource source = BehaviourSource::read(file_or_name);
  const std::scoped_lock lock(mutex);
  const auto known = std::ranges::find_if(all, [&](const OwnBehaviour* one) {
    return one->source_.text == source.text && one->file() == source.file;
  });
  if (known != all.end()) {
    return **known;
  }
  BehaviourCode code = compile_for_cpu(source);
  return *all.emplace_back(new OwnBehaviour(std::move(source), std::move(code), nullptr));
}

const std::vector<const OwnBehaviour*>& OwnBehaviour::built_in() {
  static const auto& all = *[] {
    auto* made = new std::vector<const OwnBehaviour*>();
    for (BuiltInBehaviour& one : built_in_behaviours()) {
      made->push_back(new OwnBehaviour({one.file, "", "", ""}, std::move(one.code), one.kernels));
    }
    return made;
  }();
  return all;
}

OwnKernel OwnBehaviour::kernel(uint32_t index, int architecture) const {
  constexpr std::array kNames = {"own_law_in_2d", "own_law_in_3d", "own_passes"};
  if (kernels_ != nullptr) {
    return {.symbol = kernels_[index]};
  }
  const std::scoped_lock lock(mutex_);
  if (!images_.contains(architecture)) {
    images_.emplace(architecture, compile_for_gpu(source_, code_, architecture));
  }
  return {.image = images_.at(architecture).data(), .name = kNames[index]};
}

OwnColumns columns_of(const std::vector<const OwnBehaviour*>& behaviours) {
  OwnColumns all;
  for (const OwnBehaviour* behaviour : behaviours) {
    all.insert(all.end(), behaviour->columns().begin(), behaviour->columns().end());
  }
  return all;
}

OwnValues::OwnValues(const OwnBehaviour& of, Json checked)
    : behaviour(&of),
      given(std::move(checked)),
      bytes(of.code().defaults),
      is_enabled(given.is_object() && given.value("enabled", Json()) != false) {
  if (given.is_object()) {
    load_field(of.code().parameters.front(), given, bytes.data(), misfits);
  }
}

Json OwnValues::dump() const {
  Json json = dump_field(behaviour->code().parameters.front(), bytes);
  json["enabled"] = is_enabled;
  return json;
}

Needs OwnValues::needs() const {
  Needs all = is_enabled ? behaviour->code().needs(bytes.data()) : Needs();
  all.features = is_enabled ? feature::kOwn : 0;
  return all;
}

}  // namespace throng
