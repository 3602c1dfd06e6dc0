// Memory on a back end, and the arrays that own it.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "kernels/core/views.hpp"

namespace throng {

/// The GPU has failed, or cannot be used.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// All work is queued in order; only `download` and `finish` wait for it.
class Memory {
 public:
  virtual ~Memory() = default;

  /// Returns zeroed rows, and their distance in bytes through `pitch`.
  virtual std::byte* allocate(size_t row_bytes, size_t rows, size_t& pitch) = 0;
  virtual void release(std::byte* block) noexcept = 0;
  virtual void upload(void* to, const void* from, size_t bytes) = 0;
  /// `from` holds the rows without gaps.
  virtual void upload_rows(void* to, size_t pitch, const void* from, size_t row_bytes, size_t rows) = 0;
  virtual void download(void* to, const void* from, size_t bytes) = 0;
  virtual void copy(void* to, const void* from, size_t bytes) = 0;
  virtual void clear(void* block, size_t bytes) = 0;
  virtual void finish() = 0;
  /// Bytes that are free on a GPU. The host's are shared and swapped, so there it is all of them.
  [[nodiscard]] virtual size_t room() const = 0;
  [[nodiscard]] virtual bool on_gpu() const = 0;
};

/// Hands a block back to the back end that it came from.
struct BlockDeleter {
  Memory* memory = nullptr;
  void operator()(std::byte* block) const { memory->release(block); }
};
using Block = std::unique_ptr<std::byte, BlockDeleter>;

/// Owns elements in a back end's memory, which the host reaches only through `read` and `write`.
template <class T>
class Array {
 public:
  explicit Array(Memory& memory) : memory_(&memory) {}
  Array(Memory& memory, size_t size) : memory_(&memory) { resize(size); }

  /// Keeps the elements that still fit; new ones are zero.
  void resize(size_t size) {
    if (size == size_) {
      return;
    }
    size_t pitch = 0;
    Block block(size > 0 ? memory_->allocate(size * sizeof(T), 1, pitch) : nullptr, {memory_});
    if (block && block_) {
      memory_->copy(block.get(), block_.get(), std::min(size, size_) * sizeof(T));
    }
    block_ = std::move(block);
    size_ = size;
  }

  /// Resizes it, and returns its data.
  T* fit(size_t size) {
    resize(size);
    return data();
  }

  void clear() {
    if (size_ > 0) {
      memory_->clear(data(), bytes());
    }
  }

  void write(std::span<const T> values, size_t first = 0) {
    if (!values.empty()) {
      memory_->upload(data() + first, values.data(), values.size_bytes());
    }
  }

  void assign(std::span<const T> values) {
    resize(values.size());
    write(values);
  }

  [[nodiscard]] std::vector<T> read(size_t count) const {
    std::vector<T> values(count);
    if (count > 0) {
      memory_->download(values.data(), data(), count * sizeof(T));
    }
    return values;
  }
  [[nodiscard]] std::vector<T> read() const { return read(size_); }

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(block_.get()); }
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] size_t bytes() const { return size_ * sizeof(T); }
  [[nodiscard]] Span<T> span() const { return {data(), static_cast<uint32_t>(size_)}; }

 private:
  Memory* memory_;
  Block block_;
  size_t size_ = 0;
};

/// An array that passes only read. It remembers its rows, and uploads those that an edit changes.
template <class T>
class Table {
 public:
  explicit Table(Memory& memory) : array_(memory) {}

  Span<const T> update(const std::vector<T>& rows) {
    if (rows.size() != rows_.size()) {
      array_.assign(rows);
    } else {
      const auto same = [](const T& a, const T& b) {
        return std::ranges::equal(std::as_bytes(std::span(&a, 1)), std::as_bytes(std::span(&b, 1)));
      };
      const auto first = std::mismatch(rows.begin(), rows.end(), rows_.begin(), same).first;
      const auto last =
          std::mismatch(rows.rbegin(), std::make_reverse_iterator(first), rows_.rbegin(), same).first.base();
      array_.write({first, last}, first - rows.begin());
    }
    rows_ = rows;
    return {array_.data(), static_cast<uint32_t>(rows.size())};
  }

 private:
  Array<T> array_;
  std::vector<T> rows_;
};

/// Owns a 2D table whose rows the back end may pad, so that each starts on an aligned address.
template <class T>
class PitchedArray {
 public:
  explicit PitchedArray(Memory& memory) : memory_(&memory) {}

  /// A new shape starts as zeros.
  Pitched<T> reshape(uint32_t rows, uint32_t columns) {
    if (rows != view_.rows || columns != view_.columns) {
      block_.reset();
      view_ = {};
      size_t pitch = 0;
      block_ = Block(rows > 0 && columns > 0 ? memory_->allocate(columns * sizeof(T), rows, pitch) : nullptr,
                     {memory_});
      view_ = {block_.get(), pitch, rows, columns};
    }
    return view_;
  }

  /// `cells` holds whole rows.
  void write(std::span<const T> cells, uint32_t first_row = 0) {
    if (!cells.empty()) {
      memory_->upload_rows(view_[first_row], view_.pitch, cells.data(), view_.columns * sizeof(T),
                           cells.size() / view_.columns);
    }
  }

  [[nodiscard]] Pitched<T> view() const { return view_; }

 private:
  Memory* memory_;
  Block block_;
  Pitched<T> view_;
};

}  // namespace throng
