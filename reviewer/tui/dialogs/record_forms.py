"""The forms that add to the record: deviations, decisions, exports, the freeze and its amendments."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, pluralise
from reviewer.rulings.ruling import DIRECTIONS, SEEN, Ruling
from reviewer.rulings.subjects import Subject
from reviewer.tui.dialogs.form import Field, Form
from reviewer.tui.host import Host
from reviewer.tui.pages.page import AnyPage, StudyPage
from reviewer.tui.state.any_review import SomeReview
from reviewer.tui.state.drafts import Values
from reviewer.tui.state.open_study import Review

if TYPE_CHECKING:
    from reviewer.results.assertions import CheckedAssertion

DEVIATION_FIELDS = ("planned", "did", "why", "seen", "direction")
_COMMIT = Field("commit", "Commit it", ("yes", "no"))


def deviation_fields(
    review: Review, planned: str = "", did: str = "", direction: str = "unknown"
) -> list[Field]:
    """Return the fields that every deviation has."""
    return [
        Field("planned", "Planned", value=planned, hint="what the plan said"),
        Field("did", "Did", value=did, hint="what was done instead"),
        Field("why", "Why"),
        Field("seen", "Had seen", SEEN, "results" if review.first_look.size.findings else "nothing"),
        Field("direction", "Direction", DIRECTIONS, direction),
    ]


def _write_deviation(review: Review, values: Values, subjects: Sequence[Subject]) -> Ruling:
    details: dict[str, Any] = {name: values[name] for name in DEVIATION_FIELDS}
    return review.writer.deviation(**details, subjects=subjects)


def deviation(host: Host[Review], verdicts: Sequence[Subject], are_selected: bool) -> Form[Review]:
    """Make the form for a deviation, which offers to name the changed items and these verdicts."""
    review, verification = host.review, host.health.verification
    problems = verification.problems if verification else []
    changed = [Subject("item", "", each.path) for each in problems if each.code in ("changed", "missing")]
    touches = {"nothing": list[Subject]()}
    if changed:
        touches[one_line(changed[0].id, 24) if len(changed) == 1 else "changed items"] = changed
    if verdicts:
        touches[pluralise(len(verdicts), "verdict") if are_selected else "this verdict"] = list(verdicts)
    if changed and verdicts:
        touches["both"] = [*changed, *verdicts]
    names = list(touches)
    fields = deviation_fields(review)
    if len(touches) > 1:
        fields.append(Field("touches", "Touches", names, names[-1] if are_selected else names[bool(changed)]))
    return Form(
        host,
        "Deviation from the plan",
        fields,
        lambda values: _write_deviation(review, values, touches[values.get("touches", "nothing")]),
        lambda made: host.recorded(review, made.id, "Recorded the deviation"),
        draft="deviation",
    )


def override(host: Host[Review], assertion: "CheckedAssertion") -> Form[Review]:
    """Make the form for the deviation that overrides a failed assertion."""
    review = host.review
    return Form(
        host,
        f"Override the assertion {assertion.id}, with a deviation",
        deviation_fields(review, assertion.says, "Went on although it fails"),
        lambda values: _write_deviation(review, values, [Subject("assertion", "", assertion.id)]),
        lambda made: host.recorded(review, made.id, "Overrode the assertion"),
        draft=f"override {assertion.id}",
        verb="override",
        start=2,
    )


def decision(host: Host[Review], earlier: Ruling | None) -> Form[Review]:
    """Make the form for a new decision, or for the outcome of an earlier one."""
    review = host.review
    if earlier:
        return Form(
            host,
            f"Outcome of: {earlier.headline}",
            [Field("text", "What happened")],
            lambda values: review.writer.outcome(earlier.id, values["text"]),
            lambda made: host.recorded(review, made.id, "Recorded the outcome"),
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
        lambda made: host.recorded(review, made.id, "Recorded the decision"),
        draft="decision",
    )


def show_markdown(page: AnyPage, markdown: str) -> None:
    """Write a preview of Markdown."""
    from reviewer.tui.pages.document import show_document

    show_document(page, markdown)


def export(host: Host[Review]) -> Form[Review]:
    """Make the form that exports the whole record."""
    review = host.review

    def content(values: Values) -> str:
        from reviewer.publish.export import export_markdown
        from reviewer.publish.export_csv import export_csv

        review.record.refresh()
        return (export_csv if values["format"] == "CSV" else export_markdown)(review.workspace)

    file = Field("file", "File", hint="export.md or export.csv in the study, replacing an earlier one")
    return export_form(host, "export", [Field("format", "Format", ("Markdown", "CSV")), file], content)


def export_form(
    host: Host[SomeReview], stem: str, fields: Sequence[Field], content: Callable[[Values], str]
) -> Form[SomeReview]:
    """Make a form that previews an export and writes it. `stem` names the file if none is typed."""
    review = host.review

    def preview(page: AnyPage, values: Values) -> None:
        if values.get("format") == "CSV":
            page.prose(content(values))
        else:
            show_markdown(page, content(values))

    def save(values: Values) -> Path:
        default = f"{stem}.csv" if values.get("format") == "CSV" else f"{stem}.md"
        typed = Path(values["file"].replace("\n", " ").strip() or default)
        path = review.folder / (typed.expanduser() if typed.parts[:1] == ("~",) else typed)
        review.write_export(path, content(values))
        return path

    def written(path: Path) -> None:
        host.say(f"✓ Wrote {path}", "green")

    return Form(host, "Export", fields, save, written, draft=stem, preview=preview, tall=True, verb="write")


def amend_or_freeze(host: Host[Review]) -> Form[Review]:
    """Make the form for the next step: amending, freezing, or starting a repository to freeze in."""
    from reviewer.common.git import Repository
    from reviewer.freeze.manifest import read_manifest

    if read_manifest(host.review.folder):
        return _amend(host)
    return _freeze(host) if Repository.find(host.review.folder) else _start_repository(host)


def _start_repository(host: Host[Review]) -> Form[Review]:
    from reviewer.common.git import Repository

    folder = host.review.folder

    def start(values: Values) -> bool:
        if values["start"] == "yes":
            Repository.start(folder)
        return values["start"] == "yes"

    async def go_on(has_started: bool) -> None:
        if has_started:
            await host.show_dialog(_freeze(host))

    def explain(page: StudyPage, values: Values) -> None:
        page.say(
            "A freeze pins files as they were committed, and this study is not in a git repository."
            f" This runs `git init` in {one_line(folder)}, and commits every file there."
            " Then you see what the freeze would pin."
        )

    fields = [Field("start", "Start one", ("yes", "no"))]
    title = "Start a git repository, to freeze the study in?"
    return Form(host, title, fields, start, go_on, draft=None, preview=explain, verb="go on")


def _freeze(host: Host[Review]) -> Form[Review]:
    from reviewer.freeze.freezing import freeze, plan_freeze

    workspace = host.review.workspace
    return Form(
        host,
        "The study is not frozen. Freeze it?",
        [_COMMIT],
        lambda values: _committed(workspace.folder, values, freeze(workspace).paths, "Froze the study"),
        lambda message: _announce(host, message),
        draft="freeze",
        preview=lambda page, values: show_markdown(page, plan_freeze(workspace).preview),
        tall=True,
        verb="freeze",
    )


def _amend(host: Host[Review]) -> Form[Review]:
    from reviewer.freeze.amending import amend

    workspace = host.review.workspace

    def save(values: Values) -> tuple[str, str]:
        amendment = amend(workspace, values["why"])
        said = _committed(workspace.folder, values, amendment.paths, f"Added amendment {amendment.number}")
        if amendment.warnings:
            return " ".join([said[0], *amendment.warnings]), "yellow"
        return said

    return Form(
        host,
        "Amend the manifest",
        [Field("why", "Why", hint="needed"), _COMMIT],
        save,
        lambda message: _announce(host, message),
        draft="amend",
        preview=lambda page, values: show_markdown(
            page, amend(workspace, values["why"], dry_run=True).markdown
        ),
        tall=True,
        verb="amend",
    )


def _committed(folder: Path, values: Values, paths: Sequence[str], done: str) -> tuple[str, str]:
    """Commit the paths if the form says so, and return the message to show with its style."""
    from reviewer.common.git import Repository

    if values["commit"] == "no":
        return f"✓ {done}. It is not committed yet.", "green"
    try:
        Repository.require(folder, "Committing").commit(paths, done)
    except ReviewerError as error:
        return f"{done}, but it is not committed: {error}", "bold red"
    return f"✓ {done}, and committed.", "green"


def _announce(host: Host[Review], message: tuple[str, str]) -> None:
    host.say(*message)
    host.look_again()
