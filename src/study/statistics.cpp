#include "study/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace throng::study {
namespace {

/// The 97.5 % point. Past the table, Abramowitz and Stegun's series 26.7.5 is right to 1e-3.
double student_t(size_t freedom) {
  constexpr std::array kFirst = {12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469};
  const double x = 1 / static_cast<double>(freedom);
  return freedom <= kFirst.size() ? kFirst[freedom - 1]
                                  : 1.959964 + x * (2.372272 + x * (2.822499 + x * (2.555850 + x * 1.589534)));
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
