#include "study/archive.hpp"

#include <fmt/format.h>

#include <fstream>
#include <regex>

#include "base/problems.hpp"
#include "study/results.hpp"

namespace throng::study {

namespace {

bool is_index(const Json& json) {
  return json.is_object() && std::ranges::all_of(json, [](const Json& value) {
           return value.is_string() && std::regex_match(value.get<std::string>(), std::regex("[0-9a-f]{16}"));
         });
}

[[noreturn]] void refuse_file(const fs::path& file) {
  throw InputError(file.string(), "",
                   "was not written by a study in this folder, or has been changed since, and will not be "
                   "overwritten: move it, or choose another --out");
}

}  // namespace

Archive::Archive(fs::path folder) : folder_(std::move(folder)) {
  if (fs::exists(index_file()) && !is_index(Json::parse(std::ifstream(index_file()), nullptr, false)) &&
      !has_in_runs(R"([0-9a-f]{16}-\d+\.json)")) {
    refuse_file(index_file());
  }
  refuse_foreign_results();
  fs::create_directories(folder_ / "runs");
}

fs::path Archive::receipt_of(const fs::path& file, const std::string& bytes) const {
  return folder_ / "runs" / fmt::format("{}.{:016x}.written", file.filename().string(), hash_of(bytes));
}

bool Archive::has_in_runs(const std::string& pattern) const {
  const std::regex names(pattern);
  return std::ranges::any_of(fs::directory_iterator(folder_ / "runs"), [&](const fs::directory_entry& entry) {
    return std::regex_match(entry.path().filename().string(), names);
  });
}

/// The first release left no receipts, so in its folders a file is known by a `sign` that it holds.
void Archive::refuse_foreign(const fs::path& file, std::string_view sign) const {
  std::ifstream stream;
  if (fs::is_regular_file(file)) {
    stream.open(file, std::ios::binary);
  }
  if (!stream.is_open() && !fs::is_regular_file(file)) {
    return;  // there is none, or another rank has just removed it
  }
  const std::string bytes(std::istreambuf_iterator<char>(stream), {});
  if (fs::exists(index_file()) && !has_in_runs(file.filename().string() + R"(\..*\.written)") &&
      bytes.find(sign) != std::string::npos) {
    write_file(receipt_of(file, bytes), "");
  }
  if (!fs::exists(receipt_of(file, bytes))) {
    refuse_file(file);
  }
}

void Archive::refuse_foreign_results() const {
  refuse_foreign(table_file(), ",seed,status,sound,egress_time");
  refuse_foreign(report_file(), "<h2>Limits");
}

std::vector<fs::path> Archive::own_tables() const {
  std::vector<fs::path> files;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / "tables", no_folder)) {
    std::ifstream stream(entry.path(), std::ios::binary);
    if (entry.is_regular_file() &&
        fs::exists(receipt_of(entry.path(), {std::istreambuf_iterator<char>(stream), {}}))) {
      files.push_back(entry.path());
    }
  }
  return files;
}

void Archive::write_results(const std::string& table, const StudyReport& report) const {
  refuse_foreign_results();  // the runs may have taken hours
  const auto write = [&](const fs::path& file, const std::string& bytes) {
    write_file(receipt_of(file, bytes), "");
    write_file(file, bytes);
  };
  write(table_file(), table);
  write(report_file(), report.html);
  std::ranges::for_each(own_tables(), [](const fs::path& file) { fs::remove(file); });
  fs::create_directories(folder_ / "tables");
  std::optional<fs::path> foreign;
  for (const Table& one : report.tables) {
    const fs::path file = folder_ / "tables" / (one.name + ".csv");
    if (std::ifstream stream(file, std::ios::binary);
        stream && !fs::exists(receipt_of(file, {std::istreambuf_iterator<char>(stream), {}}))) {
      foreign = file;
    } else {
      write(file, one.csv());
    }
  }
  if (foreign) {
    refuse_file(*foreign);
  }
}

fs::path Archive::file_of(const Case& one, uint32_t seed) const {
  return folder_ / "runs" / fmt::format("{}-{}.json", one.fingerprint, seed);
}

std::vector<std::string> Archive::enter(const Study& study) const {
  const Json earlier = Json::parse(std::ifstream(index_file()), nullptr, false);
  Json now = Json::object();
  std::vector<std::string> changed;
  bool is_complete = true;
  for (const Case& one : study.cases) {
    now[one.label()] = one.fingerprint;
    is_complete = is_complete && std::ranges::all_of(study.seeds, [&](uint32_t seed) {
                    return fs::exists(file_of(one, seed));
                  });
    if (earlier.contains(one.label()) && earlier[one.label()] != one.fingerprint) {
      changed.push_back(one.label().empty() ? study.design.name : one.label());
    }
  }
  if (earlier.is_discarded() || now != earlier || !is_complete) {
    // They would tell of other inputs until this study is complete.
    fs::remove(table_file());
    fs::remove(report_file());
    std::ranges::for_each(own_tables(), [](const fs::path& file) { fs::remove(file); });
    std::error_code is_in_use;
    fs::remove(folder_ / "tables", is_in_use);
    write_file(index_file(), plain_json(now));
  }
  return changed;
}

std::optional<Record> Archive::read(const Case& one, uint32_t seed) const {
  try {
    return Record::from_json(Json::parse(std::ifstream(file_of(one, seed))));
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

void Archive::write(const Case& one, uint32_t seed, const Record& record) const {
  write_file(file_of(one, seed), plain_json(record.to_json()));
}

}  // namespace throng::study
