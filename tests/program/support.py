"""What the tests of the whole program share."""

import atexit
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(Path(os.environ.get("THRONG", ROOT / "build/throng")).resolve())
SHARED = Path(os.environ.get("THRONG_SHARED", ROOT.parent / "shared")).resolve()
needs_shared = unittest.skipUnless((SHARED / "scenarios").is_dir(), "no reference data: set THRONG_SHARED")
slow = unittest.skipUnless("THRONG_SLOW" in os.environ, "slow: scripts/test --full runs it")
PACKAGE = Path(os.environ.get("THRONG_PACKAGE", Path(PROGRAM).parent / "python")).resolve()

# One cache for all tests, so that each behaviour is compiled once and the user's own cache is left alone.
CACHE = tempfile.TemporaryDirectory(prefix="throng's cache ")
atexit.register(CACHE.cleanup)
os.environ["XDG_CACHE_HOME"] = CACHE.name

ROOM = {
    "duration": 200,
    "world": {"plan": {"wkt": "POLYGON ((0 0, 8 0, 8 3.4, 12 3.4, 12 4.6, 8 4.6, 8 8, 0 8, 0 0))"}},
    "zones": {"out": {"box": [[11, 3.4], [12, 4.6]]}},
    "crowds": [{"name": "a", "count": 120, "spawn": {"box": [[0, 0], [8, 8]]}, "walk": {"goal": "out"}}],
    "measures": {"door": {"line": [[8, 3.4], [8, 4.6]]}, "queue": {"box": [[6, 3], [7.5, 5]], "during": "door"}},
}


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="throng it's ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.write("room.json", ROOM)

    def write(self, name, document):
        (self.folder / name).write_text(json.dumps(document))
        return name

    def throng(self, *arguments, status=0, **environment):
        """Runs the program with no display, and checks its exit status."""
        variables = {key: value for key, value in os.environ.items() if key != "DISPLAY"} | environment
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)], cwd=self.folder, env=variables, capture_output=True, text=True, timeout=600
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def result(self, *arguments):
        return json.loads(self.throng(*arguments, "--json").stdout)

    def has_gpu(self):
        return self.result("check", "room.json")["backend"] == "cuda"

    def probe(self, video):
        entries = "stream=width,height,pix_fmt,nb_read_frames"
        command = ["ffprobe", "-v", "error", "-count_frames", "-show_entries", entries, "-of", "json"]
        output = subprocess.run([*command, self.folder / video], capture_output=True, check=True).stdout
        return json.loads(output)["streams"][0]
