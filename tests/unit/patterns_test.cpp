#include <random>

#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(RoutePatterns);

TEST(FailureFunction, IsTheTextbookOne) {
  EXPECT_THAT(failure_function({0, 1, 0, 1}), testing::ElementsAre(-1, 0, 0, 1, 2));
}

int occurrences(const std::string& text, const std::string& pattern) {
  int count = 0;
  for (size_t at = text.find(pattern); at != std::string::npos; at = text.find(pattern, at + 1)) {
    ++count;
  }
  return count;
}

/// Balls bounce about a box with three zones. The host notes their entries, and searches them naively.
TEST_P(RoutePatterns, CountsEqualNaiveSearch) {
  std::mt19937 random(5);
  const std::map<char, glm::dvec4> zones = {{'A', {1, 1, 4, 4}}, {'B', {6, 1, 9, 5}}, {'C', {2, 6, 8, 9}}};
  Json document = scene(R"({ "world": { "min": [0, 0], "max": [10, 10], "restitution": 1 } })");
  for (const auto& [name, box] : zones) {
    document["zones"][std::string(1, name)]["box"] = {{box.x, box.y}, {box.z, box.w}};
  }
  for (int crowd = 0; crowd < 20; ++crowd) {
    document["crowds"].push_back({{"count", 3},
                                  {"radius", 0.01},
                                  {"contact", false},
                                  {"spawn", {{"velocity", {5 * std::cos(crowd), 5 * std::sin(crowd)}}}}});
  }
  std::vector<std::string> patterns(130);
  for (size_t index = 0; index < patterns.size(); ++index) {
    for (size_t length = 1 + index % 7; length > 0; --length) {
      patterns[index] += "ABC"[random() % 3];
      document["measures"][std::to_string(index)]["pattern"].push_back(std::string(1, patterns[index].back()));
    }
  }
  Simulation run(Scenario(document), backend().make());
  std::vector<std::string> entered(60);
  std::vector<char> within(60);
  for (int step = 0; step <= 1500; run.advance(++step <= 1500 ? 1 : 0)) {
    for (const Particle& ball : run.particles()) {
      const auto zone = std::ranges::find_if(zones, [at = glm::dvec2(ball.position)](const auto& entry) {
        return at == glm::clamp(at, glm::dvec2(entry.second), {entry.second.z, entry.second.w});
      });
      const char now = zone != zones.end() ? zone->first : '\0';
      entered[ball.id] += std::string(std::exchange(within[ball.id], now) != now && now != '\0' ? 1 : 0, now);
    }
  }
  const Summary summary = run.summary();
  for (size_t index = 0; index < patterns.size(); ++index) {
    int people = 0;
    int matches = 0;
    for (const std::string& sequence : entered) {
      people += occurrences(sequence, patterns[index]) > 0 ? 1 : 0;
      matches += occurrences(sequence, patterns[index]);
    }
    EXPECT_EQ(summary.pattern(std::to_string(index)).count, people) << patterns[index];
    EXPECT_EQ(summary.pattern(std::to_string(index)).matches, matches) << patterns[index];
  }
  EXPECT_GT(summary.pattern("0").matches, 200);
}

TEST_P(RoutePatterns, WalkersAreCountedThroughJostlingThinExitsAndEdits) {
  const auto run = start(R"({ "duration": 200, "world": { "min": [0, 0], "max": [30, 10] },
    "zones": { "gate": { "box": [[10, 0], [12, 10]] }, "bar": { "box": [[24, 3], [28, 7]] }, "out": { "box": [[0, 0], [0.05, 10]] } },
    "measures": { "back": { "pattern": ["gate", "bar", "gate", "out"] }, "straight": { "pattern": ["gate", "out"] } },
    "crowds": [{ "count": 12, "spawn": { "box": [[2, 1], [8, 9]] }, "walk": { "route": [{ "zones": "bar", "wait": 8 }], "goal": "out" } },
               { "count": 7, "spawn": { "box": [[14, 1], [18, 9]] }, "walk": { "goal": "out" } }],
    "events": [{ "at": 22, "set": "measures.late", "to": { "pattern": "out" } }] })");
  const Summary summary = finish(*run);
  EXPECT_EQ(summary.pattern("back").count, 12);
  EXPECT_EQ(summary.pattern("straight").count, 19);
  EXPECT_EQ(summary.pattern("late").count, 12);
}

}  // namespace
}  // namespace throng::test
