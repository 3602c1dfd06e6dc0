// The places of the living particles in the order of their ids. They are worked out once for each state.
#pragma once

#include <optional>

#include "kernels/core/clock.hpp"
#include "kernels/step/chosen.hpp"
#include "kernels/step/schedule.hpp"

namespace throng {

class Ranking {
 public:
  explicit Ranking(Backend& backend) : indices_(backend), marks_(backend), ranks_(backend) {}

  /// The particles have changed.
  void forget() { living_.reset(); }

  /// Returns how many live.
  uint32_t update(const StepContext& context, const Clock& clock);
  [[nodiscard]] Chosen all() const { return {ranks_.data(), {}, is_whole_}; }
  /// For each id, 1 + where its particle is stored, or 0.
  [[nodiscard]] const uint32_t* indices() const { return indices_.data(); }

 private:
  Array<uint32_t> indices_;
  Array<uint32_t> marks_;
  Array<uint32_t> ranks_;
  std::optional<uint32_t> living_;
  bool is_whole_ = false;  ///< every id belongs to someone who lives
};

}  // namespace throng
