"""Today's results, scored under other versions of the frozen items."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from reviewer.store.store import Store
from reviewer.study.folder import SETTINGS_FILE, table_files, table_of
from reviewer.study.settings import Settings, parse_settings
from reviewer.workspace import Workspace


def up_to_date(workspace: Workspace) -> Workspace:
    """Open the study again if its files changed, so that what goes on record is about them as they are."""
    return Workspace(workspace.folder) if workspace.is_outdated() else workspace


def is_criterion(path: str) -> bool:
    """Tell whether a file says how results are scored."""
    return path == SETTINGS_FILE or table_of(path) == "defects"


def is_scored(path: str) -> bool:
    """Tell whether scoring reads a file."""
    return path == SETTINGS_FILE or table_of(path) not in (None, "plan")


@contextmanager
def scratch_study(contents: Mapping[str, bytes | None]) -> Iterator[Path]:
    """Write these files into a temporary folder, leaving out those that are None."""
    with TemporaryDirectory(prefix="reviewer-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        for path, content in contents.items():
            if content is not None:
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(content)
        yield folder


@contextmanager
def scored_under(workspace: Workspace, contents: Mapping[str, bytes | None]) -> Iterator[Store]:
    """Score the study with these files in place of its own. None stands for a file that isn't there."""
    if not contents:
        yield workspace.store
        return
    settings = workspace.settings
    if SETTINGS_FILE in contents:
        settings = parse_settings(contents[SETTINGS_FILE] or b"")
    same_results = all(map(is_criterion, contents)) and _mapped(settings) == _mapped(workspace.settings)
    tables = workspace.inputs.files
    needed = tables["defects"] if same_results else [SETTINGS_FILE, *workspace.inputs.signatures]
    with scratch_study(contents) as folder:
        for path in needed:
            if path not in contents and (workspace.folder / path).is_file():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(workspace.folder / path, folder / path)
        if same_results:
            with workspace.store.rescored(
                settings, defects=(folder, table_files(folder)["defects"])
            ) as trial:
                yield trial
        else:
            yield Workspace(folder).store


def _mapped(settings: Settings) -> dict[str, Mapping[str, str]]:
    """The column names under which results are read."""
    return {table: names for table, names in settings.columns.items() if table not in ("defects", "plan")}
