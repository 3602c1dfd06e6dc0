#include "ui/shell/cue_track.hpp"

#include <fmt/format.h>

#include "params/reflect.hpp"
#include "render/color_scale.hpp"
#include "scenario/orders.hpp"
#include "ui/widgets/param_table.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

constexpr int kRows = 3;

float row_height() { return std::round(em(1.1F)); }

std::string describe_order(const Order& order) {
  const std::string shape = order.changes_shape ? dump(order.formation->shape).get<std::string>() : "turn";
  const std::string task = order.duty() == Duty::carry_on ? shape : dump(order.duty()).get<std::string>();
  return task + (order.target().empty() ? "" : " " + order.target()) +
         (order.when && !order.when->is_empty() ? " if…" : "");
}

/// The keys that an order of this kind has a use for.
std::vector<std::string> keys_of(const Order& order) {
  std::vector<std::string> keys = {"at", "when", "formation", "spread"};
  const auto add = [&](bool applies, std::initializer_list<const char*> more) {
    keys.insert(keys.end(), more.begin(), applies ? more.end() : more.begin());
  };
  add(order.when || order.delay > 0, {"delay"});
  add(order.duty() == Duty::march, {"march", "speed", "level"});
  add(order.duty() == Duty::charge, {"charge", "speed"});
  add(order.duty() == Duty::shoot, {"shoot", "volleys", "lob"});
  return keys;
}

/// The words and the values of the cue at that path. The values are null if there is none.
struct Details {
  std::string title;
  Json values;
  std::vector<std::string> keys;

  Details(Workspace& workspace, const std::string& path) {
    const size_t dot = path.rfind('.');
    const std::string list = path.substr(0, dot);
    const size_t index = std::stoul(path.substr(dot + 1));
    const Settings& settings = workspace.settings();
    if (list == "events" && index < settings.events.size()) {
      title = "Event";
      values = workspace.values()["events"][index];
    } else if (list == "view.keys" && index < workspace.view.keys.size()) {
      title = "Camera key";
      values = dump(workspace.view.keys[index]);
    }
    const std::vector<std::string> names = settings.crowd_names();
    for (size_t crowd = 0; crowd < names.size(); ++crowd) {
      if (list == "crowds." + names[crowd] + ".orders" && index < settings.orders_of(crowd).size()) {
        title = names[crowd] + ": " + describe_order(settings.orders_of(crowd)[index]);
        values = workspace.crowd_values(crowd)["orders"][index];
        keys = keys_of(settings.orders_of(crowd)[index]);
      }
    }
  }
};

}  // namespace

float CueTrack::height() { return kRows * row_height(); }

std::vector<CueTrack::Cue> CueTrack::cues_of(const Workspace& workspace) {
  const Settings& settings = workspace.settings();
  std::vector<Cue> cues;
  const SharedList<CrowdBasics> crowds = settings.crowd_basics();
  auto unit = workspace.report.summary.units.begin();
  for (size_t crowd = 0; crowd < crowds.size(); ++crowd) {
    const std::string& name = crowds[crowd].name;
    for (size_t index = 0; index < settings.orders_of(crowd).size(); ++index) {
      const Order& order = settings.orders_of(crowd)[index];
      cues.push_back({fmt::format("crowds.{}.orders.{}", name, index), order.at.value_or(0),
                      describe_order(order), name + ": " + describe_order(order),
                      packed(crowds[crowd].color.value_or(Color()).rgb), !workspace.selected.contains(name),
                      order.when || order.delay > 0 ? unit->given[index] : std::nullopt});
    }
    unit += settings.is_unit(crowd) ? 1 : 0;
  }
  for (size_t index = 0; index < settings.events.size(); ++index) {
    const Event& event = settings.events[index];
    cues.push_back({fmt::format("events.{}", index), event.at.value_or(0),
                    event.set.substr(event.set.find('.') + 1), event.set + " → " + excerpt(event.to), kCaution,
                    false, event.over > 0 ? std::optional(event.at.value_or(0) + event.over) : std::nullopt});
  }
  for (size_t index = 0; index < workspace.view.keys.size(); ++index) {
    cues.push_back({fmt::format("view.keys.{}", index), workspace.view.keys[index].at, "camera", "Camera key",
                    kText, false});
  }
  std::ranges::stable_sort(cues, {}, &Cue::at);
  return cues;
}

void CueTrack::show(Workspace& workspace, float width, double seconds) {
  ImGui::InvisibleButton("cues", {std::max(width, em(2)), height()});
  locate("cue track");
  const Vec2 low = vec(ImGui::GetItemRectMin());
  const Vec2 high = vec(ImGui::GetItemRectMax());
  const float length = high.x - low.x - em(1);
  const auto x_of = [&](double time) {
    return std::round(low.x + em(0.5F) + length * saturate(static_cast<float>(time / seconds)));
  };
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(im(low), im(high), ImGui::GetColorU32(ImGuiCol_FrameBg, 0.45F), em(0.25F));
  draw.PushClipRect(im(low), im(high), true);
  const std::vector<Cue> cues = cues_of(workspace);
  if (cues.empty()) {
    draw.AddText(im(low + Vec2(em(0.6F), row_height())), kFaint,
                 "Orders, events and camera keys appear here as cues.");
  }

  // Each takes the row that has been free for longest, and a label reaches as far as the next cue in its row.
  std::vector<int> rows(cues.size());
  std::vector<float> ends(cues.size(), high.x);
  std::array<std::pair<float, size_t>, kRows> latest{};
  latest.fill({0, cues.size()});
  for (size_t index = 0; index < cues.size(); ++index) {
    const float x = x_of(cues[index].at);
    auto row = std::ranges::find_if(latest, [&](const auto& last) { return last.first < x; });
    row = row != latest.end()
              ? row
              : std::ranges::min_element(latest, {}, [](const auto& last) { return last.second; });
    if (row->second < cues.size()) {
      ends[row->second] = x;
    }
    rows[index] = static_cast<int>(row - latest.begin());
    *row = {x + ImGui::CalcTextSize(cues[index].label.c_str()).x + em(1), index};
  }
  const Cue* pointed = nullptr;
  for (size_t index = 0; index < cues.size(); ++index) {
    const Cue& cue = cues[index];
    const bool is_held = cue.path == held_;
    const Vec2 at(x_of(is_held ? dragged_to_ : cue.at),
                  low.y + row_height() * (static_cast<float>(rows[index]) + 0.5F));
    const float end = std::min(at.x + em(0.6F) + ImGui::CalcTextSize(cue.label.c_str()).x,
                               is_held ? high.x : ends[index] - em(0.4F));
    const Vec2 mouse = vec(ImGui::GetMousePos());
    if (ImGui::IsItemHovered() && std::abs(mouse.y - at.y) <= row_height() / 2 && mouse.x > at.x - em(0.4F) &&
        mouse.x < std::max(end, at.x + em(0.4F)) &&
        (pointed == nullptr || pointed->is_faint || !cue.is_faint)) {
      pointed = &cue;
    }
    if (cue.until && !is_held) {
      draw.AddLine(im(at + Vec2(0, em(0.45F))), {x_of(*cue.until), at.y + em(0.45F)}, cue.color, em(0.1F));
    }
    if (cue.path == workspace.cue) {
      draw.AddRectFilled(im(at - Vec2(em(0.5F), row_height() / 2)),
                         {std::max(end, at.x + em(0.4F)) + em(0.15F), at.y + row_height() / 2},
                         ImGui::GetColorU32(ImGuiCol_HeaderHovered), em(0.2F));
    }
    draw.AddNgonFilled(im(at), em(0.36F), cue.color, 4);
    if (const ImVec4 clip(at.x, low.y, end, high.y); end > at.x + em(1.5F)) {
      draw.AddText(nullptr, 0, im(at + Vec2(em(0.55F), -em(0.52F))),
                   cue.is_faint && cue.path != workspace.cue ? kFaint : kText, cue.label.c_str(), nullptr, 0,
                   &clip);
    }
    locate("cue " + cue.path, at);
  }
  draw.AddLine({x_of(workspace.report.time), low.y}, {x_of(workspace.report.time), high.y}, kAccent);
  draw.PopClipRect();
  handle(workspace, pointed, seconds / length, seconds);
}

/// A cue moves when it is let go, so that the run is redone once.
void CueTrack::handle(Workspace& workspace, const Cue* pointed, double seconds_per_pixel, double seconds) {
  if (ImGui::IsItemActivated()) {
    held_ = pointed != nullptr && workspace.is_current() ? pointed->path : "";
    held_at_ = dragged_to_ = pointed != nullptr ? pointed->at : 0;
    workspace.cue = held_;
    if (pointed != nullptr && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
      workspace.session.seek(workspace.settings().step_at(pointed->at));
    }
  }
  if (!held_.empty() && ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 3)) {
    // It moves by round amounts, so that "two seconds later" can be dragged.
    const double unit = std::max(tidy(round_down_nicely(static_cast<float>(6 * seconds_per_pixel)), 1),
                                 workspace.settings().time_step);
    const double moved =
        unit * std::round(ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 3).x * seconds_per_pixel / unit);
    dragged_to_ = tidy(std::clamp(std::min(held_at_, seconds) + moved, 0.0, seconds));
    ImGui::SetTooltip("%s  (%+g s)", clock_text(dragged_to_).c_str(), tidy(dragged_to_ - held_at_, 6));
  } else if (ImGui::IsItemDeactivated() && !held_.empty() && dragged_to_ != held_at_) {
    workspace.edit({held_ + ".at", dragged_to_});
    held_at_ = dragged_to_;
  } else if (pointed != nullptr && !ImGui::IsItemActive()) {
    tooltip(fmt::format("{}  {}\nDrag to move it, click to edit it, or double-click to go there.",
                        clock_text(pointed->at), pointed->help));
  }
  // It stays where it was dropped until the edit shows.
  if (!ImGui::IsItemActive() && workspace.is_current()) {
    held_.clear();
  }
}

void CueTrack::show_editor(Workspace& workspace, Vec2 corner) {
  if (workspace.cue.empty()) {
    return;
  }
  const std::string path = workspace.cue;
  const Details details(workspace, path);
  if (details.values.is_null()) {
    workspace.cue = workspace.is_current() ? "" : path;
    return;
  }
  ImGui::SetNextWindowSizeConstraints({em(22), 0}, {em(22), std::max(corner.y - em(3), em(6))});
  begin_plate("cue", corner, {0, 1});
  ImGui::AlignTextToFramePadding();
  text(details.title, kAccent);
  param_table(workspace, *spec_at(scenario_spec(), workspace.scenario().parts(), path),
              {{"", {path}, &details.values}}, {"", details.keys, {}, {}});
  if (button("Delete the cue")) {
    workspace.edit({path, nullptr});
    workspace.cue.clear();
  }
  ImGui::SameLine();
  if (button("Done", "Esc")) {
    workspace.cue.clear();
  }
  ImGui::End();
}

}  // namespace throng::ui
