// Each overlapping ball in turn steps away from its neighbours. The cells' rows are grouped in strips,
// and every other strip is worked on at once, so threads never meet.
#include "scene/relax.hpp"

#include <numeric>
#include <utility>

#include "params/progress.hpp"

namespace throng {
namespace {

constexpr float kGap = 1.02F;  // aiming past mere touch ends the process in finitely many rounds
constexpr int kStripRows = 8;

class Relaxation {
 public:
  Relaxation(std::vector<Ball>& balls, const std::vector<SpawnRegion>& regions, int dims)
      : balls_(balls), regions_(regions), dims_(dims), next_(balls.size()), woken_(balls.size()) {
    lay_out_cells();
    sort_by_strip();
    for (uint32_t index = 0; index < balls_.size(); ++index) {
      link(index);
      if (balls_[index].region != kNone) {
        awake_[strip_of(balls_[index])].push_back(index);
      }
    }
  }

  std::vector<uint32_t> run() {
    constexpr uint32_t kPatience = 150;
    double earlier = kFar;
    for (round_ = 1;; ++round_) {
      Progress::report("Making room", 0.7 - 0.4 * std::log1p(awake_count_) / std::log1p(balls_.size()));
      const double overlap = relax_once();
      if (overlap == 0) {
        return {};
      }
      if (round_ % kPatience == 0) {
        if (overlap > 0.9 * earlier) {
          return overlapping();
        }
        earlier = overlap;
        redraw_trapped();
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

  void sort_by_strip() {
    std::vector<size_t> starts(awake_.size() + 1);
    for (const Ball& ball : balls_) {
      ++starts[strip_of(ball)];
    }
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), size_t{0});
    std::vector<Ball> sorted(balls_.size());
    for (const Ball& ball : balls_) {
      sorted[starts[strip_of(ball)]++] = ball;
    }
    balls_ = std::move(sorted);
  }

  [[nodiscard]] glm::ivec3 cell_of(Vec3 position) const {
    const glm::ivec3 cell(glm::clamp(glm::floor((position - low_) / cell_), -1e9F, 1e9F));
    return (cell % size_ + size_) % size_;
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
    const auto wrap = [](int cell, int size) { return cell < 0 ? size - 1 : (cell == size ? 0 : cell); };
    for (int near = 0; near < (dims_ == 3 ? 27 : 9); ++near) {
      const glm::ivec3 cell(wrap(centre.x + near % 3 - 1, size_.x), wrap(centre.y + near / 3 % 3 - 1, size_.y),
                            wrap(centre.z + near / 9 - 1, size_.z));
      for (uint32_t other = head(cell); other != kNone; other = next_[other]) {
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

  /// Returns the deepest overlap that it is left with.
  float step_aside(uint32_t index, std::vector<uint32_t>& woken) {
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
    const float deepest = deepest_overlap(index);
    if (deepest > (1 - kGap) / 4) {
      for_each_touching(index, [&](uint32_t other, float, Vec3) { wake(other); });
      wake(index);
    }
    return positive(deepest);
  }

  double relax_once() {
    const auto strips = static_cast<int>(awake_.size());
    std::vector<std::vector<uint32_t>> woken(strips);
    std::vector<double> overlap(strips);
    for (int colour = 0; colour < 2; ++colour) {
#pragma omp parallel for schedule(dynamic) if (awake_count_ > 10'000)
      for (int strip = colour; strip < strips; strip += 2) {
        for (const uint32_t index : awake_[strip]) {
          overlap[strip] += step_aside(index, woken[strip]);
        }
        awake_[strip].clear();
      }
    }
    awake_count_ = 0;
    for (const std::vector<uint32_t>& list : woken) {
      awake_count_ += list.size();
      for (const uint32_t index : list) {
        woken_[index] = 0;
        awake_[strip_of(balls_[index])].push_back(index);
      }
    }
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
  void redraw_trapped() {
    const std::vector<uint32_t> trapped = overlapping();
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
