#include "study/statistics.hpp"

#include <algorithm>
#include <array>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace throng::study {
namespace {

/// The 97.5 % point.
double student_t(size_t freedom) {
  return boost::math::quantile(boost::math::students_t(static_cast<double>(freedom)), 0.975);
}

}  // namespace

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], place - std::floor(place));
}

std::optional<Spread> spread_of(const std::vector<double>& values) {
  if (values.empty()) {
    return std::nullopt;
  }
  const auto count = static_cast<double>(values.size());
  Spread spread{std::accumulate(values.begin(), values.end(), 0.0) / count, std::nullopt,
                quantile(values, 0.95)};
  if (values.size() > 1) {
    const double squares = std::accumulate(values.begin(), values.end(), 0.0, [&](double sum, double value) {
      return sum + std::pow(value - spread.mean, 2);
    });
    spread.margin = student_t(values.size() - 1) * std::sqrt(squares / (count - 1) / count);
  }
  return spread;
}

}  // namespace throng::study
