import pytest

from tests.support import reviewer_json, write_study

_SIGNALS = 'signals.gap.level = "page"\nsignals.slow.level = "none"\n'


class Scored:
    def __init__(self, score):
        self.verdicts = {(row["run_id"], row["defect_id"]): row for row in score["verdicts"]}
        self.classes = {row["finding_id"]: row["class"] for row in score["findings"]}

    def column(self, key):
        """By run, for studies with one defect in a run."""
        return {run_id: row[key] for (run_id, _), row in self.verdicts.items()}

    def with_caveat(self, caveat):
        return {run_id for run_id, caveats in self.column("caveats").items() if caveat in caveats}

    def seeded(self, *keys):
        return tuple(self.verdicts["seeded", "pay"][key] for key in keys)


@pytest.fixture
def score(tmp_path):
    """Scores a small study, given the tables that differ from the usual one.

    That has a defect `pay` on #pay at /cart, a `control` run and a `seeded` one. The signal `gap` has
    level page, `slow` has level none, and any other names elements. `arms` are runs with that defect.
    `findings` are rows under the usual header, and `findings_table` is a table with its own.
    """

    def scored(findings="", *, toml="", arms="seeded", findings_table=None, **tables):
        usual = {
            "defects": "defect_id,page,element\npay,/cart,#pay",
            "runs": "run_id,defect_id\ncontrol,\n" + "\n".join(f"{arm},pay" for arm in arms.split()),
            "findings": findings_table or "run_id,finding_id,type,page,element,affected\n" + findings.strip(),
        }
        return Scored(reviewer_json("score", "-C", write_study(tmp_path, _SIGNALS + toml, **usual | tables)))

    return scored
