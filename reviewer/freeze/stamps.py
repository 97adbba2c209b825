"""RFC 3161 timestamps of the chain's head: asking for one, and checking them offline.

A stamp's message is a link of the chain as canonical JSON, so its imprint is that link's hash.
"""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path, write_atomically
from reviewer.common.git import Repository
from reviewer.freeze.chain import require_whole_chain
from reviewer.freeze.documents import read_limited
from reviewer.freeze.hashes import WorkingFiles, content_hash
from reviewer.freeze.manifest import Manifest, canonical, require_manifest
from reviewer.freeze.problems import Verification

STAMPS = "freeze/stamps"
_GIT_DATED = (
    "git-dated only: an author controls git's dates. `reviewer stamp --tsa URL` adds an outside witness."
)


@dataclass(frozen=True)
class Stamp:
    path: str
    covers: str
    time: datetime
    authority: str
    is_trusted: bool


def stamp(folder: Path, url: str) -> Stamp:
    """Have an authority timestamp the chain's head. Only its hash leaves this machine."""
    from reviewer.freeze import rfc3161

    repository = Repository.require(folder, "Stamping")
    manifest = require_manifest(folder, "stamp")
    require_whole_chain(WorkingFiles(folder), manifest, repository)
    reply = rfc3161.request(url, canonical(manifest.links[-1]))
    token = rfc3161.Token(reply)
    is_trusted = token.is_trusted(rfc3161.roots(None))
    number = len(manifest.amendments)
    path = f"{STAMPS}/{number:02}-{token.time:%Y-%m-%d}-{content_hash(reply)[:8]}.tsr"
    write_atomically(safe_path(folder, path), reply)
    return Stamp(path, _link_name(number), token.time, token.authority, is_trusted)


def check_stamps(result: Verification, folder: Path, manifest: Manifest, ca: Path | None) -> None:
    paths = sorted(f"{STAMPS}/{path.name}" for path in safe_path(folder, STAMPS).glob("[!.]*.tsr"))
    witnessed = _check_each(result, folder, manifest, ca, paths) if paths or ca else -1
    if witnessed < 0:
        result.notes.append(f"The record is {_GIT_DATED}")
    elif witnessed < len(manifest.amendments):
        result.notes.append(f"What came after {_link_name(witnessed)} is {_GIT_DATED}")


def _check_each(
    result: Verification, folder: Path, manifest: Manifest, ca: Path | None, paths: list[str]
) -> int:
    """The number of the last link that a trusted authority has witnessed, or -1."""
    from reviewer.freeze import rfc3161

    if ca and ca.resolve().is_relative_to(folder):
        result.notes.append(f"{ca.name} is not trusted: it is in the study, whose author could have made it.")
        ca = None
    roots, witnessed = rfc3161.roots(ca), -1
    for path in paths:
        try:
            token = rfc3161.Token(read_limited(safe_path(folder, path), path, rfc3161.MAX_REPLY_MIB))
            if token.imprint not in manifest.known_hashes:
                raise ReviewerError("It attests neither this freeze nor any of its amendments.")
            is_trusted = token.is_trusted(roots)
        except ReviewerError as error:
            result.fail("stamp_invalid", path, str(error))
            continue
        covers = "an amendment as it was before it was rejoined"
        if token.imprint in manifest.hashes:
            number = manifest.hashes.index(token.imprint)
            covers = _link_name(number)
            witnessed = max(witnessed, number) if is_trusted else witnessed
        if is_trusted:
            result.notes.append(f"{token.authority} attests that {covers} existed by {utc_time(token.time)}.")
        else:
            result.notes.append(
                f"{path} is from an unknown authority ({token.authority}), so its time proves nothing yet. "
                "To trust it, get its root certificate from the authority, and give that with --ca."
            )
    return witnessed


def _link_name(number: int) -> str:
    return f"amendment {number}" if number else "the freeze"


def utc_time(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S} UTC"
