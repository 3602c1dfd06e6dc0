// What a reference case works with: a way to run scenarios, and a list of findings.
#pragma once

#include "sim/choose_backend.hpp"
#include "sim/simulation.hpp"

namespace throng::verify {

/// A chart in the report, on which several findings lie.
struct Curve {
  const char* title;
  const char* x_label;
  const char* y_label;
  const char* source;  ///< of what is expected
  bool joined;
};

enum class Verdict : uint8_t { pass, known_miss, failure };
const char* name_of(Verdict verdict);

/// A miss whose cause is known. It reaches only so far: beyond that, something else has gone wrong.
struct KnownMiss {
  std::string reason;
  double low;
  double high;
};

/// One figure that a case has obtained, and the range in which it passes.
struct Finding {
  std::string name;
  double expected;
  double obtained;
  double low;
  double high;
  bool centred = false;  ///< given as a value and a tolerance, not as two limits
  std::optional<KnownMiss> known_miss = {};

  const Curve* curve = nullptr;
  double expected_x = 0;
  double obtained_x = 0;

  Finding& on(const Curve& chart, double x, std::optional<double> own_x = {}) {
    curve = &chart;
    expected_x = x;
    obtained_x = own_x.value_or(x);
    return *this;
  }
  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] bool holds() const { return obtained >= low && obtained <= high; }
  [[nodiscard]] std::string expectation() const;
};

/// The totals for the summary line.
struct VerdictCounts {
  size_t passed = 0;
  size_t known_misses = 0;
  size_t failed = 0;

  void add(const Finding& finding);
  [[nodiscard]] std::string text() const;
};

/// A scenario's text with some values changed.
Json scene(const std::string& text, const std::vector<Edit>& edits = {});

/// Runs to the scenario's duration, or until it halts.
Summary finish(Simulation& simulation);

/// NaN, which meets no expectation, for a figure that does not exist.
inline double or_nan(std::optional<double> value) { return value.value_or(std::nan("")); }

/// Runs a case's scenarios on the chosen back end, and collects what the case expects of them.
class Bench {
 public:
  /// `walkers` holds keys for every walking crowd. `seeds` replaces each case's own number of seeds.
  Bench(BackendChoice backend, fs::path data, Json walkers, std::optional<int> seeds)
      : backend_(std::move(backend)), data_(std::move(data)), walkers_(std::move(walkers)), seeds_(seeds) {}

  [[nodiscard]] std::unique_ptr<Simulation> start(Json document, Assets::Contents files = {}) const;
  [[nodiscard]] Summary run(const Json& document) const { return finish(*start(document)); }

  using Figures = std::vector<double>;

  /// The mean of each figure that `measure` takes from a run, over seeds 1 to `seeds`, run side by side.
  [[nodiscard]] Figures mean_over_seeds(int seeds, const Json& document,
                                        const std::function<Figures(Simulation&)>& measure,
                                        const Assets::Contents& files = {}) const;
  /// The same, with figures from each run's last summary.
  [[nodiscard]] Figures mean_of_summaries(int seeds, const Json& document,
                                          const std::function<Figures(const Summary&)>& measure) const;
  [[nodiscard]] double mean_egress_time(int seeds, const Json& document) const;
  [[nodiscard]] int seeds(int usual) const { return seeds_.value_or(usual); }

  Finding& expect_near(const std::string& name, double obtained, double expected, double tolerance);
  Finding& expect_between(const std::string& name, double obtained, double low, double high);
  Finding& expect_at_least(const std::string& name, double obtained, double low);
  Finding& expect_at_most(const std::string& name, double obtained, double high);

  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }
  [[nodiscard]] const fs::path& data() const { return data_; }

 private:
  BackendChoice backend_;
  fs::path data_;
  Json walkers_;
  std::optional<int> seeds_;
  std::vector<Finding> findings_;
};

}  // namespace throng::verify
