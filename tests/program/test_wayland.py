"""The window under Weston, with a screen at 200 % that goes blank. It needs a GLFW that speaks Wayland."""

import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from support import PROGRAM, ROOT, ProgramTest


@unittest.skipUnless(os.environ.get("DISPLAY") and shutil.which("weston"), "no display, or no weston")
class Wayland(ProgramTest):
    def wait(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def start(self, command, **options):
        process = subprocess.Popen(command, cwd=self.folder, **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def test_the_window_fits_has_its_id_and_records_while_the_screen_is_blank(self):
        runtime = self.enterContext(tempfile.TemporaryDirectory())  # a socket's path must be short
        variables = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
        variables |= {"XDG_RUNTIME_DIR": runtime, "WAYLAND_DISPLAY": "own", "XDG_STATE_HOME": str(self.folder)}
        # The headless back end has no keyboard, which crashes GLFW 3.4.
        screen = ["--backend=x11-backend.so", "--use-pixman", "--width=800", "--height=450", "--scale=2"]
        weston = ["weston", *screen, "--no-config", "--socket=own", "--idle-time=5"]
        self.start(weston, env=os.environ | {"XDG_RUNTIME_DIR": runtime}, stderr=subprocess.DEVNULL)
        self.wait((Path(runtime) / "own").exists)
        blank_by = time.monotonic() + 7

        film = ["--frames", "film", "--size", "64x36", "--duration", "1e4", "--set", "crowds.a.walk.goal=null"]
        with open(self.folder / "log", "w") as log:
            command = [PROGRAM, "room.json", *film, "--ui-report", "ui.json"]
            window = self.start(command, env=variables | {"WAYLAND_DEBUG": "client"}, stderr=log)

        def state():
            report = self.folder / "ui.json"
            return json.loads(report.read_text()) if report.exists() else {"frames": 0}

        self.wait(lambda: state()["frames"] > 0 or window.poll() is not None)
        if "there is no display" in (self.folder / "log").read_text():
            self.skipTest("GLFW is built without Wayland")
        self.assertIsNone(window.poll())
        self.wait(lambda: state()["window"]["font_pixels"] == 32)
        self.assertEqual(state()["window"], {"size": [720, 405], "pixels": [1440, 810], "font_pixels": 32})
        (entry,) = ROOT.glob("assets/*.desktop")
        self.assertIn(f'set_app_id("{entry.stem}")', (self.folder / "log").read_text())

        time.sleep(max(blank_by - time.monotonic(), 0))
        recorded = state()["frames"]
        self.wait(lambda: state()["frames"] > recorded + 5, 20)
