"""A rigged glTF figure whose stride is known: a body, and two feet that slide back by half a stride while down."""

import base64
import itertools
import json
import struct

STRIDE = 1.2  # m
HEIGHT = 1.8


def box(low, high):
    corners = [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    return [corners[face[k]] for face in faces for k in (0, 1, 2, 0, 2, 3)]


def rigged(texture=None, walk="Walk", drift=0):
    """Its nose points along +z, as glTF asks. With `drift`, the walk carries it that far forward."""
    data = bytearray()
    views, accessors = [], []

    def add(rows, kind, letter="f"):
        packed = struct.pack(f"<{len(rows) * len(rows[0])}{letter}", *itertools.chain(*rows))
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        data.extend(packed)
        component = {"f": 5126, "H": 5123}[letter]
        accessors.append({"bufferView": len(views) - 1, "componentType": component, "count": len(rows), "type": kind})
        return len(accessors) - 1

    parts = [
        (0, box((-0.2, 0.5, -0.1), (0.2, HEIGHT, 0.1)) + box((-0.05, 1.5, 0.1), (0.05, 1.6, 0.9))),
        (1, box((0.05, 0, -0.1), (0.15, 0.1, 0.1))),
        (2, box((-0.15, 0, -0.1), (-0.05, 0.1, 0.1))),
    ]
    points = [point for _, own in parts for point in own]
    attributes = {
        "POSITION": add(points, "VEC3"),
        "TEXCOORD_0": add([(0.5, 0.5)] * len(points), "VEC2"),
        "JOINTS_0": add([(joint, 0, 0, 0) for joint, own in parts for _ in own], "VEC4", "H"),
        "WEIGHTS_0": add([(1, 0, 0, 0)] * len(points), "VEC4"),
    }
    times = add([(0,), (0.25,), (0.5,), (0.75,), (1,)], "SCALAR")
    reach = STRIDE / 4
    step = [(0, 0, reach), (0, 0, 0), (0, 0, -reach), (0, 0.2, 0)]
    paths = [[(0, 0, drift * k / 4) for k in range(5)], [*step, step[0]], [*step[2:], *step[:3]]]
    material = {"baseColorFactor": [0.9, 0.02, 0.02, 1]} if texture is None else {"baseColorTexture": {"index": 0}}
    return {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0, 3]}],
        "nodes": [{"children": [1, 2]}, {"name": "left"}, {"name": "right"}, {"mesh": 0, "skin": 0}],
        "skins": [{"joints": [0, 1, 2], "inverseBindMatrices": add([[k % 5 == 0 for k in range(16)]] * 3, "MAT4")}],
        "meshes": [{"primitives": [{"attributes": attributes, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": material}],
        **({"textures": [{"source": 0}], "images": [{"uri": texture}]} if texture else {}),
        "animations": [
            {
                "name": walk,
                "samplers": [{"input": times, "output": add(path, "VEC3")} for path in paths],
                "channels": [{"sampler": k, "target": {"node": k, "path": "translation"}} for k in range(3)],
            }
        ],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [
            {"byteLength": len(data), "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}
        ],
    }


def as_glb(model):
    data = base64.b64decode(model["buffers"][0]["uri"].split(",")[1])
    text = json.dumps(model | {"buffers": [{"byteLength": len(data)}]}).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
