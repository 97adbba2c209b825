"""Whatever happens to a scan, a call shows on its own finding or on none.

Each finding of a made-up app carries its true identity in `severity`, which the matcher never reads.
"""

import random
from collections import defaultdict
from itertools import count

import pytest

from reviewer.common.matching import split_address, traits_of
from reviewer.importing.files import import_scans
from reviewer.rulings.finding_anchors import AnchoredPeers
from reviewer.runs.numbering import number_rows
from reviewer.scanners.scan import Reported, Scan
from reviewer.scanners.scan_tables import OutputOptions, scan_tables
from tests.record.support import Desk
from tests.support import write_study

KINDS = ("line", "code", "hashed", "nth-child", "selector", "generated")


class App:
    """Findings of six kinds, in the order in which they stand. Twins share their text."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.truths = count()
        self.findings = []
        for kind in KINDS * 3:
            self.add(kind)

    def add(self, kind, name=None):
        truth = next(self.truths)
        finding = {"truth": str(truth), "kind": kind, "name": name or f"item{truth}"}
        self.findings.insert(self.chance.randint(0, len(self.findings)), finding)

    def patch(self):
        """Remove a finding, and add a twin of another. Replacing one by its exact copy can't be seen."""
        gone = self.findings.pop(self.chance.randrange(len(self.findings)))
        copied = self.chance.choice([f for f in self.findings if f["name"] != gone["name"]])
        self.add(copied["kind"], copied["name"])
        self.add(self.chance.choice(KINDS))

    def scan(self):
        scan, chance = Scan("scan"), self.chance
        page, line = f"http://localhost:{chance.randint(3000, 9000)}/", chance.randint(0, 2)
        for finding in self.findings:
            line += chance.randint(1, 2)
            name = finding["name"]
            html, generated = f'<input name="{name}">', f"mui-{chance.randint(1, 99999)}"
            selector = chance.choice([f"div.row{finding['truth']} > input", f"input[name={name}]", "input"])
            element, summary, snippet, fingerprint = {
                "line": (f"line {line}", f"`{name}` is unused since line {line}", "", ""),
                "code": (f"assert {name}", "Use of assert", f"assert {name}", ""),
                "hashed": (f"line {line}", "Unsafe", "", f"tool:{name}"),
                "nth-child": (f"p:nth-child({line}) > input", "No label", html, ""),
                "selector": (selector, f"Seen by {chance.randint(1, 9)} users", html, ""),
                "generated": (f"#{generated}", "No label", f'<input id="{generated}" name="{name}">', ""),
            }[finding["kind"]]
            reported = Reported(finding["kind"], page, element, summary, snippet, finding["truth"], str(line))
            scan.add(reported._replace(fingerprint=fingerprint))
        chance.shuffle(scan.findings)
        return scan


def peers_of(rows):
    grouped = defaultdict(list)
    for row in rows.values():
        grouped[row["type"], split_address(row["page"])[0]].append(traits_of(row, ()))
    return {key: AnchoredPeers(findings) for key, findings in grouped.items()}


def survival(seeds):
    """Rule on every finding before each of four patches, and count the calls whose finding is still there."""
    kept = possible = 0
    for seed in seeds:
        app, rows, calls = App(seed), {}, []
        for _ in range(5):
            arriving = scan_tables([app.scan()], OutputOptions()).tables.findings
            rows = number_rows(arriving, list(rows.values()), ()).findings
            peers, present = peers_of(rows), {row["severity"] for row in rows.values()}
            for key, id, anchor, truth in calls:
                found = peers[key].follow(id, anchor, ())[0] if key in peers else None
                assert found is None or rows[found.id]["severity"] == truth, (seed, anchor, rows[found.id])
                kept += found is not None
                possible += truth in present
            for key, group in peers.items():
                calls += [(key, f.id, group.anchor(f), rows[f.id]["severity"]) for f in group.findings]
            app.patch()
    return kept / possible


def test_no_call_shows_on_another_finding_and_most_survive():
    assert survival(range(25)) > 0.7


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_the_same_holds_through_files_and_the_store(tmp_path, seed):
    study, app = write_study(tmp_path, defects="defect_id,page\nd,/"), App(seed)
    for _ in range(4):
        rows = import_scans(study, [app.scan()], "r", {}, replace=True)[0].numbered.findings
        desk = Desk(study)
        shown = desk.record.ruled().rows("SELECT finding_id, why FROM ruled_findings WHERE call IS NOT NULL")
        assert all(rows[row["finding_id"]]["severity"] == row["why"] for row in shown)
        for id in rows.keys() - {row["finding_id"] for row in shown}:
            desk.rule(f"finding:r/{id}", "confirmed", rows[id]["severity"])
        app.patch()
    assert len(shown) > 10
