"""A record as the first release wrote it. Every later release must pass this: never edit its files."""

from collections import Counter

import pytest

from reviewer.freeze.manifest import read_manifest
from tests.freeze.support import read_seals
from tests.record.support import SECOND, Desk
from tests.support import commit_all, copy_study, git, reviewer, reviewer_json


@pytest.fixture
def stored(tmp_path):
    return copy_study("format-1", tmp_path / "study")


def test_every_ruling_is_read_and_stands_as_it_did(stored):
    listed = reviewer_json("rulings", "-C", stored)
    assert listed["unreadable"] == []
    assert Counter((ruling["kind"], ruling["status"]) for ruling in listed["rulings"]) == {
        ("triage", "current"): 7,
        ("triage", "superseded"): 2,
        ("triage", "withdrawn"): 1,
        ("triage", "agreed"): 1,
        ("decision", "current"): 2,
        ("outcome", "current"): 2,
        ("deviation", "current"): 1,
        ("withdrawal", "current"): 1,
        ("unblinding", "current"): 1,
        ("erratum", "current"): 1,
    }
    desk = Desk(stored)
    assert desk.finding_calls() == {"f1": "disputed", "f2": "pre_existing", "f9": "confirmed"}
    assert (desk.tally.frozen_text, desk.tally.ruled_text) == ("3 hits in 5", "2 hits in 6")
    assert (desk.call("change:retry"), desk.record.find("007").fields["ticket"]) == ("upheld", 12)
    # A changed digest would show here, as a summary or evidence that "has changed since".
    claims = desk.record.standing.claims_of(desk.record.find("3547975c8333"))
    assert [claim.note for claim in claims] == ["", "", "it was numbered f3"]
    assert reviewer_json("agreement", "-C", stored)["findings"]["calls_made_blind"] == 1
    assert "unamended" not in reviewer("export", "-C", stored).stdout


def test_the_manifest_amendment_and_seals_still_verify(stored):
    assert len(read_manifest(stored).held_rulings) == 19
    assert [seal.run_id for seal in read_seals(stored)] == ["001", "007"]
    # The stored files come without their history; a shallow clone is how git says so.
    origin = commit_all(stored)
    git(origin.parent, "clone", "--quiet", "--depth=1", origin.as_uri(), "shallow")
    assert reviewer_json("verify", "-C", origin.parent / "shallow")["problems"] == []


def test_new_rulings_can_be_added_to_it(stored):
    desk = Desk(stored, SECOND)
    assert len(desk.rule("finding:002/f1", "confirmed", settle=True).supersedes) == 2
    assert desk.call("finding:002/f1") == "confirmed"
