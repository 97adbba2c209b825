"""Seeded studies, crowded into so few pages, elements and groups that the rules keep meeting."""

import json

PAGES = [
    "/",
    "https://a.example",
    "/cart",
    "/cart/?x=1",
    "http://b.example:80/cart#top",
    "/Cart",
    "/c%61rt",
    "/cart?x=2&id=1",
    "/#/cart",
    "",
]
ELEMENTS = ["", "", "#pay", "#pay", " #pay ", "#menu", "[name=pay]", '[name="pay"]']
SPELLINGS = ["", "", "", '["#pay"]', """["#other", "[name='pay']"]"""]
FILLER_PAGES = [f"/filler/{number}" for number in range(9)]
TYPES = ["rage", "rage", "gap", "slow", "undeclared", "test_failed"]
OUTCOMES = ["passed"] * 6 + ["failed", "flaky", "skipped"]
FLAGS = ["", "", "true", "false"]
SESSIONS = ["1", "01", "a", "b", "c", "d"]


def random_criterion(random):
    return {
        "min_support": random.choice([0, 1, 1, 1, 2]),
        "margin": random.choice([0, 0, 0, 1, 2]),
        "min_sessions": random.choice([0, 0, 0, 1, 3]),
        "page_signals": random.random() < 0.75,
        "arrival_required": random.random() < 0.4,
        "count_possible": random.random() < 0.25,
    }


def random_levels(random):
    return {
        "rage": "element",
        "gap": random.choice(["page", "page", "element"]),
        "slow": random.choice(["none", "none", "page"]),
    }


def random_tables(random):
    pick = random.choice
    pages = random.sample(PAGES, random.randint(2, 5))

    def place():
        return {"page": pick(pages), "element": pick(ELEMENTS)}

    defects = [
        {
            "defect_id": defect_id,
            **place(),
            "expects": pick(["", "", "", "", "rage", "gap", "rage; gap", "slow", "slow;undeclared"]),
            "blind": pick(FLAGS),
            "expected_miss": pick(FLAGS),
        }
        for defect_id in ("7", "007", "d")
    ]
    tables = {
        name: [] for name in ("runs", "findings", "sessions", "evidence", "events", "scanned", "tested")
    }
    tables["defects"] = defects
    fingerprints = pick([[""], ["", "a", "b"], ["a"]])
    for number in range(random.randint(6, 24)):
        pairing = pick(["", "buy", "buy", "browse"])
        run = {
            "run_id": f"r{number}",
            "defect_id": pick(["", "", "", "7", "007", "d", "7; d", "*"]),
            "population": pick(["", "first", "first", "second"]),
            "pairing": pairing,
            "replicate": pick(["", "1", "2"]),
            "target": {"browse": "other"}.get(pairing, ""),
            "status": pick(["", "", "", "ok", "ok", "ok", "failed"]),
            "exposed": "false" if number % 11 == 10 else "",
        }
        tables["runs"].append(run)
        _fill_run(random, tables, {"run_id": run["run_id"]}, place, fingerprints)
        if random.random() < 0.35:
            _scan(random, tables, {"run_id": run["run_id"]}, pages)
        for test in pick([[], ["a", "b"], ["a", "b"], ["a"]]):
            tables["tested"].append({"run_id": run["run_id"], "test": test, "outcome": pick(OUTCOMES)})
        if random.random() < 0.25:
            _repeat(tables, run, pick(["", "1", "2"]), pick([run["defect_id"], run["defect_id"], ""]))
    left_out = [name for name in ("sessions", "evidence", "events") if random.random() < 0.2]
    return {
        name: random.sample(rows, len(rows)) for name, rows in tables.items() if rows and name not in left_out
    }


def _repeat(tables, run, replicate, defect_id):
    """Run it again with the same results, perhaps as its own control."""
    again = {"run_id": f"{run['run_id']}-again"}
    for rows in tables.values():
        rows += [row | again for row in rows if row.get("run_id") == run["run_id"]]
    tables["runs"][-1] |= {"replicate": replicate, "defect_id": defect_id}


def _fill_run(random, tables, key, place, fingerprints):
    pick = random.choice
    sessions = random.sample(SESSIONS, pick([0, 1, 3, 6, 6]))
    calm = random.random() < 0.25
    for session in sessions:
        tables["sessions"].append(
            key
            | {
                "session_id": session,
                "archetype": pick(["", "novice", "novice", "novice", "expert"]),
                "usable": pick(FLAGS),
                "struggled": "false" if calm else pick(FLAGS),
            }
        )
    for seq in range(pick([0, 1, 5, 12]) if sessions else 0):
        tables["events"].append(
            key
            | {"session_id": pick(sessions), "seq": seq, **place(), "valid": pick([*FLAGS, "false"])}
            | {"to_page": pick(["", place()["page"]]), "spellings": pick(SPELLINGS)}
        )
    for number in range(pick([0, 1, 2, 5]) if tables["findings"] else 1):
        finding = key | {"finding_id": f"f{number}"}
        affected = pick(["", "", "0", "1", "3"])
        further = place()
        row = finding | {
            "type": pick(TYPES),
            **place(),
            "affected": affected,
            "certainty": pick(["", "", "certain", "possible"]),
            "fingerprint": pick(fingerprints),
            "spellings": pick(SPELLINGS),
            "also_at": pick(
                ["", "", "", json.dumps([[further["page"], further["element"].strip() or None]])]
            ),
        }
        tables["findings"].append(row)
        if random.random() < 0.3:
            twin = {"finding_id": f"twin{number}", "element": pick([row["element"], pick(ELEMENTS)])}
            tables["findings"].append(row | twin | {"certainty": pick([row["certainty"], "", "possible"])})
        for _ in range(pick([0, 1, 3, 4]) if sessions else 0):
            where = place() if random.random() < 0.4 else {"page": "", "element": pick(ELEMENTS)}
            tables["evidence"].append(finding | {"session_id": pick(sessions), **where})


def _scan(random, tables, key, pages):
    """Some runs scan many pages, and one type fires on most of those."""
    pick = random.choice
    for page in filter(None, pages):
        for _ in range(pick([0, 1, 1, 2])):
            row = {"page": page, "type": pick(["", "", "rage", "gap"]), "ok": pick(FLAGS)}
            tables["scanned"].append(key | row)
    if random.random() < 0.5:
        tables["scanned"] += [key | {"page": page, "type": "", "ok": ""} for page in FILLER_PAGES]
        blank = dict.fromkeys(tables["findings"][0], "")
        for number, page in enumerate([*FILLER_PAGES[pick([0, 1, 2]) :], *pages]):
            tables["findings"].append(
                blank | key | {"finding_id": f"all{number}", "type": "rage", "page": page}
            )
