// The shipped scenes, with pictures.
#pragma once

#include "ui/shell/documents.hpp"

namespace throng::ui {

class Gallery {
 public:
  void open() { open_ = true; }
  void show(Documents& documents);

 private:
  /// One scene's tile. `name` is the one that opens it.
  struct Card {
    std::string name;
    std::string title;
    std::string description;
    std::string hint;
    gl::Texture picture;
  };

  void load_cards();

  bool open_ = false;
  std::vector<Card> cards_;
};

}  // namespace throng::ui
