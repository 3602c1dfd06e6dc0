// throng sweep.
#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/terminal.hpp"
#include "base/problems.hpp"
#include "study/conduct.hpp"

namespace throng {
namespace {

/// Before any run, so that a misspelt figure costs no time.
void check_figure(const study::Study& study, const BackendChoice& backend) {
  const std::string& figure = study.design.compare.figure;
  if (figure == study::Criterion().figure) {
    return;
  }
  Simulation simulation(study.cases.front().scenario, backend.make());
  const Json known = study::flat_figures(study::RunRecorder(simulation).finish(simulation).figures);
  // These exist only once people have been logged.
  const bool is_logged =
      std::ranges::any_of(std::array{"egress.", "profiles.", "storeys."}, [&](const char* section) {
        return figure.starts_with(section) &&
               to_json(EgressFigures()).contains(figure.substr(figure.rfind('.') + 1));
      });
  if (!known.contains(figure) && !is_logged) {
    std::vector<std::string> names;
    std::ranges::for_each(known.get_ref<const Json::object_t&>(),
                          [&](const auto& entry) { names.push_back(entry.first); });
    throw InputError(study.file.string(), "compare.figure",
                     fmt::format("the results have no \"{}\"{}", figure, suggestion(figure, names)));
  }
}

Json describe_study(const study::Study& study, const std::vector<study::Outcome>& outcomes,
                    const study::Archive& archive) {
  const std::vector<study::Verdict> verdicts = study::judge(study, outcomes);
  Json result = {{"runs", study.runs()},
                 {"figure", study.design.compare.figure},
                 {"cases", Json::array()},
                 {"verdicts", Json::array()},
                 {"conclusion", study::conclusion(verdicts)},
                 {"criteria", study::verdict_on_criteria(outcomes)},
                 {"seeds", study.seeds.size()},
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
    for (const study::Standing& standing : study::standings_of(outcome)) {
      result["cases"].back()["criteria"][standing.criterion] = {
          {"verdict", standing.verdict()},
          {"limit", standing.limit},
          {"worst", standing.worst ? Json(*standing.worst) : Json()},
          {"runs_that_pass", standing.passed}};
    }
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
  for (const char* key : {"conclusion", "criteria"}) {
    if (const auto sentence = result[key].get<std::string>(); !sentence.empty()) {
      fmt::print("{}\n", sentence);
    }
  }
  fmt::print("Wrote {} and {}.\n", result["report"].get<std::string>(), result["table"].get<std::string>());
}

}  // namespace

int run_study(const Options& options) {
  study::Study study = study::Study::load(options.scenario, options.edits(), options.seeds);
  const study::Rank rank = study::Rank::from_environment();
  BackendChoice backend = options.backend;
  backend.device = rank.on_machine;
  check_figure(study, backend);
  const study::Archive archive(options.out.empty() ? study.file.stem().string() + "-results" : options.out);
  for (const study::Case& one : study.cases) {
    refuse_overwriting(one.scenario, {study.file}, {archive.table_file(), archive.report_file()});
  }
  std::optional<ProgressBar> bar;
  const study::Audience audience{
      [&](const std::string& news) {
        bar.reset();
        fmt::print(stderr, "{}\n", news);
      },
      [&](double part, const std::string& runs) { (bar ? *bar : bar.emplace()).show(part, runs); }};
  const std::optional<std::vector<study::Outcome>> ended =
      study::conduct(study, archive, backend, rank, audience);
  bar.reset();
  if (!ended) {
    return rank.count > 1 ? 0 : 1;  // a launcher would kill the other ranks for a failure
  }
  const std::vector<study::Outcome>& outcomes = *ended;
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
