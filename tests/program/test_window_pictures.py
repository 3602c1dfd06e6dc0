"""The lit view and its cameras, worked with real clicks in the window."""

import json
import os
import shutil
import sys
import unittest

import numpy as np
from driver import Window
from figures import rigged
from PIL import Image
from pxr import Usd, UsdGeom
from support import ProgramTest

MEETING = {
    "duration": 2,
    "world": {"min": [0, 0], "max": [12, 8]},
    "crowds": [
        {"name": name, "color": color, "spawn": {"points": [[x, 4]]}, "walk": {"speed": 1, "goal": {"direction": way}}}
        for name, color, x, way in [("red", "#ff0000", 3, [1, 0]), ("green", "#00ff00", 9, [-1, 0])]
    ],
    "view": {"pitch": 90},
}


def scene_in(window, name=""):
    """The middle of the picture, clear of the panels."""
    window.settle()
    x, y = window.where("scene")
    return np.asarray(window.screenshot(name).crop((x - 250, y - 200, x + 250, y + 200)), dtype=int)


def excess_of(picture, channel):
    return picture[..., channel] > np.delete(picture, channel, 2).max(2) + 60


@unittest.skipUnless(os.environ.get("DISPLAY") and shutil.which("xdotool"), "no display, or no xdotool")
class WindowPictures(ProgramTest):
    def open(self, scene=MEETING, *arguments):
        window = Window(self.folder, self.write("a.json", scene), "--paused", *arguments, THRONG_PYTHON=sys.executable)
        self.addCleanup(window.close)
        return window

    def saved_view(self, window):
        window.key("ctrl+s")
        window.wait(lambda state: any("Saved" in notice for notice in state["notices"]))
        return json.loads((self.folder / "a.json").read_text())["view"]

    def test_the_plain_view_is_one_key_away_and_changes_no_hash(self):
        window = self.open()
        lit = scene_in(window)
        window.key("v")
        self.assertEqual(window.settle()["style"], "plain")
        self.assertLess(np.median(scene_in(window)), np.median(lit) / 2)
        window.key("v")
        window.click("play")
        state = window.wait(lambda state: state["run"]["time"] >= 2 and state["hash"] and not state["playing"])
        self.assertEqual((state["style"], state["hash"]), ("lit", self.result("run", "a.json")["hash"]))

    def test_the_camera_sees_through_the_eyes_of_someone_who_is_clicked(self):
        window = self.open()
        window.drag(window.at(3, 4))
        window.click("Their eyes")
        window.click("play")
        window.wait(lambda state: state["run"]["time"] >= 2)
        window.click("Close")
        picture = scene_in(window, "their-eyes")
        _, columns = np.nonzero(excess_of(picture, 1))
        self.assertAlmostEqual(columns.mean(), 250, delta=25)
        self.assertFalse(excess_of(picture, 0).any())

    def test_a_camera_that_is_told_to_stand_keeps_its_picture_and_saves_its_place(self):
        window = self.open(MEETING | {"view": {"pitch": 30, "yaw": 40}})
        before = scene_in(window)
        window.click("View tab")
        window.click("stand")
        self.assertLess(np.abs(scene_in(window, "stand") - before).mean(), 2)
        view = self.saved_view(window)
        away = np.subtract(view["eye"], [*view["target"], 0][:3])
        self.assertAlmostEqual(np.degrees(np.arcsin(away[2] / np.linalg.norm(away))), 30, delta=0.5)

    def test_a_dropped_model_is_scenery_and_a_broken_one_leaves_the_scene(self):
        window = self.open(MEETING | {"crowds": MEETING["crowds"][1:]})
        window.drop(self.folder / self.write("broken.gltf", rigged("gone.png")))
        window.wait(lambda state: any("gone.png" in notice for notice in state["notices"]))
        self.assertNotIn("•", window.settle()["title"])
        picture = scene_in(window, "broken-model")
        self.assertEqual((excess_of(picture, 0).any(), excess_of(picture, 1).any()), (False, True))
        window.drop(self.folder / self.write("statue.gltf", rigged()))
        window.wait(lambda state: "•" in state["title"])
        self.assertTrue(excess_of(scene_in(window, "scenery"), 0).any())
        self.assertNotIn("Reload", window.state["widgets"])
        scenery = self.saved_view(window)["scenery"]
        self.assertEqual(list(scenery), ["statue"])
        self.assertEqual((scenery["statue"]["file"], scenery["statue"]["position"]), ("statue.gltf", [6, 4]))

    def test_a_stage_is_exported_for_blender(self):
        window = self.open()
        window.key("ctrl+e")
        window.click("Blender (USD)")
        window.screenshot("export-stage")
        window.click("Export")
        window.wait(lambda state: any("Wrote 51 frames" in notice for notice in state["notices"]))
        stage = Usd.Stage.Open(str(self.folder / "a.usdc"))
        places = UsdGeom.PointInstancer(stage.GetPrimAtPath("/World/Crowds")).GetPositionsAttr().Get(0)
        self.assertAlmostEqual(places[1][0] - places[0][0], 6, 4)

    def test_a_recording_with_motion_blur_is_that_of_the_command_line(self):
        window = self.open(MEETING | {"view": {"shutter": 0.2, "pitch": 40}}, "--size", "320x180", "--fps", 1)
        window.click("record")
        window.click("record path")
        window.enter("frames")
        window.click("Start recording")
        window.wait(lambda state: state["frames"] == 2 and not state["recording"])
        for folder, shutter in [("blurred", 0.2), ("sharp", 0)]:
            self.throng(
                "run", "a.json", "--frames", folder, "--size", "320x180", "--fps", 1, "--set", f"view.shutter={shutter}"
            )
        recorded, blurred, sharp = (
            np.asarray(Image.open(self.folder / folder / "frame_000001.png").convert("RGB"), dtype=int)
            for folder in ("frames", "blurred", "sharp")
        )
        self.assertLessEqual(np.abs(recorded - blurred).max(), 2)
        self.assertGreater(np.abs(recorded - sharp).max(), 40)
