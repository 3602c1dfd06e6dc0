// The subcommands and their options. Each returns the exit status, or throws.
#pragma once

#include <filesystem>
#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <vector>

#include "sim/choose_backend.hpp"

namespace throng {

class Scenario;
struct Edit;
struct PointCachePlan;

/// The flags of all subcommands, as they were parsed. Each subcommand reads those that it offers.
struct Options {
  std::string scenario;
  BackendChoice backend;
  bool json = false;
  std::vector<std::string> assignments;  ///< of --set
  std::vector<std::string> behaviours;
  std::optional<std::string> seed, duration, speed;
  std::optional<uint64_t> steps;
  std::string state, frames, video, trajectories, save, resume, report, tables, out;
  std::string size = "1920x1080";
  double fps = 25;

  std::string usd, points, points_range, points_up = "z";
  std::vector<std::string> points_crowds;
  bool no_interop = false;
  bool paused = false;
  float ui_scale = 0;
  std::string window_size;
  std::string ui_report;
  bool profile = false;

  std::vector<std::string> names;  ///< of benchmarks, cases or files to import
  bool quick = false;
  bool list = false;
  std::string data;
  std::string crowd = "{}";
  std::optional<int> seeds;
  bool markdown = false;

  std::optional<uint32_t> occupants;
  std::optional<double> scale, storey_height;
  std::vector<std::string> roles;

  /// --set, --seed, --duration and --speed.
  [[nodiscard]] std::vector<Edit> edits() const;
  /// Throws InputError.
  void check_fps(double time_step) const;
  /// Throws InputError.
  [[nodiscard]] PointCachePlan point_plan(const Scenario& scene) const;
};

/// Reads "1920x1080". Throws InputError, naming the option.
glm::ivec2 parse_size(const std::string& size, const char* option);

/// Throws InputError if an output is one of the scenario's files, another input or another output.
void refuse_overwriting(const Scenario& scenario, std::vector<std::filesystem::path> inputs,
                        const std::vector<std::filesystem::path>& outputs);

/// What would draw the window. Throws if none can be opened.
std::string describe_display();

int open_window(const Options& given);
int run_scenario(const Options& options);
int check_scenario(const Options& options);
int import_building(const Options& options);
int run_study(const Options& options);
int run_benchmarks(const Options& options);
int run_verification(const Options& options);
int run_doctor(const Options& options);
int print_schema(const Options& options);

}  // namespace throng
