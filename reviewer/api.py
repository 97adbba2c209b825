"""A study's results as Polars frames, for notebooks and scripts."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl
from msgspec import to_builtins

from reviewer.common.errors import ReviewerError
from reviewer.common.sql_quoting import identifier
from reviewer.results.compare import Comparison
from reviewer.results.contrasts import Contrasts
from reviewer.results.rates import rates_of
from reviewer.results.user_sql import UserSql
from reviewer.results.what_if import ruled_under
from reviewer.study.settings import with_criterion
from reviewer.workspace import Workspace

# Polars takes DuckDB's sums of integers for decimals, and can't take the other types at all.
_CASTS = {"hugeint": "::BIGINT"} | dict.fromkeys(("interval", "union", "variant"), "::VARCHAR")
_POLARS_TYPES: dict[type, pl.DataType] = {
    str: pl.String(),
    int: pl.Int64(),
    float: pl.Float64(),
    bool: pl.Boolean(),
    list: pl.List(pl.Float64),
}
_RATES: dict[str, type] = {
    "run_id": str,
    "defect_id": str,
    "n": int,
    "caught": int,
    "rate": float,
    "interval": list,
    "design_effect": float,
    "icc": float,
    "effective_n": float,
    "cluster_interval": list,
    "among": str,
    "ceiling": float,
    "control_rate": float,
    "sessions_for_power": int,
}
_CONTRASTS: dict[str, type] = {
    **dict.fromkeys(("defect_id", "arm", "pairing", "measure"), str),
    "personas": int,
    **dict.fromkeys(("control", "seeded", "change"), float),
    "interval": list,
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
        """List each defect in each run, with its verdict, caveats and call, and if it was noticed."""
        return self.sql("FROM verdicts")

    def findings(self) -> pl.DataFrame:
        """List each finding, with its class and call."""
        return self.sql("FROM findings")

    def sessions(self) -> pl.DataFrame:
        """Count the sessions behind each verdict."""
        return self.sql("FROM session_counts ORDER BY run_id, defect_id")

    def survival(self) -> pl.DataFrame:
        """Tell whether each other population agrees with the reference."""
        return self.sql("FROM survival ORDER BY defect_id, pairing, population")

    def stability(self) -> pl.DataFrame:
        """Tell whether reruns of a defect agree."""
        return self.sql("FROM stability ORDER BY defect_id, pairing, population")

    def rates(self) -> pl.DataFrame:
        """List each scored verdict in a run with sessions, with its rate, intervals, ceiling and power."""
        self._refresh()
        return _frame([rate.as_json() for rate in rates_of(self._workspace.store)], _RATES)

    def detectors(self, by: str | None = None, **criterion: int | bool) -> pl.DataFrame:
        """Rank the populations as `reviewer compare` does. Keywords try another criterion, as `--set` does.

        `by` names a column of the defects, and gives rows for each of its values, under `group`.
        """
        return _comparison_frame(self._comparison(by, criterion), of_pairs=False)

    def pairs(self, by: str | None = None, **criterion: int | bool) -> pl.DataFrame:
        """Compare each pair of detectors on the defects that both were tried on. See `detectors`."""
        return _comparison_frame(self._comparison(by, criterion), of_pairs=True)

    def found_by_any(self, by: str | None = None, **criterion: int | bool) -> pl.DataFrame:
        """Count the `defects` that were tried, and those that `any` population noticed. See `detectors`."""
        comparison = self._comparison(by, criterion)
        groups = {None: comparison} if by is None else comparison.groups
        rows = [
            {"group": value, "any": one.any.caught, "defects": one.any.n} for value, one in groups.items()
        ]
        frame = _frame(rows, {"group": str, "any": int, "defects": int})
        return frame.drop("group") if by is None else frame

    def contrasts(self) -> pl.DataFrame:
        """List each paired change between a control and a seeded arm, with a row for each measure."""
        self._refresh()
        rows = [
            {"defect_id": one.defect_id, "arm": one.arm, "pairing": one.pairing, "measure": measure}
            | change._asdict()
            for one in Contrasts.of(self._workspace.store).changes
            for measure, change in one.measures.items()
        ]
        return _frame(rows, _CONTRASTS)

    def rulings(self) -> pl.DataFrame:
        """List every entry of the record, oldest first, with its status."""
        return self.sql("FROM rulings")

    def sql(self, query: str) -> pl.DataFrame:
        """Run one read-only query over the views that `reviewer sql` lists."""
        self._refresh()
        with self._sql.relation(query) as relation:
            columns = zip(relation.columns, relation.types, strict=True)
            selected = [
                f"#{number}{_CASTS.get(kind.id, '')} AS {identifier(name)}"
                for number, (name, kind) in enumerate(columns, 1)
            ]
            try:
                return pl.DataFrame(relation.project(", ".join(selected)))
            except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
                raise ReviewerError(f"The query gave no frame: {error}") from error

    def _comparison(self, by: str | None, criterion: Mapping[str, int | bool]) -> Comparison:
        self._refresh()
        settings = with_criterion(self._workspace.settings, criterion, "The criterion")
        with ruled_under(self._workspace, settings) as store:
            return Comparison.of(store, by).within_limits()

    def _open(self, folder: Path) -> None:
        self._workspace = Workspace(folder)
        self._sql = UserSql(self._workspace)

    def _refresh(self) -> None:
        if self._workspace.is_outdated():
            self._open(self.folder)
        else:
            self._workspace.record.refresh()


def _comparison_frame(comparison: Comparison, of_pairs: bool) -> pl.DataFrame:
    return _frame(comparison.records(of_pairs), comparison.columns(of_pairs))


def _frame(rows: list[dict[str, Any]], columns: Mapping[str, type]) -> pl.DataFrame:
    schema = {name: _POLARS_TYPES[kind] for name, kind in columns.items()}
    # Polars would read an Interval as null, so it first becomes a plain tuple.
    return pl.DataFrame(to_builtins(rows), schema)
