"""Writes a USD layer from commands on standard input. The argument is the layer's file.

A command is a line of JSON. One that has `bytes` is followed by so many bytes of an array.
"""

import json
import signal
import sys
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from pxr import Gf, Sdf, Vt

# A binary layer lets go of its arrays when it is saved, so a long take never holds more than this.
MOST_UNSAVED_BYTES = 100_000_000

ARRAYS = {
    "int[]": (Vt.IntArray, np.int32, ()),
    "int64[]": (Vt.Int64Array, np.int64, ()),
    "float[]": (Vt.FloatArray, np.float32, ()),
    "texCoord2f[]": (Vt.Vec2fArray, np.float32, (2,)),
    "quath[]": (Vt.QuathArray, np.float32, (4,)),
}
VALUES = {"matrix4d": Gf.Matrix4d, "float2": Gf.Vec2f, "double3": Gf.Vec3d, "color3f": Gf.Vec3f}


def value_of(command: dict[str, Any], stream: BinaryIO) -> Any:
    kind = command["type"]
    if "bytes" not in command:
        return VALUES[kind](*command["value"]) if kind in VALUES else command["value"]
    array, number, shape = ARRAYS.get(kind, (Vt.Vec3fArray, np.float32, (3,)))
    numbers: NDArray[Any] = np.frombuffer(stream.read(command["bytes"]), number).reshape(-1, *shape)
    return array.FromNumpy(numbers.astype(np.float16) if kind == "quath[]" else numbers)


def set_attribute(layer: Any, command: dict[str, Any], stream: BinaryIO) -> None:
    prim = layer.GetPrimAtPath(command["prim"])
    name = command["attribute"]
    attribute = prim.attributes.get(name)
    if not attribute:
        variability = Sdf.VariabilityUniform if command.get("uniform") else Sdf.VariabilityVarying
        attribute = Sdf.AttributeSpec(prim, name, Sdf.ValueTypeNames.Find(command["type"]), variability)
    if "interpolation" in command:
        attribute.SetInfo("interpolation", command["interpolation"])
    if "source" in command:
        attribute.connectionPathList.explicitItems = [command["source"]]
    elif "time" in command:
        layer.SetTimeSample(attribute.path, command["time"], value_of(command, stream))
    elif "value" in command or "bytes" in command:
        attribute.default = value_of(command, stream)


def obey(layer: Any, command: dict[str, Any], stream: BinaryIO) -> None:
    if "attribute" in command:
        set_attribute(layer, command, stream)
    elif "relationship" in command:
        prim = layer.GetPrimAtPath(command["prim"])
        Sdf.RelationshipSpec(prim, command["relationship"], custom=False).targetPathList.explicitItems = command[
            "targets"
        ]
        if command["relationship"] == "material:binding":
            prim.SetInfo("apiSchemas", Sdf.TokenListOp.Create(prependedItems=["MaterialBindingAPI"]))
    elif "prim" in command:
        prim = Sdf.CreatePrimInLayer(layer, command["prim"])
        prim.specifier = Sdf.SpecifierDef
        prim.typeName = command["type"]
    else:
        for key, value in command["layer"].items():
            layer.pseudoRoot.SetInfo(key, value)


def main() -> None:
    # After an interrupt, Throng still completes the layer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    layer = Sdf.Layer.CreateNew(sys.argv[1])
    unsaved = 0
    while line := sys.stdin.buffer.readline():
        command = json.loads(line)
        obey(layer, command, sys.stdin.buffer)
        unsaved += command.get("bytes", 0)
        if unsaved > MOST_UNSAVED_BYTES and not sys.argv[1].endswith(".usda"):
            layer.Save()
            unsaved = 0
    if not layer.Save():
        sys.exit("it could not be saved")


if __name__ == "__main__":
    main()
