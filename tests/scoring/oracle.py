"""The scoring rules again, in plain Python and as literally as possible, to check the SQL against.

It imports nothing from the product. Tables are lists of dicts of text, as a CSV reader gives them.
"""

import json
import re
from copy import copy
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

RANK = {None: 0, "page": 1, "element": 2}
SCORED = ("hit", "miss", "no_effect")
EXEMPT_FROM_ARRIVAL = "slow"


class Site(NamedTuple):
    page: str
    element: str
    session: str | None
    spellings: str = ""


@cache
def page_of(address):
    """The random studies keep the query key `id`."""
    if not address.strip():
        return ""
    parts = urlsplit(address.strip())
    route = parts.fragment.partition("?")[0].rstrip("/") if parts.fragment.startswith("/") else ""
    kept = sorted(part for part in parts.query.split("&") if part.startswith("id="))
    path = (parts.path.rstrip("/") or "/") + (f"#{route}" if route else "")
    return unquote(path + ("?" + "&".join(kept) if kept else ""))


def names(element, spellings=""):
    if not element.strip():
        return set()
    return {re.sub("[\"']", "", name.strip()) for name in [element, *json.loads(spellings or "[]")]}


def listed(cell):
    return [part.strip() for part in cell.split(";") if part.strip()]


def alike(one, other, *columns):
    return all(one[column] == other[column] for column in columns)


def best(bases):
    return max(bases, key=RANK.get, default=None)


def landing(site, defect):
    """The basis on which a site lands on a defect, or None."""
    element = defect["element"].strip()
    if site.page != page_of(defect["page"]):
        return None
    if site.element and element:
        return "element" if names(site.element, site.spellings) & names(element) else None
    return "page"


class Oracle:
    def __init__(self, tables, levels, populations, criterion):
        self.tables, self.levels, self.populations, self.criterion = tables, levels, populations, criterion
        self.runs = {run["run_id"]: run for run in tables["runs"]}
        self.placed = {id(finding): self.place(finding) for finding in tables["findings"]}

    def rows(self, table, run):
        return [row for row in self.tables.get(table, []) if row["run_id"] == run["run_id"]]

    def defects(self, run):
        named = listed(run["defect_id"])
        return [defect for defect in self.tables["defects"] if "*" in named or defect["defect_id"] in named]

    def usable(self, run):
        if "sessions" in self.tables:
            return {row["session_id"]: row for row in self.rows("sessions", run) if row["usable"] != "false"}
        rows = self.rows("evidence", run) + self.rows("events", run)
        return {row["session_id"]: {"archetype": "", "struggled": ""} for row in rows}

    def nobody_arrived(self, run, page):
        events, usable = self.rows("events", run), self.usable(run)
        return bool(events) and not any(
            event["session_id"] in usable
            and event["valid"] != "false"
            and page in (page_of(event["page"]), page_of(event["to_page"]))
            for event in events
        )

    def evidence(self, finding):
        return [row for row in self.rows("evidence", finding) if row["finding_id"] == finding["finding_id"]]

    def place(self, finding):
        """The finding's sites, and whether it is discarded."""
        run, own = (
            self.runs[finding["run_id"]],
            Site(page_of(finding["page"]), finding["element"].strip(), None, finding["spellings"]),
        )
        further = [
            Site(page_of(page), element or "", None)
            for page, element in json.loads(finding["also_at"] or "[]")
        ]
        sites = [] if self.evidence(finding) else [own, *further]
        for row in self.evidence(finding):
            if row["session_id"] in self.usable(run):
                page = page_of(row["page"]) or own.page
                element = row["element"].strip() or (own.element if page == own.page else "")
                spellings = own.spellings if element == own.element else ""
                sites.append(Site(page, element, row["session_id"], spellings))
        if not sites:
            return [], True
        level = self.levels.get(finding["type"], "element")
        sites = [site for site in sites if site.page and level != "none"]
        sites = [site._replace(element="") if level == "page" else site for site in sites]
        if not self.criterion["arrival_required"] or finding["type"] == EXEMPT_FROM_ARRIVAL:
            return sites, False
        kept = [site for site in sites if site.element or not self.nobody_arrived(run, site.page)]
        return kept, bool(sites) and not kept

    def sites(self, finding):
        return self.placed[id(finding)][0]

    def is_discarded(self, finding):
        return self.placed[id(finding)][1]

    def is_counted(self, finding):
        return finding["certainty"] != "possible" or self.criterion["count_possible"]

    def counting(self, finding, defect):
        if not self.is_counted(finding):
            return []
        if listed(defect["expects"]) and finding["type"] not in listed(defect["expects"]):
            return []
        bases = ("element", "page") if self.criterion["page_signals"] else ("element",)
        return [site for site in self.sites(finding) if landing(site, defect) in bases]

    def basis(self, finding, defect):
        return best(landing(site, defect) for site in self.counting(finding, defect))

    def support(self, finding, defect):
        sites = self.counting(finding, defect)
        if not sites:
            return 0
        return (
            len({site.session for site in sites}) if self.evidence(finding) else int(finding["affected"] or 1)
        )

    def controls(self, run):
        clean = [
            other
            for other in self.runs.values()
            if not listed(other["defect_id"])
            and other["status"] != "failed"
            and alike(run, other, "population", "pairing")
        ]
        return [other for other in clean if alike(run, other, "replicate")] or clean

    def control_findings(self, run):
        return [finding for control in self.controls(run) for finding in self.rows("findings", control)]

    def control_support(self, run, defect):
        return max((self.support(finding, defect) for finding in self.control_findings(run)), default=0)

    def passing(self, run, defect):
        needed = max(1, self.criterion["min_support"])
        if self.criterion["margin"]:
            needed = max(needed, self.control_support(run, defect) + self.criterion["margin"])
        return [finding for finding in self.rows("findings", run) if self.support(finding, defect) >= needed]

    def scans(self, run, page):
        return {
            (row["type"], row["ok"] != "false")
            for row in self.rows("scanned", run)
            if page_of(row["page"]) == page
        }

    def looked(self, run, defect):
        if not self.rows("scanned", run):
            return True
        scans = self.scans(run, page_of(defect["page"]))
        if not listed(defect["expects"]):
            return any(ok for _, ok in scans)
        return any(
            (rule, True) in scans or (("", True) in scans and (rule, False) not in scans)
            for rule in listed(defect["expects"])
        )

    def is_broken(self, run):
        usable = self.usable(run)
        nobody_usable = self.rows("sessions", run) and not usable
        return run["status"] == "failed" or nobody_usable or len(usable) < self.criterion["min_sessions"]

    def verdict(self, run, defect):
        expects, usable = listed(defect["expects"]), self.usable(run)
        if (
            not page_of(defect["page"])
            or (expects and all(self.levels.get(kind) == "none" for kind in expects))
            or (self.criterion["margin"] and not self.controls(run))
        ):
            return "not_scoreable"
        if self.is_broken(run):
            return "short"
        if self.passing(run, defect):
            return "hit"
        if not self.looked(run, defect):
            return "short"
        if usable and all(session["struggled"] == "false" for session in usable.values()):
            return "no_effect"
        return "miss"

    def same_thing(self, finding, run):
        return [
            other
            for other in self.rows("findings", run)
            if alike(finding, other, "type", "fingerprint")
            and page_of(finding["page"]) == page_of(other["page"])
            and not self.is_discarded(other)
        ]

    def is_paired(self, finding, run):
        if not finding["fingerprint"]:
            return False
        theirs = [self.same_thing(finding, control) for control in self.controls(run)]
        their_elements = {other["element"].strip() for others in theirs for other in others}

        def is_on_defect(one):
            return any(
                landing(site, defect) == "element"
                and one["type"] in (listed(defect["expects"]) or [one["type"]])
                for site in self.sites(one)
                for defect in self.defects(run)
            )

        free = max(map(len, theirs), default=0)
        free_counted = max((sum(map(self.is_counted, others)) for others in theirs), default=0)
        for one in sorted(
            self.same_thing(finding, run),
            key=lambda one: (
                not self.is_counted(one),
                is_on_defect(one),
                one["element"].strip() not in their_elements,
            ),
        ):
            pairs = (free_counted if self.is_counted(one) else free) > 0
            if one is finding:
                return pairs
            if pairs:
                free, free_counted = free - 1, free_counted - 1
        return False

    def is_baseline(self, finding, run):
        if self.is_paired(finding, run):
            return True
        twins = [
            other
            for other in self.control_findings(run)
            if other["type"] == finding["type"]
            and not (other["fingerprint"] and finding["fingerprint"])
            and (self.is_counted(other) or not self.is_counted(finding))
        ]
        if not self.sites(finding):
            return any(not self.sites(twin) and not self.is_discarded(twin) for twin in twins)
        known = {site[:2] for twin in twins for site in self.sites(twin)}
        return all(site[:2] in known for site in self.sites(finding))

    def finding_class(self, finding):
        run = self.runs[finding["run_id"]]
        defects = self.defects(run)
        if self.is_discarded(finding):
            return "discarded"
        if not listed(run["defect_id"]):
            return "control"
        if any(
            self.verdict(run, defect) == "hit" and finding in self.passing(run, defect) for defect in defects
        ):
            return "hit"
        if self.is_baseline(finding, run):
            return "baseline"
        if any(landing(site, defect) for site in self.sites(finding) for defect in defects):
            return "near_miss"
        return "false_positive" if self.controls(run) and self.is_counted(finding) else "unchecked"

    def has_stray(self, finding, run, defect):
        return any(
            RANK[landing(site, defect)] >= RANK[self.basis(finding, defect)]
            and not any(landing(site, own) for own in self.defects(elsewhere))
            for elsewhere in self.runs.values()
            if alike(run, elsewhere, "target")
            for other in self.rows("findings", elsewhere)
            if other["type"] == finding["type"] and self.is_counted(other)
            for site in self.sites(other)
        )

    def scored_verdicts(self, defect, runs):
        return {self.verdict(run, defect) for run in runs if defect in self.defects(run)} & set(SCORED)

    def is_all_malformed(self, run, sites):
        validity = set()
        for site in sites:
            for event in self.rows("events", run):
                if event["session_id"] != site.session:
                    continue
                valid, on_page = event["valid"] != "false", page_of(event["page"]) == site.page
                if site.element:
                    there = on_page and names(site.element, site.spellings) & names(
                        event["element"], event["spellings"]
                    )
                else:
                    there = on_page or (valid and page_of(event["to_page"]) == site.page)
                if there:
                    validity.add(valid)
        return validity == {False}

    def fires_everywhere(self, run, kind):
        pages = {page_of(row["page"]) for row in self.rows("scanned", run) if row["ok"] != "false"}
        fired = {
            site.page
            for finding in self.rows("findings", run)
            if finding["type"] == kind and self.is_counted(finding)
            for site in self.sites(finding)
        }
        return len(pages) >= 10 and len(fired & pages) / len(pages) >= 0.8

    def would_be_hit(self, run, defect):
        lenient = copy(self)
        lenient.criterion = self.criterion | {"count_possible": True}
        return lenient.verdict(run, defect) == "hit"

    def hit_caveats(self, run, defect, support):
        passing, usable = self.passing(run, defect), self.usable(run)
        behind = {site.session for finding in passing for site in self.counting(finding, defect)} - {None}
        archetypes = {usable[session]["archetype"] for session in behind}
        named = {session["archetype"] for session in usable.values()} - {""}
        others = self.scored_verdicts(
            defect,
            (o for o in self.runs.values() if alike(run, o, "pairing") and not alike(run, o, "population")),
        )
        return {
            "fires_without_defect": all(self.has_stray(finding, run, defect) for finding in passing),
            "in_baseline": self.control_support(run, defect) > 0
            or all(self.is_paired(f, run) for f in passing),
            "invalid_evidence": self.is_all_malformed(
                run, [s for f in passing for s in self.counting(f, defect)]
            ),
            "fires_everywhere": not listed(defect["expects"])
            and all(self.fires_everywhere(run, f["type"]) for f in passing),
            "single_session": support == 1 and any(self.evidence(f) or f["affected"] for f in passing),
            "single_archetype": len(behind) > 1 and len(archetypes) == 1 and archetypes < named,
            "not_reproduced": self.populations == "samples" and others and "hit" not in others,
        }

    def caveats(self, run, defect, verdict, support):
        applies = {
            "no_control": not self.controls(run),
            "not_scanned": verdict == "short" and not self.is_broken(run),
            "needs_review": verdict == "miss" and self.would_be_hit(run, defect),
            "not_blind": defect["blind"] == "false",
            "expected_miss": defect["expected_miss"] == "true",
        }
        if verdict in SCORED:
            siblings = [other for other in self.runs.values() if alike(run, other, "population", "pairing")]
            applies["nobody_arrived"] = self.nobody_arrived(run, page_of(defect["page"]))
            applies["silent"] = not any(self.rows("findings", other) for other in siblings)
            applies["unstable"] = self.scored_verdicts(defect, siblings) != {verdict}
        if verdict == "hit":
            applies |= self.hit_caveats(run, defect, support)
        return sorted(caveat for caveat, holds in applies.items() if holds)

    def judged(self, run, defect):
        verdict = self.verdict(run, defect)
        support = max((self.support(finding, defect) for finding in self.rows("findings", run)), default=0)
        basis = best(self.basis(finding, defect) for finding in self.passing(run, defect))
        return {
            "verdict": verdict,
            "basis": basis if verdict == "hit" else None,
            "support": support,
            "control_support": self.control_support(run, defect),
            "caveats": self.caveats(run, defect, verdict, support),
        }

    def verdicts(self):
        return {
            (run["run_id"], defect["defect_id"]): self.judged(run, defect)
            for run in self.runs.values()
            for defect in self.defects(run)
        }

    def classes(self):
        return {(f["run_id"], f["finding_id"]): self.finding_class(f) for f in self.tables["findings"]}
