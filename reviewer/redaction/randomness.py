"""Tells a string that was drawn at random from one that a person or a counter made."""

import re
from itertools import pairwise

# The letters that commonly follow each letter. These 220 pairs are nine in ten of those in English words.
_FOLLOWERS = (
    "abcdgiklmnprstuvy baeilorsu cacehiklortu dadeiorsu eacdefglmnprstvwx faefiloru gaehinrs haeio "
    "iabcdefglmnoprstvz keis ladeilostuy mabeimopsu nacdefgiklnostuv obcdglmnoprstuvw paeiloprstuy qu "
    "racdegilmnorstuy sacehilopstuy tacehilorstuy uabceilmnprst vaei waei xpt yp ze"
)
_COMMON_PAIRS = frozenset(group[0] + follower for group in _FOLLOWERS.split() for follower in group[1:])
_HEX = re.compile(r"[0-9a-f-]+|[0-9A-F-]+")


def is_hex(text: str) -> bool:
    """Tell whether this is written as a hash, a commit or a UUID is."""
    return _HEX.fullmatch(text) is not None and not text.replace("-", "").isdigit()


def has_both_cases(text: str) -> bool:
    return text != text.lower() and text != text.upper()


def is_random(text: str) -> bool:
    """Tell whether under half of the neighbouring characters go together as they do in words and numbers.

    About three in four do in names such as `getElementsByTagName`, and one in five in a random token.
    """
    return text.isascii() and 2 * sum(map(_go_together, pairwise(text))) < len(text) - 1


def _go_together(pair: tuple[str, str]) -> bool:
    first, second = pair
    if not (first.isalnum() and second.isalnum()):
        return True
    if first.isdigit() or second.isdigit():
        return first.isdigit() and second.isdigit()
    return not (first.islower() and second.isupper()) and (first + second).lower() in _COMMON_PAIRS
