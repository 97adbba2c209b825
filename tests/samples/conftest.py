import csv
from functools import cache

import pytest

from tests.support import ROOT, copy_study, reviewer, reviewer_json


class Sample:
    """A sample's rows, and what the commands make of them. Runs go by population, pairing and defect."""

    def __init__(self, name, folder):
        self.folder = copy_study(ROOT / "sample_data" / name, folder / name)
        self.runs = {row["run_id"]: row for row in self.table("runs")}
        self.score = self.ask("score")
        self.stats = self.ask("stats")

    def ask(self, command, *arguments):
        return reviewer_json(command, "-C", self.folder, *arguments)

    def table(self, name):
        with (self.folder / f"{name}.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def arm(self, row):
        run = self.runs[row["run_id"]]
        return run["population"], run["pairing"], run["defect_id"]

    def by_arm(self, rows):
        return {self.arm(row): row for row in rows}


class Copies:
    """`copies / name` is that sample as `demo` writes it, on first use. Tests only look at these."""

    def __init__(self, folder):
        self._folder = folder

    def __truediv__(self, name):
        if not (self._folder / name).exists():
            reviewer("demo", name, "--to", self._folder / name)
        return self._folder / name


@pytest.fixture(scope="session")
def copies(tmp_path_factory):
    return Copies(tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """Each is scored within the first test that asks, where the caches that other tests built are at hand."""
    return cache(lambda name: Sample(name, tmp_path_factory.mktemp("sample")))


@pytest.fixture
def dead_chip(samples):
    return samples("dead-chip")


@pytest.fixture
def shop(samples):
    return samples("shop")
