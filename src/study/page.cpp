#include "study/page.hpp"

#include <fmt/format.h>

#include "base/resources.hpp"
#include "output/markup.hpp"

namespace throng::study {

std::string data_uri(const std::string& type, std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
    const unsigned pair = static_cast<uint8_t>(bytes[bit / 8]) << 8U |
                          (bit / 8 + 1 < bytes.size() ? static_cast<uint8_t>(bytes[bit / 8 + 1]) : 0U);
    text += kDigits[pair >> (10 - bit % 8) & 63U];
  }
  return "data:" + type + ";base64," + text + std::string((4 - text.size() % 4) % 4, '=');
}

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

void Page::table(Table table, size_t most_shown) {
  if (table.rows.empty()) {
    return;
  }
  table.drop_empty_columns();
  const auto add = [&](const char* tag, size_t column, const std::string& text) {
    html_ += fmt::format("<{0}{1}>{2}</{0}>", tag, column < table.text_columns ? "" : " class=\"number\"",
                         escaped(text));
  };
  html_ += "<table><thead><tr>";
  for (size_t column = 0; column < table.header.size(); ++column) {
    add("th", column, table.header[column]);
  }
  html_ += "</tr></thead><tbody>\n";
  const Table::Row* above = nullptr;
  size_t shown = 0;
  for (const Table::Row& row : table.rows) {
    if (shown >= most_shown && !row.is_alert) {
      continue;
    }
    // Rows that share a key stay on one page, since only the first shows it.
    if (above != nullptr && table.key_columns > 0 && row.cells[0].text != above->cells[0].text) {
      html_ += "</tbody><tbody>";
    }
    html_ += row.is_alert ? "<tr class=\"alert\">" : "<tr>";
    bool repeats = above != nullptr;
    for (size_t column = 0; column < table.header.size(); ++column) {
      repeats = repeats && column < table.key_columns && row.cells[column].text == above->cells[column].text;
      add("td", column, repeats ? "" : row.cells[column].text);
    }
    html_ += "</tr>\n";
    above = &row;
    ++shown;
  }
  html_ += "</tbody></table>\n";
  if (shown < table.rows.size()) {
    paragraph(
        fmt::format("These are {} of {} rows. {}.csv has them all.", shown, table.rows.size(), table.name),
        "note");
  }
  attachment(table.name + ".csv", table.csv(), table.name + ".csv");
  tables_.push_back(std::move(table));
}

void Page::attachment(const std::string& name, const std::string& bytes, const std::string& words) {
  html_ += fmt::format("<p class=\"file\"><a download=\"{}\" href=\"{}\">{}</a></p>\n", escaped(name),
                       data_uri(name.ends_with(".csv") ? "text/csv;charset=utf-8" : "application/json", bytes),
                       escaped(words));
}

void Page::figures(const std::vector<std::pair<Markup, std::string>>& pictures) {
  html_ += "<div class=\"figures\">";
  for (const auto& [picture, caption] : pictures) {
    html_ += fmt::format("<figure>{}<figcaption>{}</figcaption></figure>\n", picture.html, escaped(caption));
  }
  html_ += "</div>\n";
}

}  // namespace throng::study
