"""Dates and times as people, spreadsheets and logs write them. One without a zone is in UTC."""

import re
from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from reviewer.common.times import parse_iso
from reviewer.tables.numbers import Ambiguous

ISO_MOMENT = r"[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]{1,6})?"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b")
_CLOCK = re.compile(
    r"(?:^|[\st_,]|(?<=\d{4}):|\bat )(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*(?:([ap])\.?m\b\.?)?"
    r"\s*(?:z\b|utc|gmt)?\s*(?:([-+])(\d\d?):?(\d\d)?)?(?:\s*(?:utc|\([^)]*\)|\[[^\]]*\]))?"
)
_NUMERIC_DAY = re.compile(r"(\d{1,4})([-/.]) ?(\d\d?)\2 ?(\d{1,4})\.?")
_DAY_PART = re.compile(r"(\d+)(?:st|nd|rd|th)?|([^\W\d]+)")
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\.(\d+))?|(\d{10})((?:\d{3}){1,3})")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LONGEST = 80
# POSIX reads a two-digit year from this one on as being in the 1900s.
_LAST_CENTURY = 69

# What a text is if days come before months, and if months come before days.
_Readings = tuple[datetime | None, datetime | None]


def read_moments(texts: Collection[str]) -> dict[str, datetime | None]:
    """Read each text of one column as a moment, or None. The column decides what 03/04/2026 means."""
    readings = {text: _readings(text) for text in texts}
    days_first = any(by_day and not by_month for by_day, by_month in readings.values())
    months_first = any(by_month and not by_day for by_day, by_month in readings.values())
    moments = {}
    for text, (by_day, by_month) in readings.items():
        if by_day and by_month and by_day != by_month and days_first == months_first:
            raise Ambiguous(
                text,
                f"could be {by_day.day} {by_day:%B} or {by_month.day} {by_month:%B}."
                f" Write dates with the year first, such as {by_day:%Y-%m-%d}.",
            )
        moments[text] = (by_day or by_month) if days_first else (by_month or by_day)
    return moments


def doubtful_years(texts: Collection[str]) -> dict[str, datetime]:
    """Find the dates of one column whose two-digit year allows another reading, and give that reading.

    26-03-14 is read with the year last, but could start with it, unless another date in the column can't.
    """
    doubts, other_century = {}, {}
    can_start_with_year = True
    for text, moment in read_moments(texts).items():
        day = _WEEKDAY.sub("", _CLOCK.sub(" ", text.lower())).strip(" ,[]")
        parts = [figure or word[:3] for figure, word in _DAY_PART.findall(day)]
        if moment is None or len(parts) != 3 or len(parts[0]) == 4 or parse_iso(text):
            continue
        first, month, last = parts
        if month in _MONTHS:
            month = str(_MONTHS.index(month) + 1)
        year_first = _moment(first, month, last, timedelta()) if len(first) == len(last) == 2 else None
        if year_first is None:
            can_start_with_year = False
        elif first != last or year_first.month != moment.month:
            doubts[text] = year_first
        if len(last) == 2 and moment.year >= 2000 + _LAST_CENTURY:
            other_century[text] = moment.replace(year=moment.year - 100)
    return (doubts if can_start_with_year else {}) | other_century


def _readings(text: str) -> _Readings:
    text = text.strip()
    if len(text) > _LONGEST:
        return None, None
    if unix := _UNIX_TIME.fullmatch(text):
        moment = _EPOCH + timedelta(seconds=int(unix[1] or unix[3]), microseconds=_micro(unix[2] or unix[4]))
        return moment, moment
    if moment_in_iso := parse_iso(text):
        return moment_in_iso, moment_in_iso
    return _spelled_out(text.lower())


def _spelled_out(text: str) -> _Readings:
    since_midnight = timedelta()
    if clock := _CLOCK.search(text):
        hour, minute, second = int(clock[1]), int(clock[2]), int(clock[3] or 0)
        if hour > (12 if clock[5] else 23) or minute > 59 or second > 59:
            return None, None
        if clock[5]:
            hour = hour % 12 + (12 if clock[5] == "p" else 0)
        if clock[6]:
            minute -= int(f"{clock[6]}1") * (60 * int(clock[7]) + int(clock[8] or 0))
        since_midnight = timedelta(0, 3600 * hour + 60 * minute + second, _micro(clock[4]))
        text = f"{text[: clock.start()]} {text[clock.end() :]}"
    text = _WEEKDAY.sub("", text).strip(" ,[]")
    if numeric := _NUMERIC_DAY.fullmatch(text):
        first, mark, middle, last = numeric.groups()
        if len(first) == 4:
            moment = _moment(first, middle, last, since_midnight)
            return moment, moment
        by_day = _moment(last, middle, first, since_midnight)
        # Nobody puts the month first between dots.
        return by_day, by_day if mark == "." else _moment(last, first, middle, since_midnight)
    parts = _DAY_PART.findall(text)
    figures = [figure for figure, _ in parts if figure]
    words = [word[:3] for _, word in parts if word]
    if len(figures) != 2 or len(words) != 1 or words[0] not in _MONTHS:
        return None, None
    day, year = reversed(figures) if len(figures[0]) == 4 else figures
    moment = _moment(year, str(_MONTHS.index(words[0]) + 1), day, since_midnight)
    return moment, moment


def _micro(fraction: str | None) -> int:
    return int(fraction[:6].ljust(6, "0")) if fraction else 0


def _moment(year: str, month: str, day: str, since_midnight: timedelta) -> datetime | None:
    if len(year) not in (2, 4):
        return None
    try:
        full_year = int(year) + (2000 if len(year) == 2 else 0)
        return datetime(full_year, int(month), int(day), tzinfo=UTC) + since_midnight
    except (ValueError, OverflowError):
        return None
