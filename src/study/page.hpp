// Builds an HTML page. Every string is taken for text, unless it is Markup.
#pragma once

#include <string>
#include <vector>

namespace throng::study {

/// HTML or SVG that goes into the page without being escaped.
struct Markup {
  std::string html;
};

/// A report that grows block by block, in the order of the calls.
class Page {
 public:
  using Row = std::vector<std::string>;

  explicit Page(const std::string& title);

  void heading(const std::string& text, int level = 2);
  /// `style` is a class of assets/report.css.
  void paragraph(const std::string& text, const char* style = "");
  void list(const std::vector<std::string>& items);
  /// The first `text_columns` are set left and the rest right. A row whose last cell is `kAlert` is marked,
  /// less that cell.
  void table(const Row& header, const std::vector<Row>& rows, size_t text_columns = 1);
  static constexpr const char* kAlert = "\a";
  /// Side by side as far as they fit, each with its caption.
  void figures(const std::vector<std::pair<Markup, std::string>>& pictures);

  [[nodiscard]] std::string finish() const { return html_ + "</body></html>\n"; }

 private:
  std::string html_;
};

}  // namespace throng::study
