"""Where a study keeps its ledger and the files that are audited."""

from pathlib import Path

from reviewer.common.files import list_files, safe_path

LEDGER_FOLDER = "ledger"
AUDIT_FOLDER = "audit"
RESULTS_FILE = "results.json"


def audited_files(folder: Path) -> list[str]:
    results = [RESULTS_FILE] if safe_path(folder, RESULTS_FILE).is_file() else []
    return results + list_files(folder, AUDIT_FOLDER, ".json")
