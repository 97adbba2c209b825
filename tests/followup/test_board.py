import json

import pytest

from reviewer.followup.changes.outcomes import record_outcome
from reviewer.followup.changes.paths import fingerprint, has_follow_up
from reviewer.followup.views.board import read_board
from reviewer.rulings.writer import RulingWriter
from reviewer.workspace import Workspace
from tests.followup.logs import blocks, change, never_came_back, switch_back, write_rows

AWKWARD = "[/bold] \x1b[31m 日本語 " * 9
STYLE_WORDS = {"bold", "dim", "red", "green", "yellow", "cyan", "magenta"}


def with_follow_up(worked):
    never_came_back(worked)
    write_rows(worked / "good.csv", switch_back(0.7))
    write_rows(worked / "flat.csv", blocks(("off", 3, 300), ("on", 3, 300), noise=0.1))
    change(worked, id="a", log="good.csv", what=AWKWARD, why=AWKWARD)
    change(worked, id="b", log="flat.csv")
    change(worked, id="c", state=None, switches="switches.csv")
    change(worked, id="d", log="later.csv", resolve_by="2999-01-01")
    change(worked, id="e", log="good.csv", measure="count", value=None, where="state=none", at_most=0)
    (worked / "results.json").write_text(json.dumps({AWKWARD: {"ci95": [1, 2], "p_value": 0.3}}))
    (worked / "audit").mkdir()
    (worked / "audit" / "broken.json").write_text("{")
    return worked


@pytest.fixture(scope="module")
def boards():
    return []


@pytest.fixture
def board(boards, worked):
    """Read once, by the first test that asks."""
    if not boards:
        boards.append(read_board(Workspace(with_follow_up(worked))))
    return boards[0]


def test_the_board_resolves_without_writing(board):
    states = {item.subject.id: item.state for item in board.items}
    assert states == {
        "a": "resolved",
        "b": "wrong",
        "c": "overdue",
        "d": "waiting",
        "e": "resolved",
        "interval_and_p_disagree": "flagged",
    }
    assert board.headline.startswith("3 of 5 changes settled, 1 (33%) by a design that controls drift")
    assert ["audit/broken.json" in problem for problem in board.problems] == [True]
    assert not (board.items[0].record.folder / "rulings").exists()


def test_every_view_fits_its_width_and_shows_text_literally(board):
    for item in board.items:
        for width in (56, 80, 170):
            lines = item.lines(width)
            assert max(line.cell_len for line in lines) <= width
            assert not any("\x1b" in line.plain or "\n" in line.plain for line in lines)
            assert {
                word for line in lines for span in line.spans for word in span.style.split()
            } <= STYLE_WORDS


def test_the_plot_shows_the_blocks_without_colour(board):
    (item,) = (item for item in board.items if item.subject.id == "c")
    lines = [line.plain for line in item.lines(80)]
    band = next(line for line in lines if line.lstrip().startswith("state")).split()[1]
    assert [len(part) / len(band) for part in band.replace("░█", "░ █").replace("█░", "█ ░").split()] == [
        pytest.approx(rows / 191, abs=0.02) for rows in (44, 79, 68)
    ]


def test_a_growing_log_is_noticed_and_read_again(worked):
    change(worked, id="d", log="later.csv", resolve_by="2999-01-01")
    workspace = Workspace(worked)

    def waiting():
        return next(item for item in read_board(workspace).items if item.subject.id == "d")

    writer = RulingWriter(workspace.record)
    first, before = record_outcome(writer, waiting().reading), fingerprint(workspace.folder)
    assert record_outcome(writer, waiting().reading) is None
    write_rows(worked / "later.csv", switch_back(0.7))
    assert fingerprint(workspace.folder) != before
    assert waiting().state == "resolved"
    assert record_outcome(writer, waiting().reading).supersedes == [first.id]


def test_a_study_with_neither_has_no_follow_up(worked):
    assert not has_follow_up(worked)
    (worked / "results.json").write_text("{}")
    assert has_follow_up(worked)
