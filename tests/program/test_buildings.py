"""A building in the outputs, in a study, in Python and in the window."""

import csv
import html
import json
import math
import os
import shutil
import unittest

import models
import numpy as np
from driver import Window
from package import OnTheGpu, PackageTest, throng
from PIL import Image
from support import SHARED, ProgramTest, needs_shared

# A straight stair beside two rooms of 8 × 6 m.
HOUSE = {
    "duration": 200,
    "levels": {
        "down": {"elevation": 0, "plan": {"wkt": "POLYGON ((13 0, 21 0, 21 6, 13 6, 13 0))"}},
        "<up>": {"elevation": 3, "plan": {"wkt": "POLYGON ((0 0, 8 0, 8 6, 0 6, 0 0))"}},
    },
    "links": {
        "stair": {
            "from": {"level": "<up>", "line": [[8, 2], [8, 4]]},
            "to": {"level": "down", "line": [[13, 2], [13, 4]]},
        }
    },
    "zones": {"out": {"box": [[20, 0], [21, 6]]}},
    "crowds": [{"name": "a", "count": 40, "spawn": {"level": "<up>"}, "walk": {"goal": "out"}}],
}


def floor_at(x):
    return np.interp(x, [8, 13], [3, 0])


class Outputs(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("house.json", HOUSE)

    def table(self, name):
        return list(csv.DictReader((self.folder / name).read_text().splitlines()))

    @needs_shared
    def test_the_scenario_that_others_rely_on_runs(self):
        result = self.result("run", SHARED / "contract/storeys.json")
        self.assertEqual(result["measures"]["flight"]["count"], 100)
        self.assertAlmostEqual(result["links"]["lower"]["flow"], 0.9, delta=0.1)
        self.assertLess(result["levels"]["first"]["cleared"], result["levels"]["ground"]["cleared"])

    def test_z_is_the_height_of_the_feet(self):
        self.throng("run", "house.json", "--duration", 15, "--state", "state.csv", "--trajectories", "paths.csv")
        for name in ("state.csv", "paths.csv"):
            x, z = np.array([[float(row["x"]), float(row["z"])] for row in self.table(name)]).T
            self.assertTrue(((z > 0.5) & (z < 2.5)).any())
            np.testing.assert_allclose(z, floor_at(x), atol=0.01)
        self.assertIn("one floor", self.throng("run", "house.json", "--trajectories", "a.sqlite", status=2).stderr)

    def test_a_study_varies_a_stairs_width_and_reports_each_level(self):
        narrow = {"links.stair.from.line": [[8, 2], [8, 3]], "links.stair.to.line": [[13, 2], [13, 3]]}
        self.write(
            "study.json",
            {"scenario": "house.json", "variants": [{"name": "wide"}, {"name": "narrow", "set": narrow}], "seeds": 2},
        )
        self.throng("sweep", "study.json", "--out", "study")
        flows = {row["variant"]: float(row["links.stair.flow"]) for row in self.table("study/results.csv")}
        self.assertAlmostEqual(flows["wide"] / flows["narrow"], 2, delta=0.35)
        self.throng("run", "house.json", "--report", "run.html")
        for name in ("study/report.html", "run.html"):
            report = (self.folder / name).read_text()
            self.assertIn("<up>", html.unescape(report))
            self.assertNotIn("<up>", report)

    def test_brighter_is_higher_and_the_images_top_is_north(self):
        Image.linear_gradient("L").save(self.folder / "hill.png")
        terrain = {"file": "hill.png", "scale": 0.1, "height": 5.1}
        world = {"min": [2, 2], "max": [23, 23], "terrain": terrain}
        self.throng(
            "run",
            self.write("hill.json", {"world": world, "crowds": [{"count": 50}]}),
            "--steps",
            1,
            "--state",
            "s.csv",
        )
        for row in self.table("s.csv"):
            self.assertAlmostEqual(float(row["z"]), 0.2 * (25.55 - float(row["y"])), delta=0.02)


class FromPython(PackageTest):
    def test_people_are_read_added_and_moved_by_their_height(self):
        sim = self.start(HOUSE)
        sim.run(until=12)
        np.testing.assert_allclose(sim.positions[:, 2], floor_at(sim.positions[:, 0]), atol=0.01)
        added = sim.add("a", [[1, 1, 3], [10.5, 3, 1.5]])
        sim.set_positions(added[:1], [[15, 1, 0]])
        np.testing.assert_allclose(sim.positions[-2:], [[15, 1, 0], [10.5, 3, 1.5]], atol=1e-3)
        with self.assertRaises(throng.InputError):
            sim.add("a", [[1, 1, 0]])
        self.assertEqual(sim.run()["crowds"]["a"]["exited"], 42)
        self.assertAlmostEqual(sim.walkable_area("<up>").area, 48, delta=0.05)
        peaks = sim.map("peak_density", "<up>")
        self.assertGreater(np.nanmax(peaks), 1)
        self.assertLess(peaks.extent[1], 13)
        self.assertIn("&lt;up&gt;", sim._repr_svg_())


class FromPythonOnTheGpu(OnTheGpu, FromPython):
    pass


@unittest.skipUnless(os.environ.get("DISPLAY") and shutil.which("xdotool"), "no display, or no xdotool")
class InTheWindow(ProgramTest):
    def open(self, *arguments):
        window = Window(self.folder, *arguments, "--paused")
        self.addCleanup(window.close)
        return window

    def test_a_level_is_added_and_a_stair_is_drawn_to_it(self):
        scene = {
            "world": {"min": [0, 0], "max": [20, 10]},
            "zones": {"out": {"box": [[0, 0], [1, 10]]}},
            "crowds": [{"name": "a", "count": 10, "spawn": {"box": [[15, 0], [20, 10]]}, "walk": {"goal": "out"}}],
        }
        window = self.open(self.write("hall.json", scene))
        for widget in ("Places tab", "Add a level", "One storey", "tool Spawn"):
            window.click(widget)
            window.settle()
        window.drag(window.at(15, 1), window.at(19, 9))
        window.click("tool Stair")
        for x in (12, 6):
            window.settle()
            window.drag(window.at(x, 4), window.at(x, 6))
        window.settle()
        window.screenshot("stair")
        window.click("Whole")
        window.slide("speed", 150)
        window.click("play")
        run = window.wait(lambda state: state["run"]["status"] == "emptied")["run"]
        self.assertEqual(run["links"]["stair"]["count"], 10)
        self.assertAlmostEqual(math.dist(*window.state["scenario"]["links"]["stair"]["from"]["line"]), 2, delta=0.21)

    def test_a_dropped_model_is_previewed_and_imported(self):
        models.write_ifc(self.folder / "house.ifc")
        window = self.open("room.json")
        window.drop(self.folder / "house.ifc")
        window.where("import ready")
        window.click("import People")
        window.enter("12")
        window.click("layer IfcStair")
        window.click("role skip")
        window.where("import ready")
        window.screenshot("import")
        window.click("Import")
        state = window.wait(lambda state: state["title"] == "house – Throng")
        self.assertEqual(state["scenario"], json.loads((self.folder / "house.json").read_text()))
        self.assertEqual((state["scenario"]["crowds"][0]["count"], state["scenario"]["links"]), (12, {}))
