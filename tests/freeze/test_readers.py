"""A manifest or a seal may hold anything. Reading it ends in a result or a clear error."""

import copy
import json
import random
import sys
from contextlib import suppress

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.freeze.manifest import MANIFEST, parse_manifest, read_manifest
from reviewer.freeze.problem_diffs import problem_diff
from reviewer.freeze.seal_files import parse_seal
from reviewer.freeze.state import fingerprint, is_unamended
from reviewer.freeze.verifying import verify
from reviewer.workspace import Workspace
from tests.freeze.support import manifest_of, rewrite_manifest
from tests.support import reviewer

ODD_TEXTS = ["", ".", "freeze", "\0", "\ud800", "a" * 300, "0" * 64, "0" * 40]
ODD_VALUES = [None, True, -1, 2**70, 0.5, [], {}, [{}], [[]], *ODD_TEXTS]


def refusal(folder):
    said = reviewer("verify", "-C", folder, status=2).stderr
    assert MANIFEST in said
    return said


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "line 1, column 1"),
        (b'{"format": 1,\n "items": [}', "line 2, column 12"),
        (b"[]", "one JSON object"),
        (b'{"format": 1, "a": \xff}', "not valid JSON"),
        (b'{"format": 2}', "Upgrade reviewer"),
        (b'{"format": 1, "format": 1}', "'format' is given twice"),
        (b'{"format": 1, "a": NaN}', "NaN"),
        (b'{"format": 1}', "missing required field `freeze_commit`"),
        pytest.param(b'{"a":' * 40 + b"1" + b"}" * 40, "the limit of 32 levels", id="deep"),
        pytest.param(b"[" * 10**6, "the limit of 32 levels", id="very deep"),
    ],
)
def test_a_broken_manifest_is_named_with_its_place(frozen, content, said):
    (frozen / MANIFEST).write_bytes(content)
    assert said in refusal(frozen)


def test_a_wrong_value_is_named(amended):
    rewrite_manifest(amended, lambda manifest: manifest["amendments"][0]["changes"][0].update(to=17))
    assert "amendments[0].changes[0].to: Expected `str | null`, got `int`" in refusal(amended)


def test_a_manifest_past_the_size_limit_is_not_read(frozen):
    with (frozen / MANIFEST).open("ab") as file:
        file.truncate(2**30)
    assert "the limit of 32 MiB" in refusal(frozen)


@pytest.mark.parametrize(
    "path", ["../secret", "a/../../secret", "/secret", "C:secret", "..\\secret", ".git/config"]
)
def test_no_path_leads_outside_the_repository(amended, path):
    original = manifest_of(amended)
    for entry, key in [
        (lambda m: m["items"][0], "path"),
        (lambda m: m["freeze_commit"], "study"),
        (lambda m: m["amendments"][0], "file"),
        (lambda m: m["amendments"][0]["changes"][0], "path"),
        (lambda m: m["amendments"][0]["rulings"][0], "file"),
    ]:
        document = copy.deepcopy(original)
        entry(document)[key] = path
        (amended / MANIFEST).write_text(json.dumps(document))
        assert f"'{path}' must be" in refusal(amended)


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
@pytest.mark.parametrize("name", ["defects.csv", "freeze/amendments", "freeze/baselines", "freeze"])
def test_no_link_leads_outside_either(amended, name):
    outside = (amended / name).rename(amended.parent / "outside")
    (amended / name).symlink_to(outside)
    assert "leads outside" in reviewer("verify", "-C", amended, status=2).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_an_amendment_never_quotes_gits_own_files(frozen):
    (frozen / "notes").symlink_to(".git")
    rewrite_manifest(frozen, lambda m: m["items"].append({"path": "notes/config", "sha256": "0" * 64}))
    assert "git's own files" in reviewer("amend", "-C", frozen, "--dry-run", status=2).stderr


def mutated(document, chance):
    document = copy.deepcopy(document)
    slots, waiting = [], [document]
    for parent in waiting:
        for key in parent if isinstance(parent, dict) else range(len(parent)):
            slots.append((parent, key))
            if isinstance(parent[key], dict | list):
                waiting.append(parent[key])
    parent, key = chance.choice(slots)
    if chance.random() < 0.2:
        del parent[key]
    else:
        parent[key] = chance.choice(ODD_VALUES)
    content = bytearray(json.dumps(document).encode())
    if chance.random() < 0.2:
        start = chance.randrange(len(content))
        content[start : start + chance.randrange(20)] = chance.randbytes(chance.randrange(4))
    return bytes(content)


@pytest.mark.slow
def test_fuzzed_manifests_and_seals(amended):
    chance = random.Random(1)
    manifest, seal = (
        manifest_of(amended),
        json.loads(next(amended.glob("freeze/baselines/001-*")).read_bytes()),
    )
    accepted = []
    for _ in range(1500):
        with suppress(ReviewerError):
            parse_seal("seal.json", mutated(seal, chance))
        with suppress(ReviewerError):
            parse_manifest(content := mutated(manifest, chance), 0)
            accepted.append(content)
    assert 100 < len(accepted) < 1000

    workspace = Workspace(amended)
    for content in accepted[:40]:
        (amended / MANIFEST).write_bytes(content)
        fingerprint(amended)
        with suppress(ReviewerError):
            is_unamended(amended)
            result = verify(amended, workspace)
            assert (
                not result.ok
                or read_manifest(amended).entries == parse_manifest(json.dumps(manifest).encode()).entries
            )
            assert all(problem_diff(amended, problem) for problem in result.problems[:1])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_saved_by_another_editor_reads_the_same(amended, encoding):
    before = read_manifest(amended)
    (amended / MANIFEST).write_text(json.dumps(manifest_of(amended), sort_keys=True), encoding=encoding)
    assert read_manifest(amended).hashes == before.hashes
