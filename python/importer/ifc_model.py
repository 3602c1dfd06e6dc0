"""Opens an IFC file, and sorts its elements' bodies by their roles."""

import os
import tempfile
import zipfile
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ifcopenshell
import ifcopenshell.geom
import ifcopenshell.util.element
import ifcopenshell.util.placement
import ifcopenshell.util.unit
import numpy as np

from .bodies import Body
from .draft import Draft
from .plane import Vector
from .refusal import Refusal

LARGEST = 2 << 30  # bytes
ROLES = {
    "floor": ("IfcSlab", "IfcCovering"),
    "wall": ("IfcWall", "IfcColumn", "IfcCurtainWall", "IfcPlate", "IfcWindow", "IfcRailing", "IfcChimney"),
    "door": ("IfcDoor",),
    "room": ("IfcSpace",),
    "stair": ("IfcStair", "IfcStairFlight", "IfcRamp", "IfcRampFlight"),
}
UNSEEN = ("IfcFeatureElement", "IfcAnnotation", "IfcVirtualElement", "IfcGrid", "IfcSite", "IfcBuilding")


@dataclass(eq=False)
class Element:
    entity: Any
    body: Body

    @property
    def label(self) -> str:
        return label_of(self.entity)

    @property
    def axis(self) -> Vector:
        """Its own x axis."""
        return np.array(ifcopenshell.util.placement.get_local_placement(self.entity.ObjectPlacement)[:2, 0])

    @property
    def is_external(self) -> bool:
        return ifcopenshell.util.element.get_pset(self.entity, "Pset_DoorCommon", "IsExternal") is True


@dataclass(eq=False)
class Storey:
    name: str
    height: float
    """In the model's coordinates."""
    elevation: float
    """Above the building's own zero."""


def label_of(entity: Any) -> str:
    return f"{entity.Name or entity.is_a()} (#{entity.id()})"


def whole_of(entity: Any) -> Any:
    """The stair or the curtain wall that it is a part of, or else itself."""
    whole = ifcopenshell.util.element.get_aggregate(entity)
    return whole if whole is not None and whole.is_a("IfcElement") else entity


class Model:
    def __init__(self, file: Path, scale: float | None, draft: Draft) -> None:
        self._file = _open(file)
        own_unit = ifcopenshell.util.unit.calculate_unit_scale(self._file)
        self.unit: float = scale or own_unit
        self.storeys = [self._storey(storey) for storey in self._file.by_type("IfcBuildingStorey")]
        roles = {
            entity.id(): draft.role_of(*_layer_of(entity))
            for entity in self._file.by_type("IfcProduct")
            if entity.Representation and not any(map(entity.is_a, UNSEEN))
        }
        draft.check_roles()
        wanted = [self._file.by_id(number) for number, role in roles.items() if role != "skip"]
        bodies = self._bodies(wanted, self.unit / own_unit)
        self.elements: dict[str, list[Element]] = defaultdict(list)
        for entity in wanted:
            if entity.id() in bodies:
                role = "wall" if roles[entity.id()] == "obstacle" else roles[entity.id()]
                self.elements[role].append(Element(entity, bodies[entity.id()]))
            elif not entity.IsDecomposedBy:
                draft.note("skipped what has no body that can be read", label_of(entity))
        for entity in self._file.by_type("IfcTransportElement"):
            draft.note("skipped lifts and escalators", label_of(entity))

    def _storey(self, storey: Any) -> Storey:
        elevation = (storey.Elevation or 0) * self.unit
        placement = storey.ObjectPlacement
        height = (
            ifcopenshell.util.placement.get_local_placement(placement)[2, 3] * self.unit if placement else elevation
        )
        return Storey(storey.Name or storey.LongName or "storey", height, elevation)

    def _bodies(self, entities: list[Any], stretch: float) -> dict[int, Body]:
        settings = ifcopenshell.geom.settings()
        settings.set("use-world-coords", True)
        settings.set("mesher-linear-deflection", 0.01)
        bodies = {}
        for shape in (
            ifcopenshell.geom.iterate(settings, self._file, len(os.sched_getaffinity(0)), include=entities)
            if entities
            else []
        ):
            corners = np.frombuffer(shape.geometry.verts_buffer).reshape(-1, 3) * stretch
            faces = np.frombuffer(shape.geometry.faces_buffer, dtype=np.int32).reshape(-1, 3)
            if len(faces) and np.isfinite(corners).all():
                bodies[shape.id] = Body(corners[faces])
        return bodies


def _layer_of(entity: Any) -> tuple[str, str]:
    """Its class, and the role of that. The parts of a stair or a curtain wall go with the whole."""
    whole = whole_of(entity)
    if entity.is_a("IfcCovering") and ifcopenshell.util.element.get_predefined_type(entity) != "FLOORING":
        return "IfcCovering, not flooring", "skip"
    is_part = (whole.is_a("IfcCurtainWall") and not entity.is_a("IfcDoor")) or (
        any(map(whole.is_a, ROLES["stair"])) and not any(map(entity.is_a, ("IfcRailing", "IfcMember")))
    )
    typical = whole if is_part else entity
    known = ((kind, role) for role, kinds in ROLES.items() for kind in kinds if typical.is_a(kind))
    return next(known, (typical.is_a(), "skip"))


def _text_of(file: Path) -> bytes:
    if not zipfile.is_zipfile(file) and file.suffix.lower() != ".ifczip":
        size, read = file.stat().st_size, file.read_bytes
    else:
        archive = zipfile.ZipFile(file)
        models = [
            one
            for one in archive.infolist()
            if one.filename.lower().endswith(".ifc") and "__MACOSX" not in one.filename
        ]
        if len(models) != 1:
            raise Refusal(f"holds {len(models)} .ifc files, and must hold one")
        size, read = models[0].file_size, lambda: archive.read(models[0])
    if size > LARGEST:
        raise Refusal(f"holds {size / 2**30:.1f} GiB, and the limit is 2 GiB")
    return read()


def _open(file: Path) -> Any:
    try:
        text = _text_of(file).removeprefix(b"\xef\xbb\xbf").strip(b" \t\r\n\0\x1a")
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise Refusal(f"is a damaged archive: {error}") from None
    if b"ISO-10303-21" not in text[:4096]:
        raise Refusal("is no IFC file: it does not begin with ISO-10303-21")
    if b"END-ISO-10303-21" not in text[-4096:]:
        raise Refusal("is cut short: it does not end with END-ISO-10303-21")
    with tempfile.NamedTemporaryFile(suffix=".ifc") as plain:
        Path(plain.name).write_bytes(text)
        try:
            model = ifcopenshell.open(plain.name)
        except (ifcopenshell.Error, OSError, RuntimeError) as error:
            raise Refusal(f"cannot be read: {str(error).replace(plain.name, file.name)}") from None
    # A model with a piece missing would lose walls unseen.
    if faults := [line for line in ifcopenshell.get_log().splitlines() if "not found" in line]:
        raise Refusal(f"is damaged: {faults[0].rpartition('] ')[2]}")
    return model
