"""Made-up secrets, ways to plant them, and a search for them in all that a command left behind."""

import random
import string
from urllib.parse import quote

_BASE62 = string.ascii_letters + string.digits
_TELLING = 10
# How a secret turns up. A hash looks like a commit, so it is planted only where something names it.
_BY_SHAPE = ("{}", "/invite/{}", "row-{}")
_BY_NAME = (
    "Bearer {}",
    "Cookie: s={}",
    "/me?access_token={}&sort=new",
    "/bag;jsessionid={}",
    "/cb?code={}",
    "/in?next=" + quote("/me?token=", safe="") + "{}",
    "/reset/{}",
    "https://kim:{}@shop.example/",
    "password={}",
    "'api_key': '{}'",
)


class Planter:
    def __init__(self, seed):
        self._draw = random.Random(seed)
        self.planted = {}

    def token(self, field, alphabet=_BASE62):
        value = "".join(self._draw.choices(alphabet, k=self._draw.choice([32, 40, 64])))
        self.planted[value] = field
        return value

    def secret(self, field):
        """A new secret, in one of its wordings."""
        wording = self._draw.choice(_BY_SHAPE + _BY_NAME)
        alphabet = _BASE62 if wording in _BY_SHAPE else self._draw.choice([_BASE62, "0123456789abcdef"])
        return wording.format(self.token(f"{field}: {wording}", alphabet))

    def throughout(self, node, apart_from=(), field=""):
        """Add a secret to every text in a document, apart from the fields that give it its structure."""
        if isinstance(node, dict):
            return {key: self.throughout(value, apart_from, key) for key, value in node.items()}
        if isinstance(node, list):
            return [self.throughout(item, apart_from, field) for item in node]
        if isinstance(node, str) and field not in apart_from:
            return f"{node} {self.secret(field)}"
        return node

    def leaks(self, study, *said):
        """The fields whose secret, or either end of it, is in a file's name or bytes, or in what was said."""
        kept = [str(path).encode() + path.read_bytes() for path in study.rglob("*") if path.is_file()]
        everything = b"\n".join([*kept, *(text.encode() for text in said)]).lower()
        return sorted(
            {
                field
                for value, field in self.planted.items()
                if any(end.lower().encode() in everything for end in (value[:_TELLING], value[-_TELLING:]))
            }
        )
