import json
import os
import shutil
import unittest

from driver import Window
from PIL import Image, ImageChops
from support import ProgramTest

SKIRMISH = {
    "name": "Skirmish",
    "duration": 8,
    "world": {"min": [0, 0], "max": [60, 30]},
    "crowds": [
        {
            "name": "red",
            "count": 150,
            "color": "#ff0000",
            "spawn": {"box": [[2, 8], [12, 22]]},
            "combat": {"aggression": 0},
        },
        {"name": "blue", "count": 150, "spawn": {"box": [[48, 8], [58, 22]]}, "combat": {"aggression": 0}},
    ],
}


def red_pixels(picture):
    red, green, _ = picture.split()
    return ImageChops.subtract(red, green).point(lambda excess: excess > 90 and 255)


@unittest.skipUnless(os.environ.get("DISPLAY") and shutil.which("xdotool"), "no display, or no xdotool")
class RealWindow(ProgramTest):
    def open(self, *arguments, **options):
        window = Window(self.folder, *arguments, **options)
        self.addCleanup(window.close)
        return window

    def open_skirmish(self, *arguments, **options):
        return self.open(self.write("skirmish.json", SKIRMISH), "--paused", *arguments, **options)

    def test_the_default_scene_plays(self):
        window = self.open()
        state = window.wait(lambda state: state["run"]["time"] > 1)
        self.assertGreater(len(state["run"]["crowds"]), 2)
        self.assertEqual(state["drawing"], "CUDA-GL interop" if self.has_gpu() else "CPU")
        self.assertEqual(state["reason"] == "", self.has_gpu())
        self.assertIsNotNone(red_pixels(window.screenshot("default").crop((80, 40, 900, 700))).getbbox())

    def test_a_slider_changes_the_run_and_frames_are_recorded(self):
        window = self.open_skirmish("--size", "320x180", "--fps", 5)
        window.click("step")
        before = window.settle()["run"]["crowds"]
        window.slide("crowds.red.combat.aggression", 230)
        state = window.settle()
        self.assertEqual((state["scenario"]["crowds"][0]["combat"]["aggression"], state["run"]["steps"]), (1, 1))
        window.click("record")
        window.click("record path")
        window.enter("my frames")
        window.screenshot("record")
        window.click("Start recording")
        after = window.wait(lambda state: state["frames"] > 0 and not state["recording"])["run"]["crowds"]
        window.screenshot("slider")
        self.assertGreater(after["red"]["centroid"][0], before["red"]["centroid"][0] + 15)
        self.assertAlmostEqual(after["blue"]["centroid"][0], before["blue"]["centroid"][0], delta=0.01)
        frames = sorted((self.folder / "my frames").iterdir())
        self.assertEqual(len(frames), 8 * 5)
        with Image.open(frames[0]) as first, Image.open(frames[-1]) as last:
            self.assertEqual(last.size, (320, 180))
            self.assertGreater(red_pixels(last).getbbox()[0], red_pixels(first).getbbox()[0] + 70)

    def test_an_edited_rewound_and_branched_run_saves_as_itself(self):
        window = self.open_skirmish()
        window.click("timeline")
        window.settle()
        window.slide("crowds.red.combat.aggression", 230)
        window.click("timeline", right=-250)
        self.assertEqual(window.settle()["scenario"]["crowds"][0]["combat"]["aggression"], 0)
        window.click("crowds.red.count")
        window.enter("2e2")
        window.click("Duplicate")
        window.click("crowd blue")
        window.click("Remove")
        window.key("ctrl+z")
        window.key("space")
        state = window.wait(lambda state: state["run"]["steps"] == 400)
        self.assertEqual(
            {name: crowd["spawned"] for name, crowd in state["run"]["crowds"].items()},
            {"red": 200, "blue": 150, "red 2": 200},
        )
        window.key("ctrl+s")
        state = window.wait(lambda state: "•" not in state["title"] and state["hash"])
        self.assertEqual(self.result("run", "skirmish.json")["hash"], state["hash"])

    def test_a_room_with_two_exits_is_built_run_and_saved(self):
        window = self.open_skirmish()
        window.key("ctrl+n")
        window.wait(lambda state: "untitled" in state["title"])
        for tool, strokes in [
            ("Wall", [(300, 200, 700, 200), (300, 520, 700, 520), (300, 200, 300, 330), (300, 390, 300, 520)]),
            ("Wall", [(700, 200, 700, 330), (700, 390, 700, 520)]),
            ("Zone", [(130, 320, 190, 400), (810, 320, 870, 400)]),
        ]:
            window.click(f"tool {tool}")
            for stroke in strokes:
                window.drag(stroke[:2], stroke[2:])
        window.click("Add")
        window.click("tool Spawn")
        window.drag((330, 230), (670, 490))
        window.settle()
        window.screenshot("built")
        window.slide("speed", 150)
        window.click("play")
        run = window.wait(lambda state: state["run"]["status"] == "emptied")["run"]
        self.assertTrue(all(zone["count"] > 25 for zone in run["zones"].values()))
        window.key("ctrl+s")
        window.enter("built")
        window.wait(lambda state: "•" not in state["title"])
        self.assertEqual(len(json.loads((self.folder / "built.json").read_text())["world"]["walls"]), 6)
        self.assertEqual(self.result("run", "built.json")["egress_time"], run["egress_time"])

    def test_a_bad_file_is_reported_and_the_open_scene_stays(self):
        window = self.open_skirmish()
        window.key("ctrl+o")
        window.enter(self.write("bad.json", SKIRMISH | {"sede": 1}))
        state = window.wait(lambda state: state["notices"])
        window.screenshot("error")
        self.assertIn('sede: unknown key (did you mean "seed"?)', state["notices"][0])
        self.assertEqual(state["title"], "Skirmish – Throng")
        window.key("ctrl+o")
        window.enter("room.json")
        window.wait(lambda state: state["title"] == "room – Throng")
        for tab in ("Pairs", "World", "Places", "Plots", "View", "Time"):
            window.click(f"{tab} tab")
            window.screenshot(tab)

    def test_unsaved_work_is_asked_about(self):
        window = self.open_skirmish()
        window.slide("crowds.red.mass", 30)
        mass = window.settle()["scenario"]["crowds"][0]["mass"]
        window.key("ctrl+q")
        window.send("mousemove", *window.where("Save"))
        window.send("mousedown", 1)
        window.xdotool("mouseup", 1)
        self.assertEqual(window.process.wait(60), 0)
        self.assertEqual(json.loads((self.folder / "skirmish.json").read_text())["crowds"][0]["mass"], mass)

    def test_the_interface_fits_the_smallest_screen_and_scales_once(self):
        def places(*arguments, **options):
            window = self.open_skirmish(*arguments, **options)
            found = [window.where(widget) for widget in ("tool Look", "tool Ruler", "record", "Time tab")]
            window.screenshot("scaled")
            window.close()
            self.assertTrue(all(x < window.size[0] - 10 and y < window.size[1] - 10 for x, y in found))
            return found[1][1] - found[0][1]

        self.assertAlmostEqual(places("--ui-scale", 2, size="1920x1080") / places(), 2, delta=0.05)

    @unittest.skipUnless(shutil.which("ffmpeg"), "no ffmpeg")
    def test_a_video_keeps_its_time_while_the_window_is_hidden(self):
        window = self.open_skirmish("--video", "a.mkv", "--size", "320x180", "--fps", 10)
        window.xdotool("windowunmap", window.handle, "sleep", 1, "windowmap", window.handle)
        window.wait(lambda state: state["frames"] > 0 and not state["recording"])
        self.assertEqual(
            self.probe("a.mkv"), {"width": 320, "height": 180, "pix_fmt": "yuv420p", "nb_read_frames": "80"}
        )

    def test_the_fallbacks_draw_and_say_why(self):
        if not self.has_gpu():
            self.skipTest("no GPU")
        for arguments, environment, name, reason in [
            (["--no-interop"], {}, "CUDA with a host copy", "--no-interop"),
            ([], {"CUDA_VISIBLE_DEVICES": ""}, "CPU", "no NVIDIA GPU"),
        ]:
            window = self.open_skirmish(*arguments, **environment)
            window.click("step")
            self.assertEqual(window.state["drawing"], name)
            self.assertIn(reason, window.state["reason"])
            self.assertIsNotNone(red_pixels(window.screenshot().crop((80, 40, 900, 700))).getbbox())
            window.close()
