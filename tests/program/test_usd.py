"""Stages, as USD's own library and the real Blender read them."""

import csv
import json
import math
import os
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
from figures import STRIDE, rigged
from PIL import Image
from pxr import Gf, Usd, UsdGeom, UsdValidation
from support import ROOM, ProgramTest

EYES = [[2, -6, 3], [8, -6, 5]]
TAKE = ROOM | {
    "duration": 8,
    "view": {"focal_length": 30, "keys": [{"at": 8 * k, "eye": EYES[k], "target": [6, 4, 1]} for k in (0, 1)]},
}


class Stages(ProgramTest):
    def export(self, scene, *arguments, name="take.usdc"):
        source = scene if isinstance(scene, str) else self.write("take.json", scene)
        self.throng("run", source, "--usd", name, *arguments, THRONG_PYTHON=sys.executable)
        stage = Usd.Stage.Open(str(self.folder / name))
        stage.Reload()
        validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
        self.assertEqual(
            [fault.GetErrorAsString() for fault in UsdValidation.ValidationContext(validators).Validate(stage)], []
        )
        return stage

    def state_at(self, seconds):
        self.result("run", "take.json", "--duration", seconds, "--state", "state.csv")
        with open(self.folder / "state.csv") as file:
            return {
                int(row["id"]): [float(row[key]) for key in ("x", "y", "z", "vx", "vy")] for row in csv.DictReader(file)
            }

    @staticmethod
    def matrices(stage, frame):
        crowds = UsdGeom.PointInstancer(stage.GetPrimAtPath("/World/Crowds"))
        world = crowds.ComputeLocalToWorldTransform(frame)
        own = crowds.ComputeInstanceTransformsAtTime(frame, frame)
        return {number: matrix * world for number, matrix in zip(crowds.GetIdsAttr().Get(frame), own, strict=True)}


class InUsd(Stages):
    def test_people_keep_their_ids_places_and_headings_and_the_camera_its_keys(self):
        stage = self.export(TAKE, "--fps", 10)
        self.assertEqual(
            (stage.GetEndTimeCode(), stage.GetTimeCodesPerSecond(), UsdGeom.GetStageUpAxis(stage)), (80, 10, "Z")
        )
        for frame, eye in [(0, EYES[0]), (40, [5, -6, 4]), (80, EYES[1])]:
            state, matrices = self.state_at(frame / 10), self.matrices(stage, frame)
            self.assertEqual(list(matrices), list(state))
            np.testing.assert_allclose(
                [m.ExtractTranslation() for m in matrices.values()], [row[:3] for row in state.values()], atol=1e-4
            )
            camera = UsdGeom.Camera(stage.GetPrimAtPath("/World/Camera")).GetCamera(frame)
            np.testing.assert_allclose(camera.frustum.position, eye, atol=1e-3)
            np.testing.assert_allclose(
                camera.frustum.ComputeViewDirection(), (Gf.Vec3d(6, 4, 1) - Gf.Vec3d(*eye)).GetNormalized(), atol=1e-4
            )
            self.assertAlmostEqual(
                camera.GetFieldOfView(Gf.Camera.FOVHorizontal), 2 * math.degrees(math.atan(18 / 30)), 3
            )
        self.assertLess(len(state), 120)
        walking = [number for number, row in state.items() if row[3] > 0.8]
        self.assertTrue(walking)
        for number in walking:
            self.assertGreater(matrices[number].TransformDir((1, 0, 0)).GetNormalized()[0], 0.9)

    def test_a_users_figure_takes_a_stride_for_each_stride_of_its_clip(self):
        Image.new("RGB", (4, 4), "red").save(self.folder / "skin.png")
        for model in (rigged("skin.png"), rigged(drift=STRIDE)):
            crowd = {"spawn": {"points": [[1, 5]]}, "walk": {"speed": 1.1, "goal": {"direction": [1, 0]}}}
            crowd["figure"] = {"file": self.write("a.gltf", model)}
            stage = self.export(
                {"duration": 12, "world": {"min": [0, 0], "max": [30, 10]}, "crowds": [crowd]}, "--fps", 10
            )
            gait = stage.GetAttributeAtPath("/World/Crowds.primvars:gait")
            strides = np.ptp(np.unwrap([gait.Get(frame)[0] for frame in range(20, 121)], period=1))
            first, last = (self.matrices(stage, frame)[0] for frame in (20, 120))
            way = last.ExtractTranslation()[0] - first.ExtractTranslation()[0]
            self.assertAlmostEqual(way / strides / first.GetRow3(2).GetLength(), STRIDE, delta=0.02)

    def test_cloth_ropes_grains_terrain_and_arrows_are_there(self):
        for scene, seconds, name, prims in [
            ("net", 0.6, "net.usda", ["Mesh0"]),
            ("barrier", 0.4, "barrier.usd", ["Strand0", "Mesh1"]),
            ("pitched-battle", 6, "battle.usdc", ["Arrows", "Set/Terrain"]),
        ]:
            stage = self.export(scene, "--duration", seconds, "--fps", 2 / seconds, name=name)
            for prim in prims:
                self.assertFalse(
                    UsdGeom.Imageable(stage.GetPrimAtPath(f"/World/{prim}"))
                    .ComputeWorldBound(2, "default")
                    .GetRange()
                    .IsEmpty(),
                    prim,
                )

    def test_a_site_in_map_coordinates_keeps_its_precision(self):
        crowd = {"spawn": {"points": [[500003.123, 5600004.567]]}, "walk": {"goal": {"direction": [1, 0]}}}
        stage = self.export({"world": {"min": [5e5, 5.6e6], "max": [500010, 5600010]}, "crowds": [crowd]}, "--steps", 0)
        data = stage.GetRootLayer().customLayerData
        place = self.matrices(stage, 0)[0].ExtractTranslation()
        np.testing.assert_allclose(
            [place[0] + data["offset_x"], place[1] + data["offset_y"]], [500003.123, 5600004.567], atol=1e-4, rtol=0
        )

    def test_a_failed_export_leaves_the_older_file_whole(self):
        (self.folder / "take.usdc").write_text("older")
        for name, script, words in [
            ("bare", "exit 1", "pip install usd-core numpy"),
            ("full", f'[ -z "$4" ] || ulimit -f 64; exec "{sys.executable}" "$@"', "take.usdc: cannot be written"),
        ]:
            (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
            (self.folder / name).chmod(0o755)
            done = self.throng(
                "run",
                "room.json",
                "--duration",
                2,
                "--usd",
                "take.usdc",
                status=1,
                THRONG_PYTHON=str(self.folder / name),
            )
            self.assertIn(words, done.stderr)
            self.assertEqual((self.folder / "take.usdc").read_text(), "older")
        self.assertEqual(
            sorted(path.name for path in self.folder.iterdir()), ["bare", "full", "room.json", "take.usdc"]
        )
        self.assertIn("must end in .usdc", self.throng("run", "room.json", "--usd", "a.abc", status=2).stderr)


@unittest.skipUnless(os.environ.get("THRONG_BLENDER_PYTHON"), "no Blender: scripts/test --full installs it")
class InBlender(Stages):
    def test_it_shows_the_count_the_places_and_the_camera_at_the_first_middle_and_last_frame(self):
        self.export(TAKE, "--fps", 10)
        script = Path(__file__).with_name("in_blender.py")
        subprocess.run(
            [os.environ["THRONG_BLENDER_PYTHON"], "-B", script, "take.usdc", "0", "40", "80"],
            cwd=self.folder,
            check=True,
        )
        seen = json.loads((self.folder / "seen.json").read_text())
        self.assertEqual(seen["last"], 80)
        for frame, seconds, eye in zip(seen["frames"], (0, 4, 8), (EYES[0], [5, -6, 4], EYES[1]), strict=True):
            places = np.array([row[:3] for row in self.state_at(seconds).values()])
            np.testing.assert_allclose(frame["places"], places, atol=1e-3)
            np.testing.assert_allclose(frame["eye"], eye, atol=1e-3)
            ahead = np.subtract([6, 4, 1], eye) / math.dist([6, 4, 1], eye)
            right = np.cross(ahead, [0, 0, 1]) / np.hypot(*ahead[:2])
            slopes = (places - eye) @ np.stack([right, np.cross(right, ahead)], 1) / ((places - eye) @ ahead)[:, None]
            np.testing.assert_allclose(frame["pixels"], 0.5 + slopes * 30 / [36, 36 * 9 / 16], atol=1e-3)
        # Blender's picture is lit, and its people are as blue as the crowd.
        picture = np.asarray(Image.open(self.folder / "rendered/frame_000080.png").convert("RGB"), dtype=int)[40:]
        self.assertGreater(picture.mean(), 80)
        # The sky lights the shadows.
        self.assertLess((picture.max(2) < 15).mean(), 0.002)
        self.assertGreater((picture[..., 2] > picture[..., 0] + 60).mean(), 0.02)
