#include "output/trajectories.hpp"

#include <fmt/format.h>

#include <charconv>
#include <fstream>

#include "base/problems.hpp"
#include "output/csv.hpp"

namespace throng {
namespace {

constexpr std::string_view kCsvHeader = "frame,time,id,crowd,x,y,z,vx,vy,vz";
// PedPy reads the unit out of any header line, so the header holds nothing of the user's.
constexpr std::string_view kTextColumns = "# id frame x/m y/m z/m";
constexpr std::string_view kRateLabel = "# framerate: ";
constexpr std::string_view kStartLabel = "# start: ";

/// The number that a column of a row begins with.
double number_in(std::string_view row, char separator, int column) {
  for (; column > 0; --column) {
    row.remove_prefix(row.find(separator) + 1);
  }
  double number = 0;
  std::from_chars(row.data(), row.data() + row.size(), number);
  return number;
}

/// A crowd's name may hold line breaks, inside quotes.
bool read_row(std::istream& stream, std::string& row) {
  std::getline(stream, row);
  for (std::string more; std::ranges::count(row, '"') % 2 == 1 && std::getline(stream, more);) {
    row += "\n" + more;
  }
  return !stream.fail();
}

class TextWriter final : public TrajectoryWriter {
 public:
  TextWriter(const fs::path& file, double fps, const RunLeg& leg)
      : file_(file), as_csv_(extension_of(file) == ".csv") {
    if (leg.first_step > 0 && fs::is_regular_file(file)) {
      copy_earlier_legs(file, fps, leg);
    }
    if (kept_.empty()) {
      file_.write(header(fps, leg.start()));
    }
  }

  void finish() override { file_.commit(); }

  [[nodiscard]] std::vector<FrameMark> kept() const override { return kept_; }

 private:
  /// `start` is the time of frame 0.
  [[nodiscard]] std::string header(double fps, double start) const {
    if (as_csv_) {
      return fmt::format("{}\n", kCsvHeader);
    }
    const std::string remark = start > 0 ? fmt::format("{}{:.15g} s\n", kStartLabel, start) : "";
    return fmt::format("{}{}\n{}{}\n", kRateLabel, fps, remark, kTextColumns);
  }

  void copy_earlier_legs(const fs::path& file, double fps, const RunLeg& leg) {
    std::ifstream earlier(file, std::ios::binary);
    std::string row;
    double rate = fps;
    double start = 0;
    while (std::getline(earlier, row) && (row.starts_with(kRateLabel) || row.starts_with(kStartLabel))) {
      if (row.starts_with(kRateLabel)) {
        rate = number_in(row, ' ', 2);
      } else {
        start = number_in(row, ' ', 2);
      }
    }
    if (row != (as_csv_ ? kCsvHeader : kTextColumns)) {
      return;
    }
    while (read_row(earlier, row)) {
      const double number = as_csv_ ? number_in(row, ',', 0) : number_in(row, '\t', 1);
      const FrameMark frame{static_cast<uint64_t>(number),
                            as_csv_ ? number_in(row, ',', 1) : start + number / rate};
      if (kept_.empty() ? !leg.follows(frame.time) : !leg.keeps(frame.time)) {
        return;
      }
      if (kept_.empty()) {
        refuse_other_rate(file, rate, fps);
        file_.write(header(fps, start));
        kept_.assign(2, frame);
      }
      kept_.back() = frame;
      file_.write(row + "\n");
    }
  }

  void write(uint64_t frame, double time, const std::vector<Particle>& particles,
             const Scenario& scenario) override {
    const std::vector<std::string> crowds = crowd_cells(scenario.settings());
    // A tenth of a millimetre is too coarse for a world of under a metre.
    const bool is_tiny = glm::distance(scenario.floor()->low, scenario.floor()->high) < 1;
    fmt::memory_buffer text;
    for (const auto& [id, crowd, at, velocity, radius] : particles) {
      if (as_csv_) {
        fmt::format_to(std::back_inserter(text), "{},{:.12g},{},{},{:.12g},{:.12g},{:.12g},{},{},{}\n", frame,
                       time, id, crowds[crowd], at.x, at.y, at.z, velocity.x, velocity.y, velocity.z);
      } else if (is_tiny) {
        fmt::format_to(std::back_inserter(text), "{}\t{}\t{:.7g}\t{:.7g}\t{:.7g}\n", id, frame, at.x, at.y,
                       at.z);
      } else {
        fmt::format_to(std::back_inserter(text), "{}\t{}\t{:.4f}\t{:.4f}\t{:.4f}\n", id, frame, at.x, at.y,
                       at.z);
      }
    }
    file_.write({text.data(), text.size()});
  }

  AtomicFile file_;
  bool as_csv_;
  std::vector<FrameMark> kept_;
};

}  // namespace

void TrajectoryWriter::add(uint64_t frame, const Simulation& simulation, double lag) {
  write(frame, simulation.time() - lag, simulation.particles(static_cast<float>(lag)), simulation.scenario());
}

std::unique_ptr<TrajectoryWriter> open_trajectories(const fs::path& file, double fps, const Scenario& scenario,
                                                    uint64_t first_step) {
  const RunLeg leg{first_step, scenario.settings().time_step, 1 / fps};
  const std::string extension = extension_of(file);
  if (extension == ".sqlite" && scenario.building()) {
    throw InputError(
        file.string(), "",
        "JuPedSim's format has one floor; for a building, write .txt or .csv, which hold the heights");
  }
  if (extension == ".sqlite") {
    return first_step == 0 ? open_jupedsim_trajectories(file, fps, scenario)
                           : resume_jupedsim_trajectories(file, fps, scenario, leg);
  }
  if (extension != ".txt" && extension != ".csv") {
    throw InputError(file.string(), "", "a trajectory file's name must end in .txt, .csv or .sqlite");
  }
  return std::make_unique<TextWriter>(file, fps, leg);
}

void refuse_other_rate(const fs::path& file, double earlier_fps, double fps) {
  if (std::abs(earlier_fps / fps - 1) > 1e-12) {
    throw InputError(
        file.string(), "",
        fmt::format("holds the run so far at --fps {}: give the same to continue it, or another name",
                    earlier_fps));
  }
}

}  // namespace throng
