"""Makes each tab when it is first shown, so that starting the app imports only one of them."""

from typing import assert_never

from reviewer.tui.host import Host
from reviewer.tui.keys import TabName
from reviewer.tui.state.open_study import Review
from reviewer.tui.tabs.tab import Tab


def make_tab(name: TabName, host: Host[Review]) -> Tab[Review]:
    """Make the tab of a name."""
    match name:
        case "overview":
            from reviewer.tui.tabs.overview import OverviewTab

            return OverviewTab(host)
        case "runs":
            from reviewer.tui.tabs.runs import RunsTab

            return RunsTab(host)
        case "triage":
            from reviewer.tui.tabs.triage import TriageTab

            return TriageTab(host)
        case "record":
            from reviewer.tui.tabs.record import RecordTab

            return RecordTab(host)
        case "statistics":
            from reviewer.tui.tabs.statistics import StatisticsTab

            return StatisticsTab(host)
        case "changes":
            from reviewer.tui.tabs.changes import ChangesTab

            return ChangesTab(host)
        case _:
            assert_never(name)
