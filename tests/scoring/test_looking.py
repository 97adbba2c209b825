"""A miss means that the detector looked, and a hit that it saw something."""

import pytest

from tests.support import copy_study, reviewer, reviewer_json


def only_verdict(case, tmp_path):
    (verdict,) = reviewer_json("score", "-C", copy_study(f"cases/studies/{case}", tmp_path / case))[
        "verdicts"
    ]
    return verdict


def test_a_run_whose_every_session_crashed_is_short(tmp_path):
    verdict = only_verdict("every-session-crashed", tmp_path)
    assert (verdict["verdict"], verdict["reason"]) == ("short", "no_usable_session")


def test_a_hit_on_malformed_actions_has_a_caveat(tmp_path):
    verdict = only_verdict("malformed-actions", tmp_path)
    assert (verdict["verdict"], verdict["caveats"]) == ("hit", ["invalid_evidence"])


def test_a_defect_that_was_not_scanned_is_short(score):
    scored = score(
        "found,f,alt,/cart,#pay,",
        defects="defect_id,page,element,expects\npay,/cart,#pay,alt;label",
        arms="unlisted scanned elsewhere no_load retried one_broke both_broke its_rule other_rule found",
        scanned="""run_id,page,type,ok
            scanned,https://shop.example/cart/,,
            elsewhere,/help,,
            no_load,/cart,,false
            retried,/cart,,false
            retried,/cart,,true
            one_broke,/cart,,
            one_broke,/cart,alt,false
            both_broke,/cart,,
            both_broke,/cart,alt,false
            both_broke,/cart,label,false
            its_rule,/cart,label,true
            other_rule,/cart,contrast,true
            found,/help,,""",
    )
    short = {"elsewhere", "no_load", "both_broke", "other_rule"}
    missed = {"unlisted", "scanned", "retried", "one_broke", "its_rule"}
    expected = dict.fromkeys(short, "short") | dict.fromkeys(missed, "miss") | {"found": "hit"}
    assert scored.column("verdict") == expected
    assert scored.with_caveat("not_scanned") == short


@pytest.mark.slow
def test_a_possible_finding_makes_no_hit_and_no_false_positive(score, tmp_path):
    scored = score(
        arms="seeded wrong_place sure",
        findings_table="""run_id,finding_id,type,page,element,certainty
            control,doubt,rage,/help,#a,possible
            seeded,on_it,rage,/cart,#pay,possible
            seeded,as_before,rage,/help,#a,possible
            wrong_place,astray,rage,/help,#b,possible
            sure,now_sure,rage,/help,#a,certain""",
    )
    assert set(scored.column("verdict").values()) == {"miss"}
    assert scored.with_caveat("needs_review") == {"seeded"}
    assert scored.classes == {
        "doubt": "control",
        "on_it": "near_miss",
        "as_before": "baseline",
        "astray": "unchecked",
        "now_sure": "side_effect",
    }
    assert "would add 1 hit." in reviewer("score", "-C", tmp_path).stdout
    counted = reviewer_json("score", "-C", tmp_path, "--set", "count_possible=true")
    assert [row["verdict"] for row in counted["verdicts"]] == ["hit", "miss", "miss"]
    assert [row["class"] for row in counted["findings"]][1:] == [
        "hit",
        "baseline",
        "false_positive",
        "baseline",
    ]


def test_a_type_that_fires_on_four_pages_in_five_fires_everywhere(score):
    fired_and_scanned = {"most": (8, 10), "fewer": (7, 10), "small": (9, 9), "also_sharp": (10, 10)}
    pages = ["/cart", *(f"/{number}" for number in range(9))]
    findings, scanned = ["also_sharp,sharp,alt,/cart,#pay,"], ["run_id,page"]
    for run, (fired, total) in fired_and_scanned.items():
        findings += [f"{run},{run}{page},region,{page},," for page in pages[:fired]]
        scanned += [f"{run},{page}" for page in pages[:total]]
    scored = score("\n".join(findings), arms=" ".join(fired_and_scanned), scanned="\n".join(scanned))
    assert set(scored.column("verdict").values()) == {"hit"}
    assert scored.with_caveat("fires_everywhere") == {"most"}


@pytest.mark.slow
def test_one_valid_action_at_the_site_is_enough(score):
    runs = ("malformed", "one_valid", "no_trace")
    scored = score(
        "\n".join(f"{run},{run},rage,/cart,#pay," for run in runs),
        arms=" ".join(runs),
        evidence="run_id,finding_id,session_id\n" + "\n".join(f"{run},{run},a" for run in runs),
        events="""run_id,session_id,seq,action,page,element,valid
            malformed,a,1,click,/cart,#pay,false
            malformed,a,2,click,/cart,#menu,true
            malformed,not_cited,1,click,/cart,#pay,true
            one_valid,a,1,click,/cart,#pay,false
            one_valid,a,2,click,/cart,#pay,true
            no_trace,a,1,view,/cart,,true""",
    )
    assert scored.with_caveat("invalid_evidence") == {"malformed"}


@pytest.mark.slow
def test_to_page_is_arriving_and_a_signal_can_need_none(score):
    scored = score(
        "led,a,gap,/cart,,\nnever,b,gap,/cart,,\nexempt,c,lost,/cart,,",
        toml="criterion.arrival_required = true\nsignals.lost.needs_arrival = false",
        arms="led never exempt",
        events="run_id,session_id,seq,page,to_page\nled,s,1,/,/cart/?a\nnever,s,1,/,/help\nexempt,s,1,/,",
    )
    assert scored.column("verdict") == {"led": "hit", "never": "miss", "exempt": "hit"}
    assert scored.with_caveat("nobody_arrived") == {"never", "exempt"}
