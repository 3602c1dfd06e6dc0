"""Renders frames of a stage from `throng run --usd` in Blender, through the stage's own camera.

blender --background --python render_in_blender.py -- STAGE.usdc FOLDER FIRST LAST [WIDTH HEIGHT]
"""

import sys
from pathlib import Path

import bpy


def open_stage(stage: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.world = bpy.data.worlds.new("Sky")  # without one, the import drops the sky
    bpy.ops.wm.usd_import(filepath=stage)
    bpy.context.scene.camera = bpy.data.objects["Camera"]


def render(folder: Path, frames: range, size: list[int]) -> None:
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 16
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x, scene.render.resolution_y = size
    for frame in frames:
        scene.frame_set(frame)
        scene.render.filepath = str(folder.resolve() / f"frame_{frame:06}.png")
        bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    stage_file, folder_name, first, last, *pixels = sys.argv[sys.argv.index("--") + 1 :]
    open_stage(stage_file)
    render(Path(folder_name), range(int(first), int(last) + 1), [int(number) for number in pixels] or [1920, 1080])
