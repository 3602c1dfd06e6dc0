#include "ui/widgets/shares.hpp"

#include <fmt/format.h>

#include "scenario/profiles.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

std::vector<std::string> names_for(const Settings& settings, std::string_view key) {
  if (key == "mix") {
    return profile_names(settings);
  }
  if (key != "groups") {
    return settings.zones.names();
  }
  std::vector<std::string> sizes;
  for (uint32_t size = 1; size <= kLargestGroup; ++size) {
    sizes.push_back(std::to_string(size));
  }
  return sizes;
}

/// With one set to `share`, or with none removed. The others keep their proportions.
Json with_share(Json shares, const std::string& name, std::optional<double> share, bool adds_up) {
  double others = 0;
  for (const auto& [own, value] : shares.items()) {
    others += own == name ? 0 : value.get<double>();
  }
  const auto count = static_cast<double>(shares.size() - shares.count(name));
  share = share && adds_up && count == 0 ? 1 : share;
  for (const auto& [own, value] : shares.items()) {
    if (adds_up && own != name) {
      value =
          std::round((1 - share.value_or(0)) * (others > 0 ? value.get<double>() / others : 1 / count) * 1e4) /
          1e4;
    }
  }
  if (share) {
    shares[name] = *share;
  } else {
    shares.erase(name);
  }
  return shares.empty() ? Json() : shares;
}

}  // namespace

std::optional<Json> edit_shares(const Settings& settings, std::string_view key, const Json& shares,
                                float width) {
  const Json given = shares.is_object() ? shares : Json::object();
  const bool adds_up = key != "knows";
  const float side = 0.85F * ImGui::GetFrameHeight();
  std::optional<Json> change;
  ImGui::BeginGroup();
  for (const auto& [name, value] : given.items()) {
    ImGui::PushID(name.c_str());
    if (double share = value; number_field("##share", share, {0, 1}, "", em(3.4F))) {
      change = with_share(given, name, std::clamp(share, 0.0, 1.0), adds_up);
    }
    locate(fmt::format("share of {} in {}", name, key));
    ImGui::SameLine(0, em(0.2F));
    if (ImGui::Button("×", {side, 0})) {
      change = with_share(given, name, std::nullopt, adds_up);
    }
    ImGui::SameLine(0, em(0.3F));
    text(name);
    ImGui::PopID();
  }
  ImGui::SetNextItemWidth(width);
  if (ImGui::BeginCombo("##add", "Add")) {
    for (const std::string& name : names_for(settings, key)) {
      ImGui::PushID(name.c_str());
      if (!given.contains(name) && selectable_text(name, false)) {
        change = with_share(given, name,
                            adds_up ? std::round(100 / (static_cast<double>(given.size()) + 1)) / 100 : 0.5,
                            adds_up);
      }
      locate("choice " + name);
      ImGui::PopID();
    }
    ImGui::EndCombo();
  }
  locate(fmt::format("add to {}", key));
  ImGui::EndGroup();
  return change;
}

}  // namespace throng::ui
