import json
import os
import shutil
import unittest

from driver import Window, desktop_scale
from PIL import Image, ImageChops, ImageStat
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
        window.slide("crowds.red.combat.aggression", 260)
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
        window.slide("crowds.red.combat.aggression", 260)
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
        self.assertEqual(window.settle()["title"], "built – Throng")
        self.assertEqual(len(json.loads((self.folder / "built.json").read_text())["world"]["walls"]), 6)
        self.assertEqual(self.result("run", "built.json")["egress_time"], run["egress_time"])

    def test_a_first_crowd_with_no_zone_gets_a_hint_that_works(self):
        window = self.open_skirmish()
        window.key("ctrl+n")
        window.wait(lambda state: "untitled" in state["title"])
        window.click("Add")
        state = window.wait(lambda state: state["notices"] and state["run"]["crowds"])
        window.screenshot("hint")
        self.assertIn("draw a Zone", state["notices"][0])
        window.click("tool Zone")
        window.drag(window.at(26, 2), window.at(29, 18))
        window.settle()
        for widget in ["crowds.crowd.walk.enabled", "crowds.crowd.walk.goal.zones", "choice zone"]:
            window.click(widget)
        window.slide("speed", 150)
        window.click("play")
        run = window.wait(lambda state: state["run"]["status"] == "emptied")["run"]
        self.assertEqual(run["zones"]["zone"]["count"], 100)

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
        for tab in ("Pairs", "World", "Places", "Things", "Plots", "View", "Time"):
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

        usual = places()
        with desktop_scale(2):
            self.assertAlmostEqual(places("--ui-scale", 1.5, size="1920x1080") / usual, 1.5, delta=0.1)
            self.assertAlmostEqual(places(size="1920x1080") / usual, 2, delta=0.05)

    @unittest.skipUnless(shutil.which("ffmpeg"), "no ffmpeg")
    def test_a_video_keeps_its_time_while_the_window_is_minimised(self):
        window = self.open_skirmish("--video", "a.mkv", "--size", "320x180", "--fps", 10)
        window.minimise()
        drawn = window.state["frame"]
        window.wait(lambda _: (self.folder / "a.mkv").exists())
        self.assertLessEqual(window.state["frame"], drawn + 1)
        window.minimise(False)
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
            ([], {"CUDA_FORCE_PTX_JIT": "1", "CUDA_DISABLE_PTX_JIT": "1"}, "CPU", "no code for the GPU"),
        ]:
            window = self.open_skirmish(*arguments, **environment)
            window.click("step")
            self.assertEqual(window.state["drawing"], name)
            self.assertIn(reason, window.state["reason"])
            self.assertIsNotNone(red_pixels(window.screenshot().crop((80, 40, 900, 700))).getbbox())
            window.close()

    def test_opengl_in_software_is_fed_through_the_host(self):
        if not self.has_gpu():
            self.skipTest("no GPU")
        window = self.open_skirmish(size="800x600", __GLX_VENDOR_LIBRARY_NAME="mesa", LIBGL_ALWAYS_SOFTWARE="1")
        state = window.wait(lambda state: state["drawing"] == "CUDA with a host copy")
        self.assertIn("in software", state["reason"])
        window.wait(lambda _: red_pixels(window.screenshot("software").crop((80, 40, 400, 500))).getbbox())

    def open_rope(self):
        rope = {"name": "rope", "from": [20, 5], "to": [20, 25], "pins": ["first", "last"], "stiffness": 300}
        rope["contact"] = False  # or those who were pushed may end up leaning on it
        scene = SKIRMISH | {"duration": 600, "strands": [rope], "zones": {"goal": {"box": [[40, 2], [44, 6]]}}}
        return self.open(self.write("rope.json", scene), "--paused")

    def test_a_push_and_a_grab_change_the_run_are_undone_and_replay(self):
        window = self.open_rope()
        before = window.state["run"]["crowds"]["red"]["centroid"]
        window.click("tool Push")
        window.send("mousemove", *window.at(1, 15))
        window.send("mousedown", 1)
        window.send("mousemove", *window.at(14, 15))
        window.wait(lambda state: state["run"]["crowds"]["red"]["centroid"][0] > before[0] + 0.1)
        window.screenshot("push")
        window.send("mouseup", 1)
        window.key("ctrl+z")
        state = window.settle()
        self.assertFalse(state["scenario"].get("colliders"))
        self.assertAlmostEqual(state["run"]["crowds"]["red"]["centroid"][0], before[0], delta=0.01)
        window.key("ctrl+shift+z")
        window.wait(lambda state: state["idle"] and state["run"]["crowds"]["red"]["centroid"][0] > before[0] + 0.1)

        window.click("tool Grab")
        window.send("mousemove", *window.at(20, 15))
        window.send("mousedown", 1)
        window.wait(lambda state: len(state["scenario"]["strands"][0]["pins"]) == 3)
        window.send("mousemove", *window.at(30, 15))
        # Ten springs of 1 m then span the diagonal of a 10 m square.
        window.wait(lambda state: abs(state["run"]["strands"]["rope"]["tension"] - 300 * (2**0.5 - 1)) < 10)
        window.screenshot("grab")
        window.send("mouseup", 1)
        window.key("space")
        run = window.settle()["run"]
        window.key("ctrl+s")
        window.wait(lambda state: "•" not in state["title"])
        again = self.result("run", "rope.json", "--steps", run["steps"])
        self.assertEqual((again["crowds"], again["strands"]), (run["crowds"], run["strands"]))

    def test_shapes_are_moved_sized_by_typing_and_removed(self):
        window = self.open_rope()
        window.click("tool Move")
        window.drag(window.where("handle zones.goal.box"), window.at(32, 24))
        window.click("size Width")
        window.enter("2,5")
        window.screenshot("sizes")
        self.assertEqual(window.settle()["scenario"]["zones"]["goal"]["box"], [[30, 22], [32.5, 26]])
        window.key("Delete")
        self.assertEqual(window.settle()["scenario"]["zones"], {})
        window.click("tool Beacon")
        window.drag(window.at(30, 10), window.at(40, 10))
        self.assertEqual(window.settle()["scenario"]["beacons"]["beacon"]["bearing"], 90)
        window.click("Things tab")
        window.click("beacons.beacon")
        window.screenshot("beacon")
        window.click("strands.rope")
        window.click("add to strands.rope.pins")
        window.enter("7")
        window.screenshot("strand")
        self.assertEqual(window.settle()["scenario"]["strands"][0]["pins"], ["first", "last", 7])

    def test_a_zone_is_renamed_and_the_goal_follows(self):
        window = self.open("room.json", "--paused")
        window.click("Places tab")
        window.click("zones.out")
        window.click("zones.out.name")
        window.key("ctrl+a")
        window.enter("North exit")
        window.screenshot("renamed")
        scenario = window.settle()["scenario"]
        self.assertEqual(list(scenario["zones"]), ["North exit"])
        self.assertEqual(scenario["crowds"][0]["walk"]["goal"], "North exit")
        window.key("ctrl+z")
        self.assertEqual(list(window.settle()["scenario"]["zones"]), ["out"])

    def test_a_box_is_typed_and_a_click_elsewhere_takes_the_value(self):
        window = self.open_skirmish()
        window.click("crowds.red.spawn")
        window.click("crowds.red.spawn.box.1", right=-40)
        window.wait(lambda state: state["typing"])
        window.send("type", "14")
        window.click("crowds.red.mass")
        window.enter("70")
        crowd = window.settle()["scenario"]["crowds"][0]
        self.assertEqual((crowd["spawn"], crowd["mass"]), ({"box": [[2, 8], [14, 22]]}, 70))

    def test_undo_goes_back_through_a_rewind_and_a_restart(self):
        def mass_and_step():
            state = window.settle()
            return state["scenario"]["crowds"][0].get("mass"), state["run"]["steps"]

        window = self.open_skirmish()
        for mass in ("70", "60"):
            window.click("step")
            window.click("crowds.red.mass")
            window.enter(mass)
        window.click("rewind")
        window.key("r")
        window.key("ctrl+z")
        self.assertEqual(mass_and_step(), (None, 0))
        window.key("ctrl+z")
        self.assertEqual(mass_and_step(), (70, 2))
        window.key("ctrl+shift+z")
        window.click("timeline")
        self.assertEqual(mass_and_step()[0], 60)

    def test_an_event_is_added_and_a_question_takes_a_dialogs_place(self):
        window = self.open_skirmish()
        window.click("World tab")
        window.click("World section")
        window.click("Add an event")
        self.assertEqual(window.settle()["scenario"]["events"], [{"at": 0, "set": "crowds.red.mass", "to": 80}])
        window.key("g")
        window.screenshot("gallery")
        window.drop(self.folder / "room.json")
        window.click("Discard")
        window.wait(lambda state: state["title"] == "room – Throng")

    def test_a_particle_is_picked_and_followed(self):
        scout = {"name": "scout", "radius": 0.5, "spawn": {"points": [[30, 15]], "velocity": [0, 1]}}
        window = self.open(self.write("a.json", SKIRMISH | {"duration": 4, "crowds": [scout]}), "--paused")
        window.drag(window.at(30, 15))
        window.wait(lambda state: state["watched"] == "scout")
        window.key("f")
        window.key("space")
        state = window.wait(lambda state: state["run"]["steps"] == 200)
        window.screenshot("follow")
        self.assertAlmostEqual(state["camera"]["target"][1], 4, delta=0.01)

    def test_camera_keys_are_saved_and_filmed_with_overlays(self):
        window = self.open_skirmish("--size", "640x360", "--fps", 1)
        window.key("k")
        window.click("timeline", right=400)
        window.settle()
        window.send("mousemove", *window.at(7, 15), "click", "--repeat", 5, 4)
        window.key("k")
        window.click("record")
        for widget in ("from the start", "overlays", "through the keys", "record path"):
            window.click(widget)
        window.enter("frames")
        window.click("Start recording")
        window.wait(lambda state: state["frames"] == 8 and not state["recording"])
        window.key("ctrl+s")
        window.wait(lambda state: "•" not in state["title"])
        self.throng("run", "skirmish.json", "--frames", "again", "--size", "640x360", "--fps", 1)
        self.throng(
            "run", "skirmish.json", "--frames", "bare", "--size", "640x360", "--fps", 1, "--set", "view.overlays=false"
        )
        first, last, again, bare = (
            Image.open(self.folder / name).convert("RGB")
            for name in (
                "frames/frame_000000.png",
                *(f"{folder}/frame_000007.png" for folder in ("frames", "again", "bare")),
            )
        )
        self.assertGreater(red_pixels(last).histogram()[255], 3 * red_pixels(first).histogram()[255])
        self.assertLess(max(ImageStat.Stat(ImageChops.difference(last, again)).mean), 0.2)
        self.assertGreater(ImageChops.difference(again, bare).getbbox()[2], 600)

    def test_points_are_exported_beside_the_run(self):
        window = self.open_skirmish()
        window.key("ctrl+e")
        window.click("last frame")
        window.enter("9")
        window.screenshot("export")
        window.click("Export")
        window.wait(lambda state: any("Wrote 10 frames" in notice for notice in state["notices"]))
        self.assertEqual(len(list(self.folder.glob("skirmish-points/*.vtp"))), 10)

    def test_work_is_recovered_after_a_crash(self):
        window = self.open_skirmish()
        window.key("ctrl+shift+s")
        window.enter("second")
        window.wait(lambda state: state["notices"])
        window.slide("crowds.red.mass", 30)
        mass = window.settle()["scenario"]["crowds"][0]["mass"]
        window.wait(lambda _: any(str(mass) in file.read_text() for file in self.folder.glob("throng/*.unsaved")))
        window.close()
        window = self.open("room.json", "--paused")
        window.screenshot("recover")
        window.click("Recover")
        state = window.wait(lambda state: state["title"] == "• Skirmish – Throng")
        self.assertEqual(state["scenario"]["crowds"][0]["mass"], mass)
        window.key("ctrl+s")
        window.wait(lambda _: not list(self.folder.glob("throng/*.unsaved")))
        self.assertEqual(json.loads((self.folder / "second.json").read_text())["crowds"][0]["mass"], mass)
        self.assertEqual(json.loads((self.folder / "skirmish.json").read_text()), SKIRMISH)

    def test_a_notice_shows_after_a_dialog_was_up_at_the_start(self):
        window = self.open_skirmish()
        window.slide("crowds.red.mass", 30)
        window.wait(lambda _: list(self.folder.glob("throng/*.unsaved")))
        window.close()
        window = self.open()
        window.click("Recover")
        window.wait(lambda state: state["title"] == "• Skirmish – Throng")
        window.click("crowds.red.mass")
        window.enter("0")
        window.wait(lambda state: state["notices"])
        window.click("Dismiss")
        window.wait(lambda state: not state["notices"], 10)

    def test_a_door_leaves_the_wall_that_it_is_drawn_on_as_it_is(self):
        divided = {
            "world": {"min": [0, 0], "max": [30, 20], "walls": [[[15, 0], [15, 20]]]},
            "zones": {"out": {"box": [[28, 0], [30, 20]]}},
            "crowds": [{"count": 5, "spawn": {"box": [[10, 8], [13, 12]]}, "walk": {"goal": "out"}}],
        }
        window = self.open(self.write("divided.json", divided), "--paused")
        window.click("tool Door")
        window.drag(window.at(15, 12), window.at(15, 9))
        state = window.settle()
        window.screenshot("doorway")
        self.assertEqual(state["scenario"]["world"], divided["world"])
        self.assertEqual(state["scenario"]["doors"], {"door": {"line": [[15, 12], [15, 9]]}})
        window.key("ctrl+z")
        scenario = window.settle()["scenario"]
        self.assertEqual((scenario["world"], scenario.get("doors")), (divided["world"], None))

    def test_commas_are_read_where_they_are_plain_and_questioned_where_not(self):
        window = self.open_skirmish("--set", "crowds.red.radius=0.1")
        window.click("crowds.red.count")
        window.enter("1,000")
        window.click("crowds.red.mass")
        window.enter("1,000")
        state = window.wait(lambda state: state["notices"] and state["idle"])
        self.assertIn("thousands or decimals", state["notices"][0])
        crowd = state["scenario"]["crowds"][0]
        self.assertEqual((crowd["count"], crowd.get("mass")), (1000, None))

    def test_what_a_rewind_or_a_snapshot_cannot_keep_is_said(self):
        self.throng("run", self.write("skirmish.json", SKIRMISH), "--steps", 5, "--save", "half.snapshot")
        window = self.open("half.snapshot", "--paused")
        window.click("step")
        window.slide("crowds.red.mass", 30)
        window.settle()
        window.key("ctrl+s")
        window.key("Return")
        window.wait(lambda state: any("its run is another" in notice for notice in state["notices"]))
        self.assertTrue((self.folder / "skirmish-resumed.json").exists())
        window.click("rewind")
        window.settle()
        window.key("r")
        window.wait(lambda state: any("later in the run were dropped" in notice for notice in state["notices"]))

    def test_a_file_changed_on_disk_is_offered(self):
        window = self.open_skirmish()
        self.write("skirmish.json", SKIRMISH | {"name": "Changed"})
        window.click("Reload")
        window.wait(lambda state: state["title"] == "Changed – Throng")

    def test_a_long_load_is_cancelled_and_the_open_scene_stays(self):
        window = self.open_skirmish()
        crowd = {"count": 4_000_000, "radius": 0.2}
        window.key("ctrl+o")
        window.enter(self.write("large.json", {"world": {"min": [0, 0], "max": [840, 840]}, "crowds": [crowd]}))
        window.screenshot("loading")
        window.click("Cancel")
        window.click("step")
        self.assertEqual((window.settle()["title"], window.state["run"]["steps"]), ("Skirmish – Throng", 1))

    def test_dropped_files_are_opened_added_or_refused(self):
        window = self.open_skirmish()
        (self.folder / "flag.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n")
        (self.folder / "cut.stl").write_text("solid cut\nfacet normal 0 0 1\n")
        window.drop(self.folder / "flag.obj")
        window.wait(lambda state: state["run"]["meshes"].get("flag", {}).get("springs") == 3)
        window.drop(self.folder / "cut.stl")
        self.assertIn("cut.stl: does not run from", window.wait(lambda state: state["notices"])["notices"][0])
        window.drop(self.folder / "room.json")
        window.click("Discard")
        window.wait(lambda state: state["title"] == "room – Throng")

    def test_the_tables_stay_quick_with_1024_crowds(self):
        def milliseconds(count):
            crowds = [{"name": f"c{k}", "count": 1} for k in range(count)]
            window = self.open(self.write("many.json", SKIRMISH | {"crowds": crowds}), "--paused")
            times = []
            for tab in ("Pairs", "Crowds"):
                for _ in range(4):
                    window.click(f"{tab} tab")
                times.append(window.state)
            window.close()
            # Drawing in software takes long enough to hide a slow layout.
            return {part: max(state[part] for state in times) for part in ("frame_ms", "layout_ms")}

        few, many = milliseconds(8), milliseconds(1024)
        for part in few:
            self.assertLess(many[part], 2 * few[part] + 5, part)

    def test_a_full_disk_and_a_dead_encoder_lose_no_edit(self):
        ffmpeg = self.folder / "ffmpeg"
        ffmpeg.write_text("#!/bin/sh\nkill -9 $$\n")
        ffmpeg.chmod(0o755)
        window = self.open_skirmish("--size", "320x180", PATH=str(self.folder))
        window.slide("crowds.red.mass", 30)
        mass = window.settle()["scenario"]["crowds"][0]["mass"]
        window.click("record")
        window.click("Start recording")
        window.wait(lambda state: "ffmpeg failed" in str(state["notices"]) and not state["recording"])
        scenario = self.folder / "skirmish.json"
        scenario.unlink()
        scenario.symlink_to("/dev/full")
        window.key("ctrl+s")
        self.assertIn("•", window.wait(lambda state: "No space left" in str(state["notices"]))["title"])
        scenario.unlink()
        window.key("ctrl+s")
        window.wait(lambda state: "•" not in state["title"])
        self.assertEqual(json.loads(scenario.read_text())["crowds"][0]["mass"], mass)
