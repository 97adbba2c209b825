"""Steps that the freeze's tests share."""

import hashlib
import json

from reviewer.freeze.manifest import MANIFEST, read_manifest
from reviewer.freeze.seal_files import read_seal, seal_paths
from reviewer.freeze.verifying import verify
from tests.support import git, reviewer


def edit(path, old, new):
    content = path.read_bytes()
    assert old.encode() in content
    path.write_bytes(content.replace(old.encode(), new.encode(), 1))


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def manifest_of(folder):
    return json.loads((folder / MANIFEST).read_bytes())


def read_seals(folder):
    """The seals that no amendment has superseded."""
    manifest = read_manifest(folder)
    superseded = manifest.superseded_seals if manifest else ()
    return [read_seal(folder, path) for path in seal_paths(folder) if path not in superseded]


def rewrite_manifest(folder, change):
    document = manifest_of(folder)
    change(document)
    (folder / MANIFEST).write_text(json.dumps(document, indent=2), encoding="utf-8")


def problems(folder):
    return sorted((problem.code, problem.path) for problem in verify(folder).problems)


def codes(folder):
    return {code for code, _ in problems(folder)}


def notes(folder, **options):
    result = verify(folder, **options)
    assert result.ok, result.problems
    return "\n".join(result.notes)


def decide(folder, question="Trust page hits?"):
    return reviewer("decision", "-C", folder, "--question", question, "--answer", "No")


def amend(folder, why="A reason", *options, status=0):
    return reviewer("amend", "-C", folder, "--why", why, *options, status=status)


def amendment_text(folder, number=-1):
    return (folder / manifest_of(folder)["amendments"][number]["file"]).read_text(encoding="utf-8")


def clone(source, target, *options):
    git(source.parent, "clone", "--quiet", *options, source.as_uri(), target)
    return target
