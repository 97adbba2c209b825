import csv
import io

import pytest

from reviewer import ReviewerError, Study
from reviewer.render.compare_text import comparison_lines
from reviewer.render.compare_words import headline
from reviewer.results.compare import Comparison, defects_by
from reviewer.scanners.matrix import MatrixOptions, import_matrix
from reviewer.study.schema import TABLES
from reviewer.workspace import Workspace
from tests.record.support import Desk
from tests.statistics.studies import CHIP, NO_FINDINGS
from tests.support import reviewer, reviewer_json, write_study

DETECTORS = '[analysis]\npopulations = "detectors"'


def compared(folder, by=None):
    return Comparison.of(Workspace(folder).record.ruled(), by)


def by_name(printed):
    return {detector["population"]: detector for detector in printed["detectors"]}


@pytest.fixture(scope="module")
def scanners(tmp_path_factory):
    """`=wide` has a control and four calls. `narrow` never scanned /d, and is unsure of /c."""
    folder = write_study(
        tmp_path_factory.mktemp("scanners"),
        DETECTORS,
        defects="defect_id,page,element,Kind\na,/a,#a,forms\nb,/b,#b,forms\nc,/c,#c,images\nd,/d,#d,",
        runs="run_id,defect_id,population\nclean,,=wide\nw,*,=wide\nn,*,narrow",
        findings="""
            run_id,finding_id,type,page,element,certainty
            clean,old,rule,/z,#old,
            w,a,rule,/a,#a,
            w,b,rule,/b,,
            w,d,rule,/d,#d,
            w,stray,rule,/a,#other,
            w,old,rule,/z,#old,
            n,a,rule,/a,#a,
            n,c,rule,/c,#c,possible""",
        scanned="run_id,page\nn,/a\nn,/b\nn,/c",
    )
    desk = Desk(folder)
    calls = {"a": "confirmed", "b": "false_alarm", "old": "pre_existing", "stray": "unsure"}
    for finding, call in calls.items():
        desk.rule(f"finding:w/{finding}", call)
    return folder


@pytest.mark.slow
def test_every_figure_of_a_detector(scanners):
    printed = reviewer_json("compare", "-C", scanners)
    wide, narrow = printed["detectors"]
    assert (wide["population"], wide["hits"], wide["scoreable"], wide["rate"]) == ("=wide", 3, 4, 0.75)
    assert wide["interval"] == pytest.approx([0.1941, 0.9937], abs=1e-4)
    assert (wide["on_element"], wide["only"], wide["hits_as_ruled"], wide["rate_as_ruled"]) == (2, 1, 2, 0.5)
    assert (wide["false_positives"], wide["control_findings"], wide["uncalled"]) == (1, 1, 2)
    assert (wide["precision"], wide["undecided"]) == (pytest.approx(2 / 3), 1)
    assert (narrow["hits"], narrow["scoreable"], narrow["not_scanned"], narrow["needs_review"]) == (
        1,
        3,
        1,
        1,
    )
    assert narrow["false_positives"] is narrow["control_findings"] is narrow["precision"] is None
    assert (printed["any"], printed["defects"]) == (2, 4)


def test_a_pair_is_as_ruled_and_uses_only_what_both_were_tested_on(scanners):
    (pair,) = reviewer_json("compare", "-C", scanners)["pairs"]
    assert (pair["a"], pair["b"], pair["defects"], pair["only_a"], pair["only_b"]) == (
        "=wide",
        "narrow",
        3,
        0,
        0,
    )
    assert (pair["difference"], pair["p"], pair["p_holm"]) == (0, 1, 1)
    text = " ".join(reviewer("compare", "-C", scanners).stdout.split())
    assert "=wide and narrow can't be told apart on 3 shared defects" in text
    assert f"would take about {pair['defects_needed']} defects" in text
    assert "didn't all have a fair try at the same" in text and "1 had no other detector tried" in text


def test_set_tries_another_criterion(scanners):
    printed = reviewer_json("compare", "-C", scanners, "--set", "count_possible=true")
    assert (by_name(printed)["narrow"]["hits"], printed["any"]) == (2, 3)
    assert (printed["pairs"][0]["a"], printed["pairs"][0]["difference"]) == ("narrow", pytest.approx(1 / 3))


def test_by_splits_on_a_column_of_the_defects(scanners):
    groups = reviewer_json("compare", "-C", scanners, "--by", "kind")["groups"]
    assert [(group["value"], group["any"]) for group in groups] == [("forms", 1), ("images", 0), (None, 1)]
    assert groups[2]["pairs"][0]["p"] is None
    assert "Kind: images" in reviewer("compare", "-C", scanners, "--by", "kind").stdout
    with pytest.raises(ReviewerError, match="no column 'kinds'"):
        compared(scanners, "kinds")


def test_every_column_of_ours_splits_the_defects(tmp_path):
    first = {column.name: f"/{column.name}" for column in TABLES["defects"].columns}
    first |= {"blind": "false", "expected_miss": "true", "expects": "a; b"}
    defects = [first, {"defect_id": "plain"}]
    write_study(tmp_path, "format = 2", defects=defects, runs="run_id", findings=NO_FINDINGS)
    store = Workspace(tmp_path).store
    for column, cell in first.items():
        assert [one["defect_id"] for one in defects_by(store, column)[cell]] == ["/defect_id"], column


def test_csv_has_numbers_and_no_formulas(scanners):
    def rows(*flags):
        return list(csv.DictReader(io.StringIO(reviewer("compare", "-C", scanners, "--csv", *flags).stdout)))

    wide, narrow = rows()
    assert (wide["population"], wide["rate"], narrow["precision"]) == ("'=wide", "0.75", "")
    forms, *_ = rows("--pairs", "--by", "Kind")
    assert (forms["group"], forms["told_apart"]) == ("forms", "false") and float(forms["interval_low"]) < 0


@pytest.mark.slow
def test_frames_hold_what_the_command_prints(scanners):
    study, printed = Study(scanners), reviewer_json("compare", "-C", scanners)
    assert study.detectors().to_dicts() == printed["detectors"]
    assert study.pairs().to_dicts() == printed["pairs"]
    assert study.found_by_any(count_possible=True).to_dicts() == [{"any": 3, "defects": 4}]
    assert study.detectors(by="Kind")["group"].to_list() == ["forms", "forms", "images", "images", None, None]


def test_it_fits_every_width(scanners):
    comparison = compared(scanners, "Kind")
    for width in (40, 56, 74, 170):
        assert max(line.cell_len for line in comparison_lines(comparison, width)) <= width


def test_a_defect_that_recurs_counts_once(tmp_path):
    """A finds one defect on 20 sites, and B finds three others on the one site where each was planted."""
    cases = [("common", f"site{n}", "A") for n in range(20)] + [(f"rare{n}", "site0", "B") for n in range(3)]
    runs, findings = [], []
    for defect, site, finder in cases:
        for tool in "AB":
            run = {"run_id": f"{tool}-{defect}-{site}"}
            runs.append(run | {"defect_id": defect, "population": tool, "pairing": site})
            findings += [run | {"finding_id": "f", "type": "rule", "page": "/"}] * (tool == finder)
    defects = [{"defect_id": name, "page": "/"} for name in dict.fromkeys(case[0] for case in cases)]
    comparison = compared(write_study(tmp_path, DETECTORS, defects=defects, runs=runs, findings=findings))
    (pair,) = comparison.pairs
    assert (pair.a, pair.defects, pair.only_a, pair.only_b) == ("B", 4, 3, 1)
    assert (pair.difference, pair.p, pair.told_apart) == (0.5, 0.625, False)
    assert comparison.detectors[1].interval.low < 0.1
    assert "B is ahead by 50.0 percentage points" in headline(comparison)


@pytest.mark.parametrize(
    ("runs", "why"),
    [
        ("", "nothing to compare"),
        ("r,chip,,", "only one detector"),
        ("r,chip,A,here\ns,chip,B,there", "samples of one detector"),
    ],
)
def test_without_a_pair_it_says_why(tmp_path, runs, why):
    runs = f"run_id,defect_id,population,pairing\n{runs}"
    comparison = compared(write_study(tmp_path, defects=CHIP, runs=runs, findings=NO_FINDINGS))
    assert why in comparison_lines(comparison, 200)[0].plain + comparison.why_none
    assert all(pair.p is None for pair in comparison.pairs)


@pytest.mark.slow
def test_the_public_audit_of_13_tools(shared_data, tmp_path):
    reviewer("init", tmp_path)
    options = MatrixOptions(("error", "error_paid", "warning"), ("manual",), ("category",))
    import_matrix(tmp_path, shared_data / "gds" / "matrix.csv", options, {})
    printed = reviewer_json("compare", "-C", tmp_path)
    tools = ["sortsite", "tenon", "achecker", "wave", "axe", "siteimprove", "aslint", "fae", "asqatasun"]
    tools += ["codesniffer", "eiii", "google", "nu"]
    found = [by_name(printed)[tool] for tool in tools]
    assert [tool["hits"] for tool in found] == [57, 48, 44, 43, 41, 41, 40, 40, 35, 29, 24, 24, 19]
    with_manual = [57, 48, 49, 55, 43, 51, 50, 71, 67, 48, 24, 24, 23]
    assert [tool["hits"] + tool["needs_review"] for tool in found] == with_manual
    first = printed["pairs"][0]
    assert (first["a"], first["b"], first["only_a"], first["only_b"]) == ("sortsite", "tenon", 23, 14)
    assert (round(first["p"], 3), printed["any"], len(printed["pairs"])) == (0.188, 100, 78)
    counted = reviewer_json("compare", "-C", tmp_path, "--set", "count_possible=true")
    assert ([by_name(counted)[tool]["hits"] for tool in tools], counted["any"]) == (with_manual, 122)
