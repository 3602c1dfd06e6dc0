#include "study/page.hpp"

#include <fmt/format.h>

#include "base/resources.hpp"
#include "output/markup.hpp"

namespace throng::study {

Page::Page(const std::string& title)
    : html_(fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{}</title><style>
{}</style></head><body>
)",
                        escaped(title), resources().at("assets/report.css"))) {
  heading(title, 1);
}

void Page::heading(const std::string& text, int level) {
  html_ += fmt::format("<h{0}>{1}</h{0}>\n", level, escaped(text));
}

void Page::paragraph(const std::string& text, const char* style) {
  html_ += text.empty() ? "" : fmt::format("<p class=\"{}\">{}</p>\n", style, escaped(text));
}

void Page::list(const std::vector<std::string>& items) {
  html_ += "<ul>";
  for (const std::string& item : items) {
    html_ += "<li>" + escaped(item) + "</li>\n";
  }
  html_ += "</ul>\n";
}

void Page::table(const Row& header, const std::vector<Row>& rows, size_t text_columns) {
  const auto add = [&](const Row& row, const char* tag) {
    html_ += row.back() == kAlert ? "<tr class=\"alert\">" : "<tr>";
    for (size_t column = 0; column < header.size(); ++column) {
      html_ += fmt::format("<{0}{1}>{2}</{0}>", tag, column < text_columns ? "" : " class=\"number\"",
                           escaped(row[column]));
    }
    html_ += "</tr>\n";
  };
  if (rows.empty()) {
    return;
  }
  html_ += "<table><thead>";
  add(header, "th");
  html_ += "</thead><tbody>\n";
  for (const Row& row : rows) {
    add(row, "td");
  }
  html_ += "</tbody></table>\n";
}

void Page::figures(const std::vector<std::pair<Markup, std::string>>& pictures) {
  html_ += "<div class=\"figures\">";
  for (const auto& [picture, caption] : pictures) {
    html_ += fmt::format("<figure>{}<figcaption>{}</figcaption></figure>\n", picture.html, escaped(caption));
  }
  html_ += "</div>\n";
}

}  // namespace throng::study
