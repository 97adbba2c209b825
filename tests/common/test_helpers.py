import ast
import gzip
import os
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

import reviewer
from reviewer.common.bounded import read_bytes, read_text
from reviewer.common.decoding import decode
from reviewer.common.formats import FormatTooNew, check_format
from reviewer.common.json_files import parse_json
from reviewer.common.matching import pair, traits_of
from reviewer.common.shape import Node
from reviewer.common.times import format_iso, parse_iso
from reviewer.common.words import fold_title, parse_flag, slug
from tests.tables.support import refusal

WORDS = [
    "café",
    "Ü",
    "ÉÈÀ",
    "It didn’t",
    "€5",
    "°°°°°°°°",
    "© ® ™",
    "日本語",
    "Привет",
    "😀",
    '<meta charset="windows-1252"> é',
    "plain",
]
FRAMES = ["run_id\n{0}", "run_id;x\n" + "{0};{0}\n" * 30, '[{{"a": "{0}"}}]', 'title = "{0}"\r\n']
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_short_files_decode_whether_their_length_is_odd_or_even(encoding):
    for text in (frame.format(word) + end for frame in FRAMES for word in WORDS for end in ("", "\n")):
        content = text.encode(encoding, "replace")
        assert decode(content) == content.decode(encoding), text


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("\x1b[0m\0é in a long line".encode(), "\x1b[0m\0é in a long line"),
        (b"", ""),
        (b"\xef\xbb\xbf", ""),
        (b"ab\x92\x81", "ab’\ufffd"),
        (b"\xef\xbb\xbfid\n\x92", "id\n’"),
    ],
)
def test_odd_bytes_still_decode(content, text):
    assert decode(content) == text


def test_no_pattern_uses_what_early_python_3_11_mismatches():
    """Debian's 3.11.2 gets possessive quantifiers and atomic groups wrong."""
    possessive = re.compile(r"[\])\w .](?<!\\[\])])(?:[*+?]|\{\d*,?\d*\})\+|\(\?>")
    assert possessive.search('[^"]*+') and possessive.search("(?:a)++") and not possessive.search(r"\*+")
    found = []
    for path in Path(reviewer.__file__).parent.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        if not possessive.search(source):
            continue
        for node in ast.walk(ast.parse(source)):
            is_text = isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)
            if is_text and possessive.search(re.sub(r"\$\{\d\}|C\+\+", "", str(node.value))):
                found.append(f"{path.name}:{node.lineno}")
    assert found == []


def test_a_bounded_read_counts_what_a_file_unpacks_to(tmp_path):
    path = tmp_path / "a.gz"
    path.write_bytes(gzip.compress(b"x" * 101))
    assert read_bytes(path, "a", 101, unpack=True) == b"x" * 101
    problem = refusal(lambda: read_bytes(path, "a", 100, "Split it.", unpack=True))
    assert problem == "a is larger than the limit of 100 bytes. Split it."
    assert refusal(read_text, tmp_path / "none", "none", 9).startswith("Can't read none:")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_bounded_read_does_not_wait_for_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert "not an ordinary file" in refusal(read_bytes, tmp_path / "pipe", "pipe", 9)


@pytest.mark.parametrize(
    ("text", "options", "problem"),
    [
        (" ", {}, "a.json is empty"),
        ('{\n"a" 1}', {}, "a.json, line 2, column 5: not valid JSON"),
        ("[[[1]]]", {"max_depth": 2}, "the limit of 2 levels"),
        ("[" * 100_000, {}, "the limit of 200 levels"),
        ("9" * 5000, {}, "a number that is too long"),
        ('{"a": 1, "a": 2}', {"exact": True}, "the key 'a' is given twice"),
        ("[NaN]", {"exact": True}, "NaN is not a JSON number"),
    ],
    ids=["empty", "syntax", "deep", "deeper", "number", "twice", "nan"],
)
def test_bad_json_names_its_cause(text, options, problem):
    assert problem in refusal(lambda: parse_json(text, "a.json", **options))


def test_a_wrong_shape_names_its_place():
    top = Node({"runs": [{"count": True}]}, "a.json", advice="Restore it.")
    run = top["runs"].first
    wanted = "a.json, at runs[0].count: expected a whole number, but found 'True'. Restore it."
    assert refusal(run["count"].optional, int) == wanted
    assert "runs[0].none: this is missing" in refusal(run["none"].required_text)


@pytest.mark.parametrize(("kind", "pairs"), [("test_failed", {}), ("dead_click", {0: 0})])
def test_one_failed_test_is_never_taken_for_another_at_the_same_element(kind, pairs):
    one, other = (
        traits_of({"type": kind, "element": "#pay", "summary": f"{name} failed", "fingerprint": name}, [])
        for name in ("pays", "refunds")
    )
    assert pair([one], [other]).later_of == pairs and pair([one], [one]).later_of == {0: 0}


def test_formats_times_and_words():
    assert check_format("a", 1, 2) == 1 and "whole number" in refusal(check_format, "a", True, 2)
    with pytest.raises(FormatTooNew, match="Upgrade reviewer"):
        check_format("a", 3, 2)
    assert parse_iso("2026-03-31T01:00+02:00") == datetime(2026, 3, 30, 23, tzinfo=UTC)
    assert parse_iso("0001-01-01T00:00+02:00") is None
    assert format_iso(parse_iso("2026-03-31")) == "2026-03-31T00:00:00.000Z"
    assert [parse_flag(word) for word in (" Yes", "0", "maybe")] == [True, False, None]
    assert [fold_title(title) for title in ("Run ID", "run_id", " # ")] == ["runid", "runid", "#"]
    assert (slug("A b_c!"), slug("A b_c!", underscores=True)) == ("a-b-c", "a-b_c")
