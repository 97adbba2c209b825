"""Which tests to run for a defect, by what they met in the pilot."""

import re
from collections.abc import Collection

from reviewer.harness.proxy.defects import Defect
from reviewer.harness.proxy.operators import PageOperator
from reviewer.harness.proxy.places import Stage
from reviewer.results.pilots import Pilot


class Selector:
    """Tests are given by name. A list of them is in the order in which they ran."""

    def __init__(self, pilot: Pilot, defect: Defect) -> None:
        self._tests = pilot.tests
        self._defect = defect
        self._place = next((one for one in pilot.places if (one.page, one.element) == defect.place), None)
        # False if the runner doesn't let us, or if the defect's place was edited after the pilot.
        self.can_choose = self._place is not None

    def batches(self) -> list[list[str]]:
        """List the tests that used the place, and then those that only saw it, if they could tell."""
        assert self._place
        operator = self._defect.operator
        used, others = self._names(self._place.used), self._names([*self._place.saw, *self._place.had])
        shows_untouched = isinstance(operator, PageOperator) and operator.shows_untouched
        if self._defect.needs_in_pilot == Stage.TRIGGERED or (used and operator.can_stop_writes):
            batches = [used, others] if shows_untouched else [used]
        else:
            batches = [[*used, *others]]
        return list(filter(None, batches))

    def relying_on(self, names: Collection[str]) -> list[str]:
        """List the tests from the first of these that saves, if a later one may miss what it saved."""
        saving = [position for position, test in enumerate(self._tests) if test.saves and test.name in names]
        later = [test.name for test in self._tests[saving[0] :]] if saving else []
        return later if self._defect.operator.can_stop_writes and not set(later) <= set(names) else []

    def with_their_pages(self, names: Collection[str]) -> list[str]:
        """Add the tests that share one open page with any of these."""
        chains: list[list[str]] = []
        for test in self._tests:
            if not (test.continues and chains):
                chains.append([])
            chains[-1].append(test.name)
        return [name for chain in chains if not set(chain).isdisjoint(names) for name in chain]

    def handles(self, names: Collection[str]) -> list[str]:
        return [test.handle for test in self._tests if test.name in names]

    def closest(self, description: str) -> str | None:
        """Name the test that came closest: of those that got furthest, the one most about the same thing."""
        if self._place is None:
            return None
        words = _words(f"{description} {self._defect.page} {self._defect.element}")
        furthest = self._names(self._place.used or self._place.saw or self._place.had)
        return max(furthest, key=lambda name: len(words & _words(name)), default=None)

    def _names(self, positions: Collection[int]) -> list[str]:
        return [test.name for position, test in enumerate(self._tests) if position in positions]


def _words(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[^\W\d_]{3,}", text.lower())} - {"the", "and"}
