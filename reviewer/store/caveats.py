"""What each caveat of queries/scoring/caveats.sql means, the gravest first."""

CAVEATS: dict[str, str] = {
    "not_scanned": "The detector didn't look at the defect's page, or its expected rules broke there",
    "invalid_evidence": "All that its sessions did there was malformed",
    "fires_without_defect": "The same signal fires there without the defect",
    "fires_everywhere": "The same signal fires on nearly every page that was scanned",
    "in_baseline": "The control has the finding too, though on fewer sessions",
    "needs_review": "It would be a hit if possible findings counted",
    "nobody_arrived": "No session arrived on the defect's page",
    "single_session": "It rests on one session",
    "single_archetype": "All the sessions behind it are of one archetype",
    "not_reproduced": "No other population reproduced it",
    "unstable": "An identical rerun gave another verdict",
    "silent": "The detector found nothing in any run of the pairing, and may not have worked",
    "no_control": "The run has no control to compare with",
    "not_blind": "The defect is marked as not blind",
    "expected_miss": "The defect is marked as expected to be missed",
}
