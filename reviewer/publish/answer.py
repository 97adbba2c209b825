"""The study's answer as Markdown, for the export and the report."""

from reviewer.common import markdown
from reviewer.render.answer_text import columns, sentences, table_rows
from reviewer.results.answer import Answer


def answer_paragraph(answer: Answer) -> str:
    """Write the answer in sentences, with the first in bold."""
    first, *rest = map(markdown.escape, sentences(answer))
    return " ".join([f"**{first}**", *rest])


def answer_table(answer: Answer) -> str:
    """Write what each detector noticed, and what the columns mean."""
    shown = columns(answer)
    rows = [[one.name, *(column.cell(one) for column in shown)] for one in table_rows(answer)]
    if not rows:
        return "No run has a defect in it yet."
    titled = {column.title[0].upper() + column.title[1:]: column.meaning for column in shown}
    return f"{markdown.table(['Detector', *titled], rows)}\n\n{markdown.facts(titled.items())}"
