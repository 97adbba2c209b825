"""The format number that every stored file carries, so that no release misreads a later one's files."""

from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted


class FormatTooNew(ReviewerError):
    """The file was written by a later release."""


def check_format(name: str, version: object, newest: int) -> int:
    """Return a file's format number, after checking that it is a whole number from 1 to `newest`.

    `name` is the subject of the message: the file's name, or "it" for a clause that will follow the name.
    """
    if type(version) is not int or version < 1:
        raise ReviewerError(f"{name} has format {quoted(version)}, but a format is a whole number from 1 up.")
    if version > newest:
        raise FormatTooNew(
            f"{name} has format {version}, newer than this version's {newest}. Upgrade reviewer."
        )
    return version
