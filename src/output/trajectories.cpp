#include "output/trajectories.hpp"

#include <fmt/format.h>

#include "output/csv.hpp"
#include "params/problems.hpp"

namespace throng {
namespace {

class TextWriter final : public TrajectoryWriter {
 public:
  TextWriter(const fs::path& file, double fps, bool as_csv) : file_(file), as_csv_(as_csv) {
    // PedPy reads the unit out of any header line, so the header holds nothing of the user's.
    file_.write(as_csv ? "frame,time,id,crowd,x,y,z,vx,vy,vz\n"
                       : fmt::format("# framerate: {}\n# id frame x/m y/m z/m\n", fps));
  }

  void finish() override { file_.commit(); }

 private:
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
};

}  // namespace

void TrajectoryWriter::add(uint64_t frame, const Simulation& simulation, double lag) {
  write(frame, simulation.time() - lag, simulation.particles(static_cast<float>(lag)), simulation.scenario());
}

std::unique_ptr<TrajectoryWriter> open_trajectories(const fs::path& file, double fps,
                                                    const Scenario& scenario) {
  const std::string extension = extension_of(file);
  if (extension == ".sqlite") {
    return open_jupedsim_trajectories(file, fps, scenario);
  }
  if (extension != ".txt" && extension != ".csv") {
    throw InputError(file.string(), "", "a trajectory file's name must end in .txt, .csv or .sqlite");
  }
  return std::make_unique<TextWriter>(file, fps, extension == ".csv");
}

}  // namespace throng
