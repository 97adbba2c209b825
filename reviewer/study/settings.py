"""study.toml: each setting with its type, its limits and its default."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta

from reviewer.common.bounded import read_bytes
from reviewer.common.encoding_notice import choose_encoding
from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.files import safe_path
from reviewer.common.formats import check_format
from reviewer.common.limits import SETTINGS_BYTES
from reviewer.common.text import quoted
from reviewer.study.declared import as_typed, read_declared
from reviewer.study.folder import SETTINGS_FILE
from reviewer.study.schema import TABLES
from reviewer.study.toml_file import parse_toml

FORMAT = 2
# The clicks that make a rage click, where study.toml declares no streak.
USUAL_STREAK = 3

_Count = Annotated[int, Meta(ge=0, le=10**9)]
_Positive = Annotated[int, Meta(ge=1, le=10**9)]
_Filled = Annotated[str, Meta(pattern=r"\S", description="some text in quotes")]


class Signal(NamedTuple):
    """One [signals.TYPE] section. Only a signal with a `streak` is scored as one that needs a streak."""

    level: Literal["element", "page", "none"] = "element"
    streak: _Positive | None = None
    needs_arrival: bool = True
    ignore: Annotated[tuple[str, ...], Meta(description='a list like ["#next-month"]')] = ()
    returns: _Positive = 3
    min_status: Annotated[int, Meta(ge=100, le=599)] = 400


class Criterion(NamedTuple):
    min_support: _Count = 1
    margin: _Count = 0
    min_sessions: _Count = 0
    page_signals: bool = True
    arrival_required: bool = False
    count_possible: bool = False


class Analysis(NamedTuple):
    reference_population: str | None = None
    populations: Literal["samples", "detectors"] = "samples"
    bootstrap_seed: Annotated[int, Meta(ge=0, le=2**63 - 1)] = 20261006
    resamples: Annotated[int, Meta(ge=1, le=10**6)] = 10000
    independent_sessions: bool = False


class Ceiling(NamedTuple):
    defect_id: str
    rate: Annotated[float, Meta(ge=0, le=1)]
    pairing: str | None = None


class Pages(NamedTuple):
    aliases: Annotated[Mapping[str, str], Meta(description='pairs like "/home" = "/"')] = {}
    routes: Annotated[tuple[str, ...], Meta(description='a list like ["/item/:id"]')] = ()
    keep_query: Annotated[tuple[str, ...], Meta(description='a list like ["id"]')] = ()


class Assertion(NamedTuple):
    """One [[assertions]] section: a sentence, and the query that tells whether it holds."""

    id: _Filled
    says: _Filled
    sql: _Filled


class Settings(NamedTuple):
    # The earlier releases needed neither this key nor the file.
    format: _Positive = 1
    title: str | None = None
    synthetic: bool = False
    signals: Mapping[str, Signal] = {}
    criterion: Criterion = Criterion()
    analysis: Analysis = Analysis()
    ceilings: tuple[Ceiling, ...] = ()
    pages: Pages = Pages()
    columns: Annotated[
        Mapping[str, Mapping[str, str]],
        Meta(description='[columns.TABLE] sections, with lines like type = "Rule"'),
    ] = {}
    encoding: str | None = None
    assertions: tuple[Assertion, ...] = ()

    def ceiling(self, defect_id: str, pairing: str) -> float | None:
        """Return the rate predicted for a defect. One for that pairing comes before one for every pairing."""
        for wanted in (pairing, None):
            for ceiling in self.ceilings:
                if (ceiling.defect_id, ceiling.pairing) == (defect_id, wanted):
                    return float(ceiling.rate)
        return None


def read_settings(folder: Path) -> Settings:
    """Read a study's study.toml. A study without one has the defaults."""
    return parse_settings(settings_bytes(folder))


def settings_bytes(folder: Path) -> bytes:
    """Read the bytes of a study's study.toml, which are none if it has no such file."""
    if os.path.lexists(folder / SETTINGS_FILE):
        return read_bytes(safe_path(folder, SETTINGS_FILE), SETTINGS_FILE, SETTINGS_BYTES)
    for misnamed in folder.glob("[Ss][Tt][Uu][Dd][Yy].[Tt][Oo][Mm][Ll]*"):
        if misnamed.name.lower() in (SETTINGS_FILE, f"{SETTINGS_FILE}.txt"):
            raise ReviewerError(f"{misnamed.name} would be ignored. Rename it {SETTINGS_FILE}.")
    return b""


def encoding_notices(folder: Path) -> list[str]:
    """Return a notice if study.toml isn't Unicode, since its aliases and names may then be misread."""
    content = settings_bytes(folder)
    _, notice = choose_encoding(SETTINGS_FILE, content, lambda: [content], None)
    # The `encoding` setting is for the tables: it can't be read before its own file is.
    return [notice.partition(", or name its encoding")[0].removesuffix(".") + "."] if notice else []


def parse_settings(content: bytes) -> Settings:
    """Parse the bytes of a study.toml."""
    document = parse_toml(content, SETTINGS_FILE)
    # First, because a newer format may have keys that this version doesn't know.
    if type(document.get("format")) is int:
        check_format(SETTINGS_FILE, document["format"], FORMAT)
    settings = read_declared(Settings, document, SETTINGS_FILE)
    if problems := list(_wrong_names(settings)):
        raise ReviewerError(*problems)
    return settings


def _wrong_names(settings: Settings) -> Iterator[str]:
    try:
        "a".encode(settings.encoding or "utf-8")
    except (LookupError, ValueError):
        yield (
            f"{SETTINGS_FILE}: encoding is {quoted(settings.encoding)}, but must be the name of an encoding,"
            ' like "utf-8" or "windows-1250".'
        )
    for table, titles in settings.columns.items():
        if table not in TABLES:
            yield f"{SETTINGS_FILE}, [columns]: unknown key {quoted(table)}. {suggestion(table, TABLES)}"
            continue
        known = [column.name for column in TABLES[table].columns]
        for name in (name for name in titles if name not in known):
            yield f"{SETTINGS_FILE}, [columns.{table}]: unknown key {quoted(name)}. {suggestion(name, known)}"
    first_with: dict[str, int] = {}
    for number, assertion in enumerate(settings.assertions, 1):
        if first_with.setdefault(assertion.id, number) != number:
            place = f"{SETTINGS_FILE}, [[assertions]] number {number}"
            yield f"{place}: the id {quoted(assertion.id)} is used twice."


def with_criterion(settings: Settings, changes: Mapping[str, Any], source: str = "--set") -> Settings:
    """Return the settings with some of the criterion changed. A value may be text, as typed."""
    typed = {key.removeprefix("criterion."): as_typed(value) for key, value in changes.items()}
    return settings._replace(criterion=read_declared(Criterion, settings.criterion._asdict() | typed, source))
