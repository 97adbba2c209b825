"""SARIF 2.1.0: every run of the log. Section numbers are those of the OASIS standard."""

import json
import re
from collections import defaultdict
from functools import cached_property

from reviewer.common.fingerprints import tool_fingerprint
from reviewer.common.shape import Node
from reviewer.common.text import quoted
from reviewer.scanners import semgrep
from reviewer.scanners.sarif_places import WITHHELD, place_of
from reviewer.scanners.scan import (
    INFORMATIONAL,
    MAX_SUMMARY,
    NEEDS_REVIEW,
    NO_RULE_ID,
    NOT_APPLICABLE,
    PASSED,
    Reported,
    ReportFormat,
    Scan,
)

_NAME = "SARIF"
_OTHER_KINDS = {
    "pass": PASSED,
    "open": NEEDS_REVIEW,
    "review": NEEDS_REVIEW,
    "notApplicable": NOT_APPLICABLE,
    "informational": INFORMATIONAL,
}
# Ruff's rules for a file that it can't parse, and so doesn't check.
_UNREADABLE_FILE = ("invalid-syntax", "E999")
# CodeQL and Semgrep end a fingerprint with its number among identical ones, which shifts as lines do.
_OCCURRENCE = re.compile(r"(?:(?<=[0-9a-f]{8}):|(?<=[0-9a-f]{32})_)\d{1,4}$")
# Gitleaks puts these among its fingerprints.
_ABOUT_THE_COMMIT = ("commitSha", "commitMessage", "author", "email", "date")
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([0-9]{1,6})\}")


def _recognises(document: Node) -> bool:
    return document.has("runs", "version") or (
        document.has("runs") and document["runs"].is_list and document["runs"].first.has("tool")
    )


def _read(document: Node, scan: Scan) -> None:
    version = document["version"].text
    if version and not version.startswith(("2.1", "2.2")):
        raise document["version"].error(
            f"this is SARIF {quoted(version)}. Have the tool write 2.1.0, or convert the file to it."
        )
    # A log's `artifacts` may be only the files that have results (§3.14.15), so they say nothing of the rest.
    scan.lists_every_page = False
    if not document["runs"].items:
        scan.breakdowns.append("the log has no runs")
    for run in document["runs"].items:
        _Run(run).read(scan)


class _Component:
    """The tool's driver or one of its extensions, each with its own rules."""

    def __init__(self, node: Node) -> None:
        self.node = node

    @cached_property
    def _named(self) -> dict[str, Node]:
        rules = reversed(self.node["rules"].items)
        return {name: rule for rule in rules for name in (rule["id"].text, rule["guid"].text) if name}

    def rule(self, index: Node, guid: str, rule_id: str) -> Node:
        """§3.52.3. A result's id may have one more /part than its rule's."""
        names = (guid, rule_id, rule_id.rpartition("/")[0])
        return self.node["rules"].at(index.value) or next(
            (self._named[name] for name in names if name in self._named), Node(None)
        )


class _Run:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._driver = _Component(node["tool"]["driver"])
        # An extension is referred to by its index, its guid or its name.
        self._extensions: dict[int | str, _Component] = {}
        for index, extension in enumerate(node["tool"]["extensions"].items):
            names = (index, extension["guid"].text, extension["name"].text)
            self._extensions |= dict.fromkeys((name for name in names if name != ""), _Component(extension))

    def read(self, scan: Scan) -> None:
        driver = self._driver.node
        tool = driver["name"].text or "the tool"
        version = driver["semanticVersion"].text or driver["version"].text
        invocations = self._node["invocations"]
        scan.made_by(tool, version, invocations.first["startTimeUtc"].text)
        for invocation in invocations.items:
            _read_invocation(invocation, tool, scan)
        if self._node["externalPropertyFileReferences"]["results"].items:
            raise self._node.error("the results are in external files. Merge them into the log first.")
        if not self._node["results"]:
            # §3.14.23: a tool that found nothing gives an empty list.
            scan.breakdowns.append(f"{tool} gave no list of results")
        for result in self._node["results"].items:
            self._read_result(result, scan)

    def _read_result(self, result: Node, scan: Scan) -> None:
        reference = result["rule"]
        component = self._component(reference["toolComponent"])
        rule_id = result["ruleId"].text or reference["id"].text
        index = result["ruleIndex"] if result["ruleIndex"].value not in (None, -1) else reference["index"]
        rule = component.rule(index, reference["guid"].text, rule_id)
        level = result["level"].text or self._configured_level(result, rule)
        reason = _why_left(result, level)
        if reason not in (None, NEEDS_REVIEW):
            scan.left[reason] += 1
            return
        summary = _message(result["message"], rule, component.node)
        finding = Reported(
            type=rule_id.strip() or rule["id"].text.strip() or NO_RULE_ID,
            summary=summary,
            severity=level,
            fingerprint=_fingerprint(result, summary),
            **place_of(result, self._node),
        )
        scan.pages.update(page for page, _ in json.loads(finding.also_at or "[]"))
        if reason:
            scan.add_undecided(finding)
            return
        scan.add(finding)
        if finding.type in _UNREADABLE_FILE or (
            finding.type == NO_RULE_ID and summary.startswith("SyntaxError")
        ):
            scan.rule_broke(finding.page, "", "the file has a syntax error")

    def _component(self, reference: Node) -> _Component:
        index = reference["index"].number
        names = (index if isinstance(index, int) else "", reference["guid"].text, reference["name"].text)
        return next((self._extensions[name] for name in names if name in self._extensions), self._driver)

    @cached_property
    def _overrides(self) -> dict[tuple[float | None, str], str]:
        """The levels that each invocation set, by the rule's id."""
        levels: dict[tuple[float | None, str], str] = {}
        for number, invocation in enumerate(self._node["invocations"].items):
            for override in invocation["ruleConfigurationOverrides"].items:
                named = override["descriptor"]
                component = self._component(named["toolComponent"])
                rule = component.rule(named["index"], named["guid"].text, named["id"].text)
                levels[number, rule["id"].text] = override["configuration"]["level"].text
        return levels

    def _configured_level(self, result: Node, rule: Node) -> str:
        """§3.27.10, and §3.48.6: a run's only invocation need not be named."""
        invocation = result["provenance"]["invocationIndex"].number
        if invocation is None and not self._node["invocations"].at(1):
            invocation = 0
        overridden = self._overrides.get((invocation, rule["id"].text))
        return overridden or rule["defaultConfiguration"]["level"].text or "warning"


def _why_left(result: Node, level: str) -> str | None:
    """None for a failure that stands."""
    kind = result["kind"].one_of("", "fail", *_OTHER_KINDS)
    if kind in _OTHER_KINDS:
        return _OTHER_KINDS[kind]
    if not kind and level == "none":
        return INFORMATIONAL
    if result["baselineState"].text == "absent":
        return "only in the baseline"
    statuses = {suppression["status"].text for suppression in result["suppressions"].items}
    return "suppressed" if statuses and not statuses & {"underReview", "rejected"} else None


def _message(message: Node, rule: Node, component: Node) -> str:
    """§3.11.7 finds the text, and §3.11.5 fills it in."""
    name = message["id"].text
    template = (
        message["text"].text
        or rule["messageStrings"][name]["text"].text
        or component["globalMessageStrings"][name]["text"].text
        or message["markdown"].text
        or rule["shortDescription"]["text"].text
    )
    room = MAX_SUMMARY

    def fill(match: re.Match[str]) -> str:
        nonlocal room
        if match[1] is None:
            return match[0][0]
        argument = message["arguments"].at(int(match[1]))
        text = str(argument.value) if argument else match[0]
        room -= len(text)
        if room < 0:
            raise message.error(f"its arguments fill more than {MAX_SUMMARY:,} characters.")
        return text

    return _PLACEHOLDER.sub(fill, template)


def _fingerprint(result: Node, summary: str) -> str:
    """Return what the tool knows the result by (§3.27.16 and §3.27.17), if it says."""
    for key, message in (("fingerprints", ""), ("partialFingerprints", summary)):
        values = {
            name: _OCCURRENCE.sub("", str(node.value))
            for name, node in result[key].members.items()
            if name not in _ABOUT_THE_COMMIT and node.value not in (None, "", WITHHELD)
        }
        if values:
            return tool_fingerprint(values, message)
    return ""


def _read_invocation(invocation: Node, tool: str, scan: Scan) -> None:
    """§3.20.21 and §3.20.22: a notification of the level error means that the run failed."""
    by_level = defaultdict(list)
    skips = []
    for key in ("toolExecutionNotifications", "toolConfigurationNotifications"):
        for notification in invocation[key].items:
            text = notification["message"]["text"].text or notification["descriptor"]["id"].text
            if skip := semgrep.skip_in(tool, text):
                skips.append(skip)
            else:
                by_level[notification["level"].text or "warning"].append(text or "no reason given")
    semgrep.record_skips(skips, scan)
    scan.notes += [f"{tool} warned: {text}" for text in by_level["warning"]]
    stopped = invocation["processStartFailureMessage"].text or invocation["exitSignalName"].text
    if stopped:
        scan.breakdowns.append(f"{tool} failed: {stopped}")
    elif by_level["error"]:
        scan.errors.append(f"{tool} failed: {by_level['error'][0]}")
    elif invocation["executionSuccessful"].value is False:
        cause = invocation["exitCodeDescription"].text or "no reason given"
        scan.unexplained_failures.append(f"{tool} failed: {cause}")


FORMAT = ReportFormat(_NAME, _recognises, _read)
