"""Reads JSON-LD as resources with properties, whether it is nested, flat, reversed or expanded.

A property is known by its local name, so `result`, `earl:result` and the full address are one. A
conforming processor would need each context from the network, and would drop the terms that reports
leave undefined or put in a misspelt namespace. Only the contexts inside the document are read.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

_KEYWORDS = {"id": "@id", "type": "@type"}
_CONTAINERS = ("@list", "@set")


@lru_cache(maxsize=1024)
def local_name(term: str) -> str:
    """Return what follows a term's prefix or namespace."""
    return re.split(r"[#/:]", term)[-1]


class _Term(NamedTuple):
    name: str
    is_reversed: bool = False


class Resource:
    """One thing that the document describes, with all that is said of it anywhere in the document."""

    __slots__ = ("_graph", "id", "properties", "types")

    def __init__(self, graph: "Graph", id: str = "") -> None:
        self._graph = graph
        self.id = id
        self.types: list[str] = []
        self.properties: dict[str, list[Resource | str]] = defaultdict(list)

    @property
    def address(self) -> str:
        """Its id, unless that only names it within the document."""
        return "" if self.id.startswith("_:") else self.id

    def is_a(self, kind: str) -> bool:
        return kind in map(local_name, self.types)

    def values(self, name: str) -> list["Resource | str"]:
        return self.properties.get(name, [])

    def linked(self, name: str) -> list["Resource"]:
        """Return the resources that a property leads to. A text is taken as an id."""
        values = (self._graph.named(v) if isinstance(v, str) else v for v in self.values(name))
        return list(dict.fromkeys(values))

    def text(self, *names: str) -> str:
        """Return the first text, or address, that any of these properties holds."""
        for name in names:
            for value in self.values(name):
                text = value if isinstance(value, str) else value.address
                if text.strip():
                    return text
        return ""


class Graph:
    """The resources of a document, in its order.

    `reversed_terms` are those of a context that it may name. A resource has each property of `said_once`
    only once, so an object that gives one again under the same id is another resource: reports reuse ids.
    """

    def __init__(self, document: Any, reversed_terms: Mapping[str, str], said_once: Collection[str]) -> None:
        self._said_once = said_once
        self.resources: list[Resource] = []
        self._by_id: dict[str, Resource] = {}
        self._addresses: set[str] = set()
        terms = {term: _Term(name, is_reversed=True) for term, name in reversed_terms.items()}
        self._implied: list[tuple[Resource, str, Resource]] = []
        self._values(document, terms | {term: _Term(keyword) for term, keyword in _KEYWORDS.items()})
        # What a resource says of itself comes before what its place in the document implies.
        stated = {(child, name) for child, name, _ in self._implied if child.values(name)}
        for child, name, parent in self._implied:
            if (child, name) not in stated:
                child.properties[name].append(parent)

    def mentions(self, word: str) -> bool:
        """Tell whether a context is named by, or defines, an address in which this word stands."""
        return any(word in re.split(r"\W", address.lower()) for address in self._addresses)

    def named(self, id: str) -> Resource:
        if id not in self._by_id:
            self._by_id[id] = Resource(self, id)
            self.resources.append(self._by_id[id])
        return self._by_id[id]

    def _values(self, value: Any, terms: Mapping[str, _Term]) -> list[Resource | str]:
        if isinstance(value, list):
            return [found for item in value for found in self._values(item, terms)]
        if not isinstance(value, dict):
            return [] if value is None else [str(value)]
        if "@context" in value:
            terms = {**terms, **dict(self._definitions(value["@context"]))}
        members = [(terms.get(key) or _Term(local_name(key)), item) for key, item in value.items()]
        for term, item in members:
            if term.name in ("@value", *_CONTAINERS):
                return self._values(item, terms)
        return [self._resource(members, terms)]

    def _resource(self, members: list[tuple[_Term, Any]], terms: Mapping[str, _Term]) -> Resource:
        ids = [item for term, item in members if term.name == "@id" and isinstance(item, str)]
        resource = self.named(ids[0]) if any(ids) else None
        if resource is None or any(t.name in self._said_once and resource.values(t.name) for t, _ in members):
            resource = Resource(self)
            self.resources.append(resource)
        for term, item in members:
            if term.name == "@type":
                resource.types += [kind for kind in self._values(item, terms) if isinstance(kind, str)]
            elif term.name == "@reverse" and isinstance(item, dict):
                for key, children in item.items():
                    name = terms[key].name if key in terms else local_name(key)
                    self._reverse(resource, name, self._values(children, terms))
            elif term.is_reversed:
                self._reverse(resource, term.name, self._values(item, terms))
            elif term.name not in ("@id", "@context"):
                resource.properties[term.name] += self._values(item, terms)
        return resource

    def _reverse(self, parent: Resource, name: str, children: list[Resource | str]) -> None:
        for child in children:
            self._implied.append((self.named(child) if isinstance(child, str) else child, name, parent))

    def _definitions(self, context: Any) -> Iterator[tuple[str, _Term]]:
        for part in context if isinstance(context, list) else [context]:
            if isinstance(part, str):
                self._addresses.add(part)
            for term, meaning in part.items() if isinstance(part, dict) else ():
                is_reversed = isinstance(meaning, dict) and "@reverse" in meaning
                if isinstance(meaning, dict):
                    meaning = meaning.get("@reverse") or meaning.get("@id")
                if isinstance(meaning, str):
                    self._addresses.add(meaning)
                    yield term, _Term(local_name(meaning), is_reversed)
