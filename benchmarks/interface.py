"""How fast the app starts, answers keys and filters, and how much memory it takes, in a real terminal."""

import random
import re
import shutil
import signal
import statistics
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from benchmarks.build import EVENTS, FINDINGS, RUNS
from benchmarks.studies import make_study
from benchmarks.terminal import Screen, Terminal
from reviewer.rulings.subjects import Subject
from reviewer.rulings.writer import RulingWriter
from reviewer.samples import DEFAULT, write_sample
from reviewer.workspace import Workspace

RULINGS = 10_000
STARTS, PRESSES, TURNS, FILTERS = 11, 60, 3, 7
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
_COMMON_WORDS = ("click", "cart", "button") * 2
_BROWSING = ("\r", "G", "g", "\x1b[6~" * 20, "/\x15class:baseline\r", "G", "v", "G", "2", "]" * 20)


def _app(study: Path) -> Terminal:
    # Only a small study starts grouped, and the two are compared on the same list.
    (study / ".reviewer" / "view.json").write_text('{"triage.grouped": false}')
    return Terminal([sys.executable, "-m", "reviewer", study])


def _add_rulings(study: Path, count: int) -> None:
    """Write one ruling for each of `count` findings. Their anchors are made at once, to save the time."""
    workspace = Workspace(study)
    record = workspace.record
    writer = RulingWriter(record, "Benchmark")
    sample = f"SELECT run_id, finding_id FROM findings ORDER BY hash(place) LIMIT {count}"
    subjects = [Subject("finding", *row.values()) for row in workspace.store.rows(sample)]
    with record.writing():
        for subject, anchor in record.anchors.make(subjects).items():
            details = {"call": "confirmed", "anchors": {str(subject): anchor}}
            writer.write("triage", f"confirmed {subject.scope} {subject.id}", "", [subject], details=details)


def _say(what: str, seconds: float) -> None:
    print(f"  {what}: {seconds * 1000:,.1f} ms", file=sys.stderr)


def starts(sample: Path, large: Path, harlequin: str | None) -> Iterator[Ratio]:
    """Take medians of starts made in turn. A first frame counts once the answer and rows are there."""

    def has_data(screen: Screen) -> bool:
        return all(any(text in line for line in screen) for text in (" noticed ", "●"))

    def start(terminal: Terminal, shown: Callable[[Screen], bool]) -> float:
        with terminal:
            return terminal.seconds_until(shown, listen=0.8)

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
        yield f"warm start on {name}", "an empty Textual app", median[name] / median["empty"], "≤ 1.4×"
        if harlequin:
            ratio = median[name] / median[f"Harlequin on {name}"]
            yield "the same", "Harlequin opening that DuckDB file", ratio, "≤ 0.5×"


def _cursor(screen: Screen) -> object:
    """Return the list, once it has its cursor. Neighbouring rows can look alike."""
    rows = [line[:100] for line in screen[4:20]]
    return rows if any("▌" in row[:3] for row in rows) else None


def _run_heading(screen: Screen) -> object:
    return next((line for line in screen[2:14] if re.search(r"\d of \d", line)), None)


def _status(screen: Screen) -> object:
    return screen[-2].strip() or None


# For each kind of key: the keys that prepare for it, the keys pressed in turn, and what they change.
_KEYS: dict[str, tuple[str, str, Callable[[Screen], object]]] = {
    "move": ("3g", "j", _cursor),
    "jump to the end": ("3g", "Gg", _cursor),
    "step a run": ("2", "]" * 10 + "[" * 10, _run_heading),
    "make a call": ("3g", "cf", _status),
}


def _latencies(terminal: Terminal, name: str, presses: int, rng: random.Random) -> list[float]:
    prepare, keys, watched = _KEYS[name]
    terminal.send(prepare)
    terminal.wait_for_quiet()
    times = []

    def has_changed(screen: Screen) -> bool:
        return watched(screen) not in (before, None)

    for number in range(presses):
        before = watched(terminal.screen)
        terminal.send(keys[number % len(keys)])
        # At a quick person's uneven pace, so that keys also meet the work that earlier ones left behind.
        times.append(terminal.seconds_until(has_changed, listen=rng.uniform(0.06, 0.2)))
    return times


@contextmanager
def _opened(study: Path) -> Iterator[Terminal]:
    """Run the app until its rulings are loaded. The calls made in it are taken away again."""
    rulings = set(study.glob("rulings/triage/*"))
    with _app(study) as terminal:
        terminal.seconds_until(lambda screen: all(word in str(screen) for word in (" CI ", "frozen")))
        terminal.wait_for_quiet()
        yield terminal
    for path in set(study.glob("rulings/triage/*")) - rulings:
        path.unlink()


def _in_turns(few: Terminal, many: Terminal) -> Iterator[Terminal]:
    """Give each app a turn while the other is stopped, so that its work in the background slows neither."""
    for active, waiting in ((few, many), (many, few)):
        waiting.signal(signal.SIGSTOP)
        yield active
        waiting.signal(signal.SIGCONT)


def keys(small: Path, large: Path) -> Iterator[Ratio]:
    """Time keys on both studies in turns, so that a machine whose speed drifts slows both alike."""
    with _opened(small) as few, _opened(large) as many:
        for name in _KEYS:
            times: dict[Terminal, list[float]] = {few: [], many: []}
            for turn in range(TURNS):
                for active in _in_turns(few, many):
                    times[active] += _latencies(active, name, PRESSES // TURNS, random.Random(turn))
            slowest = {terminal: statistics.quantiles(times[terminal], n=20)[-1] for terminal in times}
            for size, terminal in (("small", few), ("large", many)):
                _say(f"{name}, {size}, median", statistics.median(times[terminal]))
                _say(f"{name}, {size}, 95th percentile", slowest[terminal])
            ratio = slowest[many] / slowest[few]
            yield f"key to paint, 95th percentile: {name}", "the same on the small study", ratio, "≤ 1.5×"


def _paste(terminal: Terminal, word: str) -> float:
    """Paste a word into the empty filter, and return the seconds until the list's title has it."""
    terminal.send("\x15")
    terminal.wait_for_quiet()
    terminal.send(f"\x1b[200~{word}\x1b[201~")
    seconds = terminal.seconds_until_text(f"· / {word} ", listen=0.1)
    terminal.wait_for_quiet()
    return seconds


@contextmanager
def _filtering(study: Path) -> Iterator[Terminal]:
    with _opened(study) as terminal:
        terminal.send("3/")
        terminal.wait_for_quiet()
        yield terminal


def _peak_after_browsing(terminal: Terminal, name: str) -> float:
    for browsing in _BROWSING:
        terminal.send(browsing)
        terminal.wait_for_quiet()
    peak, libraries = terminal.memory("VmHWM"), terminal.memory("RssFile")
    print(f"  memory, {name}: {peak:.0f} MiB, of which {libraries:.0f} is library code", file=sys.stderr)
    return peak


def filters_and_memory(small: Path, large: Path, ruled: Path, rare_words: Sequence[str]) -> Iterator[Ratio]:
    """Time the same filters on both studies in turns, then browse, and read the peak of each whole visit."""
    with Terminal(_EMPTY) as empty:
        empty.seconds_until_text("An empty app")
        empty_peak = empty.memory("VmHWM")
    peaks = {}
    with _filtering(small) as few, _filtering(large) as many:
        for name, words in {"a common word": _COMMON_WORDS, "a rare word": rare_words}.items():
            times: dict[Terminal, list[float]] = {few: [], many: []}
            for active in _in_turns(few, many):
                times[active] += [_paste(active, word) for word in words]
            on_few, on_many = statistics.median(times[few]), statistics.median(times[many])
            _say(f"filter, {name}, small", on_few)
            _say(f"filter, {name}, large", on_many)
            yield (
                f"a filter's first page painted: {name}",
                "the same on the small study",
                on_many / on_few,
                "≤ 1.5×",
            )
        peaks["the large study", "≤ 4×"] = _peak_after_browsing(many, "large")
    with _filtering(ruled) as terminal:
        for word in (*_COMMON_WORDS[:3], *rare_words[:3]):
            _paste(terminal, word)
        peaks["it with its rulings", "≤ 4.5×"] = _peak_after_browsing(terminal, "with rulings")
    for (name, target), peak in peaks.items():
        yield f"memory while browsing and filtering {name}", "an empty Textual app", peak / empty_peak, target


def make_studies(workdir: Path, scale: float) -> tuple[Path, Path, Path, Path]:
    """Make the sample, a small study, a large one, and the large one with rulings, unless they are there."""
    sample, small = workdir / "sample", workdir / "small"
    large, ruled = workdir / f"browsed-{scale:g}", workdir / f"ruled-{scale:g}"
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
    return sample, small, large, ruled


def measure(workdir: Path, scale: float = 1.0) -> Iterator[Ratio]:
    """Measure the app's start, keys, filters and memory."""
    sample, small, large, ruled = make_studies(workdir, scale)
    yield from starts(sample, ruled, shutil.which("harlequin"))
    yield from keys(small, ruled)
    # Each names a run that both studies have, and has too few rows to end the search early.
    rare = [f"run-{number * 10:06}" for number in range(1, FILTERS + 1)]
    yield from filters_and_memory(small, large, ruled, rare)
