"""The planter of `reviewer run`."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path
from reviewer.common.git import Repository
from reviewer.common.processes import Tick, free_port, serving
from reviewer.common.text import one_line, quoted
from reviewer.freeze.problems import some_of
from reviewer.harness import guards, override
from reviewer.harness.halt import BrokenArm, Halt
from reviewer.harness.patches.escapes import python_path, reading_the_tree
from reviewer.harness.patches.worktree import GIT_LOCATIONS, Target
from reviewer.harness.plan import Arm
from reviewer.harness.planter import Site
from reviewer.store.store import Row
from reviewer.study.folder import table_files
from reviewer.workspace import Workspace


@dataclass
class PatchPlanter:
    """`command` is the detector's. `serve` is a shell command that starts the app in each work tree."""

    workspace: Workspace
    target: Target
    revision: str | None
    command: Sequence[str]
    serve: str | None
    note: Callable[[str], None]

    def __post_init__(self) -> None:
        self._study = self.workspace.folder
        repository = Repository.find(self._study)
        self._boundary = repository.root if repository else None
        defects = self.workspace.store.cursor.table("raw_defects").select("defect_id", "patch").fetchall()
        self._names = {defect_id: (patch or "").replace("\\", "/") for defect_id, patch in defects}
        self.facts: Row = {}

    def prepare(self, arms: Sequence[Arm], runs: Sequence[Row], may_deviate: bool) -> bool:
        """The first arm that works pins the target's commit, in its `commit` column."""
        for arm in arms:
            self._patches(arm.defects)
        if len(targets := sorted({arm.target for arm in arms})) > 1:
            raise ReviewerError(
                f"The plan is for several targets: {one_line(', '.join(targets))}. Choose with --pairing."
            )
        ours = [run for run in runs if run["attempts"] and (run["target"] or "") == targets[0]]
        pinned = guards.latest(ours, "commit")
        wanted = self.revision or pinned or "HEAD"
        commit = self.target.commit(wanted)
        if commit is None:
            way_out = "Commit the target, or check --revision."
            if wanted == pinned:
                way_out = "Earlier runs used it: fetch it, or name this target in the plan's target column."
            raise ReviewerError(f"{self.target.root} has no commit {quoted(wanted)}. {way_out}")
        departs = pinned not in (None, commit)
        if departs and not may_deviate:
            raise Halt(
                f"Earlier runs were on the commit {quoted(pinned)}, not {commit[:12]}.",
                f"Leave out --revision to keep to it. To change it, {override.HOW}",
            )
        self.facts = {"commit": commit}
        if commit != self.target.commit("HEAD") or self.target.is_dirty():
            self.note(f"The arms use the target's commit {commit[:12]}, and not what its checkout has now.")
        if submodules := self.target.submodules(commit):
            self.note(f"Submodules are not checked out, so the detector won't see {some_of(submodules)}.")
        return departs

    @contextmanager
    def planted(self, defects: Sequence[str], scratch: Path, tick: Tick) -> Iterator[Site]:
        tree = scratch / "target"
        checkout = self.target.root
        changed = self.target.check_out(self.facts["commit"], self._patches(defects), self._giveaways(), tree)
        folder = tree / self.target.subfolder
        words = " ".join([*self.command, self.serve or ""]).split()
        variables = python_path([*self.command, *words], checkout, tree)
        with reading_the_tree(checkout, tree, changed), ExitStack() as stack:
            if self.serve:
                port = free_port()
                env = {name: value for name, value in os.environ.items() if name not in GIT_LOCATIONS}
                try:
                    stack.enter_context(serving(self.serve, "localhost", port, folder, env | variables, tick))
                except ReviewerError as error:
                    raise BrokenArm("the app didn't start", *error.problems) from error
                variables |= {"PORT": str(port), "REVIEWER_URL": f"http://localhost:{port}"}
            yield Site(folder, variables, [folder, tree])

    def _patches(self, defect_ids: Sequence[str]) -> dict[str, Path]:
        """Find these defects' patch files, by their names in the study."""
        patches = {}
        for defect_id in self._names if "*" in defect_ids else defect_ids:
            name = self._names.get(defect_id)
            if not name:
                raise ReviewerError(
                    f"The plan runs the defect {quoted(defect_id)}, which has no patch. "
                    "Save one with `git diff`, and name the file in the defects table's patch column."
                )
            patches[name] = safe_path(self._study, name, self._boundary).resolve()
            if not patches[name].is_file():
                raise ReviewerError(
                    f"The patch {quoted(name)} of {quoted(defect_id)} is not in {self._study}."
                )
        return patches

    def _giveaways(self) -> list[Path]:
        """The study's files that name the defects, for where it lives inside the target."""
        tables = [name for names in table_files(self._study).values() for name in names]
        return [(self._study / name).resolve() for name in (*tables, *self._names.values()) if name]
