"""The window keeps the user's work, and takes a plan from its file to a film."""

import json
import os
import shutil
import signal
import unittest

from driver import Window
from PIL import Image
from support import ROOM, ProgramTest

SMALL = {"size": "1100x700"}
# A hall far from the origin, with a slanted barrier.
HALL = """POLYGON ((5000 300, 5030 300, 5030 320, 5000 320, 5000 300),
                   (5020 306, 5021 306, 5025 314, 5024 314, 5020 306))"""


@unittest.skipUnless(os.environ.get("DISPLAY") and shutil.which("xdotool"), "no display, or no xdotool")
class Work(ProgramTest):
    def open(self, *arguments, **options):
        window = Window(self.folder, *arguments, **SMALL | options)
        self.addCleanup(window.close)
        return window

    def open_edited(self, **options):
        """The room, with a mass of 70 kg from its second step on."""
        window = self.open("room.json", "--paused", **options)
        window.click("step")
        window.click("crowds.a.mass")
        window.enter("70")
        window.settle()
        return window

    def test_the_search_shows_any_row_of_any_tab(self):
        """Each key has one of these letters, so together they show all rows, the unset ones too."""
        window = self.open("room.json", "--paused")
        for tab, row in (
            ("Crowds", "crowds.a.figure.file"),
            ("World", "world.plan.file"),
            ("View", "view.ground.file"),
        ):
            window.click(f"{tab} tab")
            window.click("filter")
            window.wait(lambda state: state["typing"])
            for letter in "aeiouy":
                window.send("type", letter)
                window.key("BackSpace")
            window.send("type", "file")
            window.wait(lambda state, row=row: row in state["widgets"], 20)
            window.key("ctrl+a")
            window.key("BackSpace")
            self.assertIsNone(window.process.poll())

    def test_a_box_is_added_falls_and_is_saved(self):
        yard = {"version": 1, "duration": 3, "world": {"min": [0, 0, 0], "max": [4, 4, 3], "gravity": [0, 0, -9.81]}}
        window = self.open(self.write("yard.json", yard), "--paused")
        for widget in ("Things tab", "Add a box", "play"):
            window.click(widget)
        box = window.wait(lambda state: state["run"]["time"] == 3)["run"]["meshes"]["box"]["rigid"]
        window.key("ctrl+s")
        window.wait(lambda state: "•" not in state["title"])
        side = json.loads((self.folder / "yard.json").read_text())["meshes"][0]["size"][0]
        self.assertAlmostEqual(box["mass"], 500 * side**3, places=2)
        self.assertAlmostEqual(box["centre"][2], side / 2, places=3)
        self.assertEqual(self.result("run", "yard.json")["meshes"]["box"]["rigid"], box)

    def test_adding_an_event_leaves_live_edits_at_their_times(self):
        window = self.open_edited()
        for widget in ("World tab", "World section", "Add an event"):
            window.click(widget)
        self.assertEqual(window.settle()["scenario"]["crowds"][0]["mass"], 70)
        window.key("ctrl+s")
        window.wait(lambda state: "Saved" in str(state["notices"]))
        saved = json.loads((self.folder / "room.json").read_text())
        self.assertNotIn("mass", saved["crowds"][0])
        self.assertEqual(saved["events"], [{"at": 0.02, "set": "crowds.a.mass", "to": 70}] * 2)

    def test_the_gallery_and_the_menu_ask_about_unsaved_edits_and_esc_closes_what_is_open(self):
        window = self.open_edited()
        for openers, inside in [
            (["File menu"], "menu New"),
            (["crowds.a.walk.goal.zones"], "choice out"),
            (["File menu", "menu New"], "Discard"),
        ]:
            for widget in openers:
                window.click(widget)
            window.send("mousemove", 5, 300)
            self.assertIn(inside, window.state["widgets"])
            window.key("Escape")
            self.assertNotIn(inside, window.state["widgets"])
        self.assertEqual(window.state["title"], "• room – Throng")
        window.key("g")
        window.click("scene alarm")
        window.click("Discard")
        window.wait(lambda state: "room" not in state["title"])

    def test_a_hang_up_completes_the_recording_and_keeps_the_work_at_home(self):
        home = self.folder / "home"
        window = self.open_edited(XDG_STATE_HOME="", HOME=str(home))
        window.click("record")
        window.click("360p")
        window.click("record path")
        window.enter("take")
        window.click("Start recording")
        window.wait(lambda state: state["frames"] > 2)
        window.process.send_signal(signal.SIGHUP)
        self.assertEqual(window.process.wait(30), 1)
        (copy,) = self.folder.rglob("*.unsaved")
        self.assertEqual(copy.parent, home / ".local/state/throng")
        self.assertIn('"to": 70', json.loads(copy.read_text())["text"])
        self.assertFalse((self.folder / "throng").exists())
        names = sorted(file.name for file in (self.folder / "take").iterdir())
        self.assertEqual(names, [f"frame_{number:06}.png" for number in range(len(names))])

    def test_ctrl_c_ends_the_window_in_a_long_step(self):
        field = {"substeps": 100_000, "world": {"min": [0, 0], "max": [150, 150]}, "crowds": [{"count": 20_000}]}
        window = self.open(self.write("a.json", field), "--paused", "--threads", 1, size="640x480")
        window.key("space")
        window.process.send_signal(signal.SIGINT)
        self.assertEqual(window.process.wait(15), 1)

    def test_a_resumed_window_goes_on_with_its_files_and_a_second_take_gets_its_own(self):
        film = ["--frames", "take", "--size", "160x90", "--fps", 2]
        points = ["--points", "room-points/room.pvd"]
        self.throng("run", "room.json", "--duration", 2, "--points", "whole/room.pvd")
        self.throng("run", "room.json", "--duration", 1, "--save", "a.snapshot", *film)
        self.throng("run", "room.json", "--duration", 1, *points)
        first = {file: file.read_bytes() for file in (self.folder / "take").iterdir()}
        window = self.open("a.snapshot", "--duration", 2, *film)
        window.wait(lambda state: state["frames"] == 2 and not state["recording"])
        window.click("record")
        window.click("from the start")
        window.click("Start recording")
        window.wait(lambda state: "take-2" in str(state["notices"]))
        self.assertEqual([len(list((self.folder / take).iterdir())) for take in ("take", "take-2")], [4, 2])
        self.assertEqual({file: file.read_bytes() for file in first}, first)
        window.key("ctrl+e")
        window.click("Export")
        window.wait(lambda state: "Wrote 25 frames" in str(state["notices"]))
        for file in (self.folder / "whole").iterdir():
            self.assertEqual((self.folder / "room-points" / file.name).read_bytes(), file.read_bytes(), file.name)

    def test_every_kind_of_place_is_renamed_and_the_saved_run_is_the_same(self):
        events = [{"at": 1, "set": "doors.d.flow_limit", "to": 1}, {"at": 1, "set": "beacons.b.on", "to": False}]
        things = {"doors": {"d": {"line": [[9, 3.4], [9, 4.6]]}}, "beacons": {"b": {"position": [4, 4]}}}
        self.write("a.json", ROOM | things | {"events": events, "duration": 8})
        before = self.result("run", "a.json")
        window = self.open("a.json", "--paused", size="1100x900")
        for tab, item, name in [("Places", "measures.door", "neck"), ("Places", "doors.d", "St. Ann")] + [
            ("Things", "beacons.b", "siren")
        ]:
            for widget in (f"{tab} tab", item, f"{item}.name"):
                window.click(widget)
            window.enter(name)
            window.settle()
        window.key("ctrl+s")
        window.wait(lambda state: "•" not in state["title"])
        saved = json.loads((self.folder / "a.json").read_text())
        self.assertEqual([event["set"] for event in saved["events"]], ["doors.St. Ann.flow_limit", "beacons.siren.on"])
        after = self.result("run", "a.json")
        self.assertEqual(after["hash"], before["hash"])
        self.assertEqual(list(after["measures"].values()), list(before["measures"].values()))
        self.assertEqual(list(after["measures"]), ["neck", "queue"])

    def test_a_plan_starts_a_scene_and_people_leave_by_a_slanted_exit(self):
        (self.folder / "plans").mkdir()
        (self.folder / "plans/room.wkt").write_text(HALL)
        (self.folder / "plans/room.json").write_text("mine")
        window = self.open("plans/room.wkt")
        state = window.settle()
        self.assertEqual((state["run"]["steps"], state["world"]), (0, {"min": [4999, 299], "max": [5031, 321]}))
        for x, y in (state["widgets"][f"world {end}"] for end in ("min", "max")):
            self.assertTrue(75 < x < 668 and 22 < y < 640)
        window.click("tool Exit")
        window.drag(window.at(5017, 299.5), window.at(5028, 320.5))
        window.settle()
        window.click("Add")
        window.click("tool Exit")
        window.drag(window.at(5001, 300), window.at(5001, 320))
        self.assertEqual(window.settle()["scenario"]["crowds"][0]["walk"]["goal"], {"zones": ["exit", "exit 2"]})
        self.assertAlmostEqual(window.where("label exit 2")[0], window.at(5001, 300)[0] + 10, delta=10)
        window.screenshot("exits")
        window.key("ctrl+s")
        window.key("Return")
        window.wait(lambda state: "•" not in state["title"])
        self.assertEqual((self.folder / "plans/room.json").read_text(), "mine")
        result = self.result("run", "plans/room 2.json")
        self.assertEqual((result["status"], result["warnings"]), ("emptied", []))
        self.assertTrue(all(zone["count"] > 10 for zone in result["zones"].values()))

    def test_dropped_plans_of_other_kinds_start_scenes(self):
        window = self.open("room.json")
        square = {"type": "Polygon", "coordinates": [[[0, 0], [40, 0], [40, 30], [0, 30], [0, 0]]]}
        window.drop(self.folder / self.write("yard.json", square))
        window.wait(lambda state: state["world"]["max"] == [41, 31] and "42 m × 32 m" in str(state["notices"]))
        self.assertEqual(window.settle()["run"]["steps"], 0)
        Image.new("L", (200, 100), 255).save(self.folder / "scan.png")
        window.drop(self.folder / "scan.png")
        window.wait(lambda state: state["world"]["max"] == [11, 6] and "set the true scale" in str(state["notices"]))
