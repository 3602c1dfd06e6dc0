import csv
import json
import math
import shutil
import signal
import subprocess
import time
import unittest

from PIL import Image
from support import PROGRAM, ROOM, ROOT, SHARED, ProgramTest, needs_shared

needs_ffmpeg = unittest.skipUnless(shutil.which("ffmpeg"), "no ffmpeg")


class Running(ProgramTest):
    def test_the_result_has_the_promised_keys(self):
        result = self.result("run", "room.json", "--set", "crowds.a.count=30", "--seed", 4)
        self.assertEqual((result["status"], result["warnings"], result["meshes"]), ("emptied", [], {}))
        self.assertAlmostEqual(result["time"], result["steps"] * 0.02)
        self.assertAlmostEqual(result["egress_time"], result["time"])
        expected = {"spawned": 30, "alive": 0, "dead": 0, "exited": 30, "stuck": 0, "centroid": None}
        self.assertLessEqual(expected.items(), result["crowds"]["a"].items())
        self.assertEqual(result["measures"]["door"]["count"], 30)
        self.assertRegex(result["hash"], "^[0-9a-f]{16}$")

    def test_the_state_file_lists_the_living_by_id(self):
        result = self.result("run", "room.json", "--duration", 20, "--state", "s.csv", "--set", "crowds.a.name==1,2")
        rows = list(csv.DictReader((self.folder / "s.csv").read_text().splitlines()))
        crowd = result["crowds"]["=1,2"]
        self.assertEqual(list(rows[0]), ["id", "crowd", "x", "y", "z", "vx", "vy", "vz"])
        self.assertEqual((len(rows), rows[0]["crowd"]), (crowd["alive"], "'=1,2"))
        self.assertEqual([int(row["id"]) for row in rows], sorted({int(row["id"]) for row in rows}))
        self.assertAlmostEqual(sum(float(row["x"]) for row in rows) / len(rows), crowd["centroid"][0], places=5)

    def test_a_snapshot_resumes_with_its_files_gone(self):
        (self.folder / "p.wkt").write_text("POLYGON ((0 0, 12 0, 12 8, 0 8, 0 0))")
        options = ["room.json", "--set", "world.plan=p.wkt", "--seed", 3, "--set", "crowds.a.count=20"]
        options += ["--set", 'events=[{"at": 1, "set": "crowds.a.count", "to": 30}]']
        whole = self.result("run", *options, "--steps", 200)
        self.throng("run", *options, "--steps", 100, "--save", "half")
        (self.folder / "p.wkt").unlink()
        for again in (options, []):
            resumed = self.result("run", *again, "--resume", "half", "--steps", 100)
            self.assertEqual((resumed["steps"], resumed["hash"]), (200, whole["hash"]))

    def test_bad_input_has_status_two_and_says_why(self):
        self.throng("run", "room.json", "--steps", 1, "--save", "state")
        (self.folder / "floor.wkt").write_text(ROOM["world"]["plan"]["wkt"])
        for arguments, words in [
            (["run", "state"], "is a snapshot: continue it with --resume"),
            (["run", "floor.wkt"], "is a plan, not a scenario"),
            (["check", self.write("study.json", {"scenario": "room.json"})], "run it with throng sweep"),
            (["run", "room.json", "--trajectories", "t.csv", "--fps", "1e7"], "more than a frame a step, which is 50"),
            (["run", "room.json", "--video", "v.mp4", "--fps", "1e7"], "expected 1e-6 to 1e6"),
            (["run", "gone.json"], "gone.json: cannot be read"),
            (["check", "room.json", "--set", "crowds.b.mass=1"], 'nothing is named "b"'),
            (["run", "room.json", "--state", "room.json"], "will not be overwritten"),
            (["run", "room.json", "--trajectories", "t.xls"], ".txt, .csv or .sqlite"),
            (["run", "room.json", "--frames", "f", "--size", "big"], "WIDTHxHEIGHT"),
            (["run", "room.json", "--steps", "-1"], "--steps"),
            (["verify", "restitushun"], 'did you mean "restitution"'),
        ]:
            self.assertIn(words, self.throng(*arguments, status=2).stderr)

    def test_cuda_with_no_gpu_is_an_error_and_auto_takes_the_cpu(self):
        self.assertIn(
            "CUDA", self.throng("run", "room.json", "--backend", "cuda", status=1, CUDA_VISIBLE_DEVICES="").stderr
        )
        self.assertIn("CPU", self.throng("check", "room.json", CUDA_VISIBLE_DEVICES="").stdout)

    def test_bench_and_verify_give_their_cases(self):
        tray = self.result("bench", "tray-65k")["cases"][0]
        self.assertEqual((tray["name"], tray["particles"]), ("tray-65k", 65536))
        self.assertAlmostEqual(tray["crowds"]["grains"]["centroid"][2], 5.45, delta=0.05)
        self.assertTrue(all(case["pass"] for case in self.result("verify", "restitution")["cases"]))
        self.assertIn("FAIL", self.throng("verify", "imo-1", "--crowd", '{"walk": {"relaxation": 5}}', status=1).stdout)

    def test_every_shipped_scene_spawns_without_a_warning(self):
        for scene in sorted((ROOT / "configs").glob("*.json")):
            if not scene.name.endswith(".schema.json"):
                self.assertEqual(self.result("check", scene)["warnings"], [], scene.name)

    @needs_shared
    def test_the_version_one_charges_and_springs_run_unchanged(self):
        def last_state(name):
            result = self.result("run", SHARED / "scenarios" / name, "--state", "state.csv")
            with open(self.folder / "state.csv") as file:
                return result, list(csv.DictReader(file))

        _, (_, probe) = last_state("rutherford.json")
        self.assertAlmostEqual(math.degrees(math.atan2(float(probe["vy"]), float(probe["vx"]))), 89.94, delta=0.02)
        result, rows = last_state("springs.json")
        rope, ball = ([float(row["z"]) for row in rows if row["crowd"] == name] for name in ("rope", "ball"))
        self.assertEqual([result["meshes"]["ball"][key] for key in ("vertices", "springs")], [642, 1920])
        self.assertAlmostEqual(1 - min(rope), 0.2952, delta=1e-4)
        self.assertAlmostEqual(sum(ball) / 642, -0.0981, delta=1e-4)

    @needs_shared
    def test_the_version_one_scenarios_run_unchanged(self):
        def run(name, *options):
            return self.result("run", SHARED / "scenarios" / f"{name}.json", *options)

        crowds = run("clash", "--duration", 40)["crowds"].values()
        self.assertEqual([crowd["alive"] + crowd["dead"] for crowd in crowds], [3000, 2000, 100])
        self.assertTrue(all(crowd["dead"] > 0 for crowd in crowds))
        self.assertEqual(run("tray", "--steps", 5)["crowds"]["grains"]["alive"], 1048576)
        self.assertAlmostEqual(run("bottleneck")["measures"]["door"]["flow"], 2.28, delta=0.12 * 2.28)
        self.assertEqual(run("counterflow")["status"], "emptied")


class GeneratedFiles(ProgramTest):
    def test_the_schema_and_the_reference_are_current(self):
        self.assertEqual(self.throng("schema").stdout, (ROOT / "configs/scenario.schema.json").read_text())
        self.assertEqual(self.throng("schema", "--markdown").stdout, (ROOT / "docs/parameters.md").read_text())

    def test_a_real_validator_accepts_the_scenes_and_refuses_a_misspelling(self):
        import jsonschema

        validator = jsonschema.Draft7Validator(json.loads(self.throng("schema").stdout))
        for scene in [
            *ROOT.glob("configs/*.json"),
            *ROOT.glob("configs/bench/*.json"),
            *SHARED.glob("scenarios/*.json"),
        ]:
            lines = [line for line in scene.read_text().splitlines() if not line.startswith("//")]
            if not scene.name.endswith(".schema.json"):
                validator.validate(json.loads("\n".join(lines)))
        self.assertFalse(validator.is_valid({"crowds": [{"raduis": 1}]}))


class Recording(ProgramTest):
    FILM = ["run", "room.json", "--duration", 2, "--fps", 6, "--size", "321x181"]

    def test_frames_show_the_scene_and_leave_the_run_alone(self):
        scene = {
            "world": {"min": [0, 0], "max": [20, 10]},
            "crowds": [{"color": "#ff0000", "radius": 1, "spawn": {"points": [[4, 8]], "velocity": [4, 0]}}],
        }
        options = ["run", self.write("ball.json", scene), "--duration", 3]
        result = self.result(*options, "--frames", "a b", "--fps", 3, "--speed", 1.5, "--size", "400x200")
        self.assertEqual(result["hash"], self.result(*options)["hash"])
        self.assertEqual(result["drawing"], "interop" if self.has_gpu() else "cpu")
        frames = sorted((self.folder / "a b").iterdir())
        self.assertEqual([frame.name for frame in frames], [f"frame_{number:06}.png" for number in range(6)])
        for number, frame in enumerate(frames):
            with Image.open(frame) as picture:
                left, top, right, bottom = picture.getchannel("R").point(lambda red: red > 130 and 255).getbbox()
            # About 20 pixels to a metre, and 2 m from frame to frame.
            self.assertAlmostEqual((left + right) / 2, 200 + 20 * (4 + 2 * number - 10), delta=6)
            self.assertAlmostEqual((top + bottom) / 2, 40, delta=6)

    def test_a_host_copy_gives_the_same_pictures_as_interop(self):
        if not self.has_gpu():
            self.skipTest("no GPU")
        self.throng(*self.FILM, "--frames", "shared")
        self.assertEqual(self.result(*self.FILM, "--frames", "copied", "--no-interop")["drawing"], "host copy")
        self.assertEqual(*((self.folder / name / "frame_000011.png").read_bytes() for name in ("shared", "copied")))

    @needs_ffmpeg
    def test_a_video_of_odd_size_and_name_plays(self):
        for name in ('-a "film".mp4', "a:b.MKV"):
            (self.folder / name).write_text("an older file")
            self.throng(*self.FILM, f"--video={name}")
            self.assertEqual(
                self.probe(name), {"width": 322, "height": 182, "pix_fmt": "yuv420p", "nb_read_frames": "12"}
            )

    def test_a_missing_encoder_is_a_clear_error(self):
        self.assertIn(
            "cannot start ffmpeg", self.throng(*self.FILM, "--video", "a.mp4", status=1, PATH=str(self.folder)).stderr
        )

    @needs_ffmpeg
    def test_a_full_disk_is_a_clear_error(self):
        (self.folder / "frames").mkdir()
        for option, name in [("--video", "a.mkv"), ("--state", "a.csv"), ("--save", "a"), ("--trajectories", "a.txt")]:
            (self.folder / name).symlink_to("/dev/full")
            self.assertIn("No space left", self.throng(*self.FILM, option, name, status=1).stderr)
        (self.folder / "frames/frame_000003.png").symlink_to("/dev/full")
        self.assertIn("No space left", self.throng(*self.FILM, "--frames", "frames", status=1).stderr)

    @needs_ffmpeg
    def test_ctrl_c_leaves_a_playable_video_and_readable_trajectories(self):
        options = ["--video", "a.mp4", "--size", "160x90", "--trajectories", "a.txt", "--duration", "1e5", "--json"]
        with subprocess.Popen([PROGRAM, "run", "battle", *options], cwd=self.folder, stdout=subprocess.PIPE) as run:
            deadline = time.monotonic() + 60
            while not (self.folder / "a.mp4").exists() and time.monotonic() < deadline:
                time.sleep(0.05)
            run.send_signal(signal.SIGINT)
            result = json.loads(run.communicate()[0])
        self.assertEqual(int(self.probe("a.mp4")["nb_read_frames"]), result["frames"])
        self.assertEqual(len((self.folder / "a.txt").read_text().splitlines()[-1].split()), 5)
