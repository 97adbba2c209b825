"""The record as one Markdown document, for a paper's appendix.

It depends on the study's files alone: not on the clock, the time zone or the folder's name.
"""

from collections.abc import Iterator, Sequence

from reviewer.common import markdown
from reviewer.publish.answer import answer_paragraph, answer_table
from reviewer.publish.export_calls import call_blocks
from reviewer.publish.export_tallies import amendment_blocks, tally_blocks
from reviewer.render import answer_text
from reviewer.results.answer import Answer
from reviewer.rulings.listing import NO_OUTCOME, notes
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.status import Standing, ruling_subjects
from reviewer.workspace import Workspace

_SIGNATURE = ("Status", "By", "Date", "Ruling")


def export_markdown(workspace: Workspace) -> str:
    """Write the answer, the tallies and every ruling, those that no longer stand included."""
    record, title = workspace.record, workspace.settings.title
    rulings, standing = record.rulings, record.standing
    decisions = [ruling for ruling in rulings if ruling.kind == "decision"]
    outcomes: dict[str, list[Ruling]] = {decision.id: [] for decision in decisions}
    deviations, others = [], []
    for ruling in rulings:
        decided = [id for id in ruling_subjects(ruling) if id in outcomes] if ruling.kind == "outcome" else []
        for id in decided:
            outcomes[id].append(ruling)
        if ruling.kind == "deviation":
            deviations.append(ruling)
        elif ruling.kind not in ("decision", "triage") and not decided:
            others.append(ruling)
    unreadable = markdown.bullets(record.unreadable)
    blocks = [
        f"# Record of rulings: {markdown.escape(title)}" if title else "# Record of rulings",
        *([markdown.SYNTHETIC] if workspace.settings.synthetic else []),
        *(["**This record is incomplete:**", unreadable] if unreadable else []),
        *_answer(workspace),
        *_section("Tallies", [*tally_blocks(workspace)]),
        *_section("Deviations", _deviations(deviations, standing)),
        *_section("Decisions", [b for d in decisions for b in _decision(d, outcomes[d.id], standing)]),
        *_section("Calls", [*call_blocks(rulings, standing)]),
        *_section("Amendments", amendment_blocks(workspace.folder), if_empty=None),
        *_section("Other entries", _others(others, standing), if_empty=None),
    ]
    return markdown.document(blocks)


def _answer(workspace: Workspace) -> list[str]:
    answer = Answer.of(workspace.record.ruled())
    table = [answer_table(answer)] if answer.detectors else []
    return [answer_paragraph(answer), *table, *map(markdown.escape, answer_text.notes(answer))]


def _section(heading: str, blocks: list[str], if_empty: str | None = "None recorded.") -> list[str]:
    body = blocks or ([if_empty] if if_empty else [])
    return [f"## {heading}", *body] if body else []


def _signature(ruling: Ruling, standing: Standing) -> list[str]:
    return ["; ".join([standing.status(ruling), *notes(ruling)]), ruling.author_name, ruling.date, ruling.id]


def _deviations(deviations: Sequence[Ruling], standing: Standing) -> list[str]:
    rows = [
        [
            ruling.text("planned"),
            ruling.text("did"),
            ruling.why,
            ruling.text("seen"),
            ruling.text("direction"),
            ", ".join(ruling.subjects),
            *_signature(ruling, standing),
        ]
        for ruling in deviations
    ]
    header = ["Planned", "Done", "Why", "Had seen", "Direction", "Touches", *_SIGNATURE]
    return [markdown.table(header, rows)] if rows else []


def _decision(decision: Ruling, outcomes: Sequence[Ruling], standing: Standing) -> Iterator[str]:
    def signed(ruling: Ruling) -> str:
        status, author, date, id = _signature(ruling, standing)
        return ", ".join(filter(None, [date, author, f"ruling {id}"])) + f"; {status}"

    facts = [
        ("Answer", decision.text("answer")),
        ("Informed by", decision.text("informed_by")),
        ("Why", without_heading(decision)),
        ("Touches", ", ".join(decision.subjects)),
        ("Decided", signed(decision)),
    ]
    for outcome in outcomes:
        changes = [name for name in outcome.subjects if not name.startswith("ruling:")]
        facts.append(("Outcome", f"{outcome.why} ({', '.join([*changes, signed(outcome)])})"))
    if not standing.outcomes(decision):
        facts.append(("Outcome", NO_OUTCOME))
    yield f"### {markdown.escape(decision.headline)}"
    yield markdown.facts(facts)


def without_heading(decision: Ruling) -> str:
    """Give a decision's reason. A hand-written one may start with its question, as a heading."""
    first, _, rest = decision.why.partition("\n")
    return rest if first.startswith("#") and first.lstrip("#").strip() == decision.headline else decision.why


def _others(rulings: Sequence[Ruling], standing: Standing) -> list[str]:
    rows = [
        [ruling.kind, ", ".join(ruling.subjects), ruling.why, *_signature(ruling, standing)]
        for ruling in rulings
    ]
    return [markdown.table(["Kind", "About", "Says", *_SIGNATURE], rows)] if rows else []
