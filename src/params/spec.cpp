#include "params/spec.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/problems.hpp"
#include "params/distributions.hpp"

namespace throng {
namespace {

using Kind = Spec::Kind;

class Checker {
 public:
  Checker(const Spec& spec, const Json& value, const std::string& place, Problems& problems)
      : spec_(spec), value_(value), place_(place), problems_(problems) {}

  Json run() {
    switch (spec_.kind) {
      case Kind::boolean:
        return value_.is_boolean() ? value_ : expected("true or false");
      case Kind::integer:
        return integer();
      case Kind::number:
        return number(value_, place_);
      case Kind::text:
      case Kind::file:
        return value_.is_string() ? value_ : expected("text in quotes");
      case Kind::choice:
        return choice();
      case Kind::color:
        return color();
      case Kind::point:
        return point();
      case Kind::distribution:
        return check_distribution(spec_.param, value_, place_, problems_);
      case Kind::section:
      case Kind::map:
        return object();
      case Kind::list:
        return list();
      default:
        return value_;
    }
  }

 private:
  Json refuse(const std::string& place, const std::string& cause) {
    problems_.add(place, cause);
    return {};
  }
  Json expected(const std::string& what) {
    return refuse(place_, fmt::format("expected {}, found {}", what, excerpt(value_)));
  }

  Json number(const Json& value, const std::string& place) {
    const Range& range = spec_.param.range;
    if (!value.is_number()) {
      return refuse(place, "expected a number, found " + excerpt(value));
    }
    // A limit may have passed through a float on its way into a file.
    const auto given = value.get<double>();
    if (given < range.min - 1e-7 * std::abs(range.min) ||
        given > range.max + (spec_.kind == Kind::integer ? 0 : 1e-7 * std::abs(range.max))) {
      const std::string unit = spec_.param.unit;
      return refuse(place, fmt::format("{} is outside the allowed range, {:.10g} to {:.10g}{}", excerpt(value),
                                       range.min, range.max, unit.empty() ? "" : " " + unit));
    }
    return value;
  }

  Json integer() {
    if (number(value_, place_).is_null()) {
      return {};
    }
    const auto given = value_.get<double>();
    return given == std::floor(given) ? Json(static_cast<int64_t>(given)) : expected("a whole number");
  }

  Json choice() {
    if (!value_.is_string()) {
      return expected(fmt::format("one of {}", fmt::join(spec_.choices, ", ")));
    }
    if (std::ranges::find(spec_.choices, value_.get<std::string>()) == spec_.choices.end()) {
      return refuse(place_,
                    fmt::format("{} is not one of {}", excerpt(value_), fmt::join(spec_.choices, ", ")));
    }
    return value_;
  }

  Json color() {
    const std::string text = value_.is_string() ? value_.get<std::string>() : "";
    if (!text.starts_with('#') || (text.size() != 4 && text.size() != 7) ||
        text.find_first_not_of("0123456789abcdefABCDEF", 1) != std::string::npos) {
      return expected("a colour such as \"#d1495b\"");
    }
    return text.size() == 7 ? text : fmt::format("#{0}{0}{1}{1}{2}{2}", text[1], text[2], text[3]);
  }

  Json point() {
    if (!value_.is_array() || value_.size() < 2 || value_.size() > 3) {
      return expected("[x, y] or [x, y, z]");
    }
    return std::ranges::all_of(value_, [&](const Json& part) { return !number(part, place_).is_null(); })
               ? value_
               : Json();
  }

  Json object() {
    const Json expanded = value_.is_object() ? Json() : spec_.expand(value_);
    const Json& given = value_.is_object() ? value_ : expanded;
    if (!given.is_object()) {
      return expected("an object in { }");
    }
    Json clean = Json::object();
    for (const auto& [key, part] : given.items()) {
      const Spec* member = spec_.kind == Kind::map ? &spec_.item() : spec_.member(key);
      if (member == nullptr) {
        refuse(joined(place_, key), "unknown key" + spec_.advice_on(key));
      } else if (member->kind == Kind::any) {
        clean[key] = part;
      } else if (!part.is_null()) {
        if (Json checked = check(*member, part, value_.is_object() ? joined(place_, key) : place_, problems_);
            !checked.is_null()) {
          clean[key] = std::move(checked);
        }
      }
    }
    return clean;
  }

  Json list() {
    const Json expanded = value_.is_array() ? Json() : spec_.expand(value_);
    const Json& given = value_.is_array() ? value_ : expanded;
    if (!given.is_array()) {
      return expected("a list in [ ]");
    }
    Json clean = Json::array();
    for (size_t index = 0; index < given.size(); ++index) {
      // A bad item stays, as null, so that later ones keep their index.
      clean.push_back(check(spec_.item(), given[index],
                            value_.is_array() ? joined(place_, item_key(given[index], index)) : place_,
                            problems_));
    }
    return clean;
  }

  const Spec& spec_;
  const Json& value_;
  const std::string& place_;
  Problems& problems_;
};

}  // namespace

const Spec* Spec::member(std::string_view key) const {
  const auto found = std::ranges::find_if(children, [&](const Spec& child) { return child.param.key == key; });
  return found == children.end() ? nullptr : &*found;
}

std::vector<std::string> Spec::keys() const {
  std::vector<std::string> all;
  all.reserve(children.size());
  for (const Spec& child : children) {
    all.emplace_back(child.param.key);
  }
  return all;
}

std::string Spec::advice_on(const std::string& key) const {
  const std::string remedy = fmt::format(
      ". If it is a behaviour, load the file of \"{}\" first: with --behaviour FILE, the window's File menu or "
      "throng.load_behaviour",
      key);
  return suggestion(key, keys()) + (takes_behaviours ? remedy : "");
}

bool Spec::takes_single_item() const {
  return kind == Kind::list && (item().kind == Kind::text || item().kind == Kind::choice);
}

Json Spec::expand(Json value) const {
  if (!shorthand.empty() && !value.is_object() && !value.is_null()) {
    return Json::object({{shorthand, std::move(value)}});
  }
  return takes_single_item() && value.is_string() ? Json::array({std::move(value)}) : value;
}

std::string joined(const std::string& path, const std::string& key) {
  return path.empty() ? key : path + "." + key;
}

std::string item_key(const Json& item, size_t index) {
  const bool named = item.is_object() && item.contains("name") && item["name"].is_string() &&
                     !item["name"].get<std::string>().empty();
  return named ? item["name"].get<std::string>() : std::to_string(index);
}

void for_each_leaf(const Spec& spec, Json& node, const std::function<void(const Spec&, Json&)>& visit) {
  if (spec.children.empty()) {
    visit(spec, node);
  } else if (!spec.shorthand.empty() && !node.is_object()) {
    for_each_leaf(*spec.member(spec.shorthand), node, visit);
  } else if (spec.takes_single_item() && node.is_string()) {
    visit(spec.item(), node);
  } else if (node.is_structured()) {
    for (const auto& [key, value] : node.items()) {
      if (const Spec* below = spec.kind == Kind::section ? spec.member(key) : &spec.item()) {
        for_each_leaf(*below, value, visit);
      }
    }
  }
}

Json check(const Spec& spec, const Json& value, const std::string& place, Problems& problems) {
  return Checker(spec, value, place, problems).run();
}

}  // namespace throng
