"""Pages, sites, landing and support."""

import pytest

ARRIVAL = "criterion.arrival_required = true"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "same", "different"),
    [
        (
            "/cart",
            ["https://shop.example:8080/cart", "//shop.example/cart", "/cart/", "/cart?a=/b", "/cart/#top"],
            ["/Cart", "/cart/items", "/carts", "/cart#/items", "/"],
        ),
        ("/", ["https://shop.example", "https://shop.example/?a=1", "/#top"], ["/#/cart", "/cart"]),
        (
            "/#/cart",
            ["https://shop.example/#/cart", "/#/cart/", "/?a=1#/cart", "/#/cart?a=1"],
            ["/", "/#/pay"],
        ),
    ],
)
def test_pages_are_compared_by_path_and_route(score, page, same, different):
    findings = "\n".join(f"seeded,{spelling},rage,{spelling},," for spelling in same + different)
    classes = score(findings, defects=f"defect_id,page\npay,{page}").classes
    assert classes == dict.fromkeys(same, "hit") | dict.fromkeys(different, "side_effect")


@pytest.mark.slow
def test_elements_are_compared_as_trimmed_text(score):
    classes = score('seeded,padded,rage,/cart," \t#pay\n",\nseeded,capital,rage,/cart,#Pay,').classes
    assert classes == {"padded": "hit", "capital": "side_effect"}


@pytest.mark.slow
def test_evidence_decides_where_a_finding_points(score):
    scored = score(
        "seeded,moved_here,rage,/help,#faq,\nseeded,moved_away,rage,/cart,#pay,",
        evidence="""run_id,finding_id,session_id,page,element
                    seeded,moved_here,a,/cart,#pay
                    seeded,moved_away,a,/help,#faq""",
    )
    assert scored.classes == {"moved_here": "hit", "moved_away": "side_effect"}


@pytest.mark.slow
def test_evidence_takes_the_findings_element_only_on_the_findings_page(score):
    scored = score(
        "blank,f,rage,/cart,#pay,\nsame_page,f,rage,/cart,#pay,\nother_page,f,rage,/help,#pay,",
        arms="blank same_page other_page",
        evidence="run_id,finding_id,session_id,page\nblank,f,a,\nsame_page,f,a,/cart/\nother_page,f,a,/cart",
    )
    assert scored.column("basis") == {"blank": "element", "same_page": "element", "other_page": "page"}


@pytest.mark.slow
def test_evidence_from_unusable_sessions_is_dropped(score):
    scored = score(
        "seeded,partly,rage,/cart,#pay,\nseeded,wholly,rage,/cart,#pay,9",
        sessions="run_id,session_id,usable\nseeded,a,\nseeded,b,false",
        evidence="run_id,finding_id,session_id\nseeded,partly,a\nseeded,partly,b\nseeded,wholly,b",
    )
    assert scored.classes == {"partly": "hit", "wholly": "discarded"}
    assert scored.seeded("support") == (1,)


def test_a_site_needs_a_page_and_a_signal_that_can_localise(score):
    scored = score("seeded,no_page,rage,,#pay,\nseeded,level_none,slow,/cart,#pay,")
    assert scored.classes == {"no_page": "side_effect", "level_none": "side_effect"}


def test_a_page_signal_loses_its_element(score):
    scored = score("right,f,gap,/cart,#pay,\nwrong,f,gap,/cart,#menu,", arms="right wrong")
    assert scored.column("basis") == {"right": "page", "wrong": "page"}


@pytest.mark.slow
def test_arrival_takes_a_valid_event_of_a_usable_session(score):
    runs = ["arrived", "no_events", "elsewhere", "invalid", "unusable"]
    scored = score(
        "\n".join(f"{run},{run},gap,/cart,," for run in runs) + "\nelsewhere,on_element,rage,/cart,#pay,",
        toml=ARRIVAL,
        arms=" ".join(runs),
        sessions="run_id,session_id,usable\narrived,a,\nelsewhere,a,\ninvalid,a,\nunusable,a,false",
        events="""run_id,session_id,seq,page,valid
                  arrived,a,1,/cart?from=home,
                  elsewhere,a,1,/,
                  invalid,a,1,/cart,false
                  unusable,a,1,/cart,""",
    )
    assert scored.classes == {
        **dict.fromkeys(["arrived", "no_events", "on_element"], "hit"),
        **dict.fromkeys(["elsewhere", "invalid", "unusable"], "discarded"),
    }


def test_a_finding_outlives_the_arrival_rule_if_one_site_does(score):
    scored = score(
        "seeded,two_sites,gap,,,\nseeded,never_had_one,slow,/cart,,",
        toml=ARRIVAL,
        evidence="run_id,finding_id,session_id,page\nseeded,two_sites,a,/cart\nseeded,two_sites,a,/help",
        events="run_id,session_id,seq,page\nseeded,a,1,/help",
    )
    assert scored.classes == {"two_sites": "side_effect", "never_had_one": "side_effect"}


@pytest.mark.parametrize(
    ("element", "bases"),
    [
        ("#pay", {"same": "element", "none": "page", "other": None}),
        ("", dict.fromkeys(["same", "none", "other"], "page")),
    ],
)
def test_a_site_lands_unless_two_different_elements_are_named(score, element, bases):
    scored = score(
        "same,f,rage,/cart,#pay,\nnone,f,rage,/cart,,\nother,f,rage,/cart,#menu,",
        arms="same none other",
        defects=f"defect_id,page,element\npay,/cart,{element}",
    )
    assert scored.column("basis") == bases


def test_only_expected_types_count(score):
    scored = score(
        "seeded,first,rage,/cart,,\nseeded,second,gap,/cart,,\nseeded,unexpected,rag,/cart,,",
        defects="defect_id,page,expects\npay,/cart,rage; gap",
    )
    assert scored.classes == {"first": "hit", "second": "hit", "unexpected": "near_miss"}


@pytest.mark.slow
def test_without_page_signals_only_elements_count(score):
    scored = score(
        "seeded,page,rage,/cart,,5\nseeded,element,rage,/cart,#pay,2", toml="criterion.page_signals = false"
    )
    assert scored.classes == {"page": "near_miss", "element": "hit"}
    assert scored.seeded("support") == (2,)


@pytest.mark.slow
def test_support_counts_the_distinct_sessions_behind_counting_sites(score):
    scored = score(
        "seeded,f,rage,/cart,,40",
        evidence="""run_id,finding_id,session_id,element
                    seeded,f,a,#pay
                    seeded,f,a,
                    seeded,f,b,
                    seeded,f,c,#menu""",
    )
    assert scored.seeded("support", "basis") == (2, "element")


def test_support_without_evidence_is_affected_or_one(score):
    scored = score(
        "four,f,rage,/cart,,4\nempty,f,rage,/cart,,\nzero,f,rage,/cart,,0\naway,f,rage,/help,,4",
        arms="four empty zero away",
        toml="criterion.min_support = 0",
    )
    assert scored.column("support") == {"four": 4, "empty": 1, "zero": 0, "away": 0}
    assert scored.column("verdict") == {"four": "hit", "empty": "hit", "zero": "miss", "away": "miss"}
