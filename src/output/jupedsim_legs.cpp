// A resumed run's SQLite trajectories: its leg is written on its own, and then appended to the earlier ones.
#include <fmt/format.h>
#include <sqlite3.h>

#include "output/trajectories.hpp"

namespace throng {
namespace {

class Database {
 public:
  /// `name` is for messages.
  Database(const fs::path& file, int flags, const fs::path& name) : name_(name.string()) {
    sqlite3* handle = nullptr;
    sqlite3_open_v2(fs::absolute(file).c_str(), &handle, flags, nullptr);
    handle_.reset(handle);
  }

  /// Nothing if the query fails or finds nothing.
  [[nodiscard]] std::optional<double> number(const std::string& query) const {
    const Statement statement = prepare(query);
    if (sqlite3_step(statement.get()) != SQLITE_ROW || sqlite3_column_type(statement.get(), 0) == SQLITE_NULL) {
      return std::nullopt;
    }
    return sqlite3_column_double(statement.get(), 0);
  }

  void attach(const fs::path& file) const {
    const std::string path = fs::absolute(file).string();
    const Statement statement = prepare("ATTACH ? AS leg");
    sqlite3_bind_text(statement.get(), 1, path.c_str(), -1, nullptr);
    check(sqlite3_step(statement.get()) == SQLITE_DONE);
  }

  void execute(const std::string& statements) const {
    check(sqlite3_exec(handle_.get(), statements.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK);
  }

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  [[nodiscard]] Statement prepare(const std::string& text) const {
    sqlite3_stmt* statement = nullptr;
    sqlite3_prepare_v2(handle_.get(), text.c_str(), -1, &statement, nullptr);
    return {statement, sqlite3_finalize};
  }

  void check(bool succeeded) const {
    if (!succeeded) {
      throw std::runtime_error(fmt::format("{}: cannot be written: {}", name_, sqlite3_errmsg(handle_.get())));
    }
  }

  std::string name_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close};
};

/// Nothing unless the file holds trajectories that the leg goes on from.
std::vector<FrameMark> kept_in_database(const fs::path& file, double fps, const RunLeg& leg) {
  if (!fs::is_regular_file(file)) {
    return {};
  }
  const Database earlier(file, SQLITE_OPEN_READONLY, file);
  const std::optional<double> rate = earlier.number("SELECT value FROM metadata WHERE key = 'fps'");
  const std::optional<double> last = earlier.number("SELECT MAX(frame) FROM frame_data");
  const double start = earlier.number("SELECT value FROM metadata WHERE key = 'start'").value_or(0);
  if (!rate || !last || !leg.follows(start)) {
    return {};
  }
  refuse_other_rate(file, *rate, fps);
  double frame = std::min(*last, std::round((leg.start() - start) * fps));
  frame -= leg.keeps(start + frame / fps) ? 0 : 1;
  return {{0, start}, {static_cast<uint64_t>(frame), start + frame / fps}};
}

class JupedsimLeg final : public TrajectoryWriter {
 public:
  JupedsimLeg(const fs::path& file, double fps, const Scenario& scenario, const RunLeg& leg)
      : name_(file),
        start_(leg.start()),
        kept_(kept_in_database(file, fps, leg)),
        file_(file),
        own_file_(file.string() + ".leg"),
        own_(open_jupedsim_trajectories(kept_.empty() ? file_.draft() : own_file_.draft(), fps, scenario)) {}

  void write(uint64_t frame, double time, const std::vector<Particle>& particles,
             const Scenario& scenario) override {
    own_->write(frame, time, particles, scenario);
  }

  void finish() override {
    own_->finish();
    if (kept_.empty()) {
      Database(file_.draft(), SQLITE_OPEN_READWRITE, name_)
          .execute(fmt::format("INSERT INTO metadata VALUES ('start', '{:.15g}')", start_));
    } else {
      append_leg();
    }
    file_.commit();
  }

  [[nodiscard]] std::vector<FrameMark> kept() const override { return kept_; }

 private:
  void append_leg() const {
    fs::copy_file(name_, file_.draft(), fs::copy_options::overwrite_existing);
    const Database whole(file_.draft(), SQLITE_OPEN_READWRITE, name_);
    whole.attach(own_file_.draft());
    // A floor that both have keeps its number.
    whole.execute(fmt::format(R"(
        PRAGMA journal_mode = OFF;
        BEGIN;
        DELETE FROM main.trajectory_data WHERE frame > {0};
        DELETE FROM main.frame_data WHERE frame > {0};
        DELETE FROM main.geometry WHERE hash NOT IN (SELECT geometry_hash FROM main.frame_data);
        INSERT INTO main.geometry
          SELECT MIN(hash) + (SELECT MAX(hash) FROM main.geometry), wkt FROM leg.geometry
          WHERE wkt NOT IN (SELECT wkt FROM main.geometry) GROUP BY wkt;
        WITH numbers AS MATERIALIZED (
          SELECT own.hash AS own, MIN(whole.hash) AS whole
          FROM leg.geometry AS own JOIN main.geometry AS whole USING (wkt) GROUP BY own.hash)
        INSERT INTO main.frame_data
          SELECT frame, whole FROM leg.frame_data JOIN numbers ON own = geometry_hash ORDER BY frame;
        INSERT INTO main.trajectory_data SELECT * FROM leg.trajectory_data;
        COMMIT;)",
                              kept_.back().number));
  }

  fs::path name_;
  double start_;
  std::vector<FrameMark> kept_;
  AtomicFile file_;
  AtomicFile own_file_;  ///< never committed, and so removed
  std::unique_ptr<TrajectoryWriter> own_;
};

}  // namespace

std::unique_ptr<TrajectoryWriter> resume_jupedsim_trajectories(const fs::path& file, double fps,
                                                               const Scenario& scenario, const RunLeg& leg) {
  return std::make_unique<JupedsimLeg>(file, fps, scenario, leg);
}

}  // namespace throng
