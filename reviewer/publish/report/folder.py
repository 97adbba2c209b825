"""A study's report/ folder: writing it, and checking that it is its template rendered."""

from difflib import SequenceMatcher
from pathlib import Path

from reviewer.common.bounded import read_text
from reviewer.common.errors import ReviewerError
from reviewer.common.files import write_atomically
from reviewer.common.job import Job
from reviewer.common.limits import MEGABYTE
from reviewer.common.text import one_line
from reviewer.publish.report.choosing import CHART_FILE
from reviewer.publish.report.fence import render_fenced
from reviewer.publish.report.html_page import GENERATOR
from reviewer.publish.report.pictures import visible_path
from reviewer.publish.report.rendering import Rendered, render
from reviewer.publish.report.sources import Sources
from reviewer.workspace import Workspace

TEMPLATE = "report/template.md.jinja"
REPORT = "report/report.md"
PAGE = "report/report.html"
_DEFAULT_TEMPLATE = Path(__file__).with_name("template.md.jinja")
_LARGEST_FILE = 300 * MEGABYTE
_LARGEST_TEMPLATE = MEGABYTE
_MOST_PROBLEMS = 20
# Matching the lines of two texts can take time by their square.
_MOST_LINES_MATCHED = 2000


def write_report(workspace: Workspace, job: Job, html: bool = False) -> list[str]:
    """Write the report, and return the names of the files. The first one also saves the template.

    The HTML page is written if `html` asks for it, and from then on whenever the report is.
    """
    folder = workspace.folder
    has_our_page = _has_our_page(folder)
    if html and not has_our_page and visible_path(folder, PAGE).exists():
        raise ReviewerError(f"{PAGE} was not written by reviewer, and may be someone's own work. Move it.")
    files = {TEMPLATE: _default_template()} if _read(folder, TEMPLATE) is None else {}
    rendered = _rendered(workspace, job, html or has_our_page)
    if TEMPLATE in files and _read(folder, REPORT) not in (None, rendered.text):
        raise ReviewerError(
            f"{REPORT} has no template beside it, so it may be someone's own work. Move or delete it."
        )
    files |= {f"report/{name}": svg for name, svg in rendered.charts.items()} | {REPORT: rendered.text}
    if rendered.page:
        files[PAGE] = rendered.page
    for name, content in files.items():
        write_atomically(visible_path(folder, name), content)
    for path in visible_path(folder, "report").iterdir():
        if CHART_FILE.fullmatch(path.name) and path.name not in rendered.charts:
            path.unlink()
    return list(files)


def check_report(workspace: Workspace, job: Job, html: bool = False) -> list[str]:
    """Return a sentence for each way in which the report differs from its template rendered now."""
    folder = workspace.folder
    rendered = _rendered(workspace, job, html or _has_our_page(folder))
    problems = []
    for file, svg in rendered.charts.items():
        figure = file.removesuffix(".svg").partition("-")[0]
        if fault := _fault(_read(folder, f"report/{file}"), svg):
            problems.append(f"report/{file}: the figure {figure} {fault}.")
    if rendered.page and (fault := _fault(_read(folder, PAGE), rendered.page)):
        problems.append(f"{PAGE} {fault}.")
    report = _read(folder, REPORT)
    problems += [f"{REPORT} is missing."] if report is None else _differences(report, rendered)
    if len(problems) > _MOST_PROBLEMS:
        problems[_MOST_PROBLEMS:] = [f"And {len(problems) - _MOST_PROBLEMS:,} more."]
    return problems


def _fault(saved: str | None, wanted: str) -> str | None:
    if saved is None:
        return "is missing"
    return None if saved == wanted else "is not what the study gives"


def _has_our_page(folder: Path) -> bool:
    return GENERATOR in (_read(folder, PAGE) or "")


def _rendered(workspace: Workspace, job: Job, html: bool) -> Rendered:
    visible_path(workspace.folder, REPORT)  # A link there is refused before any work is done.
    template, default = _read(workspace.folder, TEMPLATE), _default_template()
    if template is None or template == default:
        return render(default, TEMPLATE, Sources(workspace, job), html)
    return render_fenced(template, TEMPLATE, workspace.folder, job, html)


def _default_template() -> str:
    return _DEFAULT_TEMPLATE.read_text(encoding="utf-8")


def _read(folder: Path, name: str) -> str | None:
    """Line endings don't count: git may have changed them in a clone."""
    path = visible_path(folder, name)
    if not path.is_file():
        return None
    most = _LARGEST_TEMPLATE if name == TEMPLATE else _LARGEST_FILE
    return read_text(path, name, most).replace("\r\n", "\n")


def _differences(report: str, rendered: Rendered) -> list[str]:
    found, wanted = report.split("\n"), rendered.text.split("\n")
    if max(len(found), len(wanted)) > _MOST_LINES_MATCHED:
        return [] if found == wanted else [f"{REPORT} is not what the study gives."]
    problems = []
    for change, start, end, wanted_start, wanted_end in SequenceMatcher(None, found, wanted).get_opcodes():
        for offset in range(max(end - start, wanted_end - wanted_start)) if change != "equal" else ():
            at, wanted_at = start + offset, wanted_start + offset
            has = found[at] if at < end else None
            should = wanted[wanted_at] if wanted_at < wanted_end else None
            figures = rendered.figures_on[wanted_at] if should is not None else []
            noun = "figure" if len(figures) == 1 else "figures"
            named = f" ({noun} {', '.join(figures)})" if figures else ""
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
    shown = one_line(line[start:], 70)
    return f"'…{shown}'" if start else f"'{shown}'"
