"""How to start each kind of detector. Of Playwright Test and pytest, single tests can be chosen."""

import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from reviewer.harness.proxy.exchanges import parsed_json
from reviewer.redaction import Redactor
from reviewer.scanners.cases import PASSED, STEP, Case, distinct_tests

_PLUGIN = "page_order_plugin"
# Windows takes no longer command through its shell.
_LONGEST_PATTERN = 7000 if sys.platform == "win32" else 100_000
_TAGS = r"(?: @\S+)*"


class Start(NamedTuple):
    """When a test, or a part of it, began. `handle` is how its runner can be asked for it."""

    time: float
    name: str
    handle: str
    file: str
    # It prepares something for other tests too, as a login does.
    is_shared: bool = False


class Launch(NamedTuple):
    """One start of the detector. Its results go to `output`, and `scratch` is for anything else.

    With `handles`, only those tests run, up to the first that fails. `in_order` forbids tests to overlap.
    """

    output: Path
    scratch: Path
    handles: Sequence[str] | None = None
    in_order: bool = False


class Suite:
    """Any command. If it starts a test runner that we know, these variables ask that for a JUnit report."""

    name = "detector"
    uses_forward_proxy = True

    def __init__(self, command: Sequence[str]) -> None:
        self.command = tuple(command)

    def arguments(self, launch: Launch) -> list[str]:
        return []

    def variables(self, launch: Launch) -> dict[str, str]:
        junit = str(launch.output / "junit.xml")
        return {
            "PLAYWRIGHT_JUNIT_OUTPUT_FILE": junit,
            "PLAYWRIGHT_JUNIT_OUTPUT_NAME": junit,
            "PLAYWRIGHT_HTML_OPEN": "never",
            "PYTEST_ADDOPTS": f"{os.environ.get('PYTEST_ADDOPTS', '')} --junitxml={shlex.quote(junit)}",
            "CYPRESS_REPORTER": "junit",
            "MOCHA_FILE": str(launch.output / "junit-[hash].xml"),
        }

    def starts(self, tests: Sequence[Case], launch: Launch) -> list[Start]:
        """Tell when each test began, if the runner says."""
        return []


class Personas(Suite):
    name = "personas"
    uses_forward_proxy = False

    def __init__(self, flags: Sequence[str]) -> None:
        super().__init__([sys.executable, "-P", "-m", "reviewer", "walk", *flags])

    def variables(self, launch: Launch) -> dict[str, str]:
        return {}


class PlaywrightTest(Suite):
    name = "playwright"

    def arguments(self, launch: Launch) -> list[str]:
        # Its own folder for traces is emptied at each start, so arms that run side by side can't share it.
        arguments = ["--reporter=line,json", f"--output={launch.scratch / 'test-results'}"]
        if launch.in_order:
            arguments.append("--workers=1")
        pattern = "|".join(map(_title_pattern, launch.handles or ()))
        if pattern and len(pattern) <= _LONGEST_PATTERN:
            arguments += [f"--grep=(?:{pattern}){_TAGS}$", "--max-failures=1"]
        return arguments

    def variables(self, launch: Launch) -> dict[str, str]:
        report = str(launch.output / "playwright.json")
        return {"PLAYWRIGHT_JSON_OUTPUT_FILE": report, "PLAYWRIGHT_JSON_OUTPUT_NAME": report}

    def starts(self, tests: Sequence[Case], launch: Launch) -> list[Start]:
        return [
            Start(
                test.started_at.timestamp(),
                test.name,
                STEP.join(filter(None, (test.project, test.file, test.title))),
                test.file,
                is_shared="setup" in f"{test.project} {test.file}".lower(),
            )
            for test in tests
            if test.started_at
        ]


def _title_pattern(handle: str) -> str:
    """Playwright matches a test's project, file and titles, joined by spaces, each with its tags."""
    parts = [re.sub(r"[+\\^$.*?()[\]{}|/]", r"\\\g<0>", part) for part in handle.split(STEP)]
    # A file's slashes may be Windows's, and a title may hold our own separator.
    return f"{_TAGS} +(?:{STEP.lstrip()})?".join(parts).replace(r"\/", r"[\\\/]")


class Pytest(Suite):
    name = "pytest"

    def arguments(self, launch: Launch) -> list[str]:
        folder = launch.scratch / "plugin"
        folder.mkdir()
        shutil.copyfile(Path(__file__).with_name("pytest_plugin.py"), folder / f"{_PLUGIN}.py")
        # A cache of its own keeps planted failures out of the user's --last-failed.
        arguments = [
            "-p",
            _PLUGIN,
            f"--junitxml={launch.output / 'junit.xml'}",
            "-o",
            f"cache_dir={launch.scratch / 'cache'}",
        ]
        if launch.in_order:
            (folder / "in-order").touch()
        if launch.handles:
            (folder / "wanted.json").write_text(json.dumps(launch.handles), encoding="utf-8")
            arguments.append("--maxfail=1")
        return arguments

    def variables(self, launch: Launch) -> dict[str, str]:
        folders = [*filter(None, [os.environ.get("PYTHONPATH")]), str(launch.scratch / "plugin")]
        return {"PYTHONPATH": os.pathsep.join(folders)}

    def starts(self, tests: Sequence[Case], launch: Launch) -> list[Start]:
        notes = launch.scratch / "plugin" / "starts.jsonl"
        lines = notes.read_text(encoding="utf-8").splitlines() if notes.is_file() else []
        redactor = Redactor()
        return [
            Start(time, redactor.text(_junit_name(node)), node, node.partition("::")[0], is_shared)
            for node, time, is_shared in map(json.loads, lines)
        ]


def _junit_name(node: str) -> str:
    """Name a test as it is named once pytest has written its report, and we have read that."""
    path, bracket, parameters = node.partition("[")
    file, *names = path.split("::")
    *owners, name = [file.replace("/", ".").removesuffix(".py"), *names]
    return distinct_tests([Case(f"{'.'.join(owners)}::{name}{bracket}{parameters}", PASSED)])[0].name


def suite_for(command: Sequence[str]) -> Suite:
    """Recognise a command to which we can add a runner's own flags."""
    words = [Path(word).name.lower().removesuffix(".exe").removesuffix(".cmd") for word in command]
    if not {"pytest", "py.test"}.isdisjoint(words) and not _hides_plugin(command):
        return Pytest(command)
    if any(
        re.fullmatch(r"playwright(?:@.*)?|cli\.js", word) and after == "test"
        for word, after in pairwise(words)
    ):
        return PlaywrightTest(command)
    if words[0] in ("npm", "pnpm", "yarn", "bun") and re.search(
        r"\bplaywright test\b[^&|;>]*$", _package_script(command)
    ):
        return PlaywrightTest([*command, "--"] if words[0] == "npm" and "--" not in command else command)
    return Suite(command)


def _hides_plugin(command: Sequence[str]) -> bool:
    return any(
        word in ("-I", "-E", "--", "docker", "tox") or word.startswith("PYTHONPATH=") for word in command
    )


def _package_script(command: Sequence[str]) -> str:
    names = [word for word in command[1:] if word not in ("run", "run-script") and not word.startswith("-")]
    package = parsed_json(Path("package.json").read_bytes()) if Path("package.json").is_file() else None
    scripts = package.get("scripts") if isinstance(package, dict) else None
    return str(scripts.get(names[0], "")) if names and isinstance(scripts, dict) else ""
