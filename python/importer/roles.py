"""Guesses what a feature is, from OpenStreetMap's tags or from the name of its layer."""

import re

from .features import Feature

# The first that fits decides. A value of "*" fits any but "no".
TAGS = (
    ("highway", "elevator", "skip"),
    ("highway", "steps", "stair"),
    ("railway", "train_station_entrance", "exit"),
    ("railway", "subway_entrance", "exit"),
    ("entrance", "*", "door"),
    ("door", "*", "door"),
    ("indoor", "door", "door"),
    ("stairs", "*", "stair"),
    ("room", "stairs", "stair"),
    ("indoor", "room", "room"),
    ("indoor", "area", "floor"),
    ("indoor", "corridor", "floor"),
    ("indoor", "wall", "wall"),
    ("indoor", "column", "obstacle"),
    ("railway", "platform", "floor"),
    ("highway", "platform", "floor"),
    ("highway", "footway", "floor"),
    ("highway", "pedestrian", "floor"),
    ("highway", "corridor", "floor"),
    ("highway", "path", "floor"),
    ("barrier", "wall", "wall"),
    ("barrier", "fence", "wall"),
)
# By the beginning of a word in the layer's name.
WORDS = (
    (r"non.?walkable", "obstacle"),
    (r"text|dimension|annotation|defpoints|(dims?|anno|iden)($|[^a-z])|lift|elevator", "skip"),
    (r"exit|entrance", "exit"),
    (r"stair|steps|strs|escalator", "stair"),
    (r"door", "door"),
    (r"obstacle|column|cols", "obstacle"),
    (r"wall|glaz|window|railing", "wall"),
    (r"room|space|unit", "room"),
    (r"walkable|floor|flor|slab|corridor|hall|platform", "floor"),
)


def layer_and_role(feature: Feature) -> tuple[str, str]:
    tags = feature.tags
    for key, value, role in TAGS:
        if key in tags and (tags[key] == value or (value == "*" and (tags[key] != "no" or key == "door"))):
            return key if value == "*" else f"{key}={value}", role
    # In OpenStreetMap, `layer` is a number that says what lies over what.
    name = next((tags[key] for key in ("layer", "type", "category") if re.search(r"[^-\d]", tags.get(key, ""))), "")
    if "throng:otherwise" in tags:
        name, otherwise = tags["layer"], tags["throng:otherwise"]
    else:
        is_plain = feature.label.startswith("feature") and not {"building", "indoor", "railway", "highway"} & set(tags)
        name, otherwise = (
            (name or "untagged", "floor" if feature.shape.area > 0 else "wall") if is_plain else ("other", "skip")
        )
    if otherwise == "skip":
        return name, "skip"
    return name, next((role for words, role in WORDS if re.search(f"(^|[^a-z])({words})", name, re.I)), otherwise)
