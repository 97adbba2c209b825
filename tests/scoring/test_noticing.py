"""What the control has too, what is noticed from elsewhere, and what is noise."""

import pytest

from tests.support import ROOT, reviewer, reviewer_json, write_study

HEADER = "run_id,finding_id,type,page,element,fingerprint,certainty,affected"


def table(*rows):
    """Findings under `HEADER`. A row may stop early."""
    return "\n".join([HEADER, *(row + "," * (HEADER.count(",") - row.count(",")) for row in rows)])


def by_population(**cases):
    """Tables with a population for each case: its controls' findings, then its seeded run's."""
    runs, findings = ["run_id,defect_id,population,replicate"], []
    for name, (*controls, seeded) in cases.items():
        arms = {f"{name}-{number}": rows for number, rows in enumerate(controls)} | {name: seeded}
        for number, (run_id, rows) in enumerate(arms.items()):
            runs.append(f"{run_id},pay,{name},0" if run_id == name else f"{run_id},,{name},{number}")
            findings += [f"{run_id},{run_id}{'+' * count},{row}" for count, row in enumerate(rows.split())]
    return {"runs": "\n".join(runs), "findings_table": table(*findings)}


def test_a_finding_that_the_control_has_too_is_no_hit(score):
    on_pay = "rage,/cart,#pay"
    scored = score(
        defects=[{"defect_id": "pay", "page": "/cart", "element": '["#pay", ".pay"]'}],
        **by_population(
            same=(on_pay, on_pay),
            respelled=("rage,/cart,.pay", on_pay),
            reworded=(f"{on_pay},old", f"{on_pay},new"),
            twin_elsewhere=(f"{on_pay},x", f"{on_pay},x rage,/cart,#other,x"),
            fewer=(f"{on_pay},,,3", f"{on_pay},,,2"),
            more=(f"{on_pay},,,2", f"{on_pay},,,3"),
            new_rule=(on_pay, "dead,/cart,#pay"),
            displaced=(f"{on_pay},old", f"{on_pay},new rage,/cart,#below,old"),
            only_possible=(f"{on_pay},,possible", on_pay),
        ),
    )
    held_back = ["same", "respelled", "reworded", "twin_elsewhere", "fewer"]
    for name, reason in scored.column("reason").items():
        expected = ("in_baseline", "baseline", False) if name in held_back else ("passed", "hit", True)
        assert (name, reason, scored.classes[name], scored.column("noticed")[name]) == (name, *expected)


def test_an_alarm_elsewhere_counts_only_if_the_detector_is_steady(score):
    noise, other, alarm = "rage,/a", "rage,/b", "rage,/next"
    scored = score(
        **by_population(
            silent=("", alarm),
            agreeing=(noise, noise, f"{alarm} {noise}"),
            unsure_control=(f"{noise},,,possible", alarm),
            one_noisy=(noise, alarm),
            differing=(noise, other, alarm),
            own_is_silent=("", noise, alarm),
            no_control=(alarm,),
            possible=("", f"{alarm},,,possible"),
            nothing_new=(noise, noise, noise),
        )
    )
    assert set(scored.column("verdict").values()) == {"miss"}
    assert {name: (noticed, scored.classes[name]) for name, noticed in scored.column("noticed").items()} == {
        **dict.fromkeys(["silent", "agreeing", "unsure_control"], (True, "side_effect")),
        **dict.fromkeys(["one_noisy", "differing", "own_is_silent"], (False, "false_positive")),
        **dict.fromkeys(["no_control", "possible"], (False, "unchecked")),
        "nothing_new": (False, "baseline"),
    }


def test_a_test_that_passed_in_every_control_always_counts(score):
    red, fails = "test_failed,/a,,red", "test_failed,/next,,t"
    on_pay = "test_failed,/cart,#pay,t"
    tables = by_population(
        passed=(red, fails),
        not_in_one=(red, "", fails),
        skipped=("", fails),
        red_elsewhere=("test_failed,/a,,t", on_pay),
        flaky=("", "", on_pay),
    )
    tested = "passed-0,t,passed not_in_one-0,t,passed skipped-0,t,skipped skipped-0,u,passed flaky-0,t,passed"
    scored = score(tested="\n".join(["run_id,test,outcome", *tested.split(), "flaky-1,t,flaky"]), **tables)
    assert [name for name, noticed in scored.column("noticed").items() if noticed] == ["passed"]
    assert scored.column("reason")["red_elsewhere"] == scored.column("reason")["flaky"] == "in_baseline"


def test_noticed_is_null_only_without_a_fair_try(score):
    scored = score(
        "\n".join(f"{run},{run},rage,/next,," for run in ("seen", "both", "crashed", "unmet")),
        defects="defect_id,page\nnowhere,\npay,/cart",
        runs="""run_id,defect_id,status,exposed
            control,,,
            seen,nowhere,,
            unseen,nowhere,,
            both,nowhere;pay,,
            crashed,nowhere,failed,
            unmet,pay,,false
            idle,pay,,""",
        tested="run_id,test,outcome\nidle,t,skipped",
    )
    assert scored.column("noticed") == {
        "seen": True,
        "unseen": False,
        "both": False,
        **dict.fromkeys(["crashed", "unmet", "idle"]),
    }
    assert (scored.column("verdict")["seen"], scored.column("reason")["unmet"]) == (
        "not_scoreable",
        "not_exposed",
    )


def test_an_alarm_needs_the_criterions_support_and_a_page_that_the_control_scanned(score):
    scored = score(
        "weak,f,rage,/next,,1\nstrong,g,rage,/next,,2\nunscanned,h,rage,/new,,2",
        toml="criterion.min_support = 2",
        arms="weak strong unscanned",
        scanned="run_id,page\ncontrol,/next",
    )
    assert scored.column("noticed") == {"weak": False, "strong": True, "unscanned": False}


def test_giving_up_at_a_step_counts_where_the_controls_sessions_never_do(score):
    gave_up = "abandoned_step,/cart,,,possible"
    scored = score(
        sessions="run_id,session_id\nclear-0,a\nlost-0,a",
        **by_population(
            clear=("", gave_up), lost=("abandoned_step,/a,,,possible", gave_up), alone=(gave_up,)
        ),
    )
    assert scored.column("verdict") == {"clear": "hit", "lost": "miss", "alone": "miss"}


def test_a_defect_with_no_page_is_found_by_its_name_only_if_it_expects_that(score):
    scored = score(
        "r,a,named,,,\nr,b,rage,,,",
        defects="defect_id,expects\nnamed,named\nunfound,unfound\nuntested,untested\nother,rage",
        runs="run_id,defect_id\nr,*",
        scanned="run_id,page,type,ok\nr,*,untested,false",
    )
    verdicts = {defect: row["verdict"] for (_, defect), row in scored.verdicts.items()}
    assert verdicts == {"named": "hit", "unfound": "miss", "untested": "short", "other": "not_scoreable"}


def test_it_says_where_a_second_control_would_settle_it_and_how_far_several_differ(tmp_path):
    tables = by_population(one=("rage,/a", "rage,/next"), two=("rage,/a", "", "rage,/next"))
    toml = 'analysis.populations = "detectors"'
    write_study(
        tmp_path, toml, defects="defect_id,page\npay,/cart", findings=tables.pop("findings_table"), **tables
    )
    text = " ".join(reviewer("score", "-C", tmp_path).stdout.split())
    assert "A second control would settle 1 defect for one." in text
    assert "which the others didn't: 1 of 2 for two." in text


@pytest.mark.slow
def test_the_changelogs_query_lists_the_verdicts_that_moved(tmp_path):
    on_pay, on_page = "rage,/cart,#pay", "gap,/cart"
    tables = by_population(
        lost=(on_pay, on_pay),
        weaker=(on_pay, f"{on_pay} {on_page}"),
        kept=(on_page, on_pay),
        page=("", on_page),
    )
    write_study(
        tmp_path,
        defects="defect_id,page,element\npay,/cart,#pay",
        findings=tables.pop("findings_table"),
        **tables,
    )
    blocks = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8").split("```")
    (query,) = [
        block.removeprefix("sql") for block in blocks if block.startswith("sql") and "in_baseline" in block
    ]
    assert [row["run_id"] for row in reviewer_json("sql", "-C", tmp_path, query)["rows"]] == [
        "lost",
        "weaker",
    ]
