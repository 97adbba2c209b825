"""The ruling file: what is written, and what is read from people, other releases and accidents."""

import random
import shutil
import sys

import pytest
import yaml

from reviewer.common import front_matter
from reviewer.common.errors import ReviewerError
from reviewer.common.formats import FormatTooNew
from reviewer.freeze.freezing import freeze
from reviewer.publish.export_calls import call_blocks
from reviewer.rulings import files
from reviewer.rulings.anchors import Anchors
from reviewer.rulings.listing import about, notes, ruling_json
from reviewer.rulings.ruling_file import parse_ruling
from reviewer.rulings.status import Standing
from tests.record.support import AWKWARD, HIT, Desk, subjects_of, write_ruling
from tests.support import commit_all, reviewer, reviewer_json

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege there")
BY_HAND = "---\nid: 007\nkind: decision\nquestion: Café or no?\nanswer: no\n---\n\nThe “café”.\n"


def test_any_yaml_reader_reads_what_is_written(worked):
    ruling = Desk(worked).writer.deviation(AWKWARD, "007", AWKWARD, "data", subjects=subjects_of(HIT))
    _, front, body = (worked / ruling.path).read_text(encoding="utf-8").split("---\n", 2)
    assert yaml.safe_load(front) == ruling.fields
    assert (ruling.fields["planned"], ruling.fields["did"], body.strip()) == (AWKWARD, "007", AWKWARD)
    assert f'id: "{ruling.id}"' in front
    assert ruling.path == f"rulings/{ruling.date}-007-{ruling.id}.md"


@pytest.mark.parametrize(
    "text", ["", "null", "no", "1e3", " a ", "\0\x1b\x85\u2028\ufeff\r", "---", "k" * 2000]
)
def test_text_comes_back_as_it_was(text):
    fields = {"kind": text, text + "_": [text, {"n": 1, "x": 0.5, "none": None, "flag": False}]}
    assert front_matter.parse(front_matter.render(fields, "Body")) == (fields, "Body")


@pytest.mark.parametrize(
    "content",
    [
        BY_HAND.encode(),
        BY_HAND.replace("\n", "\r\n").encode("utf-8-sig"),
        BY_HAND.replace("\n", "\r").encode(),
        BY_HAND.encode("cp1252"),
        BY_HAND.encode("utf-16"),
        f"\n\n{BY_HAND}".replace("---\n", "--- \n").encode(),
    ],
    ids=["plain", "windows", "old mac", "ansi", "utf-16", "loose"],
)
def test_a_hand_written_file_however_it_was_saved(content):
    ruling = parse_ruling("rulings/2026-01-05-cafe.md", content)
    assert (ruling.id, ruling.date, ruling.headline) == ("007", "2026-01-05", "Café or no?")
    assert (ruling.fields["answer"], ruling.why) == ("no", "The “café”.")


@pytest.mark.parametrize(
    "id", ["591e985", "0x1f", "12345678901234567890", "1_000", "0.50", "2026-01-01", "12:30"]
)
def test_an_unquoted_id_stays_as_typed(id):
    ruling = parse_ruling("rulings/a.md", f"---\nid: {id}\nsupersedes: {id}\n---\n".encode())
    assert (ruling.id, ruling.supersedes) == (id, [id])


def test_a_file_without_front_matter_is_a_decision_dated_by_its_name(worked):
    write_ruling(worked, "2026-01-05-keep-page-hits.md", "We keep them.\n")
    write_ruling(worked, "README.md", "What this folder is for.\n")
    desk = Desk(worked)
    (decision,) = desk.record.rulings
    assert (decision.kind, decision.date, decision.headline) == ("decision", "2026-01-05", "keep page hits")
    assert about(decision, desk.record.standing) == "outcome: not yet recorded"
    desk.writer.outcome(decision.id, "It held.")
    assert about(decision, desk.record.standing) == "outcome: It held."


def test_a_hand_written_call_counts_and_can_supersede(worked):
    earlier = Desk(worked).rule(HIT, "upheld")
    write_ruling(
        worked, "triage/a.md", f"---\ncall: Overturned\nsubjects: {HIT}\nsupersedes: {earlier.id}\n---\nNo."
    )
    desk = Desk(worked)
    assert (desk.call(HIT), desk.as_ruled(HIT), desk.status(earlier)) == ("overturned", "miss", "superseded")


def test_unknown_kinds_and_keys_are_kept_and_shown(worked):
    write_ruling(worked, "a.md", "---\nkind: erratum\nticket: {board: 7, tags: [a]}\n---\nTable 2 is wrong.")
    (listed,) = reviewer_json("rulings", "-C", worked)["rulings"]
    assert (listed["kind"], listed["ticket"]) == ("erratum", {"board": 7, "tags": ["a"]})
    assert (listed["why"], listed["status"]) == ("Table 2 is wrong.", "current")
    assert notes(Desk(worked).record.rulings[0]) == ['ticket: {"board": 7, "tags": ["a"]}']


UNREADABLE = {
    "a format is a whole number": "---\nformat: one\n---\n",
    "no closing": "---\nid: a\n",
    "not valid YAML at line 3": "---\nid: a\nb: c: d\n---\n",
    "not a list of": "---\n- a\n---\n",
    "'id' twice": "---\nid: a\nid: b\n---\n",
    "alias or tag": "---\na: &x [1]\nb: [*x, *x]\n---\n",
    "write the value out": "---\na: !!python/name:os.getcwd x\n---\n",
    "nested more than 32": "---\na: " + "[" * 40 + "]" * 40 + "\n---\n",
    "nest": "---\na: " + "[" * 100_000 + "\n---\n",
    "not an ISO 8601 date": "---\ndate: 5 January\n---\n",
    "is not a call on": f"---\nkind: triage\ncall: confirmed\nsubjects: [{HIT!r}]\n---\n",
    "it is empty": "",
}


def test_an_unreadable_file_is_named_and_hides_no_other(worked):
    Desk(worked).rule(HIT, "upheld")
    for number, content in enumerate(UNREADABLE.values()):
        write_ruling(worked, f"{number:02}.md", content)
    desk = Desk(worked)
    for number, (reason, report) in enumerate(zip(UNREADABLE, desk.record.unreadable, strict=True)):
        assert report.startswith(f"rulings/{number:02}.md can't be read") and reason in report
    assert desk.call(HIT) == "upheld"


@pytest.mark.parametrize(
    "command",
    ["score --json", "stats", "export", "report", "rulings", "verify", f"rule {HIT} --as unsure"],
)
def test_a_ruling_of_a_newer_format_is_refused_and_nothing_is_written(worked, command):
    if command == "verify":
        freeze(Desk(commit_all(worked)).workspace)
    path = write_ruling(worked, "a.md", f"---\nformat: 2\ncall: overturned\nsubjects: {HIT}\n---\n")
    done = reviewer(*command.split(), "-C", worked, status=2)
    assert "rulings/a.md can't be read: it has format 2" in done.stderr and "Upgrade reviewer" in done.stderr
    assert done.stdout == ""
    assert list(worked.glob("rulings/**/*.md")) == [path] and not (worked / "report").exists()


def test_an_open_record_refuses_a_newer_ruling_for_as_long_as_it_is_there(worked):
    desk = Desk(worked)
    newer = write_ruling(worked, "triage/newer.md", "---\nformat: 2\n---\n")
    for attempt in (desk.record.refresh, desk.record.refresh, lambda: desk.rule(HIT, "upheld")):
        with pytest.raises(FormatTooNew):
            attempt()
    newer.unlink()
    desk.rule(HIT, "upheld")


def test_limits_on_size_and_on_values(worked, monkeypatch):
    monkeypatch.setattr(files, "MAX_RULING_BYTES", 2**20)
    monkeypatch.setattr(front_matter, "MAX_VALUES", 1000)
    write_ruling(worked, "large.md", "x" * (2**20 + 1))
    write_ruling(worked, "many.md", "---\na: [" + "1," * 1000 + "]\n---\n")
    desk = Desk(worked)
    assert "larger than the limit of 1 MiB" in desk.record.unreadable[0]
    assert "more than 1,000 values" in desk.record.unreadable[1]
    with pytest.raises(ReviewerError, match="too much for one ruling"):
        desk.rule(HIT, "upheld", "x" * 2**20)


def test_a_copy_of_a_file_counts_once_and_a_clash_of_ids_is_reported(worked):
    ruling = Desk(worked).rule(HIT, "upheld")
    content = (worked / ruling.path).read_text()
    write_ruling(worked, "triage/copy.md", content)
    assert (len(Desk(worked).record.rulings), Desk(worked).record.unreadable) == (1, [])
    write_ruling(worked, "triage/copy.md", content.replace("upheld", "unsure"))
    assert "copy.md has the same id" in Desk(worked).record.unreadable[0]


@pytest.mark.parametrize("path", ["../outside", "/etc/hosts", "C:\\x", "a/../../b"])
def test_an_item_cannot_be_outside_the_study(worked, path):
    with pytest.raises(ReviewerError, match=r"outside|must be relative"):
        Desk(worked).writer.deviation("a", "b", "c", "data", subjects=subjects_of(f"item:{path}"))


@needs_links
@pytest.mark.parametrize("name", ["rulings", "rulings/triage"])
def test_a_linked_folder_is_neither_read_nor_written(worked, tmp_path, name):
    outside = write_ruling(tmp_path / "outside", "2026-01-01-private.md", "Private.").parent
    (worked / name).parent.mkdir(exist_ok=True)
    (worked / name).symlink_to(outside)
    desk = Desk(worked)
    assert desk.record.rulings == []
    assert desk.record.unreadable[0].startswith(f"{name} can't be read: it is a link")
    with pytest.raises(ReviewerError, match="is a link"):
        desk.rule(HIT, "upheld")
    assert len(list(outside.iterdir())) == 1


@needs_links
def test_a_linked_file_is_not_read(worked, tmp_path):
    (tmp_path / "private.txt").write_text("Private.")
    (worked / "rulings").mkdir()
    (worked / "rulings" / "a.md").symlink_to(tmp_path / "private.txt")
    record = Desk(worked).record
    assert (record.rulings, len(record.unreadable)) == ([], 1)


def test_an_edit_or_a_deletion_is_seen_through_the_index(worked):
    path = worked / Desk(worked).rule(HIT, "upheld").path
    path.write_text(path.read_text().replace("call: upheld", "call: unsure"))
    assert Desk(worked).call(HIT) == "unsure"
    shutil.rmtree(worked / "rulings")
    assert Desk(worked).call(HIT) is None


PIECES = [
    *(
        b"",
        b"\n",
        b"\r",
        b"\0",
        b"\xff",
        b"\xff\xfe",
        b"---\n",
        b": ",
        b"- ",
        b"? ",
        b'"',
        b"'",
        b"[",
        b"]",
        b"{",
        b"}",
    ),
    *(
        b"&a ",
        b"*a",
        b"!!set ",
        b"|\n",
        b"%",
        b"/",
        b"\\ud800",
        b"\\0",
        b"null",
        b"true",
        b"9" * 5000,
        b"...\n",
    ),
]
VALUES = [b"", b"[]", b"{}", b"[[1]]", b"{a: [b]}", b"7", b"true", b'""', b'"\\0"', b"0001-01-01T00:00+05:00"]


def mutated(content, chance):
    for _ in range(chance.randint(1, 3)):
        if chance.random() < 0.5:
            at = chance.randrange(len(content))
            content = content[:at] + chance.choice(PIECES) + content[at + chance.choice((0, 1, 9)) :]
        else:
            lines = content.split(b"\n")
            at = chance.randrange(len(lines))
            lines[at] = lines[at].partition(b": ")[0] + b": " + chance.choice(VALUES)
            content = b"\n".join(lines)
    return content


@pytest.mark.slow
def test_a_mangled_file_ends_in_a_ruling_that_can_be_used_or_in_a_clear_error(worked):
    desk = Desk(worked)
    desk.rule(f"{HIT} finding:002/f1", "unsure")
    desk.rule("finding:002/f1", "confirmed")
    desk.writer.withdraw(desk.rule(HIT, "overturned").id)
    desk.writer.outcome(desk.writer.decision("Keep?", "Yes").id, "Kept")
    originals = [(worked / ruling.path).read_bytes() for ruling in desk.record.rulings]
    chance, read, refused = random.Random(1), [], 0
    for number in range(3000):
        try:
            ruling = parse_ruling("rulings/a.md", mutated(chance.choice(originals), chance))
            read.append(ruling._replace(id=str(number), front_matter=ruling.fields | {"id": str(number)}))
        except ReviewerError as error:
            refused += bool(str(error))
    standing = Standing(read, Anchors(desk.workspace.store))
    assert len([ruling_json(ruling, standing) for ruling in read]) + refused == 3000
    assert "002" in "".join(call_blocks(read, standing))
    assert min(len(read), refused) > 300
