"""What came after `dead-chip`: three changes with their logs, and a pilot's results to audit."""

import json
from datetime import datetime, timedelta

from reviewer.common import front_matter
from sample_data.generate.dice import Dice
from sample_data.generate.rulings import AUTHOR, COUPLING, made_up_id
from sample_data.generate.tables import Row, as_csv

_RECORDED = "2026-10-12T08:30:00-07:00"


def _moment(day: int) -> datetime:
    return datetime.fromisoformat(f"2026-10-{day}T09:00:00-07:00")


def _entry(name: str, why: str, made: datetime, **fields: object) -> dict[str, str]:
    front = {"format": 1, "id": name, "recorded_at": _RECORDED, "made_at": made.isoformat(), "author": AUTHOR}
    body = f"{why}\n\nThis entry and its log are made up, like the rest of the sample."
    return {f"ledger/{_RECORDED[:10]}-{name}.md": front_matter.render(front | fields, body)}


def _around(dice: Dice, median: int, count: int) -> list[int]:
    """Whole numbers with exactly this median, and a longer tail above it than below."""
    spread = [dice.between(0, median // 4) * dice.between(1, 4) // 4 for _ in range((count - 1) // 2)]
    middle = [median] * (count - 2 * len(spread))
    return dice.shuffled([*(median - gap for gap in spread), *middle, *(median + 2 * gap for gap in spread)])


def _separate_plans() -> dict[str, str]:
    """A real effect, measured by switching back and forth."""
    dice, start = Dice("separate plans"), _moment(13)
    rows: list[Row] = []
    for block in range(16):
        is_on = block % 2 == 0
        for number, steps in enumerate(_around(dice, (19 if is_on else 12) + dice.between(-1, 1), 9)):
            rows.append(
                {
                    "time": (start + timedelta(minutes=45 * block + 5 * number)).isoformat(),
                    "own_plan": "on" if is_on else "off",
                    "archetype": ("power_user", "newcomer", "browser")[number % 3],
                    "unshared_steps": steps,
                }
            )
    log = "logs/plans.csv"
    return {log: as_csv(rows)} | _entry(
        "separate-plans",
        "Sessions of one archetype share a plan. Given its own, each should take more unshared steps.",
        start,
        what="Plan each session on its own",
        before="0.9.2",
        after="0.10.0",
        revert="Set SHARED_PLANS=1",
        resolve_by="2026-10-16",
        decision=made_up_id(COUPLING),
        prediction={
            "log": log,
            "time": "time",
            "value": "unshared_steps",
            "state": "own_plan",
            "measure": "median_ratio",
            "at_least": 1.2,
        },
    )


def _screenshots() -> dict[str, str]:
    """Slower with the change on, but the baseline never came back."""
    dice, moment = Dice("screenshots"), _moment(15)
    rows: list[Row] = []
    switches: list[Row] = []
    for state, hundredths, count in (("off", 330, 44), ("on", 430, 79), ("off", 390, 68)):
        switches.append({"time": moment.isoformat(), "state": state})
        for duration in _around(dice, hundredths, count):
            moment += timedelta(seconds=dice.between(60, 180))
            rows.append({"time": moment.isoformat(), "seconds": f"{duration / 100:.2f}"})
        moment += timedelta(minutes=2)
    log, history = "logs/steps.csv", "logs/screenshot-switches.csv"
    return {log: as_csv(rows), history: as_csv(switches)} | _entry(
        "screenshots",
        "Findings are hard to judge without seeing the page. It should slow a step by a tenth at most.",
        datetime.fromisoformat(str(switches[1]["time"])),
        what="Take a screenshot at every step",
        before="0.10.0",
        after="0.10.1",
        revert="Set SCREENSHOTS=0",
        resolve_by="2026-10-19",
        prediction={
            "log": log,
            "time": "time",
            "value": "seconds",
            "switches": history,
            "measure": "median_ratio",
            "at_most": 1.1,
        },
    )


def _cost_stop() -> dict[str, str]:
    """Too little has happened to say."""
    start = _moment(19)
    rows = [
        {"time": (start + timedelta(hours=hours)).isoformat(), "cost": cost, "over_budget": False}
        for hours, cost in ((1, "2.10"), (5, "3.45"))
    ]
    log = "logs/costs.csv"
    return {log: as_csv(rows)} | _entry(
        "cost-stop",
        "Visitors who keep clicking a dead chip make an arm cost several times the usual.",
        start,
        what="Stop an arm when it has spent its budget",
        before="0.10.1",
        after="0.10.2",
        revert="Set ARM_BUDGET=0",
        resolve_by="2026-11-02",
        prediction={"log": log, "time": "time", "value": "over_budget", "measure": "count", "at_most": 0},
    )


def _effect(value: float, ci95: list[float], p: float, holm: float, **more: object) -> dict[str, object]:
    significant = holm <= 0.05
    return {
        "value": value,
        "ci95": ci95,
        "p_value": p,
        "p_value_holm": holm,
        "significant_at_005": significant,
        "supported": significant,
    } | more


def _pilot() -> dict[str, str]:
    """One sound effect, then one for each fault that the numbers alone can show."""
    effects = {
        "pages_seen": _effect(1.4, [0.7, 2.1], 0.001, 0.004),
        "extra_clicks": _effect(1.8, [0.4, 3.1], 0.11, 0.11),
        "give_ups": _effect(-0.12, [-0.23, -0.01], 0.036, 0.072, supported=True),
        "seconds_lost": _effect(228.0, [95.0, 361.0], 0.004, 0.012, sum_of_differences=12.0),
    }
    results = {"synthetic": True, "title": "Pilot of separate plans (made-up numbers)", "effects": effects}
    return {"results.json": json.dumps(results, indent=2) + "\n"}


def files() -> dict[str, str]:
    return _separate_plans() | _screenshots() | _cost_stop() | _pilot()
