"""study.toml: read, checked, and given its defaults."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from reviewer.common.bounded import read_bytes
from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.formats import check_format
from reviewer.common.limits import SETTINGS_BYTES
from reviewer.common.text import quoted
from reviewer.common.words import parse_flag
from reviewer.study.folder import SETTINGS_FILE
from reviewer.study.schema import TABLES
from reviewer.study.toml_file import parse_toml

FORMAT = 1


class Signal(NamedTuple):
    """One [signals.TYPE] section. A threshold that is None takes its rule's default."""

    level: str = "element"
    streak: int | None = None
    needs_arrival: bool = True
    ignore: tuple[str, ...] = ()
    returns: int | None = None
    min_status: int | None = None


class Criterion(NamedTuple):
    min_support: int = 1
    margin: int = 0
    min_sessions: int = 0
    page_signals: bool = True
    arrival_required: bool = False
    count_possible: bool = False


class Analysis(NamedTuple):
    reference_population: str | None = None
    populations: str = "samples"
    bootstrap_seed: int = 20261006
    resamples: int = 10000
    independent_sessions: bool = False


class Ceiling(NamedTuple):
    defect_id: str
    rate: float
    pairing: str | None = None


class Pages(NamedTuple):
    aliases: Mapping[str, str] = {}
    routes: tuple[str, ...] = ()
    keep_query: tuple[str, ...] = ()


class Assertion(NamedTuple):
    """One [[assertions]] section: a sentence, and the query that tells whether it holds."""

    id: str
    says: str
    sql: str


class Settings(NamedTuple):
    title: str | None = None
    synthetic: bool = False
    signals: Mapping[str, Signal] = {}
    criterion: Criterion = Criterion()
    analysis: Analysis = Analysis()
    ceilings: tuple[Ceiling, ...] = ()
    pages: Pages = Pages()
    columns: Mapping[str, Mapping[str, str]] = {}
    encoding: str | None = None
    assertions: tuple[Assertion, ...] = ()

    def ceiling(self, defect_id: str, pairing: str) -> float | None:
        """Return the rate predicted for a defect. One for that pairing comes before one for every pairing."""
        for wanted in (pairing, None):
            for ceiling in self.ceilings:
                if (ceiling.defect_id, ceiling.pairing) == (defect_id, wanted):
                    return float(ceiling.rate)
        return None


class _Rule(NamedTuple):
    wanted: str
    accepts: Callable[[Any], bool]


def _whole(least: int, most: int = 10**9) -> _Rule:
    return _Rule(
        f"a whole number from {least} to {most:,}",
        lambda value: type(value) is int and least <= value <= most,
    )


def _one_of(*words: str) -> _Rule:
    return _Rule(" or ".join(f'"{word}"' for word in words), lambda value: value in words)


def _all(kind: type, values: Iterable[Any]) -> bool:
    return all(isinstance(value, kind) for value in values)


def _texts(example: str) -> _Rule:
    return _Rule(f"a list like {example}", lambda value: isinstance(value, list) and _all(str, value))


def _is_encoding(name: Any) -> bool:
    try:
        "a".encode(name)
    except (LookupError, TypeError, ValueError):
        return False
    return True


_TEXT = _Rule("text in quotes", lambda value: isinstance(value, str))
_FLAG = _Rule("true or false", lambda value: isinstance(value, bool))
_SECTION = _Rule("a [section]", lambda value: isinstance(value, dict))
_TOP = {
    "format": _whole(1),
    "title": _TEXT,
    "synthetic": _FLAG,
    "signals": _Rule("[signals.TYPE] sections", lambda v: isinstance(v, dict) and _all(dict, v.values())),
    "criterion": _SECTION,
    "analysis": _SECTION,
    "ceilings": _Rule("[[ceilings]] sections", lambda v: isinstance(v, list) and _all(dict, v)),
    "pages": _SECTION,
    "columns": _SECTION,
    "encoding": _Rule('the name of an encoding, like "utf-8" or "windows-1250"', _is_encoding),
    "assertions": _Rule("[[assertions]] sections", lambda v: isinstance(v, list) and _all(dict, v)),
}
_SIGNAL = {
    "level": _one_of("element", "page", "none"),
    "streak": _whole(1),
    "needs_arrival": _FLAG,
    "ignore": _texts('["#next-month"]'),
    "returns": _whole(1),
    "min_status": _whole(100, 599),
}
_CRITERION = {
    "min_support": _whole(0),
    "margin": _whole(0),
    "min_sessions": _whole(0),
    "page_signals": _FLAG,
    "arrival_required": _FLAG,
    "count_possible": _FLAG,
}
_ANALYSIS = {
    "reference_population": _TEXT,
    "populations": _one_of("samples", "detectors"),
    "bootstrap_seed": _whole(0, 2**63 - 1),
    "resamples": _whole(1, 10**6),
    "independent_sessions": _FLAG,
}
_CEILING = {
    "defect_id": _TEXT,
    "pairing": _TEXT,
    "rate": _Rule("a number from 0 to 1", lambda value: type(value) in (int, float) and 0 <= value <= 1),
}
_PAGES = {
    "aliases": _Rule('pairs like "/home" = "/"', lambda v: isinstance(v, dict) and _all(str, v.values())),
    "routes": _texts('["/item/:id"]'),
    "keep_query": _texts('["id"]'),
}
_FILLED_TEXT = _Rule("some text in quotes", lambda value: isinstance(value, str) and bool(value.strip()))
_ASSERTION = dict.fromkeys(Assertion._fields, _FILLED_TEXT)


class _Checker:
    """Collects every problem, so that one reading reports them all."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.problems: list[str] = []

    def section(self, name: str, values: Mapping[str, Any], rules: Mapping[str, _Rule]) -> dict[str, Any]:
        """The values that pass their rules."""
        place = f"{self.source}, {name}" if name else self.source
        accepted = {}
        for key, value in values.items():
            if key not in rules:
                self.problems.append(f"{place}: unknown key {quoted(key)}. {suggestion(key, rules)}")
            elif not rules[key].accepts(value):
                advice = " Write it without quotes." if rules[key].accepts(_typed(value)) else ""
                self.problems.append(
                    f"{place}: {key} is {quoted(value)}, but must be {rules[key].wanted}.{advice}"
                )
            elif isinstance(value, list):
                accepted[key] = tuple(value)
            else:
                accepted[key] = value
        return accepted

    def ceilings(self, sections: Iterable[dict[str, Any]]) -> tuple[Ceiling, ...]:
        ceilings = []
        for number, section in enumerate(sections, 1):
            name = f"[[ceilings]] number {number}"
            values = self.section(name, section, _CEILING)
            missing = [key for key in ("defect_id", "rate") if key not in section]
            self.problems.extend(f"{self.source}, {name}: {key} is missing." for key in missing)
            if {"defect_id", "rate"} <= values.keys():
                ceilings.append(Ceiling(**values))
        return tuple(ceilings)

    def assertions(self, sections: Iterable[dict[str, Any]]) -> tuple[Assertion, ...]:
        by_id: dict[str, Assertion] = {}
        for number, section in enumerate(sections, 1):
            name = f"[[assertions]] number {number}"
            values = self.section(name, section, _ASSERTION)
            missing = [key for key in _ASSERTION if key not in section]
            self.problems.extend(f"{self.source}, {name}: {key} is missing." for key in missing)
            if values.keys() != _ASSERTION.keys():
                continue
            if values["id"] in by_id:
                self.problems.append(f"{self.source}, {name}: the id {quoted(values['id'])} is used twice.")
            by_id[values["id"]] = Assertion(**values)
        return tuple(by_id.values())

    def columns(self, sections: dict[str, Any]) -> dict[str, dict[str, str]]:
        return {
            table: self.section(f"[columns.{table}]", names, {c.name: _TEXT for c in TABLES[table].columns})
            for table, names in self.section("[columns]", sections, dict.fromkeys(TABLES, _SECTION)).items()
        }

    def finish(self) -> None:
        if self.problems:
            raise ReviewerError(*self.problems)


def read_settings(folder: Path) -> Settings:
    """Read a study's study.toml. A study without one has the defaults."""
    try:
        with (folder / SETTINGS_FILE).open("rb") as file:
            return parse_settings(file.read(SETTINGS_BYTES + 1))
    except (FileNotFoundError, NotADirectoryError):
        for misnamed in folder.glob("[Ss][Tt][Uu][Dd][Yy].[Tt][Oo][Mm][Ll]*"):
            if misnamed.name.lower() in (SETTINGS_FILE, f"{SETTINGS_FILE}.txt"):
                raise ReviewerError(f"{misnamed.name} would be ignored. Rename it {SETTINGS_FILE}.") from None
        return Settings()
    except OSError as error:
        raise ReviewerError(f"Can't read {SETTINGS_FILE}: {error.strerror}.") from error


def encoding_notices(folder: Path) -> list[str]:
    """Return a notice if study.toml isn't Unicode, since its aliases and names may then be misread."""
    from reviewer.common.encoding_notice import choose_encoding

    try:
        content = read_bytes(folder / SETTINGS_FILE, SETTINGS_FILE, SETTINGS_BYTES)
    except ReviewerError:
        return []
    _, notice = choose_encoding(SETTINGS_FILE, content, lambda: [content], None)
    # The `encoding` setting is for the tables: it can't be read before its own file is.
    return [notice.partition(", or name its encoding")[0].removesuffix(".") + "."] if notice else []


def parse_settings(content: bytes) -> Settings:
    """Parse the bytes of a study.toml, reporting all of its problems at once."""
    document = parse_toml(content, SETTINGS_FILE)
    version = document.get("format")
    if type(version) is int:
        check_format(SETTINGS_FILE, version, FORMAT)
    check = _Checker(SETTINGS_FILE)
    top = check.section("", document, _TOP)
    settings = Settings(
        title=top.get("title"),
        synthetic=top.get("synthetic", False),
        signals={
            name: Signal(**check.section(f"[signals.{name}]", values, _SIGNAL))
            for name, values in top.get("signals", {}).items()
        },
        criterion=Criterion(**check.section("[criterion]", top.get("criterion", {}), _CRITERION)),
        analysis=Analysis(**check.section("[analysis]", top.get("analysis", {}), _ANALYSIS)),
        ceilings=check.ceilings(top.get("ceilings", [])),
        pages=Pages(**check.section("[pages]", top.get("pages", {}), _PAGES)),
        columns=check.columns(top.get("columns", {})),
        encoding=top.get("encoding"),
        assertions=check.assertions(top.get("assertions", [])),
    )
    check.finish()
    return settings


def with_criterion(settings: Settings, changes: Mapping[str, Any], source: str = "--set") -> Settings:
    """Return the settings with some of the criterion changed. A value may be text, as typed."""
    check = _Checker(source)
    typed = {key.removeprefix("criterion."): _typed(value) for key, value in changes.items()}
    accepted = check.section("", typed, _CRITERION)
    check.finish()
    return settings._replace(criterion=settings.criterion._replace(**accepted))


def _typed(value: Any) -> Any:
    """Read text such as "3" or "yes" as the number or flag that it spells."""
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    if word.isdecimal() and len(word) < 20:
        return int(word)
    flag = parse_flag(word)
    return value if flag is None else flag
