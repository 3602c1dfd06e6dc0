#include "params/distributions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/problems.hpp"
#include "params/spec.hpp"

namespace throng {
namespace {

using Form = Distribution::Shape;

/// PD 7974-6 gives the 1st and the 99th percentile of a log-normal, in minutes.
Json between_percentiles(double first, double last) {
  constexpr double kDeviationsApart = 4.653;
  return {{"log_mean", std::log(60 * std::sqrt(first * last))},
          {"log_deviation", std::log(last / first) / kDeviationsApart}};
}

const Json& presets() {
  static const Json all = {{"office", between_percentiles(1, 3)},
                           {"office-managed", between_percentiles(0.5, 1.5)},
                           {"shop", between_percentiles(1, 4)},
                           {"shop-managed", between_percentiles(0.5, 2.5)},
                           {"station", between_percentiles(2, 7)},
                           {"station-managed", between_percentiles(1.5, 5.5)},
                           {"dwelling", between_percentiles(5, 10)},
                           {"hotel", between_percentiles(20, 40)},
                           {"hotel-managed", between_percentiles(15, 30)},
                           {"rimea-quick", {{"min", 0}, {"max", 60}}},
                           {"rimea-slow", {{"min", 60}, {"max", 300}}}};
  return all;
}

class DistributionChecker {
 public:
  DistributionChecker(const Param& param, const Json& value, const std::string& place, Problems& problems)
      : param_(param), range_(param.range), value_(value), place_(place), problems_(problems) {}

  Json run() {
    if (value_.is_string() && std::string_view(param_.unit) == "s") {
      const auto name = value_.get<std::string>();
      return presets().contains(name)
                 ? check_distribution(param_, presets()[name], place_, problems_)
                 : refuse(place_, fmt::format("{} is no number and no preset{}", excerpt(value_),
                                              suggestion(name, time_presets())));
    }
    const bool is_table = value_.is_array() && !value_.empty() && value_[0].is_array();
    given_ = value_.is_object() ? value_ : Json{{is_table ? "table" : "mean", value_}};
    if (!check_parts()) {
      return {};
    }
    if (given_.contains("table")) {
      return given_.size() == 1 ? table() : expected();
    }
    if (given_.contains("exponential")) {
      return given_.size() == 1 + limits() ? exponential() : expected();
    }
    if (given_.contains("log_mean") && given_.contains("log_deviation")) {
      return given_.size() == 2 + limits() ? log_normal() : expected();
    }
    const bool is_normal = given_.contains("mean") && given_.contains("deviation");
    const bool is_plain =
        is_normal ? given_.size() == 2 + limits()
                  : (given_.contains("mean") ? given_.size() == 1 : given_.size() == 2 && limits() == 2);
    return is_plain ? plain() : expected();
  }

 private:
  Json refuse(const std::string& place, const std::string& cause) {
    problems_.add(place, cause);
    return {};
  }
  Json expected() {
    return refuse(place_, R"(expected a number, {"min", "max"} or {"mean", "deviation"}, or else {"log_mean", )"
                          R"("log_deviation"}, {"exponential"} or {"table"}, found )" +
                              excerpt(value_));
  }
  [[nodiscard]] size_t limits() const { return given_.count("min") + given_.count("max"); }

  bool is_number_in(const Json& part, const std::string& place, Range range, const char* unit) {
    Spec number;
    number.kind = Spec::Kind::number;
    number.param = {.unit = unit, .range = range};
    return !check(number, part, place, problems_).is_null();
  }

  bool check_parts() {
    const std::vector<std::string> keys = {"min",      "max",           "mean",        "deviation",
                                           "log_mean", "log_deviation", "exponential", "table"};
    bool valid = true;
    for (const auto& [key, part] : given_.items()) {
      const std::string place = value_.is_object() ? joined(place_, key) : place_;
      if (std::ranges::count(keys, key) == 0) {
        refuse(place, "unknown key" + suggestion(key, keys));
        valid = false;
      } else if (key.starts_with("log_")) {
        valid &= is_number_in(part, place, key == "log_mean" ? Range{-1e30, 1e30} : Range{0, 5}, "");
      } else if (key != "table") {
        valid &= is_number_in(part, place, key == "deviation" ? Range{0, range_.max} : range_, param_.unit);
      }
    }
    return valid;
  }

  /// `middle` is the value that must lie within the limits.
  Json clipped(Form form, double low, double high, const char* name, double middle, double mean,
               double deviation) {
    const double min = given_.value("min", std::max(low, range_.min));
    const double max = given_.value("max", std::max(middle, std::min(high, range_.max)));
    if (min > max) {
      return refuse(place_, fmt::format("min {} is above max {}", min, max));
    }
    if (middle < min || middle > max) {
      return refuse(place_, fmt::format("{} {:.10g} is outside min {} to max {}", name, middle, min, max));
    }
    return {{"min", min}, {"max", max}, {"mean", mean}, {"deviation", deviation}, {"shape", form}};
  }

  static Json constant(double value) {
    return {{"min", value}, {"max", value}, {"mean", value}, {"deviation", 0}, {"shape", Form::plain}};
  }

  /// A normal distribution is clipped at three deviations, and stays well above zero.
  Json plain() {
    const double mean = given_.value("mean", (given_.value("min", 0.0) + given_.value("max", 0.0)) / 2);
    const double deviation = given_.value("deviation", 0.0);
    const Json checked = clipped(Form::plain, std::max(mean - 3 * deviation, 0.1 * mean), mean + 3 * deviation,
                                 "mean", mean, mean, deviation);
    return !checked.is_null() && deviation == 0 && given_.contains("mean") ? constant(mean) : checked;
  }

  /// Its tail decides an evacuation, so it is clipped only at four deviations.
  Json log_normal() {
    const auto centre = given_["log_mean"].get<double>();
    const auto deviation = given_["log_deviation"].get<double>();
    const double median = std::exp(centre);
    if (median > range_.max || median < range_.min) {
      return refuse(
          joined(place_, "log_mean"),
          fmt::format("is the mean of the natural logarithm, so the median would be {:.3g} {}, which is "
                      "outside the allowed range, {:.10g} to {:.10g}",
                      median, param_.unit, range_.min, range_.max));
    }
    Json checked =
        clipped(Form::log_normal, median * std::exp(-4 * deviation), median * std::exp(4 * deviation),
                "the median", median, median * std::exp(deviation * deviation / 2), deviation);
    if (checked.is_null() || deviation == 0) {
      return checked.is_null() ? checked : constant(median);
    }
    checked["mean"] = std::min(checked["mean"], checked["max"]);
    checked["values"] = {centre};
    return checked;
  }

  Json exponential() {
    const auto mean = given_["exponential"].get<double>();
    return mean < 0 ? refuse(joined(place_, "exponential"), "is below 0")
                    : clipped(Form::exponential, 0, 16 * mean, "mean", mean, mean, 0);
  }

  Json table() {
    const std::string place = value_.is_object() ? joined(place_, "table") : place_;
    const Json& given = given_["table"];
    const auto is_row = [](const Json& row) { return row.is_array() && row.size() == 2 && row[1].is_number(); };
    if (!given.is_array() || !std::ranges::all_of(given, is_row)) {
      return refuse(place, "expected rows of [value, share at or below it], found " + excerpt(given));
    }
    if (given.size() > Distribution::kMostRows) {
      return refuse(place, fmt::format("has {} rows; the limit is {}", given.size(), Distribution::kMostRows));
    }
    std::vector<glm::dvec2> rows;
    for (const Json& row : given) {
      if (!is_number_in(row[0], place, range_, param_.unit)) {
        return {};
      }
      rows.emplace_back(row[0].get<double>(), row[1].get<double>());
    }
    if (const std::string fault = fault_in_shares(rows); !fault.empty()) {
      return refuse(place, fault);
    }
    Json checked = {{"min", rows.front().x}, {"max", rows.back().x}, {"deviation", 0}, {"shape", Form::table}};
    double mean = 0;
    glm::dvec2 before(rows.front().x, 0);
    for (const glm::dvec2 row : rows) {
      mean += (row.y - before.y) * (row.x + before.x) / 2;
      before = row;
      checked["values"].push_back(row.x);
      checked["shares"].push_back(std::lround(row.y * Distribution::kShareUnits));
    }
    checked["mean"] = mean;
    return checked;
  }

  const Param& param_;
  const Range& range_;
  const Json& value_;
  const std::string& place_;
  Problems& problems_;
  Json given_;
};

}  // namespace

Json check_distribution(const Param& param, const Json& value, const std::string& place, Problems& problems) {
  return DistributionChecker(param, value, place, problems).run();
}

Distribution load_distribution(const Json& checked) {
  Distribution loaded{checked["min"].get<float>(), checked["max"].get<float>(), checked["mean"].get<float>(),
                      checked["deviation"].get<float>(), checked["shape"].get<Form>()};
  std::ranges::copy(checked.value("values", std::vector<float>()), loaded.values);
  const auto shares = checked.value("shares", std::vector<uint16_t>());
  std::ranges::copy(shares, loaded.shares);
  loaded.rows = static_cast<uint16_t>(shares.size());
  return loaded;
}

Json dump_distribution(const Distribution& distribution) {
  if (distribution.min == distribution.max) {
    return json_number(distribution.min);
  }
  Json json;
  if (distribution.shape == Form::table) {
    for (uint32_t row = 0; row < distribution.rows; ++row) {
      json["table"].push_back({json_number(distribution.values[row]),
                               distribution.shares[row] / static_cast<double>(Distribution::kShareUnits)});
    }
    return json;
  }
  if (distribution.shape == Form::exponential) {
    json = {{"exponential", json_number(distribution.mean)}};
  } else if (distribution.shape == Form::log_normal) {
    json = {{"log_mean", json_number(distribution.values[0])},
            {"log_deviation", json_number(distribution.deviation)}};
  } else if (distribution.deviation > 0) {
    json = {{"mean", json_number(distribution.mean)}, {"deviation", json_number(distribution.deviation)}};
  }
  json["min"] = json_number(distribution.min);
  json["max"] = json_number(distribution.max);
  return json;
}

std::vector<std::string> time_presets() {
  std::vector<std::string> names;
  for (const auto& [name, preset] : presets().items()) {
    names.push_back(name);
  }
  return names;
}

std::string fault_in_shares(const std::vector<glm::dvec2>& rows) {
  if (rows.empty()) {
    return "has no rows";
  }
  for (size_t row = 1; row < rows.size(); ++row) {
    if (rows[row].x < rows[row - 1].x) {
      return fmt::format("its rows must be in rising order, but {:g} follows {:g}", rows[row].x,
                         rows[row - 1].x);
    }
    if (rows[row].y < rows[row - 1].y) {
      return fmt::format("each share includes those before it, but {:g} follows {:g}", rows[row].y,
                         rows[row - 1].y);
    }
  }
  if (rows.front().y < 0 || rows.back().y != 1) {
    return fmt::format("its shares run from {:g} to {:g}; each includes those before it, so they rise to 1",
                       rows.front().y, rows.back().y);
  }
  return "";
}

std::string in_words(const Distribution& distribution, const std::string& unit) {
  const auto said = [](float value) {
    return std::fabs(value) >= 100 && std::fabs(value) < 1e7F ? fmt::format("{:.0f}", value)
                                                              : fmt::format("{:.3g}", value);
  };
  if (distribution.min == distribution.max) {
    return said(distribution.min) + " " + unit;
  }
  const std::string span = fmt::format("{} to {} {}", said(distribution.min), said(distribution.max), unit);
  switch (distribution.shape) {
    case Form::log_normal:
      return fmt::format("log-normal, median {} {}, 1st to 99th percentile {} to {} {}",
                         said(std::exp(distribution.values[0])), unit, said(distribution.at(0.01F)),
                         said(distribution.at(0.99F)), unit);
    case Form::exponential:
      return fmt::format("exponential, mean {} {}", said(distribution.mean), unit);
    case Form::table:
      return fmt::format("{} by a table, mean {}", span, said(distribution.mean));
    default:
      return distribution.deviation > 0 ? fmt::format("{}, mean {}, deviation {}", span,
                                                      said(distribution.mean), said(distribution.deviation))
                                        : span;
  }
}

}  // namespace throng
