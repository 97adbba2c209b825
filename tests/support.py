"""What tests share: making studies, and running the command line."""

import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from reviewer.cli.main import cli

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
SHARED_DATA = ROOT.parent / "shared" / "data"


def copy_study(source, folder):
    """A writable copy. A relative source is in tests/data."""
    shutil.copytree(
        DATA / source, folder, copy_function=shutil.copyfile, ignore=shutil.ignore_patterns(".reviewer")
    )
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)
    return folder


def write_study(folder, toml=None, **tables):
    """Each table is CSV text, whose indentation is dropped, or a list of dicts."""
    folder.mkdir(parents=True, exist_ok=True)
    if toml is not None:
        (folder / "study.toml").write_text(toml, encoding="utf-8")
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            if isinstance(rows, str):
                file.writelines(line.strip() + "\n" for line in rows.strip().splitlines())
            else:
                writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
                writer.writeheader()
                writer.writerows(rows)
    return folder


def reviewer(*arguments, status=0):
    """Run a command in this process, and check its exit status."""
    result = CliRunner().invoke(cli, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def reviewer_json(*arguments, status=0):
    return json.loads(reviewer(*arguments, "--json", status=status).stdout)


def rulings(folder, kind=None):
    listed = reviewer_json("rulings", "-C", folder)["rulings"]
    return [ruling for ruling in listed if kind in (None, ruling["kind"])]


def start_reviewer(*arguments, env=None, **options):
    """Start a command in a process of its own."""
    return subprocess.Popen(
        [sys.executable, "-m", "reviewer", *map(str, arguments)],
        env={**os.environ, "PYTHONPATH": str(ROOT), **(env or {})},
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", **options},
    )


def git(folder, *arguments):
    done = subprocess.run(["git", *map(str, arguments)], cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr + done.stdout
    return done.stdout.strip()


def commit_all(folder, message="Add the study"):
    """Commit everything, in a new repository if the folder has none."""
    if not (folder / ".git").exists():
        git(folder, "init", "--quiet")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "-m", message)
    return folder


def run_shell_blocks(page, folder, leaving_out=(), halting=(), timeout=900):
    """Run a page's `sh` blocks as one script, with this checkout as `reviewer`, and give what it printed.

    The blocks in `halting` must exit with 1, and all the others with 0.
    """
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    blocks = [f"{block.strip()} && exit 9\ntest $? = 1\n" if block in halting else block for block in blocks]
    if not shutil.which("sh"):
        pytest.skip("sh is not installed")
    with tempfile.TemporaryDirectory() as programs:
        program = Path(programs) / "reviewer"
        program.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m reviewer "$@"\n')
        program.chmod(0o755)
        done = subprocess.run(
            ["sh", "-ec", "".join(block for block in blocks if block not in leaving_out)],
            cwd=folder,
            env={**os.environ, "PATH": programs + os.pathsep + os.environ["PATH"], "PYTHONPATH": str(ROOT)},
            capture_output=True,
            text=True,
            timeout=timeout,
        )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
