// The history of contacts, in the tiles in which a back end stores it.
#include "dice.hpp"
#include "kernels/step/sim_params.hpp"
#include "runtime/particle_store.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(StoredGrips);

/// Their low bytes are often the same, or differ by one.
uint32_t any_id(Dice& dice) { return static_cast<uint32_t>(256 * dice.below(8) + dice.below(4)); }

TEST(TiledGrips, FindWhatAMapFinds) {
  Dice dice(1);
  std::vector<Grips> column(size_t{2} * Grips::kTile);
  // Each turn leaves its grips behind as litter for the next.
  for (int turn = 0; turn < 200; ++turn) {
    std::vector<std::map<uint32_t, float>> held(column.size());
    for (uint32_t index = 0; index < column.size(); ++index) {
      const Grips::Tiled tiled(column.data(), index);
      Grips::Head head{};
      for (size_t tries = dice.below(20); tries > 0 && held[index].size() < Grips::kMost; --tries) {
        if (const auto [entry, is_new] = held[index].emplace(any_id(dice), dice.between(1, 2)); is_new) {
          tiled.add(head, Vec3(entry->second), entry->first);
        }
      }
      head.marks = turn % 2 == 0 ? head.marks : 0;
      tiled.head() = head;
    }
    for (uint32_t index = 0; index < column.size(); ++index) {
      for (int look = 0; look < 40; ++look) {
        const uint32_t id = any_id(dice);
        ASSERT_EQ(Grips::Tiled(column.data(), index).stretch_with(id).z, held[index][id]);
      }
    }
  }
}

TEST_P(StoredGrips, StayWholeWhenOthersAreAppendedWhoHaveNone) {
  constexpr uint32_t kWritten = 30;
  constexpr uint32_t kAdded = 11;
  const std::shared_ptr<Backend> memory = backend().make();
  for (uint32_t kept = 0; kept < 18; ++kept) {
    ParticleStore store(*memory);
    SimParams params;
    params.features = feature::kGrip;
    store.reserve(kWritten, {}, params);
    HostParticles written = store.read(kWritten);
    for (uint32_t id = 1; Grips & grips : written.column<Grips>("grips")) {
      for (grips.head.count = 0; grips.head.count < 1 + id % 7; ++id) {
        grips.with[grips.head.count++] = {Vec3(static_cast<float>(id)), id};
      }
    }
    store.write(written);
    store.append(kept, std::vector<Position>(kAdded), std::vector<Velocity>(kAdded));
    std::vector<std::byte> expected = written.columns["grips"];
    expected.resize(kept * sizeof(Grips));
    expected.resize((kept + kAdded) * sizeof(Grips));
    EXPECT_TRUE(store.read(kept + kAdded).columns["grips"] == expected) << kept;
  }
}

}  // namespace
}  // namespace throng::test
