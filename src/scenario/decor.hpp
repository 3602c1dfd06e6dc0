// What the lit view shows of a scenario beyond its geometry: the figures, the ground's picture and the scenery.
#pragma once

#include "scenario/rig.hpp"
#include "scenario/settings.hpp"

namespace throng {

/// The files that a scenario names for its looks. A copy shares them.
class Decor {
 public:
  /// Reads those that it has not read yet.
  void read(const Settings& settings, Assets& assets, Problems& problems);

  /// Null for a crowd of built-in figures.
  [[nodiscard]] std::shared_ptr<const Rig> rig_of(const CrowdBasics& crowd) const;
  [[nodiscard]] const std::shared_ptr<const Gltf>& model_of(const Prop& prop) const {
    return models_.at(prop.file.path);
  }
  [[nodiscard]] const std::shared_ptr<const Picture>& picture_of(const GroundPicture& ground) const {
    return pictures_.at(ground.file.path);
  }

 private:
  const std::shared_ptr<const Gltf>& model(const std::string& name, Assets& assets);

  std::map<std::string, std::shared_ptr<const Gltf>> models_;
  std::map<std::string, std::shared_ptr<const Picture>> pictures_;
  std::map<std::string, std::shared_ptr<const Rig>> rigs_;  ///< by the keys that they were made from
};

/// What a crowd is drawn as, unless a person's profile says otherwise.
FigureKind figure_kind(const Settings& settings, size_t crowd);
FigureKind figure_kind(const Settings& settings, const std::string& profile);

/// Whether that view shows the scene lit.
bool is_lit(const View& view, const Settings& settings);

void check_view(const Settings& settings, Problems& problems);
/// Lets the camera follow its crowds, of which an edit may have renamed or removed some.
void mend_view(Document& document, const std::vector<std::string>& names_before);

}  // namespace throng
