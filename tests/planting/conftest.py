import json
import sys
from pathlib import Path

import pytest

from tests.planting.support import JSON, served
from tests.support import reviewer


class Api:
    """A small app, and `reviewer plant` on it with api_suite.py."""

    def __init__(self, folder):
        self.study, self.diary, self.notes = folder / "study", folder / "diary", folder / "notes"
        self.url = ""

    def answer(self, request):
        if request.command == "POST":
            with self.notes.open("a") as file:
                file.write("x")
            return 201, JSON, "{}"
        count = len(self.notes.read_text()) if self.notes.exists() else 0
        answers = {"/price": {"price": 3}, "/name": {"name": "Tea"}, "/notes": {"count": count}}
        return 200, JSON, json.dumps(answers.get(request.path, {"size": 1}))

    def words(self, *flags, suite="", command=None):
        script = Path(__file__).with_name("api_suite.py")
        command = command or [sys.executable, "-S", script, self.diary, *suite.split()]
        return ["plant", self.url, "-C", self.study, *flags, "--", *command]

    def plant(self, *flags, status=0, **detector):
        return reviewer(*self.words(*flags, **detector), status=status)

    def noticed(self, *flags, **detector):
        printed = json.loads(self.plant("--json", *flags, **detector).stdout)
        return {defect["defect_id"]: defect["noticed"] for defect in printed["defects"]}

    def write_defects(self, *rows):
        self.study.mkdir(exist_ok=True)
        (self.study / "defects.csv").write_text("\n".join(["defect_id,operator,page,element", *rows, ""]))

    def starts(self):
        return [json.loads(line) for line in self.diary.read_text().splitlines()]


@pytest.fixture
def api(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app = Api(tmp_path)
    with served(app.answer) as app.url:
        yield app
