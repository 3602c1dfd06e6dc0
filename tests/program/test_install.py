import json
import os
import re
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

from support import PROGRAM, ROOT, ProgramTest, slow

BUILD = Path(PROGRAM).parent


@unittest.skipUnless((BUILD / "CPackConfig.cmake").exists(), "the program is not in a build folder")
class Installing(ProgramTest):
    def call(self, *command):
        return subprocess.run(command, cwd=self.folder, check=True, capture_output=True, text=True).stdout

    def check_tree(self, prefix):
        for file in ("throng/configs/scenario.schema.json", "throng/LICENSE", "applications/throng.desktop"):
            self.assertTrue((prefix / "share" / file).is_file(), file)
        self.assertEqual(len(list(prefix.glob("share/icons/**/throng.svg"))), 1)
        program = prefix / "bin/throng"
        drawn = ["--steps", "2", "--frames", "frames", "--size", "160x90", "--set", "view.overlays=true", "--json"]
        self.assertEqual(json.loads(self.call(program, "run", "battle", *drawn))["frames"], 1)
        if "DISPLAY" in os.environ:
            window = json.loads(self.call(program, "doctor", "--json"))["Window"]
            self.assertTrue(window["ok"], window)
        self.assertRegex(
            self.call(program, "--version"), r"^throng \d+\.\d+\.\d+ \(commit \S+, (CUDA for sm_|without CUDA)"
        )

    def test_cmake_installs_a_program_that_runs(self):
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / "prefix")
        self.check_tree(self.folder / "prefix")

    def test_the_manuals_program_builds_against_the_library_and_gets_the_command_lines_hash(self):
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / ".local")
        cmake, program, building, comparing = re.findall(
            r"```\w+\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.S
        )
        (self.folder / "CMakeLists.txt").write_text(cmake)
        (self.folder / "main.cpp").write_text(program)
        printed = self.call("env", f"HOME={self.folder}", "sh", "-ec", building).split()
        self.assertEqual(printed[-1], json.loads(self.throng(*shlex.split(comparing)[1:]).stdout)["hash"])
        self.assertNotRegex(self.call("ldd", "build/example"), "(?i)lib(open|e)?gl[.x]|glfw|libx11")
        included = re.findall(r"#include (.*)", (self.folder / ".local/include/throng/throng.hpp").read_text())
        self.assertEqual([name for name in included if not re.fullmatch("<[a-z_]+>", name)], [])

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "no dpkg-dev")
    @slow
    def test_the_packages_hold_a_program_that_runs(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake")
        (deb,), (tarball,) = self.folder.glob("*.deb"), self.folder.glob("*.tar.gz")
        self.assertIn("libproj", self.call("dpkg-deb", "--field", deb, "Depends"))
        self.assertNotRegex(self.call("dpkg-deb", "--field", deb, "Depends"), "libgl|libegl|libx11")
        self.assertRegex(self.call("dpkg-deb", "--field", deb, "Recommends"), r"libglfw3 \(>= 3\.\d\).*libegl1.*libgl1")
        self.call("dpkg-deb", "--extract", deb, "deb")
        self.check_tree(self.folder / "deb/usr")
        self.call("tar", "-xf", tarball)
        self.check_tree(self.folder / tarball.name.removesuffix(".tar.gz"))

    def test_the_doctor_says_what_is_missing_and_what_to_do(self):
        parts = json.loads(self.throng("doctor", "--json", CUDA_VISIBLE_DEVICES="", PATH="").stdout)
        self.assertEqual(
            [parts[part]["ok"] for part in ("GPU", "OpenGL", "Window", "ffmpeg")], [False, True, False, False]
        )
        self.assertIn("Install ffmpeg", parts["ffmpeg"]["advice"])
