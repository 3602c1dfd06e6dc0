#include "compile/pair_table.hpp"

#include <map>

namespace throng {

PairTable::PairTable(const Settings& settings, std::vector<CrowdRow>& crowds) {
  std::map<std::pair<uint32_t, uint32_t>, PairRow> given;
  std::vector<bool> is_named(crowds.size());
  for (const Pair& pair : settings.pairs) {
    const auto [a, b] =
        std::minmax({settings.crowd_index(pair.between[0]), settings.crowd_index(pair.between[1])});
    is_named[a] = true;
    is_named[b] = true;
    PairRow& row = given.try_emplace({a, b}, mix_crowds(crowds[a], crowds[b])).first->second;
    row.viscosity = pair.viscosity.value_or(row.viscosity);
    if (crowds[a].contact.enabled && crowds[b].contact.enabled) {
      row.spring = pair.spring.value_or(row.spring);
      row.damping = pair.damping.value_or(row.damping);
      row.shear = pair.shear.value_or(row.shear);
      row.attraction = pair.attraction.value_or(row.attraction);
      row.friction = pair.friction.value_or(row.friction);
      row.grip = row.spring * harmonic_mean(crowds[a].contact.grip, crowds[b].contact.grip);
      features |= row.friction > 0 ? feature::kFriction | (row.grip > 0 ? feature::kGrip : 0) : 0;
    }
  }
  for (const auto& [between, row] : given) {
    overrides.push_back({between.first, between.second, row});
  }

  std::map<Material, uint32_t> shared_rows;
  for (uint32_t index = 0; index < crowds.size(); ++index) {
    CrowdRow& crowd = crowds[index];
    const auto new_row = static_cast<uint32_t>(row_crowds.size());
    crowd.pair_row =
        is_named[index] ? new_row : shared_rows.try_emplace(material_of(crowd), new_row).first->second;
    if (crowd.pair_row == new_row) {
      row_crowds.push_back(index);
    }
  }
}

}  // namespace throng
