"""Every command, flag and key is in the manual, and the manual's links lead somewhere."""

import os
import re
import sys
from types import SimpleNamespace

import click
import pytest

from reviewer import __version__
from reviewer.cli.main import cli, command_named
from reviewer.cli.sections import COMMANDS
from reviewer.tui.keys import MOVING, Action
from tests.project.command_reference import reference
from tests.support import ROOT, reviewer, start_reviewer

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXTS = {page.name: page.read_text(encoding="utf-8") for page in PAGES}


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_an_example_and_help_for_all_its_flags(name):
    assert re.search(r"Example:\n.*reviewer ", reviewer(name, "--help").stdout)
    options = [option for option in command_named(name).params if isinstance(option, click.Option)]
    assert [option.name for option in options if not option.help] == []


def test_help_lists_five_commands_first_and_cuts_no_summary_short():
    printed = reviewer("--help").stdout
    first_section = printed.split("Start here:\n")[1].split("\n\n")[0]
    assert re.findall(r"(?m)^  (\w+)", first_section) == ["demo", "plant", "import", "open", "report"]
    assert re.findall(r"(?m)^(\w.*):$", printed)[:2] == ["Options", "Start here"]
    assert "...\n" not in printed.partition("Options")[2]


def test_the_command_reference_is_up_to_date():
    assert TEXTS["commands.md"] == reference(), "Run: python -m tests.project.command_reference"


def test_every_key_is_in_the_manual():
    shown = [action.key for action in Action] + [key for keys in MOVING for key in keys.split()]
    assert [key for key in shown if f"`{key}`" not in TEXTS["reviewing.md"]] == []


def test_the_manual_is_short_enough_to_finish():
    words = {name: len(text.split()) for name, text in TEXTS.items() if name != "commands.md"}
    assert sum(words.values()) <= 24_000, words


def test_the_readme_lists_every_page():
    assert [
        name for name in TEXTS if name != "README.md" and f"(docs/{name})" not in TEXTS["README.md"]
    ] == []


@pytest.mark.parametrize(
    "page",
    [*PAGES, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"],
    ids=lambda page: page.name,
)
def test_links_lead_to_a_file_and_a_heading(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


@pytest.mark.parametrize("word", ["defect", "detector", "finding", "control", "verdict", "hit", "ruling"])
def test_the_tutorial_explains_a_word_where_it_first_appears(word):
    lesson = prose(ROOT / "docs" / "first-study.md").partition("\n## ")[2]
    assert re.search(rf"(\*\*)?\b{word}s?\b", lesson)[1] == "**"


def test_version_and_a_mistyped_command():
    assert __version__ in reviewer("--version").stdout
    assert "Did you mean 'score'?" in reviewer("scor", status=2).stderr


@pytest.mark.parametrize(
    ("words", "offered"), [("reviewer am", "amend"), ("reviewer amend --dr", "--dry-run")]
)
def test_the_shell_completes_commands_and_flags(words, offered):
    assert "_REVIEWER_COMPLETE=bash_complete" in reviewer("completion", "bash").stdout
    asked = {"_REVIEWER_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    assert start_reviewer(env=asked).communicate()[0].split() == [f"plain,{offered}"]


def test_a_star_stays_a_star_on_windows(worked, monkeypatch, capsys):
    monkeypatch.chdir(worked)
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["reviewer", "resolve", "*"])
    with pytest.raises(SystemExit):
        cli()
    assert "no change '*'" in capsys.readouterr().err
