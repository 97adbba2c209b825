"""RFC 3161 timestamps of the record: asking for one, and checking them offline.

A stamp's message is the chain's last link as canonical JSON, so its imprint is that link's hash.
If there are seals that no amendment holds yet, the message is instead a statement that names the
link's hash and those seals. It is kept beside the stamp, as a .json file of the same name.
"""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from msgspec import Struct, to_builtins

from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path, write_atomically
from reviewer.common.formats import FormatTooNew
from reviewer.common.git import Repository
from reviewer.common.text import pluralise
from reviewer.freeze.chain import require_whole_chain
from reviewer.freeze.documents import canonical, canonical_hash, checked, parse_document, read_recorded
from reviewer.freeze.entries import HeldSeal
from reviewer.freeze.hashes import WorkingFiles, content_hash
from reviewer.freeze.manifest import MAX_MANIFEST_BYTES, Manifest, link_name, require_manifest
from reviewer.freeze.problems import Problem
from reviewer.freeze.seal_files import seal_paths
from reviewer.freeze.seal_summaries import altered_seals, unheld_seals

STAMPS = "freeze/stamps"
_STATEMENT_FORMAT = 1
_GIT_DATED = (
    "git-dated only: an author controls git's dates. `reviewer stamp --tsa URL` adds an outside witness."
)


class _Statement(Struct):
    format: int
    head: str
    seals: tuple[HeldSeal, ...]


@dataclass(frozen=True)
class Stamp:
    """A stamp that was just made. `paths` are its files and the seals that it lists, all to be committed."""

    path: str
    covers: str
    time: datetime
    authority: str
    is_trusted: bool
    paths: list[str]


@dataclass
class StampChecks:
    """What the stamps show. `seals` are those that a valid stamp lists, for the seals' own check."""

    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    seals: list[HeldSeal] = field(default_factory=list)
    # What a trusted authority has witnessed: the number of the last link, and the paths of seals.
    witnessed_link: int = -1
    witnessed_seals: set[str] = field(default_factory=set)


def stamp(folder: Path, url: str) -> Stamp:
    """Have an authority timestamp the chain and every seal. Only one hash leaves this machine."""
    from reviewer.freeze import rfc3161

    Repository.require(folder, "Stamping")
    files, manifest = WorkingFiles(folder), require_manifest(folder, "stamp")
    require_whole_chain(files, manifest)
    if altered := altered_seals(files, manifest.held_seals):
        raise ReviewerError(f"The seal {min(altered)} was edited or deleted. Restore it from git first.")
    seals = unheld_seals(files, manifest)
    message = canonical(manifest.entries[-1])
    if seals:
        message = canonical(to_builtins(_Statement(_STATEMENT_FORMAT, manifest.hashes[-1], tuple(seals))))
    reply = rfc3161.request(url, message)
    token = rfc3161.Token(reply)
    is_trusted = token.is_trusted(rfc3161.roots(None))
    path = f"{STAMPS}/{len(manifest.amendments):02}-{token.time:%Y-%m-%d}-{content_hash(reply)[:8]}.tsr"
    paths = [path, *(seal.path for seal in seals)]
    if seals:
        paths.append(_statement_path(path))
        write_atomically(safe_path(folder, _statement_path(path)), message)
    write_atomically(safe_path(folder, path), reply)
    covers = _with_seals(manifest.last_link_name, len(seals))
    return Stamp(path, covers, token.time, token.authority, is_trusted, paths)


def check_stamps(folder: Path, manifest: Manifest, ca: Path | None) -> StampChecks:
    """Check every stamp, and note what no trusted one covers."""
    checks = StampChecks()
    paths = sorted(f"{STAMPS}/{path.name}" for path in safe_path(folder, STAMPS).glob("[!.]*.tsr"))
    if paths or ca:
        _check_each(checks, folder, manifest, ca, paths)
    if checks.witnessed_link < 0:
        checks.notes.append(f"The record is {_GIT_DATED}")
        return checks
    if checks.witnessed_link < len(manifest.amendments):
        checks.notes.append(f"What came after {link_name(checks.witnessed_link)} is {_GIT_DATED}")
    held = {
        seal.path for amendment in manifest.amendments[: checks.witnessed_link] for seal in amendment.seals
    }
    if later := set(seal_paths(folder)) - held - checks.witnessed_seals:
        checks.notes.append(f"No timestamp covers {pluralise(len(later), 'seal')}. That part is {_GIT_DATED}")
    return checks


def utc_time(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S} UTC"


def _check_each(
    checks: StampChecks, folder: Path, manifest: Manifest, ca: Path | None, paths: list[str]
) -> None:
    from reviewer.freeze import rfc3161

    if ca and ca.resolve().is_relative_to(folder):
        checks.notes.append(f"{ca.name} is not trusted: it is in the study, whose author could have made it.")
        ca = None
    roots = rfc3161.roots(ca)
    for path in paths:
        try:
            token = rfc3161.Token(read_recorded(folder, path, rfc3161.MAX_REPLY_BYTES))
            link, seals = _attested(folder, manifest, path, token.imprint)
            is_trusted = token.is_trusted(roots)
        except rfc3161.Unsupported as error:
            checks.notes.append(f"{path} wasn't checked, so its time proves nothing here. {error}")
            continue
        except FormatTooNew:
            raise
        except ReviewerError as error:
            checks.problems.append(Problem("stamp_invalid", path, str(error)))
            continue
        checks.seals += seals
        if not is_trusted:
            checks.notes.append(
                f"{path} is from an unknown authority ({token.authority}), so its time proves nothing yet. "
                "To trust it, get its root certificate from the authority, and give that with --ca."
            )
            continue
        covers = "an amendment as it was before it was rejoined"
        if link in manifest.hashes:
            covers = link_name(manifest.hashes.index(link))
            checks.witnessed_link = max(checks.witnessed_link, manifest.hashes.index(link))
        checks.witnessed_seals.update(seal.path for seal in seals)
        covers = _with_seals(covers, len(seals))
        checks.notes.append(f"{token.authority} attests that {covers} existed by {utc_time(token.time)}.")


def _attested(folder: Path, manifest: Manifest, path: str, imprint: str) -> tuple[str, tuple[HeldSeal, ...]]:
    """Find the hash of the link that a stamp attests, and the seals that it lists besides."""
    if imprint in manifest.known_hashes:
        return imprint, ()
    name = _statement_path(path)
    if not (folder / name).is_file():
        raise ReviewerError(
            f"It attests neither this freeze nor any of its amendments. If it covered seals, {name} is gone."
        )
    document = parse_document(name, read_recorded(folder, name, MAX_MANIFEST_BYTES), _STATEMENT_FORMAT)
    if canonical_hash(document) != imprint:
        raise ReviewerError(f"It doesn't attest {name}: one of the two was edited or replaced.")
    statement = checked(name, document, _Statement)
    if statement.head not in manifest.known_hashes:
        raise ReviewerError("It attests neither this freeze nor any of its amendments.")
    return statement.head, statement.seals


def _statement_path(stamp_path: str) -> str:
    return stamp_path.removesuffix(".tsr") + ".json"


def _with_seals(link: str, count: int) -> str:
    return f"{link} and {pluralise(count, 'seal')}" if count else link
