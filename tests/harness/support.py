"""A target and a study for the harness's tests."""

import json
import sys
from pathlib import Path

import pytest

from reviewer.runs.files import rows_of
from reviewer.workspace import Workspace
from tests.support import commit_all, reviewer, reviewer_json, write_study

DETECTOR = Path(__file__).with_name("detector.py")
posix = pytest.mark.skipif(sys.platform == "win32", reason="it uses POSIX signals or a POSIX shell")


class Bench:
    """A target, and a study whose defects each add a line to the target's page."""

    def __init__(self, root, study="study", **added):
        self.target, self.study, self.diary = root / "the site", root / study, root / "diary"
        self.target.mkdir()
        (self.target / "page.txt").write_bytes(b"bad #old\n")
        write_study(
            self.study,
            defects=[
                {"defect_id": name, "page": "/page.txt", "element": "#new", "patch": f"{name}.patch"}
                for name in added
            ],
            plan=[{"defect_id": name, "population": "p", "pairing": "q"} for name in added],
        )
        for name, line in added.items():
            patch = f"--- a/page.txt\n+++ b/page.txt\n@@ -1 +1,2 @@\n bad #old\n+{line}\n"
            (self.study / f"{name}.patch").write_bytes(patch.encode())
        reviewer("init", self.study)
        commit_all(self.target)

    def words(self, *flags, command=None):
        command = command or (sys.executable, DETECTOR, self.diary)
        return ("run", "-C", self.study, "--target", self.target, *flags, "--", *command)

    def run(self, *flags, status=0, command=None):
        return reviewer(*self.words(*flags, command=command), status=status)

    def seen(self):
        return (
            [json.loads(line) for line in self.diary.read_text().splitlines()] if self.diary.exists() else []
        )

    def rows(self, table):
        return rows_of(Workspace(self.study).store.cursor.table(f"raw_{table}"))

    def verdicts(self):
        return {v["defect_id"]: v["verdict"] for v in reviewer_json("score", "-C", self.study)["verdicts"]}

    def deviation(self, *subjects):
        fields = ("--planned", "a", "--did", "b", "--why", "c", "--seen", "data")
        return reviewer_json("deviation", *subjects, *fields, "-C", self.study)["id"]
