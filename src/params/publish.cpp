#include "params/publish.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "params/distributions.hpp"

namespace throng {
namespace {

using Kind = Spec::Kind;

bool is_bounded(const Range& range) { return range.min != Range{}.min || range.max != Range{}.max; }

Json number_schema(const Spec& spec) {
  Json schema = {{"type", spec.kind == Kind::integer ? "integer" : "number"}};
  if (is_bounded(spec.param.range)) {
    schema["minimum"] = spec.param.range.min;
    schema["maximum"] = spec.param.range.max;
  }
  return schema;
}

Json either(const Json& a, const Json& b) { return {{"anyOf", Json::array({a, b})}}; }

Json object_schema(const Json& properties) {
  return {{"type", "object"}, {"additionalProperties", false}, {"properties", properties}};
}

Json type_schema(const Spec& spec);

Json section_schema(const Spec& spec) {
  Json properties = Json::object();
  for (const Spec& child : spec.children) {
    const std::string unit = child.param.unit;
    Json& schema = properties[child.param.key];
    schema["description"] = child.param.help + (unit.empty() ? "" : " [" + unit + "]");
    if (!child.fallback.is_null()) {
      schema["default"] = child.fallback;
    }
    schema.update(type_schema(child));
  }
  return spec.shorthand.empty() ? object_schema(properties)
                                : either(type_schema(*spec.member(spec.shorthand)), object_schema(properties));
}

Json type_schema(const Spec& spec) {
  switch (spec.kind) {
    case Kind::boolean:
      return {{"type", "boolean"}};
    case Kind::integer:
    case Kind::number:
      return number_schema(spec);
    case Kind::text:
    case Kind::file:
      return {{"type", "string"}};
    case Kind::choice:
      return {{"enum", spec.choices}};
    case Kind::color:
      return {{"type", "string"}, {"pattern", "^#([0-9a-fA-F]{3}){1,2}$"}};
    case Kind::point:
      return {{"type", "array"}, {"items", number_schema(spec)}, {"minItems", 2}, {"maxItems", 3}};
    case Kind::distribution: {
      const Json number = number_schema(spec);
      const Json spread = {{"type", "number"}, {"minimum", 0}};
      const Json row = {{"type", "array"}, {"items", {{"type", "number"}}}, {"minItems", 2}, {"maxItems", 2}};
      const Json table = {{"type", "array"}, {"items", row}, {"maxItems", Distribution::kMostRows}};
      Json forms = {number, table,
                    object_schema({{"min", number},
                                   {"max", number},
                                   {"mean", number},
                                   {"deviation", spread},
                                   {"log_mean", {{"type", "number"}}},
                                   {"log_deviation", spread},
                                   {"exponential", number},
                                   {"table", table}})};
      if (std::string_view(spec.param.unit) == "s") {
        forms.push_back({{"enum", time_presets()}});
      }
      return {{"anyOf", forms}};
    }
    case Kind::section:
      return section_schema(spec);
    case Kind::list: {
      const Json list = {{"type", "array"}, {"items", type_schema(spec.item())}};
      return spec.takes_single_item() ? either(type_schema(spec.item()), list) : list;
    }
    case Kind::map:
      return {{"type", "object"}, {"additionalProperties", type_schema(spec.item())}};
    default:
      return Json::object();
  }
}

std::string values_of(const Spec& spec) {
  const Range& range = spec.param.range;
  std::string span = is_bounded(range) ? fmt::format("{:.10g} to {:.10g}", range.min, range.max) : "number";
  switch (spec.kind) {
    case Kind::boolean:
      return "true, false";
    case Kind::integer:
      return "whole, " + span;
    case Kind::number:
      return span;
    case Kind::distribution:
      return "distribution, " + span;
    case Kind::text:
      return "text";
    case Kind::file:
      return "path";
    case Kind::choice:
      return fmt::format("{}", fmt::join(spec.choices, ", "));
    case Kind::color:
      return "#rrggbb";
    case Kind::point:
      return "point";
    case Kind::list:
      return (spec.takes_single_item() ? "one or a list: " : "list: ") + values_of(spec.item());
    case Kind::map:
      return "by name: " + values_of(spec.item());
    case Kind::section:
      return "object";
    default:
      return "any";
  }
}

void write_section(const Spec& spec, const std::string& path, std::string& page) {
  page += fmt::format("\n## {}\n\n", path.empty() ? "Top level" : "`" + path + "`");
  if (!spec.shorthand.empty()) {
    page += fmt::format("A bare value in place of this object stands for `{}`.\n\n", spec.shorthand);
  }
  page += "| Key | Values | Unit | Default | Meaning |\n|---|---|---|---|---|\n";
  for (const Spec& child : spec.children) {
    const bool has_default =
        !child.fallback.is_null() && !(child.fallback.is_string() && child.fallback.get<std::string>().empty());
    page += fmt::format("| `{}` | {} | {} | {} | {} |\n", child.param.key, values_of(child), child.param.unit,
                        has_default ? "`" + child.fallback.dump() + "`" : "", child.param.help);
  }
  for (const Spec& child : spec.children) {
    const bool many = child.kind == Kind::list || child.kind == Kind::map;
    if (const Spec& inner = many ? child.item() : child; inner.kind == Kind::section) {
      write_section(inner,
                    fmt::format("{}{}{}{}", path, path.empty() ? "" : ".", child.param.key, many ? ".*" : ""),
                    page);
    }
  }
}

}  // namespace

Json json_schema(const Spec& root) {
  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "Throng scenario"}};
  schema.update(type_schema(root));
  return schema;
}

std::string reference_page(const Spec& scenario, const Spec& study) {
  std::string page =
      "# Parameter reference\n\n"
      "Made by `throng schema --markdown`; edit the declarations, not this page. "
      "[Scenarios](scenarios.md) explains points, distributions and paths.\n";
  write_section(scenario, "", page);
  page += "\n# Studies\n";
  write_section(study, "", page);
  return page;
}

}  // namespace throng
