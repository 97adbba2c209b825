"""Hit counts, as frozen and as ruled."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from reviewer.common.text import pluralise
from reviewer.results.answer import Answer
from reviewer.store.store import Row, Store

UNREVIEWED = "unreviewed"
_UNMARKED = "without expected misses or non-blind defects"


@dataclass
class Tally:
    """Counts of some verdicts. Only the `scoreable` ones, which are hits and misses, go into a hit rate."""

    verdicts: Counter[str] = field(default_factory=Counter)
    as_ruled: Counter[str] = field(default_factory=Counter)
    bases: Counter[str] = field(default_factory=Counter)
    hits_by_call: Counter[str] = field(default_factory=Counter)
    scoreable: int = 0
    ruled_scoreable: int = 0
    not_scanned: int = 0
    needs_review: int = 0
    doubted_hits: int = 0
    # Hits with no call of their own, that are misses as ruled because their findings were dismissed.
    undermined_hits: int = 0
    page_hits_firing_without_defect: int = 0

    @classmethod
    def of(cls, counts: Iterable[Row]) -> "Tally":
        tally = cls()
        for row in counts:
            tally._add(row, row["count"])
        return tally

    def _add(self, row: Row, count: int) -> None:
        self.verdicts[row["verdict"]] += count
        self.as_ruled[row["as_ruled"]] += count
        if row["scoreable"]:
            self.scoreable += count
        if row["ruled_scoreable"]:
            self.ruled_scoreable += count
        if row["not_scanned"]:
            self.not_scanned += count
        if row["needs_review"]:
            self.needs_review += count
        if row["verdict"] != "hit":
            return
        self.bases[row["basis"]] += count
        self.hits_by_call[row["call"] or UNREVIEWED] += count
        if row["call"] is None and row["as_ruled"] == "miss":
            self.undermined_hits += count
        if row["doubted"]:
            self.doubted_hits += count
        if row["basis"] == "page" and row["fires_without_defect"]:
            self.page_hits_firing_without_defect += count

    @property
    def hits(self) -> int:
        return self.verdicts["hit"]

    @property
    def rate(self) -> float:
        return self.hits / self.scoreable if self.scoreable else 0.0

    @property
    def ruled_hits(self) -> int:
        return self.as_ruled["hit"]

    @property
    def frozen_text(self) -> str:
        return f"{pluralise(self.hits, 'hit')} in {self.scoreable:,}"

    @property
    def ruled_text(self) -> str:
        return f"{pluralise(self.ruled_hits, 'hit')} in {self.ruled_scoreable:,}"

    @property
    def calls_text(self) -> str:
        calls = ", ".join(f"{count:,} {call}" for call, count in sorted(self.hits_by_call.items()))
        return f"{calls} ({self.undermined_text})" if self.undermined_hits else calls

    @property
    def undermined_text(self) -> str:
        return f"{self.undermined_hits:,} lost to calls on their findings"

    def as_json(self) -> dict[str, object]:
        return {
            "hits": self.hits,
            "scoreable": self.scoreable,
            "on_element": self.bases["element"],
            "on_page": self.bases["page"],
            "hits_as_ruled": self.ruled_hits,
            "scoreable_as_ruled": self.ruled_scoreable,
            "hits_by_call": dict(sorted(self.hits_by_call.items())),
            "not_scanned": self.not_scanned,
            "needs_review": self.needs_review,
        }


@dataclass
class Tallies:
    """The tally of a whole study, and of its parts.

    An `unmarked` tally leaves out the defects that are marked as not blind or as expected misses. There is
    none where no defect is marked.
    """

    whole: Tally
    unmarked: Tally | None
    by_population: dict[str | None, Tally]
    controls: int
    controls_with_findings: int
    answer: Answer
    unmarked_by_population: dict[str | None, Tally] = field(default_factory=dict)

    @classmethod
    def of(cls, ruled: Store) -> "Tallies":
        counts = ruled.query("tally")
        populations: dict[str | None, list[Row]] = {}
        for row in counts:
            populations.setdefault(row["population"], []).append(row)
        (controls,) = ruled.query("control_counts")
        return cls(
            Tally.of(counts),
            _unmarked(counts),
            {population: Tally.of(rows) for population, rows in populations.items()},
            controls["controls"],
            controls["with_findings"],
            Answer.of(ruled),
            {name: tally for name, rows in populations.items() if (tally := _unmarked(rows))},
        )

    @property
    def of_detectors(self) -> bool:
        return self.answer.rivals

    def whole_json(self) -> dict[str, object]:
        """Give the `tally` of `reviewer score --json`."""
        return self.whole.as_json() | self.answer.whole.as_json()

    def populations_json(self) -> list[dict[str, object]]:
        """Give its `tally_by_population`."""
        return [
            {"population": one.population} | self.by_population[one.population].as_json() | one.as_json()
            for one in self.answer.populations
        ]

    def lines(self) -> dict[str, Tally]:
        """Give each tally a label, in the order to show them. Different detectors are never added up."""
        if self.of_detectors:
            return self._detector_lines()
        lines = {"All": self.whole}
        if self.unmarked:
            lines[_UNMARKED.capitalize()] = self.unmarked
        if len(self.by_population) > 1:
            lines |= {
                f"Population {name or '(unnamed)'}": tally for name, tally in self.by_population.items()
            }
        return lines

    def _detector_lines(self) -> dict[str, Tally]:
        ranked = [one.population for one in self.answer.detectors]
        lines = {f"Detector {name or '(unnamed)'}": self.by_population[name] for name in ranked}
        for name in ranked:
            if name in self.unmarked_by_population:
                lines[f"{name or '(unnamed)'}, {_UNMARKED}"] = self.unmarked_by_population[name]
        return lines


def _unmarked(counts: list[Row]) -> Tally | None:
    rows = [row for row in counts if not row["marked"]]
    return Tally.of(rows) if len(rows) < len(counts) else None
