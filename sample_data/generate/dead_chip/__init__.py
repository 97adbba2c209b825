"""The `dead-chip` sample: simulated visitors in a city guide."""

from sample_data.generate.dead_chip.arms import ARMS, DEFECTS, Arm
from sample_data.generate.dead_chip.personas import PERSONAS
from sample_data.generate.dead_chip.runs import play
from sample_data.generate.tables import Results, Row, as_csv


def _planned(arm: Arm) -> Row:
    return {
        "defect_id": arm.defect_id,
        "population": arm.population,
        "pairing": arm.pairing,
        "replicate": 1,
        "sessions": len(PERSONAS[arm.population, arm.pairing]),
    }


def files() -> dict[str, str]:
    results = Results()
    for number, arm in enumerate(ARMS):
        play(arm, number, results)
    resampled = dict.fromkeys(arm.population for arm in ARMS if arm.population != "first")
    dropped = [Arm(population, "activation", "entries_removed_half") for population in resampled]
    return {
        "defects.csv": as_csv([defect._asdict() for defect in DEFECTS]),
        "plan.csv": as_csv([_planned(arm) for arm in ARMS]),
        "history/1/plan.csv": as_csv([_planned(arm) for arm in (*ARMS, *dropped)]),
        **results.files(),
    }
