#include <fmt/format.h>

#include "base/version.hpp"
#include "study/chart.hpp"
#include "study/results.hpp"

namespace throng::study {
namespace {

Markup curve_chart(const std::vector<const verify::Finding*>& findings) {
  const verify::Curve& curve = *findings.front()->curve;
  Chart chart(curve.x_label, curve.y_label);
  Chart::Points expected;
  Chart::Points obtained;
  for (const verify::Finding* finding : findings) {
    expected.emplace_back(finding->expected_x, finding->expected);
    obtained.emplace_back(finding->obtained_x, finding->obtained);
    chart.add(Chart::Style::bar, {{finding->expected_x, finding->low}, {finding->expected_x, finding->high}},
              1);
    if (!curve.joined) {
      chart.add(Chart::Style::dashed, {expected.back(), obtained.back()}, 6);
    }
  }
  chart.add(Chart::Style::rings, expected, 1, curve.source + std::string(", with the range allowed"));
  chart.add(curve.joined ? Chart::Style::line : Chart::Style::dots, obtained, 0, "Throng");
  return chart.draw();
}

}  // namespace

std::string verification_report(const Findings& findings, const std::string& device,
                                const std::vector<std::string>& notes) {
  Table table{"figures", {"Case", "Figure", "Expected", "Obtained", "Result"}, 2};
  std::map<std::string, std::vector<const verify::Finding*>> curves;
  verify::VerdictCounts counts;
  std::map<std::string, size_t> reasons;
  for (const auto& [name, own] : findings) {
    for (const verify::Finding& finding : own) {
      counts.add(finding);
      if (finding.verdict() == verify::Verdict::known_miss) {
        ++reasons[name + ": " + finding.known_miss->reason];
      }
      table.add({&finding == own.data() ? name : "", finding.name, finding.expectation(),
                 fmt::format("{:.7g}", finding.obtained), name_of(finding.verdict())},
                !finding.holds());
      if (finding.curve != nullptr) {
        curves[finding.curve->title].push_back(&finding);
      }
    }
  }
  Page page("Verification of Throng");
  page.paragraph(fmt::format("Throng {}, on {}.", build_name(), device));
  page.paragraph(fmt::format("Of {} figures: {}.", table.rows.size(), counts.text()),
                 counts.failed == 0 ? "answer" : "doubt");
  std::ranges::for_each(notes, [&](const std::string& note) { page.paragraph(note, "note"); });
  if (!reasons.empty()) {
    page.heading("Known misses");
    for (const auto& [reason, figures] : reasons) {
      page.paragraph(fmt::format("{} ({} of its figures).", reason, figures));
    }
  }
  if (!curves.empty()) {
    std::vector<std::pair<Markup, std::string>> pictures;
    std::ranges::transform(curves, std::back_inserter(pictures),
                           [](const auto& curve) { return std::pair(curve_chart(curve.second), curve.first); });
    page.heading("Curves");
    page.figures(pictures);
  }
  page.heading("Figures");
  page.table(table, table.rows.size());
  return page.finish();
}

}  // namespace throng::study
