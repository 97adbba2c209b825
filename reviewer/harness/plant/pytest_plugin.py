"""A plugin that `reviewer plant` copies beside a pytest run. It runs in the suite's own Python.

It keeps only the tests in `wanted.json`, if that is there, and notes when each test starts, and each
fixture that several tests share.
"""

from __future__ import annotations

import json
import time
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

_FOLDER = Path(__file__).parent
_tests: list[str] = []


def pytest_configure(config: Any) -> None:
    # With pytest-xdist, tests would overlap.
    if (_FOLDER / "in-order").exists() and hasattr(config.option, "dist"):
        config.option.dist, config.option.tx = "no", []


def pytest_collection_modifyitems(config: Any, items: Any) -> None:
    if (_FOLDER / "wanted.json").exists():
        wanted = set(json.loads((_FOLDER / "wanted.json").read_text(encoding="utf-8")))
        config.hook.pytest_deselected(items=[item for item in items if item.nodeid not in wanted])
        items[:] = [item for item in items if item.nodeid in wanted]


def pytest_runtest_logstart(nodeid: str) -> None:
    _tests.append(nodeid)
    _note_start(is_shared=False)


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(fixturedef: Any) -> Generator[None, Any, None]:
    is_shared = fixturedef.scope != "function" and bool(_tests)
    if is_shared:
        _note_start(is_shared=True)
    yield
    if is_shared:
        _note_start(is_shared=False)


def _note_start(is_shared: bool) -> None:
    with (_FOLDER / "starts.jsonl").open("a", encoding="utf-8") as starts:
        starts.write(json.dumps([_tests[-1], time.time(), is_shared]) + "\n")
