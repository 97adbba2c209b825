"""What a detector is told: its arm's setting, and copies of the study's files that name no defect."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from reviewer.common.bounded import read_bytes
from reviewer.common.files import safe_path
from reviewer.common.limits import SETTINGS_BYTES
from reviewer.freeze.items import WALK_FILE
from reviewer.harness.patches.worktree import GIT_LOCATIONS
from reviewer.harness.plan import Arm
from reviewer.redaction import Kept
from reviewer.runs.kept import kept_by
from reviewer.study.folder import SETTINGS_FILE
from reviewer.study.settings import Settings
from reviewer.workspace import Workspace


class Briefing(NamedTuple):
    """What an attempt needs to know of the study."""

    study: Path
    settings: Settings
    defect_pages: list[str]
    kept: Kept

    @classmethod
    def of(cls, workspace: Workspace) -> "Briefing":
        pages = workspace.store.cursor.table("raw_defects").select("page").fetchall()
        folder, settings = workspace.folder, workspace.settings
        return cls(folder, settings, [page for (page,) in pages if page], kept_by(folder, settings))

    def environment(self, arm: Arm, copies: Path) -> dict[str, str]:
        """Build the command's environment. The files that it names are written into `copies`."""
        withheld = (*GIT_LOCATIONS, "REVIEWER_WALK", "REVIEWER_URL")
        environment = {name: value for name, value in os.environ.items() if name not in withheld}
        copies.mkdir()
        (copies / SETTINGS_FILE).write_text(
            tomlkit.dumps(_detection_settings(self.settings)), encoding="utf-8"
        )
        if (self.study / WALK_FILE).is_file():
            (copies / WALK_FILE).write_bytes(
                read_bytes(safe_path(self.study, WALK_FILE), WALK_FILE, SETTINGS_BYTES)
            )
            environment["REVIEWER_WALK"] = str(copies / WALK_FILE)
        return environment | {
            "REVIEWER_POPULATION": arm.population,
            "REVIEWER_PAIRING": arm.pairing,
            "REVIEWER_REPLICATE": arm.replicate,
            "REVIEWER_SESSIONS": "" if arm.sessions is None else str(arm.sessions),
            "REVIEWER_SETTINGS": str(copies / SETTINGS_FILE),
        }


def _detection_settings(settings: Settings) -> dict[str, Any]:
    """Keep what detection needs. The rest, such as ceilings and assertions, names the defects."""
    signals = {
        name: {key: value for key, value in signal._asdict().items() if value is not None}
        for name, signal in settings.signals.items()
    }
    return {"signals": signals, "pages": settings.pages._asdict()}
