"""`reviewer check`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.cli.options import example, json_option, open_workspace, shown_job, study_option
from reviewer.cli.output import print_json, say, warn
from reviewer.common.text import one_line

if TYPE_CHECKING:
    from reviewer.results.assertions import CheckedAssertion

_INDENT = " " * 12


@click.command("check", epilog=example("reviewer check", "reviewer check -C my-study --json"))
@study_option
@json_option
def check_command(folder: Path, as_json: bool) -> None:
    """Check the study's assertions. Exit 1 if one fails.

    An assertion is an [[assertions]] section of study.toml. It holds, fails, or is pending while its
    runs are missing. A failed one is overridden by a deviation that names assertion:ID.
    """
    from reviewer.freeze.state import frozen_assertions, is_unamended
    from reviewer.results.assertions import check_assertions

    workspace = open_workspace(folder)
    assertions = frozen_assertions(workspace)
    with shown_job() as job:
        checked = check_assertions(workspace, job, assertions)
    unamended = is_unamended(folder)
    if assertions != workspace.settings.assertions:
        warn("study.toml has changed an assertion. Until that is amended, it is checked as it was frozen.")
    elif unamended:
        warn("Unamended: a frozen item has changed, so these results may not be those of the frozen study.")
    is_ok = all(assertion.result != "fails" for assertion in checked)
    if as_json:
        print_json({"ok": is_ok, "unamended": unamended, "assertions": [one._asdict() for one in checked]})
    elif not checked:
        say("The study has no assertions. Each is an [[assertions]] section with an id, says and sql.")
    else:
        for assertion in checked:
            _show(assertion)
    sys.exit(0 if is_ok else 1)


def _show(assertion: "CheckedAssertion") -> None:
    from reviewer.results.assertions import how_to_override

    say(f"{assertion.result:{len(_INDENT)}}{one_line(assertion.id)}: {one_line(assertion.says, 1000)}")
    for line in (assertion.error or "").splitlines():
        say(_INDENT + line)
    if assertion.result == "overridden":
        say(f"{_INDENT}It fails, and the deviation {assertion.deviation} overrides it.")
    elif assertion.deviation:
        say(f"{_INDENT}It holds now, but the deviation {assertion.deviation} overrode it earlier.")
    elif assertion.result == "fails":
        say(f"{_INDENT}To go on in spite of it: {how_to_override(assertion.id)}")
