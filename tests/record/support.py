"""Short ways to rule on a study, and to read back what stands."""

import csv

from reviewer.results.tally import Tallies
from reviewer.rulings.subjects import parse_subject
from reviewer.rulings.writer import RulingWriter
from reviewer.workspace import Workspace
from tests.support import write_study

FIRST, SECOND, THIRD = "First Reviewer", "Second Reviewer", "Third Reviewer"
HIT, MISS, SHORT = "verdict:002/dead_chip", "verdict:008/dead_chip", "verdict:006/tiny_button"
AWKWARD = (
    "a | b \\| c\n# heading\n- item\n\n---\n<script>alert(1)</script> *x* _y_ `z` [l](u) ~~s~~ &amp; 表 🙂 \\"
)


class Desk:
    """One author at a freshly opened study."""

    def __init__(self, folder, author=FIRST, **clock):
        self.workspace = Workspace(folder)
        self.record = self.workspace.record
        self.writer = RulingWriter(self.record, author, **clock)

    def rule(self, subjects, call, why="Checked.", **options):
        return self.writer.rule(subjects_of(subjects), call, why, **options)

    def call(self, subject):
        return self.record.standing.call(parse_subject(subject))

    def status(self, ruling):
        return self.record.standing.status(ruling)

    def note(self, ruling):
        return self.record.standing.claims_of(ruling)[0].note

    def finding_calls(self):
        """The calls as the queries see them, by finding id."""
        rows = self.record.ruled().rows("SELECT finding_id, call FROM ruled_findings WHERE call IS NOT NULL")
        return {row["finding_id"]: row["call"] for row in rows}

    def as_ruled(self, subject):
        sql = "SELECT as_ruled FROM ruled_verdicts WHERE run_id = ? AND defect_id = ?"
        return self.record.ruled().value(sql, parse_subject(subject)[1:])

    @property
    def tally(self):
        return Tallies.of(self.record.ruled()).whole


def subjects_of(text):
    return [parse_subject(name) for name in text.split()]


def one_run(folder, *findings, evidence=None):
    """A study of the run `r`. Each finding is its id, element and summary."""
    rows = [f"r,{id},click,/,{element},{summary}" for id, element, summary in findings]
    tables = {"evidence": "\n".join(["run_id,finding_id,session_id", *evidence])} if evidence else {}
    return write_study(
        folder,
        defects="defect_id,page,element\nd,/,#a",
        runs="run_id,defect_id\nr,d",
        findings="\n".join(["run_id,finding_id,type,page,element,summary", *rows]),
        **tables,
    )


def set_margin(folder, margin):
    settings = folder / "study.toml"
    kept = [line for line in settings.read_text().splitlines() if not line.startswith("margin")]
    settings.write_text("\n".join(kept).replace("[criterion]", f"[criterion]\nmargin = {margin}") + "\n")


def write_ruling(folder, name, content):
    path = folder / "rulings" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def csv_rows(text):
    return list(csv.DictReader(text.splitlines(keepends=True)))
