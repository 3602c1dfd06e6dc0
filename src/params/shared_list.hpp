// A list whose copies share their items.
#pragma once

#include <compare>
#include <iterator>
#include <memory>
#include <vector>

namespace throng {

/// Its items never change, so a copy costs one pointer and an item's address tells whether an edit has touched
/// it. `T` may be incomplete where the items are not looked at.
template <class T>
class SharedList {
  using Items = std::vector<std::shared_ptr<const T>>;

 public:
  using value_type = T;

  /// Yields the items themselves, and hides the pointers that hold them.
  class Iterator {
   public:
    using iterator_category = std::random_access_iterator_tag;
    using value_type = T;
    using difference_type = std::ptrdiff_t;
    using pointer = const T*;
    using reference = const T&;

    Iterator() = default;
    explicit Iterator(const std::shared_ptr<const T>* at) : at_(at) {}

    const T& operator*() const { return **at_; }
    const T* operator->() const { return at_->get(); }
    const T& operator[](difference_type offset) const { return *at_[offset]; }
    Iterator& operator+=(difference_type offset) { return *this = Iterator(at_ + offset); }
    Iterator& operator-=(difference_type offset) { return *this += -offset; }
    Iterator& operator++() { return *this += 1; }
    Iterator& operator--() { return *this -= 1; }
    Iterator operator++(int) { return Iterator(at_++); }
    Iterator operator--(int) { return Iterator(at_--); }
    friend Iterator operator+(Iterator from, difference_type offset) { return from += offset; }
    friend Iterator operator+(difference_type offset, Iterator from) { return from += offset; }
    friend Iterator operator-(Iterator from, difference_type offset) { return from -= offset; }
    friend difference_type operator-(Iterator a, Iterator b) { return a.at_ - b.at_; }
    auto operator<=>(const Iterator&) const = default;

   private:
    const std::shared_ptr<const T>* at_ = nullptr;
  };

  SharedList() = default;
  explicit SharedList(std::vector<T> values) {
    Items items;
    items.reserve(values.size());
    for (T& value : values) {
      items.push_back(std::make_shared<const T>(std::move(value)));
    }
    items_ = std::make_shared<const Items>(std::move(items));
  }

  /// The items of `derived`, seen as their base class.
  template <class Derived>
  static SharedList of_bases(const SharedList<Derived>& derived) {
    SharedList list;
    if (!derived.empty()) {
      list.items_ = std::make_shared<const Items>(derived.items_->begin(), derived.items_->end());
    }
    return list;
  }

  [[nodiscard]] size_t size() const { return items_ ? items_->size() : 0; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] Iterator begin() const { return Iterator(items_ ? items_->data() : nullptr); }
  [[nodiscard]] Iterator end() const { return begin() + static_cast<std::ptrdiff_t>(size()); }
  const T& operator[](size_t index) const { return *(*items_)[index]; }
  [[nodiscard]] const T& front() const { return (*this)[0]; }
  [[nodiscard]] const T& back() const { return (*this)[size() - 1]; }

  /// Other copies of the list keep the old item.
  void replace(size_t index, T value) {
    Items items = *items_;
    items[index] = std::make_shared<const T>(std::move(value));
    items_ = std::make_shared<const Items>(std::move(items));
  }

  /// Whether one list is a copy of the other.
  [[nodiscard]] bool same_as(const SharedList& other) const { return items_ == other.items_; }
  /// Whether both lists hold one and the same item at this index.
  [[nodiscard]] bool shares_item(const SharedList& other, size_t index) const {
    return index < other.size() && (*items_)[index] == (*other.items_)[index];
  }

 private:
  template <class Other>
  friend class SharedList;

  std::shared_ptr<const Items> items_;
};

}  // namespace throng
