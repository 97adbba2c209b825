"""Published results: EARL reports in each shape, and tables of defects by detectors."""

import json
from collections import Counter

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.scanners.matrix import MatrixOptions, import_matrix
from reviewer.scanners.reports import NotAReport, read_report
from reviewer.scanners.scan_tables import OutputOptions, scan_tables
from reviewer.study.create import create_study
from reviewer.workspace import Workspace
from tests.intake.reports import scan_of
from tests.support import reviewer, reviewer_json, write_study

ACT = "https://act-rules.github.io/earl-context.json"
EARL, DCT = "http://www.w3.org/ns/earl#", "http://purl.org/dc/terms/"
A, B, C = (f"https://shop.example/{name}" for name in "abc")
RESULTS = [(A, "alt", "failed"), (A, "label", "cantTell"), (B, "alt", "passed"), (C, "alt", "untested")]


def assertion(rule, outcome, **more):
    return {"@type": "Assertion", "test": {"title": rule}, "result": {"outcome": f"earl:{outcome}"}, **more}


NESTED = [assertion(rule, outcome, subject={"source": page}) for page, rule, outcome in RESULTS]
SHAPES = {
    "nested": {"@context": ACT, "@graph": NESTED},
    "under the assertor": {"@context": ACT, "@type": "Assertor", "assertedThat": NESTED},
    "under each page": {
        "@context": ACT,
        "@graph": [{"source": page, "assertions": [assertion(*rest)]} for page, *rest in RESULTS],
    },
    "reversed by keyword": [
        {"@id": page, "@reverse": {"earl:subject": assertion(*rest)}} for page, *rest in RESULTS
    ],
    "with its own terms": {
        "@context": {
            "checks": {"@reverse": "earl:subject"},
            "says": "earl:outcome",
            "at": {"@id": "dct:source"},
        },
        "pages": [
            {"at": page, "checks": {"test": rule, "result": {"says": outcome}}}
            for page, rule, outcome in RESULTS
        ],
    },
    "flat": {
        "@context": ACT,
        "@graph": [
            node
            for n, (page, rule, outcome) in enumerate(RESULTS)
            for node in (
                {"@id": f"_:a{n}", "subject": f"_:s{n}", "test": {"@id": f"_:{rule}"}, "result": f"_:r{n}"},
                {"@id": f"_:r{n}", "outcome": {"@id": f"earl:{outcome}"}},
                {"@id": f"_:s{n}", "dct:source": {"@id": page}},
                {"@id": f"_:{rule}", "title": rule},
            )
        ],
    },
    "expanded": [
        {
            "@type": [f"{EARL}Assertion"],
            f"{EARL}subject": [{f"{DCT}source": [{"@value": page}]}],
            f"{EARL}test": [{f"{DCT}title": [{"@value": rule, "@language": "en"}]}],
            f"{EARL}result": [{f"{EARL}outcome": [{"@id": EARL + outcome}]}],
        }
        for page, rule, outcome in RESULTS
    ],
    "with one id for all": {"@graph": [entry | {"@id": "_:assertion"} for entry in NESTED]},
    "summed up by page": {
        "assertions": [
            {
                "earl:testSubject": {"url": page},
                "assertions": [assertion(*rest)],
                "result": {"outcome": rest[1]},
            }
            for page, *rest in RESULTS
        ]
    },
}


def tables_of(tmp_path, document):
    return scan_tables([scan_of(tmp_path, document)], OutputOptions())


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_earl_gives_the_same_run(tmp_path, shape):
    output = tables_of(tmp_path, SHAPES[shape])
    found = [(finding["page"], finding["type"], finding["certainty"]) for finding in output.tables.findings]
    assert found == [(A, "alt", "certain"), (A, "label", "possible")]
    assert output.tables.scanned == [{"page": page, "type": "", "ok": True} for page in (A, B)]
    assert (output.failure, output.notes) == ("", [])


def test_earl_pointers_name_the_elements_of_one_finding(tmp_path):
    parts = [
        {"result": {"pointer": p, "outcome": o}}
        for p, o in (("#a", "failed"), ("#b", "passed"), ("#c", "failed"))
    ]
    results = [
        {"outcome": {"@type": "earl:Fail"}, "source": parts},
        {"outcome": "failed", "pointer": {"ptr:expression": "/html[1]"}},
    ]
    graph = [
        {"subject": A, "test": {"@id": "Rule", "title": str(n)}, "result": r} for n, r in enumerate(results)
    ]
    assert [(f["type"], f["element"], f["also_at"]) for f in tables_of(tmp_path, graph).tables.findings] == [
        ("Rule", "#a", [[A, "#c"]]),
        ("Rule", "/html[1]", []),
    ]


def expression(text):
    return {"@type": "ptr:ExpressionPointer", "ptr:expression": text}


LINE = {"@type": "ptr:LineCharPointer", "ptr:lineNumber": 7}


@pytest.mark.parametrize(
    ("pointer", "names", "others"),
    [
        ({"@type": "ptr:CSSSelectorPointer", "@value": "#a"}, ["#a"], []),
        ("main > img#a", ["main > img#a", "#a", "img#a"], []),
        (
            'p:is(.a, .b), [title="a, b"]',
            ["p:is(.a, .b)", 'p:is(.a, .b), [title="a, b"]'],
            ['[title="a, b"]'],
        ),
        (expression("/html[1]/p[1]/text()[1]"), ["/html[1]/p[1]", "/html[1]/p[1]/text()[1]"], []),
        (expression('//*[@id="a"]/@role'), ['//*[@id="a"]', '//*[@id="a"]/@role', "#a"], []),
        (expression("/"), [""], []),
        (
            {"@type": "ptr:EquivalentPointers", "ptr:groupPointer": [LINE, expression("#a")]},
            ["#a", "line 7"],
            [],
        ),
        ({"@type": "ptr:RelatedPointers", "ptr:groupPointer": [expression("#a"), "#b"]}, ["#a"], ["#b"]),
        ({"@type": "ptr:StartEndPointer", "ptr:startPointer": LINE}, ["line 7"], []),
        ({"@id": "#pointer-1", "ptr:offset": 310}, [""], []),
    ],
)
def test_each_form_of_earl_pointer_names_its_element(tmp_path, pointer, names, others):
    report = [{"subject": A, "test": "alt", "result": {"outcome": "failed", "pointer": pointer}}]
    (finding,) = tables_of(tmp_path, report).tables.findings
    assert [finding["element"], *json.loads(finding["spellings"] or "[]")] == names
    assert [element for _, element in finding["also_at"]] == others


def test_earl_on_a_whole_site_neither_repeats_its_pages_nor_hides_them(tmp_path):
    parts = [assertion("alt", "failed", subject=["_:a"]), assertion("alt", "passed", subject=["_:b"])]
    report = {
        "pages": [{"id": "_:a", "source": A}, {"id": "_:b", "description": B}],
        "auditResult": [
            assertion("alt", "failed", subject="_:site", hasPart=parts),
            assertion("lang", "untested", subject="_:site", hasPart=[]),
        ],
    }
    output = tables_of(tmp_path, report)
    assert [(finding["page"], finding["type"]) for finding in output.tables.findings] == [(A, "alt")]
    looks = [tuple(row.values()) for row in output.tables.scanned]
    assert looks == [(A, "", True), (A, "lang", False), (B, "", True), (B, "lang", False)]
    assert output.notes == []


def test_a_rule_that_earl_leaves_untested_or_unclear_is_not_scanned(tmp_path):
    outcomes = {"alt": "passed", "label": "untested", "lang": "odd"}
    output = tables_of(tmp_path, [assertion(*entry, subject=A) for entry in outcomes.items()])
    assert [(row["type"], row["ok"]) for row in output.tables.scanned] == [
        ("", True),
        ("label", False),
        ("lang", False),
    ]
    assert "'odd'" in output.notes[0]
    assert "no assertion" in tables_of(tmp_path, {"@context": ACT, "@graph": []}).failure
    with pytest.raises(NotAReport):
        scan_of(tmp_path, {"@context": "https://schema.org", "@type": "Person"})


@pytest.mark.parametrize(
    ("name", "certain", "possible", "pages"),
    [("accesslint-core", 169, 7, 520), ("equal-access", 157, 16, 579)],
)
def test_real_earl_reports_are_read_whole(shared_data, name, certain, possible, pages):
    output = scan_tables([read_report(shared_data / "earl" / f"{name}.json")], OutputOptions())
    assert Counter(finding["certainty"] for finding in output.tables.findings) == {
        "certain": certain,
        "possible": possible,
    }
    assert len(output.tables.scanned) == pages


MATRIX = """\
Barrier,Kind,one,two
No alt,image,Error,check
Link to #; empty?,link,no,
Link to # empty,link,error,no
"""
OPTIONS = MatrixOptions(["error"], ["check"], ["kind"])


@pytest.fixture
def matrix(tmp_path):
    create_study(tmp_path / "study")
    (tmp_path / "matrix.csv").write_text(MATRIX)
    return tmp_path / "study", tmp_path / "matrix.csv"


def verdicts(study):
    rows = Workspace(study).store.rows(
        "SELECT run_id, verdict, caveats FROM verdicts ORDER BY run, defect_id"
    )
    return [
        " ".join([row["run_id"], row["verdict"], *sorted(set(row["caveats"]) - {"no_control"})])
        for row in rows
    ]


@pytest.mark.slow
def test_a_matrix_gives_a_verdict_for_each_cell(matrix):
    study, path = matrix
    flags = ("--matrix", "--hit", "error", "--possible", "check", "--keep", "kind", "-C", study)
    assert reviewer_json("import", path, *flags)["not_found"] == {"no": 2}
    assert [verdict.removesuffix(" silent") for verdict in verdicts(study)] == [
        *("one hit", "one miss", "one hit"),
        *("two miss", "two short not_scanned", "two miss needs_review"),
    ]
    workspace = Workspace(study)
    assert workspace.settings.analysis.populations == "detectors"
    assert list(workspace.store.other_columns("defects")) == ["Kind"]
    assert workspace.store.rows("SELECT page FROM defects UNION SELECT page FROM findings") == [
        {"page": None}
    ]
    assert workspace.notices(routine=False) == []
    assert {saved.action for saved in import_matrix(study, path, OPTIONS, {}).runs} == {"unchanged"}
    assert "add --matrix" in reviewer("import", path, "--run", "r", "-C", study, status=2).stderr
    assert "repeat the flag" in reviewer("import", path, "warning", *flags, status=2).stderr


@pytest.mark.slow
def test_a_matrix_fits_the_studys_own_defects_on_one_page(matrix):
    study, path = matrix
    write_study(study, defects="defect_id,page,element,expects\na,/,#a,alt\nb,/,#b,\nc,/,#c,")
    path.write_text(",defect,one\n,a,error\n,b,no\n,c,\n")
    import_matrix(study, path, MatrixOptions(["error"]), {})
    assert [verdict.split()[1] for verdict in verdicts(study)] == ["hit", "miss"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (MATRIX, OPTIONS._replace(hit=["eror"]), "Did you mean 'error'"),
        (MATRIX, OPTIONS._replace(hit=[]), "needs --hit"),
        (MATRIX, OPTIONS._replace(keep=["knd"]), "no column 'knd'"),
        (MATRIX, OPTIONS._replace(possible=["Error"]), "both --hit and --possible"),
        (MATRIX + "Faint,colour,no,no\n", OPTIONS._replace(keep=[]), "add --keep 'Kind'"),
        (MATRIX + "No alt,image,no,no\n", OPTIONS, "must name one row"),
        (MATRIX + ",image,no,no\n", OPTIONS, "no defect's name"),
    ],
    ids=range(7),
)
def test_a_matrix_that_would_be_misread_is_refused_and_writes_nothing(matrix, text, options, message):
    study, path = matrix
    path.write_text(text)
    before = {file: file.read_bytes() for file in study.rglob("*.*")}
    with pytest.raises(ReviewerError, match=message):
        import_matrix(study, path, options, {})
    assert {file: file.read_bytes() for file in study.rglob("*.*")} == before


@pytest.mark.slow
def test_the_public_audit_gives_its_published_counts(shared_data, tmp_path):
    create_study(tmp_path)
    options = MatrixOptions(["error", "error_paid", "warning"], ["manual"], ["category"])
    import_matrix(tmp_path, shared_data / "gds" / "matrix.csv", options, {})
    rows = Workspace(tmp_path).store.rows(
        "SELECT count(*) AS tested, count_if(verdict = 'hit') AS found,"
        " count_if(list_contains(caveats, 'needs_review')) AS manual"
        " FROM verdicts GROUP BY run_id ORDER BY run_id"
    )
    assert {row["tested"] for row in rows} == {142}
    assert [row["found"] for row in rows] == [44, 40, 35, 41, 29, 24, 40, 24, 19, 41, 57, 48, 43]
    assert [row["found"] + row["manual"] for row in rows] == [
        49,
        50,
        67,
        43,
        48,
        24,
        71,
        24,
        23,
        51,
        57,
        48,
        55,
    ]
