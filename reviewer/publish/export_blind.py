"""The export that a blind reviewer may have."""

from reviewer.common import markdown
from reviewer.common.text import pluralise
from reviewer.rulings.blinding import blind_label, rulings_by
from reviewer.workspace import Workspace


def export_blind(workspace: Workspace, author: str) -> str:
    """The author's own blind calls, by pseudonym, with nothing of the arm or of anyone else's calls."""
    record, seed = workspace.record, workspace.settings.analysis.bootstrap_seed
    standing = record.standing
    latest = {}
    # Whether a call still stands would tell them that someone has settled it, so only their own acts count.
    own = rulings_by(record, author)
    undone = standing.withdrawn_within({ruling.id for ruling in own})
    for ruling in sorted(own, key=lambda ruling: ruling.moment):
        for claim in standing.claims_of(ruling) if ruling.is_blind and ruling.id not in undone else ():
            if claim.subject.kind == "finding":
                latest[claim.target or claim.subject, claim.target is None] = claim
    rows = sorted(
        [
            blind_label(seed, subject.scope, subject.id) + (" (stale)" if is_stale else ""),
            *(claim.anchor.get(key) or "" for key in ("type", "page", "element")),
            claim.ruling.headline,
            claim.ruling.why,
            claim.ruling.date,
        ]
        for (subject, is_stale), claim in latest.items()
    )
    blocks = [
        "# Blind calls",
        *([markdown.SYNTHETIC] if workspace.settings.synthetic else []),
        f"{pluralise(len(rows), 'call')} made blind by {markdown.escape(author)}.",
    ]
    if rows:
        blocks.append(markdown.table(["Finding", "Type", "Page", "Element", "Call", "Reason", "Date"], rows))
    return markdown.document(blocks)
