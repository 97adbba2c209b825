"""Each caveat, where it applies and where it just fails to."""

import pytest

ON_ELEMENT = "seeded,f,rage,/cart,#pay,"
ON_PAGE = "seeded,f,rage,/cart,,"


def test_fires_without_defect(score):
    """Each case has apps and a population of its own, and so is apart from the others."""
    fires = {
        "in the control": [ON_ELEMENT + "2", "control,s,rage,/cart,#pay,"],
        "in another arm and pairing": [ON_ELEMENT, "faq,s,rage,/cart,#pay,"],
        "on a better basis": [ON_PAGE, "faq,s,rage,/cart,#pay,"],
    }
    cases = fires | {
        "on a worse basis": [ON_ELEMENT, "faq,s,rage,/cart,,"],
        "on another element": [ON_PAGE, "faq,s,rage,/cart,#menu,"],
        "of another type": [ON_PAGE, "faq,s,gap,/cart,,"],
        "on another target": [ON_PAGE, "other_app,s,rage,/cart,,"],
        "explained by its own defect": [ON_PAGE, "coupon,s,rage,/cart,,"],
        "one finding has none": [ON_PAGE, "seeded,g,gap,/cart,,", "faq,s,rage,/cart,,"],
    }
    runs = ["control,,buy,shop", "seeded,pay,buy,shop", "coupon,coupon,buy,shop"]
    runs += ["faq,faq,browse,shop", "other_app,,read,blog"]
    scored = score(
        "\n".join(f"{case} {row}" for case, rows in cases.items() for row in rows),
        defects="defect_id,page,element\npay,/cart,#pay\nfaq,/help,\ncoupon,/cart,#coupon",
        runs="run_id,defect_id,pairing,target,population\n"
        + "\n".join(f"{case} {run} {case},{case}" for case in cases for run in runs),
    )
    assert {scored.column("verdict")[f"{case} seeded"] for case in cases} == {"hit"}
    flagged = scored.with_caveat("fires_without_defect")
    assert [case for case in cases if f"{case} seeded" in flagged] == list(fires)


def test_in_baseline_is_on_hits_that_the_control_has_on_fewer_sessions(score):
    findings = """control,f,rage,/cart,#pay,1
        more,f,rage,/cart,#pay,2
        same,f,rage,/cart,#pay,1
        new_rule,f,dead,/cart,#pay,1"""
    assert score(findings, arms="more same new_rule").with_caveat("in_baseline") == {"more"}


@pytest.mark.slow
def test_single_session_needs_sessions_to_have_been_counted(score):
    scored = score(
        "evidence,f,rage,/cart,,\naffected,f,rage,/cart,,1\nuncounted,f,rage,/cart,,\ntwo,f,rage,/cart,,2",
        arms="evidence affected uncounted two",
        evidence="run_id,finding_id,session_id\nevidence,f,a",
    )
    assert scored.with_caveat("single_session") == {"evidence", "affected"}


@pytest.mark.slow
def test_single_archetype(score):
    # Each run's sessions by archetype. Those before the bar are behind its finding.
    runs = {
        "alike": "novice novice | expert",
        "mixed": "novice expert | expert",
        "alone": "novice | expert",
        "one_unnamed": "novice - | expert",
        "no_other_named": "novice novice | -",
        "other_unusable": "novice novice | unusable",
    }
    sessions, evidence = [], []
    for run, cast in runs.items():
        for number, word in enumerate(cast.replace("|", "").split()):
            key = {"run_id": run, "session_id": number}
            sessions.append(key | {"archetype": word.strip("-"), "usable": word != "unusable"})
            if number < cast.split().index("|"):
                evidence.append(key | {"finding_id": "f"})
    findings = "\n".join(f"{run},f,rage,/cart,," for run in runs)
    scored = score(findings, arms=" ".join(runs), sessions=sessions, evidence=evidence)
    assert scored.with_caveat("single_archetype") == {"alike"}


@pytest.mark.parametrize(("populations", "flagged"), [("samples", {"lost"}), ("detectors", set())])
def test_not_reproduced(score, populations, flagged):
    scored = score(
        "\n".join(f"{run},f,rage,/cart,," for run in ("lost", "again", "again_2", "untested")),
        toml=f'analysis.populations = "{populations}"',
        runs="""run_id,defect_id,population,pairing,status
                lost,pay,first,a,
                lost_2,pay,second,a,
                again,pay,first,b,
                again_2,pay,second,b,
                again_3,pay,third,b,
                untested,pay,first,c,
                untested_rerun,pay,first,c,
                untested_2,pay,second,c,failed""",
    )
    assert scored.with_caveat("not_reproduced") == flagged


def test_nobody_arrived(score):
    scored = score(
        arms="arrived no_events invalid unusable",
        sessions="run_id,session_id,usable\narrived,a,\ninvalid,a,\nunusable,a,false\nunusable,b,",
        events="run_id,session_id,seq,page,valid\narrived,a,1,/cart,\ninvalid,a,1,/cart,false\nunusable,a,1,/cart,",
    )
    assert scored.with_caveat("nobody_arrived") == {"invalid", "unusable"}


def test_silent(score):
    scored = score(
        "control,f,rage,/help,,",
        runs="""run_id,defect_id,population,pairing,status
                control,,first,buy,
                control_spoke,pay,first,buy,
                other_pairing,pay,first,browse,
                other_population,pay,second,buy,
                unscored,pay,second,buy,failed""",
    )
    assert scored.with_caveat("silent") == {"other_pairing", "other_population"}


def test_unstable_compares_scored_reruns(score):
    scored = score(
        "found,f,rage,/cart,,\nsteady,f,rage,/cart,,",
        runs="""run_id,defect_id,population,replicate,status
                found,pay,first,1,
                missed,pay,first,2,
                steady,pay,second,1,
                unscored,pay,second,2,failed""",
    )
    assert scored.with_caveat("unstable") == {"found", "missed"}


def test_marks_and_a_missing_control_are_on_unscored_verdicts_too(score):
    scored = score(
        defects="defect_id,blind,expected_miss\npay,false,true\nplain,,",
        runs="run_id,defect_id\nmarked,pay\nplain,plain",
    )
    assert scored.column("caveats") == {
        "marked": ["expected_miss", "no_control", "not_blind"],
        "plain": ["no_control"],
    }


def test_a_green_suite_is_not_silent(score):
    assert score(tested="run_id,test,outcome\ncontrol,t,passed").with_caveat("silent") == set()
