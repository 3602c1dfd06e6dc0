#include "base/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "base/problems.hpp"

namespace throng {
namespace {

constexpr int kDeepestNesting = 64;
constexpr size_t kLineWidth = 100;

std::string describe(const Json::exception& error, const std::string& text) {
  std::string cause = error.what();
  cause.erase(0, cause.find("] ") + 2);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return "the file is UTF-16; save it as UTF-8";
  }
  if (cause.find("unexpected '}'") != std::string::npos || cause.find("unexpected ']'") != std::string::npos) {
    cause += " (JSON allows no comma after the last item)";
  } else if (cause.find("ill-formed UTF-8") != std::string::npos) {
    cause += " (save the file as UTF-8)";
  }
  return cause;
}

std::string format_value(const Json& value, size_t indent, size_t taken) {
  if (!value.is_structured() || value.empty()) {
    return plain_json(value);
  }
  std::vector<std::string> parts;
  size_t width = indent + taken + 2;
  for (const auto& [key, item] : value.items()) {
    const std::string label = value.is_object() ? plain_json(key) + ": " : "";
    parts.push_back(label + format_value(item, indent + 2, label.size()));
    width += parts.back().size() + 2;
  }
  if (width <= kLineWidth && indent > 0) {
    return value.is_object() ? fmt::format("{{ {} }}", fmt::join(parts, ", "))
                             : fmt::format("[{}]", fmt::join(parts, ", "));
  }
  const std::string margin(indent, ' ');
  return fmt::format("{}\n{}  {}\n{}{}", value.is_object() ? '{' : '[', margin,
                     fmt::join(parts, ",\n  " + margin), margin, value.is_object() ? '}' : ']');
}

/// Reads the text once without building anything, to find what the library would let pass.
class Inspector final : public nlohmann::json_sax<Json> {
 public:
  explicit Inspector(Problems& problems) : problems_(problems) {}

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(size_t /*size*/) override { return enter(); }
  bool start_array(size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }
  bool parse_error(size_t /*byte*/, const std::string& /*token*/, const Json::exception& /*error*/) override {
    return false;
  }

  bool key(string_t& name) override {
    levels_.back().key = name;
    if (!levels_.back().seen.insert(name).second) {
      std::string place;
      for (const Level& level : levels_) {
        place += level.key.empty() ? "[]" : (place.empty() ? "" : ".") + level.key;
      }
      problems_.add(place, "the key is given twice");
    }
    return true;
  }

 private:
  struct Level {
    std::string key;
    std::set<std::string> seen;
  };

  bool enter() {
    levels_.emplace_back();
    if (levels_.size() > kDeepestNesting) {
      problems_.add("", fmt::format("nested more than {} levels deep", kDeepestNesting));
    }
    return levels_.size() <= kDeepestNesting;
  }
  bool leave() {
    levels_.pop_back();
    return true;
  }

  Problems& problems_;
  std::vector<Level> levels_;
};

}  // namespace

Json parse_json(const std::string& text, const std::string& file) {
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) {
    throw InputError(file, "", "the file is empty");
  }
  Problems problems;
  Inspector inspector(problems);
  Json::sax_parse(text, &inspector, Json::input_format_t::json, true, true);
  problems.throw_if_any(file);
  try {
    return Json::parse(text, nullptr, true, true);
  } catch (const Json::exception& error) {
    throw InputError(file, "", describe(error, text));
  }
}

Json parse_cbor(const std::string& bytes, const std::string& file) {
  Problems problems;
  Inspector inspector(problems);
  Json::sax_parse(bytes, &inspector, Json::input_format_t::cbor);
  problems.throw_if_any(file);
  return Json::from_cbor(bytes);
}

std::string plain_json(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string format_json(const Json& value) { return format_value(value, 0, 0) + "\n"; }

std::string excerpt(const Json& value) {
  constexpr size_t kLongest = 60;
  const std::string text = plain_json(value);
  const auto starts_letter = [](char byte) { return (static_cast<uint8_t>(byte) & 0xC0U) != 0x80U; };
  return text.size() <= kLongest
             ? text
             : std::string(text.begin(), std::find_if(text.begin() + kLongest, text.end(), starts_letter)) +
                   "...";
}

double tidy(double value, int digits) {
  return Json::parse(fmt::format("{:.{}g}", value, digits)).get<double>();
}

Json json_number(float value) { return std::isfinite(value) ? Json::parse(fmt::format("{}", value)) : Json(); }

}  // namespace throng
