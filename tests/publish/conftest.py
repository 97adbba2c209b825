import pytest

from reviewer.common.job import Job
from reviewer.publish.report.sources import Sources
from reviewer.workspace import Workspace
from tests.statistics.studies import sample
from tests.support import copy_study


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """The worked example's figures, worked out once for the tests that only read them."""
    return Sources(
        Workspace(copy_study("worked-example", tmp_path_factory.mktemp("example") / "study")), Job()
    )


@pytest.fixture(scope="session")
def dead_chip(tmp_path_factory):
    return Sources(Workspace(sample("dead-chip", tmp_path_factory.mktemp("sample"))), Job())
