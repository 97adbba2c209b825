"""The names of the commands, for starting the app without loading them. A test compares the two."""

COMMAND_NAMES = frozenset(
    """
    open demo plant score compare report
    init import walk detect run
    design freeze seal check amend verify stamp
    rule withdraw deviation decision outcome rulings export agreement unblind
    stats sql diff
    attribute change resolve audit
    completion
    """.split()  # noqa: SIM905
)
