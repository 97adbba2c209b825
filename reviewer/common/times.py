"""ISO 8601 times. A time that names no zone is in UTC, everywhere in the project."""

from datetime import UTC, datetime


def in_utc(moment: datetime) -> datetime:
    """Convert a time to UTC. One without a zone is taken to be in UTC already."""
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)


def parse_iso(text: str) -> datetime | None:
    """Read an ISO 8601 date or time as a time in UTC. Return None if the text is neither."""
    try:
        return in_utc(datetime.fromisoformat(text))
    except (ValueError, OverflowError):
        return None


def format_iso(moment: datetime) -> str:
    """Write a time in UTC, such as 2026-03-31T14:30:00.000Z."""
    return in_utc(moment).replace(tzinfo=None).isoformat(timespec="milliseconds") + "Z"


def utc_day(moment: datetime) -> str:
    """Write the day on which a time falls in UTC, such as 2026-03-31."""
    return in_utc(moment).date().isoformat()
