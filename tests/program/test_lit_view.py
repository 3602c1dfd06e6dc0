"""The lit view's pictures, measured against geometry that is worked out here."""

import copy
import json
import math
import random
import zipfile

import numpy as np
from figures import HEIGHT, as_glb, rigged
from PIL import Image
from support import ROOM, SHARED, ProgramTest, needs_shared

SIZE = (240, 160)


def field(crowds, **view):
    return {"duration": 4, "world": {"min": [-10, -10], "max": [10, 10]}, "crowds": crowds, "view": view}


def walker(at=(0, 0), way=(1, 0), **keys):
    walk = {"speed": 1.3, "goal": {"direction": way}}
    return {"name": "a", "color": "#ff0000", "spawn": {"points": [at]}, "walk": walk} | keys


def from_above(height):
    """A pixel is then height / 240 metres."""
    return {"eye": [0, 0, height], "target": [0, 0, 0], "focal_length": 36}


def is_red(picture):
    return picture[..., 0] > 2 * picture[..., 1] + 20


def middle_of(mask, height):
    rows, columns = np.nonzero(mask)
    return np.array([columns.mean() + 0.5 - SIZE[0] / 2, SIZE[1] / 2 - rows.mean() - 0.5]) * height / SIZE[0]


class LitView(ProgramTest):
    def film(self, scene, *arguments, folder="frames"):
        source = [self.write("scene.json", scene)] if scene else []
        self.last = self.result("run", *source, "--frames", folder, "--size", "{}x{}".format(*SIZE), *arguments)
        return [np.asarray(Image.open(file), dtype=int) for file in sorted((self.folder / folder).iterdir())]

    def picture(self, scene, *arguments):
        return self.film(scene, "--steps", 0, *arguments)[0]

    def test_a_shadow_falls_where_the_sun_says_from_any_side(self):
        ball = {"count": 1, "radius": 0.5, "fixed": True, "color": "#ff0000", "spawn": {"points": [[0, 0, 2]]}}
        for seed in range(3):
            dice = random.Random(seed)
            azimuth, elevation = dice.uniform(0, 360), dice.uniform(30, 50)
            scene = field([ball], style="lit", sun={"azimuth": azimuth, "elevation": elevation}, **from_above(14))
            scene["world"] = {"min": [-10, -10, 0], "max": [10, 10, 3]}
            picture = self.picture(scene)
            shade = (picture[..., 1] < 0.8 * np.median(picture[..., 1])) & (picture[..., 0] <= picture[..., 2])
            away = -2 / math.tan(math.radians(elevation))
            expected = [away * math.sin(math.radians(azimuth)), away * math.cos(math.radians(azimuth))]
            np.testing.assert_allclose(middle_of(shade, 14), expected, atol=0.08)
            area = math.pi * 0.5**2 / math.sin(math.radians(elevation))
            self.assertAlmostEqual(shade.sum() * (14 / SIZE[0]) ** 2 / area, 1, delta=0.15)

    def test_a_frame_is_the_same_at_any_frame_rate_and_after_a_snapshot(self):
        view = {"trails": 1, "shutter": 0.02, "eye": [1, -2, 3], "follow": "a"}
        for style, shutter in [("lit", 0), ("plain", 0.02)]:
            scene = ROOM | {"duration": 1.5, "view": view | {"style": style, "shutter": shutter}}
            often = self.film(scene, "--fps", 3, folder=f"often {style}")
            drawn = self.last["hash"]
            seldom = self.film(scene, "--fps", 0.75, folder=f"seldom {style}")
            self.result("run", "scene.json", "--duration", 1, "--save", "a.snapshot")
            resumed = self.film(
                None, "--resume", "a.snapshot", "--duration", 1.5, "--fps", 3, folder=f"resumed {style}"
            )
            np.testing.assert_array_equal(seldom[1], often[4])
            np.testing.assert_array_equal(resumed[1], often[4])
            self.assertGreater(np.abs(often[3] - often[4]).mean(), 0.5)
            self.assertEqual(self.result("run", "scene.json")["hash"], drawn)

    def test_a_crowd_keeps_its_look_as_its_detail_falls(self):
        """The same view at ever fewer pixels goes from whole figures by distant ones to splats."""
        crowd = {"count": 3000, "color": "#d04030", "walk": {"goal": {"direction": [1, 0]}}}
        scene = field([crowd], eye=[0, -100, 100], target=[0, 0, 0], focal_length=150)
        scene["world"] = {"min": [-25, -25], "max": [25, 25]}
        name = self.write("crowd.json", scene)
        means = []
        for width in (400, 200, 130, 80, 50, 32, 20):
            self.result("run", name, "--steps", 0, "--frames", "far", "--size", f"{width}x{max(16, width * 4 // 5)}")
            means.append(((np.asarray(Image.open(self.folder / "far/frame_000000.png")) / 255) ** 2.2).mean((0, 1)))
        self.assertLess(np.abs(np.diff(np.array(means) ** (1 / 2.2), axis=0)).max(), 0.04, means)

    def test_motion_blur_is_as_long_as_the_way_while_the_shutter_is_open(self):
        puck = {"radius": 0.3, "color": "#ff0000", "spawn": {"points": [[-4, 0]], "velocity": [20, 0]}}
        widths = []
        for shutter in (0, 0.08):
            scene = field([puck], style="plain", shutter=shutter, **from_above(12)) | {"duration": 0.22}
            row = self.film(scene, "--fps", 5)[1][SIZE[1] // 2]
            widths.append((row[:, 0] > row[:, 1] + 25).sum() * 12 / SIZE[0])
        self.assertAlmostEqual(widths[1] - widths[0], 20 * 0.08, delta=0.25)

    def test_the_ground_carries_a_picture_the_right_way_round(self):
        plan = Image.new("RGB", (40, 20), "white")
        plan.paste("red", (30, 0, 40, 5))
        plan.save(self.folder / "plan.png")
        scene = field([], ground={"file": "plan.png", "box": [[4, -4], [12, 0]]}, **from_above(30))
        np.testing.assert_allclose(middle_of(is_red(self.picture(scene)), 30), [11, -0.5], atol=0.1)

    def test_water_is_one_sheet_that_darkens_with_depth(self):
        def tank(depth):
            water = {"count": round(8000 * depth), "radius": 0.01, "color": "#2080ff", "contact": False}
            water |= {
                "fluid": {"rest_density": 8000},
                "spawn": {"box": [[-0.5, -0.5, 0], [0.5, 0.5, depth]], "formation": "grid"},
            }
            scene = field([water], **from_above(2.5))
            scene["world"] = {"min": [-0.5, -0.5, 0], "max": [0.5, 0.5, 1]}
            return self.picture(scene)[60:100, 100:140]

        shallow, middling, deep = (tank(depth) for depth in (0.1, 0.25, 0.5))
        self.assertTrue((shallow[..., 2] > shallow[..., 0] + 30).all())
        self.assertLess(middling.mean(), shallow.mean())
        self.assertLess(deep.mean(), middling.mean())
        self.assertLess(deep.std((0, 1)).max(), 6)

    def test_a_multitude_looks_the_same_whether_the_back_end_or_opengl_splats_it(self):
        crowd = {
            "count": 20000,
            "radius": 0.1,
            "spawn": {"circle": {"center": [20, 10], "radius": 40}, "velocity": [1, 0]},
        }
        for colors in ("crowd", "speed"):
            scene = field([crowd], style="plain", color_by=colors, pitch=60, yaw=20)
            scene["world"] = {"min": [-80, -60], "max": [80, 60]}
            direct, through = (
                self.picture(scene, "--set", f"view.overlays={on}")[30:110, 60:180] for on in ("false", "true")
            )
            self.assertGreater(direct.std(), 10)
            self.assertLess(np.abs(direct - through).mean(), 0.5)

    def test_a_users_figure_faces_its_way_in_any_form_of_the_file(self):
        Image.new("RGB", (4, 4), "red").save(self.folder / "my skin.png")
        (self.folder / "a.glb").write_bytes(as_glb(rigged()))
        (self.folder / "marked.gltf").write_text(json.dumps(rigged(), indent=1).replace("\n", "\r\n"), "utf-8-sig")
        files = [
            "a.glb",
            "marked.gltf",
            self.write("skinned.gltf", rigged("my%20skin.png")),
            self.write("away.gltf", rigged(drift=1.2)),
        ]
        for turn, file in enumerate(files):
            way = [math.cos(1.7 * turn), math.sin(1.7 * turn)]
            scene = field([walker(way=way, figure={"file": file, "tint": 0})], **from_above(80)) | {"duration": 1.02}
            scene["view"]["focal_length"] = 360
            rows, columns = np.nonzero(is_red(self.film(scene, "--fps", 1)[1]))
            points = np.stack([columns, -rows], 1) * 8 / SIZE[0]
            along = (points - points.mean(0)) @ way
            # Its nose is the long thin part.
            self.assertGreater(along.max(), -1.15 * along.min(), file)
            self.assertAlmostEqual(np.ptp(along), 1.15, delta=0.3)

    def test_scenery_stands_where_it_is_put(self):
        prop = {"file": self.write("a.gltf", rigged()), "position": [3, 0], "scale": 1.5}
        mask = is_red(
            self.picture(field([], scenery={"statue": prop}, eye=[0, -20, 0.01], target=[0, 0, 0.01], focal_length=72))
        )
        rows, columns = np.nonzero(mask)
        self.assertAlmostEqual((columns.mean() - 119.5) / 24, 3, delta=0.15)
        self.assertAlmostEqual((80 - rows.min()) / 24, 1.5 * HEIGHT, delta=0.12)

    def test_what_a_model_lacks_is_named(self):
        rigid, cut = copy.deepcopy(rigged()), copy.deepcopy(rigged())
        del rigid["skins"], rigid["nodes"][3]["skin"]
        cut["accessors"][0]["count"] = 1000
        for model, keys, words in [
            (rigid, {}, "a.gltf has no skeleton"),
            (rigged("gone.png"), {}, 'its texture "gone.png" is missing'),
            (
                rigged(),
                {"clips": {"run": "Wolk"}},
                'figure.clips.run: a.gltf has no clip "Wolk" (did you mean "Walk"?)',
            ),
            (rigged("data:image/webp;base64," + "A" * 400), {}, "embeds data of the type image/webp"),
            (rigged("a" * 400), {}, "is missing"),
            (rigged(walk="Stroll"), {}, "has no clip with walk in its name"),
            (cut, {}, "runs past the end of buffer view 0"),
            (rigged() | {"buffers": [{"byteLength": 9, "uri": "gone.bin"}]}, {}, "gone.bin"),
            (rigged() | {"extensionsRequired": ["KHR_draco_mesh_compression"]}, {}, "without compression"),
        ]:
            scene = field([walker(figure={"file": self.write("a.gltf", model)} | keys)])
            self.assertIn(words, self.throng("check", self.write("bad.json", scene), status=2).stderr)

    @needs_shared
    def test_a_real_figure_stands_as_tall_as_it_is_and_goes_into_a_snapshot(self):
        with zipfile.ZipFile(SHARED / "data/figures/mannequin.zip") as archive:
            archive.extractall(self.folder / "art")
        figure = {"file": "art/AnimationLibrary_Godot_Standard.gltf", "tint": 1}
        scene = field([walker(figure=figure)], eye=[0, -12, 0.01], target=[0, 0, 0.01], focal_length=72)
        self.result("run", self.write("scene.json", scene), "--steps", 0, "--save", "a.snapshot")
        (self.folder / "art").rename(self.folder / "moved")
        rows, _ = np.nonzero(is_red(self.film(None, "--resume", "a.snapshot", "--steps", 0)[0]))
        self.assertAlmostEqual((80 - rows.min()) / 40, 1.83, delta=0.15)
