"""JSON and JSON Lines: one object a row, in a list or one after another. Only a part is in memory at once."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, TextIO

from reviewer.common import limits
from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted
from reviewer.tables.formats.json_text import DECODER, TooDeep, cell_text
from reviewer.tables.problems import Place, Problems, where
from reviewer.tables.source import Batch, Header, Recogniser, Source, is_empty, too_long

_BETWEEN_VALUES = re.compile(r"[\s,]*")
_REST_OF_LINE = re.compile(r".*")
# {"findings": [{...}, ...]}, with any plain keys before the list.
_PLAIN_MEMBER = re.compile(r'\s*"([^"]*)"\s*:\s*(?:"(?:[^"\\]|\\.){0,9999}"|[\w.+-]+)\s*,')
_LIST_MEMBER = re.compile(r'\s*"([^"]*)"\s*:\s*\[(?=\s*[{\]])')


class _Scanner:
    """A window on the text, which always holds a whole row from its position on."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._ended = False
        self.text = ""
        self.position = 0
        self.line = 1

    def move_to(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position = position
        if not self._ended and len(self.text) - position <= limits.ROW_CHARACTERS:
            more = self._file.read(2 * limits.ROW_CHARACTERS)
            self._ended = len(more) < 2 * limits.ROW_CHARACTERS
            self.text, self.position = self.text[position:] + more, 0

    def skip(self, pattern: re.Pattern[str]) -> str:
        """Move past the pattern, and give the next character: empty at the end."""
        while True:
            match = pattern.match(self.text, self.position)
            end = match.end() if match else self.position
            more_may_match = end == len(self.text) and not self._ended
            self.move_to(end)
            if not more_may_match:
                return self.text[self.position : self.position + 1]


def batches(source: Source, recognise: Recogniser, problems: Problems, size: int) -> Iterator[Batch]:
    with source.text(problems.notices, newline=None) as file:
        records = _records(source, _Scanner(file), recognise, problems)
        titles: dict[str, None] = {}
        while True:
            places, rows = [], []
            for place, record in islice(records, size):
                titles.update(dict.fromkeys(record))
                source.check_width(len(titles))
                places.append(place)
                rows.append(record)
            if not rows:
                return
            header = Header(tuple(titles), places[0])
            yield Batch(header, places, [[row.get(title, "") for title in titles] for row in rows])


def _records(
    source: Source, scanner: _Scanner, recognise: Recogniser, problems: Problems
) -> Iterator[tuple[Place, dict[str, str]]]:
    first_character = scanner.skip(_BETWEEN_VALUES)
    if not first_character:
        source.note_empty(problems.notices)
    is_list = first_character == "["
    is_wrapped = not is_list and _enter_wrapper(source, scanner, recognise)
    if is_list:
        scanner.move_to(scanner.position + 1)
    in_list = is_list or is_wrapped
    number = 0
    while (next_character := scanner.skip(_BETWEEN_VALUES)) and not (in_list and next_character == "]"):
        number += 1
        place = (number if in_list else scanner.line, scanner.line)
        try:
            value = _next_value(source, scanner, place)
            if not isinstance(value, dict):
                shown = quoted(cell_text(value) or "null")
                problems.add(source.name, place, f'{shown} must be an object, such as {{"column": "value"}}.')
                continue
            record = {key: cell_text(item) for key, item in value.items()}
        except (RecursionError, TooDeep):
            limit = f"the limit of {limits.NESTING} levels"
            raise ReviewerError(f"{where(source.name, place)}: it is nested deeper than {limit}.") from None
        except json.JSONDecodeError as error:
            line = scanner.line + scanner.text.count("\n", scanner.position, error.pos) * in_list
            near = quoted(scanner.text[max(scanner.position, error.pos - 30) : error.pos + 30].strip())
            problems.add(source.name, (place[0], line), f"not valid JSON near {near}: {error.msg.lower()}.")
            if in_list:
                return
            scanner.skip(_REST_OF_LINE)
            continue
        if not is_empty(list(record.values())):
            yield place, record
    if in_list and not next_character:
        raise ReviewerError(f"{source.name} ends before its list is closed with ']'. Was it cut short?")
    if is_list:
        scanner.move_to(scanner.position + 1)
        if scanner.skip(_BETWEEN_VALUES):
            raise ReviewerError(f"{source.name}, line {scanner.line}: there is more after the list of rows.")


def _enter_wrapper(source: Source, scanner: _Scanner, recognise: Recogniser) -> bool:
    """Move into the list of {"findings": [...]}, unless that object is itself a row."""
    if source.form != "json" or not scanner.text.startswith("{", scanner.position):
        return False
    keys, position = [], scanner.position + 1
    while member := _PLAIN_MEMBER.match(scanner.text, position):
        keys.append(member[1])
        position = member.end()
    match = _LIST_MEMBER.match(scanner.text, position)
    if match is None or recognise([*keys, match[1]]):
        return False
    scanner.move_to(match.end())
    return True


def _next_value(source: Source, scanner: _Scanner, place: Place) -> Any:
    start = scanner.position
    try:
        value, end = DECODER.raw_decode(scanner.text, start)
    except json.JSONDecodeError as error:
        reached = len(scanner.text) if error.msg.startswith("Unterminated") else error.pos
        if reached - start > limits.ROW_CHARACTERS:
            raise too_long(source.name, place) from None
        raise
    if end - start > limits.ROW_CHARACTERS:
        raise too_long(source.name, place)
    scanner.move_to(end)
    return value
