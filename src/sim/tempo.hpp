// Slow motion: how a film's time runs against the scene's.
#pragma once

#include "scenario/view.hpp"

namespace throng {

/// Film time here is in the scene's seconds at the view's own `speed`, so without slow motion the two agree.
class Tempo {
 public:
  Tempo() = default;
  explicit Tempo(const View& view);

  [[nodiscard]] bool is_even() const { return stretches_.empty(); }
  /// By how much the film is slowed at that time of the scene.
  [[nodiscard]] double slowness_at(double time) const { return stretch_at(time, &Stretch::time).slowness; }
  [[nodiscard]] double film_at(double time) const;
  [[nodiscard]] double time_at(double film) const;

 private:
  /// From its start on.
  struct Stretch {
    double time = 0;
    double film = 0;
    double slowness = 1;
  };

  [[nodiscard]] Stretch stretch_at(double value, double Stretch::* clock) const;

  std::vector<Stretch> stretches_;
};

/// Seconds of the scene by which each of a frame's exposures lies before it. Without motion blur there is one.
std::vector<double> exposures_of(const View& view, double time);

}  // namespace throng
