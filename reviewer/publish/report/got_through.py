"""The defects that got through, each with its picture and what to do about it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from reviewer.common import markdown
from reviewer.common.markdown import Markdown, escape
from reviewer.common.sequences import group_by
from reviewer.common.text import one_line, pluralise
from reviewer.publish.report.choosing import Choice
from reviewer.publish.report.pictures import data_address
from reviewer.publish.report.sources import Sources
from reviewer.publish.report.values import paragraphs
from reviewer.render.answer_text import MOST_NAMED, few_named, listed, percent
from reviewer.results.answer import Figures
from reviewer.results.pilots import untouched_controls
from reviewer.results.survival import left_out, named
from reviewer.store.store import Row
from reviewer.study.domain import Defect

_MOST_OPEN = 6
_MOST_CARDS = 100


class _Gap(NamedTuple):
    """A defect that was missed at least once by the best detector that had a fair try at it."""

    defect: Defect
    # The population whose miss is explained, and its figures.
    population: str | None
    figures: Figures
    # The other detectors that noticed it, with how often they did.
    noticed_by: dict[str, float]


def _gaps(sources: Sources, choice: Choice) -> list[_Gap]:
    """List them with the worst first: those that nothing noticed, and that nobody expected to be missed."""
    gaps = []
    for defect in choice.among(sources.store.defects()):
        answers = sources.defect_answers.get(defect["defect_id"], {})
        ranked = (answers.get(detector.population) for detector in sources.tallies.answer.detectors)
        tried = [one for one in ranked if one and one.ruled.planted]
        if tried and tried[0].ruled.missed:
            others = {named(one.population): one.ruled.noticed for one in tried[1:] if one.ruled.noticed}
            gaps.append(_Gap(defect, tried[0].population, tried[0].ruled, others))
    return sorted(
        gaps, key=lambda gap: (gap.figures.noticed, bool(gap.noticed_by), gap.defect["expected_miss"])
    )


def got_through(sources: Sources, choice: Choice) -> str:
    """Write a count, and then a section for each defect. All but the first few are folded."""
    choice.only_by("defect")
    gaps = _gaps(sources, choice)
    if not gaps:
        return (
            "None of the defects that were tried." if sources.leader.ruled.planted else "No defect was tried."
        )
    pictures = {row["defect_id"]: row["screenshots"] for row in sources.store.query("report_defect_pictures")}
    misses = group_by(sources.store.query("report_misses"), lambda miss: miss["defect_id"])
    cards = []
    for gap in gaps[:_MOST_CARDS]:
        defect_id = gap.defect["defect_id"]
        own = misses.get(defect_id, [])
        if sources.compares_detectors:
            own = [miss for miss in own if miss["population"] == gap.population]
        cards.append(_card(sources, gap, own, pictures.get(defect_id, ())))
    if rest := cards[_MOST_OPEN:]:
        cards[_MOST_OPEN:] = [f"<details><summary>Show {len(rest):,} more</summary>", *rest, "</details>"]
    return paragraphs(escape(_count(sources, gaps)), *cards, left_out({"defect": len(gaps) - _MOST_CARDS}))


def _count(sources: Sources, gaps: Sequence[_Gap]) -> str:
    always = sum(not (gap.figures.noticed or gap.noticed_by) for gap in gaps)
    if not sources.compares_detectors and always == len(gaps):
        return f"{pluralise(always, 'defect')} went unnoticed."
    counts = {"every run": always, "some runs": len(gaps) - always}
    if sources.compares_detectors:
        is_leaders = all(gap.population == sources.leader.population for gap in gaps)
        best = f"{sources.leader.name}, which leads" if is_leaders else "the best one that tried"
        counts = {"every detector": always, best: len(gaps) - always}
    first, *second = ((count, words) for words, count in counts.items() if count)
    more = "".join(f", and {count:,} more past {words}" for count, words in second)
    return f"{pluralise(first[0], 'defect')} got past {first[1]}{more}."


def _card(sources: Sources, gap: _Gap, misses: list[Row], pictures: Sequence[str]) -> str:
    defect = gap.defect
    blocks = [f"### {escape(one_line(defect['description'] or defect['defect_id']))}"]
    if picture := next((name for name in pictures if data_address(sources.workspace.folder, name)), None):
        blocks.append(f"![The page, with the defect planted](../{quote(picture)})")
    place = [defect["defect_id"] if defect["description"] else None, defect["page"], defect["element"]]
    if where := " · ".join(one_line(part, 80) for part in place if part):
        blocks.append(f"<small>{escape(where)}</small>")
    cause, remedy = _diagnosis(sources, gap, misses)
    happened = " ".join(filter(None, _what_happened(sources, gap, misses, cause)))
    remedy = defect["should_check"] or remedy
    if 0 < len(gap.noticed_by) <= MOST_NAMED:
        remedy += f" Until then, keep running {listed(list(gap.noticed_by))}."
    blocks.append(markdown.facts([("What happened", happened), ("What to do", remedy)]))
    return "\n\n".join(blocks)


def _what_happened(sources: Sources, gap: _Gap, misses: list[Row], cause: str) -> Iterator[str]:
    by = f" by {named(gap.population)}" if sources.compares_detectors else ""
    if gap.figures.noticed:
        yield f"Missed{by} {percent(gap.figures.missed)} of the time."
    elif by:
        yield f"Missed{by}." if gap.noticed_by else "No detector noticed it."
    yield cause
    if test := next(filter(None, (miss["closest_test"] for miss in misses)), None):
        yield f"The test that came closest: “{one_line(test)}”."
    if others := [name if share == 1 else f"{name} in some runs" for name, share in gap.noticed_by.items()]:
        yield f"It was noticed by {few_named(others)}."
    if gap.defect["expected_miss"]:
        yield "This miss was expected."


def _diagnosis(sources: Sources, gap: _Gap, misses: list[Row]) -> tuple[str, str]:
    """Give the likeliest cause of some misses, and its remedy."""
    defect, runs = gap.defect, {miss["run_id"] for miss in misses}
    sessions = [
        row
        for row in sources.session_counts
        if row["run_id"] in runs and row["defect_id"] == defect["defect_id"] and row["arrived"] is not None
    ]
    target = " of this element" if defect["element"] else " of this page" * bool(defect["page"])
    add_a_check = f"Add a check{target} that fails when this happens."
    if all(miss["overturned"] for miss in misses):
        return "There was an alarm, but a reviewer ruled it out.", add_a_check
    if any(miss["needs_second_control"] for miss in misses):
        return "There was a new alarm, which may be noise.", "Run a second control, to tell whether it is."
    if any(miss["needs_review"] for miss in misses):
        return "Only a possible problem was reported there.", "Look at that finding, and rule on it."
    if all(miss["reason"] == "in_baseline" for miss in misses):
        return (
            "The same is reported there with nothing planted.",
            f"Clear that standing finding. {add_a_check}",
        )
    if any(miss["failed_tests"] for miss in misses):
        remedy = "Plant it on its own, beside a clean run in which that test passes."
        return "A test failed, but nothing shows that this defect was the cause.", remedy
    if all(miss["ran_tests"] for miss in misses):
        return "No test failed on it.", f"Add a test{target} that fails when this happens."
    if gap.figures.noticed:
        return (
            "",
            "Don't rely on one run to catch it. Give each run more sessions, or add a check of its own.",
        )
    if any(0 < miss["support"] < miss["needed_support"] for miss in misses):
        return "It was reported, but in too few sessions to count.", "Give each run more sessions."
    if any(miss["came_near"] for miss in misses):
        return "Something was reported there, but it doesn't count.", "Look at that finding, and rule on it."
    if sessions and defect["page"] and not any(row["arrived"] for row in sessions):
        return "No session came to its page.", "Add a goal or a test that goes there."
    if gap.figures.no_effect:
        return "It held up no session, so nothing was reported.", add_a_check
    if sessions and defect["element"] and not any(row["reached"] for row in sessions):
        return "Sessions came to its page, but none used the element.", "Add a goal or a test that uses it."
    return "No finding points to it.", add_a_check


def never_met(sources: Sources) -> str:
    """List the planted defects that a detector never met. It is empty if there are none."""
    rows = []
    for defect in sources.store.defects():
        answers = sources.defect_answers.get(defect["defect_id"], {}).values()
        if names := [named(one.population) for one in answers if one.ruled.not_exposed]:
            row = [defect["description"] or defect["defect_id"], defect["page"], defect["element"]]
            rows.append([*row, ", ".join(names)] if sources.compares_detectors else row)
    header = ["Defect", "Page", "Element", *(["Never met by"] if sources.compares_detectors else [])]
    return Markdown(markdown.table(header, rows) if rows else "")


def untouched(sources: Sources) -> str:
    """List the buttons, links and fields that the pilot was shown and never used. It may be empty."""
    controls = untouched_controls(sources.workspace.folder)
    rows = [[control.name, control.page, control.element] for control in controls[:_MOST_CARDS]]
    table = markdown.table(["Never used", "Page", "Element"], rows) if rows else ""
    return paragraphs(table, left_out({"control": len(controls) - len(rows)}))
