#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/terminal.hpp"
#include "params/problems.hpp"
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
  fmt::print(table, "{}\n{:<58}{:>24}{:>12}\n", report["device"].get<std::string>(), "case", "expected",
             "obtained");
  int failed = 0;
  for (const std::string& name : names) {
    if (name == "experiments" && options.data.empty()) {
      if (!options.names.empty()) {
        throw InputError("", name, "needs --data, the folder of measured runs");
      }
      fmt::print(table, "experiments: skipped, for want of --data\n");
      report["skipped"].push_back(name);
      continue;
    }
    verify::Bench bench(options.backend, options.data, parse_json(options.crowd, "--crowd"), options.seeds);
    std::ranges::find(cases, name, &verify::Case::name)->run(bench);
    for (const verify::Finding& finding : bench.findings()) {
      const std::string full_name = name + ": " + finding.name;
      const char* verdict =
          finding.binding ? (finding.holds() ? "pass" : "FAIL") : (finding.holds() ? "" : "miss");
      fmt::print(table, "{:<58}{:>24}{:>12.6g}  {}\n", full_name, finding.expectation(), finding.obtained,
                 verdict);
      const bool passes = finding.holds() || !finding.binding;
      failed += passes ? 0 : 1;
      report["cases"].push_back({{"name", full_name},
                                 {"expected", finding.expected},
                                 {"obtained", finding.obtained},
                                 {"pass", passes},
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
    fmt::print(table, "{}\n", report["note"].get<std::string>());
  }
  fmt::print(table, "{} passed, {} failed\n", report["cases"].size() - failed, failed);
  if (options.json) {
    print_json(report);
  }
  return failed > 0 ? 1 : 0;
}

}  // namespace throng
