"""A log, and how to read it."""

from collections.abc import Sequence
from dataclasses import dataclass

from reviewer.followup.changes.conditions import Condition


@dataclass(frozen=True, kw_only=True)
class LogSource:
    """Its fields are flags of `attribute` and `change`, and keys of a ledger entry's `prediction`.

    `state` is a column or a condition. With neither it nor the table of `switches`, every row is on.
    `event` is the value that a rate counts. `pattern` makes columns from lines of plain text.
    """

    log: str
    pattern: str | None = None
    time: str
    value: str | None
    state: str | None = None
    switches: str | None = None
    switch_time: str | None = None
    switch_state: str | None = None
    pair: str | None = None
    where: Sequence[Condition] = ()
    ignore: Sequence[str] = ()
    measure: str = "median_ratio"
    event: str | None = None

    @property
    def is_rate(self) -> bool:
        return self.measure != "median_ratio"
