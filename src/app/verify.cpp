#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/commands.hpp"
#include "app/terminal.hpp"
#include "base/problems.hpp"
#include "study/results.hpp"
#include "verify/cases.hpp"

namespace throng {

int run_verification(const Options& options) {
  const std::vector<verify::Case> cases = verify::all_cases();
  std::vector<std::string> known;
  for (const verify::Case& one : cases) {
    if (one.quick || !options.quick) {
      known.push_back(one.name);
    }
  }
  const std::vector<std::string> names = select_names(known, options.names);
  if (options.list) {
    fmt::print("{}\n", fmt::join(names, "\n"));
    return 0;
  }
  Json report = {
      {"device", options.backend.make()->device()}, {"cases", Json::array()}, {"skipped", Json::array()}};
  std::FILE* table = options.json ? stderr : stdout;
  fmt::print(table, "{}\n{:<58}{:>24}{:>14}\n", report["device"].get<std::string>(), "case", "expected",
             "obtained");
  verify::VerdictCounts counts;
  study::Findings findings;
  std::vector<std::string> notes;
  for (const std::string& name : names) {
    if (name == "drill" &&
        (options.data.empty() || !fs::exists(fs::path(options.data) / verify::kDrillEntries))) {
      if (std::ranges::count(options.names, name) > 0) {
        throw InputError("", name, fmt::format("needs --data, with {} beside it", verify::kDrillEntries));
      }
      fmt::print(table, "drill: skipped, because its data were not given\n");
      notes.emplace_back("The drill was skipped, because its data were not given.");
      continue;
    }
    if (name == "experiments" && options.data.empty()) {
      if (!options.names.empty()) {
        throw InputError("", name, "needs --data, the folder of measured runs");
      }
      fmt::print(table, "experiments: skipped, because --data was not given\n");
      report["skipped"].push_back(name);
      notes.emplace_back("The laboratory runs were skipped, because --data was not given.");
      continue;
    }
    verify::Bench bench(options.backend, options.data, parse_json(options.crowd, "--crowd"), options.seeds);
    std::ranges::find(cases, name, &verify::Case::name)->run(bench);
    findings.emplace_back(name, bench.findings());
    for (const verify::Finding& finding : bench.findings()) {
      const std::string full_name = name + ": " + finding.name;
      const verify::Verdict verdict = finding.verdict();
      const bool is_known = verdict == verify::Verdict::known_miss;
      fmt::print(table, "{:<58}{:>24}{:>14.7g}  {}{}\n", full_name, finding.expectation(), finding.obtained,
                 verdict == verify::Verdict::failure ? "FAIL" : name_of(verdict),
                 is_known ? ": " + finding.known_miss->reason : "");
      counts.add(finding);
      report["cases"].push_back({{"name", full_name},
                                 {"expected", finding.expected},
                                 {"obtained", finding.obtained},
                                 {"pass", finding.holds()},
                                 {"verdict", name_of(verdict)},
                                 {"reason", is_known ? Json(finding.known_miss->reason) : Json()},
                                 {"low", finding.low},
                                 {"high", finding.high},
                                 {"within", finding.holds()}});
    }
    static_cast<void>(std::fflush(table));
  }
  if (std::ranges::any_of(names, [](const std::string& name) {
        return name.starts_with("rimea") || name.starts_with("imo");
      })) {
    report["note"] =
        "The RiMEA and IMO tests are restated from second-hand summaries. Passing them is no certification.";
    fmt::print(table, "{}\n", notes.emplace_back(report["note"].get<std::string>()));
  }
  if (!options.report.empty()) {
    write_file(options.report,
               study::verification_report(findings, report["device"].get<std::string>(), notes));
  }
  fmt::print(table, "{}\n", counts.text());
  report.update({{"passed", counts.passed}, {"known_misses", counts.known_misses}, {"failed", counts.failed}});
  if (options.json) {
    print_json(report);
  }
  return counts.failed > 0 ? 1 : 0;
}

}  // namespace throng
