"""Reads maps and drawings as features: shapes in metres, with tags as OpenStreetMap has them."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import shapely
import shapely.geometry

from .draft import Draft
from .plane import Geometry, Vector, parts_of, union
from .refusal import Refusal

LARGEST = 256 << 20  # bytes
WIDEST = 5000  # m


@dataclass(eq=False)
class Feature:
    label: str
    shape: Geometry
    tags: dict[str, str]

    @property
    def levels(self) -> list[float]:
        """From the lowest up. "0;1" is a list, and "-1-2" a range."""
        found: set[float] = set()
        for item in re.split("[;,]", f"{self.tags.get('level', '')};{self.tags.get('repeat_on', '')}"):
            if ends := re.fullmatch(r"\s*(-?\d{1,3}) ?- ?(-?\d{1,3})\s*", item):
                low, high = sorted(map(int, ends.groups()))
                found.update(range(low, high + 1))
            elif re.fullmatch(r"\s*[-+]?\d{1,3}(\.\d+)?\s*", item):
                found.add(float(item) + 0)
        return sorted(found)

    def number(self, key: str) -> float | None:
        """Such as a width of "2.5" or "2,5 m". Other units count as no number."""
        found = re.fullmatch(r"\s*(\d{1,4}([.,]\d+)?)\s*m?\s*", self.tags.get(key, ""))
        return (float(found[1].replace(",", ".")) or None) if found else None


def from_drawings(figures: list[dict[str, Any]]) -> list[Feature]:
    """As the program has read them."""
    return [
        Feature(one["tags"]["layer"], shapely.make_valid(shapely.geometry.shape(one)), one["tags"]) for one in figures
    ]


def from_osm(file: Path, draft: Draft) -> list[Feature]:
    try:
        root = ElementTree.fromstring(_bytes_of(file))
        kept = [one for one in root if one.get("action") != "delete" and one.get("visible") != "false"]
        nodes = {
            one.get("id"): (float(one.attrib["lon"]), float(one.attrib["lat"])) for one in kept if one.tag == "node"
        }
    except (ElementTree.ParseError, ValueError, KeyError) as error:
        raise Refusal(f"is no whole OpenStreetMap file: {error}") from None
    ways = {one.get("id"): [nodes.get(node.get("ref")) for node in one.iter("nd")] for one in kept if one.tag == "way"}
    lines = {key: shapely.LineString(way) for key, way in ways.items() if len(way) > 1 and None not in way}

    features = []
    for element in kept:
        tags = {tag.get("k", ""): tag.get("v", "") for tag in element.iter("tag")}
        label = f"{element.tag} {element.get('id')}"
        if element.tag == "node":
            shape = shapely.Point(nodes[element.get("id")])
        elif element.tag == "way":
            shape = lines.get(element.get("id"))
            if shape is not None and shape.is_closed and len(shape.coords) > 3 and _is_area(tags):
                shape = shapely.make_valid(shapely.Polygon(shape))
        elif tags.get("type") == "multipolygon":
            rings = [lines.get(member.get("ref")) for member in element.iter("member") if member.get("type") == "way"]
            shape = None if None in rings else shapely.build_area(union(rings))
        else:
            continue
        if shape is None or shape.is_empty:
            if "level" in tags:
                draft.note("skipped what the file holds only in part", label)
        elif tags:
            features.append(Feature(label, shape, tags))
    return _in_metres(features, "EPSG:4326", draft)


def from_geojson(file: Path, draft: Draft) -> list[Feature]:
    try:
        root = json.loads(_bytes_of(file))
        given = list(root["features"])
    except (ValueError, RecursionError) as error:
        raise Refusal(f"is not valid JSON: {error}") from None
    except (KeyError, TypeError):
        raise Refusal("is no GeoJSON FeatureCollection") from None
    features = []
    for number, one in enumerate(given, 1):
        try:
            properties = one.get("properties") or {}
            properties |= properties["tags"] if isinstance(properties.get("tags"), dict) else {}
            tags = {key.lower(): _text(value) for key, value in properties.items() if value is not None}
            if one["geometry"] is not None:
                shape = shapely.force_2d(shapely.geometry.shape(one["geometry"]))
                np.asarray_chkfinite(shapely.get_coordinates(shape))
                shape = shapely.make_valid(shape)
                parts = [part for dimension in range(3) for part in parts_of(shape, dimension)]
                features += [Feature(f"feature {number}", part, tags) for part in parts]
        except (AttributeError, KeyError, TypeError, ValueError, IndexError, shapely.errors.ShapelyError):
            draft.note("skipped what cannot be read", f"feature {number}")
    if not features:
        raise Refusal("has no features")
    named = re.search(r"(EPSG:+(?:[\d.]*:)?\d+|CRS84)", json.dumps(root.get("crs")), re.I)
    bounds = shapely.total_bounds([feature.shape for feature in features])
    if named and named[1].upper() != "CRS84":
        return _in_metres(features, "EPSG:" + named[1].rpartition(":")[2], draft)
    is_in_degrees = (bounds[2:] - bounds[:2]).max() < 0.2 and (np.abs(bounds) <= [180, 90, 180, 90]).all()
    return _in_metres(features, "EPSG:4326", draft) if named or is_in_degrees else features


def _bytes_of(file: Path) -> bytes:
    if file.stat().st_size > LARGEST:
        raise Refusal("is over the limit of 256 MiB; export a smaller part of the map")
    return file.read_bytes()


def _text(value: object) -> str:
    return ";".join(map(str, value)) if isinstance(value, list) else str(value)


def _is_area(tags: dict[str, str]) -> bool:
    is_line = (
        tags.get("indoor") == "wall" or "barrier" in tags or ("highway" in tags and tags.get("indoor", "yes") == "yes")
    )
    return tags.get("area") == "yes" or tags.get("indoor") == "room" or "platform" in tags.values() or not is_line


def _in_metres(features: list[Feature], system: str, draft: Draft) -> list[Feature]:
    """East and north of the middle of what has a level."""
    import pyproj

    indoors = [feature.shape for feature in features if feature.levels and feature.tags.get("railway") != "rail"]
    if not indoors:
        raise Refusal("has nothing with a `level`; a single floor is a plan, which needs no import")
    try:
        middle = np.median(shapely.get_coordinates(indoors), axis=0)
        longitude, latitude = np.round(
            pyproj.Transformer.from_crs(system, "EPSG:4326", always_xy=True).transform(*middle), 5
        )
        local = pyproj.CRS(proj="tmerc", lon_0=longitude, lat_0=latitude, datum="WGS84")
        transformer = pyproj.Transformer.from_crs(system, local, always_xy=True)
    except pyproj.exceptions.ProjError as error:
        raise Refusal(f"has coordinates that do not fit {system}: {error}") from None

    def project(points: Vector) -> Vector:
        return np.column_stack(transformer.transform(*points.T))

    draft.notes.append(f"coordinates are metres east and north of longitude {longitude}, latitude {latitude}")
    shapes = shapely.transform([feature.shape for feature in features], project)
    moved = [Feature(feature.label, shape, feature.tags) for feature, shape in zip(features, shapes, strict=True)]
    return [feature for feature in moved if np.isfinite(feature.shape.bounds).all()]
