import shutil

import pytest

from tests.freeze.support import amend, append, decide
from tests.support import commit_all, copy_study, reviewer

_made = {}


@pytest.fixture
def made_once(tmp_path_factory, tmp_path):
    """Gives a copy of the study that a function makes in a new folder. The function runs only once."""

    def copy(make):
        if make not in _made:
            _made[make] = make(tmp_path_factory.mktemp("made") / "study")
        return shutil.copytree(_made[make], tmp_path / "study", ignore=shutil.ignore_patterns(".reviewer"))

    return copy


def _freeze(folder):
    reviewer("freeze", "-C", commit_all(copy_study("worked-example", folder)), "--commit")
    return folder


def _amend_twice(folder):
    reviewer("seal", "-C", _freeze(folder), "--commit")
    reviewer("rule", "-C", folder, "verdict:002/dead_chip", "--as", "upheld", "--why", "Seen twice")
    append(folder / "study.toml", "min_support = 2\n")
    amend(folder, "First reason", "--commit")
    decide(folder)
    amend(folder, "Second reason", "--commit")
    return folder


@pytest.fixture
def committed(worked):
    return commit_all(worked)


@pytest.fixture
def frozen(made_once):
    return made_once(_freeze)


@pytest.fixture
def amended(made_once):
    """Frozen, sealed and amended twice, with a ruling in each amendment, and all of it committed."""
    return made_once(_amend_twice)
