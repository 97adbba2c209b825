from datetime import date

import duckdb
import pytest

from reviewer.common.errors import ReviewerError
from reviewer.publish.export_blind import export_blind
from reviewer.rulings.blinding import blind_label, is_blinded, unblind
from tests.record.support import FIRST, SECOND, Desk
from tests.support import reviewer_json, write_study

F1 = "finding:002/f1"


def test_the_pseudonym_is_the_one_that_sql_gives():
    assert blind_label(7, "é/1", "f1") == duckdb.sql("SELECT md5('7/é/1/f1')[:8]").fetchall()[0][0]


def test_an_author_is_blind_from_a_blind_call_until_they_unblind(worked):
    def is_blind(author=FIRST):
        return is_blinded(Desk(worked).record, author)

    desk = Desk(worked)
    desk.rule(F1, "unsure")
    assert not is_blind()
    assert "002" not in desk.rule(F1, "confirmed", blind=True).path.split("-")
    assert (is_blind(), is_blind(SECOND)) == (True, False)
    ruling = reviewer_json(
        "unblind", "--why", "Done", "--author", FIRST, "--date", "2020-01-01", "-C", worked
    )
    assert (ruling["kind"], ruling["why"], is_blind()) == ("unblinding", "Done", False)
    Desk(worked, day=date(2019, 1, 1)).rule(F1, "unsure", blind=True)
    assert is_blind()


def test_an_unblinding_cannot_be_withdrawn(worked):
    desk = Desk(worked)
    with pytest.raises(ReviewerError, match="can't be withdrawn"):
        desk.writer.withdraw(unblind(desk.writer).id)


def test_the_blind_export_gives_nothing_away(tmp_path):
    write_study(
        tmp_path,
        defects="defect_id,page\nsecret_defect,/",
        runs="run_id,defect_id,population\nsecret_seeded,secret_defect,secret\nsecret_clean,,secret",
        findings="""run_id,finding_id,type,page,element
            secret_seeded,secret_1,click,/,#a
            secret_seeded,secret_2,click,/,#b
            secret_clean,secret_3,click,/,#c""",
    )
    one, two, three = "secret_seeded/secret_1", "secret_seeded/secret_2", "secret_clean/secret_3"
    desk, other = Desk(tmp_path), Desk(tmp_path, SECOND)
    desk.rule(f"finding:{one}", "duplicate", blind=True)
    mine = desk.rule(f"finding:{one} finding:{three}", "confirmed", "Plain to see", blind=True)
    desk.writer.withdraw(desk.rule(f"finding:{two}", "unsure", blind=True).id)
    desk.rule(f"finding:{two}", "pre_existing", "secret, and not blind")
    text = export_blind(desk.workspace, FIRST)
    assert "2 calls made blind by First Reviewer" in text
    label = blind_label(desk.workspace.settings.analysis.bootstrap_seed, *one.split("/"))
    assert f"| {label} | click | / | \\#a | confirmed | Plain to see |" in text
    assert not [word for word in ("secret", "hit", "control", "duplicate", "unsure") if word in text]
    other.rule(f"finding:{one}", "false_alarm", settle=True)
    other.writer.withdraw(mine.id)
    assert export_blind(other.workspace, FIRST) == text
