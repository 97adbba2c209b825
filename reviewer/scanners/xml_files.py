"""Parsing an XML report within the limits that hold for JSON. Entities are refused, and never expanded."""

import re
from xml.etree.ElementTree import Element

from reviewer.common.errors import ReviewerError
from reviewer.common.json_files import MAX_DEPTH, MAX_VALUES

# XML can't hold these, even as references, but runners copy a terminal's colours into their reports.
_CONTROL_CODES = re.compile(
    r"(?:\x1b|&#27;|&#x1[bB];)\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#(?:0*(?:[0-8]|1[124-9]|2[0-9]|3[01])|x0*(?:[0-8bcefBCEF]|1[0-9a-fA-F]));"
)


def parse_xml(text: str, name: str, advice: str) -> Element:
    """Return the root, with namespaces left out of all tags. Errors call the document `name`."""
    from defusedxml import DefusedXmlException, ElementTree

    if text.count("<") + text.count("=") > MAX_VALUES:
        raise ReviewerError(f"{name} has more than the limit of {MAX_VALUES:,} values. Split it.")
    try:
        root: Element = ElementTree.fromstring(_CONTROL_CODES.sub("", text).lstrip())
    except DefusedXmlException as error:
        raise ReviewerError(
            f"{name} declares an XML entity. No report needs one, so it is refused."
        ) from error
    except ElementTree.ParseError as error:
        raise ReviewerError(f"{name} is not valid XML ({error}). {advice}") from error
    level = [root]
    for _ in range(MAX_DEPTH):
        for element in level:
            element.tag = element.tag.rpartition("}")[2]
        level = [child for element in level for child in element]
    if level:
        raise ReviewerError(f"{name} is nested deeper than the limit of {MAX_DEPTH} levels.")
    return root
