"""Gives an element a stable name, and lists the other ways that someone might spell it.

The walker and every trace reader name elements here, so one defects table matches them all.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from reviewer.scanners.error_places import having

TEST_ID_ATTRIBUTES = ("data-testid", "data-test-id", "data-test", "data-cy", "data-qa")
_LONGEST_LABEL = 80
_MOST_CLASSES = 6
_CSS_NAME = re.compile(r"-?[^\W\d][\w-]*")
# What frameworks count out or hash: React's ":r1:" and "_r_1_", "mui-12", "ember340", UUIDs and long numbers.
_GENERATED = re.compile(
    r"""[:«_][rR]_?[0-9a-zA-Z]{1,8}[:»]|(?:^|-)_[rR]_[0-9a-zA-Z]*_
    |^(?:mui|mat|cdk|ember|radix|headlessui|react-select|react-aria|downshift|rc|ext|yui|ui-id|el-id|gwt-uid
        |pn_id|pv_id|j_idt|v|ng|__bvid__)(?:[-_:][a-z_:-]*)?\d
    |\d{5}|^\d+$
    |(?:^|[^0-9a-z])(?=[a-f]*\d[0-9a-f]*[a-f][a-f]*\d)[0-9a-f]{7,}""",
    re.VERBOSE | re.IGNORECASE,
)
_INPUT_ROLES = {
    "button": "button",
    "submit": "button",
    "reset": "button",
    "image": "button",
    "file": "button",
    "checkbox": "checkbox",
    "radio": "radio",
    "range": "slider",
    "number": "spinbutton",
    "search": "searchbox",
}
_TAG_ROLES = {"button": "button", "select": "combobox", "textarea": "textbox", "option": "option"}


class Named(NamedTuple):
    """An element's stable name, and its other spellings."""

    element: str
    spellings: tuple[str, ...] = ()


def is_generated(name: str) -> bool:
    """Tell whether an id or class looks made by a framework, and so may differ in the next build."""
    return _GENERATED.search(name) is not None


def implied_role(tag: str, attributes: Mapping[str, str]) -> str:
    """Return the ARIA role of a control from its markup alone, or "" if it isn't one."""
    if role := attributes.get("role", "").strip():
        return role.split()[0]
    if tag == "input":
        return _INPUT_ROLES.get(attributes.get("type", "").lower(), "textbox")
    if tag == "a" and "href" in attributes:
        return "link"
    return _TAG_ROLES.get(tag, "")


def name_element(
    tag: str, attributes: Mapping[str, str], label: str = "", role: str = "", others: Sequence[str] = ()
) -> Named:
    """Name an element by its test id, else by an id that isn't generated, else by its role and label.

    `label` is its accessible name. `others` are further selectors for it, such as its path.
    """
    tag = tag.lower()
    role = role or implied_role(tag, attributes)
    label = " ".join(label.split())[:_LONGEST_LABEL].strip()
    names = [having(name, attributes[name]) for name in TEST_ID_ATTRIBUTES if attributes.get(name)]
    aliases = [tag + name for name in names]
    if (own_id := attributes.get("id")) and not is_generated(own_id):
        by_id = f"#{own_id}" if _CSS_NAME.fullmatch(own_id) else having("id", own_id)
        names.append(by_id)
        aliases += [tag + by_id, having("id", own_id)]
    if role and label:
        names.append(f"role={role}{having('name', label)}")
    for name in ("name", "aria-label", "placeholder", "title"):
        if attributes.get(name):
            names.append(tag + having(name, attributes[name]))
            aliases.append(having(name, attributes[name]))
    if tag == "img":
        names += [tag + having(name, attributes[name]) for name in ("alt", "src") if attributes.get(name)]
    elif label:
        names.append(f"text={label}")
    classes = [
        name
        for name in attributes.get("class", "").split()
        if _CSS_NAME.fullmatch(name) and not is_generated(name)
    ]
    if 0 < len(classes) <= _MOST_CLASSES:
        names.append(".".join([tag, *classes]))
        aliases += [spelling for name in classes for spelling in (f".{name}", f"{tag}.{name}")]
    if tag == "a" and attributes.get("href"):
        names.append(tag + having("href", attributes["href"]))
    spelled = list(dict.fromkeys(filter(None, (*names, *others, *aliases)))) or [tag]
    return Named(spelled[0], tuple(spelled[1:]))
