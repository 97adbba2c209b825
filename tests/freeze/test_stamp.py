import random
import shutil

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.freeze.manifest import read_manifest
from reviewer.freeze.rfc3161 import Token, roots
from reviewer.freeze.verifying import verify
from tests.freeze.authority import Authority
from tests.freeze.support import amend, clone, codes, decide, edit, notes, problems
from tests.support import commit_all, copy_study, git, reviewer, reviewer_json

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="the test authority needs OpenSSL")


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    running = Authority(tmp_path_factory.mktemp("authority"))
    yield running
    running.close()


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def stamp(folder, url):
    reviewer("stamp", "-C", folder, "--tsa", url, "--commit")
    return max(folder.glob("freeze/stamps/*"))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["/", "/bare"])
def test_a_stamp_counts_only_with_a_trusted_root(amended, authority, kind):
    path = stamp(amended, authority.url + kind)
    trusted = "\n".join(reviewer_json("verify", "-C", amended, "--ca", authority.root)["notes"])
    assert "CN=test-authority attests that amendment 2 existed by" in trusted
    assert "git-dated only" not in trusted
    for ca in (None, authority.stranger, shutil.copy(authority.root, amended / "freeze" / "root.pem")):
        assert "unknown authority" in (said := notes(amended, ca=ca))
        assert "git-dated only" in said
    head = read_manifest(amended).hashes[-1]
    assert b"OK" in authority.openssl(f"ts -verify -digest {head} -CAfile root.pem -in", path)


def test_a_later_amendment_is_git_dated_again(frozen, authority, tmp_path):
    stamp(frozen, authority.url)
    decide(frozen)
    amend(frozen, "Later", "--commit")
    windows = clone(frozen, tmp_path / "windows", "--config", "core.autocrlf=true")
    assert "after the freeze is git-dated only" in notes(windows, ca=authority.root)


def test_a_stamp_from_another_manifest(frozen, authority, tmp_path):
    other = commit_all(copy_study("worked-example", tmp_path / "other"), "Another study")
    reviewer("freeze", "-C", other)
    own = stamp(frozen, authority.url)
    shutil.copy(stamp(other, authority.url), own)
    assert problems(frozen) == [("stamp_invalid", f"freeze/stamps/{own.name}")]


def test_a_backdated_stamp(frozen, authority):
    path = stamp(frozen, authority.url + "/bare")
    time = Token(path.read_bytes()).time
    path.write_bytes(path.read_bytes().replace(f"{time:%Y%m%d%H%M%S}Z".encode(), b"20200102030405Z"))
    assert [problem.code for problem in verify(frozen, ca=authority.root).problems] == ["stamp_invalid"]
    assert codes(frozen) == {"stamp_invalid"}


@pytest.mark.slow
def test_a_stamp_outlives_a_rejoin(frozen, authority, tmp_path):
    other = clone(frozen, tmp_path / "other")
    for folder in (frozen, other):
        decide(folder)
        amend(folder, folder.name, "--commit")
    stamp(other, authority.url)
    with pytest.raises(AssertionError, match="CONFLICT"):
        git(other, "pull", "--no-rebase")
    reviewer("amend", "-C", other, "--rejoin", "--commit")
    assert "before it was rejoined" in notes(other, ca=authority.root)


def test_a_bad_answer_writes_nothing(frozen, authority):
    stamp(frozen, authority.url)
    answers = {"/replay": "another request", "/refusing": "grants no", "/page": "not an RFC 3161"}
    for path, said in (answers | {"/down": "503", "/moved": "302"}).items():
        assert said in reviewer("stamp", "-C", frozen, "--tsa", authority.url + path, status=2).stderr
    assert "http://" in reviewer("stamp", "-C", frozen, "--tsa", authority.root.as_uri(), status=2).stderr
    assert "--tsa" in reviewer("stamp", "-C", frozen, status=2).stderr
    assert git(frozen, "status", "--porcelain") == ""


def test_a_ca_file_without_a_certificate(frozen, tmp_path):
    (tmp_path / "ca.pem").write_text("Not a certificate")
    assert "no certificate" in reviewer("verify", "-C", frozen, "--ca", tmp_path / "ca.pem", status=2).stderr


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_no_damage_to_a_stamp_changes_what_it_is_trusted_for(frozen, authority):
    reply, chance, trusted = (
        stamp(frozen, authority.url).read_bytes(),
        random.Random(1),
        roots(authority.root),
    )
    original, refused = Token(reply), 0
    for _ in range(500):
        damaged = bytearray(reply)
        damaged[chance.randrange(len(reply))] ^= 1 << chance.randrange(8)
        try:
            token = Token(bytes(damaged))
            if token.is_trusted(trusted):
                assert (token.imprint, token.time) == (original.imprint, original.time)
        except ReviewerError:
            refused += 1
    assert refused > 100


@pytest.mark.slow
def test_a_stamp_covers_seals_that_no_amendment_holds(frozen, authority):
    stamp(frozen, authority.url)
    reviewer("seal", "-C", frozen)
    assert "No timestamp covers 2 seals" in notes(frozen, ca=authority.root)
    reviewer("stamp", "-C", frozen, "--tsa", authority.url)
    said = notes(frozen, ca=authority.root)
    assert "attests that the freeze and 2 seals existed" in said and "git-dated" not in said
    (statement,) = frozen.glob("freeze/stamps/*.json")
    assert b"OK" in authority.openssl(
        "ts -verify -CAfile root.pem -data", statement, "-in", statement.with_suffix(".tsr")
    )

    sealed = next(frozen.glob("freeze/baselines/001-*"))
    sealed.unlink()
    assert problems(frozen) == [("baseline_changed", f"freeze/baselines/{sealed.name}")]
    edit(statement, sealed.name, "other.json")
    assert codes(frozen) == {"stamp_invalid"}


def test_a_stamp_signed_with_rsa_pss_is_unsupported_and_not_altered(frozen, authority):
    said = reviewer("stamp", "-C", frozen, "--tsa", authority.url + "/pss", status=2).stderr
    assert "unsupported" in said and "altered" not in said
    (frozen / "freeze/stamps").mkdir()
    (frozen / "freeze/stamps/00.tsr").write_bytes(authority.answer("/replay", b""))
    said = notes(frozen, ca=authority.root)
    assert "RSA-PSS, which is unsupported" in said and "git-dated only" in said
