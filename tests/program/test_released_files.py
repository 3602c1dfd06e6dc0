"""Snapshots of the first release hold the files that they were made from, in the form that it read them into."""

import csv

from support import ROOT, ProgramTest


class ReleasedFiles(ProgramTest):
    def resume(self, name, *arguments):
        snapshot = ROOT / f"tests/fixtures/release-1/reader-{name}.snapshot"
        return self.result("run", "--resume", snapshot, "--threads", 1, *arguments)

    def test_plans_keep_their_floor_and_people_leave(self):
        # The hall is 20 m by 10 m. At 60° north a degree is 55,800 m east and 111,412 m north.
        for name, area in (("dxf", 200 - 2), ("image", 200 - 7.5), ("degrees", 22.32 * 11.1412)):
            with self.subTest(name):
                result = self.resume(name)
                self.assertAlmostEqual(result["world"]["walkable_area"], area, delta=0.005)
                self.assertEqual((result["status"], result["crowds"]["a"]["exited"]), ("emptied", 6))

    def test_a_drawing_keeps_its_thin_wall_and_needs_no_gdal(self):
        snapshot = ROOT / "tests/fixtures/release-1/reader-dxf.snapshot"
        self.throng("run", "--resume", snapshot, "--steps", 0, PATH="")
        result = self.resume("dxf", "--set", 'measures.gap={"line": [[10, 8], [10, 10]]}')
        self.assertEqual(result["measures"]["gap"]["count"], 6)

    def test_meshes_keep_their_vertices_and_pins(self):
        meshes = self.resume("meshes", "--state", "state.csv")["meshes"]
        self.assertEqual(
            {name: (mesh["vertices"], mesh["triangles"], mesh["springs"]) for name, mesh in meshes.items()},
            {"cloth": (9, 8, 16), "tile": (4, 2, 5), "wedge": (3, 1, 3)},
        )
        with (self.folder / "state.csv").open() as file:
            heights = [float(row["z"]) for row in csv.DictReader(file) if row["crowd"] == "cloth"]
        self.assertEqual([index for index, height in enumerate(heights) if abs(height - 1) > 1e-4], [2])

    def test_antennas_keep_their_patterns(self):
        # They sound after the snapshot. At 10 m the horn gives 80 dB east and 60 dB west, and the panel 55 dB.
        crowds = self.resume("antennas")["crowds"]
        self.assertEqual((crowds["east"]["reached"], crowds["west"]["reached"]), (1, 0))

    def test_a_recording_keeps_its_rate_and_unit(self):
        line = self.resume("recording")["recordings"]["lab"]["measures"]["line"]
        self.assertEqual(line["count"], 6)
        self.assertAlmostEqual(line["flow"], 0.5, delta=0.01)
