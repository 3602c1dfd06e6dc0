// Walks a struct's `declare`: to describe it, to fill it from checked JSON, and to write it as JSON.
#pragma once

#include <fmt/format.h>

#include <optional>

#include "params/distributions.hpp"
#include "params/spec.hpp"
#include "params/values.hpp"

namespace throng {

template <class T, template <class...> class Template>
inline constexpr bool kIsA = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIsA<Template<Arguments...>, Template> = true;

template <class T>
inline constexpr bool kIsList = kIsA<T, std::vector> || kIsA<T, SharedList>;

template <class T, class Visitor>
void for_each_member(T& section, Visitor visitor) {
  section.declare(visitor);
}

/// Every value of `value`, defaults included; null for what is not set.
template <class T>
Json dump(const T& value) {
  Json json;
  if constexpr (std::is_same_v<T, float>) {
    json = json_number(value);
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    json = value;
  } else if constexpr (std::is_same_v<T, Json>) {
    json = value.is_discarded() ? Json() : value;
  } else if constexpr (std::is_enum_v<T>) {
    json = choices(value)[static_cast<size_t>(value)];
  } else if constexpr (std::is_same_v<T, FileName>) {
    json = value.path;
  } else if constexpr (std::is_same_v<T, Color>) {
    const glm::ivec3 bytes(glm::round(value.rgb * 255.0F));
    json = fmt::format("#{:02x}{:02x}{:02x}", bytes.r, bytes.g, bytes.b);
  } else if constexpr (std::is_same_v<T, Point>) {
    for (int axis = 0; axis < value.dims; ++axis) {
      json.push_back(value.at[axis]);
    }
  } else if constexpr (std::is_same_v<T, Distribution>) {
    json = dump_distribution(value);
  } else if constexpr (kIsA<T, std::optional>) {
    json = value ? dump(*value) : Json();
  } else if constexpr (kIsList<T>) {
    json = Json::array();
    for (const auto& item : value) {
      json.push_back(dump(item));
    }
  } else if constexpr (kIsA<T, Named>) {
    json = Json::object();
    for (const auto& [name, item] : value) {
      json[name] = dump(item);
    }
  } else {
    T copy = value;
    for_each_member(copy, [&](const auto& member, const Param& param) { json[param.key] = dump(member); });
  }
  return json;
}

/// Overwrites what `json` gives and keeps the rest. `json` has been through `check`.
template <class T>
void load(const Json& json, T& value) {
  if constexpr (std::is_same_v<T, Json>) {
    value = json;
  } else if (json.is_null()) {
    return;
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    json.get_to(value);
  } else if constexpr (std::is_enum_v<T>) {
    const auto names = choices(value);
    value = static_cast<T>(std::find(names.begin(), names.end(), json.get<std::string>()) - names.begin());
  } else if constexpr (std::is_same_v<T, FileName>) {
    json.get_to(value.path);
  } else if constexpr (std::is_same_v<T, Color>) {
    const auto bits = std::stoul(json.get<std::string>().substr(1), nullptr, 16);
    value.rgb = glm::vec3(bits >> 16U, bits >> 8U & 0xFFU, bits & 0xFFU) / 255.0F;
  } else if constexpr (std::is_same_v<T, Point>) {
    value = {{json[0].get<double>(), json[1].get<double>(), json.size() > 2 ? json[2].get<double>() : 0.0},
             static_cast<int>(json.size())};
  } else if constexpr (std::is_same_v<T, Distribution>) {
    value = load_distribution(json);
  } else if constexpr (kIsA<T, std::optional>) {
    load(json, value.emplace());
  } else if constexpr (kIsList<T>) {
    std::vector<typename T::value_type> items;
    for (const Json& item : json) {
      load(item, items.emplace_back());
    }
    value = T(std::move(items));
  } else if constexpr (kIsA<T, Named>) {
    std::vector<typename T::value_type> items;
    for (const auto& [name, item] : json.items()) {
      load(item, items.emplace_back(name, typename T::Item()).second);
    }
    value = T(std::move(items));
  } else {
    if constexpr (requires { value.enabled; }) {
      value.enabled = true;  // to mention a behaviour is to turn it on
    }
    if constexpr (requires { value.prepare(json); }) {
      value.prepare(json);  // defaults that depend on other keys
    }
    for_each_member(value, [&](auto& member, const Param& param) {
      if (const auto found = json.find(param.key); found != json.end()) {
        load(*found, member);
      }
    });
  }
}

template <class T>
constexpr Spec::Kind leaf_kind() {
  using Kind = Spec::Kind;
  if constexpr (std::is_arithmetic_v<T>) {
    return std::is_same_v<T, bool> ? Kind::boolean : (std::is_integral_v<T> ? Kind::integer : Kind::number);
  }
  for (const auto& [matches, kind] : {std::pair{std::is_enum_v<T>, Kind::choice},
                                      {std::is_same_v<T, std::string>, Kind::text},
                                      {std::is_same_v<T, FileName>, Kind::file},
                                      {std::is_same_v<T, Color>, Kind::color},
                                      {std::is_same_v<T, Point>, Kind::point},
                                      {std::is_same_v<T, Distribution>, Kind::distribution},
                                      {std::is_same_v<T, Json>, Kind::any}}) {
    if (matches) {
      return kind;
    }
  }
  return Kind::section;
}

/// The Spec of a parameter whose default is `value`.
template <class T>
// NOLINTNEXTLINE(performance-unnecessary-value-param): a section's `declare` is not const
Spec describe(T value, const Param& param = {}) {
  Spec spec;
  spec.param = param;
  if constexpr (kIsA<T, std::optional>) {
    spec = describe(typename T::value_type(), param);
    spec.fallback = nullptr;
  } else if constexpr (kIsList<T>) {
    spec.kind = Spec::Kind::list;
    spec.children.push_back(describe(typename T::value_type(), param));
    spec.fallback = value.empty() ? Json() : dump(value);
  } else if constexpr (kIsA<T, Named>) {
    spec.kind = Spec::Kind::map;
    spec.children.push_back(describe(typename T::Item(), param));
  } else if constexpr (leaf_kind<T>() == Spec::Kind::section) {
    spec.kind = Spec::Kind::section;
    if constexpr (requires { T::kShorthand; }) {
      spec.shorthand = T::kShorthand;
    }
    for_each_member(
        value, [&](const auto& member, const Param& own) { spec.children.push_back(describe(member, own)); });
  } else {
    spec.kind = leaf_kind<T>();
    spec.fallback = dump(value);
    if constexpr (std::is_enum_v<T>) {
      const auto names = choices(value);
      spec.choices.assign(names.begin(), names.end());
    }
  }
  return spec;
}

}  // namespace throng
