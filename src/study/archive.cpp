#include "study/archive.hpp"

#include <fmt/format.h>

#include <fstream>

namespace throng::study {

Archive::Archive(const fs::path& folder) : folder_(folder) { fs::create_directories(folder / "runs"); }

fs::path Archive::file_of(const Case& one, uint32_t seed) const {
  return folder_ / "runs" / fmt::format("{}-{}.json", one.fingerprint, seed);
}

std::vector<std::string> Archive::enter(const Study& study) const {
  const fs::path index = folder_ / "runs/index.json";
  const Json earlier = Json::parse(std::ifstream(index), nullptr, false);
  Json now = Json::object();
  std::vector<std::string> changed;
  for (const Case& one : study.cases) {
    now[one.label()] = one.fingerprint;
    if (earlier.contains(one.label()) && earlier[one.label()] != one.fingerprint) {
      changed.push_back(one.label().empty() ? study.design.name : one.label());
    }
  }
  if (earlier.is_discarded() || now != earlier) {
    // They would tell of other inputs until this study is complete.
    fs::remove(table_file());
    fs::remove(report_file());
    write_file(index, plain_json(now));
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
