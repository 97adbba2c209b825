"""A study of scanners: ranking, sorting, columns, and what opens outside the app."""

import re

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.study.locating import is_for_browser, locate, screenshot_file
from tests.app.driver import running
from tests.support import reviewer, write_study

SMALL_TEXT, LARGE_TEXT = (
    f"colour-and-contrast-of-the-text-on-the-page-is-too-{end}" for end in ("small", "large")
)


@pytest.fixture
def scanners(tmp_path):
    """Three detectors and no control. They find 1, 3 and 2 of the three defects."""
    defects = [
        {"defect_id": name, "page": f"/{number}", "element": "#it", "category": category}
        for number, (name, category) in enumerate(
            [(SMALL_TEXT, "colour"), (LARGE_TEXT, "colour"), ("alt", "images")]
        )
    ]
    found = {"weak": [2], "strong": [0, 1, 2], "middling": [1, 2]}
    return write_study(
        tmp_path / "study",
        '[analysis]\npopulations = "detectors"\n',
        defects=defects,
        runs=[{"run_id": f"run-{name}", "defect_id": "*", "population": name} for name in found],
        findings=[
            {
                "run_id": f"run-{name}",
                "finding_id": page,
                "type": "flag",
                "page": f"http://127.0.0.1:1/{page}",
                "element": "#it",
                "weight": 8 + page,
            }
            for name, pages in found.items()
            for page in pages
        ],
    )


def rows(app):
    """The lines inside the first pane."""
    return [
        line for line in app.text.partition("╰")[0].splitlines() if line.startswith("│") and line.strip("│ ")
    ]


@pytest.mark.slow
async def test_the_overview_leads_with_the_ranking_and_says_once_that_there_is_no_control(scanners):
    async with running(scanners) as app:
        assert "Of 3 planted defects, strong noticed 3, middling 2 and weak 1." in app.lines[2]
        assert [line.split()[0] for line in app.lines[3:6]] == ["strong", "middling", "weak"]
        await app.sees("2 of 3 CI 9–99% ●2 ·1")
        assert len(re.findall(r"! .*control", app.text)) == 1
        assert re.search(r"col.*small.*\n.*col.*large", app.text)
        await app.press("shift+tab", "enter")
        await app.sees("3 verdicts", "outcome=element population=strong")


@pytest.mark.slow
async def test_the_defects_are_filtered_sorted_and_narrowed_in_place(scanners):
    async with running(scanners, size=(120, 24)) as app:
        await app.filter("category:colour")
        await app.sees("2 defects · 6 left · / category:colour")
        await app.press("escape", "s", "j", "enter")
        assert app.cursor_line.split()[1] == "alt"
        await app.press("C", "space", "escape")
        await app.sees("3 defects · 6 left · strong · middling strong middling")


@pytest.mark.slow
async def test_findings_name_their_detector_and_sort_by_a_users_column_as_numbers(scanners):
    async with running(scanners) as app:
        await app.press("3", "b")
        assert rows(app)[0].split()[1:-1] == ["class", "detector", "type", "place"]
        await app.press("s", "w", "enter")
        assert [line.split()[-2] for line in rows(app)] == ["weight↑", "8", "9", "9", "10", "10", "10"]
        await app.press("s", "enter", "C", "t", "space", "escape", "c")
        assert rows(app)[0].split()[1:-1] == ["call", "class", "detector", "place", "weight↓"]
        await app.press("q")
    async with running(scanners) as app:
        assert [line.split()[-2] for line in rows(app)] == ["weight↓", "10", "10", "10", "9", "9", "8"]


@pytest.mark.slow
async def test_an_overturned_verdict_shows_on_its_findings(scanners):
    reviewer("rule", "verdict:run-weak/alt", "--as", "overturned", "--why", "Mere luck", "-C", scanners)
    async with running(scanners, size=(80, 30)) as app:
        await app.press("3", "b")
        await app.filter("detector:weak")
        assert "✗ hit, overturned" in app.cursor_line
        await app.sees("overturned to miss", "Mere luck")
        await app.press("escape", "*", "c")
        await app.sees("This one ruling covers 6 hits.")


async def test_a_page_opens_only_on_its_key_and_a_selector_is_copied(scanners, opened_addresses):
    async with running(scanners) as app:
        await app.press("3", "enter", "y")
        assert (opened_addresses, app.app.clipboard) == ([], "#it")
        await app.press("O")
        assert opened_addresses == ["http://127.0.0.1:1/2"]


@pytest.mark.slow
async def test_a_source_file_is_shown_in_the_app_at_its_line(tmp_path, opened_addresses):
    (tmp_path / "target").mkdir()
    (tmp_path / "target" / "run.sh").write_text("".join(f"echo {number}\n" for number in range(1, 200)))
    found = "run_id,finding_id,type,page,line\nr,1,lint,run.sh,150"
    study = write_study(tmp_path / "study", defects="defect_id", runs="run_id\nr", findings=found)
    async with running(study, target=str(tmp_path / "target")) as app:
        await app.press("O")
        await app.sees("▶ 150 echo 150")
    assert opened_addresses == []


def test_only_the_web_and_files_within_bounds_are_opened(tmp_path):
    study = tmp_path / "study"
    (study / "site").mkdir(parents=True)
    for path in (study / "site" / "index.html", study / "notes.sh", tmp_path / "beyond.png"):
        path.write_text("")
    (study / "link.png").symlink_to(tmp_path / "beyond.png")
    assert locate("/cart", "http://127.0.0.1:1/", [study]) == "http://127.0.0.1:1/cart"
    for page in ("/site/", "site/index.html", (study / "site" / "index.html").as_uri()):
        assert locate(page, "shop", [study]) == study / "site" / "index.html"
    beyond = ["../beyond.png", "link.png", str(tmp_path / "beyond.png"), (tmp_path / "beyond.png").as_uri()]
    for page in (
        *beyond,
        "javascript:alert(1)",
        "mailto:x",
        "http:",
        "http://[",
        "http://a/\x1b",
        "x" * 9000,
        "%00",
    ):
        with pytest.raises(ReviewerError):
            locate(page, None, [study])
    for stored in (*beyond, "notes.sh", "missing.png"):
        with pytest.raises(ReviewerError):
            screenshot_file(study, stored)


def test_hidden_files_are_refused_and_a_studys_pages_stay_out_of_the_browser(tmp_path):
    study = tmp_path / "study"
    (study / ".private").mkdir(parents=True)
    for name in (".env", ".private/key.png", "page.html", "../own.html"):
        (study / name).write_text("")
    (study / "plain.txt").symlink_to(study / ".env")
    for page in (".env", "/.env", "%2Eenv", "plain.txt", ".private/key.png", "study/.env"):
        with pytest.raises(ReviewerError, match="visible file"):
            locate(page, None, [study, tmp_path])
    with pytest.raises(ReviewerError, match="hidden"):
        screenshot_file(study, ".private/key.png")
    assert not is_for_browser(study / "page.html", study, str(tmp_path))
    assert not is_for_browser(tmp_path / "own.html", study, None)
    assert is_for_browser(tmp_path / "own.html", study, str(tmp_path))


@pytest.mark.slow
async def test_freezing_outside_git_offers_to_start_a_repository(scanners):
    async with running(scanners) as app:
        await app.press("a", "n", "enter")
        assert not (scanners / ".git").exists()
        await app.press("a", "enter")
        await app.sees("Freeze it?")
        await app.press("enter")
        await app.sees("✓ intact", "and committed")
