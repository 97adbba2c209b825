"""Where a SARIF result points, as a page and an element."""

import json
import re
from urllib.parse import unquote

from reviewer.common.shape import Node
from reviewer.scanners.scan import places_cell

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
# Bases can refer to each other, and in a broken file they do so in a circle.
_MAX_BASES = 20
_MAX_SNIPPET_AS_ELEMENT = 200
# Semgrep, without an account, writes this for every snippet and fingerprint.
WITHHELD = "requires login"
_MAX_LOCATIONS = 100


def place_of(result: Node, run: Node) -> dict[str, str]:
    """Return the columns of a finding that say where it is. Further locations go in `also_at`."""
    first, *others = result["locations"].items[:_MAX_LOCATIONS] or [result["locations"].first]
    place = _place(first, result, run)
    further = [_place(location, result, run) for location in others]
    return place | {"also_at": places_cell([(at["page"], at["element"]) for at in further if at["page"]])}


def _place(location: Node, result: Node, run: Node) -> dict[str, str]:
    """The element is what best survives an edit: the logical name, else the text, and last the line."""
    physical = location["physicalLocation"]
    logical = location["logicalLocations"].first
    shared = run["logicalLocations"].at(logical["index"].value)
    name = next(
        (n[key].text for key in ("fullyQualifiedName", "name") for n in (logical, shared) if n[key]), ""
    )
    snippet = physical["region"]["snippet"]["text"].text
    # In a web page, axe's converter gives every result line 1.
    line = None if logical["kind"].text == "element" else physical["region"]["startLine"].number
    text = "" if snippet.strip() == WITHHELD else " ".join(snippet.split())
    # Lines count from 1, and tools write 0 or -1 for a result about the whole file.
    number = str(line) if line and line >= 1 else ""
    by_line = f"line {number}" if number else ""
    element = name or text[:_MAX_SNIPPET_AS_ELEMENT] or by_line
    return {
        "page": _address(physical["artifactLocation"] or result["analysisTarget"], run),
        "element": element,
        "snippet": snippet,
        "line": number,
        "spellings": json.dumps([by_line]) if by_line not in ("", element) else "",
    }


def _address(artifact: Node, run: Node) -> str:
    """§3.4.4, except that a path stays relative to a base on disk, which differs between machines."""
    if not artifact["uri"].text:
        artifact = run["artifacts"].at(artifact["index"].value)["location"]
    address = artifact["uri"].text
    for _ in range(_MAX_BASES):
        if not address or _SCHEME.match(address):
            return address
        artifact = run["originalUriBaseIds"][artifact["uriBaseId"].text]
        base = artifact["uri"].text
        if not base or base.startswith(("file:", "/")):
            break
        address = f"{base.removesuffix('/')}/{address.removeprefix('./').removeprefix('/')}"
    return unquote(address).replace("\\", "/").removeprefix("./")
