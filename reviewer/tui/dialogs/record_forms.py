"""The forms that add to the record: deviations, decisions, exports, the freeze and its amendments."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, pluralise
from reviewer.rulings.ruling import DIRECTIONS, SEEN, Ruling
from reviewer.rulings.subjects import Subject
from reviewer.tui.dialogs.form import Field, Form, Values
from reviewer.tui.pages.page import Page

if TYPE_CHECKING:
    from reviewer.tui.main_screen import MainScreen

DEVIATION_FIELDS = ("planned", "did", "why", "seen", "direction")
_COMMIT = Field("commit", "Commit it", ("no", "yes"))


def deviation_fields(
    host: "MainScreen", planned: str = "", did: str = "", direction: str = "unknown"
) -> list[Field]:
    has_findings = host.review.first_look.size["findings"]
    return [
        Field("planned", "Planned", value=planned, hint="what the plan said"),
        Field("did", "Did", value=did, hint="what was done instead"),
        Field("why", "Why"),
        Field("seen", "Had seen", SEEN, "results" if has_findings else "nothing"),
        Field("direction", "Direction", DIRECTIONS, direction),
    ]


def deviation(host: "MainScreen", verdicts: Sequence[Subject], are_selected: bool) -> Form:
    review, verification = host.review, host.health.verification
    changed = (
        [p.path for p in verification.problems if p.code in ("changed", "missing")] if verification else []
    )
    touches = {"nothing": list[Subject]()}
    if changed:
        touches[one_line(changed[0], 24) if len(changed) == 1 else "changed items"] = [
            Subject("item", "", path) for path in changed
        ]
    if verdicts:
        touches[pluralise(len(verdicts), "verdict") if are_selected else "this verdict"] = list(verdicts)
    if changed and verdicts:
        touches["both"] = [subject for subjects in touches.values() for subject in subjects]
    names = list(touches)
    fields = deviation_fields(host)
    if len(touches) > 1:
        fields.append(Field("touches", "Touches", names, names[-1] if are_selected else names[bool(changed)]))

    def save(values: Values) -> Ruling:
        details: dict[str, Any] = {name: values[name] for name in DEVIATION_FIELDS}
        return review.writer.deviation(**details, subjects=touches[values.get("touches", "nothing")])

    return Form(
        host,
        "Deviation from the plan",
        fields,
        save,
        lambda made: host.recorded(review, made, "Recorded the deviation"),
        draft="deviation",
    )


def decision(host: "MainScreen", earlier: Ruling | None) -> Form:
    """A new decision, or the outcome of an earlier one."""
    review = host.review
    if earlier:
        return Form(
            host,
            f"Outcome of: {earlier.headline}",
            [Field("text", "What happened")],
            lambda values: review.writer.outcome(earlier.id, values["text"]),
            lambda made: host.recorded(review, made, "Recorded the outcome"),
            draft=f"outcome {earlier.id}",
        )
    return Form(
        host,
        "Decision",
        [
            Field("question", "Question"),
            Field("answer", "Answer"),
            Field("informed_by", "Informed by", hint="optional"),
        ],
        lambda values: review.writer.decision(values["question"], values["answer"], values["informed_by"]),
        lambda made: host.recorded(review, made, "Recorded the decision"),
        draft="decision",
    )


def _show_markdown(page: Page, markdown: str) -> None:
    from reviewer.tui.pages.document import show_document

    show_document(page, markdown)


def export(host: "MainScreen") -> Form:
    review = host.review

    def content(values: Values) -> str:
        from reviewer.publish.export import export_markdown
        from reviewer.publish.export_blind import export_blind
        from reviewer.publish.export_csv import export_csv

        review.record.refresh()
        if review.blind:
            return export_blind(review.workspace, review.writer.author)
        return (export_csv if values["format"] == "CSV" else export_markdown)(review.workspace)

    def destination(values: Values) -> Path:
        default = (
            "export-blind.md" if review.blind else "export.csv" if values["format"] == "CSV" else "export.md"
        )
        typed = Path(" ".join(values["file"].split("\n")).strip() or default)
        return review.folder / (typed.expanduser() if typed.parts[:1] == ("~",) else typed)

    def preview(page: Page, values: Values) -> None:
        if values.get("format") == "CSV":
            page.prose(content(values))
        else:
            _show_markdown(page, content(values))

    def save(values: Values) -> Path:
        from reviewer.publish.export_file import write_export

        write_export(review.workspace, destination(values), content(values))
        return destination(values)

    fields = [] if review.blind else [Field("format", "Format", ("Markdown", "CSV"))]
    hint = (
        "export-blind.md in the study"
        if review.blind
        else "export.md or export.csv in the study, replacing an earlier one"
    )
    fields.append(Field("file", "File", hint=hint))
    return Form(
        host,
        "Export",
        fields,
        save,
        lambda path: host.say(f"✓ Wrote {path}", "green"),
        draft="export",
        preview=preview,
        tall=True,
        verb="write",
    )


def amend_or_freeze(host: "MainScreen") -> Form:
    from reviewer.freeze.amending import amend, draft_amendment
    from reviewer.freeze.freezing import freeze, plan_freeze
    from reviewer.freeze.manifest import read_manifest

    review = host.review
    workspace = review.workspace

    def committed(values: Values, paths: Sequence[str], done: str) -> tuple[str, str]:
        from reviewer.common.git import Repository

        if values["commit"] == "no":
            return f"✓ {done}. It is not committed yet.", "green"
        try:
            Repository.require(review.folder, "Committing").commit(paths, done)
        except ReviewerError as error:
            return f"{done}, but it is not committed: {error}", "bold red"
        return f"✓ {done}, and committed.", "green"

    def save_freeze(values: Values) -> tuple[str, str]:
        return committed(values, freeze(workspace).paths, "Froze the study")

    def save_amendment(values: Values) -> tuple[str, str]:
        amendment = amend(workspace, values["why"])
        return committed(values, amendment.paths, f"Added amendment {amendment.number}")

    def done(message: tuple[str, str]) -> None:
        host.say(*message)
        host.watcher.look()

    if read_manifest(review.folder) is None:
        return Form(
            host,
            "The study is not frozen. Freeze it?",
            [_COMMIT],
            save_freeze,
            done,
            draft="freeze",
            preview=lambda page, values: _show_markdown(page, plan_freeze(workspace).preview),
            tall=True,
            verb="freeze",
        )
    return Form(
        host,
        "Amend the manifest",
        [Field("why", "Why", hint="needed"), _COMMIT],
        save_amendment,
        done,
        draft="amend",
        preview=lambda page, values: _show_markdown(page, draft_amendment(workspace, values["why"]).markdown),
        tall=True,
        verb="amend",
    )


def unblind(host: "MainScreen") -> Form:
    from reviewer.rulings import blinding

    def preview(page: Page, values: Values) -> None:
        page.say(
            "You will see arms, classes, verdicts and other people's calls. The record will say when you did."
        )

    return Form(
        host,
        "Unblind?",
        [Field("why", "Reason", hint="optional")],
        lambda values: blinding.unblind(host.review.writer, values["why"]),
        lambda made: host.reopen(blind=False),
        draft="unblind",
        preview=preview,
        verb="unblind",
    )
