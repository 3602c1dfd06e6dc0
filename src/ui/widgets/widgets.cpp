#include "ui/widgets/widgets.hpp"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <charconv>
#include <glm/common.hpp>
#include <map>
#include <regex>
#include <utility>

namespace throng::ui {
namespace {

Json& locations() {
  static Json all = Json::object();
  return all;
}

std::string& complaint() {
  static std::string latest;
  return latest;
}

// These outlive frames, and are ahead of the run.
struct Drag {
  double start = 0;
  double value = 0;
  bool moved = false;
};

struct Typing {
  std::string text;
  bool wants_focus = false;
};

/// The dialog that is to close when it is next drawn, or 0.
ImGuiID& dismissed_dialog() {
  static ImGuiID id = 0;
  return id;
}

Drag& current_drag() {
  static Drag drag;
  return drag;
}

/// By field, since a click can enter one before the last has been drawn again and has taken its text.
std::map<ImGuiID, Typing>& typings() {
  static std::map<ImGuiID, Typing> all;
  return all;
}

/// Maps a parameter's usual values to 0 to 1.
class Scale {
 public:
  explicit Scale(const Range& range)
      : range_(range),
        low_(range.usual_max > range.usual_min ? range.usual_min : range.min),
        high_(range.usual_max > range.usual_min ? range.usual_max : range.max),
        logarithmic_(low_ > 0 && high_ >= 50 * low_) {}

  [[nodiscard]] double share(double value) const {
    return logarithmic_ ? (value > 0 ? std::log(value / low_) / std::log(high_ / low_) : -0.02)
                        : (value - low_) / (high_ - low_);
  }

  /// To about three digits, so that a saved file reads well.
  [[nodiscard]] double value(double share, double start) const {
    const bool reaches_zero = logarithmic_ && share < 0 && range_.min == 0 && (start == 0 || start >= low_);
    const double exact = logarithmic_ ? low_ * std::pow(high_ / low_, share) : glm::mix(low_, high_, share);
    const double unit = std::pow(10.0, std::floor(std::log10(logarithmic_ ? exact : high_ - low_)) - 2);
    return reaches_zero ? 0 : std::clamp(tidy(std::round(exact / unit) * unit), range_.min, range_.max);
  }

 private:
  Range range_;
  double low_;
  double high_;
  bool logarithmic_;
};

/// A number field while its value is being typed and not dragged.
bool type_number(ImGuiID id, double& value, float width, bool whole) {
  Typing& typing = typings()[id];
  if (std::exchange(typing.wants_focus, false)) {
    ImGui::SetKeyboardFocusHere();
  }
  ImGui::SetNextItemWidth(width);
  ImGui::PushID(static_cast<int>(id));
  ImGui::InputText("##typed", &typing.text, ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopID();
  if (!ImGui::IsItemDeactivated()) {
    return false;
  }
  const std::string given = typings().extract(id).mapped().text;
  std::string typed = given;
  std::erase(typed, ' ');
  if (!std::regex_match(typed, std::regex(R"(-?[1-9]\d{0,2}(,\d{3})+)"))) {
    std::ranges::replace(typed, ',', '.');
  } else if (whole) {
    std::erase(typed, ',');
  } else {
    complaint() =
        fmt::format("In \"{}\" the comma could mark thousands or decimals: use none, or a point.", given);
    return false;
  }
  double number = 0;
  const auto [end, error] = std::from_chars(typed.data(), typed.data() + typed.size(), number);
  if (error != std::errc() || end != typed.data() + typed.size() || !std::isfinite(number)) {
    complaint() = typed.empty() ? "" : fmt::format("\"{}\" is not a number.", given);
    return false;
  }
  return std::exchange(value, number) != number;
}

/// Paints the last item as a number field, with a bar that fills `share` of it.
void draw_number(double value, double share, const std::string& unit, bool whole) {
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const ImGuiStyle& style = ImGui::GetStyle();
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(low, high,
                     ImGui::GetColorU32(ImGui::IsItemHovered() ? ImGuiCol_FrameBgHovered : ImGuiCol_FrameBg),
                     style.FrameRounding);
  draw.PushClipRect(low, {glm::mix(low.x, high.x, static_cast<float>(std::clamp(share, 0.0, 1.0))), high.y},
                    true);
  draw.AddRectFilled(low, high,
                     ImGui::GetColorU32(ImGui::IsItemActive() ? ImGuiCol_HeaderHovered : ImGuiCol_Header),
                     style.FrameRounding);
  draw.PopClipRect();
  const std::string digits = std::isnan(value)
                                 ? "auto"
                                 : (whole ? grouped(static_cast<uint64_t>(value))
                                          : fmt::format("{:.{}g}", value, std::abs(value) > 1e4 ? 9 : 5));
  const ImVec2 padding = style.FramePadding;
  draw.PushClipRect(low, high, true);
  draw.AddText({low.x + padding.x, low.y + padding.y}, std::isnan(value) ? kFaint : kText, digits.c_str());
  if (const float left = high.x - padding.x - ImGui::CalcTextSize(unit.c_str()).x;
      left > low.x + 1.5F * padding.x + ImGui::CalcTextSize(digits.c_str()).x) {
    draw.AddText({left, low.y + padding.y}, kFaint, unit.c_str());
  }
  draw.PopClipRect();
}

void draw_icon(Icon icon, glm::vec2 centre, float size) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const auto at = [&](float x, float y) { return im(centre + size * glm::vec2(x, y)); };
  const auto bar = [&](float left, float right) { draw.AddRectFilled(at(left, -1), at(right, 1), kText); };
  if (icon == Icon::play) {
    draw.AddTriangleFilled(at(-0.7F, -1), at(1, 0), at(-0.7F, 1), kText);
  } else if (icon == Icon::pause) {
    bar(-0.8F, -0.25F);
    bar(0.25F, 0.8F);
  } else if (icon == Icon::step) {
    draw.AddTriangleFilled(at(-0.9F, -1), at(0.5F, 0), at(-0.9F, 1), kText);
    bar(0.55F, 0.95F);
  } else if (icon == Icon::rewind) {
    draw.AddTriangleFilled(at(0.9F, -1), at(0.9F, 1), at(-0.5F, 0), kText);
    bar(-0.95F, -0.55F);
  } else if (icon == Icon::record) {
    draw.AddCircleFilled(im(centre), size, kAlarm);
  } else if (icon == Icon::stop) {
    draw.AddRectFilled(at(-0.9F, -0.9F), at(0.9F, 0.9F), kAlarm);
  } else {
    const ImU32 color = icon == Icon::revert ? kCaution : kText;
    draw.PathArcTo(im(centre), 0.95F * size, -2.3F, 2.6F);
    draw.PathStroke(color, 0, 0.33F * size);
    draw.AddTriangleFilled(at(-1.2F, -1.25F), at(-0.1F, -0.2F), at(-1.2F, -0.2F), color);
  }
}

}  // namespace

void text(const std::string& words, ImU32 color) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextUnformatted(words.c_str());
  ImGui::PopStyleColor();
}

void paragraph(const std::string& words, ImU32 color) {
  ImGui::PushTextWrapPos(0);
  text(words, color);
  ImGui::PopTextWrapPos();
}

void tooltip(const std::string& words) {
  if (!words.empty() && ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) &&
      !ImGui::IsAnyItemActive()) {
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(24));
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
  }
}

bool selectable_text(const std::string& words, bool selected, ImGuiSelectableFlags flags) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const bool clicked = ImGui::Selectable("##row", selected, flags);
  ImGui::GetWindowDrawList()->AddText(corner, kText, words.c_str());
  return clicked;
}

void locate(const std::string& name, glm::vec2 centre) {
  locations()[name] = {std::round(centre.x), std::round(centre.y)};
}

void locate(const std::string& name) {
  if (ImGui::IsItemVisible()) {
    locate(name, (vec(ImGui::GetItemRectMin()) + vec(ImGui::GetItemRectMax())) / 2.0F);
  }
}

Json take_locations() { return std::exchange(locations(), Json::object()); }

std::string take_complaint() { return std::exchange(complaint(), {}); }

bool button(const std::string& label, const std::string& help, bool enabled) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = ImGui::Button(label.c_str());
  ImGui::EndDisabled();
  locate(label);
  tooltip(help);
  return pressed;
}

bool icon_button(const char* name, Icon icon, const std::string& help, bool framed) {
  const float height = ImGui::GetFrameHeight();
  ImGui::PushID(name);
  const bool pressed = framed ? ImGui::Button("##icon", {1.45F * height, height})
                              : ImGui::InvisibleButton("##icon", {0.75F * height, height});
  ImGui::PopID();
  draw_icon(icon, (vec(ImGui::GetItemRectMin()) + vec(ImGui::GetItemRectMax())) / 2.0F,
            em(framed ? 0.36F : 0.3F));
  locate(name);
  tooltip(help);
  return pressed;
}

bool number_field(const char* id, double& value, const Range& range, const std::string& unit, float width,
                  bool whole) {
  const ImGuiID own = ImGui::GetID(id);
  if (typings().contains(own)) {
    return type_number(own, value, width, whole);
  }
  Drag& drag = current_drag();
  const Scale scale(range);
  ImGui::InvisibleButton(id, {std::max(width, 1.0F), ImGui::GetFrameHeight()});
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  }
  if (ImGui::IsItemActivated()) {
    drag = {std::isnan(value) ? scale.value(0, 1) : value, value, false};
  }
  bool changed = false;
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 3)) {
    const double dragged = scale.value(
        scale.share(drag.start) + ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 3).x / std::max(width, em(8)),
        drag.start);
    value = whole ? std::round(dragged) : dragged;
    changed = std::exchange(drag.value, value) != value;
    drag.moved = true;
  } else if (ImGui::IsItemDeactivated() && !drag.moved) {
    typings()[own] = {std::isnan(value) ? "" : fmt::format("{}", value), true};
  }
  draw_number(value, std::isnan(value) ? 0 : scale.share(value), unit, whole);
  return changed;
}

bool text_field(const char* id, std::string& value, float width, const char* hint) {
  const ImGuiID own = ImGui::GetID(id);
  std::string shown = typings().contains(own) ? typings()[own].text : value;
  ImGui::SetNextItemWidth(width);
  ImGui::InputTextWithHint(id, hint, &shown, ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemActive()) {
    typings()[own].text = shown;
    return false;
  }
  return typings().erase(own) > 0 && std::exchange(value, shown) != shown;
}

void search_field(std::string& words) {
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::InputTextWithHint("##search", "Find a parameter", &words);
  locate("filter");
}

void begin_region(const char* name, glm::vec2 corner, glm::vec2 size, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(im(corner));
  ImGui::SetNextWindowSize(im(size));
  // One that took the focus while a dialog is up would be moved in front of the plates, and hide them.
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoDecoration |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                   ImGuiWindowFlags_NoScrollWithMouse);
}

void begin_plate(const char* name, glm::vec2 at, glm::vec2 pivot) {
  ImGui::SetNextWindowPos(im(at), ImGuiCond_Always, im(pivot));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar();
}

void form_label(const char* words) {
  ImGui::AlignTextToFramePadding();
  text(words);
  ImGui::SameLine(em(7));
  ImGui::SetNextItemWidth(-1);
}

bool begin_dialog(const char* title, bool& open, glm::vec2 ems) {
  const bool was_open = ImGui::IsPopupOpen(title);
  const bool is_dismissed =
      dismissed_dialog() == ImGui::GetID(title) && std::exchange(dismissed_dialog(), 0) != 0;
  if (open && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {  // else it waits its turn
    ImGui::OpenPopup(title);
  }
  const glm::vec2 screen = vec(ImGui::GetIO().DisplaySize);
  ImGui::SetNextWindowPos(im(screen / 2.0F), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(im(glm::min(ems * em(1), screen - em(1))));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
  const bool shown = ImGui::BeginPopupModal(title, &open, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  open = open && !(was_open && is_dismissed);
  return shown;
}

void dismiss_popup() {
  const ImVector<ImGuiPopupData>& popups = ImGui::GetCurrentContext()->OpenPopupStack;
  if (popups.empty()) {
    return;
  }
  if (const ImGuiWindow* window = popups.back().Window;
      window != nullptr && (window->Flags & ImGuiWindowFlags_Modal) != 0) {
    dismissed_dialog() = popups.back().PopupId;
  } else {
    ImGui::ClosePopupToLevel(popups.Size - 1, true);
  }
}

void dismiss_dialog() {
  for (int left = ImGui::GetCurrentContext()->OpenPopupStack.Size; left > 0; --left) {
    dismiss_popup();
  }
}

void end_dialog(bool open) {
  if (!open) {
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

std::string clock_text(double seconds) {
  if (seconds >= 60 && seconds < 36000) {
    const auto tenths = static_cast<int>(std::round(10 * seconds));
    return fmt::format("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10);
  }
  for (const auto& [unit, size] : {std::pair{"ns", 1e-9}, {"µs", 1e-6}, {"ms", 1e-3}}) {
    if (seconds > 0 && seconds < (size < 1e-3 ? 1000 : 10) * size) {
      return fmt::format("{:.3g} {}", seconds / size, unit);
    }
  }
  return fmt::format("{:.2f} s", seconds);
}

std::string grouped(uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

}  // namespace throng::ui
