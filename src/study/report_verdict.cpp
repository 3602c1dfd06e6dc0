// The chapters that say what a study has found, and how sure that is.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "study/chart.hpp"
#include "study/conduct.hpp"
#include "study/report.hpp"

namespace throng::study {
namespace {

std::string requirement_of(const Limit& limit, bool has_alarm) {
  const std::string who = limit.share < 1 ? fmt::format("{:g} %", 100 * limit.share) : "All";
  const auto but_for = [](const char* words, const std::vector<std::string>& names) {
    return names.empty() ? "" : fmt::format("{} “{}”", words, fmt::join(names, "”, “"));
  };
  if (limit.egress_time) {
    return fmt::format("{} out within {:g} s{}{}", who, *limit.egress_time, has_alarm ? " of the alarm" : "",
                       but_for(", but for", limit.staying));
  }
  if (limit.density) {
    return fmt::format("No place{}{} above {:g} per m²{}", limit.zone.empty() ? "" : " in “" + limit.zone + "”",
                       but_for(" outside", limit.outside), *limit.density,
                       limit.duration > 0 ? fmt::format(" for over {:g} s", limit.duration) : "");
  }
  if (limit.queueing_time) {
    return fmt::format("{} lose at most {:g} s to queues on the way out", who, *limit.queueing_time);
  }
  const std::string where = limit.service + limit.zone;
  return fmt::format("{} wait at most {:g} s at {}", who, limit.waiting_time.value_or(0),
                     where.empty() ? "each service" : "“" + where + "”");
}

void add_warnings(Report& report) {
  std::map<std::string, std::set<std::string>> warnings;
  for (const Outcome& outcome : report.outcomes) {
    for (const Outcome::Run& run : outcome.runs) {
      for (const Json& warning : outcome.counts(run) ? run.record.figures["warnings"] : Json::array()) {
        warnings[warning.get<std::string>()].insert(report.title_of(outcome));
      }
    }
  }
  if (warnings.empty()) {
    return;
  }
  std::vector<std::string> lines;
  std::ranges::transform(warnings, std::back_inserter(lines), [&](const auto& entry) {
    const auto& [warning, cases] = entry;
    return cases.size() == report.outcomes.size() ? warning
                                                  : fmt::format("{} ({})", warning, fmt::join(cases, "; "));
  });
  report.page.heading("Warnings");
  report.page.list(lines);
}

/// The mean of the first seeds, for each number of them.
void add_running_mean(Chart& chart, const Outcome& outcome, const std::string& figure, size_t color) {
  constexpr size_t kMostPoints = 200;
  const std::vector<double> values = outcome.values(figure);
  const double last = outcome.spread(figure).value_or(Spread()).mean;
  Chart::Points mean;
  for (size_t count = 1; count <= values.size() && last != 0;
       count += 1 + (values.size() - count) / kMostPoints) {
    const Spread spread =
        spread_of({values.begin(), values.begin() + static_cast<std::ptrdiff_t>(count)}).value_or(Spread());
    mean.emplace_back(count, 100 * (spread.mean / last - 1));
  }
  chart.add(Chart::Style::line, mean, color, outcome.label());
}

}  // namespace

void add_criteria(Report& report) {
  const bool has_seeds = report.has_seeds();
  Table table{"criteria",
              {"Case", "Criterion", "Requirement", has_seeds ? "Worst run" : "Result", "Margin", "Unit",
               "Runs that pass", "Verdict"},
              3,
              1};
  bool all_pass = true;
  for (const Outcome& outcome : report.outcomes) {
    const Settings& settings = outcome.one->scenario.settings();
    for (const Standing& standing : standings_of(outcome)) {
      const std::string verdict = standing.verdict();
      const std::optional<double> margin =
          standing.worst ? std::optional(standing.limit - *standing.worst) : std::nullopt;
      const int decimals = standing.unit == "s" && std::abs(margin.value_or(1)) >= 0.05 ? 1 : 2;
      table.add({outcome.label(),
                 standing.criterion,
                 requirement_of(settings.criteria(standing.criterion), settings.has_alarm()),
                 Cell::of(standing.worst, decimals),
                 {margin ? fmt::format("{:+.{}f}", *margin, decimals) : "–", margin},
                 standing.unit,
                 has_seeds ? fmt::format("{} of {}", standing.passed, standing.runs) : "",
                 verdict == "fail" ? "FAIL" : verdict},
                verdict != "pass");
      all_pass = all_pass && verdict == "pass";
    }
  }
  if (table.rows.empty()) {
    return;
  }
  const bool has_gaps =
      std::ranges::any_of(table.rows, [](const Table::Row& row) { return !row.cells[3].value; });
  report.page.heading("Criteria");
  report.page.paragraph(verdict_on_criteria(report.outcomes), all_pass ? "lead answer" : "lead doubt");
  report.page.table(table);
  report.page.paragraph(
      fmt::format("{}The margin is the limit less the result.{}",
                  has_seeds ? "A case passes only if every one of its runs does. " : "",
                  has_gaps ? " A dash stands where a run ended before there was a result." : ""),
      "note");
}

void add_answer(Report& report) {
  Page& page = report.page;
  const std::vector<Verdict> verdicts = judge(report.study, report.outcomes);
  page.heading("Answer");
  page.paragraph(conclusion(verdicts), "lead");
  for (const Verdict& verdict : verdicts) {
    const bool is_clear =
        verdict.winner != nullptr || (verdict.variants.size() == 1 && verdict.variants[0]->faults() == 0);
    page.paragraph((verdict.group.empty() ? "" : verdict.group + ": ") + verdict.text,
                   is_clear ? "answer" : "doubt");
  }
  if (report.study.runs() == 1) {
    page.paragraph("This is one run with one seed. A study over several shows how much of it is chance.",
                   "note");
    return;
  }
  const std::string& figure = report.study.design.compare.figure;
  const auto said = [&](std::optional<double> value) {
    return Cell(value ? amount(figure, *value) : "–", value);
  };
  Table table{
      "answer",
      {"Case", "Completed runs", "Mean " + in_words(figure), "95 % confidence interval", "95th percentile"}};
  for (const Outcome& outcome : report.outcomes) {
    const std::optional<Spread> spread = outcome.spread(figure);
    Cell mean = said(spread ? std::optional(spread->mean) : std::nullopt);
    mean.margin = spread ? spread->margin : std::nullopt;
    table.add({report.title_of(outcome),
               fmt::format("{} of {}", outcome.runs.size() - outcome.faults(), outcome.runs.size()), mean,
               spread && spread->margin ? amount(figure, spread->mean - *spread->margin) + " to " +
                                              amount(figure, spread->mean + *spread->margin)
                                        : "–",
               said(spread ? std::optional(spread->p95) : std::nullopt)},
              outcome.faults() > 0);
  }
  page.table(table);
  page.paragraph(
      "Intervals follow Student's t. Variants are compared seed by seed. A run counts as completed unless it "
      "stalled, failed or ended without this figure.",
      "note");
}

void add_egress_times(Report& report) {
  Table table{"egress",
              {"Case", "People", "95 % out, s", "99 % out, s", "All out, s", "Before own alarm, s",
               "Pre-movement, s", "Walking, s", "Queueing, s", "At stops, s"}};
  double start = 0;
  for (const Outcome& outcome : report.outcomes) {
    if (!outcome.spread("egress.people")) {
      continue;
    }
    const auto unless_zero = [&](const char* figure) {
      const Cell cell = mean_of(outcome, figure, 1);
      return cell.value.value_or(0) >= 0.05 ? cell : Cell::of(std::nullopt, 0);
    };
    start = std::max(start, mean_of(outcome, "egress.start", 0).value.value_or(0));
    table.add({outcome.label(), mean_of(outcome, "egress.people", 0), mean_of(outcome, "egress.p95_time", 1),
               mean_of(outcome, "egress.p99_time", 1), mean_of(outcome, "egress.time", 1),
               unless_zero("egress.before_alarm_time"), mean_of(outcome, "egress.premovement_time", 1),
               mean_of(outcome, "egress.walking_time", 1), mean_of(outcome, "egress.queueing_time", 1),
               unless_zero("egress.staying_time")});
  }
  if (table.rows.empty()) {
    return;
  }
  report.page.heading("Where the time goes");
  report.page.table(table);
  report.page.paragraph(
      fmt::format(
          "{}The parts are the means for a person. Walking is what the way would have taken at their own free "
          "speed, "
          "and queueing is the time lost to others.{}",
          start > 0 ? "These times count from the first alarm, and cover those who were still there. " : "",
          report.note_on_seeds()),
      "note");
}

void add_faults(Report& report) {
  Table table{"left-out", {"Case", "Seed", "Why", "What it reported"}, 4};
  for (const Outcome& outcome : report.outcomes) {
    for (const Outcome::Run& run : outcome.runs) {
      if (!outcome.counts(run)) {
        table.add(
            {report.title_of(outcome), run.record.figures["seed"].dump(), run.fault,
             fmt::format("{}", fmt::join(run.record.figures["warnings"].get<std::vector<std::string>>(), " "))},
            true);
      }
    }
  }
  if (!table.rows.empty()) {
    report.page.heading("Runs that are left out of all means");
    report.page.table(table);
  }
  add_warnings(report);
}

void add_settling(Report& report) {
  if (!report.has_seeds()) {
    return;
  }
  const Design& design = report.study.design;
  const std::string& figure = design.compare.figure;
  const double within = design.settle.value_or(Settling()).within;
  Table table{"settling",
              {"Case", "Completed runs", "Mean " + in_words(figure), "95 % interval, ± %", "Settled"}};
  Chart chart("Seeds", "Mean so far, % from the last");
  chart.count_along_x();
  for (const Outcome& outcome : report.outcomes) {
    const Spread spread = outcome.spread(figure).value_or(Spread());
    const bool is_settled = has_settled(outcome, figure, within);
    table.add({report.title_of(outcome), Cell::of(static_cast<double>(outcome.values(figure).size()), 0),
               mean_with_margin(outcome, figure, 2),
               Cell::of(spread.margin && spread.mean != 0
                            ? std::optional(100 * *spread.margin / std::abs(spread.mean))
                            : std::nullopt,
                        1),
               is_settled ? "yes" : "no"},
              !is_settled);
    if (const size_t index = &outcome - report.outcomes.data(); index < Report::kMostPictured) {
      add_running_mean(chart, outcome, figure, index);
    }
  }
  report.page.heading("How far the means have settled");
  report.page.table(table);
  report.page.paragraph(
      fmt::format(
          "A mean has settled when it rests on three runs or more, and its interval is within ± {:g} %. {}",
          100 * within,
          design.settle ? fmt::format("The study added seeds to that end, up to a limit of {}.",
                                      design.settle->most_seeds)
                        : "With the key “settle”, a study adds seeds until then."),
      "note");
  report.page.figures({{chart.draw(), ""}});
}

}  // namespace throng::study
