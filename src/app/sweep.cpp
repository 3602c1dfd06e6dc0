// throng sweep.
#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/terminal.hpp"
#include "base/problems.hpp"
#include "study/results.hpp"
#include "study/runner.hpp"

namespace throng {
namespace {

/// Before any run, so that a misspelt figure costs no time.
void check_figure(const study::Study& study, const BackendChoice& backend) {
  const std::string& figure = study.design.compare.figure;
  if (figure == study::Criterion().figure) {
    return;
  }
  const Simulation simulation(study.cases.front().scenario, backend.make());
  const Json known = study::flat_figures(study::RunRecorder(simulation).finish(simulation).figures);
  if (!known.contains(figure)) {
    std::vector<std::string> names;
    std::ranges::for_each(known.get_ref<const Json::object_t&>(),
                          [&](const auto& entry) { names.push_back(entry.first); });
    throw InputError(study.file.string(), "compare.figure",
                     fmt::format("the results have no \"{}\"{}", figure, suggestion(figure, names)));
  }
}

/// Counts in `missing` the runs that the archive lacks.
std::vector<study::Outcome> gather(const study::Study& study, const study::Archive& archive, size_t& missing) {
  std::vector<study::Outcome> outcomes;
  for (const study::Case& one : study.cases) {
    study::Outcome& outcome = outcomes.emplace_back(one, study.design.compare.figure);
    for (const uint32_t seed : study.seeds) {
      if (std::optional<study::Record> record = archive.read(one, seed)) {
        outcome.add(std::move(*record));
      } else {
        ++missing;
      }
    }
  }
  return outcomes;
}

Json describe_study(const study::Study& study, const std::vector<study::Outcome>& outcomes,
                    const study::Archive& archive) {
  const std::vector<study::Verdict> verdicts = study::judge(study, outcomes);
  Json result = {{"runs", study.runs()},
                 {"figure", study.design.compare.figure},
                 {"cases", Json::array()},
                 {"verdicts", Json::array()},
                 {"conclusion", study::conclusion(verdicts)},
                 {"table", archive.table_file().string()},
                 {"report", archive.report_file().string()}};
  for (const study::Outcome& outcome : outcomes) {
    const std::optional<study::Spread> spread = outcome.spread(study.design.compare.figure);
    result["cases"].push_back({{"name", outcome.one->label()},
                               {"sound", outcome.runs.size() - outcome.faults()},
                               {"left_out", outcome.faults()},
                               {"mean", spread ? Json(spread->mean) : Json()},
                               {"margin", spread && spread->margin ? Json(*spread->margin) : Json()},
                               {"p95", spread ? Json(spread->p95) : Json()}});
  }
  for (const study::Verdict& verdict : verdicts) {
    result["verdicts"].push_back(
        {{"under", verdict.group},
         {"better", verdict.winner != nullptr ? Json(verdict.winner->one->name) : Json()},
         {"text", verdict.text}});
  }
  return result;
}

void print_study(const Json& result) {
  for (const Json& verdict : result["verdicts"]) {
    const auto under = verdict["under"].get<std::string>();
    fmt::print("{}{}{}\n", under, under.empty() ? "" : ": ", verdict["text"].get<std::string>());
  }
  if (const auto conclusion = result["conclusion"].get<std::string>(); !conclusion.empty()) {
    fmt::print("{}\n", conclusion);
  }
  fmt::print("Wrote {} and {}.\n", result["report"].get<std::string>(), result["table"].get<std::string>());
}

}  // namespace

int run_study(const Options& options) {
  const study::Study study = study::Study::load(options.scenario, options.edits(), options.seeds);
  const study::Rank rank = study::Rank::from_environment();
  BackendChoice backend = options.backend;
  backend.device = rank.on_machine;
  check_figure(study, backend);
  const study::Archive archive(options.out.empty() ? study.file.stem().string() + "-results" : options.out);
  for (const study::Case& one : study.cases) {
    refuse_overwriting(one.scenario, {study.file}, {archive.table_file(), archive.report_file()});
  }
  for (const std::string& changed : rank.index == 0 ? archive.enter(study) : std::vector<std::string>()) {
    fmt::print(stderr,
               "The inputs of \"{}\" have changed since the last start; its earlier runs are not used.\n",
               changed);
  }

  const std::vector<study::Job> jobs = study::jobs_left(study, archive, rank);
  const size_t share = (study.runs() + rank.count - 1 - rank.index) / rank.count;
  const std::string who = rank.count > 1 ? fmt::format("rank {}: ", rank.index) : "";
  fmt::print(stderr, "{}{} runs to do{}\n", who, jobs.size(),
             jobs.size() < share ? fmt::format("; {} were done before", share - jobs.size()) : "");
  if (const std::string reason = backend.reason_for_cpu(); backend.kind == "auto" && !reason.empty()) {
    fmt::print(stderr, "{}running on the CPU: {}\n", who, reason);
  }
  {
    ProgressBar bar;
    study::run_jobs(jobs, archive, backend, [&](double part, size_t done) {
      bar.show(part, fmt::format("{}{} of {} runs", who, done, jobs.size()));
    });
  }

  // Whichever rank ends last finds all runs there, and writes the results.
  size_t missing = 0;
  const std::vector<study::Outcome> outcomes = gather(study, archive, missing);
  if (missing > 0) {
    fmt::print(stderr,
               "{}{} of {} runs are still missing, so there is no report yet. The last rank to end writes it; "
               "if none does, start the study again.\n",
               who, missing, study.runs());
    return rank.count > 1 ? 0 : 1;  // a launcher would kill the other ranks for a failure
  }
  if (rank.index != 0 && jobs.empty()) {
    return 0;
  }
  archive.write_results(study::results_table(study, outcomes), study::study_report(study, outcomes));
  const Json result = describe_study(study, outcomes, archive);
  if (options.json) {
    print_json(result);
  } else {
    print_study(result);
  }
  const auto has_failed = [](const study::Outcome& outcome) {
    return std::ranges::count(outcome.runs, name_of(Status::failed), &study::Outcome::Run::fault) > 0;
  };
  return std::ranges::any_of(outcomes, has_failed) ? 1 : 0;
}

}  // namespace throng
