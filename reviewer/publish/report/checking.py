"""The report's ending: how a reader can check it."""

from reviewer.common import markdown
from reviewer.common.markdown import Markdown, escape
from reviewer.common.text import pluralise
from reviewer.freeze.manifest import Manifest
from reviewer.freeze.seals import sealed_runs
from reviewer.freeze.stamps import STAMPS, check_stamps
from reviewer.publish.report.sources import Sources

_VERIFY = ("reviewer verify", "the frozen files, seals and amendments match their record")
_CHECK = ("reviewer check", "the assertions, against the results")
_ALWAYS = [
    ("reviewer score", "every verdict, scored again from the study's tables"),
    ("reviewer report --check", "every number and chart here matches the study"),
    ("reviewer export", "the whole record, withdrawn and superseded rulings too"),
]


def how_to_check(sources: Sources) -> str:
    """Write the freeze commit, what dates it, and the commands that check the study and this report."""
    manifest, commands = sources.manifest, list(_ALWAYS)
    if sources.assertions:
        commands.insert(0, _CHECK)
    if manifest:
        commands.insert(0, _VERIFY)
        facts, place = markdown.facts(_freeze_facts(sources, manifest)), "a full clone of the study"
    else:
        facts, place = "The study has no freeze commit, so nothing dates its rules.", "the study's folder"
    script = "\n".join(f"{command:<25}# {purpose}" for command, purpose in commands)
    return "\n\n".join([facts, f"Run these in {place}:", markdown.fenced(script, "sh")])


def _freeze_facts(sources: Sources, manifest: Manifest) -> list[tuple[str, str]]:
    folder = sources.workspace.folder
    stamps = check_stamps(folder, manifest, None)
    dated_by = "Only git's dates, which an author controls. No outside authority has timestamped the study."
    if any((folder / STAMPS).glob("[!.]*.tsr")):
        faults = [f"{problem.path} is not valid: {problem.message}" for problem in stamps.problems]
        dated_by = " ".join([*stamps.notes, *faults]).replace("`", "")
    sealed = len(sealed_runs(folder))
    return [
        ("Freeze commit", Markdown(f"`{manifest.commit}`, of {escape(manifest.frozen_on)}")),
        ("What dates it", dated_by),
        ("Hash of the freeze and its amendments", Markdown(f"`{manifest.hashes[-1]}`")),
        ("Sealed against edits", f"{sealed:,} of {pluralise(sources.sizes['runs'], 'run')}"),
    ]
