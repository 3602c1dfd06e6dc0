// A study's folder: one file for each run that has ended, named for its inputs.
#pragma once

#include "study/run_recorder.hpp"
#include "study/study.hpp"

namespace throng::study {

struct StudyReport;

class Archive {
 public:
  /// Makes the folder if need be. Throws InputError if it holds a file that a study would overwrite and that no
  /// study wrote.
  explicit Archive(fs::path folder);

  /// Notes the study's inputs, removes results that tell of other inputs or fewer runs, and returns the cases
  /// whose inputs were different the last time.
  [[nodiscard]] std::vector<std::string> enter(const Study& study) const;

  /// Nothing if it is missing or damaged.
  [[nodiscard]] std::optional<Record> read(const Case& one, uint32_t seed) const;
  void write(const Case& one, uint32_t seed, const Record& record) const;

  void write_results(const std::string& table, const StudyReport& report) const;

  [[nodiscard]] fs::path table_file() const { return folder_ / "results.csv"; }
  [[nodiscard]] fs::path report_file() const { return folder_ / "report.html"; }

 private:
  [[nodiscard]] fs::path file_of(const Case& one, uint32_t seed) const;
  [[nodiscard]] fs::path index_file() const { return folder_ / "runs/index.json"; }
  /// An empty file, which says that a study wrote these bytes to `file`.
  [[nodiscard]] fs::path receipt_of(const fs::path& file, const std::string& bytes) const;
  [[nodiscard]] bool has_in_runs(const std::string& pattern) const;
  void refuse_foreign(const fs::path& file, std::string_view sign) const;
  void refuse_foreign_results() const;
  /// The report's tables that a study has written here.
  [[nodiscard]] std::vector<fs::path> own_tables() const;

  fs::path folder_;
};

}  // namespace throng::study
