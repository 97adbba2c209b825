import re

from reviewer.study.settings import FORMAT, Criterion, parse_settings
from tests.support import reviewer, reviewer_json


def test_a_new_study_opens_with_the_default_criterion(tmp_path):
    folder = tmp_path / "new" / "it's “mine”"
    assert "reviewer import" in reviewer("init", folder).stdout
    assert reviewer_json("score", "-C", folder)["verdicts"] == []
    settings = parse_settings((folder / "study.toml").read_bytes())
    assert (settings.format, settings.title, settings.criterion) == (FORMAT, folder.name, Criterion())


def test_the_commented_settings_are_valid_and_every_column_is_explained(tmp_path):
    reviewer("init", tmp_path)
    text = re.sub(r"(?m)^# (?=\[|\w+ = )", "", (tmp_path / "study.toml").read_text("utf-8"))
    settings = parse_settings(text.encode())
    assert settings.signals and settings.ceilings and settings.pages.routes and settings.columns
    readme = (tmp_path / "README.md").read_text("utf-8")
    titles = [title for path in tmp_path.glob("*.csv") for title in path.read_text().strip().split(",")]
    assert titles and [title for title in titles if title not in readme] == []


def test_nothing_is_overwritten_or_doubled(tmp_path):
    for name in ("README.md", "defects.tsv"):
        (tmp_path / name).write_text("mine")
    assert reviewer_json("init", tmp_path) == {
        "written": ["study.toml", "plan.csv", "runs.csv", "findings.csv"],
        "kept": ["defects.tsv", "README.md"],
    }
    assert (tmp_path / "README.md").read_text() == "mine"
    assert reviewer_json("init", tmp_path)["written"] == []
