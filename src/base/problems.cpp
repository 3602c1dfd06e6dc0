#include "base/problems.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace throng {
namespace {

std::string report(const std::string& file, const std::vector<Problem>& problems) {
  constexpr size_t kMostShown = 100;
  std::vector<std::string> lines;
  for (const Problem& problem : problems) {
    if (lines.size() == kMostShown) {
      lines.push_back(fmt::format("and {} more", problems.size() - kMostShown));
      break;
    }
    const auto prefix = [](const std::string& part) { return part.empty() ? part : part + ": "; };
    lines.push_back(prefix(file) + prefix(problem.place) + problem.cause);
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

/// Levenshtein's distance, blind to the case of ASCII letters.
size_t edit_distance(const std::string& a, const std::string& b) {
  const auto lower = [](char letter) { return std::tolower(static_cast<unsigned char>(letter)); };
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t k = 1; k < row.size(); ++k) {
      const size_t replaced = diagonal + (lower(letter) == lower(b[k - 1]) ? 0 : 1);
      diagonal = row[k];
      row[k] = std::min({replaced, row[k] + 1, row[k - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

InputError::InputError(const std::string& file, const std::vector<Problem>& problems)
    : std::runtime_error(report(file, problems)),
      problems_(std::make_shared<const std::vector<Problem>>(problems)) {}

InputError::InputError(const std::string& file, const std::string& place, const std::string& cause)
    : InputError(file, std::vector<Problem>{{place, cause}}) {}

void Problems::add(const std::string& place, const std::string& cause) {
  const auto related = [&](const Problem& known) {
    return known.place == place || known.place.starts_with(place + ".") || place.starts_with(known.place + ".");
  };
  if (std::none_of(list_.begin(), list_.begin() + static_cast<std::ptrdiff_t>(earlier_), related)) {
    list_.push_back({place, cause});
  }
}

void Problems::throw_if_any(const std::string& file) const {
  if (!list_.empty()) {
    throw InputError(file, list_);
  }
}

std::string suggestion(const std::string& word, const std::vector<std::string>& known) {
  if (known.empty()) {
    return " (there are none)";
  }
  const auto distance = [&](const std::string& other) { return edit_distance(word, other); };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= std::max<size_t>(2, word.size() / 2) || known.size() > 24) {
    return fmt::format(" (did you mean \"{}\"?)", nearest);
  }
  return fmt::format(" (known: {})", fmt::join(known, ", "));
}

void attempt(const std::string& place, Problems& problems, const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    problems.add(place, error.what());
  } catch (const std::invalid_argument& error) {
    problems.add(place, error.what());
  }
}

}  // namespace throng
