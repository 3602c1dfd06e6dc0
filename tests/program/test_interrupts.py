"""A run that is cut short from outside still completes its files."""

import json
import os
import pty
import resource
import signal
import subprocess
import time

from support import PROGRAM, ProgramTest

ENDLESS = {"duration": 1e6, "world": {"min": [0, 0], "max": [20, 20]}, "crowds": [{"count": 50}]}
OUTPUTS = ["--save", "a.snapshot", "--state", "a.csv", "--report", "a.html", "--points", "p/a.pvd"]


class Interrupts(ProgramTest):
    def start(self, scene, *options, **how):
        command = [PROGRAM, "run", self.write("a.json", scene), "--json", "--threads", "1", *map(str, options)]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        how.setdefault(
            "preexec_fn", lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
        )  # the tests may run under nohup
        run = subprocess.Popen(command, cwd=self.folder, **streams | how)
        self.addCleanup(run.communicate)
        self.addCleanup(run.kill)
        return run

    def start_with_outputs(self, scene, frame, **how):
        """Returns once that frame has been written."""
        for file in [*self.folder.glob("a.*"), *self.folder.glob("p/*")]:
            file.unlink()
        run = self.start(scene, *OUTPUTS, "--points-range", ":99", "--trajectories", "a.txt", **how)
        while not (self.folder / f"p/a_{frame:06}.vtp").exists():
            self.assertIsNone(run.poll())
            time.sleep(0.01)
        return run

    def assert_whole(self, count):
        """All the files tell of one moment, whose result it returns."""
        resumed = self.result("run", "--resume", "a.snapshot", "--steps", 0, "--state", "again.csv")
        self.assertEqual((self.folder / "a.csv").read_text(), (self.folder / "again.csv").read_text())
        frames = resumed["steps"] // 2 + 1
        self.assertEqual(len((self.folder / "a.txt").read_text().splitlines()), 2 + count * frames)
        self.assertEqual((self.folder / "p/a.pvd").read_text().count("<DataSet"), min(frames, 100))
        self.assertIn("interrupted at", (self.folder / "a.html").read_text())
        self.assertEqual(list(self.folder.rglob("*.part")), [])
        return resumed

    def test_other_signals_act_as_ctrl_c_even_when_they_come_twice(self):
        for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGXCPU):
            with self.subTest(number.name):
                run = self.start_with_outputs(ENDLESS, 3)
                run.send_signal(number)
                time.sleep(0.002)
                run.send_signal(number)
                result = json.loads(run.communicate()[0])
                self.assertEqual((run.returncode, result["status"]), (1, "failed"))
                self.assertEqual(self.assert_whole(50)["hash"], result["hash"])

    def test_a_terminal_that_closes_costs_no_file(self):
        terminal, own_end = pty.openpty()
        run = self.start_with_outputs(ENDLESS, 3, stdout=own_end, stderr=own_end)
        os.close(own_end)
        os.close(terminal)
        time.sleep(0.3)  # the progress bar is drawn ten times a second
        self.assertIsNone(run.poll())
        run.send_signal(signal.SIGHUP)
        self.assertEqual(run.wait(), 1)
        self.assert_whole(50)

    def test_under_nohup_a_hang_up_is_ignored(self):
        run = self.start_with_outputs(ENDLESS, 3, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
        run.send_signal(signal.SIGHUP)
        with self.assertRaises(subprocess.TimeoutExpired):
            run.wait(0.5)

    def test_a_file_size_limit_fails_one_output_and_the_others_are_completed(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

        for name in ("t.txt", "t.csv", "t.sqlite"):
            with self.subTest(name):
                (self.folder / name).write_text("an older file")
                scene = ENDLESS | {"duration": 20}
                run = self.start(scene, *OUTPUTS, "--points-range", ":9", "--trajectories", name, preexec_fn=limit)
                self.assertIn(f"{name}: cannot be written", run.communicate()[1])
                self.assertEqual((run.returncode, (self.folder / name).read_text()), (1, "an older file"))
                self.assertGreater(self.result("run", "--resume", "a.snapshot", "--steps", 0)["steps"], 20)
                self.assertEqual((self.folder / "p/a.pvd").read_text().count("<DataSet"), 10)
                self.assertEqual(list(self.folder.rglob("*.part")), [])
                (self.folder / "a.snapshot").unlink()

    def test_a_cache_that_fails_still_lists_its_whole_frames(self):
        (self.folder / "a_000004.vtp").symlink_to("/dev/full")
        self.throng("run", "room.json", "--points", "a.pvd", status=1)
        self.assertEqual((self.folder / "a.pvd").read_text().count("<DataSet"), 4)

    def test_a_pipe_whose_reader_leaves_is_a_failed_output(self):
        os.mkfifo(self.folder / "t.txt")
        run = self.start(ENDLESS, "--trajectories", "t.txt", "--save", "a.snapshot")
        with open(self.folder / "t.txt") as pipe:
            pipe.readline()
        self.assertIn("t.txt: cannot be written: Broken pipe", run.communicate()[1])
        self.throng("run", "--resume", "a.snapshot", "--steps", 0)

    def interrupt_long_step(self, scene, frame):
        run = self.start_with_outputs(scene, frame)
        time.sleep(0.5)
        run.send_signal(signal.SIGINT)
        return run

    def test_a_step_of_very_many_substeps_is_given_up(self):
        field = ENDLESS | {"world": {"min": [0, 0], "max": [150, 150]}, "crowds": [{"count": 20_000}]}
        later = field | {"events": [{"at": 0.08, "set": "substeps", "to": 100_000}]}
        for scene, steps in [(field | {"substeps": 100_000}, 0), (later, 4)]:
            with self.subTest(steps):
                run = self.interrupt_long_step(scene, steps // 2)
                result = json.loads(run.communicate(timeout=15)[0])
                self.assertEqual((run.returncode, result["status"]), (1, "failed"))
                if result["backend"] == "cpu":  # a GPU may get through the step in time
                    self.assertEqual(result["steps"], steps)
                self.assertEqual(self.assert_whole(20_000)["hash"], result["hash"])
                unbroken = self.result("run", "a.json", "--steps", result["steps"])
                self.assertEqual(unbroken["hash"], result["hash"])

    def test_one_long_sum_over_all_pairs_is_given_up(self):
        world = {"min": [0, 0], "max": [3000, 3000], "gravitational_constant": 1e-9}
        stars = {"count": 400_000, "contact": False, "spawn": {"formation": "grid"}}
        scene = {"substeps": 1, "world": world, "crowds": [stars]}
        run = self.start(scene, "--backend", "cpu", "--points", "a.ply", "--points-range", ":0", "--state", "a.csv")
        while not (self.folder / "a_000000.ply").exists():
            self.assertIsNone(run.poll())
            time.sleep(0.01)
        time.sleep(0.5)
        run.send_signal(signal.SIGINT)
        result = json.loads(run.communicate(timeout=20)[0])
        self.assertEqual((run.returncode, result["steps"]), (1, 0))
        self.assertEqual(len((self.folder / "a.csv").read_text().splitlines()), 1 + 400_000)
