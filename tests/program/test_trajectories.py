"""PedPy, the field's own analysis library, reads our files and finds our figures."""

import math

import pandas
import pedpy
import shapely
from support import ROOM, SHARED, ProgramTest, needs_shared


class Trajectories(ProgramTest):
    def assert_same_figures(self, data, ours):
        line = pedpy.MeasurementLine([(8, 3.4), (8, 4.6)])
        frames = sorted(pedpy.compute_n_t(traj_data=data, measurement_line=line)[1].frame)
        first, last = (math.ceil(len(frames) * tenths / 10) for tenths in (1, 9))
        start, end = frames[first - 1], frames[last - 1]
        self.assertEqual(len(frames), ours["door"]["count"])
        self.assertAlmostEqual((last - first) / (end - start) * data.frame_rate / ours["door"]["flow"], 1, delta=0.01)
        area = pedpy.MeasurementArea([(6, 3), (7.5, 3), (7.5, 5), (6, 5)])
        density = pedpy.compute_classic_density(traj_data=data, measurement_area=area).density
        self.assertAlmostEqual(density.loc[start:end].mean() / ours["queue"]["density"], 1, delta=0.02)

    def test_text(self):
        ours = self.result("run", "room.json", "--trajectories", "t.txt")["measures"]
        self.assert_same_figures(pedpy.load_trajectory(trajectory_file=self.folder / "t.txt"), ours)

    def test_jupedsim_sqlite_at_a_rate_that_does_not_divide_the_step(self):
        ours = self.result("run", "room.json", "--trajectories", "t.sqlite", "--fps", 16)["measures"]
        data = pedpy.load_trajectory_from_jupedsim_sqlite(trajectory_file=self.folder / "t.sqlite")
        floor = pedpy.load_walkable_area_from_jupedsim_sqlite(trajectory_file=self.folder / "t.sqlite")
        self.assertAlmostEqual(floor.area, 64 + 4.8)
        self.assertTrue(pedpy.is_trajectory_valid(traj_data=data, walkable_area=floor))
        self.assert_same_figures(data, ours)

    def floor_in_sqlite(self, walls, doors):
        self.write("walls.json", ROOM | {"world": ROOM["world"] | {"walls": walls}, "doors": doors, "duration": 5})
        self.result("run", "walls.json", "--trajectories", "t.sqlite")
        floor = pedpy.load_walkable_area_from_jupedsim_sqlite(trajectory_file=self.folder / "t.sqlite")
        data = pedpy.load_trajectory_from_jupedsim_sqlite(trajectory_file=self.folder / "t.sqlite")
        self.assertTrue(pedpy.is_trajectory_valid(traj_data=data, walkable_area=floor))
        self.assertAlmostEqual(floor.area, 64 + 4.8, delta=0.03)
        return lambda *points: floor.polygon.covers(shapely.LineString(points))

    def test_jupedsim_sqlite_holds_thin_walls_and_their_doors(self):
        is_free = self.floor_in_sqlite([[[4, 0], [4, 8]]], {"gap": {"line": [[4, 3], [4, 5]]}})
        self.assertEqual([is_free((3, y), (5, y)) for y in (1, 2.9, 4, 7)], [False, False, True, False])

    def test_jupedsim_sqlite_stays_one_polygon_where_walls_shut_a_part_off(self):
        walls = [[[1, 1], [2, 1], [2, 2], [1, 2], [1, 1]], [[0, 6], [3, 6]]]
        is_free = self.floor_in_sqlite(walls, {"shut": {"line": [[3, 6], [3, 8]], "open": False}})
        self.assertFalse(is_free((1.5, 0.5), (1.5, 1.5)) or is_free((1, 5), (1, 7)) or is_free((2, 7), (4, 7)))

    @needs_shared
    def test_jupedsim_sqlite_of_a_real_drawing_is_one_polygon(self):
        plan = SHARED / "data/plans/SiB2023_entrance_jupedsim.dxf"
        self.write("site.json", {"world": {"plan": str(plan)}, "crowds": [{"count": 3}]})
        self.result("run", "site.json", "--steps", 2, "--trajectories", "t.sqlite")
        floor = pedpy.load_walkable_area_from_jupedsim_sqlite(trajectory_file=self.folder / "t.sqlite")
        self.assertAlmostEqual(floor.area, 62975, delta=1)

    def test_our_own_csv_is_a_recording(self):
        ours = self.result("run", "room.json", "--trajectories", "t.csv", "--fps", 10)["measures"]["door"]
        self.write("again.json", ROOM | {"recordings": {"first": {"file": "t.csv", "unit": "m"}}})
        recorded = self.result("run", "again.json", "--steps", 0)["recordings"]["first"]["measures"]["door"]
        self.assertEqual(recorded["count"], 120)
        self.assertAlmostEqual(recorded["flow"] / ours["flow"], 1, delta=0.01)

    def test_csv(self):
        ours = self.result("run", "room.json", "--trajectories", "t.csv", "--fps", 10)["measures"]
        table = pandas.read_csv(self.folder / "t.csv")
        self.assertAlmostEqual((table.time - table.frame / 10).abs().max(), 0)
        self.assert_same_figures(pedpy.TrajectoryData(data=table[["id", "frame", "x", "y"]], frame_rate=10), ours)

    def test_an_ion_is_followed_over_a_nanosecond(self):
        ion = {"radius": 1e-10, "contact": False, "spawn": {"points": [[1e-7, 5e-7]], "velocity": [100, 0]}}
        world = {"min": [0, 0], "max": [1e-6, 1e-6]}
        self.write("ion.json", {"time_step": 1e-11, "duration": 1e-9, "world": world, "crowds": [ion]})
        (warning,) = self.result("run", "ion.json", "--trajectories", "t.txt")["warnings"]
        self.assertIn("1e+11 gives a hundred", warning)
        self.assertEqual(self.result("run", "ion.json", "--trajectories", "t.txt", "--fps", 1e10)["warnings"], [])
        path = pedpy.load_trajectory(trajectory_file=self.folder / "t.txt").data
        self.assertEqual(len(path), 11)
        self.assertLess((path.x - 1e-7 - 1e-8 * path.frame).abs().max(), 1e-11)
