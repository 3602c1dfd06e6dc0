"""Run by Blender's Python: opens a stage as the manual does, and prints what Blender shows at some frames."""

import json
import sys
from pathlib import Path

import bpy
from bpy_extras.object_utils import world_to_camera_view

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "python/examples"))
from render_in_blender import open_stage, render

open_stage(sys.argv[1])
scene = bpy.context.scene
scene.render.resolution_x, scene.render.resolution_y = 320, 180
seen = {"last": scene.frame_end, "frames": []}
for frame in map(int, sys.argv[2:]):
    scene.frame_set(frame)
    places = [
        each.matrix_world.translation.copy()
        for each in bpy.context.evaluated_depsgraph_get().object_instances
        if each.is_instance and each.parent.name == "Crowds" and each.object.type == "MESH"
    ]
    seen["frames"].append(
        {
            "places": [place[:] for place in places],
            "pixels": [world_to_camera_view(scene, scene.camera, place)[:2] for place in places],
            "eye": scene.camera.matrix_world.translation[:],
        }
    )
render(Path("rendered"), range(scene.frame_end, scene.frame_end + 1), [320, 180])
Path("seen.json").write_text(json.dumps(seen))
