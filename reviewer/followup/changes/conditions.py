"""Conditions on a log's columns, such as `status!=ok` or `workers>4`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted

# The first "=" divides a condition if there is one, so that a column's name may hold "<" or ">".
_WITH_EQUALS = re.compile(r"([^=]*?)\s*([!<>]?=)(.*)", re.DOTALL)
_WITHOUT_EQUALS = re.compile(r"(.*?)\s*([<>])(.*)", re.DOTALL)
_STORED_KEY = re.compile(r"(.+) (!=|<=|>=|<|>)", re.DOTALL)


class Condition(NamedTuple):
    """A row meets `=` if it has any of the values, and another operator if that holds for all of them."""

    column: str
    operator: str
    values: tuple[str, ...]

    @property
    def key(self) -> str:
        """Its key under `where` in a ledger entry."""
        return self.column if self.operator == "=" else f"{self.column} {self.operator}"

    def __str__(self) -> str:
        joiner = " or " if self.operator == "=" else " and "
        return f"{self.column} {self.operator} {joiner.join(self.values)}"


def parse_condition(text: str) -> Condition | None:
    """Read a condition as it is typed. Return None if the text is not one."""
    match = _WITH_EQUALS.fullmatch(text) or _WITHOUT_EQUALS.fullmatch(text)
    if not match or not match[1].strip():
        return None
    return Condition(match[1].strip(), match[2], (match[3].strip(),))


def typed_conditions(texts: Iterable[str]) -> list[Condition]:
    """Read the values of --where, gathering those that share a column and an operator."""
    gathered: dict[tuple[str, str], tuple[str, ...]] = {}
    for text in texts:
        condition = parse_condition(text)
        if condition is None:
            raise ReviewerError(
                f"--where takes COL=VALUE, such as model=large, not {quoted(text)}."
                " It also takes !=, < and >."
            )
        key = (condition.column, condition.operator)
        gathered[key] = gathered.get(key, ()) + condition.values
    return [Condition(*key, values) for key, values in gathered.items()]


def stored_conditions(where: Mapping[str, Sequence[str]]) -> list[Condition]:
    """Read the `where` of a ledger entry."""
    conditions = []
    for key, values in where.items():
        match = _STORED_KEY.fullmatch(key)
        column, operator = (match[1], match[2]) if match else (key, "=")
        conditions.append(Condition(column, operator, tuple(values)))
    return conditions
