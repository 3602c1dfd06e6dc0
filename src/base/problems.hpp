// What is wrong with a user's input, collected so that it can all be reported at once.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace throng {

/// One fault in the input: where it is, and what is wrong in the user's words.
struct Problem {
  std::string place;  ///< a JSON path or a line, or empty
  std::string cause;
};

/// Bad input: the program's exit status is 2.
class InputError : public std::runtime_error {
 public:
  InputError(const std::string& file, const std::vector<Problem>& problems);
  InputError(const std::string& file, const std::string& place, const std::string& cause);

  [[nodiscard]] const std::vector<Problem>& problems() const { return *problems_; }

 private:
  std::shared_ptr<const std::vector<Problem>> problems_;  ///< shared, so that a copy cannot throw
};

/// Input that is too large for the memory at hand, and may fit at another time.
class MemoryRefusal : public InputError {
 public:
  using InputError::InputError;
};

/// Collects faults while checking goes on, and then throws them as one InputError.
class Problems {
 public:
  /// A place that was at fault in an earlier stage is passed over: the rest would only follow from it.
  void add(const std::string& place, const std::string& cause);
  void end_stage() { earlier_ = list_.size(); }
  [[nodiscard]] const std::vector<Problem>& list() const { return list_; }
  void throw_if_any(const std::string& file) const;

 private:
  std::vector<Problem> list_;
  size_t earlier_ = 0;
};

/// ` (did you mean "x"?)` if one of `known` is close to `word`, else a list of them.
std::string suggestion(const std::string& word, const std::vector<std::string>& known);

/// Does the work, and adds what it refuses to the problems.
void attempt(const std::string& place, Problems& problems, const std::function<void()>& work);

}  // namespace throng
