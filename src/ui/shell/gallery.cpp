#include "ui/shell/gallery.hpp"

#include <stb_image.h>

#include "base/resources.hpp"
#include "scenario/shipped.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {

void Gallery::load_cards() {
  for (const std::string& name : shipped_scenes()) {
    const Json document = shipped_document(name);
    const Card& card = cards_.emplace_back(Card{
        name, document.value("name", name), document.value("description", ""), document.value("hint", ""), {}});
    if (const auto file = resources().find("assets/gallery/" + name + ".jpg"); file != resources().end()) {
      glm::ivec2 size(0);
      stbi_uc* pixels =
          stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file->second.data()),
                                static_cast<int>(file->second.size()), &size.x, &size.y, nullptr, 3);
      card.picture.fill(GL_RGB8, size, GL_RGB, GL_UNSIGNED_BYTE, pixels);
      stbi_image_free(pixels);
    }
  }
}

void Gallery::show(Documents& documents) {
  if (!begin_dialog("Gallery", open_, {66, 36})) {
    return;
  }
  if (cards_.empty()) {
    load_cards();
  }
  std::string chosen;
  if (ImGui::BeginTable("cards", std::max(1, static_cast<int>(ImGui::GetContentRegionAvail().x / em(15))))) {
    for (const Card& card : cards_) {
      ImGui::TableNextColumn();
      const float width = ImGui::GetContentRegionAvail().x - em(0.3F);
      chosen = ImGui::InvisibleButton(card.name.c_str(), {width, width * 9 / 16}) ? card.name : chosen;
      locate("scene " + card.name);
      ImDrawList& draw = *ImGui::GetWindowDrawList();
      draw.AddImageRounded(texture_id(card.picture.id()), ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                           {0, 0}, {1, 1}, IM_COL32_WHITE, em(0.3F));
      if (ImGui::IsItemHovered()) {
        draw.AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), kAccent, em(0.3F), 0, em(0.12F));
      }
      text(card.title);
      paragraph(card.description, kFaint);
      paragraph(card.hint, kAccent);
      ImGui::Dummy({0, em(0.5F)});
    }
    ImGui::EndTable();
  }
  open_ = open_ && chosen.empty();
  end_dialog(open_);
  if (!chosen.empty()) {
    documents.open(chosen);
  }
}

}  // namespace throng::ui
