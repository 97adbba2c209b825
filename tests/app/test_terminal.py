"""Terminals that are closed, that speak Latin-1, or that report the mouse in the old way."""

import codecs
import signal
import sys
from functools import partial

import pytest
from rich.cells import cell_len

from reviewer.tui import symbols
from reviewer.tui.terminal import InputDecoder, stand_in
from tests.app.driver import running
from tests.support import reviewer

needs_a_terminal = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


def old_report(button, column, line):
    return b"\x1b[M" + bytes([32 + button, 32 + column, 32 + line])


@pytest.mark.parametrize("column", [1, 95, 96, 163, 223])
def test_an_old_mouse_report_is_a_click_however_it_is_split(column):
    sent = "é".encode() + old_report(0, column, 100) + old_report(3, column, 100) + b"q"
    for cut in range(len(sent)):
        if sent[:cut].endswith((b"\x1b", b"\x1b[")):
            continue  # So far this could be the escape key, which can't wait.
        decoder = InputDecoder("utf-8")
        text = decoder.decode(sent[:cut]) + decoder.decode(sent[cut:])
        assert text == f"é\x1b[<0;{column};100M\x1b[<0;{column};100mq"


def test_input_is_read_in_the_terminals_encoding_and_stray_bytes_break_nothing():
    assert InputDecoder("latin-1").decode(b"caf\xe9") == "café"
    assert InputDecoder("utf-8").decode(b"\x1b[M \x00!\xffq") == "\ufffdq"


def test_each_sign_has_a_stand_in_of_its_width():
    codecs.register_error("test", partial(stand_in, "latin-1"))
    marks = [*symbols.VERDICTS.values(), *symbols.CLASSES.values(), *symbols.CALLS.values()]
    for text in [text for text, _ in marks] + ["╭─╮│╰╯▌…"]:
        plain = text.encode("ascii", "test").decode()
        assert (len(plain), plain.count("?")) == (cell_len(text), text.count("?"))
    assert "é日本·".encode("ascii", "test") == b"\xe9????."


@pytest.mark.slow
@needs_a_terminal
async def test_a_form_survives_an_old_mouse_and_a_closed_terminal(three):
    from benchmarks.terminal import Terminal

    with Terminal([sys.executable, "-m", "reviewer", three]) as terminal:
        terminal.seconds_until_text("1 left")
        terminal.send_bytes(old_report(0, 110, 30) + old_report(3, 110, 30))
        terminal.send("dHalf a thought")
        terminal.seconds_until_text("Half a thought")
        terminal.pause(0.2)
        terminal.signal(signal.SIGHUP)
    async with running(three) as app:
        await app.press("d")
        assert "Half a thought" in app.text


@pytest.mark.slow
@needs_a_terminal
def test_a_latin_1_terminal_gets_plain_borders(three, monkeypatch):
    from benchmarks.terminal import Terminal

    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    with Terminal([sys.executable, "-m", "reviewer", three]) as terminal:
        terminal.seconds_until_text("-chip . run seeded---")
        assert "\\u" not in "".join(terminal.screen)


@pytest.mark.slow
@needs_a_terminal
def test_on_a_full_disk_quitting_prints_what_was_typed(three):
    from benchmarks.terminal import Terminal

    reviewer("score", "-C", three)
    # No file may grow, as on a full disk. The shell outlives the app, so that its last words can be read.
    script = 'ulimit -f 0; "$0" -m reviewer "$1"; echo "status $?"; read line'
    with Terminal(["sh", "-c", script, sys.executable, three]) as terminal:
        terminal.seconds_until_text("1 left")
        terminal.send("dWorth keeping")
        terminal.seconds_until_text("Worth keeping")
        terminal.send("\x11")
        terminal.seconds_until_text("status 0")
        assert any("planned: Worth keeping" in line for line in terminal.screen)
