#include <fmt/format.h>
#include <sqlite3.h>

#include "output/trajectories.hpp"

namespace throng {
namespace {

/// The format knows only areas, so thin walls and shut doors become slits in the floor.
Area area_with_walls(const Scenario& scenario) {
  const Floor& floor = *scenario.floor();
  std::vector<Chain> walls = floor.thin_walls;
  for (size_t door = 0; door < scenario.doorways().all.size(); ++door) {
    if (!scenario.settings().doors[door].second.open) {
      walls.push_back(scenario.doorways().all[door].line);
    }
  }
  const double width =
      std::min(1e-3, 1e-4 * glm::distance(glm::dvec2(floor.low), glm::dvec2(floor.high)));  // m
  return slit_along(floor.walkable(), walls, width);
}

class JupedsimWriter final : public TrajectoryWriter {
 public:
  JupedsimWriter(const fs::path& file, double fps, const Scenario& scenario)
      : name_(file.string()), file_(file) {
    sqlite3* database = nullptr;
    const int opened = sqlite3_open(file_.draft().c_str(), &database);
    database_.reset(database);
    check(opened);
    const Floor& floor = *scenario.floor();
    execute(fmt::format(R"(
        PRAGMA journal_mode = OFF;
        PRAGMA synchronous = OFF;
        BEGIN;
        CREATE TABLE trajectory_data (frame INTEGER NOT NULL, id INTEGER NOT NULL, pos_x REAL NOT NULL,
                                      pos_y REAL NOT NULL, ori_x REAL NOT NULL, ori_y REAL NOT NULL);
        CREATE TABLE metadata (key TEXT NOT NULL UNIQUE PRIMARY KEY, value TEXT NOT NULL);
        CREATE TABLE geometry (hash INTEGER NOT NULL, wkt TEXT NOT NULL);
        CREATE TABLE frame_data (frame INTEGER NOT NULL, geometry_hash INTEGER NOT NULL);
        INSERT INTO metadata VALUES ('version', '2'), ('fps', '{}'), ('xmin', '{}'), ('xmax', '{}'),
                                    ('ymin', '{}'), ('ymax', '{}');)",
                        fps, floor.low.x, floor.high.x, floor.low.y, floor.high.y));
    sqlite3_stmt* insert = nullptr;
    check(sqlite3_prepare_v2(database, "INSERT INTO trajectory_data VALUES (?, ?, ?, ?, ?, ?)", -1, &insert,
                             nullptr));
    insert_.reset(insert);
  }

  void finish() override {
    execute("CREATE INDEX frame_id_idx ON trajectory_data (frame, id); COMMIT");
    insert_.reset();
    database_.reset();
    file_.commit();
  }

 private:
  void write(uint64_t frame, double /*time*/, const std::vector<Particle>& particles,
             const Scenario& scenario) override {
    const std::string doors = scenario.document().value("doors", Json()).dump();
    if (floor_ != scenario.floor() || doors_ != doors) {
      floor_ = scenario.floor();
      doors_ = doors;
      execute(fmt::format("INSERT INTO geometry VALUES ({}, '{}')", ++geometries_,
                          to_wkt(area_with_walls(scenario))));
    }
    execute(fmt::format("INSERT INTO frame_data VALUES ({}, {})", frame, geometries_));
    for (const Particle& particle : particles) {
      const Vec2 facing = direction_of(Vec2(particle.velocity));
      sqlite3_bind_int64(insert_.get(), 1, static_cast<int64_t>(frame));
      sqlite3_bind_int64(insert_.get(), 2, particle.id);
      sqlite3_bind_double(insert_.get(), 3, particle.position.x);
      sqlite3_bind_double(insert_.get(), 4, particle.position.y);
      sqlite3_bind_double(insert_.get(), 5, facing.x);
      sqlite3_bind_double(insert_.get(), 6, facing.y);
      sqlite3_step(insert_.get());
      check(sqlite3_reset(insert_.get()));
    }
  }

  void execute(const std::string& statements) {
    check(sqlite3_exec(database_.get(), statements.c_str(), nullptr, nullptr, nullptr));
  }

  void check(int result) const {
    if (result != SQLITE_OK) {
      throw std::runtime_error(
          fmt::format("{}: cannot be written: {}", name_, sqlite3_errmsg(database_.get())));
    }
  }

  std::string name_;
  AtomicFile file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_{nullptr, sqlite3_close};
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> insert_{nullptr, sqlite3_finalize};
  std::shared_ptr<const Floor> floor_;
  std::string doors_;
  int geometries_ = 0;
};

}  // namespace

std::unique_ptr<TrajectoryWriter> open_jupedsim_trajectories(const fs::path& file, double fps,
                                                             const Scenario& scenario) {
  return std::make_unique<JupedsimWriter>(file, fps, scenario);
}

}  // namespace throng
