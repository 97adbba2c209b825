"""When two pages, two elements or two findings are the same."""

import json

from tests.support import write_study

NO_FINDINGS = "run_id,finding_id,type"


def test_pages_are_decoded_and_keep_the_chosen_keys(tmp_path, in_memory):
    pages = {
        "http://a.example/%C3%BCber%20uns/": "/über uns",
        "/u%CC%88ber": "/über",
        "/100%": "/100%",
        "/%FF": "/%FF",
        "/c++": "/c++",
        "/bag;jsessionid=A1B2.node1?ref=1": "/bag",
        "http://a.example/bag/;JSESSIONID=A1B2": "/bag",
        "/;phpsessid=a1": "/",
        "/bag;sid=a1": "/bag",
        "/shop/(S(lit3py55t21z5v55vlm25s55))/bag": "/shop/bag",
        "/bag;colour=red": "/bag;colour=red",
        "/view?ref=1&id=7#top": "/view?id=7",
        "/view/?tab=a+b&id=%37": "/view?id=7&tab=a b",
        "/view?grid=7": "/view",
        "/#/item?id=3&x=1": "/#/item?id=3",
        "/index.html?id=2": "/?id=2",
        "/frame?id=card": "/card",
        "/caf%C3%A9/12?id=1": "/café/:n?id=1",
        "/a_b/x/1/y/2/z": "/a_b/*/:n/y/{m}/z",
        "/aXb/x/1/y/2/z": "/aXb/x/1/y/2/z",
    }
    toml = """[pages]
        keep_query = ["id", "tab"]
        routes = ["/caf%C3%A9/:n", "/a_b/*/:n/y/{m}/z"]
        aliases = { "/index.html" = "/", "/frame?id=card" = "/card" }"""
    defects = [{"defect_id": number, "page": page} for number, page in enumerate(pages)]
    study = write_study(tmp_path, toml, defects=defects, runs="run_id", findings=NO_FINDINGS)
    assert [defect["page"] for defect in in_memory(study).defects()] == list(pages.values())


def test_an_element_matches_by_any_spelling_however_it_is_quoted(score):
    elements = {
        "double": ('[name="it\'s"]', None),
        "single": ("[name = 'it\\'s']", None),
        "spelled": ("button.x", ["#other", "[data-id='7']"]),
        "other_value": ('[name="its"]', None),
        "other_spelling": ("button.x", ["#other"]),
    }
    scored = score(
        defects=[{"defect_id": "pay", "page": "/", "element": json.dumps(['[name="it\'s"]', "[data-id=7]"])}],
        arms=" ".join(elements),
        findings_table=[
            {"run_id": run, "finding_id": run, "type": "t", "page": "/", "element": element}
            | {"spellings": spellings and json.dumps(spellings)}
            for run, (element, spellings) in elements.items()
        ],
    )
    assert [run for run, basis in scored.column("basis").items() if basis] == ["double", "single", "spelled"]


def test_a_finding_lands_at_each_of_its_further_places(score):
    finding = {
        "run_id": "seeded",
        "finding_id": "f",
        "type": "t",
        "page": "/a",
        "also_at": '[["/cart/", "#pay"]]',
    }
    assert score(findings_table=[finding]).seeded("verdict", "basis", "support") == ("hit", "element", 1)


def test_fingerprints_pair_one_to_one(score):
    scored = score(
        findings_table="""run_id,finding_id,type,page,element,fingerprint
            control,c1,t,/a,line 1,os
            control,c2,t,/a,line 5,twin
            control,c3,t,/a,line 7,gone
            control,c4,t,/a,line 9,
            seeded,shifted,t,/a,line 2,os
            seeded,other_page,t,/b,line 1,os
            seeded,new_twin,t,/a,line 4,twin
            seeded,old_twin,t,/a,line 5,twin
            seeded,same_place,t,/a,line 7,new
            seeded,control_has_none,t,/a,line 9,any
            seeded,has_none,t,/a,line 1,"""
    )
    new = {name for name, kind in scored.classes.items() if kind == "false_positive"}
    old = {name for name, kind in scored.classes.items() if kind == "baseline"}
    assert new == {"other_page", "new_twin", "same_place"}
    assert old == {"shifted", "old_twin", "control_has_none", "has_none"}


def test_an_old_finding_that_moves_onto_the_defect_is_in_the_baseline(score):
    scored = score(
        arms="moved added",
        findings_table="""run_id,finding_id,type,page,element,fingerprint
            control,c,t,/cart,#before,x
            moved,m,t,/cart,#pay,x
            added,new,t,/cart,#pay,x
            added,old,t,/cart,#after,x""",
    )
    assert scored.column("reason") == {"moved": "in_baseline", "added": "passed"}
    assert (scored.classes["new"], scored.classes["old"]) == ("hit", "baseline")


def test_findings_that_are_scored_once_each_keep_their_rows(tmp_path, in_memory):
    findings = "run_id,finding_id,type,page\nr,a,t,/\nr,b,t,/\nr,c,t,/"
    study = write_study(
        tmp_path, defects="defect_id,page\nd,/\ne,/", runs="run_id,defect_id\nr,*", findings=findings
    )
    store = in_memory(study)
    assert store.value("SELECT count(*) FROM distinct_landings") == 2
    for view in ("landings", "support", "passing"):
        assert store.value(f"SELECT count(DISTINCT (finding, defect_id)) FROM {view}") == 6
    assert store.value("SELECT list(DISTINCT finding_id ORDER BY finding_id) FROM passing") == ["a", "b", "c"]
