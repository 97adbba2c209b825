"""Agreement between reviewers, as lines for a terminal."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from rich.text import Text

from reviewer.common.text import one_line, pluralise
from reviewer.render.page import spaced, wrapped
from reviewer.render.table import GAP, TableColumn, TableRow, table
from reviewer.results.agreement import Concordance
from reviewer.rulings.ruling import without_address
from reviewer.rulings.subjects import FINDING_CALLS, VERDICT_CALLS, spoken_call

_COEFFICIENTS = {"cohens_kappa": "Cohen's kappa", "krippendorffs_alpha": "Krippendorff's alpha"}
_CALL_ORDER = [*FINDING_CALLS[:-1], *VERDICT_CALLS]
_PAIRS_SHOWN = 10
_SHORTEST_LABEL = 10


def agreement_lines(agreement: dict[str, Concordance], width: int) -> list[Text]:
    """Describe how far reviewers agree, in lines no wider than `width`."""
    lines = spaced(*(list(_section(subjects, result, width)) for subjects, result in agreement.items()))
    return [part for line in lines for part in wrapped(line, width)]


def coefficient_text(coefficient: str, value: float | None, interval: tuple[float, float] | None) -> Text:
    figure = "undefined" if value is None else f"{value:.2f}"
    bounds = ", 95% interval {:.2f} to {:.2f}".format(*interval) if interval else ""
    return Text.assemble(f"{_COEFFICIENTS[coefficient]} ", (figure, "bold"), f"{bounds}.")


def _section(subjects: str, result: Concordance, width: int) -> Iterator[Text]:
    yield Text(f"Agreement on {subjects}", "bold")
    if result.coefficient:
        yield Text.assemble(
            (f"{result.agreed:,} of {result.subjects:,}", "bold"),
            f" with several authors' calls got the same call ({result.raw_agreement:.1%}).",
        )
        yield coefficient_text(result.coefficient, result.value, result.interval)
    if result.why_not:
        yield Text(result.why_not, "dim")
    if result.calls_made_blind:
        yield Text(f"{result.calls_made_blind:,} of those {result.calls:,} calls were made blind.", "dim")
    if result.calls_made_after_others:
        sighted = pluralise(result.calls_made_after_others, "call")
        yield Text(
            f"! {sighted} came after another author's, and not blind: agreement may be too high.", "yellow"
        )
    if len(result.authors) < 2:
        return
    names = _names(result.authors)
    calls = _ordered({call for counts in result.authors.values() for call in counts})
    yield Text()
    rows = [(names[author], [counts[call] for call in calls]) for author, counts in result.authors.items()]
    yield from _grid(calls, rows, width)
    for (first, second), counts in list(result.table.items())[:_PAIRS_SHOWN]:
        yield Text()
        yield Text(f"{names[first]} (down) against {names[second]} (across)", "cyan")
        yield from _crossed(counts, width)
    if len(result.table) > _PAIRS_SHOWN:
        yield Text("`reviewer agreement --json` has the other pairs of authors.", "dim")


def _names(authors: Collection[str]) -> dict[str, str]:
    """Without the address, unless it is all that tells two authors apart."""
    short = {author: without_address(author) for author in authors}
    uses = Counter(short.values())
    return {author: one_line(name if uses[name] == 1 else author) for author, name in short.items()}


def _ordered(calls: Collection[str]) -> list[str]:
    return sorted(calls, key=lambda call: (_CALL_ORDER.index(call.partition("_to_")[0]), call))


def _crossed(counts: Counter[tuple[str, str]], width: int) -> list[Text]:
    calls = _ordered({call for pair in counts for call in pair})
    rows = [(spoken_call(down), [counts[down, across] for across in calls]) for down in calls]
    return _grid(calls, rows, width, is_square=True)


def _grid(
    calls: Sequence[str], rows: Sequence[tuple[str, Sequence[int]]], width: int, is_square: bool = False
) -> list[Text]:
    def cell(count: int, agrees: bool) -> Text:
        if not count:
            return Text("0", "dim")
        if not is_square:
            return Text(f"{count:,}")
        return Text(f"{count:,}", "green" if agrees else "red")

    # Titles give way, so that every call keeps its column.
    room = max(1, (width - _SHORTEST_LABEL) // len(calls) - GAP)
    columns = [TableColumn(spoken_call(call)[:room], right=True) for call in calls]
    lines = [
        TableRow([label, *(cell(count, across == down) for across, count in enumerate(counts))])
        for down, (label, counts) in enumerate(rows)
    ]
    return table([TableColumn(), *columns], lines, width)
