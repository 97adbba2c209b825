from sample_data.generate import files
from tests.support import ROOT

WRITTEN_BY_HAND = ("README.md", "study.toml", "steps.toml")


def test_the_committed_files_are_what_the_script_writes():
    committed = {
        path.relative_to(ROOT).as_posix(): path.read_bytes()
        for folder in ("sample_data/dead-chip", "sample_data/shop", "rulings/dead-chip")
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and path.name not in WRITTEN_BY_HAND and ".reviewer" not in path.parts
    }
    written = {path: text.encode() for path, text in files().items()}
    assert committed.keys() == written.keys()
    assert [path for path in written if committed[path] != written[path]] == []
