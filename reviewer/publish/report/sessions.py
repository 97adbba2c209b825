"""What the sessions did about the defects: who reached each one, and who caught it."""

from collections.abc import Sequence
from typing import Any

from reviewer.common import markdown
from reviewer.common.sequences import group_by
from reviewer.common.text import pluralise
from reviewer.estimators.intervals import Share
from reviewer.publish.report.choosing import Choice
from reviewer.publish.report.sources import Sources
from reviewer.publish.report.values import paragraphs, written
from reviewer.render.answer_text import NO_FIGURE, percent, with_percent
from reviewer.results.survival import left_out, named
from reviewer.store.store import Row

COUNTS = ("usable", "arrived", "reached", "caught", "qualifying", "qualifying_caught", "masked")
_MOST_ROWS = 200
_MOST_ARCHETYPES = 12


def _added_up(rows: Sequence[Row]) -> dict[str, int | None]:
    """Add up the counts. One that no run can tell, such as reach without events, is None."""
    known = {name: [row[name] for row in rows if row[name] is not None] for name in COUNTS}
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


def reach_table(sources: Sources, choice: Choice) -> str:
    """Write how many sessions came to each defect's page, reached the defect, and caught it."""
    known = [row for row in choice.among(sources.session_counts) if row["reached"] is not None]
    if not known:
        return "No run has events, so there is no telling who reached a defect."
    labels = {"defect_id": "Defect"}
    if len({row["pairing"] for row in known}) > 1:
        labels["pairing"] = "Pairing"
    any_qualify = any(row["qualifying"] is not None for row in known)
    groups = group_by(known, lambda row: tuple(row[column] for column in labels))
    rows = []
    for key, group in list(groups.items())[:_MOST_ROWS]:
        counts = _added_up(group)
        usable, arrived, reached, caught, qualifying, of_them, _ = (counts[name] or 0 for name in COUNTS)
        share = f"{reached:,} ({percent(reached / usable)})"
        row = [*map(named, key), written(usable), written(arrived), share, written(caught)]
        if any_qualify:
            row.append(str(Share(of_them, qualifying)) if qualifying else NO_FIGURE)
        rows.append(row)
    header = [*labels.values(), "Sessions", "Came to its page", "Reached it", "Caught it"]
    table = markdown.table([*header, "Caught, of qualifying"] if any_qualify else header, rows)
    return paragraphs(table, left_out({"row": len(groups) - _MOST_ROWS}))


def has_archetypes(sources: Sources) -> bool:
    return len({row["archetype"] for row in sources.session_counts if row["exposed"]}) > 1


def archetypes_table(sources: Sources, choice: Choice) -> str:
    """Write how many sessions of each archetype caught each defect, of those that reached it."""
    exposed = [row for row in choice.among(sources.session_counts) if row["exposed"]]
    archetypes = sorted({row["archetype"] for row in exposed}, key=lambda name: (name is None, name))
    if not any(archetypes):
        return "No session that reached a defect has an archetype."
    shown, groups = archetypes[:_MOST_ARCHETYPES], group_by(exposed, lambda row: row["defect_id"])

    def cell(group: list[Row], archetype: str | None) -> str:
        own = [Share(row["exposed_caught"], row["exposed"]) for row in group if row["archetype"] == archetype]
        return with_percent(*Share.pooled(own)) or NO_FIGURE

    rows = [[defect, *(cell(groups[defect], name) for name in shown)] for defect in list(groups)[:_MOST_ROWS]]
    note = left_out({"row": len(groups) - _MOST_ROWS, "archetype": len(archetypes) - len(shown)})
    return paragraphs(markdown.table(["Defect", *map(named, shown)], rows), note)
