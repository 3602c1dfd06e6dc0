#include <regex>

#include "app/commands.hpp"
#include "params/edit.hpp"
#include "params/problems.hpp"

namespace throng {

std::vector<Edit> Options::edits() const {
  std::vector<Edit> all;
  std::ranges::transform(assignments, std::back_inserter(all), parse_assignment);
  for (const auto& [path, value] :
       {std::pair{"seed=", seed}, {"duration=", duration}, {"view.speed=", speed}}) {
    if (value) {
      all.push_back(parse_assignment(path + (value->starts_with('.') ? "0" + *value : *value)));
    }
  }
  return all;
}

glm::ivec2 parse_size(const std::string& size, const char* option) {
  constexpr int kLargest = 8192;
  std::smatch match;
  if (std::regex_match(size, match, std::regex(R"((\d{1,4}) ?(?:x|X|×) ?(\d{1,4}))"))) {
    if (const auto [least, most] = std::minmax({std::stoi(match[1]), std::stoi(match[2])});
        least >= 16 && most <= kLargest) {
      return {std::stoi(match[1]), std::stoi(match[2])};
    }
  }
  throw InputError(option, size, "expected WIDTHxHEIGHT, each from 16 to 8192");
}

}  // namespace throng
