"""The SQL and the plain-Python oracle agree on random studies. ORACLE_STUDIES=300 tries more."""

import os
from functools import cache
from random import Random

import pytest

from reviewer.results.answer import Answer
from reviewer.study.settings import with_criterion
from reviewer.workspace import Workspace
from tests.scoring.oracle import EXEMPT_FROM_ARRIVAL, Oracle
from tests.scoring.random_studies import random_criterion, random_levels, random_tables
from tests.support import write_study

# Between them, these reach every verdict, class and caveat.
TELLING_SEEDS = (112, 14, 17, 10, 13)
MORE_SEEDS = [seed for seed in range(int(os.environ.get("ORACLE_STUDIES", 14))) if seed not in TELLING_SEEDS]
KEYS = ("verdict", "basis", "support", "control_support", "caveats", "reason", "noticed", "copy_of")


def drawn(seed):
    random = Random(seed)
    study = (random_tables(random), random_levels(random), random.choice(["samples", "samples", "detectors"]))
    return study, [random_criterion(random) for _ in range(2)]


@cache
def oracles(seed):
    study, criteria = drawn(seed)
    return [Oracle(*study, criterion) for criterion in criteria]


def assert_agree(store, oracle):
    verdicts = {
        (row["run_id"], row["defect_id"]): {k: row[k] for k in KEYS} for row in store.query("score_verdicts")
    }
    classes = {(row["run_id"], row["finding_id"]): row["class"] for row in store.query("score_findings")}
    assert verdicts == oracle.verdicts
    assert classes == oracle.classes()
    for one in Answer.of(store).populations:
        figures = (one.ruled.planted, one.ruled.noticed, one.ruled.located)
        assert figures == pytest.approx(oracle.answer(one.population or ""))


@pytest.mark.parametrize(
    "seed", [*TELLING_SEEDS, *(pytest.param(seed, marks=pytest.mark.slow) for seed in MORE_SEEDS)]
)
def test_sql_agrees_with_the_oracle(tmp_path, seed):
    study, (frozen, tried) = drawn(seed)
    tables, levels, populations = study
    toml = [
        *(f'signals.{name}.level = "{level}"' for name, level in levels.items()),
        *(f"criterion.{key} = {str(value).lower()}" for key, value in frozen.items()),
        f'analysis.populations = "{populations}"',
        f"signals.{EXEMPT_FROM_ARRIVAL}.needs_arrival = false",
        'pages.keep_query = ["id"]',
    ]
    workspace = Workspace(write_study(tmp_path, "\n".join(toml), **tables))
    assert_agree(workspace.record.ruled(), oracles(seed)[0])
    with workspace.store.rescored(with_criterion(workspace.settings, tried)) as trial:
        assert_agree(workspace.record.ruled_on(trial), oracles(seed)[1])


def test_the_random_studies_reach_every_verdict_class_and_caveat():
    verdicts, classes, caveats = set(), set(), set()
    for seed in TELLING_SEEDS:
        for oracle in oracles(seed):
            classes.update(oracle.classes().values())
            for row in oracle.verdicts.values():
                verdicts.add((row["verdict"], row["basis"]))
                caveats.update(row["caveats"])
    assert (len(verdicts), len(classes), len(caveats)) == (6, 8, 15)
