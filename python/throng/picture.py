"""A simulation from above, as SVG. It needs no display and no OpenGL."""

import json
from html import escape
from typing import Any

import numpy as np

from . import _core

MOST_DRAWN = 20_000
WIDTH = 720  # pixels, at most
HEIGHT = 480
MARGIN = 8
CAPTION = 22
FONT = 'font-family="sans-serif" font-size="13" fill="#222"'


def plan_view(run: _core.Run) -> str:
    ground = json.loads(run.ground())
    low, high = np.array(ground["min"]), np.array(ground["max"])
    scale = min(np.array([WIDTH, HEIGHT]) / (high - low))
    width, height = (high - low) * scale + 2 * MARGIN

    def pixels(points: Any) -> Any:
        return (np.asarray(points) - [low[0], high[1]]) * [scale, -scale] + MARGIN

    def path(chains: Any, style: str) -> str:
        moves = ("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in pixels(chain)) for chain in chains)
        return f'<path d="{"".join(moves)}" fill-rule="evenodd" {style}/>'

    def area(polygons: Any, style: str) -> str:
        return path([ring for polygon in polygons for ring in polygon], style)

    parts = [area(ground["walkable"], 'fill="#f4f4f2"')]
    parts += [area(zone, 'fill="#59c27a" fill-opacity="0.3"') for zone in ground["zones"].values()]
    parts.append(path(ground["walls"], 'fill="none" stroke="#222" stroke-width="1.5" stroke-linecap="round"'))

    positions, radii, crowds = (run.column(name, False).numpy() for name in ("position", "radius", "crowd"))
    places = positions[:, :2]
    if storeys := ground["storeys"]:
        parts.append(path(ground["steps"], 'fill="none" stroke="#222" stroke-width="0.5"'))
        below = np.searchsorted([storey["elevation"] for storey in storeys], positions[:, 2] + 1e-3) - 1
        places = places + np.array([storey["shift"] for storey in storeys])[np.maximum(below, 0)]
        for storey in storeys:
            x, y = pixels(storey["corner"])
            parts.append(f'<text x="{x:.0f}" y="{y - 2:.0f}" {FONT}>{escape(storey["name"])}</text>')
    count = len(crowds)
    drawn = np.sort(np.random.default_rng(0).choice(count, min(count, MOST_DRAWN), replace=False))
    scene = run.scene()
    for crowd in np.unique(crowds[drawn]):
        members = drawn[crowds[drawn] == crowd]
        discs = zip(pixels(places[members]), np.maximum(radii[members] * scale, 0.7), strict=True)
        color = json.loads(scene.value(f"crowds.{scene.crowd_names()[crowd]}.color"))
        circles = "".join(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}"/>' for (x, y), radius in discs)
        parts.append(f'<g fill="{escape(color)}">{circles}</g>')

    share = f", of which {len(drawn):,} are drawn" if len(drawn) < count else ""
    caption = f"{run.time():g} s · {count:,} particles{share} · {high[0] - low[0]:.4g} × {high[1] - low[1]:.4g} m"
    size = f"{max(width, 7 * len(caption)):.0f}", f"{height + CAPTION:.0f}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}" viewBox="0 0 {" ".join(size)}">'
        f'<rect width="100%" height="100%" fill="#d9dadc"/>{"".join(parts)}'
        f'<text x="{MARGIN}" y="{height + 13:.0f}" {FONT}>{caption}</text>'
        "</svg>"
    )
