// The font and the colours.
#pragma once

#include <imgui.h>

namespace throng::ui {

inline constexpr ImU32 kAccent = IM_COL32(86, 156, 230, 255);
inline constexpr ImU32 kAlarm = IM_COL32(240, 110, 100, 255);
inline constexpr ImU32 kCaution = IM_COL32(235, 190, 90, 255);
inline constexpr ImU32 kText = IM_COL32(222, 226, 232, 255);
inline constexpr ImU32 kPlate = IM_COL32(14, 16, 20, 175);  ///< Behind words that lie over the picture.
inline constexpr ImU32 kFaint = IM_COL32(140, 148, 160, 255);

/// Sets up the current ImGui context. `scale` is that of lengths, and `density` the framebuffer's
/// pixels to one of them.
void apply_theme(float scale, float density);

/// A length in font heights, which all layout is given in so that it scales.
inline float em(float heights) { return heights * ImGui::GetFontSize(); }

}  // namespace throng::ui
