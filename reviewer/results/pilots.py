"""What `reviewer plant` learnt from a detector's two controls, as a study keeps it in `pilot/`."""

from pathlib import Path

import msgspec

from reviewer.common.bounded import read_bytes
from reviewer.common.errors import ReviewerError
from reviewer.common.files import list_files
from reviewer.common.formats import check_format

PILOTS = "pilot"
_FORMAT = 1
_MOST_BYTES = 50_000_000


class Control(msgspec.Struct, frozen=True):
    """A button, link or field. `page` is the first on which it was seen."""

    page: str
    element: str
    name: str


class PilotTest(msgspec.Struct, omit_defaults=True):
    """A test that passed in both controls. `handle` is how its runner can be asked for it."""

    name: str
    handle: str = ""
    # It goes on in the page that the test before it left.
    continues: bool = False
    saves: bool = False


class PilotPlace(msgspec.Struct, omit_defaults=True):
    """A defect's place, with the positions of the tests that had it on a page, saw it, and used it."""

    page: str
    element: str
    had: list[int] = []
    saw: list[int] = []
    used: list[int] = []


class Pilot(msgspec.Struct):
    population: str
    pairing: str
    command: str
    control_ids: list[str]
    seconds: float
    # In the order in which they ran.
    tests: list[PilotTest]
    # Empty unless the runner lets single tests be chosen.
    places: list[PilotPlace]
    # The tests that were red, flaky or skipped, and the findings that a control had.
    known_alarms: list[str]
    has_writes: bool
    touched: list[Control]
    untouched: list[Control]
    # The pages and elements of the defects whose place was used.
    used_places: list[tuple[str, str]] = []
    format: int = _FORMAT


def read_pilots(folder: Path) -> list[Pilot]:
    pilots = []
    for name in list_files(folder, PILOTS, ".json"):
        try:
            pilot = msgspec.json.decode(read_bytes(folder / name, name, _MOST_BYTES), type=Pilot)
        except msgspec.DecodeError as error:
            raise ReviewerError(f"{name} can't be read: {error}. Restore it, or delete it.") from error
        check_format(name, pilot.format, _FORMAT)
        pilots.append(pilot)
    return pilots


def untouched_controls(folder: Path, population: str | None = None) -> list[Control]:
    """List the controls that were shown but never used: by this population, or else by any."""
    pilots = [pilot for pilot in read_pilots(folder) if population in (None, pilot.population)]
    used = {(control.element, control.name) for pilot in pilots for control in pilot.touched}
    seen = {
        (control.element, control.name): control for pilot in reversed(pilots) for control in pilot.untouched
    }
    return sorted(
        (control for key, control in seen.items() if key not in used), key=lambda one: (one.page, one.element)
    )
