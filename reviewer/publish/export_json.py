"""The record as one JSON object, with all that the Markdown export holds."""

import json

from reviewer.freeze.manifest import Manifest, read_manifest
from reviewer.freeze.state import first_registered, is_unamended
from reviewer.publish.export_csv import verdict_rows
from reviewer.render.answer_text import sentences
from reviewer.results.tally import Tallies
from reviewer.rulings.listing import ruling_json
from reviewer.workspace import Workspace


def export_json(workspace: Workspace) -> str:
    """Write the tallies, the verdicts with their calls, every ruling, and the amendments."""
    record, manifest = workspace.record, read_manifest(workspace.folder)
    tallies, first = Tallies.of(record.ruled()), first_registered(workspace)
    document = {
        "title": workspace.settings.title,
        "synthetic": workspace.settings.synthetic,
        "freeze": manifest and _freeze(manifest),
        "unamended": is_unamended(workspace.folder),
        "answer": sentences(tallies.answer),
        "tallies": _tallies(tallies),
        "first_registered": first and _first_registered(first),
        "verdicts": list(verdict_rows(workspace)),
        "rulings": [ruling_json(ruling, record.standing) for ruling in record.rulings],
        "amendments": [amendment.entry for amendment in manifest.amendments] if manifest else [],
        "unreadable": record.unreadable,
    }
    return json.dumps(document, indent=2, default=str, allow_nan=False) + "\n"


def _freeze(manifest: Manifest) -> dict[str, object]:
    return {"commit": manifest.commit, "date": manifest.frozen_on, "preregistered": manifest.preregistered}


def _tallies(tallies: Tallies) -> dict[str, object]:
    return tallies.whole_json() | {
        "unmarked": tallies.unmarked and tallies.unmarked.as_json(),
        "populations": tallies.populations_json(),
        "controls": tallies.controls,
        "controls_with_findings": tallies.controls_with_findings,
    }


def _first_registered(tallies: Tallies) -> dict[str, object]:
    """No call applies to these, so they have no figures as ruled."""
    keys = ("population", "planted", "noticed", "located", "hits", "scoreable")
    whole, *populations = (
        {key: tally[key] for key in keys if key in tally}
        for tally in (tallies.whole_json(), *tallies.populations_json())
    )
    return whole | {"populations": populations}
