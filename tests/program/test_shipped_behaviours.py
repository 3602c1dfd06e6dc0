"""The shipped behaviours against their closed forms, and behaviours from Python."""

import math
import random

import numpy as np
from package import OnTheGpu, PackageTest, throng
from support import ROOM, ROOT

SHIPPED = ROOT / "configs/behaviours"

TRIAL = """#include "kernels/core/system.hpp"
using namespace throng;
struct Values {
  float leaves_at = 0, mass_share = 1;
  void declare(auto& v) { v(leaves_at, {"leaves_at"}); v(mass_share, {"mass_share"}); }
};
struct Mine : SystemParts<Mine> {
  struct Behaviour {
    Values trial;
    void declare(auto& v) { v(trial, {"trial"}); }
    Needs needs() const { return {.speed = 8, .rate = 5}; }
  };
  struct Columns {
    int* ticks = nullptr;
    static void declare(auto&& visit) { visit("ticks", feature::kOwn, &Columns::ticks); }
  };
  template <class Self>
  struct Law {
    explicit Law(const Self& particle) : self(particle) {}
    void finish(Motion<2>& motion) {
      motion.offer({.priority = Priority::own, .velocity = {8, 0}, .rate = 5});
      motion.force.y += 1e-9F / self.crowd.trial.mass_share;
      motion.leaves = self.sim.time() > self.crowd.trial.leaves_at;
    }
    const Self& self;
  };
};
struct Count {
  static constexpr const char* kLabel = "count";
  static constexpr Stage kStage = Stage::measure;
  static constexpr double kSeconds = 0.5;
  void operator()(const auto& sim, uint32_t index) const { ++sim.now.ticks[index]; }
};
using Chores = PassList<Count>;
"""


def placing(seed):
    """Turns, mirrors and moves a point. Returns that, and a world round the origin's image."""
    dice = random.Random(seed)
    turn, mirror = np.exp(1j * dice.uniform(0, math.tau)), dice.choice([1, -1])
    centre = complex(dice.uniform(-1e5, 1e5), dice.uniform(-1e5, 1e5))

    def place(x, y):
        point = centre + turn * complex(x, mirror * y)
        return [point.real, point.imag]

    return place, {"min": [centre.real - 90, centre.imag - 90], "max": [centre.real + 90, centre.imag + 90]}


class Shipped(PackageTest):
    def setUp(self):
        super().setUp()
        for name in ("flock", "infection", "social_force"):
            self.assertEqual(throng.load_behaviour(name), name)

    def test_the_share_infected_is_exponential_in_the_exposure_and_a_wall_stops_it(self):
        for seed in range(3):
            place, world = placing(seed)
            spots = [(4 * (index % 30) - 60, 4 * (index // 30) - 60) for index in range(900)]

            def crowd(name, shift, infectious, spots=spots, place=place):
                points = [place(x + shift[0], y + shift[1]) for x, y in spots]
                return {
                    "name": name,
                    "fixed": True,
                    "spawn": {"points": points},
                    "infection": {"infectious": infectious},
                }

            world["walls"] = [[place(x - 0.5, -61), place(x - 0.5, 58)] for x in range(-60, 60, 4)]
            crowds = [crowd("ill", (0, 0), 1), crowd("near", (1, 0), 0), crowd("behind", (-1, 0), 0)]
            sim = self.start({"world": world, "crowds": crowds[::-1] if seed == 1 else crowds}, seed=seed)
            found = {name: figures["behaviours"]["infection"] for name, figures in sim.run(until=10)["crowds"].items()}
            expected = 1 - math.exp(-0.05 * 10)
            self.assertAlmostEqual(found["near"]["was_infected"], expected, delta=4 * math.sqrt(0.25 / 900))
            self.assertAlmostEqual(found["near"]["exposure"], 10, delta=0.03)
            self.assertEqual((found["behind"]["exposure"], found["ill"]["was_infected"]), (0, 0))

    def test_state_is_set_read_and_kept_through_sorts_edits_and_snapshots(self):
        sim = self.start(ROOM, set={"crowds.a.infection": {"rate": 0, "duration": 8}})
        sim.step(3)
        sim.set_state("infection.stage", [17, 90], 1)
        sim.step(20)
        sim.remove([2])
        sim.add("a", [9, 4])
        sim.set("crowds.late", {"count": 9, "spawn": {"box": [[0, 0], [2, 8]], "rate": 9}, "infection": True})
        twin = self.resumed(sim)
        for one in (sim, twin):
            one.run(until=4)
        self.assertEqual(sim.hash, twin.hash)
        self.assertEqual(sim.ids[(sim.column("infection.stage") == 1) & (sim.ids <= 120)].tolist(), [17, 90])
        sim.set("crowds.late.infection", False)
        np.testing.assert_array_equal(np.isnan(sim.column("infection.stage")), sim.ids > 120)
        self.assertRaisesRegex(throng.InputError, "crowd without", sim.set_state, "infection.stage", [121], 1)
        self.assertRaisesRegex(throng.InputError, "from 0 to 2", sim.set_state, "infection.stage", [17], 3)

    def test_a_behaviour_repeats_on_any_number_of_threads_and_in_the_command(self):
        expected = self.command_line("behaviours/flock", "--behaviour=flock", "--steps", 60)["hash"]
        for threads in (1, 3):
            sim = self.start("behaviours/flock", threads=threads)
            sim.step(60)
            self.assertEqual(sim.hash, expected)

    def test_birds_reach_their_speed_and_align_in_two_dimensions_and_in_three(self):
        for dims in (2, 3):
            world = {"min": [0] * dims, "max": [24 if dims == 2 else 9] * dims, "edges": "periodic"}
            sim = self.start({"world": world, "crowds": [{"count": 250, "contact": False, "flock": {"speed": 3}}]})
            sim.step(1)
            self.assertLess(np.linalg.norm(sim.velocities.mean(axis=0)) / np.linalg.norm(sim.velocities[0]), 0.3)
            sim.run(until=30)
            self.assertAlmostEqual(np.linalg.norm(sim.velocities.mean(axis=0)), 3, delta=0.1)
            way = sim.positions[1:] - sim.positions[0]
            way -= world["max"][0] * np.round(way / world["max"][0])
            near = np.count_nonzero(np.linalg.norm(way, axis=1) < 3)
            self.assertAlmostEqual(sim.column("flock.neighbours")[0], near, delta=1)

    def test_the_social_force_stops_a_walker_where_it_balances_the_drive(self):
        gap = 0.08 * math.log(2000 / (80 * 1.2 / 0.5))
        for seed in range(4):
            place, world = placing(seed)
            direction = np.subtract(place(1, 0), place(0, 0))
            walk = {"speed": 1.2, "goal": {"direction": direction}}
            world["walls"] = [[place(5, -40), place(5, 40)]]
            crowd = {"radius": 0.25, "spawn": {"points": [place(-5, 0)]}, "walk": walk, "social_force": {}}
            sim = self.start({"world": world, "crowds": [crowd]})
            sim.run(until=1.1)  # it sets off at its first decision
            self.assertAlmostEqual(np.linalg.norm(sim.velocities), 1.2 * (1 - math.exp(-1.1 / 0.5)), delta=0.01)
            sim.run(until=20)
            self.assertAlmostEqual((sim.positions[0, :2] - place(5, 0)) @ direction, -0.25 - gap, delta=0.002)

    def test_a_law_can_outrun_walking_leave_the_scene_and_fail_the_run(self):
        (self.folder / "trial.hpp").write_text(TRIAL)
        throng.load_behaviour(self.folder / "trial.hpp")
        world = {"min": [0, 0], "max": [100, 20]}
        crowds = [
            {"name": name, "spawn": {"points": [[5, y]]}, "trial": {"leaves_at": 4}, "walk": name == "walks"}
            for name, y in (("walks", 5), ("rolls", 10))
        ]
        crowds.append({"name": "other", "spawn": {"points": [[5, 15]]}})
        sim = self.start({"world": world, "crowds": crowds})
        sim.run(until=3)
        np.testing.assert_allclose(sim.velocities[:, 0], [8, 8, 0], atol=0.01)
        sim.set("crowds.other.trial", {"leaves_at": 99})
        np.testing.assert_array_equal(sim.column("trial.ticks"), [6, 6, 0])
        self.assertEqual([crowd["exited"] for crowd in sim.run(until=5)["crowds"].values()], [1, 1, 0])
        sim.set("crowds.other.trial.mass_share", 0)
        with self.assertWarnsRegex(throng.SceneWarning, 'particle 2 of the crowd "other" went non-finite'):
            self.assertEqual(sim.run()["status"], "failed")

    def test_a_running_simulation_keeps_its_version_until_it_reloads(self):
        file = self.folder / "mine.hpp"
        text = (SHIPPED / "infection.hpp").read_text()
        scene = ROOM | {"crowds": [ROOM["crowds"][0] | {"infection": {"infectious": 1, "rate": 1}}]}
        old, reloaded = self.start(scene), self.start(scene)
        throng.step_all([old, reloaded], 10)

        # It has a further piece of state, and lacks a parameter.
        rate = next(line for line in text.splitlines() if line.startswith("    v(rate,"))
        arrived = '    v(has_arrived, {"has_arrived"});\n    v(stage,'
        file.write_text(text.replace(rate, "").replace("    v(stage,", arrived))
        self.addCleanup(throng.load_behaviour, "infection")
        throng.load_behaviour(file)
        self.assertRaisesRegex(throng.InputError, "infection.rate: unknown key", reloaded.reload_behaviours)
        self.assertEqual(reloaded.hash, old.hash)
        reloaded.set("crowds.a.infection", {"infectious": 1})
        self.assertNotIn("infection.has_arrived", reloaded.column_names)
        reloaded.save(self.folder / "old.snapshot")
        with self.assertWarnsRegex(throng.SceneWarning, "starts again from zeros"):
            reloaded.reload_behaviours()
        self.assertFalse(reloaded.column("infection.has_arrived").any())
        reloaded.step(1)
        self.assertTrue(reloaded.column("infection.has_arrived").all())
        self.assertRaisesRegex(
            throng.InputError, "another layout", throng.Simulation.resume, self.folder / "old.snapshot"
        )


class ShippedOnTheGpu(OnTheGpu, Shipped):
    pass
