// What the subcommands print.
#pragma once

#include <string>

#include "base/json.hpp"
#include "base/stopwatch.hpp"

namespace throng {

enum class Effort : uint8_t;
class Simulation;

/// On standard error: a bar on a terminal, and elsewhere a line now and then.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(double share, const std::string& detail);

 private:
  Stopwatch clock_;
  double shown_at_ = 0;
  bool drawn_ = false;
};

/// As JSON, or else as a table for people, with its warnings on standard error.
void print_run(const Json& result, bool as_json);

void print_json(const Json& value);

/// Those of `known` that begin with one of `wanted`, or all if none is. Throws InputError.
std::vector<std::string> select_names(const std::vector<std::string>& known,
                                      const std::vector<std::string>& wanted);

}  // namespace throng
