"""An artist directs a battle with the mouse alone, and the saved takes give the runs that the window showed."""

import json
import os
import shutil
import unittest

from driver import Window
from support import ProgramTest


@unittest.skipUnless(os.environ.get("DISPLAY") and shutil.which("xdotool"), "no display, or no xdotool")
class Directing(ProgramTest):
    def open(self, *arguments):
        window = Window(self.folder, *arguments, "--paused", size="1600x900")
        self.addCleanup(window.close)
        return window

    @staticmethod
    def go_to(window, seconds):
        state = window.state
        left = window.where("timeline start")[0]
        right, y = window.where("timeline end")
        window.drag((round(left + (right - left) * seconds / state["scenario"]["duration"]), y))
        return window.settle()

    @staticmethod
    def right_click(window, point):
        window.send("mousemove", *point)
        window.send("mousedown", 3)
        window.send("mouseup", 3)
        return window.settle()

    @staticmethod
    def draw(window, *points):
        window.send("mousemove", *window.at(*points[0]))
        window.send("mousedown", 1)
        for point in points[1:]:
            window.send("mousemove", *window.at(*point))
        window.send("mouseup", 1)
        return window.settle()

    @staticmethod
    def orders(state, unit):
        return next(crowd for crowd in state["scenario"]["crowds"] if crowd["name"] == unit).get("orders", [])

    def raise_armies(self, window):
        window.click("File menu")
        window.click("menu New battlefield")
        window.wait(lambda state: state["world"]["max"] == [240, 150])
        window.click("tool Unit")
        for arm, team, front in [
            ("Foot", "Red", [(100, 55), (130, 55)]),
            ("Archers", "Red", [(95, 35), (135, 35)]),
            ("Riders", "Red", [(190, 45), (214, 45)]),
            ("Foot", "Blue", [(130, 100), (100, 100)]),
            ("Foot", "Blue", [(160, 100), (136, 100)]),
        ]:
            window.click(arm)
            window.click(team)
            state = self.draw(window, *front)
        return state

    def test_two_takes_of_a_battle_with_a_volley_a_cavalry_charge_and_a_flank_that_breaks(self):
        window = self.open("room.json")
        state = self.raise_armies(window)
        self.assertEqual(
            list(state["run"]["units"]), ["red foot", "red archers", "red riders", "blue foot", "blue foot 2"]
        )
        self.assertAlmostEqual(state["run"]["units"]["red foot"]["facing"][1], 1)
        self.assertAlmostEqual(state["run"]["units"]["blue foot"]["facing"][1], -1)

        window.click("tool Order")
        window.drag(window.at(115, 34))
        self.assertEqual(window.state["selected"], ["red archers"])
        state = self.right_click(window, window.at(115, 103))
        self.assertEqual(self.orders(state, "red archers"), [{"at": 0, "shoot": "blue foot"}])
        state = self.draw(window, (202, 43), (207, 70), (207, 95), (198, 104), (188, 104))
        for point, expected in zip(self.orders(state, "red riders")[0]["march"][-1], (188, 104), strict=True):
            self.assertAlmostEqual(point, expected, delta=0.5)
        window.screenshot("directing-path")

        self.go_to(window, 2)
        window.screenshot("directing-volley")
        self.go_to(window, 20)
        window.click("cue crowds.red archers.orders.0")
        window.click("crowds.red archers.orders.0.volleys")
        window.enter("3")
        window.settle()
        window.screenshot("directing-editor")
        window.click("Done")
        state = self.draw(window, (115, 52), (115, 103))
        self.assertEqual(self.orders(state, "red foot")[0]["charge"], "blue foot")
        state = self.go_to(window, 32)
        window.drag(window.at(*state["run"]["crowds"]["red riders"]["centroid"][:2]))
        window.click("Charge")
        window.drag(window.at(148, 103))
        self.assertEqual(self.orders(window.settle(), "red riders")[1]["charge"], "blue foot 2")
        state = self.go_to(window, 37)
        window.drag(window.at(140, 103))
        window.click("Rout")
        breaks_at = self.orders(window.settle(), "blue foot 2")[0]["at"]
        first = self.go_to(window, 38)["run"]
        window.screenshot("directing-first")
        self.assertEqual(first["crowds"]["blue foot 2"]["fleeing"], first["crowds"]["blue foot 2"]["alive"])
        self.assertGreater(first["units"]["red archers"]["hits"], 20)

        window.key("t")
        window.click("takes")
        window.click("take name")
        window.enter("later")
        x, y = window.where("cue crowds.blue foot 2.orders.0")
        two_seconds = (window.where("timeline end")[0] - window.where("timeline start")[0]) * 2 / 90
        window.drag((x, y), (round(x + two_seconds), y))
        state = window.settle()
        window.screenshot("directing-later")
        self.assertEqual(state["takes"], ["Take 1", "later"])
        self.assertAlmostEqual(self.orders(state, "blue foot 2")[0]["at"], breaks_at + 2)
        self.assertEqual(state["run"]["time"], first["time"])
        self.assertEqual(state["run"]["units"]["blue foot 2"]["orders_given"], [None])
        later = state["run"]

        window.key("Escape")
        window.click("takes")
        window.click("take Take 1")
        self.assertEqual(window.settle()["run"], first)
        window.key("ctrl+s")
        window.enter("war")
        window.wait(lambda state: any("war-later.json" in notice for notice in state["notices"]))
        for name, shown in [("war.json", first), ("war-later.json", later)]:
            ran = self.result("run", name, "--duration", shown["time"])
            self.assertEqual((ran["crowds"], ran["units"]), (shown["crowds"], shown["units"]))

    def test_events_and_camera_keys_are_cues_too(self):
        scene = {
            "duration": 20,
            "world": {"min": [0, 0], "max": [30, 20]},
            "crowds": [{"name": "a", "count": 30, "spawn": {"velocity": [1, 0]}}],
            "events": [{"at": 4, "set": "world.drag", "to": 5}, {"at": 12, "set": "crowds.a.count", "to": 40}],
            "view": {"keys": [{"at": 2, "zoom": 1}]},
        }
        window = self.open(self.write("a.json", scene))
        self.go_to(window, 15)
        second = (window.where("timeline end")[0] - window.where("timeline start")[0]) / 20
        window.slide("cue events.0", round(3 * second))
        state = window.settle()
        self.assertEqual([event["at"] for event in state["scenario"]["events"]], [7, 12])
        self.assertAlmostEqual(state["run"]["time"], 15, delta=0.05)
        self.assertEqual(state["run"]["crowds"]["a"]["alive"], 40)
        window.click("cue events.1")
        window.key("Delete")
        self.assertEqual(window.settle()["run"]["crowds"]["a"]["alive"], 30)
        window.key("ctrl+z")
        self.assertEqual(window.settle()["run"]["crowds"]["a"]["alive"], 40)
        window.slide("cue view.keys.0", round(second))
        window.key("ctrl+s")
        window.wait(lambda state: any("Saved" in notice for notice in state["notices"]))
        self.assertEqual(json.loads((self.folder / "a.json").read_text())["view"]["keys"][0]["at"], 3)
