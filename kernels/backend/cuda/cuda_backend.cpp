#include <set>

#include "kernels/backend/backend.hpp"
#include "kernels/backend/backends.hpp"
#include "kernels/backend/cuda/all_pairs.hpp"
#include "kernels/backend/cuda/errors.hpp"
#include "kernels/backend/cuda/graph_replay.hpp"
#include "kernels/backend/cuda/kernel.hpp"
#include "kernels/backend/cuda/lender.hpp"
#include "kernels/backend/cuda/mailbox.hpp"
#include "kernels/backend/cuda/own_kernels.hpp"
#include "kernels/backend/cuda/params_slot.hpp"
#include "kernels/backend/cuda/scan.hpp"
#include "kernels/backend/cuda/sequence.hpp"
#include "kernels/backend/cuda/short_scan.hpp"
#include "kernels/backend/cuda/sort.hpp"

namespace throng {
namespace {

using cuda::check;
using cuda::Owned;

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(int device) : device_(device) {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    stream_.reset(stream);
    queue_.stream = stream;
    queue_.slot = slot_.index();
    queue_.overlaps = cuda::can_kernels_overlap();
    check(cudaDeviceGetAttribute(&processors_, cudaDevAttrMultiProcessorCount, device_),
          "ask for the GPU's size");
  }
  CudaBackend(const CudaBackend&) = delete;
  CudaBackend& operator=(const CudaBackend&) = delete;
  ~CudaBackend() override { cudaStreamSynchronize(stream()); }

  std::byte* allocate(size_t row_bytes, size_t rows, size_t& pitch) override {
    void* block = nullptr;
    pitch = row_bytes;
    check(rows == 1 ? cudaMalloc(&block, row_bytes) : cudaMallocPitch(&block, &pitch, row_bytes, rows),
          "allocate memory");
    clear(block, pitch * rows);
    return static_cast<std::byte*>(block);
  }
  void release(std::byte* block) noexcept override {
    cudaStreamSynchronize(stream());
    cudaFree(block);
  }
  void upload(void* to, const void* from, size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream()), "copy to the GPU");
  }
  void upload_rows(void* to, size_t pitch, const void* from, size_t row_bytes, size_t rows) override {
    check(cudaMemcpy2DAsync(to, pitch, from, row_bytes, row_bytes, rows, cudaMemcpyHostToDevice, stream()),
          "copy to the GPU");
  }
  void download(void* to, const void* from, size_t bytes) override {
    if (cuda::Mailbox::takes(from, bytes)) {
      mailbox_.fetch(to, from, bytes, stream());
      return;
    }
    finish();  // else the copy does the waiting, and holds up the other threads
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream()), "copy from the GPU");
    finish();
  }
  void copy(void* to, const void* from, size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream()), "copy on the GPU");
  }
  void clear(void* block, size_t bytes) override {
    check(cudaMemsetAsync(block, 0, bytes, stream()), "clear memory");
  }
  void finish() override { check(cudaStreamSynchronize(stream()), "finish the GPU's work"); }

  [[nodiscard]] size_t room() const override {
    size_t free = 0;
    size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "ask for the free memory");
    return free;
  }
  [[nodiscard]] bool on_gpu() const override { return true; }
  [[nodiscard]] std::string device() const override {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device_), "ask for the GPU's name");
    return properties.name;
  }

  [[nodiscard]] int gpu() const override { return device_; }
  [[nodiscard]] int architecture() const override {
    int major = 0;
    int minor = 0;
    check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device_), "ask for the GPU's kind");
    check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device_), "ask for the GPU's kind");
    return 10 * major + minor;
  }

  std::shared_ptr<Loan> lend(size_t bytes) override { return lender().lend(bytes, stream()); }
  void seal_loans() override { lender().seal(stream()); }
  void follow_default_stream() override { lender().wait_for_borrowers(stream()); }

  void set_params(const SimParams& params) override {
    recordings_.clear();
    queue_.params = params;
    is_swapped_ = false;
    modules_with_params_.clear();
  }

  void swap_states() override {
    std::swap(queue_.params.now, queue_.params.next);
    is_swapped_ = !is_swapped_;
  }

  void run(const PassHandle& handle, const void* pass, uint32_t count) override {
    if (noting_ != nullptr) {
      noting_->add(handle, pass, count);
    } else if (count > 0) {
      const CudaKernel::UploadParams upload_params = handle.cuda->upload_params;
      if (upload_params != nullptr && is_swapped_) {
        throw std::logic_error("this pass cannot run while the states are swapped");
      }
      if (upload_params != nullptr && modules_with_params_.insert(upload_params).second) {
        check(upload_params(queue_.slot, queue_.params, stream()), "upload the parameters");
      }
      timed(handle.label, [&] { check(handle.cuda->launch(queue_, pass, count), "launch a kernel"); });
    }
  }

  void run_own(const OwnLaunch& launch, uint32_t count) override {
    if (noting_ != nullptr) {
      noting_->spoil();
    } else if (count > 0) {
      timed(launch.label, [&] { cuda::launch_own(launch, count, device_, stream()); });
    }
  }

  void scan(const uint32_t* values, uint32_t* sums, uint32_t count) override {
    if (noting_ != nullptr) {
      noting_->add({values, sums}, count);
      return;
    }
    if (count <= cuda::ShortScan::kLongest) {
      const cuda::ShortScan job{values, sums, count, block_totals_.fit(cuda::ShortScan::kTotals)};
      timed("sort", [&] { check(job.launch(queue_), "scan"); });
      return;
    }
    size_t bytes = 0;
    check(cuda::scan(nullptr, bytes, values, sums, count, stream()), "plan a scan");
    widen_scratch(bytes);
    timed("sort", [&] { check(cuda::scan(scratch_.data(), bytes, values, sums, count, stream()), "scan"); });
  }

  void sort(const KeySort& job, const char* label) override {
    if (noting_ != nullptr) {
      noting_->spoil();
      return;
    }
    size_t bytes = 0;
    check(cuda::sort(nullptr, bytes, job, stream()), "plan a sort");
    widen_scratch(bytes);
    timed(label, [&] { check(cuda::sort(scratch_.data(), bytes, job, stream()), "sort"); });
  }

  void sum_pairs(const PairSum& sum) override {
    if (noting_ != nullptr) {
      noting_->spoil();
      return;
    }
    // About 15 ms a launch on any GPU, where a desktop's watchdog allows seconds.
    constexpr uint64_t kInteractionsPerProcessor = uint64_t{1} << 28U;
    timed(PairSum::kLabel, [&] {
      check(cuda::sum_pairs(sum, processors_ * kInteractionsPerProcessor, stream()), "launch a kernel");
    });
  }

  void repeat(uint32_t kind, uint64_t times, const std::function<void()>& work) override {
    if (times == 0) {
      return;
    }
    Recording& recording = recordings_[kind];
    if (queue_.params.is_small && !recording.sequence) {
      note(recording.sequence.emplace(cuda::kWalkersKernel), work);
    }
    if (recording.sequence && recording.sequence->fits()) {
      repeat_in_one_block(times, *recording.sequence);
    } else if (times_ == nullptr) {
      recording.replay.repeat(times, work, launches_, stream());
    } else {
      for (uint64_t done = 0; done < times; ++done) {
        work();  // a graph's passes cannot be timed
      }
    }
  }

  void branch(const uint32_t* condition, const std::function<void()>& work,
              const std::function<void()>& otherwise) override {
    if (noting_ != nullptr) {
      noting_->spoil();
      return;
    }
    cuda::PassSequence sequence(cuda::kNearListsKernel);
    sequence.begin_branch(condition);
    note(sequence, work);
    sequence.begin_otherwise();
    note(sequence, otherwise);
    if (!sequence.fits()) {
      throw std::logic_error("a pass of this branch is missing from its kernel");
    }
    launch(sequence, "sort and lists");
  }

  void run_together(const char* label, const std::function<void()>& work) override {
    if (noting_ != nullptr) {
      noting_->spoil();
      return;
    }
    cuda::PassSequence sequence(cuda::kSmallBodiesKernel);
    note(sequence, work);
    if (sequence.fits()) {
      launch(sequence, label);
    } else {
      work();
    }
  }

  void time_passes(PassTimes* times) override { times_ = times; }

 private:
  /// What is known of one kind of repeated work.
  struct Recording {
    std::optional<cuda::PassSequence> sequence;
    cuda::GraphReplay replay;
  };

  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  void note(cuda::PassSequence& sequence, const std::function<void()>& work) {
    noting_ = &sequence;
    work();
    noting_ = nullptr;
  }

  void launch(const cuda::PassSequence& sequence, const char* label) {
    constexpr uint32_t kThreads = cuda::SequenceKernel::kThreads;
    int& each = blocks_each_[&sequence.kernel()];
    if (each == 0) {
      check(sequence.kernel().blocks_each(&each), "plan a launch");
    }
    // One block keeps its cache from pass to pass, which is worth a second turn of its threads. With more, a
    // barrier costs about the same up to a block on each multiprocessor.
    const uint32_t width = sequence.width();
    const uint32_t spread = std::min<uint32_t>(width / 128, processors_);
    const uint32_t blocks = width <= 2 * kThreads
                                ? 1
                                : std::clamp<uint32_t>((width - 1) / kThreads + 1, spread, each * processors_);
    constexpr size_t kMostBlocksEach = 2048 / kThreads;
    uint32_t* const block_sums = block_sums_.fit(kMostBlocksEach * processors_);
    timed(label, [&] { check(sequence.run(queue_, 1, blocks, block_sums), "launch a kernel"); });
  }

  /// The graphs hold the scratch's address, so they go with it.
  void widen_scratch(size_t bytes) {
    if (bytes > scratch_.size()) {
      scratch_.resize(bytes);
      std::ranges::for_each(recordings_, [](auto& recording) { recording.second.replay.forget_graphs(); });
    }
  }

  cuda::Lender& lender() {
    lender_ = lender_ ? lender_ : std::make_shared<cuda::Lender>();
    return *lender_;
  }

  void repeat_in_one_block(uint64_t times, const cuda::PassSequence& sequence) {
    constexpr uint64_t kMostPasses = 1024;
    const uint64_t longest = kMostPasses / sequence.size() + 1;
    for (uint64_t done = 0; done < times; done += longest) {
      const auto length = static_cast<uint32_t>(std::min(times - done, longest));
      timed("substeps in one block",
            [&] { check(sequence.run(queue_, length, 1, nullptr), "launch a kernel"); });
    }
  }

  Owned<cudaEvent_t, cudaEventDestroy> record_event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event), "create an event");
    Owned<cudaEvent_t, cudaEventDestroy> owner(event);
    check(cudaEventRecord(event, stream()), "record an event");
    return owner;
  }

  template <class Work>
  void timed(const char* label, Work&& work) {
    ++launches_;
    if (times_ == nullptr) {
      work();
      return;
    }
    const auto start = record_event();
    work();
    const auto stop = record_event();
    finish();
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "read a timer");
    (*times_)[label] += milliseconds;
  }

  int device_;
  cuda::ParamsSlot slot_;
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
  cuda::Mailbox mailbox_;
  std::map<uint32_t, Recording> recordings_;
  Array<std::byte> scratch_{*this};
  std::shared_ptr<cuda::Lender> lender_;
  PassTimes* times_ = nullptr;
  CudaQueue queue_;
  bool is_swapped_ = false;
  int processors_ = 0;
  std::map<const cuda::SequenceKernel*, int> blocks_each_;  ///< that fit on a multiprocessor
  Array<uint32_t> block_sums_{*this};
  Array<uint64_t> block_totals_{*this};
  std::set<CudaKernel::UploadParams> modules_with_params_;  ///< each gets them before its first launch
  cuda::PassSequence* noting_ = nullptr;                    ///< while set, work is noted there and not done

  uint64_t launches_ = 0;
};

}  // namespace

int switch_to_gpu(int gpu) noexcept {
  int before = -1;
  if (gpu >= 0 && cudaGetDevice(&before) == cudaSuccess && before != gpu) {
    cudaSetDevice(gpu);
    return before;
  }
  return -1;
}

std::string cuda_driver() {
  const cuda::Versions versions = cuda::installed_versions();
  if (!versions.are_compatible()) {
    throw DeviceError(cuda::explain(cudaErrorInsufficientDriver));
  }
  return versions.describe();
}

std::optional<std::string> cuda_obstacle(int device) {
  // Streams share 8 hardware queues unless the driver is told otherwise, before its first call.
  static const int more_queues = setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);
  static_cast<void>(more_queues);
  int devices = 0;
  cudaError_t error = cudaGetDeviceCount(&devices);
  if (error == cudaSuccess) {
    error = cudaSetDevice(device % devices);  // or the probe would open the first, which may be another rank's
  }
  if (error == cudaSuccess) {
    error = cuda::probe_kernels();
  }
  cudaGetLastError();
  return error == cudaSuccess ? std::nullopt : std::optional(cuda::explain_at_start(error));
}

std::shared_ptr<Backend> make_cuda_backend(int device) {
  if (const auto obstacle = cuda_obstacle(device)) {
    throw DeviceError("CUDA cannot be used: " + *obstacle);
  }
  int devices = 1;
  check(cudaGetDeviceCount(&devices), "count the GPUs");
  // A study waits on more threads than there may be cores.
  check(cudaSetDeviceFlags(cudaDeviceScheduleYield), "set up the GPU");
  return std::make_shared<CudaBackend>(device % devices);
}

}  // namespace throng
