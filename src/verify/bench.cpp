#include "verify/bench.hpp"

#include <fmt/format.h>
#include <omp.h>

namespace throng::verify {

const char* name_of(Verdict verdict) {
  constexpr std::array kNames = {"pass", "known miss", "failure"};
  return kNames[static_cast<size_t>(verdict)];
}

Verdict Finding::verdict() const {
  if (holds()) {
    return Verdict::pass;
  }
  return known_miss && obtained >= known_miss->low && obtained <= known_miss->high ? Verdict::known_miss
                                                                                   : Verdict::failure;
}

void VerdictCounts::add(const Finding& finding) {
  passed += finding.verdict() == Verdict::pass ? 1 : 0;
  known_misses += finding.verdict() == Verdict::known_miss ? 1 : 0;
  failed += finding.verdict() == Verdict::failure ? 1 : 0;
}

std::string VerdictCounts::text() const {
  return fmt::format("{} passed, {} known {}, {} failed", passed, known_misses,
                     known_misses == 1 ? "miss" : "misses", failed);
}

std::string Finding::expectation() const {
  if (std::isinf(low) || std::isinf(high)) {
    return fmt::format("at {} {:.5g}", std::isinf(low) ? "most" : "least", expected);
  }
  if (low == high) {
    return fmt::format("{:.8g}", expected);
  }
  const int digits = high - expected < 1e-4 * std::abs(expected) ? 7 : 5;
  return centred ? fmt::format("{:.{}g} ± {:.3g}", expected, digits, high - expected)
                 : fmt::format("{:.4g} to {:.4g}", low, high);
}

Json scene(const std::string& text, const std::vector<Edit>& edits) {
  Json document = parse_json(text, "a reference case");
  for (const Edit& edit : edits) {
    if (const std::string cause = apply_edit(scenario_spec(), document, edit); !cause.empty()) {
      throw std::logic_error(edit.path + ": " + cause);
    }
  }
  return document;
}

Summary finish(Simulation& simulation) {
  const Settings& settings = simulation.scenario().settings();
  const uint64_t last = settings.step_at(settings.duration);
  simulation.advance(last - std::min(last, simulation.step()));
  return simulation.summary();
}

std::unique_ptr<Simulation> Bench::start(Json document, Assets::Contents files) const {
  for (Json& crowd : document["crowds"]) {
    if (crowd.contains("walk")) {
      Json changed = walkers_;
      changed.merge_patch(crowd);  // what a case sets itself stays
      crowd = changed;
    }
  }
  BackendChoice backend = backend_;
  backend.threads = omp_in_parallel() != 0 ? 1 : backend.threads;
  return std::make_unique<Simulation>(Scenario(std::move(document), "a reference case", std::move(files)),
                                      backend.make());
}

Bench::Figures Bench::mean_over_seeds(int seeds, const Json& document,
                                      const std::function<Figures(Simulation&)>& measure,
                                      const Assets::Contents& files) const {
  constexpr int kMostAtOnce = 32;  // a GPU has as many slots
  const int count = this->seeds(seeds);
  std::vector<Figures> results(count);
  std::vector<std::exception_ptr> errors(count);
#pragma omp parallel for schedule(dynamic) num_threads(std::min({count, omp_get_max_threads(), kMostAtOnce}))
  for (int run = 0; run < count; ++run) {
    try {
      Json seeded = document;
      seeded["seed"] = run + 1;
      results[run] = measure(*start(seeded, files));
    } catch (...) {
      errors[run] = std::current_exception();
    }
  }
  Figures means(results.front().size());
  for (int run = 0; run < count; ++run) {
    if (errors[run]) {
      std::rethrow_exception(errors[run]);
    }
    std::ranges::transform(means, results[run], means.begin(), std::plus());
  }
  std::ranges::for_each(means, [&](double& sum) { sum /= count; });
  return means;
}

Bench::Figures Bench::mean_of_summaries(int seeds, const Json& document,
                                        const std::function<Figures(const Summary&)>& measure) const {
  return mean_over_seeds(seeds, document, [&](Simulation& simulation) { return measure(finish(simulation)); });
}

double Bench::mean_egress_time(int seeds, const Json& document) const {
  return mean_of_summaries(seeds, document,
                           [](const Summary& summary) { return Figures{or_nan(summary.egress_time)}; })
      .front();
}

Finding& Bench::expect_near(const std::string& name, double obtained, double expected, double tolerance) {
  return findings_.emplace_back(
      Finding{name, expected, obtained, expected - tolerance, expected + tolerance, true});
}

Finding& Bench::expect_between(const std::string& name, double obtained, double low, double high) {
  return findings_.emplace_back(Finding{name, (low + high) / 2, obtained, low, high});
}

Finding& Bench::expect_at_least(const std::string& name, double obtained, double low) {
  return findings_.emplace_back(Finding{name, low, obtained, low, HUGE_VAL});
}

Finding& Bench::expect_at_most(const std::string& name, double obtained, double high) {
  return findings_.emplace_back(Finding{name, high, obtained, -HUGE_VAL, high});
}

}  // namespace throng::verify
