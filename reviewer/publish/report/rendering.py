"""Fills a template with figures, in a sandbox, and remembers which figures each line shows."""

import traceback
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import jinja2
from jinja2 import meta, nodes
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.text import one_line, pluralise, quoted
from reviewer.publish.report.choosing import Choosable
from reviewer.publish.report.figures import FIGURES, title
from reviewer.publish.report.html_page import html_page
from reviewer.publish.report.queries import as_literal
from reviewer.publish.report.sources import Sources
from reviewer.publish.report.values import original, written
from reviewer.render.answer_text import percent


class Rendered(NamedTuple):
    text: str
    # By the name of their file.
    charts: dict[str, str]
    # The figures that each line of the text shows.
    figures_on: list[list[str]]
    page: str | None


class _Sandbox(ImmutableSandboxedEnvironment):
    def __init__(self) -> None:
        super().__init__(
            undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
        )
        # The same study must give the same bytes.
        del self.globals["lipsum"], self.filters["random"]
        self.filters |= {"counted": pluralise, "percent": _percent, "literal": as_literal}


def _percent(share: Any, decimals: int = 0) -> str:
    share = original(share)
    return f"{share:.{decimals}%}" if decimals and share is not None else percent(share)


def render(template: str, name: str, sources: Sources, html: bool = False) -> Rendered:
    """Fill a template, and with `html` make its page. `name` is the template's, for messages."""
    if not template.strip():
        raise ReviewerError(f"{name} is empty. Delete its folder to get the default template back.")
    sandbox = _Sandbox()
    shown: list[str] = []
    sandbox.filters["_shown"] = _noting(shown)
    try:
        tree = sandbox.parse(template)
        used = _used_figures(tree, name)
        _note_figures(tree, used)
        tree.set_environment(sandbox)
        compiled = sandbox.from_string(tree)
    except jinja2.TemplateSyntaxError as error:
        raise ReviewerError(f"{name}, line {error.lineno}: {error.message}") from error
    except (RecursionError, SyntaxError) as error:
        raise ReviewerError(f"{name} is nested too deeply. Simplify it.") from error

    sources.charts.clear()
    sources.figures |= {figure: FIGURES[figure](sources) for figure in sorted(used - sources.figures.keys())}
    pieces, line = [], 0
    figures_on: dict[int, set[str]] = defaultdict(set)
    try:
        for piece in compiled.generate(sources.figures):
            pieces.append(piece)
            last_line = line + piece.count("\n")
            for number in range(line, last_line + 1) if shown else ():
                figures_on[number].update(shown)
            shown.clear()
            line = last_line
    except Exception as error:  # A template is a program, which can fail in any way.
        raise ReviewerError(f"{name}{_place(error)}: {one_line(error, 400) or 'out of memory'}") from error
    text = "".join(pieces)
    charts = {file: svg for file, svg in sources.charts.items() if file in text}
    page = html_page(text, title(sources), charts, sources.workspace.folder) if html else None
    return Rendered(text, charts, [sorted(figures_on.get(at, ())) for at in range(line + 1)], page)


def _used_figures(tree: nodes.Template, name: str) -> set[str]:
    for node in tree.find_all((nodes.Include, nodes.Extends, nodes.Import, nodes.FromImport)):
        raise ReviewerError(f"{name}, line {node.lineno}: a template can't read other files.")
    free = meta.find_undeclared_variables(tree)
    # A name that is set inside an `if` counts as undeclared too.
    assigned = {node.name for node in tree.find_all(nodes.Name) if node.ctx != "load"}
    unknown = free - assigned - FIGURES.keys()
    places = sorted({(node.lineno, node.name) for node in tree.find_all(nodes.Name) if node.name in unknown})
    if places:
        raise ReviewerError(
            *(
                f"{name}, line {line}: no figure is named {quoted(word)}. {suggestion(word, FIGURES)}"
                for line, word in places
            )
        )
    return free & FIGURES.keys()


def _note_figures(tree: nodes.Template, used: set[str]) -> None:
    """Pass each {{ expression }} through `_shown`, with the figures that it names or loops over."""

    def named_in(expression: nodes.Node) -> set[str]:
        parts = (expression, *expression.find_all(nodes.Name))
        return {part.name for part in parts if isinstance(part, nodes.Name)} & used

    def visit(node: nodes.Node, looping_over: set[str]) -> None:
        if isinstance(node, nodes.Output):
            node.nodes = [
                part
                if isinstance(part, nodes.TemplateData)
                else nodes.Filter(
                    part, "_shown", [nodes.Const(sorted(named_in(part) | looping_over))], [], None, None
                ).set_lineno(part.lineno)  # type: ignore[misc]
                for part in node.nodes
            ]
        for child in node.iter_child_nodes():
            visit(child, looping_over | named_in(node.iter) if isinstance(node, nodes.For) else looping_over)

    visit(tree, set())


def _noting(shown: list[str]) -> Callable[..., object]:
    # Taking the context stops Jinja from running it early, while it compiles.
    @jinja2.pass_context
    def note(_: Context, value: object, figures: list[str]) -> object:
        if callable(value) and not isinstance(value, jinja2.Undefined | Choosable):
            raise ReviewerError('this needs calling, as in sql("SELECT …") or rate("RUN", "DEFECT").caught.')
        shown.extend(figures)
        if value is None or (type(value) is int and figures) or (type(value) is float and "sql" in figures):
            return written(value)
        return value

    return note


def _place(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename in ("<template>", "<unknown>")]
    return f", line {lines[-1]}" if lines else ""
