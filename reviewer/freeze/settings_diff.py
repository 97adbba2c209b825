"""The settings that differ between two versions of a TOML file, such as walk.toml."""

import json
import tomllib
from collections.abc import Iterator
from typing import Any

from reviewer.common.decoding import decode
from reviewer.common.limits import SETTINGS_BYTES

_NOT_SET = "not set"


def changed_settings(before: bytes, after: bytes) -> list[tuple[str, str, str]] | None:
    """List each setting that differs, with its old and new value. It is None unless both are TOML."""
    if max(len(before), len(after)) > SETTINGS_BYTES:
        return None
    try:
        old = dict(_settings(tomllib.loads(decode(before)), ""))
        new = dict(_settings(tomllib.loads(decode(after)), ""))
    except (ValueError, RecursionError):
        return None
    return [
        (name, old.get(name, _NOT_SET), new.get(name, _NOT_SET))
        for name in old | new
        if old.get(name) != new.get(name)
    ]


def _settings(value: Any, name: str) -> Iterator[tuple[str, str]]:
    """Flatten a value into dotted names. The sections of a list are counted from 1."""
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from _settings(inner, f"{name}.{key}" if name else key)
    elif isinstance(value, list) and value and all(isinstance(inner, dict) for inner in value):
        for number, inner in enumerate(value, 1):
            yield from _settings(inner, f"{name}.{number}")
    elif name:
        yield name, json.dumps(value, ensure_ascii=False, default=str)
