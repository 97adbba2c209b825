"""Writes the defects and the plan into the study, and freezes them."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
import tomlkit

from reviewer.common.files import safe_path, write_atomically
from reviewer.common.git import Repository
from reviewer.common.words import slug
from reviewer.freeze import items
from reviewer.freeze.amending import amend
from reviewer.freeze.freezing import freeze, uncommitted_freeze
from reviewer.freeze.manifest import read_manifest
from reviewer.harness.plan import free_id
from reviewer.harness.proxy.places import pages_pattern
from reviewer.results.pilots import PILOTS, Pilot
from reviewer.results.settings_editing import edited_settings
from reviewer.runs.csv_files import write_table
from reviewer.runs.files import RunFiles, read_rows
from reviewer.store.store import Row
from reviewer.study.create import create_study
from reviewer.study.folder import SETTINGS_FILE, table_files
from reviewer.study.schema import TABLES
from reviewer.study.settings import FORMAT, Settings
from reviewer.workspace import Workspace


def start_study(folder: Path) -> None:
    """Give the folder whatever it lacks of a study."""
    if read_manifest(folder) is not None:
        return
    if not (folder / SETTINGS_FILE).exists() and not table_files(folder)["runs"]:
        # Each population is a detector of its own, and is never pooled with another.
        settings = {"format": FORMAT, "analysis": {"populations": "detectors"}}
        write_atomically(folder / SETTINGS_FILE, tomlkit.dumps(settings))
    create_study(folder)


def add_routes(workspace: Workspace, defect_pages: Sequence[str], seen_pages: Sequence[str]) -> None:
    """Have scoring take /item/7 for a defect's page /item/:id, while /item/new stays apart."""
    known = workspace.settings.pages.routes
    routes = sorted({page for page in defect_pages if "/:id" in page and page not in known})
    apart = {
        page
        for page in seen_pages
        if "/:id" not in page and page not in known
        for route in routes
        if re.fullmatch(pages_pattern(route), page)
    }
    if routes:
        wanted = {"routes": [*known, *sorted(apart), *routes]}
        text = edited_settings(workspace.folder, lambda toml: toml.setdefault("pages", {}).update(wanted))
        write_atomically(safe_path(workspace.folder, SETTINGS_FILE), text)


def add_rows(folder: Path, settings: Settings, table: str, rows: Sequence[Row], name: str) -> None:
    """Write rows in place of the table's empty file, or else into a new one beside the user's own."""
    files = table_files(folder)[table]
    path = f"{table}.csv"
    if files not in ([], [path]) or read_rows(folder, settings, TABLES[table], files):
        taken = {Path(file).stem for file in files}
        path = f"{table}/{free_id([slug(name) or table], taken)}.csv"
    write_table(safe_path(folder, path), table, rows, settings)


def write_pilot(folder: Path, pilot: Pilot) -> None:
    stem = RunFiles(folder, Settings(), pilot.control_ids[0]).stem
    path = safe_path(folder, f"{PILOTS}/{stem}.json")
    write_atomically(path, msgspec.json.format(msgspec.json.encode(pilot), indent=1) + b"\n")


def freeze_study(folder: Path, why: str | None) -> str | None:
    """Freeze the study, or amend its freeze if there is a `why`. Say if that made commits elsewhere."""
    repository = Repository.find(folder)
    # Nothing is committed on the user's own branch, unless they have put the study there themselves.
    if repository and repository.root != folder and not repository.listing("ls-files", "-z"):
        repository.run("init", "--quiet", env={"GIT_DIR": str(folder / ".git"), "GIT_WORK_TREE": str(folder)})
        repository = Repository.find(folder)
    repository = repository or Repository.start(folder)
    if read_manifest(folder) is None:
        repository.commit([*items.always_frozen(folder), *_empty_tables(folder)], "Plan the planted defects")
        repository.commit(freeze(Workspace(folder)).paths, "Freeze the study")
    elif interrupted := uncommitted_freeze(folder):
        repository.commit(interrupted.paths, "Freeze the study")
    elif why:
        # The amendment holds every seal, and a clone needs their runs too.
        tables = [name for names in table_files(folder).values() for name in names]
        results = [name for name in (PILOTS, "screenshots") if (folder / name).is_dir()]
        repository.commit([*tables, *results], why)
        repository.commit(amend(Workspace(folder), why).paths, "Amend the freeze with the new plan")
    else:
        return None
    if repository.root == folder:
        return None
    return f"A freeze pins what is committed, so the study's own files were committed in {repository.root}."


def _empty_tables(folder: Path) -> list[str]:
    """Without them a clone of the frozen study wouldn't open."""
    return [name for name in ("runs.csv", "findings.csv", "README.md") if (folder / name).is_file()]
