#include "ui/widgets/value_editor.hpp"

#include "base/problems.hpp"
#include "params/reflect.hpp"
#include "scenario/profiles.hpp"
#include "ui/widgets/shares.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

using Kind = Spec::Kind;
using Change = std::optional<Json>;

/// Several numbers in a row. Returns whether one has changed.
bool edit_numbers(std::span<double> numbers, const std::function<Range(size_t)>& range, const std::string& unit,
                  float width) {
  const float gap = em(0.2F);
  const auto count = static_cast<float>(numbers.size());
  bool changed = false;
  ImGui::BeginGroup();
  for (size_t part = 0; part < numbers.size(); ++part) {
    ImGui::PushID(static_cast<int>(part));
    if (part > 0) {
      ImGui::SameLine(0, gap);
    }
    changed |= number_field("##part", numbers[part], range(part), part + 1 == numbers.size() ? unit : "",
                            (width - gap * (count - 1)) / count);
    ImGui::PopID();
  }
  ImGui::EndGroup();
  return changed;
}

Change edit_point(const Workspace& workspace, const Spec& spec, const Json& value, float width) {
  std::vector<double> parts =
      value.is_null() ? std::vector<double>(workspace.settings().dims()) : value.get<std::vector<double>>();
  const Floor& floor = *workspace.scenario().floor();
  const std::string unit = spec.param.unit;
  const auto range = [&](size_t part) {
    Range usual = spec.param.range;
    if (const auto axis = static_cast<int>(part); usual.usual_max == usual.usual_min) {
      usual.usual_min = unit == "m" && floor.high[axis] > floor.low[axis] ? floor.low[axis] : -10;
      usual.usual_max = unit == "m" && floor.high[axis] > floor.low[axis] ? floor.high[axis] : 10;
    }
    return usual;
  };
  return edit_numbers(parts, range, unit, width) ? Change(parts) : std::nullopt;
}

/// The menu that gives a distribution another shape, about the same mean.
Change choose_spread(double mean, const Param& param) {
  if (!ImGui::BeginPopup("spread")) {
    return std::nullopt;
  }
  const auto number = [&](double value) {
    return json_number(static_cast<float>(std::clamp(value, param.range.min, param.range.max)));
  };
  const double spread = mean > 0 ? 0.1 * mean : 1;
  const Json low = number(mean - spread);
  const Json high = number(mean + spread);
  const double middle = mean > 0 ? mean : high.get<double>();
  Change change;
  const auto offer = [&](const std::string& label, const Json& value) {
    change = ImGui::MenuItem(label.c_str()) ? value : change;
    locate("spread " + label);
  };
  offer("The same for all", number(mean));
  offer("Uniform: least and most", {{"min", low}, {"max", high}});
  offer("Normal: mean and deviation",
        {{"mean", number(mean)}, {"deviation", json_number(static_cast<float>(spread))}});
  if (param.range.min >= 0) {
    offer("Log-normal: mean and deviation of the logarithm",
          {{"log_mean", tidy(std::log(middle), 3)}, {"log_deviation", 0.3}});
    offer("Exponential: mean", {{"exponential", number(middle)}});
  }
  offer("Table: values, and the share up to each", {{"table", {{low, 0}, {number(mean), 0.5}, {high, 1}}}});
  if (std::string_view(param.key) == "premovement") {
    ImGui::Separator();
    std::ranges::for_each(time_presets(), [&](const std::string& preset) { offer(preset, preset); });
  }
  ImGui::EndPopup();
  return change;
}

/// The numbers that one shape of distribution is given by.
struct SpreadForm {
  const char* sign;
  std::vector<std::string> keys;

  static SpreadForm of(const Json& value) {
    for (const SpreadForm& form : {SpreadForm{"ln", {"log_mean", "log_deviation"}},
                                   {"e", {"exponential"}},
                                   {"±", {"mean", "deviation"}},
                                   {"↔", {"min", "max"}}}) {
      if (value.contains(form.keys[0])) {
        return form;
      }
    }
    return {value.is_number() ? "=" : "…", {}};
  }
};

Change edit_spread_numbers(const Param& param, const Json& value, const SpreadForm& form, float width) {
  std::vector<double> parts;
  std::ranges::transform(form.keys, std::back_inserter(parts),
                         [&](const std::string& key) { return value[key].get<double>(); });
  parts = value.is_number() ? std::vector{value.get<double>()} : parts;
  const std::vector<double> before = parts;
  const bool is_logarithm = value.contains("log_mean");
  const auto range = [&](size_t part) {
    if (is_logarithm) {
      return part == 0 ? Range{-50, 50, 0, 8} : Range{0, 5, 0, 1.5};
    }
    return value.contains("mean") && part == 1 ? Range{0, param.range.max, 0, before[0] / 2 + 1e-30}
                                               : param.range;
  };
  if (!edit_numbers(parts, range, is_logarithm ? "" : param.unit, width)) {
    return std::nullopt;
  }
  if (value.is_number()) {
    return parts[0];
  }
  if (form.keys[0] == "min") {
    parts[1] = parts[0] != before[0] ? std::max(parts[0], parts[1]) : parts[1];
    parts[0] = std::min(parts[0], parts[1]);
  }
  Json changed;
  for (size_t part = 0; part < parts.size(); ++part) {
    changed[form.keys[part]] = parts[part];
  }
  return changed;
}

Change edit_as_json(Workspace& workspace, const Spec& spec, const Json& value, float width);

Change edit_distribution(Workspace& workspace, const Spec& spec, const Json& value, float width) {
  const SpreadForm form = SpreadForm::of(value);
  const float side = 0.85F * ImGui::GetFrameHeight();
  ImGui::BeginGroup();
  Change change =
      value.is_object() && form.keys.empty()
          ? edit_as_json(workspace, spec, value["table"], width - side - em(0.2F))
          : (value.is_null() ? edit_as_json(workspace, spec, value, width - side - em(0.2F))
                             : edit_spread_numbers(spec.param, value, form, width - side - em(0.2F)));
  ImGui::SameLine(0, em(0.2F));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
  if (ImGui::Button(form.sign, {side, 0})) {
    ImGui::OpenPopup("spread");
  }
  locate(fmt::format("spread of {}", spec.param.key));
  ImGui::PopStyleVar();
  ImGui::EndGroup();
  if (!ImGui::IsPopupOpen("spread")) {
    return change;
  }
  Problems none;
  const Json checked = check_distribution(spec.param, value, "", none);
  return choose_spread(checked.is_null() ? spec.param.range.usual_max / 2 : load_distribution(checked).mean,
                       spec.param);
}

/// With `many`, the value is a list that each name is put into or taken out of. Null chooses none.
Change edit_names(const std::vector<std::string>& names, const Json& value, bool many, float width) {
  std::vector<std::string> chosen(value.begin(), value.end());
  Change change;
  ImGui::SetNextItemWidth(width);
  if (ImGui::BeginCombo("##names", fmt::format("{}", fmt::join(chosen, ", ")).c_str())) {
    for (const std::string& name : names) {
      ImGui::PushID(name.c_str());
      const bool is_chosen = std::ranges::count(chosen, name) > 0;
      if (selectable_text(name, is_chosen)) {
        if (is_chosen) {
          std::erase(chosen, name);
        } else {
          chosen.push_back(name);
        }
        change = many ? Json(chosen) : Json(name);
      }
      locate("choice " + name);
      ImGui::PopID();
    }
    if (names.empty()) {
      text("There are none yet.", kFaint);
    }
    ImGui::EndCombo();
  }
  return change;
}

/// Its shape, or none at all. A drawn one comes from the Order tool.
Change edit_formation(const Spec& spec, const Json& value, float width) {
  std::vector<std::string> shapes = spec.member("shape")->choices;
  std::erase(shapes, "drawn");
  shapes.insert(shapes.begin(), "none");
  const Change change = edit_names(shapes, value.is_null() ? Json("none") : value["shape"], false, width);
  return change == Change("none") ? Change(Json()) : change;
}

Change edit_color(const Json& value, float width) {
  Color color;
  load(value, color);
  if (ImGui::ColorButton("##color", {color.rgb.r, color.rgb.g, color.rgb.b, 1}, ImGuiColorEditFlags_NoTooltip,
                         {width, 0})) {
    ImGui::OpenPopup("picker");
  }
  bool changed = false;
  if (ImGui::BeginPopup("picker")) {
    changed = ImGui::ColorPicker3("##picker", &color.rgb.r,
                                  ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_DisplayHex);
    ImGui::EndPopup();
  }
  return changed && dump(color) != value ? Change(dump(color)) : std::nullopt;
}

/// Whatever has no widget of its own is typed as JSON.
Change edit_as_json(Workspace& workspace, const Spec& spec, const Json& value, float width) {
  constexpr size_t kLongestList = 200;
  if (value.size() > kLongestList) {
    ImGui::AlignTextToFramePadding();
    text(grouped(value.size()) + " items", kFaint);
    return std::nullopt;
  }
  std::string typed = value.is_null() || (value.empty() && value.is_structured()) ? "" : value.dump();
  if (!text_field("##json", typed, width, "JSON")) {
    return std::nullopt;
  }
  try {
    const bool is_word = spec.kind == Kind::any && !Json::accept(typed) && typed.find_first_of("[{") != 0;
    return typed.empty() ? Json() : (is_word ? Json(typed) : parse_json(typed, spec.param.label));
  } catch (const InputError& error) {
    workspace.session.notify({error.what(), true});
    return std::nullopt;
  }
}

/// The names that a parameter chooses among, if it names levels, zones or the like.
std::optional<std::vector<std::string>> places_named_by(const Settings& settings, const Spec& spec) {
  const std::string_view key = spec.kind == Kind::text || spec.kind == Kind::list ? spec.param.key : "";
  if (key == "on_level" || (key == "level" && std::string_view(spec.param.label) != kPlanLevelLabel)) {
    std::vector<std::string> names = settings.levels.names();
    std::ranges::copy(settings.links.names(), std::back_inserter(names));
    return names;
  }
  if (key == "stops" || key == "start" || key == "discharge") {
    return settings.levels.names();
  }
  if (key == "zones" && std::string_view(spec.param.help).ends_with("services.")) {
    std::vector<std::string> names = settings.zones.names();
    std::ranges::copy(settings.services.names(), std::back_inserter(names));
    return names;
  }
  if (key == "zones" || key == "zone" || key == "outside") {
    return settings.zones.names();
  }
  if (key == "charge" || key == "of" || key == "follow" || key == "staying") {
    return settings.crowd_names();
  }
  if (key == "service") {
    return settings.services.names();
  }
  if (key == "like") {
    return built_in_profiles().names();
  }
  if (key == "avoids") {
    return spec.item().choices;
  }
  return std::nullopt;
}

Change edit_color_state(const Workspace& workspace, float width) {
  std::vector<std::string> names;
  for (const OwnBehaviour* behaviour : workspace.scenario().behaviours()) {
    std::ranges::transform(behaviour->states(), std::back_inserter(names), &OwnState::name);
  }
  const OwnState* shown = workspace.scenario().own_state(workspace.view.color_state);
  return edit_names(names, shown != nullptr ? shown->name : "", false, width);
}

}  // namespace

std::optional<Json> edit_value(Workspace& workspace, const Spec& spec, const Json& value, float width) {
  if (spec.kind == Kind::text && std::string_view(spec.param.key) == "color_state") {
    return edit_color_state(workspace, width);
  }
  if (spec.kind == Kind::section && spec.shorthand == "shape") {
    return edit_formation(spec, value, width);
  }
  if (std::string_view(spec.param.key) == "shoot" && value.is_string()) {
    std::vector<std::string> names = workspace.settings().crowd_names();
    std::ranges::copy(workspace.settings().zones.names(), std::back_inserter(names));
    return edit_names(names, value, false, width);
  }
  if (const auto places = places_named_by(workspace.settings(), spec)) {
    return edit_names(*places, value, spec.kind == Kind::list, width);
  }
  switch (spec.kind) {
    case Kind::boolean: {
      bool on = value == true;
      return ImGui::Checkbox("##on", &on) ? Change(on) : std::nullopt;
    }
    case Kind::integer:
    case Kind::number: {
      double number = value.is_null() ? std::nan("") : value.get<double>();
      const bool whole = spec.kind == Kind::integer;
      if (!number_field("##number", number, spec.param.range, spec.param.unit, width, whole)) {
        return std::nullopt;
      }
      return number == std::floor(number) && std::abs(number) < 1e15 ? Json(static_cast<int64_t>(number))
                                                                     : Json(number);
    }
    case Kind::text:
    case Kind::file: {
      std::string words = value.is_null() ? "" : value.get<std::string>();
      return text_field("##text", words, width) ? Change(words.empty() ? Json() : Json(words)) : std::nullopt;
    }
    case Kind::choice:
      return edit_names(spec.choices, value.is_null() ? spec.fallback : value, false, width);
    case Kind::color:
      return edit_color(value.is_null() ? dump(Color()) : value, width);
    case Kind::point:
      return edit_point(workspace, spec, value, width);
    case Kind::distribution:
      return edit_distribution(workspace, spec, value.is_null() ? spec.fallback : value, width);
    default:
      if (spec.kind == Kind::map && spec.item().kind == Kind::number) {
        return edit_shares(workspace.settings(), spec.param.key, value, width);
      }
      if (spec.kind == Kind::list && spec.item().kind == Kind::choice && value.size() == 1) {
        return edit_names(spec.item().choices, value[0], false, width);
      }
      return edit_as_json(workspace, spec, value, width);
  }
}

}  // namespace throng::ui
