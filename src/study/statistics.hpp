#pragma once

#include <optional>
#include <vector>

namespace throng::study {

/// A figure over several seeds: its mean, how sure that is, and its 95th percentile.
struct Spread {
  double mean = 0;
  std::optional<double>
      margin;  ///< half the mean's 95 % confidence interval, by Student's t; none for one value
  double p95 = 0;
};

/// Nothing for no values.
std::optional<Spread> spread_of(const std::vector<double>& values);

/// Linear between the sorted values, of which there must be some.
double quantile(std::vector<double> values, double share);

}  // namespace throng::study
