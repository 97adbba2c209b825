"""Small made-up reports in each format."""

import json

from reviewer.scanners.reports import read_report

PAGE = "https://shop.example/cart"


def save(path, document):
    path.write_text(json.dumps(document), encoding="utf-8")
    return path


def scan_of(tmp_path, document, *categories):
    return read_report(save(tmp_path / "report.json", document), categories)


def places(scan):
    return [(finding.type, finding.page, finding.element) for finding in scan.findings]


def axe(*failures, url=PAGE, version="4.10.2"):
    """Each failure is a rule, a target and perhaps a message."""
    return {
        "testEngine": {"name": "axe-core", "version": version},
        "timestamp": "2026-03-01T10:00:00.000Z",
        "url": url,
        "violations": [
            {
                "id": rule,
                "help": "Help",
                "nodes": [
                    {
                        "target": [target] if isinstance(target, str) else target,
                        "html": "<b>",
                        "any": [{"id": "check", "message": message} for message in messages],
                    }
                ],
            }
            for rule, target, *messages in failures
        ],
        "passes": [{"id": "region", "nodes": [{}, {}]}],
        "incomplete": [{"id": "color-contrast", "nodes": [{}]}],
        "inapplicable": [{"id": "video-caption", "nodes": []}],
    }


def sarif(*results, driver=None, **run):
    tool = {
        "driver": {"name": "lint", "version": "1.0", **(driver or {})},
        "extensions": run.pop("extensions", []),
    }
    return {"version": "2.1.0", "runs": [{"tool": tool, "results": list(results), **run}]}


def result(rule_id="R1", artifact=None, region=None, **more):
    physical = {"artifactLocation": artifact or {"uri": "src/a.py"}, "region": region or {"startLine": 3}}
    return {
        "ruleId": rule_id,
        "message": {"text": "Bad"},
        "locations": [{"physicalLocation": physical}],
        **more,
    }


def table(*selectors):
    related = {"type": "subitems", "items": [{"relatedNode": {"type": "node", "selector": "#related"}}]}
    rows = [{"node": {"type": "node", "selector": selector}, "subItems": related} for selector in selectors]
    return {"type": "table", "items": rows}


def lighthouse(**audits):
    audits = {
        "label": {
            "score": 0,
            "scoreDisplayMode": "binary",
            "title": "No label",
            "details": table("#a", "#b"),
        },
        "list": {"score": 1, "scoreDisplayMode": "binary"},
        "focus": {"score": None, "scoreDisplayMode": "manual"},
        **audits,
    }
    return {
        "lighthouseVersion": "12.0.0",
        "requestedUrl": "https://shop.example/",
        "finalDisplayedUrl": PAGE,
        "audits": {**audits, "meta-description": {"score": 0, "scoreDisplayMode": "binary", "title": "None"}},
        "categories": {
            "accessibility": {"auditRefs": [{"id": name} for name in audits]},
            "seo": {"auditRefs": [{"id": "meta-description"}, {"id": "label"}]},
        },
    }


def issue(level="error", **more):
    return {"code": "H37", "type": level, "message": "No alt", "selector": "img", "context": None, **more}


def pa11y_ci(**pages):
    return {"total": len(pages), "passes": 0, "errors": 1, "results": {f"/{k}": v for k, v in pages.items()}}
