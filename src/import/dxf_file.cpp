// Group codes are those of Autodesk's DXF Reference.
#include "import/dxf_file.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <bit>
#include <charconv>
#include <regex>

#include "base/json.hpp"
#include "import/text_lines.hpp"

namespace throng {
namespace {

bool is_code_in(int code, std::initializer_list<std::pair<int, int>> ranges) {
  return std::ranges::any_of(ranges, [&](auto range) { return code >= range.first && code <= range.second; });
}

bool is_real_code(int code) {
  return is_code_in(code, {{10, 59}, {110, 149}, {210, 239}, {460, 469}, {1010, 1059}});
}

/// In bytes, or 0 for a code that holds no integer.
size_t integer_size_of(int code) {
  if (is_code_in(code, {{60, 79}, {170, 179}, {270, 289}, {370, 389}, {400, 409}, {1060, 1070}})) {
    return 2;
  }
  if (is_code_in(code, {{90, 99}, {420, 429}, {440, 459}, {1071, 1071}})) {
    return 4;
  }
  if (is_code_in(code, {{160, 169}})) {
    return 8;
  }
  return is_code_in(code, {{290, 299}}) ? 1 : 0;
}

/// Comments, other programs' data and binary chunks are left out.
void add_dxf_tag(std::vector<DxfRecord>& records, int code, std::string value, size_t line) {
  if (code == 0) {
    std::ranges::transform(value, value.begin(), [](unsigned char letter) { return std::toupper(letter); });
    records.push_back({std::move(value), line, {}, {}});
    return;
  }
  if (records.empty() || code >= 999 || is_code_in(code, {{310, 319}})) {
    return;
  }
  if (is_real_code(code)) {
    std::ranges::replace(value, ',', '.');
  }
  // The codes of coordinates, sizes and angles. GDAL would take a bad one for 0.
  if (is_code_in(code, {{10, 59}, {210, 239}}) && !number_in(value, false) &&
      std::abs(std::strtod(value.c_str(), nullptr)) != 1e20) {  // which stands for "not set"
    records.back().fault = "a value is no number";
  }
  records.back().tags.push_back({code, std::move(value)});
}

std::vector<DxfRecord> read_text_records(std::string_view text) {
  const std::vector<std::string_view> lines = split_lines(text);
  std::vector<DxfRecord> records;
  bool is_astray = false;
  for (size_t at = 0; at + 1 < lines.size(); ++at) {
    const std::string_view word = without_blanks(lines[at]);
    const std::string_view value = without_blanks(lines[at + 1]);
    int code = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), code);
    const bool is_code = error == std::errc() && end == word.data() + word.size();
    const bool starts_record =
        is_code && code == 0 && value.size() > 2 && std::isalpha(static_cast<unsigned char>(value[1])) != 0;
    if (starts_record || (is_code && code != 0 && !is_astray)) {
      add_dxf_tag(records, code, std::string(value), ++at + 1);
      is_astray = false;
    } else if (!word.empty() && !records.empty()) {
      // Codes and values are out of step until the next record starts.
      records.back().fault = "a line is missing or out of place";
      is_astray = true;
    }
  }
  return records;
}

std::vector<DxfRecord> read_binary_records(std::string_view rest) {
  const auto take = [&](size_t size) {
    if (size > rest.size()) {
      throw std::invalid_argument("is a binary DXF file that is cut short");
    }
    return std::exchange(rest, rest.substr(size)).substr(0, size);
  };
  const size_t code_size = rest.size() > 1 && rest[1] == '\0' ? 2 : 1;  // one byte up to release 12
  std::vector<DxfRecord> records;
  while (!rest.empty() && (records.empty() || records.back().type != "EOF")) {
    auto code = static_cast<int>(unsigned_in(take(code_size), false));
    if (code_size == 1 && code == 255) {
      code = static_cast<int>(unsigned_in(take(2), false));
    }
    std::string value;
    if (is_real_code(code)) {
      value = fmt::format("{}", std::bit_cast<double>(unsigned_in(take(8), false)));
    } else if (const size_t size = integer_size_of(code); size > 0) {
      value = std::to_string(signed_in(take(size), false));
    } else if (is_code_in(code, {{310, 319}, {1004, 1004}})) {
      take(unsigned_in(take(1), false));
    } else {
      value = without_blanks(take(rest.find('\0')));
      std::ranges::replace_if(value, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
      take(1);
    }
    add_dxf_tag(records, code, std::move(value), 0);
  }
  return records;
}

/// Bytes that mean nothing in the encoding become question marks.
std::string recoded_as_utf8(std::string text, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (std::bit_cast<intptr_t>(converter) == -1) {
    throw std::invalid_argument(
        fmt::format("has the unknown code page {}; save it as DXF 2007 or newer", excerpt(encoding)));
  }
  std::string result(4 * text.size(), '\0');
  char* from = text.data();
  char* to = result.data();
  size_t left = text.size();
  size_t room = result.size();
  while (iconv(converter, &from, &left, &to, &room) == static_cast<size_t>(-1)) {
    *to++ = '?';
    --room;
    ++from;
    --left;
  }
  iconv(converter, nullptr, nullptr, &to, &room);  // some code pages hold a letter back for its accent
  iconv_close(converter);
  return result.substr(0, result.size() - room);
}

/// Letters that a code page lacks are written as \U+00E4, or by ezdxf as \xe4.
std::string decoded_name(const std::string& bytes, const std::string& encoding) {
  const auto is_plain = [](unsigned char letter) { return letter < 128 && letter != '\\'; };
  if (std::ranges::all_of(bytes, is_plain)) {
    return bytes;
  }
  static const std::regex escapes(R"((\\[Uu]\+[0-9A-Fa-f]{4}){1,64})");
  static const std::regex short_escape(R"(\\x([0-9a-f]{2}))");
  std::string rest = std::regex_replace(recoded_as_utf8(bytes, encoding), short_escape, R"(\U+00$1)");
  std::string name;
  for (std::smatch found; std::regex_search(rest, found, escapes); rest = found.suffix().str()) {
    std::string units;
    for (size_t at = 0; at < found.str().size(); at += 7) {
      const int unit = std::stoi(found.str().substr(at + 3, 4), nullptr, 16);
      units += {static_cast<char>(unit / 256), static_cast<char>(unit % 256)};
    }
    name += found.prefix().str() + recoded_as_utf8(units, "UTF-16BE");
  }
  return name + rest;
}

std::string header_variable(const DxfRecord& header, const std::string& name) {
  const auto found = std::ranges::find(header.tags, name, &DxfTag::value);
  return header.tags.end() - found > 1 ? std::next(found)->value : "";
}

/// By iconv's name for it.
std::string encoding_of(const DxfRecord& header) {
  const std::string version = header_variable(header, "$ACADVER");
  const std::string page = lower_case(header_variable(header, "$DWGCODEPAGE"));
  if (version >= "AC1021" || (version.empty() && page.empty())) {
    return "UTF-8";
  }
  for (const std::string_view prefix : {"ansi_", "dos"}) {
    if (page.starts_with(prefix)) {
      return "CP" + page.substr(prefix.size());
    }
  }
  return page.empty() || page == "undefined" ? "CP1252" : page;
}

double unit_of_header(const DxfRecord& header) {
  constexpr double kSurveyFoot = 1200.0 / 3937;
  const std::map<std::string, double> units = {{"1", 0.0254},
                                               {"2", 0.3048},
                                               {"3", 1609.344},
                                               {"4", 0.001},
                                               {"5", 0.01},
                                               {"6", 1},
                                               {"7", 1000},
                                               {"8", 2.54e-8},
                                               {"9", 2.54e-5},
                                               {"10", 0.9144},
                                               {"11", 1e-10},
                                               {"12", 1e-9},
                                               {"13", 1e-6},
                                               {"14", 0.1},
                                               {"15", 10},
                                               {"16", 100},
                                               {"21", kSurveyFoot},
                                               {"22", kSurveyFoot / 12},
                                               {"23", kSurveyFoot * 3},
                                               {"24", kSurveyFoot * 5280}};
  const auto found = units.find(header_variable(header, "$INSUNITS"));
  return found == units.end() ? 0 : found->second;
}

void add_dxf_entity(std::vector<DxfRecord>& entities, DxfRecord record) {
  if (record.type == "VERTEX" && !entities.empty() && entities.back().type == "POLYLINE") {
    DxfRecord& polyline = entities.back();
    polyline.tags.push_back({0, record.type});
    std::ranges::move(record.tags, std::back_inserter(polyline.tags));
    polyline.fault = record.fault.empty() ? polyline.fault : record.fault;
  } else if (record.type != "SEQEND") {
    entities.push_back(std::move(record));
  }
}

std::vector<DxfRecord> read_dxf_records(std::string_view bytes) {
  using namespace std::string_view_literals;
  constexpr std::string_view kBinaryMark = "AutoCAD Binary DXF\r\n\x1A\0"sv;
  if (bytes.empty()) {
    throw std::invalid_argument("the file is empty");
  }
  if (bytes.starts_with("AC10")) {
    throw std::invalid_argument("is a DWG file; save it as DXF");
  }
  std::vector<DxfRecord> records = bytes.starts_with(kBinaryMark)
                                       ? read_binary_records(bytes.substr(kBinaryMark.size()))
                                       : read_text_records(without_byte_order_mark(bytes));
  if (records.empty() || records.front().type != "SECTION") {
    throw std::invalid_argument("does not start with a SECTION; it is no DXF file, or is saved as UTF-16");
  }
  return records;
}

}  // namespace

std::string DxfRecord::text(int code) const {
  const auto found =
      std::ranges::find_if(tags, [&](const DxfTag& tag) { return tag.code == code || tag.code == 0; });
  return found != tags.end() && found->code == code ? found->value : "";
}

double DxfRecord::number(int code, double otherwise) const {
  return number_in(text(code), false).value_or(otherwise);
}

bool DxfRecord::has_flag(unsigned bits) const {
  return (static_cast<uint64_t>(std::abs(number(70))) & bits) != 0;
}

DxfFile read_dxf_file(std::string_view bytes) {
  DxfFile file;
  std::string encoding = "UTF-8";
  std::string section;
  bool has_entities = false;
  DxfBlock* block = nullptr;
  for (DxfRecord& record : read_dxf_records(bytes)) {
    const bool has_name = record.type == "LAYER" || record.type == "BLOCK" || record.type == "INSERT";
    for (DxfTag& tag : record.tags) {
      if (tag.code == 8 || (tag.code == 2 && has_name)) {
        tag.value = decoded_name(tag.value, encoding);
      }
    }
    if (record.type == "SECTION") {
      section = lower_case(record.text(2));
      has_entities = has_entities || section == "entities";
      if (section == "header") {
        encoding = encoding_of(record);
        file.unit = unit_of_header(record);
      }
    } else if (record.type == "ENDSEC" || record.type == "EOF") {
      section.clear();
    } else if (record.type == "LAYER") {
      file.layers[lower_case(record.text(2))] = {record.text(2), record.number(62) < 0, record.has_flag(1)};
    } else if (record.type == "BLOCK") {
      block = &file.blocks[lower_case(record.text(2))];
      *block = {std::move(record), {}};
    } else if (record.type == "ENDBLK") {
      block = nullptr;
    } else if (section == "entities") {
      add_dxf_entity(file.entities, std::move(record));
    } else if (section == "blocks" && block != nullptr) {
      add_dxf_entity(block->entities, std::move(record));
    } else if (record.type == "DICTIONARY" &&
               std::ranges::count(record.tags, "ACAD_FILTER", &DxfTag::value) > 0) {
      file.clips.insert(record.text(5));
    }
  }
  if (!has_entities || section == "entities") {
    throw std::invalid_argument("has no whole section of ENTITIES; it seems to be cut short");
  }
  return file;
}

}  // namespace throng
