// Small widgets that several panels use.
#pragma once

#include <bit>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <string>

#include "base/json.hpp"
#include "kernels/core/param.hpp"
#include "ui/widgets/theme.hpp"

namespace throng::ui {

inline ImVec2 im(glm::vec2 v) { return {v.x, v.y}; }
inline glm::vec2 vec(ImVec2 v) { return {v.x, v.y}; }
inline ImU32 packed(glm::vec3 color) { return ImGui::ColorConvertFloat4ToU32({color.r, color.g, color.b, 1}); }

/// ImTextureID is a pointer in older releases of Dear ImGui, and a number in newer ones.
inline ImTextureID texture_id(unsigned texture) { return std::bit_cast<ImTextureID>(uint64_t{texture}); }

/// Users' words are shown as they are, never taken for a format or an ImGui id.
void text(const std::string& words, ImU32 color = kText);
void paragraph(const std::string& words, ImU32 color = kText);
void tooltip(const std::string& words);
/// A Selectable that shows `words` as they are. It takes its id from the id stack.
bool selectable_text(const std::string& words, bool selected, ImGuiSelectableFlags flags = 0);

/// Records where the last widget is under this name, for scripts that drive the window.
void locate(const std::string& name);
void locate(const std::string& name, glm::vec2 centre);
/// The centres recorded since the last call.
Json take_locations();
/// Why what was last typed into a number field was not taken, or an empty string.
std::string take_complaint();

bool button(const std::string& label, const std::string& help = "", bool enabled = true);

enum class Icon : unsigned char { play, pause, step, restart, rewind, record, stop, revert };
bool icon_button(const char* name, Icon icon, const std::string& help, bool framed = true);

/// Drag to change, or click to type. Wide ranges are logarithmic. Returns whether `value` changed.
bool number_field(const char* id, double& value, const Range& range, const std::string& unit, float width,
                  bool whole = false);

/// Returns true once, when the typing is over and has changed `value`.
bool text_field(const char* id, std::string& value, float width, const char* hint = "");

/// Across the rest of the row.
void search_field(std::string& words);

/// A window that fills a fixed part of the screen. Always pair it with ImGui::End.
void begin_region(const char* name, glm::vec2 corner, glm::vec2 size, ImGuiWindowFlags flags = 0);

/// A small window over the scene, whose `pivot` (in shares of its size) lies `at` a point. Pair it with
/// ImGui::End.
void begin_plate(const char* name, glm::vec2 at, glm::vec2 pivot);
/// Starts a row of a dialog.
void form_label(const char* words);
/// Begins a centred dialog while `open` is set. If it returns true, end it with `end_dialog`.
bool begin_dialog(const char* title, bool& open, glm::vec2 ems);
void end_dialog(bool open);
/// Closes the menu, the list or else the dialog that is in front.
void dismiss_popup();
/// Closes the open dialog, as its cross would, and any menu.
void dismiss_dialog();

/// 83.25 gives "1:23.2", and 0.0000021 gives "2.1 µs".
std::string clock_text(double seconds);
/// 1234567 gives "1,234,567".
std::string grouped(uint64_t number);

}  // namespace throng::ui
