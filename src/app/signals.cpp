#include "app/signals.hpp"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

namespace throng {
namespace {

std::atomic<int64_t> interrupted_at = 0;  // ms since the computer started; 0 until then

void note_interrupt(int signal) {
  // `timeout` sends its signal twice in a row, a closing terminal SIGHUP, and the kernel SIGXCPU every second.
  constexpr int64_t kEcho = 100;  // ms
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const int64_t now = 1000 * clock.tv_sec + clock.tv_nsec / 1'000'000;
  int64_t first = 0;
  if (!interrupted_at.compare_exchange_strong(first, now) && now - first > kEcho &&
      (signal == SIGINT || signal == SIGTERM)) {
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));
  }
}

}  // namespace

void survive_file_size_limit() { static_cast<void>(std::signal(SIGXFSZ, SIG_IGN)); }

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGXCPU}) {
    static_cast<void>(std::signal(signal, note_interrupt));
  }
  // Under nohup it is ignored, and must stay so.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) {
    static_cast<void>(std::signal(SIGHUP, note_interrupt));
  }
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
}

bool is_interrupted() { return interrupted_at != 0; }

}  // namespace throng
