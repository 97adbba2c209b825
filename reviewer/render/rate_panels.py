"""The panels about rates: their intervals, what their sessions are worth, and their power."""

from rich.text import Text

from reviewer.estimators.power import exact_power, sessions_for_exact_power
from reviewer.render import marks, plot
from reviewer.render.rate_rows import RateRows, rate_cautions
from reviewer.render.table import Cell, Sheet, TableColumn, TableRow, numbers
from reviewer.results.rates import Rate

_CAUGHT = TableColumn("caught", right=True)
_BAR = TableColumn(span=(10, 30), optional=True)
_RATES_LEAD = (
    "The sessions that caught the defect, out of those that reached it. In a run without events, every"
    " usable session counts as having reached it."
)
_COUPLING_LEAD = (
    "Sessions of one archetype tend to act alike, so an interval that takes them as independent is too"
    " narrow. Worth is how many independent sessions would tell as much. Deff, the design effect, is how"
    " many times the variance grows, and ICC is the correlation within an archetype."
)
_POWER_LEAD = (
    "How many sessions an arm needs for an 80% chance that Fisher's exact test tells its rate from the"
    " controls': at the rate seen, and at the low and high ends of its interval. Power is the chance that"
    " this run had. The published formula asks for too few where the numbers are small. These figures take"
    " sessions as independent."
)


def rates_sheet(shown: RateRows) -> Sheet:
    """Draw each rate on its interval, with the rate that was predicted."""
    plotted = [rate for rate in shown.rates if not rate.no_rate]
    kinds = {rate.interval_kind for rate in plotted}
    predicted = any(rate.ceiling is not None for rate in plotted)
    columns = [
        _CAUGHT,
        TableColumn(plot.PERCENT_AXIS, span=(17, 101)),
        TableColumn("interval", right=True),
        TableColumn("rate", right=True, optional=True),
        *([TableColumn("predicted", right=True, optional=True)] if predicted else []),
    ]
    keys = [
        (plot.POINT.text(), "rate", bool(plotted)),
        (plot.INTERVAL.text("━"), "95% cluster interval", "cluster" in kinds),
        (plot.INTERVAL.text("━"), "95% Clopper-Pearson interval over personas", "exact" in kinds),
        (plot.THIN_INTERVAL.text("─"), "95% bootstrap: under two archetypes", "bootstrap" in kinds),
        (plot.PREDICTED.text(), "predicted", predicted),
        (plot.AS_PREDICTED.text(), "rate as predicted", predicted),
    ]
    return Sheet(
        [TableColumn(), *(columns if plotted else [])],
        shown.rows(_rate_row),
        _RATES_LEAD,
        [(mark, meaning) for mark, meaning, used in keys if used],
        Text(" ".join(rate_cautions(shown.rates)), "yellow"),
    )


def _rate_row(rate: Rate) -> TableRow:
    if not (interval := rate.leading_interval):
        return TableRow(note=Text(rate.no_rate or "", "dim"))
    is_thin = rate.interval_kind == "bootstrap"
    drawing = plot.IntervalDrawing(rate.share.rate, interval, predicted=rate.ceiling, is_thin=is_thin)
    ceiling = "" if rate.ceiling is None else Text(f"{rate.ceiling:.1%}", "magenta")
    return TableRow([str(rate.share), drawing, interval.in_whole_percent(), f"{rate.rate:.1%}", ceiling])


def why_no_coupling(rate: Rate) -> str | None:
    return rate.no_clusters if rate.independent_sessions else rate.no_catch


def coupling_sheet(shown: RateRows) -> Sheet:
    """Draw what each rate's sessions are worth, given that those of an archetype act alike."""
    columns = [TableColumn(), _CAUGHT, *numbers("if independent")]
    if any(rate.clusters for rate in shown.rates):
        columns += [*numbers("worth"), _BAR, *numbers("deff", "ICC")]
    return Sheet(columns, shown.rows(_coupling_row), _COUPLING_LEAD)


def _coupling_row(rate: Rate) -> TableRow:
    cells: list[Cell] = [str(rate.share), str(rate.interval)]
    if clusters := rate.clusters:
        cells += [f"{clusters.effective_n:.1f}", marks.bar(clusters.effective_n / rate.share.n, "cyan")]
        cells += [f"{value:.2f}" for value in (clusters.design_effect, clusters.icc) if value is not None]
    return TableRow(cells, Text(rate.no_correlation, "dim") if rate.no_correlation else None)


def power_sheet(shown: RateRows) -> Sheet:
    """Draw the sessions that each arm needs, and the power that it had."""
    uncontrolled = any(rate.control_rate is None for rate in shown.rates)
    lead = _POWER_LEAD + (" A run with no control is compared with a rate of 0." if uncontrolled else "")
    columns = [TableColumn(), _CAUGHT, *numbers("formula", "needs", "at low", "at high", "power"), _BAR]
    return Sheet(columns, shown.rows(_power_row), lead)


def _power_row(rate: Rate) -> TableRow:
    assert rate.leading_interval
    control = rate.control_rate or 0.0
    needs = (sessions_for_exact_power(one, control) for one in (rate.share.rate, *rate.leading_interval))
    sessions, *ends = map(_many, needs)
    achieved = exact_power(rate.share.rate, control, rate.share.n)
    power = ">99%" if achieved >= 0.995 else f"{achieved:.0%}"
    drawn = marks.bar(achieved, "green" if achieved >= 0.8 else "yellow")
    formula = Text(_many(rate.sessions_for_power), "dim")
    return TableRow([str(rate.share), formula, Text(sessions, "bold"), *ends, power, drawn])


def _many(sessions: int | None) -> str:
    if sessions is None:
        return "never"
    return f"{sessions:,}" if sessions < 100_000 else ">99,999"
