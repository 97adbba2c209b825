"""The study's criterion, as in study.toml and in sentences."""

from reviewer.common.text import pluralise
from reviewer.publish.report.sources import Sources
from reviewer.render.answer_text import listed


def criterion(sources: Sources) -> str:
    values = sources.workspace.settings.criterion._asdict()
    return ", ".join(f"`{key} = {str(value).lower()}`" for key, value in values.items())


def criterion_in_words(sources: Sources) -> str:
    """Say what a finding needs to make a hit."""
    criterion = sources.workspace.settings.criterion
    if not criterion.page_signals:
        needs = ["name the defect's element"]
    elif sources.sizes["defects_with_element"]:
        needs = ["point at the defect's element or at its page as a whole"]
    else:
        needs = ["point at the defect's page"]
    if sources.sizes["sessions"] or criterion.min_support > 1:
        needs.append(f"be backed by at least {pluralise(criterion.min_support, 'session')}")
    if criterion.margin:
        needs.append(f"exceed the control by at least {pluralise(criterion.margin, 'session')}")
    sentences = [f"To make a hit, a finding of an expected type must {listed(needs)}."]
    if sources.tallies.controls:
        sentences.append("One that the control has too, on as many sessions, is never a hit.")
    if criterion.arrival_required:
        sentences.append("A finding about a page counts only if some session came to it.")
    if criterion.min_sessions:
        sentences.append(f"A run needs {pluralise(criterion.min_sessions, 'usable session')} to count.")
    if criterion.count_possible:
        sentences.append("Findings that the detector marks as only possible count too.")
    return " ".join(sentences)
