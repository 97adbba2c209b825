"""What the sessions did about the defects: who reached each one, and who caught it."""

from collections.abc import Iterable
from typing import Any

from reviewer.common import markdown
from reviewer.common.text import pluralise
from reviewer.estimators.intervals import Share
from reviewer.publish.report.choosing import Choice
from reviewer.publish.report.sources import Sources
from reviewer.publish.report.values import NO_FIGURE, written
from reviewer.render.answer_text import percent
from reviewer.results.survival import left_out, named
from reviewer.store.store import Row

COUNTS = ("usable", "arrived", "reached", "caught", "qualifying", "qualifying_caught", "masked")
_MOST_ROWS = 200
_MOST_ARCHETYPES = 12


def _added_up(rows: Iterable[Row], names: Iterable[str] = COUNTS) -> dict[str, int | None]:
    """Add up the counts. One that no run can tell, such as reach without events, is None."""
    listed = list(rows)
    known = {name: [row[name] for row in listed if row[name] is not None] for name in names}
    return {name: sum(counts) if counts else None for name, counts in known.items()}


def session_counts(sources: Sources, *defects: Any, **named: Any) -> dict[str, int | None]:
    """Count the sessions behind the chosen verdicts. A session counts once for each defect of its run."""
    counts = _added_up(Choice.of(sources, defects, named).among(sources.session_counts))
    return counts | {"usable": counts["usable"] or 0, "caught": counts["caught"] or 0}


def has_reach(sources: Sources) -> bool:
    return any(row["reached"] is not None for row in sources.session_counts)


def qualifying_sentence(sources: Sources) -> str:
    """Say how many were caught among the sessions that did what a streak signal needs."""
    counts = _added_up(sources.session_counts)
    if counts["qualifying"] is None:
        return ""
    if not counts["qualifying"] and not counts["masked"]:
        return "No session clicked a defect often enough in a row to qualify for its streak signal."
    caught = Share(counts["qualifying_caught"] or 0, counts["qualifying"])
    sentence = (
        "Some signals need several clicks in a row, and a session **qualifies** if it made them. The"
        f" detector caught **{caught}** qualifying sessions."
    )
    if counts["masked"]:
        sentence += (
            f" That leaves out {pluralise(counts['masked'], 'session')} in which an earlier streak elsewhere"
            " masked the one on the defect."
        )
    return sentence


def _grouped(rows: Iterable[Row], *columns: str) -> dict[tuple[Any, ...], list[Row]]:
    groups: dict[tuple[Any, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row[column] for column in columns), []).append(row)
    return groups


def reach_table(sources: Sources, choice: Choice) -> str:
    """Write how many sessions came to each defect's page, reached the defect, and caught it."""
    known = [row for row in choice.among(sources.session_counts) if row["reached"] is not None]
    if not known:
        return "No run has events, so there is no telling who reached a defect."
    labels = {"defect_id": "Defect"}
    if len({row["pairing"] for row in known}) > 1:
        labels["pairing"] = "Pairing"
    any_qualify = any(row["qualifying"] is not None for row in known)
    groups = _grouped(known, *labels)
    rows = []
    for key, group in list(groups.items())[:_MOST_ROWS]:
        counts = _added_up(group)
        usable, arrived, reached, caught, qualifying, of_them, _ = (counts[name] or 0 for name in COUNTS)
        row = [
            *map(named, key),
            written(usable),
            written(arrived),
            f"{reached:,} ({percent(reached / usable)})",
            written(caught),
        ]
        if any_qualify:
            row.append(str(Share(of_them, qualifying)) if qualifying else NO_FIGURE)
        rows.append(row)
    header = [*labels.values(), "Sessions", "Came to its page", "Reached it", "Caught it"]
    table = markdown.table([*header, "Caught, of qualifying"] if any_qualify else header, rows)
    return f"{table}\n\n{left_out({'row': len(groups) - _MOST_ROWS}) or ''}".rstrip()


def has_archetypes(sources: Sources) -> bool:
    return len({row["archetype"] for row in sources.session_counts if row["exposed"]}) > 1


def archetypes_table(sources: Sources, choice: Choice) -> str:
    """Write how many sessions of each archetype caught each defect, of those that reached it."""
    exposed = [row for row in choice.among(sources.session_counts) if row["exposed"]]
    archetypes = sorted({row["archetype"] for row in exposed}, key=lambda name: (name is None, name))
    if not any(archetypes):
        return "No session that reached a defect has an archetype."
    shown, groups = archetypes[:_MOST_ARCHETYPES], _grouped(exposed, "defect_id")
    rows = []
    for (defect,), group in list(groups.items())[:_MOST_ROWS]:
        cells = []
        for archetype in shown:
            own = [
                Share(row["exposed_caught"], row["exposed"]) for row in group if row["archetype"] == archetype
            ]
            share = Share.pooled(own)
            cells.append(f"{share} ({percent(share.rate)})" if share.n else NO_FIGURE)
        rows.append([defect, *cells])
    note = left_out({"row": len(groups) - _MOST_ROWS, "archetype": len(archetypes) - len(shown)})
    return f"{markdown.table(['Defect', *map(named, shown)], rows)}\n\n{note or ''}".rstrip()
