"""The first screen: the answer, a row for each defect, and all that a call needs."""

import re
import shutil

import pytest
from PIL import Image

from reviewer.samples import write_sample
from reviewer.tui import terminal
from tests.app.driver import calls, running
from tests.support import commit_all, reviewer, reviewer_json, rulings, write_study

pytestmark = pytest.mark.slow
SIZES = [(80, 24), (160, 45)]


@pytest.fixture
def reruns(tmp_path):
    """`sure` is named in its one run, `shaky` by its page in one run of two, and `near` by a wrong type."""
    study = write_study(
        tmp_path / "study",
        defects="""defect_id,page,element,expects,description
            sure,/a,#a,,The first button is dead
            near,/c,#c,dead,The third button is dead
            shaky,/b,#b,,The second button is dead""",
        runs="run_id,defect_id,replicate\nclean,,\none,sure,\ntwo,shaky,1\nthree,shaky,2\nfour,near,",
        sessions="run_id,session_id,persona,outcome\nclean,s,p,done\ntwo,s,p,gave_up",
        events="""run_id,session_id,seq,action,page,element,changed,screenshot
            clean,s,1,click,/b,#b,true,
            two,s,1,click,/b,#b,false,shot.png""",
        findings="""run_id,finding_id,type,page,element,summary,certainty
            one,1,dead,/a,#a,It did nothing,
            two,1,lost,/b,,They got lost,
            four,1,slow,/c,#c,It was slow,possible""",
        evidence="run_id,finding_id,session_id,seq\ntwo,1,s,1",
    )
    Image.new("RGB", (64, 40), "red").save(study / "shot.png")
    return study


@pytest.mark.parametrize("size", SIZES)
async def test_the_most_doubtful_case_is_whole_with_no_key_pressed(reruns, size):
    async with running(reruns, size=size) as app:
        assert "noticed 1.5 of 3 planted defects" in app.lines[2]
        assert "The second button is dead" in app.cursor_line
        await app.sees(
            "● element ○ page · missed ! doubt",
            "all 2 runs",
            "Said lost at /b: They got lost",
            "○ The page only, in 1 of 2 runs",
            "! An identical rerun gave another verdict.",
            "They part: the same step has an effect in only one",
            "click #b no effect",
            "click #b changed",
            "picture›",
        )


async def test_a_miss_says_how_near_the_detector_came(reruns):
    async with running(reruns) as app:
        await app.press("j")
        await app.sees("Missed. slow lands on it, but is not a type that the defect expects.")


async def test_a_key_rules_on_all_the_runs_of_a_cell_and_undo_comes_back(reruns):
    async with running(reruns) as app:
        await app.press("c")
        assert "The third button" in app.cursor_line
        assert calls(reruns, "verdicts") == {("two", "shaky"): "upheld", ("three", "shaky"): "upheld"}
        await app.sees("2 left", "✓ upheld")
        await app.press("j", "u")
        assert "The second button" in app.cursor_line
        await app.sees("3 left")
    assert len(rulings(reruns, "triage")) == 1


async def test_a_cell_whose_runs_have_different_calls_says_so(reruns):
    reviewer("rule", "verdict:two/shaky", "--as", "upheld", "-C", reruns)
    reviewer("rule", "verdict:three/shaky", "--as", "unsure", "-C", reruns)
    async with running(reruns) as app:
        await app.sees("± calls differ", "2 left")
        assert "±" in app.cursor_line
        assert "qualified" not in app.text


async def test_the_order_of_the_defects_table_can_be_turned_round(reruns):
    def order():
        return re.findall(r"The (\w+) button", app.text)[:3]

    async with running(reruns, size=(80, 30)) as app:
        await app.press("s", "j", "j", "enter")
        assert order() == ["first", "third", "second"]
        await app.press("s", "enter")
        assert order() == ["second", "third", "first"]


async def test_overturning_a_cell_takes_its_credit_and_moves_the_answer(reruns):
    async with running(reruns) as app:
        await app.press("f")
        await app.sees("Noticed: 1.5 of 3 → 1 of 3")
        app.send(*"Mere luck", "enter")
        await app.sees("noticed 1 of 3 planted", "as scored 1.5 of 3", "2 left")
    assert calls(reruns, "verdicts") == {("two", "shaky"): "overturned"}


async def test_a_call_on_its_findings_rules_the_cell_and_the_reverse(reruns):
    reviewer("rule", "finding:one/1", "--as", "confirmed", "-C", reruns)
    async with running(reruns) as app:
        await app.sees("2 left", "● element ✓")
        await app.press("c", "3")
        await app.sees("3 findings in 3 groups · 1 left")
        assert "✓ confirmed" in app.cursor_line


async def test_calls_that_contradict_each_other_are_one_dispute(reruns):
    reviewer("rule", "finding:one/1", "--as", "false_alarm", "--author", "Left", "-C", reruns)
    reviewer("rule", "verdict:one/sure", "--as", "upheld", "--author", "Right", "-C", reruns)
    async with running(reruns, size=(100, 30)) as app:
        await app.press("G")
        await app.sees(
            "≠ 1 disputed", "● element ≠", "false alarm on finding 1 in one · Left", "upheld Right"
        )


async def test_a_key_rules_on_what_the_header_names(dead_chip):
    async with running(dead_chip, size=(120, 40)) as app:
        await app.press("3", "v", "b")
        await app.filter("run=r26")
        await app.press("enter")
        await app.open("The same signal fires")
        await app.sees("server_error › fires without defect: verdict server_error in r26")
        app.send("f", *"Stray", "enter")
        await app.sees("Overturned")
        await app.press("escape", "escape", "1", "enter")
        await app.open("seeded │ clean")
        await app.sees(": finding")
        header = app.lines[2]
        await app.press("c")
    on_verdict, on_finding = (ruling["subjects"] for ruling in rulings(dead_chip, "triage")[-2:])
    assert on_verdict == ["verdict:r26/server_error"]
    run_id, finding_id = on_finding[0].removeprefix("finding:").split("/")
    assert "session" in header
    assert f"finding {finding_id} in {run_id}" in header


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("name", ["walked", "planted", "swag"])
async def test_one_key_for_each_cell_rules_on_a_whole_real_study(request, tmp_path, name, size):
    study = tmp_path / name
    if name == "swag":
        shutil.copytree(request.getfixturevalue("shared_data") / name, study, copy_function=shutil.copyfile)
    else:
        write_sample(name, study)
    score = reviewer_json("score", "-C", study)
    cells = {(row["defect_id"], name == "swag" and row["population"]) for row in score["verdicts"]}
    async with running(study, size=size) as app:
        await app.sees(f"{len(cells)} left")
        app.send(*"c" * len(cells))
        await app.sees("all ruled")
    assert len(calls(study, "verdicts")) == len(score["verdicts"])


async def test_the_picture_is_drawn_where_there_is_room_and_opens_elsewhere(reruns, opened_addresses):
    async with running(reruns, size=(160, 45)) as app:
        await app.sees("step 1 of session s", "▀▀▀▀")
        await app.press("i")
        assert opened_addresses == [(reruns / "shot.png").as_uri()]
        await app.press("j")
        assert "▀" not in app.text


async def test_a_picture_that_is_none_leaves_the_case_whole(reruns):
    (reruns / "shot.png").write_text("<script>")
    async with running(reruns, size=(160, 45)) as app:
        await app.sees("They got lost")
        assert "step 1 of session" not in app.text


def test_the_terminals_answers_never_pass_for_keys(monkeypatch):
    graphics = terminal.Graphics()
    monkeypatch.setattr(terminal, "GRAPHICS", graphics)
    decoder = terminal.InputDecoder("utf-8")
    typed = "".join(map(decoder.decode, [b"j\x1b[6;17;8t\x1b[?62;", b"4;22c", b"k\x1b[6~\x1b[6;5~"]))
    assert (typed, graphics.has_sixels, graphics.cell) == ("jk\x1b[6~\x1b[6;5~", True, (8, 17))


async def test_the_small_things(reruns):
    reviewer("freeze", "--commit", "-C", commit_all(reruns))
    async with running(reruns) as app:
        await app.press("c")
        await app.sees("1 pending", "Upheld")
        await app.press("u", "j")
        assert "pending" not in app.text
        assert not app.lines[-2].strip()
        await app.press("4")
        await app.sees("withdrawal", "withdrawn")
        assert "pending" not in app.text
        await app.press("3", "j", "j")
        row = app.cursor_line
        await app.press("b", "b")
        assert app.cursor_line == row
        await app.press("c", "a")
        app.send(*"One call", "ctrl+s")
        await app.sees("and committed")
    assert reviewer_json("verify", "-C", reruns)["ok"]
