"""The commands, under the headings of `reviewer --help`, each with its file in this package.

The command NAME is `NAME_command` in that file, which is loaded only when the command is asked for.
"""

SECTIONS = {
    "Start here": {
        "demo": "demo",
        "plant": "plant",
        "import": "intake",
        "open": "app",
        "report": "report",
    },
    "Get the figures": {
        "score": "score",
        "compare": "compare",
        "stats": "stats",
        "sql": "sql",
        "diff": "diff",
    },
    "Make results in other ways": {
        "init": "intake",
        "walk": "walk",
        "run": "harness",
        "detect": "detect",
    },
    "Plan and freeze": {
        "design": "design",
        "freeze": "freeze",
        "seal": "freeze",
        "check": "check",
        "amend": "amend",
        "verify": "freeze",
        "stamp": "freeze",
    },
    "Keep the record, without the app": {
        "rule": "rulings",
        "withdraw": "rulings",
        "deviation": "rulings",
        "decision": "rulings",
        "outcome": "rulings",
        "rulings": "rulings",
        "export": "export",
        "agreement": "agreement",
        "unblind": "agreement",
    },
    "Follow up a change": {
        "attribute": "attribute",
        "change": "ledger",
        "resolve": "ledger",
        "audit": "audit",
    },
    "Set up": {"completion": "completion"},
}
COMMANDS = {name: file for section in SECTIONS.values() for name, file in section.items()}
