"""Tells from a name, such as a parameter's or a column's, how likely its value is to be a secret."""

import re
from enum import IntEnum
from functools import lru_cache


class Suspicion(IntEnum):
    NONE = 0
    # `code` and `key` as often name a country or a column to sort by.
    POSSIBLE = 1
    # `session` and `pass` name a secret in an address, and other things in a sentence.
    LIKELY = 2
    SURE = 3


_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SURE = re.compile(
    r"""token(?!s\b|i[sz])|secret(?!ar|s\b)|pass\ ?(?:w(?!ordless)|phrase|code)|pwd|passwort|kennwort|jwt
    |sess(?:ion)?\ ?(?:id|key)|(?:api|access|private|auth|license|master|signing)\ ?key|authori[sz]ation
    |credential\b|cookie\b|csrf|xsrf|saml\ ?(?:response|request)|\b(?:t?otp|cvv|cvc|pw|ssn)\b|card\ ?number
    |(?:auth|access|reset|verification|confirmation|security|recovery)\ ?code|code\ verifier""",
    re.VERBOSE,
)
_LIKELY = re.compile(
    r"(?:\b(?:pass|pin|sig|sid|sess|hmac|bearer|cookies|credentials)|session|signature|auth)$|\bo?auth\b"
)
_POSSIBLE = re.compile(
    r"(?<!postal )(?<!post )(?<!zip )\b(?:code|key|ticket|nonce|state|invite|invitation|assertion|verifier"
    r"|magic|reset|confirm|access|sso|tok|tkn)$"
)
# A last word that says something about a secret, and is not the secret.
_ABOUT = re.compile(
    r"\b(?:type|count|length|name|label|field|input|error|url|uri|path|file|dir|sock|endpoint|method|mode|policy"
    r"|provider|expiry|expires|at|in|out|timeout|required|enabled|visible|strength|banner|consent|status)$"
)


@lru_cache(maxsize=4096)
def suspicion_of(name: str) -> Suspicion:
    """Judge a name by its words, so that `access_token` and `X-Api-Key` count and `assessment` doesn't."""
    words = " ".join(_WORD.findall(name)).lower()
    if _ABOUT.search(words):
        return Suspicion.NONE
    if _SURE.search(words):
        return Suspicion.SURE
    if _LIKELY.search(words):
        return Suspicion.LIKELY
    return Suspicion.POSSIBLE if _POSSIBLE.search(words) else Suspicion.NONE


def is_secret_name(name: str) -> bool:
    """Tell whether a column, a variable or a form's field with this name holds a secret."""
    return suspicion_of(name) >= Suspicion.LIKELY
