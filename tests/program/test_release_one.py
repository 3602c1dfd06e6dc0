"""Every release must open the first release's snapshots whole.

Beside each snapshot in tests/fixtures/release-1 lie the result and the state that the first release reported for it.
Change none of them.
"""

import json

from support import ROOT, ProgramTest

FIXTURES = ROOT / "tests/fixtures/release-1"
SYSTEMS = ("walkers", "grains", "fluid", "combat", "charges", "bodies", "beacons")


class ReleaseOne(ProgramTest):
    def assert_holds(self, found, saved, place):
        """Later releases may add keys."""
        if isinstance(saved, dict):
            for key, value in saved.items():
                self.assert_holds(found[key], value, f"{place}.{key}")
        elif isinstance(saved, list):
            self.assertEqual(len(found), len(saved), place)
            for index, value in enumerate(saved):
                self.assert_holds(found[index], value, f"{place}.{index}")
        elif isinstance(saved, float):
            self.assertAlmostEqual(found, saved, delta=1e-5 * max(1, abs(saved)), msg=place)
        else:
            self.assertEqual(found, saved, place)

    def test_each_system_holds_what_was_saved(self):
        for name in SYSTEMS:
            with self.subTest(name):
                snapshot = FIXTURES / f"{name}.snapshot"
                result = self.result("run", "--resume", snapshot, "--steps", 0, "--state", "state.csv")
                self.assert_holds(result, json.loads((FIXTURES / f"{name}.result.json").read_text()), name)
                state = (self.folder / "state.csv").read_text()
                self.assertEqual(state, (FIXTURES / f"{name}.state.csv").read_text())

    def test_each_system_goes_on_to_its_end(self):
        ends = {name: self.result("run", "--resume", FIXTURES / f"{name}.snapshot") for name in SYSTEMS}
        for name, end in ends.items():
            self.assertIn(end["status"], ("finished", "emptied", "stalled"), name)
            for crowd in end["crowds"].values():
                self.assertEqual(crowd["spawned"], crowd["alive"] + crowd["dead"] + crowd["exited"], name)
        walkers = ends["walkers"]
        self.assertEqual([crowd["exited"] for crowd in walkers["crowds"].values()], [12, 4])
        self.assertEqual(walkers["measures"]["neck"]["count"], 16)
        self.assertLess(ends["grains"]["crowds"]["sand"]["centroid"][2], 0.1)
        self.assertLess(ends["fluid"]["crowds"]["water"]["centroid"][1], 0.16)
