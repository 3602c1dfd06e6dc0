// A study's folder: one file for each run that has ended, named for its inputs.
#pragma once

#include "study/chronicle.hpp"
#include "study/study.hpp"

namespace throng::study {

class Archive {
 public:
  /// Makes the folder if need be.
  explicit Archive(const fs::path& folder);

  /// Notes the study's inputs, and returns the cases whose inputs were different the last time.
  [[nodiscard]] std::vector<std::string> enter(const Study& study) const;

  /// Nothing if it is missing or damaged.
  [[nodiscard]] std::optional<Record> read(const Case& one, uint32_t seed) const;
  void write(const Case& one, uint32_t seed, const Record& record) const;

  [[nodiscard]] fs::path table_file() const { return folder_ / "results.csv"; }
  [[nodiscard]] fs::path report_file() const { return folder_ / "report.html"; }

 private:
  [[nodiscard]] fs::path file_of(const Case& one, uint32_t seed) const;

  fs::path folder_;
};

}  // namespace throng::study
