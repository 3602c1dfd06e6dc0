"""Every release must open the files in tests/fixtures whole."""

from support import ROOT, ProgramTest

FIXTURES = ROOT / "tests/fixtures"


class VersionOne(ProgramTest):
    def check_the_end(self, result):
        crowds = result["crowds"]
        self.assertEqual((result["steps"], result["warnings"]), (300, []))
        self.assertEqual(
            {name: crowd["spawned"] for name, crowd in crowds.items()},
            {"people": 8, "late": 4, "red": 5, "blue": 4, "crates": 3, "drifter": 1},
        )
        self.assertAlmostEqual(crowds["drifter"]["centroid"][0], 1 + 0.5 * 6, places=4)
        self.assertEqual((result["strands"]["rope"]["springs"], result["meshes"]["fence"]["triangles"]), (5, 4))
        self.assertGreater(result["measures"]["gap"]["count"], 2)

    def test_the_scenario_runs(self):
        self.check_the_end(self.result("run", FIXTURES / "version-1.json"))

    def test_the_snapshot_holds_what_was_saved_and_goes_on(self):
        saved = self.result("run", "--resume", FIXTURES / "version-1.snapshot", "--steps", 0)
        self.assertEqual(
            (saved["steps"], saved["crowds"]["blue"]["dead"], saved["crowds"]["late"]["alive"]), (100, 2, 2)
        )
        self.assertAlmostEqual(saved["crowds"]["people"]["centroid"][0], 7.26513, places=4)
        self.assertEqual(saved["measures"]["gap"]["count"], 1)
        self.check_the_end(self.result("run", "--resume", FIXTURES / "version-1.snapshot"))

    def test_a_snapshot_of_version_5_goes_on_with_its_ride_in_a_lift(self):
        resume = ("run", "--resume", FIXTURES / "version-5-lift.snapshot")
        car = self.result(*resume, "--steps", 0)["lifts"]["car"]
        self.assertEqual((car["aboard"], car["trips"], round(car["height"], 2)), (6, 1, 9.2))
        car = self.result(*resume)["lifts"]["car"]
        self.assertEqual((car["count"], car["trips"]), (10, 2))
