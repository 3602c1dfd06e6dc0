#include "study/conduct.hpp"

#include <fmt/format.h>

#include <numbers>
#include <set>

#include "study/results.hpp"

namespace throng::study {
namespace {

/// Counts in `missing` the runs that the archive lacks.
std::vector<Outcome> gather(const Study& study, const Archive& archive, size_t& missing) {
  std::vector<Outcome> outcomes;
  for (const Case& one : study.cases) {
    Outcome& outcome = outcomes.emplace_back(one, study.design.compare.figure);
    for (const uint32_t seed : study.seeds) {
      if (std::optional<Record> record = archive.read(one, seed)) {
        outcome.add(std::move(*record));
      } else {
        ++missing;
      }
    }
  }
  return outcomes;
}

/// The interval narrows with the root of the seeds. It at most doubles them, since a few tell little of that.
size_t seeds_wanted(const Study& study, const std::vector<Outcome>& outcomes) {
  const size_t now = study.seeds.size();
  if (!study.design.settle) {
    return now;
  }
  const std::string& figure = study.design.compare.figure;
  const double within = study.design.settle->within;
  size_t wanted = now;
  for (const Outcome& outcome : outcomes) {
    // More seeds would not mend a case whose runs do not complete.
    const std::optional<Spread> spread = outcome.spread(figure);
    if (spread && outcome.faults() == 0 && !has_settled(outcome, figure, within)) {
      const double ratio =
          std::min(spread->margin.value_or(0) / std::abs(within * spread->mean), std::numbers::sqrt2);
      wanted = std::max({wanted, now + 2, static_cast<size_t>(static_cast<double>(now) * ratio * ratio)});
    }
  }
  return std::max(now, std::min<size_t>(wanted, study.design.settle->most_seeds));
}

void add_seeds(Study& study, size_t count) {
  const std::set<uint32_t> taken(study.seeds.begin(), study.seeds.end());
  for (uint32_t seed = *taken.rbegin() + 1; study.seeds.size() < count; ++seed) {
    if (!taken.contains(seed)) {
      study.seeds.push_back(seed);
    }
  }
}

}  // namespace

bool has_settled(const Outcome& outcome, const std::string& figure, double within) {
  const std::vector<double> values = outcome.values(figure);
  const Spread spread = spread_of(values).value_or(Spread());
  return values.size() >= 3 && spread.margin.value_or(0) <= within * std::abs(spread.mean);
}

std::optional<std::vector<Outcome>> conduct(Study& study, const Archive& archive, const BackendChoice& backend,
                                            Rank rank, const Audience& audience) {
  for (const std::string& changed : rank.index == 0 ? archive.enter(study) : std::vector<std::string>()) {
    audience.tell(fmt::format(
        "The inputs of \"{}\" have changed since the last start; its earlier runs are not used.", changed));
  }
  const std::string who = rank.count > 1 ? fmt::format("rank {}: ", rank.index) : "";
  std::vector<Job> jobs = jobs_left(study, archive, rank);
  const size_t share = (study.runs() + rank.count - 1 - rank.index) / rank.count;
  audience.tell(
      fmt::format("{}{} runs to do{}", who, jobs.size(),
                  jobs.size() < share ? fmt::format("; {} were done before", share - jobs.size()) : ""));
  if (const std::string reason = backend.reason_for_cpu(); backend.kind == "auto" && !reason.empty()) {
    audience.tell(fmt::format("{}running on the CPU: {}", who, reason));
  }
  const bool is_idle = rank.index != 0 && jobs.empty();
  while (true) {
    run_jobs(jobs, archive, backend, audience.streams, [&](double part, size_t done) {
      audience.progress(part, fmt::format("{}{} of {} runs", who, done, jobs.size()));
    });
    // Whichever rank ends last finds all runs there, and does the rest.
    size_t missing = 0;
    std::vector<Outcome> outcomes = gather(study, archive, missing);
    if (missing > 0) {
      audience.tell(fmt::format(
          "{}{} of {} runs are still missing, so there is no report yet. The last rank to end writes "
          "it; if none does, start the study again.",
          who, missing, study.runs()));
    }
    if (missing > 0 || is_idle) {
      return std::nullopt;
    }
    const size_t wanted = seeds_wanted(study, outcomes);
    if (wanted == study.seeds.size()) {
      archive.write_results(results_table(study, outcomes), study_report(study, outcomes));
      return outcomes;
    }
    audience.tell(fmt::format("{}the means have not settled with {} seeds; going on to {}", who,
                              study.seeds.size(), wanted));
    add_seeds(study, wanted);
    jobs = jobs_left(study, archive, Rank());
  }
}

}  // namespace throng::study
