"""Checks a TOML document against settings that are declared once, each with its type and its default.

A section is a NamedTuple. A field is another section, a mapping or tuple of sections, or any type that
msgspec checks, with `Meta` for its limits. A `description` there says what the value must be.
"""

from collections.abc import Mapping
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import msgspec
from msgspec import inspect

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.text import quoted
from reviewer.common.words import parse_flag

Section = TypeVar("Section", bound=tuple[Any, ...])


def read_declared(kind: type[Section], document: Mapping[str, Any], file: str) -> Section:
    """Make a section from its values, or raise an error that names every problem in them."""
    reader = _Reader(file)
    section: Section = reader.section(kind, document, "", "")
    if reader.problems:
        raise ReviewerError(*reader.problems)
    return section


def as_typed(value: Any) -> Any:
    """Read text such as "3" or "yes" as the number or flag that it spells."""
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    if word.isdecimal() and len(word) < 20:
        return int(word)
    flag = parse_flag(word)
    return value if flag is None else flag


class _Reader:
    def __init__(self, file: str) -> None:
        self._file = file
        self.problems: list[str] = []

    def section(self, kind: Any, values: Mapping[str, Any], path: str, heading: str) -> Any:
        place = f"{self._file}, {heading}" if heading else self._file
        hints = get_type_hints(kind, include_extras=True)
        fields = dict.fromkeys(hints) | kind._field_defaults
        for key, value in values.items():
            if key not in hints:
                self.problems.append(f"{place}: unknown key {quoted(key)}. {suggestion(key, hints)}")
                continue
            try:
                fields[key] = self._field(hints[key], value, f"{path}.{key}" if path else key)
            except ValueError as wanted:
                self.problems.append(f"{place}: {key} is {quoted(value)}, but must be {wanted}")
        missing = [key for key in hints if key not in values and key not in kind._field_defaults]
        self.problems += [f"{place}: {key} is missing." for key in missing]
        return kind(**fields)

    def _field(self, hint: Any, value: Any, path: str) -> Any:
        """Raises ValueError with what the value must be."""
        if _is_section(hint):
            return self.section(hint, _checked(value, dict, "a [section]"), path, f"[{path}]")
        inner = next(filter(_is_section, get_args(hint)), None)
        if inner and get_origin(hint) is tuple:
            listed = enumerate(_checked(value, list[dict[str, Any]], f"[[{path}]] sections"), 1)
            return tuple(self.section(inner, one, path, f"[[{path}]] number {at}") for at, one in listed)
        if inner:
            named = _checked(value, dict[str, dict[str, Any]], f"[{path}.NAME] sections").items()
            return {at: self.section(inner, one, f"{path}.{at}", f"[{path}.{at}]") for at, one in named}
        return _checked(value, hint)


def _is_section(hint: Any) -> bool:
    return isinstance(hint, type) and hasattr(hint, "_fields")


def _checked(value: Any, hint: Any, wanted: str = "") -> Any:
    try:
        return msgspec.convert(value, hint)
    except msgspec.ValidationError:
        wanted = wanted or _described(inspect.type_info(hint))
    try:
        msgspec.convert(value, hint, strict=False)
    except msgspec.ValidationError:
        raise ValueError(f"{wanted}.") from None
    raise ValueError(f"{wanted}. Write it without quotes." if isinstance(value, str) else f"{wanted}.")


def _described(kind: inspect.Type) -> str:
    match kind:
        case inspect.Metadata(extra_json_schema={"description": description}):
            return str(description)
        case inspect.UnionType(types=types):
            return " or ".join(_described(one) for one in types if not isinstance(one, inspect.NoneType))
        case inspect.LiteralType(values=words):
            return " or ".join(f'"{word}"' for word in words)
        case inspect.IntType(ge=least, le=most) | inspect.FloatType(ge=least, le=most):
            noun = "a whole number" if isinstance(kind, inspect.IntType) else "a number"
            return noun if least is None or most is None else f"{noun} from {least:,} to {most:,}"
        case inspect.BoolType():
            return "true or false"
        case inspect.StrType():
            return "text in quotes"
        case inspect.DictType():
            return "a [section]"
    return "a list"
