#include "base/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <numeric>
#include <utility>

#include "base/problems.hpp"
#include "kernels/core/random.hpp"

namespace throng {

std::string read_file(const fs::path& path, size_t largest) {
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error) {
    throw InputError(path.string(), "", "cannot be read: " + error.message());
  }
  if (size > largest) {
    throw InputError(path.string(), "",
                     fmt::format("has {} MiB; the limit is {} MiB", size >> 20U, largest >> 20U));
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw InputError(path.string(), "", "cannot be read: " + std::generic_category().message(errno));
  }
  return bytes;
}

uint64_t hash_of(std::string_view bytes) {
  return std::accumulate(bytes.begin(), bytes.end(), uint64_t{0}, [](uint64_t hash, char letter) {
    return scramble(hash + static_cast<uint8_t>(letter) + 1);
  });
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  return !a.empty() && !b.empty() &&
         fs::weakly_canonical(fs::absolute(a)) == fs::weakly_canonical(fs::absolute(b));
}

std::string lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return text;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

std::string size_text(uint64_t bytes) {
  const auto size = static_cast<double>(bytes);
  return size >= 1e9 ? fmt::format("{:.1f} GB", size / 1e9)
                     : (size >= 1e6 ? fmt::format("{:.1f} MB", size / 1e6)
                                    : fmt::format("{:.0f} kB", std::ceil(size / 1e3)));
}

AtomicFile::AtomicFile(const fs::path& path) : path_(path) {
  if (!fs::exists(path) || fs::is_regular_file(path)) {
    path_ = fs::weakly_canonical(path);  // a link stays a link
    draft_ = fmt::format("{}.{}.part", path_.string(), gettid());
  }
  stream_ = std::fopen(draft().c_str(), "wbe");
  if (stream_ == nullptr) {
    fail();
  }
}

AtomicFile::~AtomicFile() {
  if (stream_ != nullptr) {
    static_cast<void>(std::fclose(stream_));
  }
  std::error_code ignored;
  fs::remove(draft_, ignored);
}

void AtomicFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) {
    fail();
  }
}

void AtomicFile::commit() {
  if (std::fflush(stream_) != 0 || (!draft_.empty() && fsync(fileno(stream_)) != 0) ||
      std::fclose(std::exchange(stream_, nullptr)) != 0) {
    fail();
  }
  if (!draft_.empty()) {
    if (fs::exists(path_)) {
      fs::permissions(draft_, fs::status(path_).permissions());
    }
    fs::rename(draft_, path_);
  }
}

void AtomicFile::fail() const {
  throw std::system_error(errno, std::generic_category(), path_.string() + ": cannot be written");
}

void write_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace throng
