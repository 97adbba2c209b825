import shutil
import subprocess

import pytest

from reviewer.harness.proxy.operators import OPERATORS
from tests.support import ROOT, reviewer


def test_the_manual_and_the_command_list_each_operator_in_its_own_words():
    page = (ROOT / "docs" / "planting.md").read_text("utf-8")
    listed = " ".join(reviewer("plant", "--list-operators").stdout.split())
    for name, operator in OPERATORS.items():
        assert f"`{name}`: {operator.__doc__}" in page
        assert f"{name} {operator.__doc__}" in listed
        assert all(example.look in listed for example in operator.examples)


def test_the_workflow_passes_actionlint():
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not installed")
    subprocess.run(["actionlint", ROOT / "docs" / "examples" / "plant.yml"], check=True)
