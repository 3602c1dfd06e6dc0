// Profiles, groups, pre-movement, the choice of exits, smoke and queues.
#include <fmt/format.h>

#include <numbers>

#include "verify/cases.hpp"
#include "verify/layouts.hpp"

namespace throng::verify {
namespace {

using Figures = Bench::Figures;

/// So far apart along y that nobody sees another.
Json points_in_lanes(int count, double x) {
  Json points;
  for (int lane = 0; lane < count; ++lane) {
    points.push_back({x, 2.0 * lane + 1});
  }
  return points;
}

double mean_speed(const Simulation& simulation) {
  const std::vector<Particle> people = simulation.particles();
  double sum = 0;
  std::ranges::for_each(people, [&](const Particle& person) { sum += person.velocity.x; });
  return sum / static_cast<double>(people.size());
}

/// m/s, of a profile's people 6 s after they have started on the level, or on a stair or a ramp that rises so.
double speed_of_profile(const Bench& bench, const std::string& profile, const char* kind, double gradient) {
  constexpr int kPeople = 400;
  constexpr double kWidth = 2 * kPeople;
  Json document = layout({{-20, 0, 30, kWidth}}, kPeople, {}, {29, 0, 30, kWidth},
                         {{"crowds.people.spawn", {{"points", points_in_lanes(kPeople, 1)}}},
                          {"crowds.people.mix", {{profile, 1}}},
                          {"crowds.people.walk.goal", {{"direction", {1, 0}}}},
                          {"zones", nullptr},
                          {"duration", 6}});
  if (gradient != 0) {
    document.erase("world");
    document["levels"] = {{"start", level(0, {{-2, 0, 0, kWidth}})},
                          {"end", level(16 * gradient, {{16, 0, 18, kWidth}})}};
    document["links"]["way"] = link(kind, "start", {0, 0, 0, kWidth}, "end", {16, 0, 16, kWidth});
    document["crowds"][0]["spawn"]["level"] = "way";
  }
  const auto simulation = bench.start(document);
  finish(*simulation);
  return mean_speed(*simulation);
}

/// The means of the published ranges. IMO's speeds on stairs are along the slope.
void profile_speeds(Bench& bench) {
  constexpr double kGradient = 0.6;
  const double cosine = 1 / std::hypot(1, kGradient);
  struct Published {
    const char* profile;
    double flat, down, up;
  };
  const auto imo = [&](const char* profile, glm::dvec2 flat, glm::dvec2 down, glm::dvec2 up) {
    return Published{profile, (flat.x + flat.y) / 2, cosine * (down.x + down.y) / 2,
                     cosine * (up.x + up.y) / 2};
  };
  const std::vector<Published> all = {{"adult", 1.34, 0.69, 0.61},
                                      imo("elderly", {0.56, 1.4}, {0.6, 0.67}, {0.49, 0.51}),
                                      {"child", 1.1, 0.69 * 1.1 / 1.34, 0.61 * 1.1 / 1.34},
                                      {"luggage", 1.2, 0.69 * 1.2 / 1.34, 0.61 * 1.2 / 1.34},
                                      {"impaired", 0.61, 0.42, 0.32},
                                      imo("imo-women-under-30", {0.93, 1.55}, {0.56, 0.94}, {0.47, 0.79}),
                                      imo("imo-women-30-to-50", {0.71, 1.19}, {0.49, 0.81}, {0.44, 0.74}),
                                      imo("imo-women-over-50", {0.56, 0.94}, {0.45, 0.75}, {0.37, 0.61}),
                                      imo("imo-women-impaired-1", {0.43, 0.71}, {0.34, 0.56}, {0.28, 0.46}),
                                      imo("imo-women-impaired-2", {0.37, 0.61}, {0.29, 0.49}, {0.23, 0.39}),
                                      imo("imo-men-under-30", {1.11, 1.85}, {0.76, 1.26}, {0.5, 0.84}),
                                      imo("imo-men-30-to-50", {0.97, 1.62}, {0.64, 1.07}, {0.47, 0.79}),
                                      imo("imo-men-over-50", {0.84, 1.4}, {0.5, 0.84}, {0.38, 0.64}),
                                      imo("imo-men-impaired-1", {0.64, 1.06}, {0.38, 0.64}, {0.29, 0.49}),
                                      imo("imo-men-impaired-2", {0.55, 0.91}, {0.33, 0.55}, {0.25, 0.41}),
                                      {"rimea-under-30", 1.58, 0.76, 0.55},
                                      {"rimea-30-to-50", 1.475, 0.65, 0.5},
                                      {"rimea-over-50", 1.17, 0.55, 0.42}};
  const auto expect = [&](const std::string& profile, const char* where, const char* kind, double gradient,
                          double speed) {
    bench.expect_near(fmt::format("{}, {}, m/s", profile, where),
                      speed_of_profile(bench, profile, kind, gradient), speed, 0.04 * speed);
  };
  for (const Published& published : all) {
    expect(published.profile, "on the flat", "", 0, published.flat);
    expect(published.profile, "down a stair", "stair", -kGradient, published.down);
    expect(published.profile, "up a stair", "stair", kGradient, published.up);
  }
  expect("wheelchair", "on the flat", "", 0, 0.8);
  expect("wheelchair", "up a ramp", "ramp", 1.0 / 12, 0.4);
}

/// The share who have started by each published percentile, within 3.5 standard errors.
void check_percentiles(Bench& bench, const std::string& name, const Json& premovement,
                       const std::vector<glm::dvec2>& times_and_shares) {
  constexpr int kPeople = 2000;
  constexpr double kAlarm = 20;  // s
  Json points;
  for (int person = 0; person < kPeople; ++person) {
    points.push_back({2 * (person % 50) + 1, 2 * (person / 50) + 1});
  }
  // Each leaves on the spot as soon as they start.
  const auto simulation = bench.start(
      {{"duration", 1e5},
       {"time_step", 0.1},
       {"world", {{"min", {0, 0}}, {"max", {100, 80}}, {"alarm", kAlarm}}},
       {"zones", {{"out", shape({0, 0, 100, 80})}}},
       {"crowds",
        {{{"contact", false},
          {"spawn", {{"points", points}}},
          {"walk", {{"goal", {{"zones", "out"}, {"wait", 1e-3}}}, {"premovement", premovement}}}}}}});
  for (const glm::dvec2 point : times_and_shares) {
    simulation->advance(simulation->scenario().settings().step_at(kAlarm + point.x) + 1 - simulation->step());
    bench.expect_near(
        fmt::format("{}: % who have started after {:.4g} s", name, point.x),
        100.0 * static_cast<double>(simulation->summary(Effort::quick).zone("out").count) / kPeople,
        100 * point.y, 350 * std::sqrt(point.y * (1 - point.y) / kPeople));
  }
}

void distributions(Bench& bench) {
  check_percentiles(
      bench, "log-normal", {{"log_mean", 3.4}, {"log_deviation", 0.3}},
      {{std::exp(3.4 - 0.3 * 2.326), 0.01}, {std::exp(3.4), 0.5}, {std::exp(3.4 + 0.3 * 2.326), 0.99}});
  check_percentiles(bench, "exponential", {{"exponential", 20}},
                    {{-20 * std::log(0.9), 0.1}, {20 * std::numbers::ln2, 0.5}, {20 * std::log(100), 0.99}});
  check_percentiles(bench, "table", {{"table", {{10, 0}, {20, 0.7}, {60, 1}}}},
                    {{15, 0.35}, {20, 0.7}, {50, 0.925}});
  check_percentiles(bench, "rimea-quick", "rimea-quick", {{6, 0.1}, {30, 0.5}, {54, 0.9}});
}

void presets(Bench& bench) {
  for (const auto& [name, first, last] : {std::tuple("office-managed", 0.5, 1.5),
                                          {"office", 1, 3},
                                          {"shop-managed", 0.5, 2.5},
                                          {"shop", 1, 4},
                                          {"station-managed", 1.5, 5.5},
                                          {"station", 2, 7},
                                          {"dwelling", 5, 10},
                                          {"hotel-managed", 15, 30},
                                          {"hotel", 20, 40}}) {
    check_percentiles(bench, name, name,
                      {{60 * first, 0.01}, {60 * std::sqrt(first * last), 0.5}, {60 * last, 0.99}});
  }
  check_percentiles(bench, "rimea-slow", "rimea-slow", {{84, 0.1}, {180, 0.5}, {276, 0.9}});
}

/// Moussaïd and others (2010), and the pairs of the ETH and UCY recordings.
void group_walking(Bench& bench) {
  constexpr int kGroups = 400;
  double alone = 0;
  for (int size = 1; size <= 4; ++size) {
    const auto simulation =
        bench.start(layout({{0, 0, 200, 4000}}, kGroups * size, {0, 0, 100, 4000}, {199, 0, 200, 4000},
                           {{"crowds.people.groups", {{std::to_string(size), 1}}}, {"duration", 30}}));
    finish(*simulation);
    const double speed = mean_speed(*simulation);
    const std::vector<Particle> people = simulation->particles();
    glm::dvec2 apart(0.0);
    for (size_t first = 0; first < people.size() && size == 2; first += 2) {
      const glm::dvec2 between(people[first].position - people[first + 1].position);
      apart += glm::dvec2(glm::length(between), std::abs(between.x)) / static_cast<double>(kGroups);
    }
    if (size == 1) {
      alone = speed;
      continue;
    }
    bench.expect_near(fmt::format("groups of {}, m/s", size), speed, 1.26 - 0.04 * size,
                      0.1 * (1.26 - 0.04 * size));
    if (size == 2) {
      bench.expect_between("pairs are slower than people alone by, %", 100 * (1 - speed / alone), 7, 17);
      bench.expect_between("pairs keep apart, m", apart.x, 0.69, 0.92);
      bench.expect_at_most("one of a pair is ahead by, as a share of that", apart.y / apart.x, 0.5);
    } else {
      const double least = (1.24 - 0.08 * size) / 1.16;
      bench
          .expect_between(fmt::format("groups of {}, over the speed alone", size), speed / alone, least,
                          (1.26 - 0.04 * size) / 1.22)
          .known_miss = {"the slowest of several strangers is slower than a real group", least - 0.05, least};
    }
  }
}

/// No measurement fixes this. It guards against groups who block a door while they wait for each other.
void groups_at_door(Bench& bench) {
  const auto flow = [&](int size) {
    const Json document = room_with_door({{"crowds.people.groups", {{std::to_string(size), 1}}}});
    return bench.mean_of_summaries(
        6, document, [](const Summary& summary) { return Figures{or_nan(summary.line("door").flow)}; })[0];
  };
  const double alone = flow(1);
  for (const int size : {2, 4}) {
    bench.expect_near(fmt::format("a door's flow of groups of {}, over that of people alone", size),
                      flow(size) / alone, 1, 0.1);
  }
}

void wheelchair_on_ramp(Bench& bench) {
  const auto time_behind = [&](const Json& leader) {
    Json document = layout(
        {}, 24, {0, 0, 4, 4}, {21.8, 1.5, 22.2, 2.5},
        {{"world", nullptr},
         {"levels",
          {{"low", level(0, {{0, 0, 5, 4}})}, {"high", level(1, {{17, 0, 22, 4}, {22, 1.5, 22.2, 2.5}})}}},
         {"links.ramp", link("ramp", "low", {5, 1.25, 5, 2.75}, "high", {17, 1.25, 17, 2.75})},
         {"zones.out.level", "high"},
         {"crowds.people.walk.speed", 1.25}});
    document["crowds"].push_back({{"name", "first"},
                                  {"spawn", {{"points", {{4.55, 2}}}}},
                                  {"walk", {{"goal", "out"}, {"speed", 1.25}}}});
    document["crowds"][1].update(leader);
    return bench.mean_egress_time(5, document);
  };
  const double behind_wheelchair = time_behind({{"mix", {{"wheelchair", 1}}}});
  bench.expect_at_least("egress time behind a wheelchair, s; it needs this long itself", behind_wheelchair,
                        12 / 0.4 + 5 / 0.8);
  bench.expect_at_least("later than behind someone on foot by, s",
                        behind_wheelchair - time_behind(Json::object()), 1);
}

/// A room of 10 × 15 m, with the exits "1" and "2" in the middle of its long walls.
Json room_with_two_exits(int count, Box start, const std::vector<Edit>& edits) {
  std::vector<Edit> all = {{"zones", {{"1", shape({-0.5, 7, -0.1, 8})}, {"2", shape({10.1, 7, 10.5, 8})}}},
                           {"crowds.people.walk.goal", {"1", "2"}}};
  all.insert(all.end(), edits.begin(), edits.end());
  return layout({{0, 0, 10, 15}, {-0.5, 7, 10.5, 8}}, count, start, {0, 0, 1, 1}, all);
}

void closed_exit(Bench& bench) {
  const Summary summary = bench.run(room_with_two_exits(
      20, {2, 1, 4.5, 14},
      {{"doors.1", line_across(0, 7, 8)}, {"events", {{{"at", 1}, {"set", "doors.1.open"}, {"to", false}}}}}));
  bench.expect_near("people by the exit that closes", static_cast<double>(summary.zone("1").count), 0, 0);
  bench.expect_near("people by the other", static_cast<double>(summary.zone("2").count), 20, 0);
}

void group_leaves_together(Bench& bench) {
  Json document = layout({{0, 0, 20, 15}, {20, 7, 20.5, 8}}, 5, {0, 5, 4, 10}, {20.1, 7, 20.5, 8},
                         {{"profiles", {{"quick", {{"speed", 1.25}}}, {"slow", {{"speed", 0.5}}}}},
                          {"crowds.people.mix", {{"quick", 0.8}, {"slow", 0.2}}},
                          {"crowds.people.groups", {{"5", 1}}}});
  document["crowds"].push_back(
      {{"count", 10}, {"spawn", shape({8, 5, 12, 10})}, {"walk", {{"goal", "out"}, {"speed", 0.2}}}});
  const auto spread = [](Simulation& simulation) {
    const auto time_when_out = [&](uint32_t people) {
      while (simulation.summary(Effort::quick).crowd("people").exited < people && !simulation.halted()) {
        simulation.advance(10);
      }
      return simulation.time();
    };
    const double first = time_when_out(1);
    const double seconds = time_when_out(5) - first;
    return Figures{seconds, seconds > 10 ? 1.0 : 0.0};
  };
  const Figures together = bench.mean_over_seeds(30, document, spread);
  bench.expect_between("from the group's first out to its last, s", together[0], 0.1, 10);
  bench.expect_near("share of the seeds in which that is over 10 s", together[1], 0, 0);
  document["crowds"][0].erase("groups");
  bench.expect_at_least("the same five as strangers, s", bench.mean_over_seeds(30, document, spread)[0], 10);
}

/// Of the seeds, for one person who starts half way between the exits.
double share_by_second_exit(const Bench& bench, const Json& walk, bool with_guide) {
  Json document = room_with_two_exits(
      1, {}, {{"crowds.people.spawn", {{"points", {{5, 3}}}}}, {"crowds.people.walk.delay", 1}});
  document["crowds"][0]["walk"].update(walk);
  if (with_guide) {
    document["crowds"].push_back({{"spawn", {{"points", {{5, 4}}}}}, {"walk", {{"goal", "2"}}}});
  }
  return bench.mean_of_summaries(100, document, [&](const Summary& summary) {
    return Figures{static_cast<double>(summary.zone("2").count) - (with_guide ? 1 : 0)};
  })[0];
}

void following_others(Bench& bench) {
  bench.expect_near("share who take exit 2 when alone", share_by_second_exit(bench, {{"following", 5}}, false),
                    0.5, 0.15);
  bench.expect_at_least("when another goes there", share_by_second_exit(bench, {{"following", 5}}, true), 0.7);
}

void familiar_exit(Bench& bench) {
  bench.expect_near("share who take exit 2 as strangers",
                    share_by_second_exit(bench, {{"familiarity", 30}}, false), 0.5, 0.15);
  bench.expect_at_least("when they came in by it",
                        share_by_second_exit(bench, {{"came_in_by", {{"2", 1}}}}, false), 0.7);
}

void walking_in_smoke(Bench& bench) {
  for (const auto& [extinction, seconds] : {std::pair(1, 87.0), {3, 105.6}, {10, 415.0}}) {
    Json smoke = shape({-10, 0, 110, 2});
    smoke["smoke"] = extinction;
    const Json document = layout({{-10, 0, 110, 2}}, 1, {}, {109, 0, 110, 2},
                                 {{"zones.smoke", smoke},
                                  {"crowds.people.spawn", {{"points", {{-5, 1}}}}},
                                  {"crowds.people.walk.speed", 1.25}});
    bench.expect_near(fmt::format("100 m at an extinction of {} /m, s", extinction),
                      time_between(bench, document, 0, 100), seconds, 0.01 * seconds);
  }
}

/// Poisson arrivals at 80 % load. Theory's mean service of 5 s is scaled up, so that stepping up is under 1 %
/// of it. The mean of 96,000 waits is still uncertain by up to 3.6 %. Without contact, the steps can be long.
void check_queue(Bench& bench, int servers, bool is_exponential, double theory) {
  constexpr int kRuns = 16;
  constexpr int kServices = 6;      // side by side
  constexpr int kCustomers = 1000;  // at each
  constexpr double kService = 120;  // s
  Json document = {{"duration", 1e6},
                   {"time_step", 0.1},
                   {"world", {{"min", {0, 0}}, {"max", {24, 3 * kServices}}}},
                   {"zones", {{"out", shape({0, 0, 1, 3 * kServices})}}}};
  for (int index = 0; index < kServices; ++index) {
    const double y = 3 * index + 1;
    const std::string name = std::to_string(index);
    const std::vector<glm::dvec2> round_head = {{-0.5, 0.25}, {-0.5, -0.25}, {-0.05, 0.55}, {-0.05, -0.55}};
    Json& service = document["services"][name] = {
        {"queue", {{3, y}, {23, y}}},
        {"time", is_exponential ? Json{{"exponential", kService}} : Json(kService)}};
    for (const glm::dvec2 place : std::span(round_head).first(servers)) {
      service["servers"].push_back({3 + place.x, y + place.y});
    }
    document["crowds"].push_back(
        {{"count", kCustomers},
         {"contact", false},
         {"spawn", {{"points", {{4, y + 1.2}}}, {"rate", 0.8 * servers / kService}, {"poisson", true}}},
         {"walk", {{"route", {name}}, {"goal", "out"}}}});
  }
  const Figures means = bench.mean_of_summaries(kRuns, document, [&](const Summary& summary) {
    Figures own(2);
    for (const DeskFigures& service : summary.services) {
      own[0] += or_nan(service.mean_wait) / kServices;
      own[1] += service.busy * summary.time * servers / service.served / kServices;
    }
    return own;
  });
  bench.expect_near("mean wait, scaled to a service of 5 s", means[0] * 5 / kService, theory, 0.1 * theory);
  if (!is_exponential) {
    bench.expect_between("stepping up, % of a service", 100 * (means[1] / kService - 1), 0, 1);
  }
}

}  // namespace

std::vector<Case> people_cases() {
  return {{"profiles", profile_speeds, false},
          {"distributions", distributions},
          {"premovement-presets", presets, false},
          {"groups", group_walking, false},
          {"groups-door", groups_at_door, false},
          {"iso-7", wheelchair_on_ramp},
          {"iso-9", closed_exit},
          {"iso-14", group_leaves_together, false},
          {"iso-15", following_others, false},
          {"iso-16", familiar_exit, false},
          {"iso-18", walking_in_smoke},
          {"queue-mm1", [](Bench& bench) { check_queue(bench, 1, true, 20); }, false},
          {"queue-md1", [](Bench& bench) { check_queue(bench, 1, false, 10); }, false},
          {"queue-mm4", [](Bench& bench) { check_queue(bench, 4, true, 3.73); }, false}};
}

}  // namespace throng::verify
