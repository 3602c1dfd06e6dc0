// Reading whole files, and writing them so that a crash or a full disk leaves the old one whole.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace throng {

namespace fs = std::filesystem;

inline constexpr size_t kLargestTextFile = size_t{256} << 20U;

/// Throws InputError.
std::string read_file(const fs::path& path, size_t largest = kLargestTextFile);

/// The same in every release, and no defence against an attacker.
uint64_t hash_of(std::string_view bytes);

/// They need not exist.
bool is_same_file(const fs::path& a, const fs::path& b);

/// Of ASCII letters.
std::string lower_case(std::string text);

std::string_view without_byte_order_mark(std::string_view text);

/// 1,234,567 gives "1.2 MB".
std::string size_text(uint64_t bytes);

/// With its dot, in lower case.
std::string extension_of(const fs::path& path);

/// Writes beside `path`, and takes its place at `commit`. Failures throw std::system_error.
class AtomicFile {
 public:
  explicit AtomicFile(const fs::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

  /// For a library that writes the file itself.
  [[nodiscard]] const fs::path& draft() const { return draft_.empty() ? path_ : draft_; }

 private:
  [[noreturn]] void fail() const;

  fs::path path_;
  fs::path draft_;  ///< empty for a pipe or a device, which is written directly
  std::FILE* stream_ = nullptr;
};

void write_file(const fs::path& path, std::string_view bytes);

}  // namespace throng
