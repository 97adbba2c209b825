"""A study's report/ folder: writing it, and checking that it is its template rendered."""

from difflib import SequenceMatcher
from pathlib import Path

from reviewer.common.decoding import decode
from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path, write_atomically
from reviewer.common.job import Job
from reviewer.common.text import one_line
from reviewer.publish.report.figures import FIGURES
from reviewer.publish.report.rendering import Rendered, render
from reviewer.publish.report.sources import Sources
from reviewer.workspace import Workspace

TEMPLATE = "report/template.md.jinja"
REPORT = "report/report.md"
_DEFAULT_TEMPLATE = Path(__file__).with_name("template.md.jinja")
_LARGEST_FILE = 200_000_000
_MOST_PROBLEMS = 20


def write_report(workspace: Workspace, job: Job) -> list[str]:
    """Returns the files written. The first report also saves the template, for the user to edit."""
    folder = workspace.folder
    template = _read(folder, TEMPLATE)
    files = {}
    if template is None:
        files[TEMPLATE] = template = _default_template()
    rendered = render(template, TEMPLATE, Sources(workspace, job))
    if TEMPLATE in files and _read(folder, REPORT) not in (None, rendered.text):
        raise ReviewerError(
            f"{REPORT} has no template beside it, so it may be someone's own work. Move or delete it."
        )
    files |= {_chart_file(figure): svg for figure, svg in rendered.charts.items()} | {REPORT: rendered.text}
    for name, content in files.items():
        write_atomically(safe_path(folder, name), content)
    for figure in FIGURES.keys() - rendered.charts.keys():
        if figure.endswith("_chart"):
            safe_path(folder, _chart_file(figure)).unlink(missing_ok=True)
    return list(files)


def check_report(workspace: Workspace, job: Job) -> list[str]:
    """A sentence for each way in which the report differs from its template rendered now."""
    folder = workspace.folder
    template = _read(folder, TEMPLATE)
    rendered = render(
        _default_template() if template is None else template, TEMPLATE, Sources(workspace, job)
    )
    problems = []
    for figure, svg in rendered.charts.items():
        saved = _read(folder, name := _chart_file(figure))
        if saved != svg:
            state = "is missing" if saved is None else "is not what the study gives"
            problems.append(f"{name}: the figure {figure} {state}.")
    report = _read(folder, REPORT)
    problems += [f"{REPORT} is missing."] if report is None else _differences(report, rendered)
    if len(problems) > _MOST_PROBLEMS:
        problems[_MOST_PROBLEMS:] = [f"And {len(problems) - _MOST_PROBLEMS:,} more."]
    return problems


def _chart_file(figure: str) -> str:
    return f"report/{figure}.svg"


def _default_template() -> str:
    return _DEFAULT_TEMPLATE.read_text(encoding="utf-8")


def _read(folder: Path, name: str) -> str | None:
    """Line endings don't count: git may have changed them in a clone."""
    path = safe_path(folder, name)
    if not path.is_file():
        return None
    if path.stat().st_size > _LARGEST_FILE:
        raise ReviewerError(f"{name} is larger than the limit of {_LARGEST_FILE:,} bytes.")
    return decode(path.read_bytes()).replace("\r\n", "\n")


def _differences(report: str, rendered: Rendered) -> list[str]:
    found, wanted = report.split("\n"), rendered.text.split("\n")
    problems = []
    for change, start, end, wanted_start, wanted_end in SequenceMatcher(None, found, wanted).get_opcodes():
        for offset in range(max(end - start, wanted_end - wanted_start)) if change != "equal" else ():
            at, wanted_at = start + offset, wanted_start + offset
            has = found[at] if at < end else None
            should = wanted[wanted_at] if wanted_at < wanted_end else None
            figures = sorted(rendered.figures_on.get(wanted_at + 1, ())) if should is not None else []
            named = (
                f" ({'figure' if len(figures) == 1 else 'figures'} {', '.join(figures)})" if figures else ""
            )
            problems.append(f"{REPORT}, line {min(at, end) + 1}{named}: {_difference(has, should)}")
    return problems


def _difference(has: str | None, should: str | None) -> str:
    if has is None:
        return f"the line {_excerpt(should or '', 0)} is missing."
    if should is None:
        return f"the line {_excerpt(has, 0)} is not in the template."
    alike = next(
        (index for index, (a, b) in enumerate(zip(has, should, strict=False)) if a != b), len(should)
    )
    start = max(0, min(alike, len(has)) - 30)
    return f"it has {_excerpt(has, start)} where the study gives {_excerpt(should, start)}."


def _excerpt(line: str, start: int) -> str:
    return f"'{'…' * bool(start)}{one_line(line[start:], 70)}'"
