"""The patches that plant an arm's defects."""

from collections.abc import Sequence
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path
from reviewer.common.git import Repository
from reviewer.common.text import quoted
from reviewer.store.store import Row


class Patches:
    def __init__(self, folder: Path, defects: Sequence[Row]) -> None:
        repository = Repository.find(folder)
        self._folder = folder
        self._boundary = repository.root if repository else None
        self._names = {row["defect_id"]: (row["patch"] or "").replace("\\", "/") for row in defects}

    def of(self, defect_ids: Sequence[str]) -> dict[str, Path]:
        """Find these defects' patch files, by their names in the study."""
        patches = {}
        for defect_id in self._names if "*" in defect_ids else defect_ids:
            name = self._names.get(defect_id)
            if not name:
                raise ReviewerError(
                    f"The plan runs the defect {quoted(defect_id)}, which has no patch. "
                    "Save one with `git diff`, and name the file in the defects table's patch column."
                )
            patches[name] = safe_path(self._folder, name, self._boundary).resolve()
            if not patches[name].is_file():
                raise ReviewerError(
                    f"The patch {quoted(name)} of {quoted(defect_id)} is not in {self._folder}."
                )
        return patches

    @property
    def files(self) -> list[Path]:
        return [(self._folder / name).resolve() for name in self._names.values() if name]
