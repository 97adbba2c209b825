"""The commands, under the headings of `reviewer --help`.

Each command imports what it needs when it runs, so listing them all here costs little.
"""

import click

from reviewer.cli import (
    agreement,
    amend,
    app,
    attribute,
    audit,
    check,
    compare,
    completion,
    demo,
    design,
    detect,
    diff,
    export,
    freeze,
    harness,
    intake,
    ledger,
    plant,
    report,
    rulings,
    score,
    sql,
    stats,
    walk,
)

SECTIONS: dict[str, dict[str, click.Command]] = {
    "Start here": {
        "demo": demo.demo_command,
        "plant": plant.plant_command,
        "import": intake.import_command,
        "open": app.open_command,
        "report": report.report_command,
    },
    "Get the figures": {
        "score": score.score_command,
        "compare": compare.compare_command,
        "stats": stats.stats_command,
        "sql": sql.sql_command,
        "diff": diff.diff_command,
    },
    "Make results in other ways": {
        "init": intake.init_command,
        "walk": walk.walk_command,
        "run": harness.run_command,
        "detect": detect.detect_command,
    },
    "Plan and freeze": {
        "design": design.design_command,
        "freeze": freeze.freeze_command,
        "seal": freeze.seal_command,
        "check": check.check_command,
        "amend": amend.amend_command,
        "verify": freeze.verify_command,
        "stamp": freeze.stamp_command,
    },
    "Keep the record, without the app": {
        "rule": rulings.rule_command,
        "withdraw": rulings.withdraw_command,
        "deviation": rulings.deviation_command,
        "decision": rulings.decision_command,
        "outcome": rulings.outcome_command,
        "rulings": rulings.rulings_command,
        "export": export.export_command,
        "agreement": agreement.agreement_command,
        "unblind": agreement.unblind_command,
    },
    "Follow up a change": {
        "attribute": attribute.attribute_command,
        "change": ledger.change_command,
        "resolve": ledger.resolve_command,
        "audit": audit.audit_command,
    },
    "Set up": {"completion": completion.completion_command},
}
COMMANDS = {name: command for section in SECTIONS.values() for name, command in section.items()}
