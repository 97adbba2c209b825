"""All that a person needs for a call on one defect, in some runs: what was planted, said and doubted."""

import json
import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple, cast

from rich.text import Text

from reviewer.common.sequences import group_by
from reviewer.common.text import one_line, pluralise
from reviewer.render.page import Part, wrapped
from reviewer.render.timeline_text import from_parting
from reviewer.rulings.subjects import Subject
from reviewer.store.caveats import CAVEATS
from reviewer.store.store import Row
from reviewer.study.domain import Caveat, Defect, RuledVerdict, Run
from reviewer.tui import symbols
from reviewer.tui.pages import links, parts
from reviewer.tui.pages.page import StudyPage
from reviewer.tui.pages.proofs import caveat_sentence
from reviewer.tui.pages.reasons import Trial, rests_on, trial_of

_LABEL = 10
_MAY_BE_NOISE = "A new alarm was raised, but it may be noise. A second control would settle that."


class Case(NamedTuple):
    """A defect's verdicts in some runs. `lead` is the run that most needs a person."""

    defect: Defect
    verdicts: list[RuledVerdict]
    lead: Trial

    @property
    def counted(self) -> list[RuledVerdict]:
        """The verdicts whose runs are no copies."""
        return [verdict for verdict in self.verdicts if not verdict["copy_of"]] or self.verdicts


def case_page(page: StudyPage, defect_id: str, run_ids: Sequence[str]) -> None:
    """Write the case to fit its pane. A full page goes on to the findings, the defect and the sessions."""
    rows = page.review.ruled().query("app/case_verdicts", defect_id=defect_id, run_ids=json.dumps(run_ids))
    verdicts = cast(
        "list[RuledVerdict]", parts.present(rows or None, f"this verdict on {one_line(defect_id)}")
    )
    defect = parts.defect_named(page.store, defect_id)
    case = Case(defect, verdicts, trial_of(page, verdicts[0], defect))
    page.subjects = [Subject("verdict", verdict["run_id"], defect_id) for verdict in verdicts]
    page.title = symbols.dotted(defect_id, *_names(case.lead.run, verdicts))

    what = one_line(defect["description"] or defect_id, 400)
    where = (f"  {one_line(symbols.place(defect), 400)}".rstrip(), "cyan")
    _line(page, "Planted", what, where, _picture(page, case))
    _said(page, case.lead)
    _bases(page, case)
    _doubts(page, case)
    parts.calls(page, page.subjects)
    # The planter of an operator's defect knows all its spellings.
    if len(verdicts) == 1 and verdicts[0]["verdict"] == "miss" and not defect["operator"]:
        parts.other_spellings(page, verdicts[0]["run"], defect_id=defect_id)
    _sessions(page, case.lead)
    if page.full or page.height - len(page.lines) > 6:
        _more(page, case)


def _names(run: Run, verdicts: Sequence[RuledVerdict]) -> list[str | None]:
    if len(verdicts) == 1:
        return [*parts.run_names(run)[1:], f"run {run['run_id']}"]
    is_shared = len({verdict["population"] for verdict in verdicts}) == 1
    copies = sum(bool(verdict["copy_of"]) for verdict in verdicts)
    runs = f"all {len(verdicts):,} runs" + (f", {copies:,} of them copies" if copies else "")
    return [run["population"] if is_shared else None, runs]


def _line(page: StudyPage, label: str, *words: Part, most: int = 0) -> None:
    """Add a labelled paragraph. In a low pane it is cut at `most` lines, so that the rest is in view too."""
    text, room = Text.assemble(*words), page.width - _LABEL
    if most and page.is_low and len(lines := wrapped(text, room)) > most:
        text = Text("\n").join([*lines[: most - 1], Text(" ").join(lines[most - 1 : most + 1])])
        text.truncate(len(text) - len(text.split()[-1]) + room - 1, overflow="ellipsis")
    page.say(text, lead=(label.ljust(_LABEL), "dim"))


def _said(page: StudyPage, lead: Trial) -> None:
    if not lead.findings:
        _line(page, "Said", "Nothing that its control doesn't." if lead.run["findings"] else "Nothing.")
    for number, finding in enumerate(lead.findings[: 1 if page.is_low else 3]):
        where = symbols.place_in_words(finding["page"], finding["element"])
        summary = f": {one_line(finding['summary'], 400)}" if finding["summary"] else ""
        if number == 0:
            page.start_on_next_link()
        said = page.link(links.subject_of(finding), (one_line(finding["type"]), "bold"), where, summary)
        _line(page, "" if number else "Said", said, most=2)


def _bases(page: StudyPage, case: Case) -> None:
    """Explain one run for each result, and say how many had it."""
    counted = case.counted
    alike = group_by(counted, symbols.verdict_mark)
    for number, ((words, style), verdicts) in enumerate(alike.items()):
        first = verdicts[0]
        trial = case.lead if first is case.lead.verdict else trial_of(page, first, case.defect, False)
        name, why = rests_on(page, trial, case.defect)
        share = f", in {len(verdicts):,} of {len(counted):,} runs" if len(counted) > 1 else ""
        basis = Text.assemble((f"{words[0]} {name}", f"bold {style}".replace(" dim", "")), f"{share}. {why}")
        if len(case.verdicts) > 1:
            basis = page.link(links.subject_of(first), basis)
        _line(page, "" if number else "Rests on", basis, most=1 if number else 3)
    if not case.lead.verdict["noticed"] and case.defect["should_check"]:
        _line(page, "To catch", one_line(case.defect["should_check"], 400))


def _doubts(page: StudyPage, case: Case) -> None:
    label = "Doubts"
    for caveat in cast("Iterable[Caveat]", CAVEATS):
        if having := [one for one in case.counted if caveat in one["shown_caveats"]]:
            proof = links.ToProof(caveat, having[0]["run_id"], having[0]["defect_id"])
            some = f"In {len(having):,} of {len(case.counted):,} runs: " * (len(having) < len(case.counted))
            sentence = page.link(proof, (some, "dim"), caveat_sentence(page, caveat, having[0]))
            _line(page, label, ("! ", "bold yellow"), sentence)
            label = ""
    if any(verdict["needs_second_control"] for verdict in case.verdicts):
        _line(page, label, ("! ", "bold yellow"), _MAY_BE_NOISE)


def _picture(page: StudyPage, case: Case) -> Part:
    """Choose the picture that goes with the page, and return a link to it."""
    lead = case.lead
    found = page.store.query(
        "app/case_picture",
        defect_id=case.defect["defect_id"],
        page=case.defect["page"],
        run_id=lead.run["run_id"],
        finding_id=lead.findings[0]["finding_id"] if lead.findings else None,
    )
    if not (found and os.path.lexists(page.review.folder / found[0]["screenshot"])):
        return ""
    name, session_id, seq = found[0].values()
    page.picture = links.Screenshot(
        name, f"step {seq} of session {session_id}" if session_id else "the defect"
    )
    return Text.assemble("  ", page.link(page.picture, ("picture›", "blue")))


def _sessions(page: StudyPage, lead: Trial) -> None:
    """Set the session that came closest beside its twin in the control."""
    if page.job.cancelled or not (lead.sessions and lead.run["has_events"]):
        return
    run_id, defect_id = lead.run["run_id"], lead.verdict["defect_id"]
    finding_id = lead.findings[0]["finding_id"] if lead.findings else None
    cited = page.store.query("app/cited_sessions", run_id=run_id, finding_id=finding_id)
    closest = min(lead.sessions, key=lambda row: ({"session_id": row["session_id"]} not in cited, _turn(row)))
    session = run_id, closest["session_id"], defect_id, finding_id
    address = links.ToSession(*session, beside_control=True)
    if not page.is_low:
        page.gap()
    room = 12 if page.full else max(3, page.height - len(page.lines))
    title, *lines = from_parting(*page.review.beside_control(session), page.width, room)
    page.lines += [page.link(address, title), *lines]


def _turn(session: Row) -> tuple[int, bool]:
    return parts.closeness(session)[0], session["struggled"] is not True


def _more(page: StudyPage, case: Case) -> None:
    lead, defect = case.lead, case.defect
    if len(case.verdicts) > 1:
        page.heading("Its runs")
        parts.verdict_table(page, case.verdicts, without=["defect"])
    elif len(lead.landed) > 1:
        page.heading("Findings that land on it")
        parts.finding_table(page, lead.landed)
    page.heading("The defect")
    page.facts(
        [
            ("spelled", "  ".join(defect["elements"])),
            ("expects", ", ".join(defect["expects"]) or "any type"),
            ("operator", defect["operator"]),
            ("dose", defect["dose"]),
            ("patch", defect["patch"]),
            *(defect["extra"] or {}).items(),
        ]
    )
    if len(case.verdicts) == 1:
        if lead.sessions:
            page.heading("Sessions")
            parts.session_table(page, lead.verdict, lead.sessions)
        page.gap()
        whole_run = f"The whole run: {pluralise(lead.run['findings'], 'finding')}"
        page.offer(links.ToRun(lead.run["run_id"]), whole_run)
