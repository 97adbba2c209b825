import math
import random

from rich.text import Text

from reviewer.render.cutting import Shortener
from reviewer.render.page import TextPage
from reviewer.render.plot import IntervalDrawing, PlottedInterval, Scale, interval_plot
from reviewer.render.table import TableColumn, TableRow, table


def plain(lines):
    return [line.plain for line in lines]


def test_labels_that_share_a_start_lose_it_instead_of_their_ends():
    labels = [f"colour-and-contrast-{end}" for end in ("small-text", "large-text", "focus")] + ["x" * 30]
    shorten = Shortener(labels, 17)
    assert plain(map(shorten, labels)) == [
        "colour…small-text",
        "colour…large-text",
        "colour-and-…focus",
        "x" * 16 + "…",
    ]


def test_shortened_labels_fit_and_nearly_always_differ():
    chance = random.Random(1)
    words = ["form", "label", "contrast", "image", "漢字", "missing", "a"]
    labels = {"-".join(chance.choices(words, k=chance.randint(1, 7))) for _ in range(150)}
    for width in range(30):
        shorten = Shortener(labels, width)
        assert max(shorten(label).cell_len for label in labels) <= width
    assert len({shorten(label).plain for label in labels}) >= 0.97 * len(labels)


def test_an_empty_column_takes_no_width():
    rows = [TableRow(["a", "", "x"]), TableRow(["b", "", "y"])]
    columns = [TableColumn("id"), TableColumn("call"), TableColumn("type")]
    assert plain(table(columns, rows, 80)) == ["id  type", "a   x", "b   y"]


def test_a_column_that_repeats_itself_gives_way_first():
    rows = [TableRow(["the same long words", name]) for name in ("first of the rows", "second of the rows")]
    assert plain(table([TableColumn(), TableColumn()], rows, 30)) == [
        "the same …  first of the rows",
        "the same …  second of the rows",
    ]


def test_a_number_is_shown_whole_or_not_at_all():
    columns = [TableColumn(), TableColumn(whole=True), TableColumn(right=True)]
    for width in range(5, 60):
        (line,) = plain(
            table(columns, [TableRow(["a rather long label", "158 hits in 391", "12,345"])], width)
        )
        assert len(line) <= width
        assert ("158 hits in 391" in line) == ("158" in line) == (width >= 21)
        assert ("12,345" in line) == ("12" in line) == (width >= 29)


def test_a_cell_cannot_drive_the_terminal():
    assert plain(table([TableColumn()], [TableRow(["a\x1b[2J\nb"])], 40)) == ["a␛[2J ↵ b"]


def test_a_page_hangs_paragraphs_from_their_labels():
    page = TextPage(24)
    page.heading("Title")
    page.facts([("Why", "one two three four five six"), ("Empty", None), ("Who", Text("me"))])
    page.block([Text("drawn")])
    assert plain(page.lines) == ["Title", "Why  one two three four", "     five six", "Who  me", "", "drawn"]


def test_an_interval_shows_whether_it_holds_no_difference():
    scale = Scale(-1, 1)
    assert IntervalDrawing(0.25, (-0.25, 0.75), scale, null=0)(9).plain == "· ·━┿●━━·"
    assert IntervalDrawing(0.75, (0.5, 1), scale, null=0)(9).plain == "· · ┊ ━●━"


def test_an_interval_plot_draws_open_ranges_to_the_edge():
    intervals = [PlottedInterval("Measured", 2, 8, 4), PlottedInterval("Predicted", 4, math.inf)]
    measured, predicted, rule, labels = plain(interval_plot(intervals, 50, "{:g}".format, of_ratios=True))
    assert measured.index("●") == predicted.index("░") == labels.index("4")
    assert len(predicted) == len(rule) == 50
