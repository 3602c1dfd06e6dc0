#include <chrono>
#include <cstdlib>
#include <numeric>

#include "kernels/backend/backend.hpp"
#include "kernels/backend/backends.hpp"
#include "kernels/backend/cpu/all_pairs.hpp"
#include "kernels/backend/cpu/host_limits.hpp"
#include "kernels/backend/cpu/vectors.hpp"
#include "kernels/step/sim_params.hpp"

namespace throng {
namespace {

class CpuBackend final : public Backend {
 public:
  CpuBackend(int threads, CpuVectors vectors)
      : threads_(threads > 0 ? threads : usable_cores()),
        is_wide_(vectors == CpuVectors::widest && has_wide_vectors()) {}

  std::byte* allocate(size_t row_bytes, size_t rows, size_t& pitch) override {
    constexpr size_t kCacheLine = 64;
    pitch = (row_bytes + kCacheLine - 1) / kCacheLine * kCacheLine;
    void* block = std::calloc(rows, pitch);
    if (block == nullptr) {
      throw std::bad_alloc();
    }
    return static_cast<std::byte*>(block);
  }
  void release(std::byte* block) noexcept override { std::free(block); }
  void upload(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  void upload_rows(void* to, size_t pitch, const void* from, size_t row_bytes, size_t rows) override {
    for (size_t row = 0; row < rows; ++row) {
      std::memcpy(static_cast<std::byte*>(to) + row * pitch,
                  static_cast<const std::byte*>(from) + row * row_bytes, row_bytes);
    }
  }
  void download(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  void copy(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  void clear(void* block, size_t bytes) override { std::memset(block, 0, bytes); }
  void finish() override {}
  [[nodiscard]] size_t room() const override { return usable_memory(); }
  [[nodiscard]] bool on_gpu() const override { return false; }
  [[nodiscard]] std::string device() const override {
    return "CPU, " + std::to_string(threads_) + (threads_ == 1 ? " thread" : " threads");
  }

  std::shared_ptr<Loan> lend(size_t bytes) override { return lend_on_host(bytes); }

  void set_params(const SimParams& params) override { params_ = params; }
  void swap_states() override { std::swap(params_.now, params_.next); }

  void run(const PassHandle& handle, const void* pass, uint32_t count) override {
    timed(handle.label, [&] {
      if (handle.lead_jobs != nullptr) {
        run_all(handle.run_lead, handle.grain, pass, handle.lead_jobs(pass, params_));
      }
      run_all(handle.run_range, handle.grain, pass, count);
    });
  }

  void run_own(const OwnLaunch& launch, uint32_t count) override {
    constexpr uint32_t kGrain = 256;
    timed(launch.label, [&] {
      share_out(kGrain, count,
                [&](uint32_t begin, uint32_t end) { launch.run(launch.sim, launch.job, begin, end); });
    });
  }

  void scan(const uint32_t* values, uint32_t* sums, uint32_t count) override {
    timed("sort", [&] { std::exclusive_scan(values, values + count, sums, 0U); });
  }

  void sort(const KeySort& job, const char* label) override {
    timed(label, [&] {
      std::vector<std::pair<uint64_t, uint32_t>> order(job.count);
      for (uint32_t index = 0; index < job.count; ++index) {
        order[index] = {job.keys[index], index};
      }
      std::ranges::sort(order);
      for (uint32_t place = 0; place < job.count; ++place) {
        job.sorted_keys[place] = order[place].first;
        job.sorted_values[place] = job.values[order[place].second];
      }
    });
  }

  void sum_pairs(const PairSum& sum) override {
    constexpr uint32_t kGrain = 2;  // groups
    const uint32_t groups = (*sum.count + cpu::kTargetsPerGroup - 1) / cpu::kTargetsPerGroup;
    timed(PairSum::kLabel, [&] {
      share_out(kGrain, groups, [&](uint32_t begin, uint32_t end) { cpu::sum_pairs(sum, begin, end); });
    });
  }

  void repeat(uint32_t /*kind*/, uint64_t times, const std::function<void()>& work) override {
    for (uint64_t done = 0; done < times; ++done) {
      work();
    }
  }

  void branch(const uint32_t* condition, const std::function<void()>& work,
              const std::function<void()>& otherwise) override {
    (*condition != 0 ? work : otherwise)();
  }

  void time_passes(PassTimes* times) override { times_ = times; }

 private:
  void run_all(PassHandle::Runners runners, uint32_t grain, const void* pass, uint32_t count) {
    const PassHandle::RunRange run_range = is_wide_ ? runners.wide : runners.plain;
    share_out(grain, count, [&](uint32_t begin, uint32_t end) { run_range(pass, params_, begin, end); });
  }

  template <class Work>
  void share_out(uint32_t grain, uint32_t count, const Work& work) {
    // Small scenes do not pay for threads.
    const int threads = static_cast<int>(std::min<uint32_t>(threads_, count / (2 * grain)));
    if (threads <= 1) {
      work(0, count);
      return;
    }
    // A few pieces a thread even out the load, and are long enough to keep neighbours in one cache.
    const uint64_t pieces = std::min<uint64_t>(count / grain, uint64_t{8} * threads);
    // The team never shrinks, since OpenMP would end the spare threads and start new ones for the next pass.
    team_ = std::max(team_, threads);
#pragma omp parallel for num_threads(team_) schedule(dynamic)
    for (uint64_t piece = 0; piece < pieces; ++piece) {
      work(static_cast<uint32_t>(count * piece / pieces), static_cast<uint32_t>(count * (piece + 1) / pieces));
    }
  }

  template <class Work>
  void timed(const char* label, Work&& work) {
    if (times_ == nullptr) {
      work();
      return;
    }
    const auto start = std::chrono::steady_clock::now();
    work();
    (*times_)[label] +=
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }

  int threads_;
  bool is_wide_;
  int team_ = 1;
  SimParams params_;
  PassTimes* times_ = nullptr;
};

}  // namespace

std::shared_ptr<Loan> lend_on_host(size_t bytes) {
  struct Owner : Loan {
    std::unique_ptr<std::byte[]> block;  // NOLINT(modernize-avoid-c-arrays): a vector would clear it
  };
  auto loan = std::make_shared<Owner>();
  loan->block = std::make_unique_for_overwrite<std::byte[]>(bytes);  // NOLINT(modernize-avoid-c-arrays)
  loan->data = loan->block.get();
  return loan;
}

std::shared_ptr<Backend> make_cpu_backend(int threads, CpuVectors vectors) {
  return std::make_shared<CpuBackend>(threads, vectors);
}

}  // namespace throng
