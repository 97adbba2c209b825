"""Hit counts, as frozen and as ruled."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from reviewer.common.sequences import group_by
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
    not_scanned: int = 0
    needs_review: int = 0
    doubted_hits: int = 0

    @classmethod
    def of(cls, counts: Iterable[Row]) -> "Tally":
        tally = cls()
        for row in counts:
            count = row["count"]
            tally.verdicts[row["verdict"]] += count
            tally.as_ruled[row["as_ruled"]] += count
            tally.not_scanned += count * row["not_scanned"]
            tally.needs_review += count * row["needs_review"]
            if row["verdict"] == "hit":
                tally.bases[row["basis"]] += count
                tally.hits_by_call[row["call"] or UNREVIEWED] += count
                tally.doubted_hits += count * row["doubted"]
        return tally

    @property
    def scoreable(self) -> int:
        return self.hits + self.verdicts["miss"]

    @property
    def ruled_scoreable(self) -> int:
        return self.ruled_hits + self.as_ruled["miss"]

    @property
    def hits(self) -> int:
        return self.verdicts["hit"]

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
        return ", ".join(f"{count:,} {call}" for call, count in sorted(self.hits_by_call.items()))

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
    unmarked_by_population: dict[str | None, Tally]

    @classmethod
    def of(cls, ruled: Store) -> "Tallies":
        counts = ruled.query("tally")
        populations = group_by(counts, lambda row: row["population"])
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
        if self.answer.rivals:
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
