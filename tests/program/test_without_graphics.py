"""A server with no EGL, X11 or GLFW. An empty file ahead of each library keeps it from being loaded."""

import json
import subprocess

from support import PROGRAM, ROOM, ProgramTest

LIBRARIES = ("EGL.so.1", "GL.so.1", "GLX.so.0", "OpenGL.so.0", "GLdispatch.so.0", "X11.so.6", "xcb.so.1", "glfw.so.3")


class WithoutGraphics(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "lib").mkdir()
        for name in LIBRARIES:
            (self.folder / f"lib/lib{name}").touch()

    def bare(self, *arguments, status=0):
        return self.throng(*arguments, status=status, LD_LIBRARY_PATH=str(self.folder / "lib"))

    def test_the_program_is_linked_to_no_library_of_graphics(self):
        linked = subprocess.run(["ldd", PROGRAM], capture_output=True, text=True, check=True).stdout
        self.assertIn("libc.so", linked)
        self.assertNotRegex(linked, r"lib(E?GL|OpenGL|glfw|X[a-z1]|xcb|wayland)")

    def test_runs_studies_and_their_reports_need_none(self):
        outputs = ["--state", "s.csv", "--trajectories", "t.sqlite", "--points", "p.ply", "--report", "r.html"]
        run = json.loads(self.bare("run", "room.json", "--steps", 20, *outputs, "--json").stdout)
        self.assertEqual(run["steps"], 20)
        self.assertIn("<svg", (self.folder / "r.html").read_text())
        self.write("short.json", ROOM | {"duration": 1})
        self.bare("sweep", self.write("study.json", {"scenario": "short.json", "seeds": 2}), "--out", "out")
        self.assertIn("<svg", (self.folder / "out/report.html").read_text())

    def test_a_picture_names_what_to_install_and_spoils_no_file(self):
        (self.folder / "film.mp4").write_text("earlier")
        for output in (["--frames", "frames"], ["--video", "film.mp4"]):
            said = self.bare("run", "room.json", "--steps", 2, *output, status=1).stderr
            self.assertRegex(said, "^a picture needs the library libEGL.so.1.*install libegl1")
        self.assertEqual((self.folder / "film.mp4").read_text(), "earlier")

    def test_the_window_names_what_to_install(self):
        said = self.bare("room.json", status=1).stderr
        self.assertRegex(said, "^the window needs the library libglfw.so.3.*install libglfw3.*throng run")

    def test_the_doctor_names_both(self):
        parts = json.loads(self.bare("doctor", "--json").stdout)
        self.assertTrue(parts["CPU"]["ok"])
        self.assertIn("install libegl1", parts["OpenGL"]["found"])
        self.assertIn("install libglfw3", parts["Window"]["found"])
