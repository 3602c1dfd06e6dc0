#include "sim/tempo.hpp"

namespace throng {

Tempo::Tempo(const View& view) {
  std::vector<CameraKey> keys = view.keys;
  std::ranges::stable_sort(keys, {}, &CameraKey::at);
  for (const CameraKey& key : keys) {
    if (key.slow_motion) {
      stretches_.push_back({key.at, film_at(key.at), *key.slow_motion});
    }
  }
}

Tempo::Stretch Tempo::stretch_at(double value, double Stretch::* clock) const {
  const auto later = std::ranges::upper_bound(stretches_, value, {}, clock);
  return later == stretches_.begin() ? Stretch() : *std::prev(later);
}

double Tempo::film_at(double time) const {
  const Stretch stretch = stretch_at(time, &Stretch::time);
  return stretch.film + (time - stretch.time) * stretch.slowness;
}

double Tempo::time_at(double film) const {
  const Stretch stretch = stretch_at(film, &Stretch::film);
  return stretch.time + (film - stretch.film) / stretch.slowness;
}

std::vector<double> exposures_of(const View& view, double time) {
  constexpr int kExposures = 8;
  const double open = std::min(view.shutter * view.speed / Tempo(view).slowness_at(time), time);
  std::vector<double> lags;
  for (int exposure = open > 0 ? kExposures - 1 : 0; exposure >= 0; --exposure) {
    lags.push_back(open * exposure / kExposures);
  }
  return lags;
}

}  // namespace throng
