"""The scoring rules again, in plain Python and as literally as possible, to check the SQL against.

It imports nothing from the product. Tables are lists of dicts of text, as a CSV reader gives them.
"""

import json
import re
from collections import Counter
from functools import cache, cached_property
from itertools import takewhile
from statistics import mean
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

RANK = {None: 0, "page": 1, "element": 2}
SCORED = ("hit", "miss", "no_effect")
EXEMPT_FROM_ARRIVAL = "slow"
# By reason. Any other reason is short.
VERDICTS = {
    **dict.fromkeys(("no_page", "unlocatable", "no_control_for_margin"), "not_scoreable"),
    **dict.fromkeys(("in_baseline", "nothing_passed"), "miss"),
    "passed": "hit",
    "nobody_struggled": "no_effect",
}


class Site(NamedTuple):
    page: str
    element: str
    session: str | None
    spellings: str = ""


NOWHERE = Site("", "", None)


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


def is_test(finding):
    return finding["type"] == "test_failed" and bool(finding["fingerprint"])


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

    @cached_property
    def are_rivals(self):
        """The random studies name no tool."""
        suites, scanners = set(), set()
        for name in {run["population"] for run in self.runs.values() if listed(run["defect_id"])}:
            runs = [run for run in self.runs.values() if run["population"] == name]
            has = {
                table: [row for run in runs for row in self.rows(table, run)]
                for table in ("tested", "scanned", "findings")
            }
            has_sessions = any(map(self.usable, runs))
            if has["tested"] or has_sessions or any(row["type"] != "test_failed" for row in has["findings"]):
                suites.add(bool(has["tested"]))
            if has_sessions or has["scanned"]:
                scanners.add(not has_sessions)
        return self.populations == "detectors" or len(suites) > 1 or len(scanners) > 1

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

    def counting(self, finding, defect, even_possible=False):
        if not (even_possible or self.is_counted(finding)):
            return []
        if listed(defect["expects"]) and finding["type"] not in listed(defect["expects"]):
            return []
        bases = ("element", "page") if self.criterion["page_signals"] else ("element",)
        return [site for site in self.sites(finding) if landing(site, defect) in bases]

    def basis(self, finding, defect):
        sites = self.counting(finding, defect)
        return best(landing(site, defect) for site in sites if not self.is_held_back(finding, site))

    def support(self, finding, defect, even_possible=False):
        sites = self.counting(finding, defect, even_possible)
        if not sites:
            return 0
        return (
            len({site.session for site in sites}) if self.evidence(finding) else int(finding["affected"] or 1)
        )

    def clean_runs(self, run):
        return [
            other
            for other in self.runs.values()
            if not listed(other["defect_id"])
            and other["status"] != "failed"
            and alike(run, other, "population", "pairing")
        ]

    def controls(self, run):
        clean = self.clean_runs(run)
        return [other for other in clean if alike(run, other, "replicate")] or clean

    def control_findings(self, run):
        return [finding for control in self.controls(run) for finding in self.rows("findings", control)]

    def control_support(self, run, defect, even_possible=False):
        return max(
            (self.support(one, defect, even_possible) for one in self.control_findings(run)), default=0
        )

    def places(self, finding):
        return [] if self.is_discarded(finding) else self.sites(finding) or [NOWHERE]

    def keys(self, site):
        """What the site's element can be known by. All the spellings of a defect's are one."""
        keys = set()
        for name in names(site.element, site.spellings) or {""}:
            planted = [d for d in self.tables["defects"] if page_of(d["page"]) == site.page]
            keys |= {(site.page, name)} | {
                (site.page, *names(d["element"])) for d in planted if name in names(d["element"])
            }
        return keys

    def sessions_at(self, finding, key):
        there = {site.session for site in self.places(finding) if key in self.keys(site)}
        return len(there) if there != {None} else int(finding["affected"] or 1)

    def most_sessions(self, finding):
        return max(self.sessions_at(finding, key) for site in self.places(finding) for key in self.keys(site))

    def is_red_in_a_control(self, finding):
        clean = self.clean_runs(self.runs[finding["run_id"]])
        red = {f["fingerprint"] for run in clean for f in self.rows("findings", run) if is_test(f)}
        for run in clean:
            red |= {row["test"] for row in self.rows("tested", run) if row["outcome"] in ("failed", "flaky")}
        return is_test(finding) and finding["fingerprint"] in red

    def twins(self, finding, site):
        """For each like finding of the controls: our sessions here, theirs, and whether it is reworded."""
        run, twins = self.runs[finding["run_id"]], []
        own = max(self.sessions_at(finding, key) for key in self.keys(site))
        if self.is_red_in_a_control(finding):
            return [(own, own, False)]
        paired = self.is_paired(finding, run)
        for other in self.control_findings(run):
            if other["type"] != finding["type"] or (self.is_counted(finding) and not self.is_counted(other)):
                continue
            both_marked = bool(finding["fingerprint"] and other["fingerprint"])
            control = self.runs[other["run_id"]]
            if paired and any(other is one for one in self.same_thing(finding, control)):
                twins.append((own, self.most_sessions(other), False))
            if both_marked:
                has_gone = len(self.same_thing(other, run)) < len(self.same_thing(other, control))
                if paired or is_test(finding) or not has_gone:
                    continue
            for key in self.keys(site) & {key for there in self.places(other) for key in self.keys(there)}:
                twins.append((self.sessions_at(finding, key), self.sessions_at(other, key), both_marked))
        return twins

    def is_held_back(self, finding, site):
        twins = self.twins(finding, site)
        return bool(twins) and max(twin[0] for twin in twins) <= max(twin[1] for twin in twins)

    def is_known(self, finding, defect):
        sites = self.counting(finding, defect)
        return bool(sites) and all(self.twins(finding, site) for site in sites)

    def is_no_stronger(self, finding, defect, even_possible=False):
        sites = self.counting(finding, defect, even_possible)
        return bool(sites) and all(self.is_held_back(finding, site) for site in sites)

    def supported(self, run, defect, even_possible=False):
        needed = max(1, self.criterion["min_support"])
        if self.criterion["margin"]:
            needed = max(needed, self.control_support(run, defect, even_possible) + self.criterion["margin"])
        return [
            one for one in self.rows("findings", run) if self.support(one, defect, even_possible) >= needed
        ]

    def passing(self, run, defect, even_possible=False):
        supported = self.supported(run, defect, even_possible)
        return [one for one in supported if not self.is_no_stronger(one, defect, even_possible)]

    def passed(self, run):
        return [row for row in self.rows("tested", run) if row["outcome"] == "passed"]

    def scans(self, run, page):
        return {
            (row["type"], row["ok"] != "false")
            for row in self.rows("scanned", run)
            if page_of(row["page"]) == page
        }

    def looked(self, run, defect):
        if not self.rows("scanned", run):
            return True
        if not page_of(defect["page"]):
            return any(row["ok"] != "false" for row in self.rows("scanned", run))
        scans = self.scans(run, page_of(defect["page"]))
        if not listed(defect["expects"]):
            return any(ok for _, ok in scans)
        return any(
            (rule, True) in scans or (("", True) in scans and (rule, False) not in scans)
            for rule in listed(defect["expects"])
        )

    def has_too_few(self, run):
        usable = self.usable(run)
        return bool(self.rows("sessions", run) and not usable) or len(usable) < self.criterion["min_sessions"]

    def spoiled(self, run):
        """The reason why the run shows nothing, if there is one."""
        if self.criterion["margin"] and not self.controls(run):
            return "no_control_for_margin"
        if run["status"] == "failed" or {row["outcome"] for row in self.rows("tested", run)} == {"skipped"}:
            return "failed"
        if self.has_too_few(run):
            return (
                "too_few_sessions"
                if self.usable(run) or not self.rows("sessions", run)
                else "no_usable_session"
            )
        return "not_exposed" if run["exposed"] == "false" else None

    def reason(self, run, defect):
        expects, usable = listed(defect["expects"]), self.usable(run)
        if not page_of(defect["page"]):
            return "no_page"
        if expects and all(self.levels.get(kind) == "none" for kind in expects):
            return "unlocatable"
        if self.spoiled(run):
            return self.spoiled(run)
        if self.passing(run, defect):
            return "passed"
        if self.supported(run, defect):
            return "in_baseline"
        if not self.looked(run, defect):
            return "not_scanned"
        if usable and all(session["struggled"] == "false" for session in usable.values()):
            return "nobody_struggled"
        least = max(1, self.criterion["min_support"])
        if any(
            self.is_known(f, defect) and self.support(f, defect) >= least for f in self.rows("findings", run)
        ):
            return "in_baseline"
        return "nothing_passed"

    def verdict(self, run, defect):
        return VERDICTS.get(self.reason(run, defect), "short")

    def is_fair(self, run, defect):
        if self.spoiled(run):
            return False
        return self.reason(run, defect) in ("passed", "in_baseline") or self.looked(run, defect)

    def content(self, run):
        """What a run did and found, without ids. The random studies have no times."""

        def cells(row, *left_out):
            row = row | {key: page_of(row[key]) for key in ("page", "to_page") if key in row}
            return str({key: cell for key, cell in row.items() if key not in ("run_id", *left_out)})

        return Counter(
            cells(row)
            for table in ("sessions", "events", "findings", "evidence")
            for row in self.rows(table, run)
        )

    def copy_of(self, run):
        for other in takewhile(lambda other: other is not run, self.runs.values()):
            if (
                self.rows("events", run)
                and alike(run, other, "defect_id", "population", "pairing", "exposed")
                and (run["status"] == "failed") == (other["status"] == "failed")
                and self.content(run) == self.content(other)
            ):
                return other["run_id"]
        return None

    def raised(self, run):
        return [
            (f, site) for f in self.rows("findings", run) if self.is_counted(f) for site in self.places(f)
        ]

    def is_steady(self, run):
        clean = [one for one in self.clean_runs(run) if not self.has_too_few(one) and not self.copy_of(one)]
        raised = [self.raised(one) for one in clean]

        def in_all(is_same):
            return all(any(is_same(*alarm) for alarm in alarms) for alarms in raised)

        def is_shared(finding, site):
            def has_its_fingerprint(other, there):
                return alike(finding, other, "type", "fingerprint") and (
                    is_test(other) or there.page == site.page
                )

            if finding["fingerprint"] and in_all(has_its_fingerprint):
                return True
            return not is_test(finding) and any(
                in_all(
                    lambda other, there, key=key: other["type"] == finding["type"] and key in self.keys(there)
                )
                for key in self.keys(site)
            )

        if len(clean) < 2:
            return raised == [[]]
        return all(is_shared(*alarm) for alarms in raised for alarm in alarms)

    def controls_skipped(self, run, page):
        clean = [one for one in self.clean_runs(run) if self.rows("scanned", one)]
        listing = [self.scans(one, page) for one in clean]
        return bool(page and clean) and not any(ok for scans in listing for _, ok in scans)

    def is_telling(self, finding):
        """Whether it shows that its run's one defect was noticed, though it makes no hit."""
        run = self.runs[finding["run_id"]]
        if len(self.defects(run)) != 1 or not self.controls(run) or not self.is_counted(finding):
            return False
        (defect,) = self.defects(run)
        if not self.is_fair(run, defect) or self.is_no_stronger(finding, defect) or self.is_hit(finding):
            return False
        new = [site for site in self.places(finding) if not self.twins(finding, site)]
        outcomes = [
            {row["outcome"] for row in self.rows("tested", one) if row["test"] == finding["fingerprint"]}
            for one in self.clean_runs(run)
        ]
        if new and is_test(finding) and all("passed" in outcome for outcome in outcomes):
            return True
        if is_test(finding) and set().union(*outcomes) == {"skipped"}:
            return False
        needed = max(1, self.criterion["min_support"], self.criterion["margin"])
        return self.is_steady(run) and any(
            self.sessions_at(finding, key) >= needed
            for site in new
            if not self.controls_skipped(run, site.page)
            for key in self.keys(site)
        )

    def noticed(self, run, defect):
        if not self.is_fair(run, defect):
            return None
        return self.verdict(run, defect) == "hit" or any(map(self.is_telling, self.rows("findings", run)))

    def same_thing(self, finding, run):
        return [
            other
            for other in self.rows("findings", run)
            if alike(finding, other, "type", "fingerprint")
            and page_of(finding["page"]) == page_of(other["page"])
            and not self.is_discarded(other)
        ]

    def is_paired(self, finding, run):
        if not finding["fingerprint"] or is_test(finding):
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
                one["element"].strip() not in their_elements,
                is_on_defect(one),
            ),
        ):
            pairs = (free_counted if self.is_counted(one) else free) > 0
            if one is finding:
                return pairs
            if pairs:
                free, free_counted = free - 1, free_counted - 1
        return False

    def is_baseline(self, finding, run):
        if any(self.is_no_stronger(finding, defect) for defect in self.defects(run)):
            return True
        return all(any(not twin[2] for twin in self.twins(finding, site)) for site in self.places(finding))

    def is_hit(self, finding):
        run = self.runs[finding["run_id"]]
        return any(
            self.verdict(run, defect) == "hit" and finding in self.passing(run, defect)
            for defect in self.defects(run)
        )

    def finding_class(self, finding):
        run = self.runs[finding["run_id"]]
        defects = self.defects(run)
        if self.is_discarded(finding):
            return "discarded"
        if not listed(run["defect_id"]):
            return "control"
        if self.is_hit(finding):
            return "hit"
        if self.is_baseline(finding, run):
            return "baseline"
        if any(landing(site, defect) for site in self.sites(finding) for defect in defects):
            return "near_miss"
        if self.is_telling(finding):
            return "side_effect"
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
            "in_baseline": all(self.is_known(finding, defect) for finding in passing),
            "invalid_evidence": self.is_all_malformed(
                run, [s for f in passing for s in self.counting(f, defect)]
            ),
            "fires_everywhere": not listed(defect["expects"])
            and all(self.fires_everywhere(run, f["type"]) for f in passing),
            "single_session": support == 1 and any(self.evidence(f) or f["affected"] for f in passing),
            "single_archetype": len(behind) > 1 and len(archetypes) == 1 and archetypes < named,
            "not_reproduced": not self.are_rivals and others and "hit" not in others,
        }

    def caveats(self, run, defect, verdict, support):
        applies = {
            "no_control": not self.controls(run),
            "not_scanned": self.reason(run, defect) == "not_scanned",
            "needs_review": verdict == "miss" and self.passing(run, defect, even_possible=True),
            "not_blind": defect["blind"] == "false",
            "expected_miss": defect["expected_miss"] == "true",
        }
        if verdict in SCORED:
            siblings = [other for other in self.runs.values() if alike(run, other, "population", "pairing")]
            applies["nobody_arrived"] = self.nobody_arrived(run, page_of(defect["page"]))
            applies["silent"] = not any(
                self.rows("findings", other) or self.passed(other) for other in siblings
            )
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
            "reason": self.reason(run, defect),
            "noticed": self.noticed(run, defect),
            "copy_of": self.copy_of(run),
            "basis": basis if verdict == "hit" else None,
            "support": support,
            "control_support": self.control_support(run, defect),
            "caveats": self.caveats(run, defect, verdict, support),
        }

    @cached_property
    def verdicts(self):
        return {
            (run["run_id"], defect["defect_id"]): self.judged(run, defect)
            for run in self.runs.values()
            for defect in self.defects(run)
        }

    def answer(self, population):
        """Planted, noticed and located."""
        tries = {}
        for (run_id, defect_id), row in self.verdicts.items():
            run = self.runs[run_id]
            if run["population"] == population and row["noticed"] is not None and not row["copy_of"]:
                tries.setdefault(defect_id, {}).setdefault(run["pairing"], []).append(row)

        def total(holds):
            return sum(mean(mean(map(holds, reruns)) for reruns in one.values()) for one in tries.values())

        return len(tries), total(lambda row: row["noticed"]), total(lambda row: row["verdict"] == "hit")

    def classes(self):
        return {(f["run_id"], f["finding_id"]): self.finding_class(f) for f in self.tables["findings"]}
