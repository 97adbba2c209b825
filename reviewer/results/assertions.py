"""A study's assertions: claims about its results, written as SQL before the results exist.

An assertion holds only if its query gives exactly one true. A query that breaks, or gives anything
other than one true, false or null, fails.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.common.text import pluralise, quoted
from reviewer.results.user_sql import UserSql
from reviewer.rulings.subjects import Subject
from reviewer.study.settings import Assertion
from reviewer.workspace import Workspace

AssertionResult = Literal["holds", "fails", "pending", "overridden"]
MOST_SECONDS = 60.0


class CheckedAssertion(NamedTuple):
    """An assertion with its result.

    `error` says why its query gave no answer, and `deviation` is the id of the one that overrides it.
    An assertion that holds has one too, if it failed on earlier results and was overridden then.
    """

    id: str
    says: str
    sql: str
    result: AssertionResult
    error: str | None = None
    deviation: str | None = None


def check_assertions(
    workspace: Workspace, job: Job | None = None, assertions: Sequence[Assertion] | None = None
) -> list[CheckedAssertion]:
    """Check the study's assertions, or the given ones, against its present results."""
    if assertions is None:
        assertions = workspace.settings.assertions
    if not assertions:
        return []
    sql = UserSql(workspace)
    checked = []
    for number, assertion in enumerate(assertions):
        if job:
            job.step(f"Checking {assertion.id}", number / len(assertions))
        checked.append(_check(workspace, sql, assertion))
    return checked


def how_to_override(assertion_id: str) -> str:
    """Give the command that records a deviation from an assertion."""
    from shlex import quote

    subject = quote(str(Subject("assertion", "", assertion_id)))
    return f"reviewer deviation {subject} --planned … --did … --why … --seen results"


def _check(workspace: Workspace, sql: UserSql, assertion: Assertion) -> CheckedAssertion:
    error = None
    try:
        answer = _answer(sql, assertion.sql)
    except ReviewerError as problem:
        answer, error = False, str(problem)
    if answer is None:
        return CheckedAssertion(*assertion, "pending")
    deviation = _overriding_deviation(workspace, assertion.id)
    if answer:
        return CheckedAssertion(*assertion, "holds", deviation=deviation)
    if deviation:
        return CheckedAssertion(*assertion, "overridden", error, deviation)
    return CheckedAssertion(*assertion, "fails", error)


def _answer(sql: UserSql, query: str) -> bool | None:
    """Run a query for its one value. No row counts as null, as it does in a subquery."""
    job = Job()
    with job.time_limit(MOST_SECONDS, "Its query"):
        columns, rows, has_more_rows = sql.run(query, job, limit=1)
    if len(columns) != 1:
        raise ReviewerError(f"Its query gives {pluralise(len(columns), 'column')}, and must give one.")
    if has_more_rows:
        raise ReviewerError("Its query gives several rows, and must give one. bool_and(…) joins them.")
    value = rows[0][0] if rows else None
    if value is not None and not isinstance(value, bool):
        raise ReviewerError(f"Its query gives {quoted(value)}, which is not SQL's true, false or null.")
    return value


def _overriding_deviation(workspace: Workspace, assertion_id: str) -> str | None:
    """Find the latest deviation that still stands and names the assertion."""
    from urllib.parse import unquote

    for ruling in workspace.record.current("deviation")[::-1]:
        if f"assertion:{assertion_id}" in map(unquote, ruling.subjects):
            return ruling.id
    return None
