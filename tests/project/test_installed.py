"""The product as it is installed and started, away from the checkout."""

import json
import os
import re
import subprocess
import sys
import time
import zipfile

import pytest

from tests.support import ROOT, reviewer_json, start_reviewer


@pytest.mark.slow
def test_a_wheel_runs_with_its_queries_and_samples(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if ".reviewer/" in name]
        archive.extractall(tmp_path / "site")

    def installed(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        command = [sys.executable, *arguments]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, check=True, capture_output=True, text=True
        ).stdout

    assert str(tmp_path) in installed(
        "-c", "from reviewer.common.resources import bundled; print(bundled('queries'))"
    )
    assert (tmp_path / "site" / "reviewer" / "tui" / "styles.tcss").is_file()
    installed("-m", "reviewer", "demo", "--to", "study")
    assert json.loads(installed("-m", "reviewer", "score", "-C", "study", "--json"))["tally"]["hits"] == 11
    installed("-m", "reviewer", "report", "-C", "study")


@pytest.mark.slow
def test_the_first_frame_needs_no_heavy_library(worked):
    reviewer_json("score", "-C", worked)
    program = f"""
import pathlib, sys
import reviewer.__main__, reviewer.tui.launch, reviewer.tui.app, reviewer.tui.tabs.overview
from reviewer.workspace import Workspace
Workspace(pathlib.Path({str(worked)!r})).record.ruled().query("tally")
print(*sys.modules.keys() & "click git jinja2 numpy polars scipy yaml".split())
"""
    assert (
        subprocess.run(
            [sys.executable, "-c", program], cwd=ROOT, check=True, capture_output=True
        ).stdout.split()
        == []
    )


def test_only_the_app_imports_textual():
    sources = [
        path for path in (ROOT / "reviewer").rglob("*.py") if "tui" not in path.relative_to(ROOT).parts
    ]
    assert [
        path for path in sources if re.search(r"(from|import) textual", path.read_text(encoding="utf-8"))
    ] == []


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_bare_reviewer_opens_a_lasting_sample_and_a_kill_loses_no_confirmed_call(tmp_path, own_home):
    import pty
    import select
    import termios

    (own_home / ".gitconfig").unlink()
    port, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    app = start_reviewer(stdin=terminal, stdout=terminal, stderr=terminal, cwd=tmp_path)

    def wait_for(text):
        output, deadline = b"", time.monotonic() + 120
        while text not in output:
            assert time.monotonic() < deadline, output.decode(errors="replace")
            if select.select([port], [], [], 1)[0]:
                output += os.read(port, 2**16)

    try:
        wait_for(b"your own copy")
        os.write(port, b"c")
        wait_for(b"Upheld")
    finally:
        app.kill()
        app.wait()
    (settings,) = own_home.rglob("dead-chip/study.toml")
    verdicts = reviewer_json("score", "-C", settings.parent)["verdicts"]
    assert [row["call"] for row in verdicts if row["defect_id"] == "server_error"] == ["upheld"] * 5
