// Builds an HTML page. Every string is taken for text, unless it is Markup.
#pragma once

#include <string>
#include <vector>

#include "study/table.hpp"

namespace throng::study {

/// HTML or SVG that goes into the page without being escaped.
struct Markup {
  std::string html;
};

/// As an address that holds the bytes themselves.
std::string data_uri(const std::string& type, std::string_view bytes);

/// A report that grows block by block, in the order of the calls.
class Page {
 public:
  explicit Page(const std::string& title);

  void heading(const std::string& text, int level = 2);
  /// `style` is a class of assets/report.css.
  void paragraph(const std::string& text, const char* style = "");
  void list(const std::vector<std::string>& items);
  /// With a link that saves it as CSV. An empty one is left out, and of a long one the page shows the head.
  void table(Table table, size_t most_shown = 120);
  /// A link that saves these bytes, which the page itself holds.
  void attachment(const std::string& name, const std::string& bytes, const std::string& words);
  /// In print, what follows starts a new page.
  void page_break() { html_ += "<div class=\"break\"></div>\n"; }
  /// Side by side as far as they fit, each with its caption.
  void figures(const std::vector<std::pair<Markup, std::string>>& pictures);

  [[nodiscard]] std::string finish() const { return html_ + "</body></html>\n"; }
  [[nodiscard]] const std::vector<Table>& tables() const { return tables_; }

 private:
  std::string html_;
  std::vector<Table> tables_;
};

}  // namespace throng::study
