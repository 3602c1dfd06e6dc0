"""Takes a request as JSON on standard input. The arguments are a folder for answer.json, and the file to read."""

import json
import sys
from pathlib import Path
from typing import Any

from .refusal import Refusal


def answer(file: Path, request: dict[str, Any]) -> dict[str, Any]:
    # Each format loads only the packages that it needs.
    from .draft import Draft

    draft = Draft(request["roles"])
    if request["format"] == "ifc":
        from .ifc_levels import read_ifc

        read_ifc(file, request.get("scale"), draft)
        return draft.to_json()

    from .features import from_drawings, from_geojson, from_osm
    from .indoor import lay_out

    if request["format"] == "drawings":
        features = from_drawings(request["figures"])
        draft.unit = request["unit"]
    else:
        features = (from_osm if request["format"] == "osm" else from_geojson)(file, draft)
    lay_out(features, request.get("storey_height"), request.get("names", []), draft)
    return draft.to_json()


def main() -> None:
    request = json.load(sys.stdin.buffer)
    try:
        found = answer(Path(sys.argv[2]), request)
    except ModuleNotFoundError as error:
        found = {"missing": error.name}
    except Refusal as refusal:
        found = {"refusal": str(refusal)}
    Path(sys.argv[1], "answer.json").write_text(json.dumps(found))
