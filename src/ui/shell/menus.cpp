// The commands, which the menus, the keys and the help all come from.
#include <GLFW/glfw3.h>

#include "ui/shell/interface.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {

std::vector<Interface::Command> Interface::make_commands() {
  constexpr int kCtrl = GLFW_MOD_CONTROL;
  constexpr int kCtrlShift = GLFW_MOD_CONTROL | GLFW_MOD_SHIFT;
  const auto has_scene = [this] { return workspace.has_scene(); };
  return {
      {"File", "New", "Ctrl+N", GLFW_KEY_N, kCtrl, [this] { documents_.open_empty({30, 20}, 300); }},
      {"File", "New battlefield", "", 0, 0, [this] { documents_.open_empty({240, 150}, 90); }},
      {"File", "Gallery", "G", GLFW_KEY_G, 0, [this] { gallery_.open(); }},
      {"File", "Open", "Ctrl+O", GLFW_KEY_O, kCtrl, [this] { documents_.choose_and_open(); }},
      {"File", "Open as a take", "", 0, 0, [this] { documents_.choose_take(); }, has_scene},
      {"File", "Import a building", "Ctrl+I", GLFW_KEY_I, kCtrl, [this] { documents_.import_building({}); }},
      {"File", "Reload", "F5", GLFW_KEY_F5, 0, [this] { documents_.open(documents_.file().string()); },
       [this] { return !documents_.file().empty(); }},
      {"File", "Load a behaviour", "Ctrl+B", GLFW_KEY_B, kCtrl, [this] { documents_.choose_behaviour(); }},
      {"File", "Save", "Ctrl+S", GLFW_KEY_S, kCtrl, [this] { documents_.save(); }, has_scene},
      {"File", "Save as", "Ctrl+Shift+S", GLFW_KEY_S, kCtrlShift, [this] { documents_.save_as(); }, has_scene},
      {"File", "Save a snapshot", "", 0, 0, [this] { documents_.save_snapshot(); }, has_scene},
      {"File", "Export a stage or points", "Ctrl+E", GLFW_KEY_E, kCtrl, [this] { exporting_.open_dialog(); },
       has_scene},
      {"File", "Quit", "Ctrl+Q", GLFW_KEY_Q, kCtrl, [this] { ask_to_quit(); }},
      {"Edit", "Undo", "Ctrl+Z", GLFW_KEY_Z, kCtrl, [this] { workspace.session.undo(); },
       [this] { return workspace.report.can_undo || !workspace.is_current(); }},
      {"Edit", "Redo", "Ctrl+Shift+Z", GLFW_KEY_Z, kCtrlShift, [this] { workspace.session.redo(); },
       [this] { return workspace.report.can_redo || !workspace.is_current(); }},
      {"Edit", "Remove the selected shape or cue", "Delete", GLFW_KEY_DELETE, 0,
       [this] {
         if (workspace.cue.empty()) {
           viewport_.tools.handles.remove_selected(workspace);
         } else {
           workspace.edit({std::exchange(workspace.cue, ""), nullptr});
         }
       }},
      {"Edit", "Deselect the tool", "Esc", GLFW_KEY_ESCAPE, 0,
       [this] {
         if (std::exchange(workspace.cue, "").empty()) {
           viewport_.tools.put_down();
         }
       }},
      {"Run", "Play or pause", "Space", GLFW_KEY_SPACE, 0,
       [this] { workspace.set_playing(!workspace.session.controls().playing); }, has_scene},
      {"Run", "One step", "→", GLFW_KEY_RIGHT, 0, [this] { workspace.step_once(); }, has_scene},
      {"Run", "Restart with these values", "R", GLFW_KEY_R, 0, [this] { workspace.session.restart(); },
       has_scene},
      {"Run", "Record", "Ctrl+R", GLFW_KEY_R, kCtrl,
       [this] {
         if (filming_.active()) {
           filming_.stop(workspace);
         } else {
           filming_.open_dialog();
         }
       },
       has_scene},
      {"Run", "New take", "T", GLFW_KEY_T, 0, [this] { workspace.session.add_take(); }, has_scene},
      {"Run", "Report or study", "Ctrl+T", GLFW_KEY_T, kCtrl, [this] { studying_.open_dialog(); }, has_scene},
      {"View", "Lit or plain view", "V", GLFW_KEY_V, 0, [this] { workspace.switch_style(); }, has_scene},
      {"View", "Reset the camera", "Home", GLFW_KEY_HOME, 0, [this] { workspace.reset_camera(); }, has_scene},
      {"View", "Set a camera key", "K", GLFW_KEY_K, 0, [this] { workspace.set_camera_key(); }, has_scene},
      {"View", "Follow the picked particle", "F", GLFW_KEY_F, 0,
       [this] { workspace.following = !workspace.following; },
       [this] { return workspace.report.watched.has_value(); }},
      {"View", "Show or hide the panel", "P", GLFW_KEY_P, 0, [this] { panel_shown_ = !panel_shown_; }},
      {"Help", "Keys and mouse", "F1", GLFW_KEY_F1, 0, [this] { help_open_ = true; }},
  };
}

void Interface::press(int key, int modifiers) {
  if (ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
    if (key == GLFW_KEY_ESCAPE) {
      dismiss_popup();
    }
    return;
  }
  for (const Command& command : commands_) {
    if (command.key == key &&
        command.modifiers == (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SHIFT | GLFW_MOD_ALT)) &&
        (!command.enabled || command.enabled())) {
      command.action();
    }
  }
}

void Interface::show_menus() {
  if (!ImGui::BeginMainMenuBar()) {
    return;
  }
  std::function<void()> chosen;
  for (const std::string menu : {"File", "Edit", "Run", "View", "Help"}) {
    if (!ImGui::BeginMenu(menu.c_str())) {
      locate(menu + " menu");
      continue;
    }
    for (const Command& command : commands_) {
      if (command.menu != menu) {
        continue;
      }
      if (ImGui::MenuItem(command.label, command.shortcut, false, !command.enabled || command.enabled())) {
        chosen = command.action;
      }
      locate(std::string("menu ") + command.label);
    }
    if (menu == "File" && !documents_.recent().empty()) {
      ImGui::Separator();
      for (const std::string& file : documents_.recent()) {
        if (ImGui::MenuItem(file.c_str())) {
          chosen = [this, file] { documents_.open(file); };
        }
      }
    }
    ImGui::EndMenu();
  }
  ImGui::EndMainMenuBar();
  if (chosen) {
    chosen();
  }
}

void Interface::show_help() {
  if (!begin_dialog("Keys and mouse", help_open_, {35, 0})) {
    return;
  }
  const auto row = [](const char* input, const char* effect) {
    text(input, kAccent);
    ImGui::SameLine(em(11));
    text(effect);
  };
  row("Drag the scene", "Pan a 2D world, orbit a 3D one");
  row("Right-drag, Shift-drag", "The other of the two");
  row("Wheel", "Zoom");
  row("Drag a value", "Change it; click to type it");
  row("Click a particle", "Inspect it");
  row("Drop a file", "Open a scene or a plan; add a mesh, scenery, trajectories or a behaviour");
  ImGui::Separator();
  for (const Command& command : commands_) {
    if (command.key != 0) {
      row(command.shortcut, command.label);
    }
  }
  end_dialog(help_open_);
}

}  // namespace throng::ui
