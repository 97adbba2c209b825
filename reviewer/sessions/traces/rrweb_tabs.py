"""Tells which page an rrweb event belongs to, where several tabs write to one list of events.

A tab that is returned to, or a page that the back button restores, goes on with no new snapshot.
"""

from typing import Any

from reviewer.sessions.traces.rrweb_page import DomNode, ReplayedPage

_MOST_KEPT = 4


class OpenPages:
    """The page in `front`, and the last few that were there before it."""

    def __init__(self) -> None:
        self.front = ReplayedPage()
        self._address: str | None = None
        self._behind: dict[str, ReplayedPage] = {}

    def load(self, root: DomNode, address: str | None) -> None:
        """Put the page of a full snapshot in front."""
        self._bring_forward(ReplayedPage(), address)
        self.front.index(root)

    def return_to(self, node_id: Any) -> str | None:
        """If only an earlier page has this node, put that page in front and return its address."""
        address = self._earlier_with(node_id)
        if address is not None:
            self._bring_forward(self._behind[address], address)
        return address

    def mutated_by(self, mutation: dict[str, Any]) -> ReplayedPage:
        """Return the page that has the first node which a mutation refers to."""
        for kind, key in (("removes", "id"), ("texts", "id"), ("attributes", "id"), ("adds", "parentId")):
            if self._behind and mutation.get(kind):
                address = self._earlier_with(mutation[kind][0].get(key))
                return self.front if address is None else self._behind[address]
        return self.front

    def _earlier_with(self, node_id: Any) -> str | None:
        if self.front.has(node_id):
            return None
        return next((address for address, page in reversed(self._behind.items()) if page.has(node_id)), None)

    def _bring_forward(self, page: ReplayedPage, address: str | None) -> None:
        if self._address is not None:
            self._behind[self._address] = self.front
        kept = [item for item in self._behind.items() if item[0] != address]
        self.front, self._address, self._behind = page, address, dict(kept[-_MOST_KEPT:])
