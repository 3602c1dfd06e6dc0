"""What a change to a header rebuilds, as the compiler has told Ninja."""

import subprocess
import unittest
from pathlib import Path

from support import PROGRAM

BUILD = Path(PROGRAM).parent


@unittest.skipUnless((BUILD / ".ninja_deps").exists(), "the program is not in a Ninja build folder")
class Layers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        listing = subprocess.run(
            ["ninja", "-C", BUILD, "-t", "deps"], capture_output=True, text=True, check=True
        ).stdout
        cls.headers = {block.split(":")[0]: block for block in listing.split("\n\n") if not block.startswith("tests/")}

    def rebuilt_by(self, header):
        return [target for target, headers in self.headers.items() if header in headers]

    def test_the_window_the_studies_and_the_outputs_see_no_system(self):
        outer = ("src/app/", "src/ui/", "src/study/", "src/output/", "src/render/", "src/usd/", "src/api/")
        for module in outer:
            self.assertTrue(any(target.startswith(module) for target in self.headers), module)
        self.assertEqual([target for target in self.rebuilt_by("/systems/") if target.startswith(outer)], [])

    def test_a_law_rebuilds_its_own_system_and_the_pass_that_applies_all_laws(self):
        for system in ("contact", "fluid", "walking", "combat", "beacons"):
            with self.subTest(system):
                rebuilt = self.rebuilt_by(f"/systems/{system}/law.hpp")
                self.assertTrue(rebuilt)
                readers = "agenda|" if system == "beacons" else ""  # a beacon can raise the alarm
                for target in rebuilt:
                    self.assertRegex(
                        target, f"(?i){system}|{readers}advance|listed|one_block|inspect|observe|splat|column"
                    )
