import json
import math
import xml.etree.ElementTree

from support import ProgramTest

THROW = {
    "duration": 2,
    "world": {"min": [100, 0, 0], "max": [120, 20, 20]},
    "crowds": [
        {"name": "still", "spawn": {"points": [[110, 10, 10]]}},
        {"name": "thrown & <lost>", "radius": 0.3, "spawn": {"points": [[101, 2, 3]], "velocity": [1, 2, 4]}},
    ],
    "strands": [{"name": "rope", "from": [101, 19, 1], "to": [102, 19, 1], "segments": 2}],
}


class PointCaches(ProgramTest):
    def test_vtk_reads_the_vtp_files_that_the_pvd_lists(self):
        from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

        done = self.throng("run", self.write("a.json", THROW), "--points", 'out/a "b" & c.pvd', "--fps", 3)
        self.assertIn("7 frames, in up to", done.stderr)
        listed = xml.etree.ElementTree.parse(self.folder / 'out/a "b" & c.pvd').findall(".//DataSet")
        self.assertEqual(len(listed), 7)
        for frame, entry in enumerate(listed):
            reader = vtkXMLPolyDataReader()
            reader.SetFileName(str(self.folder / "out" / entry.get("file")))
            reader.Update()
            cloud = reader.GetOutput()
            time = frame / 3
            self.assertAlmostEqual(float(entry.get("timestep")), time)
            self.assertEqual((cloud.GetNumberOfPoints(), cloud.GetNumberOfVerts()), (5, 5))
            self.assertLess(math.dist(cloud.GetPoint(1), (101 + time, 2 + 2 * time, 3 + 4 * time)), 1e-3)
            self.assertEqual(cloud.GetPointData().GetArray("velocity").GetTuple(1), (1, 2, 4))
            self.assertEqual([cloud.GetPointData().GetArray("crowd").GetValue(k) for k in range(5)], [0, 1, 2, 2, 2])

    def test_meshio_reads_a_range_of_one_crowd_with_y_up(self):
        import meshio

        options = [
            "--points",
            "a.ply",
            "--points-range",
            "25:27",
            "--points-crowd",
            "thrown & <lost>",
            "--points-up",
            "y",
        ]
        self.assertIn("3 frames, in up to 5 kB", self.throng("check", self.write("a.json", THROW), *options).stderr)
        self.assertIn(
            "8 frames",
            self.throng("check", "a.json", "--points", "a.ply", "--fps", 8, "--speed", 2, "--duration", 1.9).stderr,
        )
        self.assertEqual(list(self.folder.glob("*.ply")), [])
        self.throng("run", "a.json", *options)
        files = sorted(self.folder.glob("*.ply"))
        self.assertEqual([file.name for file in files], ["a_000025.ply", "a_000026.ply", "a_000027.ply"])
        self.assertLess(sum(file.stat().st_size for file in files), 5000)
        cloud = meshio.read(files[0])
        self.assertLess(math.dist(cloud.points[0], (102, 7, -4)), 1e-3)
        self.assertEqual([cloud.point_data[key].tolist() for key in ("id", "vy", "vz")], [[1], [4], [-2]])

    def test_bad_choices_are_refused(self):
        (self.folder / "a.json").write_text(json.dumps(THROW))
        for options, cause in [
            (["--points", "a.abc"], ".ply or .pvd"),
            (["--points", "a.ply", "--points-crowd", "stil"], 'did you mean "still"'),
            (["--points", "a.ply", "--points-range", "90:99"], "starts at frame 90"),
        ]:
            self.assertIn(cause, self.throng("run", "a.json", *options, status=2).stderr)
