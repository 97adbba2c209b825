"""A study's results as Polars frames, for notebooks and scripts."""

from os import PathLike
from pathlib import Path

import polars as pl

from reviewer.common.errors import ReviewerError
from reviewer.common.sql_quoting import identifier
from reviewer.results.rates import rates_of
from reviewer.results.user_sql import UserSql, distinct_names
from reviewer.workspace import Workspace

# Polars takes DuckDB's sums of integers for decimals, and can't take the other types at all.
_CASTS = {"hugeint": "::BIGINT"} | dict.fromkeys(("interval", "union", "variant"), "::VARCHAR")
_INTERVAL = pl.List(pl.Float64)
_RATES: dict[str, type[pl.DataType] | pl.DataType] = {
    "run_id": pl.String,
    "defect_id": pl.String,
    "n": pl.Int64,
    "caught": pl.Int64,
    "rate": pl.Float64,
    "interval": _INTERVAL,
    "design_effect": pl.Float64,
    "icc": pl.Float64,
    "effective_n": pl.Float64,
    "cluster_interval": _INTERVAL,
    "ceiling": pl.Float64,
    "control_rate": pl.Float64,
    "sessions_for_power": pl.Int64,
}


class Study:
    """The study in a folder. Each method answers for its files and rulings as they are at that moment.

    A frame has the same columns and types whether or not it has rows. Bad input raises `ReviewerError`.
    """

    def __init__(self, folder: str | PathLike[str] = ".") -> None:
        self._open(Path(folder).expanduser())

    def __repr__(self) -> str:
        return f"Study({str(self.folder)!r})"

    @property
    def folder(self) -> Path:
        return self._workspace.folder

    def verdicts(self) -> pl.DataFrame:
        """Each defect in each run: its verdict, basis, caveats, call, and what it is as ruled."""
        return self.sql("FROM verdicts")

    def findings(self) -> pl.DataFrame:
        """Each finding, with its class and call."""
        return self.sql("FROM findings")

    def sessions(self) -> pl.DataFrame:
        """How many sessions stand behind each verdict."""
        return self.sql("FROM session_counts ORDER BY run_id, defect_id")

    def survival(self) -> pl.DataFrame:
        """Whether each other population agrees with the reference."""
        return self.sql("FROM survival ORDER BY defect_id, pairing, population")

    def stability(self) -> pl.DataFrame:
        """Whether reruns of a defect agree."""
        return self.sql("FROM stability ORDER BY defect_id, pairing, population")

    def rates(self) -> pl.DataFrame:
        """Each scored verdict in a run with sessions: its rate, intervals, ceiling and power."""
        self._refresh()
        return pl.DataFrame([rate.as_json() for rate in rates_of(self._workspace.store)], schema=_RATES)

    def rulings(self) -> pl.DataFrame:
        """Every entry of the record, oldest first, with its status."""
        return self.sql("FROM rulings")

    def sql(self, query: str) -> pl.DataFrame:
        """The result of one read-only query over the views that `reviewer sql` lists."""
        self._refresh()
        with self._sql.relation(query) as relation:
            columns = zip(distinct_names(relation.columns), relation.types, strict=True)
            selected = [
                f"#{number}{_CASTS.get(kind.id, '')} AS {identifier(name)}"
                for number, (name, kind) in enumerate(columns, 1)
            ]
            try:
                return pl.DataFrame(relation.project(", ".join(selected)))
            except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
                raise ReviewerError(f"The query gave no frame: {error}") from error

    def _open(self, folder: Path) -> None:
        self._workspace = Workspace(folder)
        self._sql = UserSql(self._workspace)

    def _refresh(self) -> None:
        if self._workspace.is_outdated():
            self._open(self.folder)
        else:
            self._workspace.record.refresh()
