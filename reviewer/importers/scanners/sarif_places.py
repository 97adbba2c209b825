"""Where a SARIF result points, as a page and an element."""

import re
from urllib.parse import unquote

from reviewer.importers.node import Node

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
# Bases can refer to each other, and in a broken file they do so in a circle.
_MAX_BASES = 20
_MAX_SNIPPET_AS_ELEMENT = 200


def place_of(result: Node, run: Node) -> dict[str, str]:
    """A finding's `page`, `element`, `snippet` and `line`, from the result's first location.

    The element is what best survives an edit elsewhere in the file: its logical name, or else its
    text, and only then its line.
    """
    location = result["locations"].first
    physical = location["physicalLocation"]
    logical = location["logicalLocations"].first
    shared = run["logicalLocations"].at(logical["index"].value)
    name = next(
        (n[key].text for key in ("fullyQualifiedName", "name") for n in (logical, shared) if n[key]), ""
    )
    snippet = physical["region"]["snippet"]["text"].text
    # In a web page, axe's converter gives every result line 1.
    line = None if logical["kind"].text == "element" else physical["region"]["startLine"].number
    text = " ".join(snippet.split())[:_MAX_SNIPPET_AS_ELEMENT]
    # Semgrep, without an account, writes this for every snippet.
    text = "" if text == "requires login" else text
    return {
        "page": _address(physical["artifactLocation"] or result["analysisTarget"], run),
        "element": name or text or (f"line {line}" if line else ""),
        "snippet": snippet,
        "line": str(line or ""),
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
