"""Each page of the manual starts with an example, and its examples run and print what it shows.

A page's `sh` blocks run in order as one script, in a folder that holds only a copy of `docs/examples`.
A `text` block is output of that script, in which `…` stands for what is left out. A `console` block
is for what can't run here, such as the app or a command on the reader's own site.
"""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from reviewer.study.settings import parse_settings
from tests.support import ROOT, copy_study, reviewer, run_shell_blocks

PAGES = [page for page in sorted((ROOT / "docs").glob("*.md")) if page.name != "commands.md"]
NEED_A_BROWSER = ("first-study", "planting", "personas")
WORDS_BEFORE_THE_EXAMPLE = 150


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text("utf-8"))


def shown_output(page):
    for block in blocks(page, "text"):
        for piece in block.split("…"):
            yield " ".join(piece.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_starts_with_an_example(page):
    opening, first_block, *_ = page.read_text("utf-8").split("```")
    assert first_block.startswith("sh\n")
    assert len(opening.split()) <= WORDS_BEFORE_THE_EXAMPLE


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_pages_examples_print_what_it_shows(page, tmp_path, request, monkeypatch):
    if page.stem in NEED_A_BROWSER:
        request.getfixturevalue("has_browser")
    # The pages say `python` and `pytest`, as in an activated environment.
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "docs" / "examples")
    printed = run_shell_blocks(page, tmp_path)
    on_one_line = " ".join(printed.split())
    assert [piece for piece in shown_output(page) if piece not in on_one_line] == [], printed


@pytest.mark.slow
def test_the_readmes_figures_are_those_of_the_sample(tmp_path):
    reviewer("demo", "planted", "--to", tmp_path / "planted")
    (shown,) = shown_output(ROOT / "README.md")
    assert shown in " ".join(reviewer("score", "-C", tmp_path / "planted").stdout.split())


def test_the_settings_that_the_manual_shows_are_accepted():
    (whole,) = blocks(ROOT / "docs" / "study-format.md", "toml")
    (assertion,) = blocks(ROOT / "docs" / "publishing.md", "toml")
    settings = parse_settings((whole + assertion).encode())
    assert (settings.criterion.margin, settings.assertions[0].id) == (1, "dose")


@pytest.mark.slow
def test_the_python_and_the_template_that_the_manual_shows_work(tmp_path, monkeypatch):
    page = ROOT / "docs" / "scripting.md"
    study = copy_study(ROOT / "sample_data" / "dead-chip", tmp_path / "dead-chip")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(*blocks(page, "python"), names)
    assert set(names["page_hits"]["basis"]) == {"page"}

    (study / "report").mkdir()
    (study / "report" / "template.md.jinja").write_text(*blocks(page, "jinja"), encoding="utf-8")
    reviewer("report", "-C", study)
    assert "9 sessions caught the chip" in (study / "report" / "report.md").read_text("utf-8")
