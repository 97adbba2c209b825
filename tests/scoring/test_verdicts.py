"""Controls, passing, verdicts and classes."""

import pytest


def test_controls_are_of_the_same_replicate_or_else_of_any(score):
    scored = score(
        "c1,f,rage,/cart,,1\nc2,f,rage,/cart,,2\nc2,g,rage,/cart,,1\nc3,f,rage,/cart,,9",
        runs="""run_id,defect_id,population,pairing,replicate,status
                c1,,first,buy,1,
                c2,,first,buy,2,
                c3,,first,buy,3,failed
                same_replicate,pay,first,buy,1,
                its_own_failed,pay,first,buy,3,
                other_population,pay,second,buy,1,
                other_pairing,pay,first,browse,1,""",
    )
    assert scored.column("control_support") == {
        "same_replicate": 1,
        "its_own_failed": 2,
        "other_population": 0,
        "other_pairing": 0,
    }
    assert scored.with_caveat("no_control") == {"other_population", "other_pairing"}


def test_one_finding_must_reach_min_support_alone(score):
    scored = score(
        "enough,f,rage,/cart,,3\nsplit,f,rage,/cart,,2\nsplit,g,rage,/cart,,2",
        arms="enough split",
        toml="criterion.min_support = 3",
    )
    assert scored.column("verdict") == {"enough": "hit", "split": "miss"}
    assert scored.column("support") == {"enough": 3, "split": 2}


@pytest.mark.slow
def test_a_margin_is_counted_from_the_controls_support(score):
    findings = "control,f,gap,/cart,,2\nbelow,f,rage,/cart,,1\nclose,f,rage,/cart,,3\nclear,f,rage,/cart,,4"
    off = score(findings, arms="below close clear")
    on = score(findings, arms="below close clear", toml="criterion.margin = 2")
    assert off.column("verdict") == {"below": "hit", "close": "hit", "clear": "hit"}
    assert on.column("verdict") == {"below": "miss", "close": "miss", "clear": "hit"}


def test_a_run_has_a_verdict_for_each_of_its_defects(score):
    scored = score(
        defects="defect_id,page\n7,/a\n007,/b\nc,/c", runs="run_id,defect_id\ncontrol,\ntwo,7; c\nall,*"
    )
    assert scored.verdicts.keys() == {("two", "7"), ("two", "c"), ("all", "7"), ("all", "007"), ("all", "c")}


def test_a_defect_that_nothing_could_locate_is_not_scoreable_even_in_a_failed_run(score):
    scored = score(
        defects="defect_id,page,expects\nno_page,,\nunlocatable,/cart,slow\npartly,/cart,slow;rage",
        runs="run_id,defect_id,status\nno_page,no_page,\nunlocatable,unlocatable,failed\npartly,partly,",
    )
    assert scored.column("verdict") == {
        "no_page": "not_scoreable",
        "unlocatable": "not_scoreable",
        "partly": "miss",
    }


def test_a_margin_without_a_control_is_not_scoreable(score):
    scored = score(
        "seeded,f,rage,/cart,#pay,5", runs="run_id,defect_id\nseeded,pay", toml="criterion.margin = 1"
    )
    assert scored.seeded("verdict", "basis", "support") == ("not_scoreable", None, 5)
    assert scored.classes == {"f": "near_miss"}


def test_a_failed_run_is_short_whatever_it_found(score):
    scored = score("seeded,f,rage,/cart,#pay,", runs="run_id,defect_id,status\ncontrol,,\nseeded,pay,failed")
    assert scored.seeded("verdict", "basis", "support") == ("short", None, 1)
    assert scored.classes == {"f": "near_miss"}


def test_a_run_with_too_few_usable_sessions_is_short(score):
    scored = score(
        arms="two one none",
        toml="criterion.min_sessions = 2",
        sessions="run_id,session_id,usable\ntwo,a,\ntwo,b,\none,a,\none,b,false",
    )
    assert scored.column("verdict") == {"two": "miss", "one": "short", "none": "short"}


def test_without_a_sessions_table_evidence_and_events_name_the_sessions(score):
    scored = score(
        "two,f,rage,/help,,\none,f,rage,/help,,",
        arms="two one",
        toml="criterion.min_sessions = 2",
        evidence="run_id,finding_id,session_id\ntwo,f,a\none,f,a",
        events="run_id,session_id,seq\ntwo,b,1\none,a,1",
    )
    assert scored.column("verdict") == {"two": "miss", "one": "short"}


def test_a_hit_has_the_best_basis_among_passing_findings_only(score):
    scored = score(
        "both,f,gap,/cart,,5\nboth,g,rage,/cart,#pay,2\nweak,f,gap,/cart,,5\nweak,g,rage,/cart,#pay,1",
        arms="both weak",
        toml="criterion.min_support = 2",
    )
    assert scored.column("basis") == {"both": "element", "weak": "page"}
    assert scored.column("support") == {"both": 5, "weak": 5}


def test_no_effect_needs_every_usable_session_to_say_it_did_not_struggle(score):
    scored = score(
        "found,f,rage,/cart,,",
        arms="calm unsaid struggled nobody found",
        sessions="""run_id,session_id,usable,struggled
                    calm,a,,false
                    calm,b,false,true
                    unsaid,a,,false
                    unsaid,b,,
                    struggled,a,,true
                    nobody,a,false,false
                    found,a,,false""",
    )
    assert scored.column("verdict") == {
        "calm": "no_effect",
        "unsaid": "miss",
        "struggled": "miss",
        "nobody": "short",
        "found": "hit",
    }


def test_discarded_comes_before_control(score):
    scored = score(
        "control,dropped,rage,/cart,,\ncontrol,kept,rage,/cart,,",
        sessions="run_id,session_id,usable\ncontrol,a,false",
        evidence="run_id,finding_id,session_id\ncontrol,dropped,a",
    )
    assert scored.classes == {"dropped": "discarded", "kept": "control"}


@pytest.mark.slow
def test_baseline_comes_before_hit_and_near_miss(score):
    scored = score(
        """control,c,rage,/cart,,
           control,d,gap,/cart,,
           seeded,expected,rage,/cart,,
           seeded,other,gap,/cart,,""",
        defects="defect_id,page,expects\npay,/cart,rage",
    )
    assert scored.classes == {"c": "control", "d": "control", "expected": "baseline", "other": "baseline"}


@pytest.mark.slow
def test_baseline_needs_every_site_in_the_controls_under_the_same_type(score):
    scored = score(
        """control,c,rage,/help,#faq,
           control,d,rage,/about,,
           seeded,both_known,rage,/help,#faq,
           seeded,one_new,rage,/help,#faq,
           seeded,other_type,click,/help,#faq,
           seeded,only_the_page,rage,/help,,""",
        evidence="""run_id,finding_id,session_id,page
                    seeded,both_known,a,/help
                    seeded,both_known,a,/about
                    seeded,one_new,a,/help
                    seeded,one_new,a,/jobs""",
    )
    assert [name for name, kind in scored.classes.items() if kind == "baseline"] == ["both_known"]


@pytest.mark.slow
def test_a_finding_with_no_site_is_baseline_beside_an_undiscarded_one_with_none(score):
    scored = score(
        """control,c,slow,/help,,
           control,d,rage,/help,,
           control,e,click,,,
           seeded,twin,slow,/about,,
           seeded,twin_has_a_site,rage,,,
           seeded,twin_is_discarded,click,,,""",
        sessions="run_id,session_id,usable\ncontrol,a,false",
        evidence="run_id,finding_id,session_id\ncontrol,e,a",
    )
    assert [name for name, kind in scored.classes.items() if kind == "baseline"] == ["twin"]


@pytest.mark.slow
def test_without_a_control_a_finding_is_unchecked_unless_it_lands(score):
    scored = score(
        "seeded,lands,gap,/cart,,\nseeded,away,rage,/help,,",
        defects="defect_id,page,expects\npay,/cart,rage",
        runs="run_id,defect_id\nseeded,pay",
    )
    assert scored.classes == {"lands": "near_miss", "away": "unchecked"}


@pytest.mark.slow
def test_landing_on_another_runs_defect_is_no_hit(score):
    scored = score("seeded,f,rage,/help,,", defects="defect_id,page\npay,/cart\nfaq,/help")
    assert scored.classes == {"f": "side_effect"}
