from contextlib import ExitStack

import pytest

from reviewer.store.inputs import read_inputs
from reviewer.store.load import load_table
from reviewer.study.schema import TABLES
from reviewer.workspace import Workspace
from tests.support import write_study

_SIGNALS = 'signals.gap.level = "page"\nsignals.slow.level = "none"\n'


class Scored:
    def __init__(self, store):
        self.verdicts = {(row["run_id"], row["defect_id"]): row for row in store.query("score_verdicts")}
        self.classes = {row["finding_id"]: row["class"] for row in store.query("score_findings")}

    def column(self, key):
        """By run, for studies with one defect in a run."""
        return {run_id: row[key] for (run_id, _), row in self.verdicts.items()}

    def with_caveat(self, caveat):
        return {run_id for run_id, caveats in self.column("caveats").items() if caveat in caveats}

    def seeded(self, *keys):
        return tuple(self.verdicts["seeded", "pay"][key] for key in keys)


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    tables = {"defects": "defect_id", "runs": "run_id", "findings": "run_id,finding_id,type"}
    return Workspace(write_study(tmp_path_factory.mktemp("empty"), **tables)).store


@pytest.fixture
def in_memory(empty_store):
    """Scores a folder's tables as a what-if does, which takes half the time of building its cache."""
    with ExitStack() as stack:

        def scored(folder):
            inputs = read_inputs(folder)

            def load(cursor):
                for name, files in inputs.files.items():
                    if files:
                        load_table(cursor, TABLES[name], folder, files, inputs.settings)

            store = stack.enter_context(empty_store.rescored(inputs.settings, prepare=load))
            store.prepare_calls()
            return store

        yield scored


@pytest.fixture
def score(tmp_path, in_memory):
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
        return Scored(in_memory(write_study(tmp_path, _SIGNALS + toml, **usual | tables)))

    return scored
