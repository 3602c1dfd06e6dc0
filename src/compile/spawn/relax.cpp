// Each overlapping ball in turn steps away from its neighbours. The cells' rows are grouped in strips,
// and every other strip is worked on at once, so threads never meet. Each fills lists of its `own`, since those
// of neighbouring strips share cache lines.
#include "compile/spawn/relax.hpp"

#include <array>
#include <numeric>
#include <set>
#include <span>
#include <utility>

#include "base/progress.hpp"

namespace throng {
namespace {

constexpr float kGap = 1.02F;  // aiming past mere touch ends the process in finitely many rounds
constexpr int kStripRows = 8;

class Relaxation {
 public:
  Relaxation(std::vector<Ball>& balls, const std::vector<SpawnRegion>& regions, int dims)
      : balls_(balls), regions_(regions), dims_(dims), next_(balls.size()), woken_(balls.size()) {
    lay_out_cells();
    const std::vector<size_t> starts = sort_by_strip();
#pragma omp parallel for schedule(dynamic) if (is_large())
    for (size_t strip = 0; strip < awake_.size(); ++strip) {
      std::vector<uint32_t> own;
      for (auto index = static_cast<uint32_t>(starts[strip]); index < starts[strip + 1]; ++index) {
        link(index);
        if (balls_[index].region != kNone) {
          own.push_back(index);
        }
      }
      awake_[strip] = std::move(own);
    }
  }

  std::vector<uint32_t> run() {
    constexpr uint32_t kPatience = 150;
    double earlier = kFar;
    uint32_t spare_draws = 20;
    for (round_ = 1;; ++round_) {
      Progress::report("Removing overlaps", 0.7 - 0.4 * std::log1p(awake_count_) / std::log1p(balls_.size()));
      const double overlap = relax_once();
      if (overlap == 0) {
        return {};
      }
      if (round_ % kPatience == 0) {
        // The last few may only have been unlucky, as between bodies that cannot move.
        std::vector<uint32_t> trapped = overlapping();
        const bool are_few = !trapped.empty() && trapped.size() <= std::min<size_t>(balls_.size() / 10, 32);
        if (overlap > 0.9 * earlier && (!are_few || spare_draws-- == 0)) {
          return trapped;
        }
        earlier = overlap;
        redraw(trapped);
      }
    }
  }

 private:
  void lay_out_cells() {
    Vec3 high(-kFar);
    for (const Ball& ball : balls_) {
      low_ = glm::min(low_, ball.position);
      high = glm::max(high, ball.position);
      cell_ = std::max(cell_, 2 * kGap * ball.radius);
    }
    // Cells wrap round, so the table may be smaller than the space.
    glm::dvec3 size =
        glm::clamp(glm::ceil(glm::dvec3(high - low_) / static_cast<double>(cell_)) + 1.0, 3.0, 1e6);
    size.z = dims_ == 3 ? size.z : 1;
    while (size.x * size.y * size.z > 4.0 * static_cast<double>(balls_.size()) + 1024) {
      double& longest = size.z >= std::max(size.x, size.y) ? size.z : (size.y >= size.x ? size.y : size.x);
      longest = std::ceil(longest / 2);
    }
    size_ = size;
    size_.y = (size_.y + 2 * kStripRows - 1) / (2 * kStripRows) * (2 * kStripRows);
    heads_.assign(static_cast<size_t>(size_.x) * size_.y * size_.z, kNone);
    awake_.resize(size_.y / kStripRows);
  }

  [[nodiscard]] bool is_large() const { return awake_count_ > 10'000; }

  /// A stable counting sort, of which each thread does some chunks. Returns where the strips start.
  std::vector<size_t> sort_by_strip() {
    constexpr size_t kChunks = 32;
    std::vector<std::vector<size_t>> places(kChunks, std::vector<size_t>(awake_.size()));
    const auto for_each_ball = [&](auto&& visit) {
#pragma omp parallel for schedule(dynamic) if (is_large())
      for (size_t chunk = 0; chunk < kChunks; ++chunk) {
        for (size_t index = balls_.size() * chunk / kChunks; index < balls_.size() * (chunk + 1) / kChunks;
             ++index) {
          visit(balls_[index], places[chunk][strip_of(balls_[index])]);
        }
      }
    };
    for_each_ball([](const Ball&, size_t& count) { ++count; });
    std::vector<size_t> starts = {0};
    for (size_t strip = 0; strip < awake_.size(); ++strip) {
      size_t next = starts.back();
      std::ranges::for_each(places, [&](std::vector<size_t>& own) { next += std::exchange(own[strip], next); });
      starts.push_back(next);
    }
    std::vector<Ball> sorted(balls_.size());
    for_each_ball([&](const Ball& ball, size_t& place) { sorted[place++] = ball; });
    balls_ = std::move(sorted);
    return starts;
  }

  [[nodiscard]] glm::ivec3 cell_of(Vec3 position) const {
    const auto along = [&](int axis) {
      const int at = floor_of((position[axis] - low_[axis]) / cell_);
      return at >= 0 && at < size_[axis] ? at : (at % size_[axis] + size_[axis]) % size_[axis];
    };
    return {along(0), along(1), dims_ == 3 ? along(2) : 0};
  }
  [[nodiscard]] size_t strip_of(const Ball& ball) const { return cell_of(ball.position).y / kStripRows; }
  uint32_t& head(glm::ivec3 cell) {
    return heads_[(static_cast<size_t>(cell.y) * size_.z + cell.z) * size_.x + cell.x];
  }

  void link(uint32_t index) { next_[index] = std::exchange(head(cell_of(balls_[index].position)), index); }

  void move(uint32_t index, Vec3 to) {
    uint32_t* entry = &head(cell_of(balls_[index].position));
    while (*entry != index) {
      entry = &next_[*entry];
    }
    *entry = next_[index];
    balls_[index].position = to;
    link(index);
  }

  /// Calls `visit(other, depth, away)` for each ball that overlaps this one or all but touches it.
  template <class Visit>
  void for_each_touching(uint32_t index, Visit&& visit) {
    const Ball ball = balls_[index];
    const glm::ivec3 centre = cell_of(ball.position);
    const auto around = [&](int axis) {
      const int at = centre[axis];
      return std::array{(at == 0 ? size_[axis] : at) - 1, at, at + 1 == size_[axis] ? 0 : at + 1};
    };
    // Most cells are empty, and which ones cannot be predicted, so they are passed over without a branch.
    std::array<uint32_t, 27> firsts;
    size_t filled = 0;
    const auto [xs, ys, zs] = std::array{around(0), around(1), around(2)};
    for (const int z : std::span(zs).subspan(dims_ == 3 ? 0 : 1, dims_ == 3 ? 3 : 1)) {
      for (const int y : ys) {
        const uint32_t* row = &head({0, y, z});
        for (const int x : xs) {
          firsts[filled] = row[x];
          filled += row[x] != kNone ? 1 : 0;
        }
      }
    }
    for (const uint32_t first : std::span(firsts).first(filled)) {
      for (uint32_t other = first; other != kNone; other = next_[other]) {
        const Vec3 offset = ball.position - balls_[other].position;
        const float touching = ball.radius + balls_[other].radius;
        if (other != index && length_squared(offset) < square(kGap * touching)) {
          const float distance = glm::length(offset);
          visit(other, 1 - distance / touching,
                distance > 0 ? offset / distance : widen(parting_direction<2>(0, other, index)));
        }
      }
    }
  }

  /// As a share of the touching distance.
  float deepest_overlap(uint32_t index) {
    float deepest = -1;
    for_each_touching(index, [&](uint32_t, float depth, Vec3) { deepest = std::max(deepest, depth); });
    return deepest;
  }

  /// Returns the deepest overlap that it is left with. `touched` is scratch.
  float step_aside(uint32_t index, std::vector<uint32_t>& woken, std::vector<uint32_t>& touched) {
    const auto wake = [&](uint32_t ball) {
      if (balls_[ball].region != kNone && std::exchange(woken_[ball], 1) == 0) {
        woken.push_back(ball);
      }
    };
    const Ball ball = balls_[index];
    Vec3 way(0.0F);
    bool touches = false;
    for_each_touching(index, [&](uint32_t other, float depth, Vec3 away) {
      touches = true;
      // A little to one side, or a row pressed flat against a border could never buckle.
      away += 0.3F * widen(parting_direction<2>(round_, index, other));
      way += (0.6F * (depth + kGap - 1) * (ball.radius + balls_[other].radius)) * away;
    });
    if (!touches) {
      return 0;
    }
    move(index, regions_[ball.region].nudge(ball.position, limit_length(way, ball.radius), ball.radius));
    // Those that it all but touches must give way too, or it would go to and fro between them.
    float deepest = -1;
    touched.clear();
    for_each_touching(index, [&](uint32_t other, float depth, Vec3) {
      deepest = std::max(deepest, depth);
      touched.push_back(other);
    });
    if (deepest > (1 - kGap) / 4) {
      std::ranges::for_each(touched, wake);
      wake(index);
    }
    return positive(deepest);
  }

  double relax_once() {
    const auto strips = static_cast<int>(awake_.size());
    std::vector<std::vector<uint32_t>> woken(strips);
    std::vector<double> overlap(strips);
    for (int colour = 0; colour < 2; ++colour) {
#pragma omp parallel for schedule(dynamic) if (is_large())
      for (int strip = colour; strip < strips; strip += 2) {
        std::vector<uint32_t> own;
        std::vector<uint32_t> touched;
        double sum = 0;
        for (const uint32_t index : awake_[strip]) {
          sum += step_aside(index, own, touched);
        }
        overlap[strip] = sum;
        woken[strip] = std::move(own);
        awake_[strip].clear();
      }
    }
    // A strip wakes balls in itself and in the two beside it.
#pragma omp parallel for schedule(dynamic) if (is_large())
    for (int strip = 0; strip < strips; ++strip) {
      std::vector<uint32_t> own = std::move(awake_[strip]);
      for (const int source : std::set{(strip + strips - 1) % strips, strip, (strip + 1) % strips}) {
        for (const uint32_t index : woken[source]) {
          if (static_cast<int>(strip_of(balls_[index])) == strip) {
            woken_[index] = 0;
            own.push_back(index);
          }
        }
      }
      awake_[strip] = std::move(own);
    }
    awake_count_ = std::transform_reduce(awake_.begin(), awake_.end(), size_t{0}, std::plus(),
                                         [](const std::vector<uint32_t>& list) { return list.size(); });
    return std::accumulate(overlap.begin(), overlap.end(), 0.0);
  }

  /// Balls that overlap by more than 2 %; a body gives that much.
  std::vector<uint32_t> overlapping() {
    std::vector<uint32_t> found;
    for (const std::vector<uint32_t>& strip : awake_) {
      for (const uint32_t index : strip) {
        if (deepest_overlap(index) > 0.02F) {
          found.push_back(index);
        }
      }
    }
    return found;
  }

  /// A nook that chance has overfilled empties only if some of its balls start again elsewhere.
  void redraw(const std::vector<uint32_t>& trapped) {
    for (size_t k = 0; k < trapped.size() && trapped.size() < balls_.size() / 2; k += 3) {
      const Ball& ball = balls_[trapped[k]];
      std::erase(awake_[strip_of(ball)], trapped[k]);
      move(trapped[k], regions_[ball.region].draw(ball.id, round_, ball.radius).value_or(ball.position));
      awake_[strip_of(ball)].push_back(trapped[k]);
    }
  }

  std::vector<Ball>& balls_;
  const std::vector<SpawnRegion>& regions_;
  int dims_;
  uint32_t round_ = 0;
  Vec3 low_{kFar};
  float cell_ = 1e-30F;
  glm::ivec3 size_{1};
  std::vector<uint32_t> heads_;
  std::vector<uint32_t> next_;
  std::vector<uint8_t> woken_;
  std::vector<std::vector<uint32_t>> awake_;  ///< by strip
  size_t awake_count_ = balls_.size();
};

}  // namespace

std::vector<uint32_t> relax(std::vector<Ball>& balls, const std::vector<SpawnRegion>& regions, int dims) {
  return Relaxation(balls, regions, dims).run();
}

}  // namespace throng
