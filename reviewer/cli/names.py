"""The names of the commands, for starting the app without loading them. A test compares the two."""

COMMAND_NAMES = frozenset(
    """
    open demo score stats sql report diff
    rule withdraw deviation decision outcome rulings export agreement unblind
    freeze seal amend verify stamp
    init import run
    attribute change resolve audit
    completion
    """.split()  # noqa: SIM905
)
