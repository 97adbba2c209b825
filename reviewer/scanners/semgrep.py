"""What Semgrep skipped. Its SARIF calls the scan successful, and names such a file only in a message."""

import re
from collections import defaultdict
from collections.abc import Iterable

from reviewer.scanners.scan import Scan

_SKIPPED = re.compile(
    r"(?P<cause>[A-Za-z ]{1,60}?) "
    r"(?:when running (?P<rule>\S+) on (?P<file>.+)|at line (?P<unparsed>.+):\d+):$",
    re.MULTILINE,
)
_OF_ONE_RULE = ("Timeout", "Too many matches", "Internal matching error")
# By default, it gives up on a file once this many rules have timed out there.
_MOST_TIMEOUTS = 3


def skip_in(tool: str, message: str) -> re.Match[str] | None:
    """Read a notification that names a file which the tool didn't finish. Return None for any other."""
    return _SKIPPED.match(message) if tool.lower().startswith(("semgrep", "opengrep")) else None


def record_skips(skips: Iterable[re.Match[str]], scan: Scan) -> None:
    """Record each file as not scanned, or as scanned by all but the rules that broke on it."""
    by_file = defaultdict(list)
    for skip in skips:
        by_file[(skip["file"] or skip["unparsed"]).replace("\\", "/").removeprefix("./")].append(skip)
    for file, own in by_file.items():
        fatal = [skip for skip in own if skip["cause"] not in _OF_ONE_RULE or not skip["rule"]]
        if fatal or sum(skip["cause"] == "Timeout" for skip in own) >= _MOST_TIMEOUTS:
            scan.rule_broke(file, "", (fatal or own)[0]["cause"])
            continue
        scan.looked_at(file)
        for skip in own:
            scan.rule_broke(file, skip["rule"], skip["cause"])
