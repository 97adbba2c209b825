"""Changing study.toml as a person would, keeping its comments and its line endings."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.common.bounded import read_text
from reviewer.common.limits import SETTINGS_BYTES
from reviewer.study.folder import SETTINGS_FILE

if TYPE_CHECKING:
    from tomlkit import TOMLDocument


def edited_settings(folder: Path, edit: Callable[["TOMLDocument"], None]) -> str:
    """Return the text that study.toml would have after `edit` changes it. Nothing is written."""
    import tomlkit

    path = folder / SETTINGS_FILE
    text = read_text(path, SETTINGS_FILE, SETTINGS_BYTES) if path.exists() else "format = 1\n"
    document = tomlkit.parse(text.replace("\r\n", "\n").replace("\r", "\n"))
    edit(document)
    return tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in text else "\n")
