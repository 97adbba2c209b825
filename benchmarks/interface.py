"""How fast the app starts, answers keys and filters, and how much memory it takes, in a real terminal."""

import compileall
import random
import shutil
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb

import reviewer
from benchmarks.build import EVENTS, FINDINGS, RUNS
from benchmarks.studies import make_study
from benchmarks.terminal import Screen, Terminal
from reviewer.rulings.subjects import Subject
from reviewer.rulings.writer import RulingWriter
from reviewer.samples import DEFAULT, write_sample
from reviewer.workspace import Workspace

RULINGS = 10_000
STARTS, PRESSES, TURNS, FILTERS = 15, 200, 5, 9
Ratio = tuple[str, str, float, str]

_EMPTY_APP = """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("An empty app")

Empty().run()
"""
_EMPTY = [sys.executable, "-c", _EMPTY_APP]
_BARE_FILTER = """
SELECT * FROM findings
WHERE type ILIKE $1 OR page ILIKE $1 OR element ILIKE $1 OR summary ILIKE $1
    OR run_id ILIKE $1 OR finding_id ILIKE $1
LIMIT 128
"""
_COMMON_WORDS = ("click", "cart", "button") * 3
_BROWSING = ("\r", "G", "g", "\x1b[6~" * 20, "/\x15class:baseline\r", "G", "v", "G", "2", "]" * 20)


def _app(study: Path) -> Terminal:
    (study / ".reviewer" / "view.json").unlink(missing_ok=True)
    return Terminal([sys.executable, "-m", "reviewer", study])


def _add_rulings(study: Path, count: int) -> None:
    workspace = Workspace(study)
    writer = RulingWriter(workspace.record, "Benchmark")
    sample = f"SELECT run_id, finding_id FROM findings ORDER BY hash(place) LIMIT {count}"
    for row in workspace.store.rows(sample):
        writer.rule([Subject("finding", *row.values())], "confirmed")


def _say(what: str, seconds: float) -> None:
    print(f"  {what}: {seconds * 1000:,.1f} ms", file=sys.stderr)


def starts(sample: Path, large: Path, harlequin: str | None) -> Iterator[Ratio]:
    """Medians of starts taken in turn. The app's first frame counts once its tally and grid are there."""

    def has_data(screen: Screen) -> bool:
        return all(any(text in line for line in screen) for text in (" hits in ", "●"))

    def start(terminal: Terminal, shown: Callable[[Screen], bool]) -> float:
        with terminal:
            return terminal.seconds_until(shown, listen=1.5)

    def app_on(study: Path) -> Callable[[], float]:
        return lambda: start(_app(study), has_data)

    def harlequin_on(study: Path) -> Callable[[], float]:
        command = [str(harlequin), "--read-only", str(Workspace(study).store.path)]
        return lambda: start(Terminal(command), lambda screen: any("store-" in line for line in screen))

    studies = {"the sample": sample, "the large study": large}
    timers: dict[str, Callable[[], float]] = {
        "empty": lambda: start(Terminal(_EMPTY), lambda screen: "An empty app" in screen[0])
    }
    for name, study in studies.items():
        timers[name] = app_on(study)
        if harlequin:
            timers[f"Harlequin on {name}"] = harlequin_on(study)
    rounds = [{name: timer() for name, timer in timers.items()} for _ in range(STARTS + 1)][1:]
    median = {name: statistics.median(times[name] for times in rounds) for name in timers}
    for name, seconds in median.items():
        _say(f"start, {name}", seconds)
    for name in studies:
        yield f"warm start on {name}", "an empty Textual app", median[name] / median["empty"], "≤ 1.5×"
        if harlequin:
            ratio = median[name] / median[f"Harlequin on {name}"]
            yield "the same", "Harlequin opening that DuckDB file", ratio, "≤ 0.5×"


def _cursor(screen: Screen) -> object:
    """The list, once it has its cursor. Neighbouring rows can look alike."""
    rows = [line[:100] for line in screen[4:20]]
    return rows if any("▌" in row[:3] for row in rows) else None


def _status(screen: Screen) -> object:
    return screen[-2]


# For each kind of key: the keys that prepare for it, the keys pressed in turn, and what they change.
_KEYS: dict[str, tuple[str, str, Callable[[Screen], object]]] = {
    "move": ("3g", "j", _cursor),
    "jump to the end": ("3g", "Gg", _cursor),
    "step a run": ("2", "]" * 20 + "[" * 20, lambda screen: screen[2]),
    "make a call": ("3g", "cf", _status),
}


def _latencies(terminal: Terminal, name: str, presses: int, rng: random.Random) -> list[float]:
    prepare, keys, watched = _KEYS[name]
    terminal.send(prepare)
    terminal.pause(1)
    times = []

    def has_changed(screen: Screen) -> bool:
        return watched(screen) not in (before, None)

    for number in range(presses):
        before = watched(terminal.screen)
        terminal.send(keys[number % len(keys)])
        # At a person's uneven pace, so that keys also meet the work that earlier ones left in the background.
        pace = rng.uniform(0.08, 0.4)
        times.append(terminal.seconds_until(has_changed, pace))
    return times


@contextmanager
def _opened(study: Path) -> Iterator[Terminal]:
    """The app with its rulings loaded. The calls made in it are taken away again."""
    rulings = set(study.glob("rulings/triage/*"))
    with _app(study) as terminal:
        terminal.seconds_until_text("unreviewed")
        terminal.pause(3)
        yield terminal
    for path in set(study.glob("rulings/triage/*")) - rulings:
        path.unlink()


def keys(small: Path, large: Path) -> Iterator[Ratio]:
    """The two apps take turns, so that a machine whose speed drifts slows both alike."""
    with _opened(small) as few, _opened(large) as many:
        for name in _KEYS:
            times: dict[Terminal, list[float]] = {few: [], many: []}
            for turn in range(TURNS):
                for active, waiting in ((few, many), (many, few)):
                    # Or its work in the background would slow the other.
                    waiting.suspend()
                    active.resume()
                    times[active] += _latencies(active, name, PRESSES // TURNS, random.Random(turn))
            slowest = {terminal: statistics.quantiles(times[terminal], n=20)[-1] for terminal in times}
            for size, terminal in (("small", few), ("large", many)):
                _say(f"{name}, {size}, median", statistics.median(times[terminal]))
                _say(f"{name}, {size}, 95th percentile", slowest[terminal])
            ratio = slowest[many] / slowest[few]
            yield f"key to paint, 95th percentile: {name}", "the same on the small study", ratio, "≤ 1.5×"


def _bare_seconds(connection: duckdb.DuckDBPyConnection, word: str) -> float:
    start = time.perf_counter()
    connection.execute(_BARE_FILTER, [f"%{word}%"]).fetchall()
    return time.perf_counter() - start


def _paste(terminal: Terminal, word: str) -> float:
    """Seconds until the list's title has the word."""
    terminal.send("\x15")
    terminal.pause(1)
    terminal.send(f"\x1b[200~{word}\x1b[201~")
    seconds = terminal.seconds_until_text(f"· / {word} ")
    terminal.pause(1)
    return seconds


@contextmanager
def _filtering(study: Path) -> Iterator[Terminal]:
    with _opened(study) as terminal:
        terminal.send("3/")
        terminal.pause(1)
        yield terminal


def filters(small: Path, large: Path, words: dict[str, Sequence[str]]) -> Iterator[Ratio]:
    with _filtering(small) as terminal:
        # With next to nothing to search, what is left is the cost of painting.
        floor = statistics.median(_paste(terminal, word) for word in _COMMON_WORDS)
    _say("filter, small", floor)
    store = Workspace(large).store.path
    with _filtering(large) as terminal, duckdb.connect(store, read_only=True) as connection:
        for name, samples in words.items():
            pairs = [(_bare_seconds(connection, word), _paste(terminal, word)) for word in samples]
            bare, shown = map(statistics.median, zip(*pairs, strict=True))
            _say(f"filter, {name}", shown)
            _say(f"bare query, {name}", bare)
            yield f"a filter's first page painted: {name}", "the bare DuckDB query", shown / bare, "≤ 2×"


def memory(studies: dict[str, Path], words: Sequence[str]) -> Iterator[Ratio]:
    """The peak of a whole visit."""
    with Terminal(_EMPTY) as empty:
        empty.seconds_until_text("An empty app")
        empty_peak = empty.memory("VmHWM")
    for name, study in studies.items():
        with _filtering(study) as terminal:
            for word in words:
                _paste(terminal, word)
            for browsing in _BROWSING:
                terminal.send(browsing)
                terminal.pause(1)
            peak, libraries = terminal.memory("VmHWM"), terminal.memory("RssFile")
        print(
            f"  memory, {name}: {peak:.0f} MiB ({libraries:.0f} of library code), empty {empty_peak:.0f}",
            file=sys.stderr,
        )
        yield f"memory while browsing and filtering {name}", "an empty Textual app", peak / empty_peak, "≤ 4×"


def measure(workdir: Path, scale: float = 1.0) -> Iterator[Ratio]:
    """Studies that are already in `workdir` are used again."""
    sample, small, large, ruled = (
        workdir / name for name in ("sample", "small", f"large-{scale:g}", f"ruled-{scale:g}")
    )
    # As an install does, so that no start pays for compiling.
    compileall.compile_dir(Path(reviewer.__file__).parent, quiet=1)
    if not sample.exists():
        write_sample(DEFAULT, sample)
    shutil.rmtree(small, ignore_errors=True)
    make_study(small, findings=1_000, runs=100, events=10_000)
    if not large.exists():
        sizes = {"findings": FINDINGS, "runs": RUNS, "events": EVENTS}
        make_study(large, **{name: round(size * scale) for name, size in sizes.items()})
    if not ruled.exists():
        shutil.copytree(large, ruled)
        _add_rulings(ruled, round(RULINGS * scale))
    for study in (sample, small, large, ruled):
        Workspace(study).record.refresh()
    yield from starts(sample, ruled, shutil.which("harlequin"))
    yield from keys(small, ruled)
    rare = [f"run-{number * round(RUNS * scale) // (FILTERS + 1):06}" for number in range(1, FILTERS + 1)]
    yield from filters(small, large, {"a rare word": rare, "a common word": _COMMON_WORDS})
    visited = {"the small study": small, "the large study": large, "it with its rulings": ruled}
    yield from memory(visited, [*rare, *_COMMON_WORDS])
