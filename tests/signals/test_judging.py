import pytest

from reviewer.sessions.controls import Way
from reviewer.sessions.event import Event, Target
from reviewer.sessions.judging import RULES, Click, judge
from reviewer.study.schema import TABLES

EVERY_WAY = ~Way.NONE


def on(tag="button", label="Pay", **attributes):
    return Target(
        tag, {name.strip("_").replace("_", "-"): value for name, value in attributes.items()}, label
    )


def link(href, label="Orders", **attributes):
    return on("a", label, href=href, **attributes)


# For each rule: a click that it decides, and a twin that is certainly dead.
EXAMPLES = {
    "something was seen to happen": (Click(on(), answered=True), Click(on())),
    "a field only takes the focus": (Click(on("input")), Click(on("input", type="checkbox"))),
    "it is already chosen": (
        Click(on(aria_selected="true")),
        Click(on(class_="active", aria_pressed="true")),
    ),
    "its last result still shows": (Click(on(), result_shows=True), Click(on())),
    "it leads to the page that is showing": (
        Click(link("/shop/#prices"), "http://site/shop"),
        Click(link("#/cart"), "http://site/#/shop"),
    ),
    "it leads to the top of the page": (
        Click(link("#", "Back to top"), jumped_to_top=True),
        Click(link("#", "Support"), jumped_to_top=True),
    ),
    "the browser works it": (Click(link("mailto:kim@site")), Click(link("javascript:void(0)"))),
    "the browser opens it elsewhere": (
        Click(link("/help", target="_blank"), blind_to=Way.WINDOW),
        Click(link("/help", target="_blank")),
    ),
    "the browser points out a wrong field": (Click(on(), form_refused=True), Click(on())),
    "it is plain text": (Click(on("p")), Click(on("p"), known_control=True)),
    "nothing says that it is a control": (Click(on("div")), Click(on("div", class_="btn"))),
    "it is disabled": (Click(on(aria_disabled="true")), Click(on(aria_disabled="false"))),
    "the page was not watched for long enough": (Click(on(), watched=False), Click(on())),
    "its form already shows an error": (Click(on(), form_shows_error=True), Click(on())),
    "its form has nothing to send": (Click(on(), form_empty=True), Click(on())),
    "it was only tried in passing": (Click(on(), in_passing=True), Click(on(), meant=False)),
    "it has worked before": (Click(on(), worked_before=True), Click(on())),
    "it may need something to be selected": (Click(on(), lacks_selection=True), Click(on())),
    "what it names is already showing": (
        Click(link("#"), names_heading=True),
        Click(link("/orders"), "http://site/", names_heading=True),
    ),
    "it may have had nothing to do": (Click(on(label="Undo"), meant=False), Click(on(label="Undo"))),
    "the browser may have refused its form": (
        Click(on(), blind_to=Way.VALIDATION, may_use=Way.VALIDATION),
        Click(on(), may_use=Way.VALIDATION),
    ),
    "it may have redrawn a canvas": (
        Click(on(), blind_to=Way.CANVAS),
        Click(link("/a"), blind_to=Way.CANVAS),
    ),
    "it may have changed only a style or one character": (
        Click(on(label="+"), blind_to=Way.DETAIL),
        Click(on(label="Go"), blind_to=Way.DETAIL),
    ),
    "it may have copied, printed, played or picked something": (
        Click(on(id="copyButton"), blind_to=Way.DEVICE),
        Click(on(label="Display", class_="focus:ring print:hidden"), blind_to=Way.DEVICE),
    ),
    "it may have opened a tab, a download or a dialog": (
        Click(on(), blind_to=Way.WINDOW),
        Click(on(role="tab"), blind_to=Way.WINDOW),
    ),
    "its answer may still have been on its way": (
        Click(on("summary"), blind_to=EVERY_WAY),
        Click(on("summary"), blind_to=~Way.SERVER),
    ),
}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.reason)
def test_each_rule_decides_its_example_and_not_the_dead_twin(rule):
    example, twin = EXAMPLES[rule.reason]
    expected = {"answered": (True, None), "unknown": (None, None), "possibly dead": (None, rule.reason)}
    assert next(other for other in RULES if other.applies(example)) is rule
    assert judge(example) == expected[rule.verdict]
    assert judge(twin) == (False, None)


@pytest.mark.parametrize(
    ("target", "way", "changed"),
    [
        (link("/receipt", "Print"), Way.DEVICE, None),
        (link("/photos", "Photos"), Way.DEVICE, False),
        (on(label="Sound", aria_pressed="false"), Way.DEVICE, None),
        (on("input", "Share my data", type="checkbox"), EVERY_WAY & ~Way.SERVER, False),
        (on("div", "Week", role="tab"), Way.CANVAS, None),
    ],
)
def test_a_script_may_take_over_a_link_or_a_toggle(target, way, changed):
    assert judge(Click(target, blind_to=way)).changed is changed


def test_a_link_to_a_part_that_is_not_there_is_dead():
    assert judge(Click(link("#prices"), "http://site/", anchor_missing=True)).changed is False


def test_an_event_has_the_columns_of_the_events_table():
    columns = {column.name for column in TABLES["events"].columns} - {"run_id", "session_id"}
    assert Event("click").cells().keys() == columns


@pytest.mark.parametrize("attributes", [{"aria_current": "false"}, {"target": "_self"}])
def test_an_attribute_that_only_spells_out_the_default_excuses_no_link(attributes):
    assert judge(Click(link("/orders", **attributes), blind_to=Way.WINDOW)).changed is None


@pytest.mark.parametrize("label", ["Show", "Next page"])
def test_a_button_that_may_have_nothing_to_show_is_only_possibly_dead_if_merely_tried(label):
    assert judge(Click(on(label=label), meant=False)) == (None, "it may have had nothing to do")
    assert judge(Click(on(label=label))) == (False, None)
