"""Starting, stepping and reading a simulation from Python."""

import copy
import csv
import json
import math
import pickle
import re
import signal
import threading
import time
import xml.etree.ElementTree as ElementTree

import numpy as np
from package import OnTheGpu, PackageTest, throng
from support import ROOM, ROOT, SHARED, needs_shared, slow


class Running(PackageTest):
    def test_a_run_gives_the_command_lines_result(self):
        ours, theirs = self.start(ROOM, seed=5).run(), self.command_line("room.json", "--seed", 5)
        self.assertGreater(ours.pop("ms_per_step"), 0)
        del theirs["ms_per_step"]
        self.assertEqual(ours, theirs)

    def test_steps_of_any_length_and_all_kinds_of_reading_leave_the_hash_alone(self):
        for name in ("counterflow", "battle", "net"):
            with self.subTest(name):
                sim = self.start(name)
                recording = sim.record(fps=7)
                for steps in (1, 2, 7, 13):
                    self.assertEqual(sim.step(steps), steps)
                    sim.table(*sim.column_names[2:])
                self.assertGreater(len(recording), 0)
                self.assertEqual(sim.hash, self.command_line(name, "--steps", 23)["hash"])

    @needs_shared
    def test_the_contract_for_orders_runs_unchanged(self):
        sim = self.start(SHARED / "contract/orders.json")
        sim.run(until=115)
        red = sim.positions[sim.column("crowd") == 0, :2]
        places = np.array([(50.5 + file, 65.5 + rank) for file in range(30) for rank in range(20)])
        self.assertGreaterEqual(np.mean(np.linalg.norm(red[:, None] - places, axis=2).min(axis=0) <= 0.3), 0.95)
        sim.run(until=122)
        self.assertAlmostEqual(sim.velocities[sim.column("crowd") == 0, 1].mean(), 3, delta=0.05)
        blue = sim.run()["crowds"]["blue"]
        self.assertGreater(blue["dead"], 50)
        self.assertEqual(blue["fleeing"], blue["alive"])

    def test_a_script_gives_an_order_and_reads_the_arrows(self):
        archer = {"name": "a", "spawn": {"points": [[10, 5]]}, "formation": {"looseness": 0}}
        sim = self.start({"world": {"min": [0, 0], "max": [99, 10]}, "crowds": [archer]})
        sim.set("crowds.a.combat.bow.scatter", 0)
        sim.step(50)
        self.assertEqual(len(sim.arrows()["x"]), 0)
        sim.order("a", shoot=[90, 5], volleys=1, spread=0)
        self.assertEqual(sim.run(until=5)["units"]["a"]["orders_given"], [1])
        arrows = sim.arrows()
        self.assertEqual(list(arrows["landed"]), [True])
        np.testing.assert_allclose([arrows[axis][0] for axis in "xyz"], [90, 5, 0], atol=0.01)

    def test_set_is_an_event(self):
        sim = self.start(self.folder / "room.json")
        sim.run(until=2)
        sim.set("crowds.a.walk.urgency", np.float32(0.3))
        self.assertEqual(sim.get("crowds.a.walk.urgency"), 0.3)
        event = json.dumps([{"at": 2, "set": "crowds.a.walk.urgency", "to": 0.3}])
        self.assertEqual(sim.run()["hash"], self.command_line("room.json", f"--set=events={event}")["hash"])

    def test_the_columns_are_those_of_the_state_file_after_some_have_left(self):
        sim = self.start(ROOM)
        sim.step(1000)
        self.command_line("room.json", "--steps", 1000, "--state", "state.csv")
        with (self.folder / "state.csv").open() as file:
            rows = list(csv.DictReader(file))
        self.assertTrue(60 < len(rows) < 115)
        table = sim.table()
        self.assertEqual(table["crowd"].tolist(), ["a"] * len(rows))
        for key in ("id", "x", "y", "z", "vx", "vy", "vz"):
            np.testing.assert_allclose(table[key], [float(row[key]) for row in rows], atol=1e-6)

    def test_each_column_holds_its_own_quantity(self):
        plain = {"radius": 0.5, "mass": 7, "fixed": True, "contact": {"spring": 1000}}
        crowds = [
            {"name": "pair", "spawn": {"points": [[500_001, 1], [500_001.9, 1]]}} | plain,
            {
                "name": "one",
                "spawn": {"points": [[500_010, 10]]},
                "walk": {"speed": 1.25, "goal": {"direction": [0, 2]}},
            },
        ]
        sim = self.start({"world": {"min": [500_000, 0], "max": [500_020, 20]}, "crowds": crowds})
        sim.step(100)
        np.testing.assert_allclose(sim.positions[:2], [[500_001, 1, 0], [500_001.9, 1, 0]], rtol=0, atol=1e-5)
        self.assertEqual(sim.column("crowd").tolist(), [0, 0, 1])
        self.assertEqual([throng.ACTIVITIES[code] for code in sim.column("activity")], ["waiting", "waiting", "moving"])
        nan = math.nan
        for name, values in {
            "mass": [7, 7, 80],
            "body_force": [100, 100, 0],
            "free_speed": [nan, nan, 1.25],
            "heading": [[nan, nan, 0], [nan, nan, 0], [0, 1, 0]],
            "health": [nan] * 3,
            "level": [nan] * 3,
        }.items():
            np.testing.assert_allclose(sim.column(name), values, atol=0.01, err_msg=name)
        self.assertEqual(sim.column("radius")[0], 0.5)

    def test_measures_and_maps_agree_with_the_positions(self):
        sim = self.start(ROOM)
        sim.run(until=20)
        beyond = 120 - np.count_nonzero(sim.positions[:, 0] < 8)
        self.assertGreater(beyond, 15)
        self.assertEqual((sim.measure("door")["time"][-1], sim.measure("door")["count"][-1]), (20, beyond))
        self.assertEqual(sim.arrivals("out")["count"][-1], 120 - len(sim.ids))
        self.assertEqual(list(sim.measure("queue")), ["time", "density", "speed"])

        # Far from the origin and off the middle, so that a turned or shifted map would show.
        crowd = {"count": 200, "spawn": {"box": [[1030, -95], [1040, -85]]}, "walk": {}}
        sim = self.start({"world": {"min": [1000, -100], "max": [1050, -60]}, "crowds": [crowd]})
        sim.run(until=1)
        density = sim.map("density")
        self.assertAlmostEqual(density.values.sum() * density.cell**2, 200, delta=4)
        rows, columns = np.indices(density.values.shape)
        centre = [np.average(index + 0.5, weights=density) * density.cell for index in (columns, rows)]
        np.testing.assert_allclose(np.add(centre, density.origin), sim.positions[:, :2].mean(axis=0), atol=0.05)

    def test_a_copy_and_a_pickle_go_on_alike(self):
        sim = self.start(ROOM)
        sim.step(37)
        twins = [sim, copy.deepcopy(sim), pickle.loads(pickle.dumps(sim))]
        self.assertEqual({result["hash"] for result in throng.run_all(twins)}, {self.command_line("room.json")["hash"]})

    def test_many_step_together_as_each_would_alone(self):
        together = [self.start(ROOM, seed=seed) for seed in range(5)]
        self.assertEqual(throng.step_all(together, 120), [120] * 5)
        for seed, sim in enumerate(together):
            alone = self.start(ROOM, seed=seed)
            alone.step(120)
            self.assertEqual(sim.hash, alone.hash)
        self.assertRaisesRegex(throng.InputError, "twice", throng.step_all, together * 2)

    def test_an_array_is_a_copy_that_outlives_its_simulation(self):
        sim = self.start(ROOM)
        positions, held = sim.positions, sim.device_column("position")
        before = positions.copy()
        sim.step(50)
        self.assertFalse(np.array_equal(sim.positions, before))
        del sim
        self.start(ROOM, seed=9).step(5)
        np.testing.assert_array_equal(positions, before)
        self.assertEqual(held.shape, (120, 3))
        if self.backend == "cpu":
            np.testing.assert_array_equal(np.from_dlpack(held), before)
        with self.assertRaises(ValueError):
            positions[0] = 0

    def test_a_scene_without_particles_has_empty_columns(self):
        sim = self.start({"world": {"min": [0, 0, 0], "max": [1, 1, 1]}})
        self.assertEqual((sim.positions.shape, sim.ids.shape, len(sim.table()["crowd"])), ((0, 3), (0,), 0))
        sim.steer(None)
        ElementTree.fromstring(sim._repr_svg_())

    def test_an_error_is_the_command_lines_and_changes_nothing(self):
        sim = self.start(self.folder / "room.json")
        sim.step(12)
        with self.assertRaises(throng.InputError) as raised:
            sim.set("crowds.a.mass", -1)
        printed = self.throng("run", self.folder / "room.json", "--set=crowds.a.mass=-1", status=2).stderr
        self.assertEqual(str(raised.exception), printed.strip())
        for cause, call in [
            ("cannot change during a run", lambda: sim.set("seed", 4)),
            ("world.drag: expected a finite number", lambda: sim.set("world.drag", math.nan)),
            ("cannot hold a set", lambda: sim.set("crowds.a.walk.goal", {"out"})),
            ('did you mean "position"', lambda: sim.column("positions")),
            ("needs a beacon", lambda: sim.map("coverage")),
            ("the scene has door, queue", lambda: sim.measure("gate")),
            ("steps", lambda: sim.step(-1)),
            ("neither a file nor a shipped scene", lambda: self.start("nowhere")),
            ("not a Throng snapshot", lambda: throng.Simulation.resume(self.folder / "room.json")),
        ]:
            self.assertRaisesRegex(throng.InputError, re.escape(cause), call)
        self.assertRaisesRegex(throng.Error, "missing", sim.save, self.folder / "missing/a.snapshot")
        self.assertEqual(sim.run()["hash"], self.command_line("room.json")["hash"])

    def test_what_the_command_would_warn_of_is_a_warning(self):
        with self.assertWarnsRegex(throng.SceneWarning, "cannot reach"):
            self.start(ROOM, set={"world.walls": [[[9, 3], [9, 5]]]})
        sim = self.start(ROOM)
        sim.run()
        with self.assertWarnsRegex(throng.SceneWarning, "has ended"):
            self.assertEqual(sim.step(), 0)

    def test_ctrl_c_stops_a_long_call_while_other_threads_run_and_the_run_goes_on(self):
        crowd = {"count": 300, "spawn": {"velocity": [1, 0.3]}}
        scene = {"duration": 1e9, "world": {"min": [0, 0], "max": [20, 20], "restitution": 1}, "crowds": [crowd]}
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        for call in (throng.Simulation.run, lambda sim: throng.run_all([sim])):
            sim = self.start(scene)
            started = time.monotonic()
            threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()  # it needs the GIL
            self.assertRaises(KeyboardInterrupt, call, sim)
            self.assertLess(time.monotonic() - started, 5)
            sim.step(10)
            alone = self.start(scene)
            alone.step(sim.steps)
            self.assertEqual(sim.hash, alone.hash)

    def test_threads_that_share_a_simulation_take_turns(self):
        sim = self.start(ROOM)

        def work():
            for _ in range(40):
                sim.step(3)
                sim.column("density")

        threads = [threading.Thread(target=work) for _ in range(3)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        self.assertEqual(sim.hash, self.command_line("room.json", "--steps", 360)["hash"])

    def test_the_picture_has_a_disc_where_each_particle_is_with_north_up(self):
        crowd = {"name": "<b>", "color": "#102030", "radius": 0.5, "spawn": {"points": [[101, 51], [109, 54]]}}
        sim = self.start({"world": {"min": [100, 50], "max": [110, 55]}, "crowds": [crowd]})
        (group,) = ElementTree.fromstring(sim._repr_svg_()).findall("{*}g")
        self.assertEqual(group.get("fill"), "#102030")
        (x0, y0, radius), (x1, y1, _) = ([float(disc.get(key)) for key in ("cx", "cy", "r")] for disc in group)
        np.testing.assert_allclose([(x1 - x0) / radius, (y0 - y1) / radius], [16, 6])

    def test_a_study_gives_the_runs_that_python_does(self):
        variants = [{"name": "=slow", "set": {"crowds.a.walk.speed": 0.7}}, {"name": "2", "set": {}}]
        study = {"scenario": ROOM, "variants": variants, "seeds": np.arange(1, 4)}
        found = throng.run_study(study, self.folder / "out", set={"crowds.a.count": 30}, backend=self.backend)
        self.assertEqual(found.summary["verdicts"][0]["better"], "2")
        self.assertEqual(found.table["variant"].tolist(), ["=slow"] * 3 + ["2"] * 3)
        alone = self.start(ROOM, seed=3, set={"crowds.a.count": 30}).run()
        self.assertEqual(found.table["hash"][-1], alone["hash"])
        self.assertAlmostEqual(found.table["egress_time"][-1], alone["egress_time"])
        self.assertTrue(found.table["sound"].all() and found.report.is_file())
        with self.assertRaisesRegex(throng.InputError, "crowds.a.mass"):
            throng.run_study(study, self.folder / "bad", set={"crowds.a.mass": -1})


class RunningOnTheGpu(OnTheGpu, Running):
    pass


class WithOtherPackages(PackageTest):
    def test_shapely_geometries_are_a_plan_and_shapes(self):
        import shapely

        floor = shapely.from_wkt(ROOM["world"]["plan"]["wkt"])
        drawn = ROOM | {
            "world": {"plan": floor, "obstacles": [shapely.box(3, 3, 4, 5)]},
            "zones": {"out": shapely.box(11, 3.4, 12, 4.6)},
            "measures": {"door": shapely.LineString([(8, 3.4), (8, 4.6)])},
        }
        sim = self.start(drawn, set={"crowds.a.spawn": shapely.box(0, 0, 8, 8), "crowds.a.count": 40})
        self.assertLess(sim.walkable_area().symmetric_difference(floor - shapely.box(3, 3, 4, 5)).area, 1e-9)
        self.assertEqual(sim.run()["measures"]["door"]["count"], 40)
        with self.assertRaisesRegex(throng.InputError, "zones.ring: .*Polygon with holes"):
            sim.set("zones.ring", shapely.box(0, 0, 3, 3) - shapely.box(1, 1, 2, 2))

    def test_pedpy_finds_the_flow_that_the_line_has_measured(self):
        import pedpy

        sim = self.start(ROOM)
        recording = sim.record(fps=24)
        flow = sim.run()["measures"]["door"]["flow"]
        paths = recording.to_pedpy()
        self.assertEqual(paths.frame_rate, 25)
        _, crossings = pedpy.compute_n_t(traj_data=paths, measurement_line=pedpy.MeasurementLine([(8, 3.4), (8, 4.6)]))
        times = np.sort(crossings["frame"]) / 25
        self.assertEqual(len(times), 120)
        self.assertAlmostEqual(96 / (times[107] - times[11]), flow, delta=0.02 * flow)
        self.assertEqual(recording.to_pandas().groupby("frame")["time"].first().iloc[50], 2)

    def test_a_forked_child_can_use_threads_after_its_parent_has(self):
        printed = self.script(
            "-c",
            """import multiprocessing, throng
def work(_):
    sim = throng.Simulation("bench/walk-80k", set={"crowds.0.count": 20000}, backend="cpu", threads=2)
    sim.step(5)
    return sim.hash
first = work(0)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.map_async(work, [0]).get(60) == [first])""",
        )
        self.assertEqual(printed, "True\n")

    def test_a_long_call_shows_its_progress(self):
        printed = self.script(
            "-c",
            """import sys, throng.progress
sys.stderr, throng.progress.PATIENCE = sys.stdout, 0
throng.Simulation("bench/walk-80k", backend="cpu", progress=True).step(60)""",
        )
        self.assertRegex(printed, r"Simulating: \d+ %")

    def test_the_package_is_also_the_command(self):
        printed = self.script("-m", "throng", "run", "room.json", "--steps", 40, "--json", "--backend", "cpu")
        self.assertEqual(json.loads(printed)["hash"], self.command_line("room.json", "--steps", 40)["hash"])

    def test_the_stubs_are_those_of_the_module(self):
        stubs = (ROOT / "python/throng/_core.pyi").read_text()
        owners = [throng._core, throng._core.Scene, throng._core.Column, throng._core.Run]
        names = {name for owner in owners for name in vars(owner) if not name.startswith("_")}
        self.assertEqual(names, set(re.findall(r"(?:def|class) (\w+)", stubs)))

    @needs_shared
    def test_the_script_that_others_rely_on_runs(self):
        self.assertTrue(40 < float(self.script(SHARED / "contract/script.py")) < 120)

    def test_the_manuals_scripts_run(self):
        blocks = re.findall(r"^```python\n(.*?)^```$", (ROOT / "docs/python.md").read_text(), re.S | re.M)
        self.script("-c", "\n".join(block for block in blocks if "torch" not in block))


class Examples(PackageTest):
    def rows(self, name, *options):
        printed = self.script(ROOT / "python/examples" / name, *options)
        return [[float(number) for number in re.findall(r"\d+\.?\d*", line)] for line in printed.splitlines()]

    @slow
    def test_a_fit_to_three_necks_brings_the_others_nearer(self):
        held_out = np.array(self.rows("fit_necks.py", "--rounds", 4, "--seeds", 1)[-3:])
        before, after = (abs(held_out[:, column] / held_out[:, 1] - 1).mean() for column in (2, 3))
        self.assertLess(after, before / 2)
        self.assertGreater((self.folder / "necks.png").stat().st_size, 50_000)

    def test_a_steward_keeps_the_density_down(self):
        (free_peak, _, free_closings), (peak, egress, closings) = self.rows("control_gate.py")
        self.assertTrue(free_closings == 0 < closings)
        self.assertTrue(peak < 1.8 and free_peak > 2.5)
        self.assertGreater(egress, 300 / 1.33)  # IMO's limit for a door of 1 m

    def test_each_model_passes_more_through_a_wider_door(self):
        flows = np.array(self.rows("compare_models.py", "--seeds", 1)[1:])[:, 1].reshape(3, 3)
        self.assertTrue((np.diff(flows) > 0).all(), flows)
        self.assertLess(flows[0, 0], 1.33)
