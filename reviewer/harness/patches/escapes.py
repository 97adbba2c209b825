"""The ways in which an arm may leave its work tree: by a link, or by running the target's own checkout."""

import json
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from glob import escape
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from reviewer.common.text import quoted
from reviewer.harness.halt import BrokenArm

_SITE_PACKAGES = ("lib/python*/site-packages", "Lib/site-packages")


def refuse_outward_links(tree: Path, changed: Sequence[str]) -> None:
    """A patch may come from a stranger, and through a link the detector would read or write any file."""
    for name in changed:
        if (tree / name).is_symlink() and not Path(os.path.realpath(tree / name)).is_relative_to(tree):
            raise BrokenArm(f"a patch makes {quoted(name)} a link that leads outside the work tree")


def python_path(command: Sequence[str], checkout: Path, tree: Path) -> dict[str, str]:
    """Give the PYTHONPATH that puts the work tree first, wherever Python would import from the checkout."""
    given = list(filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)))
    folders = [
        Path(folder).resolve()
        for folder in (*given, *_editable_folders(command))
        if Path(folder).is_absolute()
    ]
    moved = [tree / folder.relative_to(checkout) for folder in folders if folder.is_relative_to(checkout)]
    # An environment inside the checkout isn't committed, and so isn't in the work tree.
    first = [str(folder) for folder in dict.fromkeys(moved) if folder.is_dir()]
    return {"PYTHONPATH": os.pathsep.join([*first, *given])} if first else {}


def _editable_folders(command: Sequence[str]) -> Iterator[str]:
    """List the folders that `pip install -e` added to the environments which the command may use."""
    programs = filter(None, map(shutil.which, (*command, "python", "python3")))
    environments = dict.fromkeys(Path(program).absolute().parent.parent for program in programs)
    for environment in environments:
        for pattern in _SITE_PACKAGES:
            for path in sorted(environment.glob(f"{pattern}/*.pth")):
                with suppress(OSError):
                    yield from path.read_text(errors="replace").replace("\0", "").splitlines()
            # With a flat layout, setuptools installs an import hook and names no folder in a .pth file.
            for path in sorted(environment.glob(f"{pattern}/*.dist-info/direct_url.json")):
                with suppress(OSError, ValueError, KeyError):
                    record = json.loads(path.read_bytes())
                    if record["dir_info"]["editable"]:
                        yield url2pathname(urlsplit(record["url"]).path)


@contextmanager
def reading_the_tree(checkout: Path, tree: Path, changed: Sequence[str]) -> Iterator[None]:
    """Raise BrokenArm if the block opens a patched file in the checkout, and none in the work tree.

    The patched code then never ran, whatever led there. Only Linux tells who opens what.
    """
    if sys.platform != "linux":
        yield
        return
    from inotify_simple import INotify, flags

    with INotify() as events:
        watches = {}
        for name in changed:
            original = checkout / name
            compiled = (original.parent / "__pycache__").glob(f"{escape(original.stem)}.*.pyc")
            for path in (tree / name, original, *compiled):
                with suppress(OSError):
                    watches[events.add_watch(path, flags.OPEN | flags.ONESHOT)] = (path == tree / name, name)
        yield
        opened = [watches[event.wd] for event in events.read(timeout=0) if event.mask & flags.OPEN]
    if opened and not any(in_tree for in_tree, _ in opened):
        raise BrokenArm(
            f"the patched {quoted(opened[0][1])} was never read, but the checkout's own was",
            "So the detector ran the unpatched code, as an editable install, a linked package or an "
            "absolute path makes it do. Have it use the folder in which it starts.",
        )
