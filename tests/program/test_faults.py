import json
import os
import shutil
import signal
import subprocess
import time
import unittest
from operator import itemgetter
from pathlib import Path

from PIL import Image
from support import PROGRAM, ROOM, ProgramTest


def field(count):
    side = (count / 2) ** 0.5
    return {"world": {"min": [0, 0], "max": [side, side]}, "crowds": [{"count": count}]}


class Faults(ProgramTest):
    def test_a_kill_during_a_save_leaves_the_old_file_whole(self):
        self.throng("run", "room.json", "--steps", 7, "--save", "a.snapshot")
        command = [PROGRAM, "run", self.write("large.json", field(400_000)), "--steps", "0", "--save", "a.snapshot"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL) as run:
            while not list(self.folder.glob("a.snapshot.*")):
                self.assertIsNone(run.poll())
            run.kill()
        self.assertEqual(self.result("run", "--resume", "a.snapshot", "--steps", 0)["steps"], 7)

    @unittest.skipUnless(shutil.which("ffmpeg"), "no ffmpeg")
    def test_an_encoder_that_dies_is_a_clear_error_and_costs_no_other_file(self):
        (self.folder / "a.mkv").write_text("an older film")
        command = [PROGRAM, "run", "battle", "--video", "a.mkv", "--size", "160x90", "--duration", "1e5"]
        with subprocess.Popen([*command, "--save", "b"], cwd=self.folder, stderr=subprocess.PIPE, text=True) as run:
            while not (encoder := Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text()):
                self.assertIsNone(run.poll())
                time.sleep(0.05)
            os.kill(int(encoder), signal.SIGKILL)
            self.assertIn("a.mkv: ffmpeg failed: it was killed", run.communicate()[1])
        self.assertEqual(run.returncode, 1)
        self.assertEqual((self.folder / "a.mkv").read_text(), "an older film")
        self.throng("run", "--resume", "b", "--steps", 10, "--video", "a.mkv", "--size", "160x90")
        self.assertEqual(self.probe("a.mkv")["nb_read_frames"], "5")

    def test_no_output_overwrites_an_input(self):
        (self.folder / "plan.wkt").write_text(ROOM["world"]["plan"]["wkt"])
        self.write("a.json", ROOM | {"world": {"plan": "plan.wkt"}})
        (self.folder / "link.txt").symlink_to("plan.wkt")
        before = [(self.folder / name).read_bytes() for name in ("a.json", "plan.wkt")]
        for option in ("--state", "--save", "--trajectories", "--report"):
            for name in ("./a.json", "plan.wkt", "link.txt"):
                self.throng("run", "a.json", "--steps", 1, option, name, status=2)
        self.assertEqual([(self.folder / name).read_bytes() for name in ("a.json", "plan.wkt")], before)
        Image.new("L", (40, 40), 255).save(self.folder / "frame_000000.png")
        self.write("b.json", {"world": {"plan": {"file": "frame_000000.png", "scale": 0.1}}})
        self.assertIn("is an input", self.throng("run", "b.json", "--steps", 1, "--frames", ".", status=2).stderr)

    @unittest.skipUnless(os.path.exists("/usr/share/i18n/locales/de_DE"), "no locales")
    def test_a_decimal_comma_locale_changes_no_output(self):
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8"], check=True)
        german = {"LOCPATH": str(self.folder), "LC_ALL": "de_DE.UTF-8"}
        printed = subprocess.run(["env", "printf", "%.1f", "1"], env=os.environ | german, capture_output=True)
        self.assertEqual(printed.stdout, b"1,0")

        def outputs(**environment):
            files = {"--state": "a.csv", "--trajectories": "a.txt", "--report": "a.html", "--frames": "frames"}
            options = ["--duration", "1.5", "--size", "320x180", "--fps", "0.5", "--set", "view.overlays=true"]
            self.throng("run", "room.json", *options, *sum(files.items(), ()), **environment)
            names = ("a.csv", "a.txt", "a.html", "frames/frame_000000.png")
            return [(self.folder / name).read_bytes() for name in names]

        self.assertEqual(outputs(**german), outputs(LC_ALL="C"))


class Limits(ProgramTest):
    def cost(self, *arguments):
        """The result, the processor's seconds and the peak memory in KiB."""
        command = [PROGRAM, *map(str, arguments), "--json", "--backend", "cpu", "--threads", "1"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
            output = run.stdout.read() or run.stderr.read()
            usage = os.wait4(run.pid, 0)[2]
        return output.decode(), usage.ru_utime + usage.ru_stime, usage.ru_maxrss

    def test_what_is_past_a_limit_is_refused_within_a_second_with_figures(self):
        with open(self.folder / "huge.json", "wb") as file:
            file.truncate(300 << 20)
        (self.folder / "deep.json").write_text("[" * 100_000)
        walls = [[[100 * k, 0], [100 * k, 9000]] for k in range(1, 100)]
        zones = {f"z{k}": {"box": [[100 * k + 40, 9500], [100 * k + 60, 9520]]} for k in range(60)}
        walkers = [{"count": 1, "walk": {"goal": zone}} for zone in zones]
        maze = {"world": {"min": [0, 0], "max": [1e4, 1e4], "walls": walls}, "zones": zones, "crowds": walkers}
        cloth = {"sheet": {"corners": [[0, 0, 0], [9, 0, 0], [0, 9, 0]], "columns": 9000, "rows": 9000}}
        vast = field(2 * 10**9) | {"crowds": [{"count": 10**9, "contact": {"friction": 1}}] * 2}
        for name, words in [
            ("huge.json", "300 MiB; the limit is 256 MiB"),
            ("deep.json", "nested more than 64"),
            (self.write("crowds.json", ROOM | {"crowds": [{"count": 0}] * 4097}), "4,?096"),
            (self.write("count.json", field(10**9 + 1)), "1000000000|1e"),
            (self.write("memory.json", vast), r"2000000000 particles would take [\d.]+ GiB"),
            (self.write("fields.json", maze), r"navigation fields for 60 goals would take [\d.]+ GiB"),
            (self.write("cloth.json", field(1) | {"meshes": [cloth]}), "20"),
        ]:
            with self.subTest(name):
                said, seconds, _ = self.cost("check", name)
                self.assertRegex(said, f"^{name}.*({words})")
                self.assertLess(seconds, 1)

    def test_ten_times_the_job_costs_about_ten_times_as_much(self):
        def plan(pillars):
            side = round(pillars**0.5)
            boxes = [{"box": [[x, y], [x + 1, y + 1]]} for x in range(2, 4 * side, 4) for y in range(2, 4 * side, 4)]
            return {"crowds": [{"count": 100}], "world": {"min": [0, 0], "max": [4 * side + 1] * 2, "obstacles": boxes}}

        def halls(pillars):
            side = round(pillars**0.5)
            places = [(x, y, 1) for x in range(2, 4 * side, 4) for y in range(2, 4 * side, 4)]
            hall, annex, *holes = (
                f"({x} {y},{x + size} {y},{x + size} {y + size},{x} {y + size},{x} {y})"
                for x, y, size in [(0, 0, 4 * side + 1), (-5, 0, 4), *places]
            )
            (self.folder / "a.wkt").write_text(f"MULTIPOLYGON(({hall},{','.join(holes)}),({annex}))")
            return {"crowds": [{"count": 100}], "world": {"plan": "a.wkt"}}

        def crowds(count):
            return field(100_000) | {"crowds": [{"name": f"c{k}", "count": 20} for k in range(count)]}

        def arrivals(rows):
            (self.folder / "a.csv").write_text("t,x,y\n" + "".join(f"{k / 10},1,1\n" for k in range(rows)))
            return field(100) | {"crowds": [{"spawn": {"arrivals": "a.csv"}}]}

        for make, usual in [(field, 50_000), (plan, 1000), (halls, 1000), (crowds, 100), (arrivals, 50_000)]:
            with self.subTest(make.__name__):
                # A busy machine only ever adds time, so the quickest run is the best measure.
                small, large = (
                    min(
                        (self.cost("run", self.write("a.json", make(size)), "--steps", 5) for _ in range(2)),
                        key=itemgetter(1),
                    )
                    for size in (usual, 10 * usual)
                )
                self.assertEqual(json.loads(large[0])["steps"], 5)
                self.assertLess(large[1], 20 * small[1])
                self.assertLess(large[2], 10 * small[2])

    def test_a_million_steps_with_a_source_and_an_exit_keep_memory_flat(self):
        stream = {"name": "a", "count": 10**6, "spawn": {"box": [[5, 3], [7, 5]], "rate": 0.5}, "walk": {"goal": "out"}}
        scene = self.write("a.json", ROOM | {"duration": 1e6, "crowds": [stream]})
        (_, _, early), (said, _, late) = (self.cost("run", scene, "--steps", steps) for steps in (10**5, 10**6))
        self.assertAlmostEqual(json.loads(said)["crowds"]["a"]["exited"], 10_000, delta=10)
        self.assertLess(late - early, 2048)
