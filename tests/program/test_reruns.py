"""Outputs when their names are in use: by an earlier leg of the run, by an earlier run, or by someone else."""

import contextlib
import json
import shutil
import sqlite3
import subprocess
import unittest
import xml.etree.ElementTree

from PIL import Image, ImageChops, ImageStat
from support import ProgramTest

needs_ffmpeg = unittest.skipUnless(shutil.which("ffmpeg"), "no ffmpeg")

# A red ball crosses the world at 4 m/s, and a wall appears behind it.
BALL = {
    "duration": 4,
    "world": {"min": [0, 0], "max": [20, 10]},
    "crowds": [
        {"name": 'a "b"\nc', "color": "#ff0000", "radius": 1, "spawn": {"points": [[2, 5]], "velocity": [4, 0]}}
    ],
    "events": [{"at": 2.5, "set": "world.obstacles.0", "to": {"box": [[1, 1], [2, 2]]}}],
}
SMALL = ["--size", "160x80"]


class Reruns(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("ball.json", BALL)

    def run_ball(self, *options):
        return self.result("run", "ball.json", "--backend", "cpu", *options)

    def run_in_legs(self, ends, *options):
        """The last leg runs twice, as after a change of mind."""
        self.run_ball("--duration", ends[0], "--save", "0.snapshot", *options)
        for leg, end in enumerate(ends[1:]):
            resume = ["--resume", f"{leg}.snapshot", "--save", f"{leg + 1}.snapshot", *options]
            if end == ends[-1]:
                self.run_ball(*resume, "--duration", end + 0.5)
            self.run_ball(*resume, "--duration", end)

    def files(self, folder):
        return {file.name: file.read_bytes() for file in (self.folder / folder).iterdir()}

    def listed(self, index):
        entries = xml.etree.ElementTree.parse(self.folder / index).findall(".//DataSet")
        return [(entry.get("file"), round(float(entry.get("timestep")), 6)) for entry in entries]

    def test_legs_write_the_files_of_an_unbroken_run(self):
        # At 5 a second, the first leg ends on a frame. At 7, no frame falls on a step.
        for fps, points, trajectories in [(5, "a.ply", "t.txt"), (7, "a.pvd", "t.csv")]:
            with self.subTest(fps):

                def outputs(folder, fps=fps, points=points, trajectories=trajectories):
                    (self.folder / folder).mkdir()
                    names = {"--frames": "", "--points": points, "--trajectories": trajectories}
                    return ["--fps", fps, *SMALL, *(f"{option}={folder}/{name}" for option, name in names.items())]

                self.run_ball("--duration", 3, *outputs(f"whole{fps}"))
                self.run_in_legs([1, 1.86, 3], *outputs(f"legs{fps}"))
                whole, legs = self.files(f"whole{fps}"), self.files(f"legs{fps}")
                self.assertEqual(sum(name.startswith("a_") for name in whole), 3 * fps + 1)
                self.assertEqual(sorted(legs), sorted(whole))
                self.assertEqual([name for name in whole if legs[name] != whole[name]], [])

    def test_legs_fill_one_database(self):
        def tables(name):
            with contextlib.closing(sqlite3.connect(self.folder / name)) as database:
                floors = "SELECT frame, wkt FROM frame_data JOIN geometry ON hash = geometry_hash"
                queries = ["SELECT * FROM trajectory_data", floors, "SELECT wkt FROM geometry"]
                return [database.execute(query).fetchall() for query in queries]

        self.run_ball("--duration", 3, "--trajectories", "whole.sqlite", "--fps", 10)
        self.run_in_legs([1, 1.86, 3], "--trajectories", "legs.sqlite", "--fps", 10)
        rows, frames, floors = tables("legs.sqlite")
        self.assertEqual([rows, frames, floors], tables("whole.sqlite"))
        self.assertEqual(([row[0] for row in rows], len(floors)), (list(range(31)), 2))
        self.assertEqual(list(self.folder.glob("*.part")), [])

    def test_outputs_that_begin_with_a_later_leg_count_from_it(self):
        self.run_ball("--duration", 1, "--save", "0.snapshot")
        for name in ("t.txt", "t.sqlite"):
            options = ["--fps", 2, "--points", "a.pvd", "--trajectories", name]
            self.run_ball("--resume", "0.snapshot", "--duration", 2, "--save", "1.snapshot", *options)
            self.run_ball("--resume", "1.snapshot", "--duration", 3, *options)
            self.assertEqual(self.listed("a.pvd"), [(f"a_{k:06}.vtp", 1 + k / 2) for k in range(5)])
        text = [line.split() for line in (self.folder / "t.txt").read_text().splitlines() if line[0] != "#"]
        with contextlib.closing(sqlite3.connect(self.folder / "t.sqlite")) as database:
            stored = database.execute("SELECT frame, pos_x FROM trajectory_data").fetchall()
        for rows in ([row[1:3] for row in text], stored):
            self.assertEqual([(int(k), round(float(x), 2)) for k, x in rows], [(k, 6 + 2 * k) for k in range(5)])

    def test_another_pace_goes_on_or_is_refused(self):
        self.run_ball("--duration", 1, "--save", "a.snapshot", "--fps", 4, "--points", "a.pvd")
        self.run_ball("--resume", "a.snapshot", "--duration", 2, "--fps", 2, "--points", "a.pvd")
        times = [0, 0.25, 0.5, 0.75, 1, 1.5, 2]
        self.assertEqual(self.listed("a.pvd"), [(f"a_{k:06}.vtp", time) for k, time in enumerate(times)])
        for name in ("t.txt", "t.sqlite"):
            self.run_ball("--duration", 1, "--fps", 4, "--trajectories", name)
            before = (self.folder / name).read_bytes()
            said = self.throng("run", "--resume", "a.snapshot", "--trajectories", name, status=2).stderr
            self.assertIn(f"{name}: holds the run so far at --fps 4", said)
            self.assertEqual((self.folder / name).read_bytes(), before)

    def test_a_range_counts_through_the_legs(self):
        self.run_in_legs([1, 2, 3], "--fps", 4, "--points", "p/a.ply", "--points-range", "2:6")
        self.assertEqual(sorted(self.files("p")), [f"a_{k:06}.ply" for k in range(2, 7)])

    def film(self, video):
        """Its frames, as a player that heeds the tags shows them."""
        command = ["ffmpeg", "-v", "error", "-i", self.folder / video, "-sws_flags", "accurate_rnd+full_chroma_int"]
        raw = subprocess.run([*command, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"], capture_output=True, check=True)
        self.assertEqual(raw.stderr, b"")
        size = 160 * 80 * 3
        return [Image.frombytes("RGB", (160, 80), raw.stdout[k : k + size]) for k in range(0, len(raw.stdout), size)]

    @needs_ffmpeg
    def test_legs_make_one_film(self):
        self.run_ball("--duration", 3, "--fps", 7, *SMALL, "--frames", "whole")
        for name in ("a.mp4", "a.mkv"):
            self.run_in_legs([1, 1.86, 3], "--fps", 7, *SMALL, "--video", name)
            frames = self.film(name)
            self.assertEqual(len(frames), 21)
            for frame, file in zip(frames, sorted((self.folder / "whole").iterdir()), strict=True):
                with Image.open(file) as picture:
                    # The ball's move from one frame to the next would make it 3.
                    self.assertLess(ImageStat.Stat(ImageChops.difference(frame, picture)).mean[0], 1.5)
        said = self.throng("run", "--resume", "0.snapshot", "--video", "a.mp4", status=2).stderr
        self.assertIn("a.mp4: holds the run so far at --size 160x80 and --fps 7", said)
        self.assertEqual((len(self.film("a.mp4")), list(self.folder.glob("*.part"))), (21, []))

    @needs_ffmpeg
    def test_a_video_has_all_its_colour_tags_and_its_pixels_agree(self):
        colours = {"#ff0000": 3, "#00ff00": 8, "#2060ff": 13, "#ffffff": 17.5}
        crowds = [{"color": colour, "radius": 2, "spawn": {"points": [[x, 5]]}} for colour, x in colours.items()]
        self.write("ball.json", BALL | {"crowds": crowds})
        tags = {"range": "tv", "space": "bt709", "primaries": "bt709", "transfer": "iec61966-2-1"}
        for name in ("a.mp4", "a.mkv"):
            self.run_in_legs([0.1, 0.2], *SMALL, "--video", name, "--frames", "frames")
            self.run_ball("--duration", 0.2, *SMALL, "--video", "whole" + name)
            for video in (name, "whole" + name):
                command = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", self.folder / video]
                (stream,) = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["streams"]
                self.assertEqual({key: stream.get(f"color_{key}") for key in tags}, tags)
                self.assertEqual(stream["chroma_location"], "left")
            with Image.open(self.folder / "frames/frame_000000.png") as picture:
                difference = ImageChops.difference(self.film(name)[0], picture)
            # Another matrix or range would be out by 15 or more.
            for x in colours.values():
                left = round(80 + 7.7 * (x - 10)) - 3
                self.assertLess(max(ImageStat.Stat(difference.crop((left, 37, left + 6, 43))).mean), 4)

    def test_a_shorter_rerun_leaves_no_old_frame_and_takes_nobody_elses_file(self):
        for points, extension in [("a.ply", "ply"), ("a.pvd", "vtp")]:
            options = ["--fps", 2, *SMALL, "--frames", extension, "--points", f"{extension}/{points}"]
            self.run_ball(*options)
            names = ["frame_000050.png", f"a_000050.{extension}", "frame_1.png", f"a_b_000003.{extension}", "notes"]
            for name in names:
                (self.folder / extension / name).write_text("mine")
            warnings = self.run_ball(*options, "--duration", 1)["warnings"]
            files = self.files(extension)
            own = ["frame_000000.png", "frame_000001.png", *(f"a_00000{k}.{extension}" for k in range(3))]
            self.assertEqual(set(files) - {"a.pvd"}, {*own, *names})
            self.assertEqual({files[name] for name in names}, {b"mine"})
            self.assertEqual(["Throng did not write" in warning for warning in warnings], [True, True])
        self.assertEqual(len(self.listed("vtp/a.pvd")), 3)

    def test_someone_elses_frames_are_not_overwritten(self):
        Image.new("RGB", (8, 8)).save(self.folder / "frame_000003.png")
        (self.folder / "scan_000003.ply").write_text("ply\nformat ascii 1.0\nelement vertex 0\nend_header\n")
        before = self.files(".")
        for options in (["--frames", ".", *SMALL], ["--points", "scan.ply"]):
            said = self.throng("run", "ball.json", *options, status=2).stderr
            self.assertRegex(said, "_000003.p..: was not written by Throng")
        self.assertEqual(self.files("."), before)

    def test_frames_outside_a_range_stay_and_are_pointed_out(self):
        self.run_ball("--points", "p/a.ply", "--points-range", "0:2")
        (warning,) = self.run_ball("--points", "p/a.ply", "--points-range", "3:4")["warnings"]
        self.assertIn("outside the range", warning)
        self.assertEqual(len(self.files("p")), 5)

    def test_frames_of_the_first_release_are_known_as_throngs(self):
        def unstamp():
            for file in (self.folder / "old").iterdir():
                data = file.read_bytes()
                if file.suffix == ".png":
                    data = data[:33] + data[data.index(b"IDAT") - 4 :]
                else:
                    data = b"".join(line for line in data.splitlines(True) if b"Throng time" not in line)
                file.write_bytes(data)

        options = ["--fps", 2, *SMALL, "--frames", "old", "--points", "old/a.ply"]
        self.run_ball(*options, "--duration", 2, "--save", "a.snapshot")
        unstamp()
        before = self.files("old")
        self.run_ball(*options, "--resume", "a.snapshot", "--duration", 3)
        self.assertLessEqual(before.items(), self.files("old").items())
        self.assertEqual(len(self.files("old")), 6 + 7)
        unstamp()
        self.assertEqual(self.run_ball(*options, "--duration", 1)["warnings"], [])
        self.assertEqual(len(self.files("old")), 2 + 3)
