"""A study that someone else sent: its links lead nowhere else, and its cache is not believed."""

import gzip
import os
import shutil

import duckdb
import pytest

from reviewer.common import limits
from reviewer.common.cache_folder import cache_folder, cache_places
from reviewer.common.files import list_files, safe_path
from reviewer.common.spreadsheet import MARK, guarded
from reviewer.freeze.hashes import WorkingFiles
from reviewer.freeze.manifest import read_manifest
from reviewer.store.inputs import read_inputs
from reviewer.study.folder import table_files
from reviewer.workspace import Workspace
from tests.support import write_study
from tests.tables.support import as_workbook, column, in_form, load, refusal, saved

needs_links = pytest.mark.skipif(os.name == "nt", reason="Windows lets few users make links")
TABLES = {"defects": "defect_id,page\nd,/", "runs": "run_id,defect_id\nr,d"}


@pytest.fixture
def study(tmp_path):
    write_study(tmp_path / "outside", "title = 'Private'", findings="run_id,finding_id,type\nr,9,private")
    return write_study(tmp_path / "study", findings="run_id,finding_id,type,page\nr,1,t,/", **TABLES)


@needs_links
@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("findings/x.csv", "outside/findings.csv"),
        ("findings/deep/x.csv", "outside/findings.csv"),
        ("Findings", "outside"),
        ("tested.csv", "outside/findings.csv"),
        ("scanned.csv", "outside/absent.csv"),
        ("events.csv", "study/.git/config"),
        ("study.toml", "outside/study.toml"),
    ],
)
def test_a_link_to_a_table_or_settings_elsewhere_is_refused_by_name(study, link, target):
    (study / link).parent.mkdir(parents=True, exist_ok=True)
    (study / link).symlink_to(study.parent / target)
    assert refusal(read_inputs, study).startswith(f"'{link}' is a link that leads outside")


@needs_links
def test_a_link_that_stays_inside_is_read_and_one_that_is_no_table_is_passed_over(study):
    (study / "findings.csv").rename(study / "kept.txt")
    (study / "findings.csv").symlink_to("kept.txt")
    (study / "app").symlink_to(study.parent / "outside")
    (study / "runs").mkdir()
    (study / "runs" / "loop").symlink_to(study / "runs")
    assert [name for names in table_files(study).values() for name in names] == [
        "defects.csv",
        "runs.csv",
        "findings.csv",
    ]


@needs_links
def test_no_other_reader_follows_a_link_even_within_the_repository(study):
    (study.parent / ".git").mkdir()
    for name in ("freeze", "ledger", "patches"):
        (study / name).symlink_to(study.parent / "outside")
    (study.parent / "outside" / "MANIFEST.json").write_text("{}")
    assert "'freeze' is a link" in refusal(read_manifest, study)
    assert "'ledger' is a link" in refusal(list_files, study, "ledger", ".csv")
    assert "'patches' is a link" in refusal(WorkingFiles(study).content, "patches/study.toml")
    assert "'patches' is a link" in refusal(safe_path, study, "patches/new/file")
    assert WorkingFiles(study).content("../outside/study.toml") == b"title = 'Private'"


@pytest.mark.real_build
def test_a_cache_that_came_with_a_copy_is_never_opened(study, tmp_path):
    store = Workspace(study).store.path
    (cache_folder(study) / "drafts").mkdir()
    copy = shutil.copytree(study, tmp_path / "copy")
    # Even under the very name that the copy's own cache would have.
    forged = shutil.copy(store, copy / ".reviewer" / read_inputs(copy).cache_name)
    with duckdb.connect(forged) as connection:
        connection.execute("UPDATE verdicts SET verdict = 'miss'")
    assert copy / ".reviewer" not in cache_places(copy)
    assert column(Workspace(copy).store.rows("FROM verdicts"), "verdict") == ["hit"]
    assert [path.parent.name[:9] for path in copy.glob(".reviewer/**/drafts")] == ["set-aside"]
    assert copy / ".reviewer" in cache_places(copy)


@needs_links
def test_a_link_that_arrives_in_the_cache_is_set_aside(study):
    (cache_folder(study) / "arms").symlink_to(study.parent / "outside")
    assert not os.path.lexists(cache_folder(study) / "arms")
    assert (study.parent / "outside" / "findings.csv").exists()


@pytest.mark.parametrize("form", ["csv", "xlsx", "parquet"])
def test_text_that_was_guarded_against_spreadsheets_reads_back_as_it_was(tmp_path, form):
    texts = ["@NOW()", "'=1", "-x", "'+' is unexpected", "plain"]
    rows = [["run_id", "target", guarded("=own"), MARK]]
    rows += [[f"r{n}", guarded(text), guarded(text), ""] for n, text in enumerate(texts)]
    loaded = load(tmp_path, {f"runs.{form}": in_form(rows, form)})
    assert column(loaded, "target") == texts and column(loaded, "extra") == [{"=own": one} for one in texts]
    assert column(load(tmp_path, {"runs.csv": "run_id,target\nr,'=1\n"}), "target") == ["'=1"]


def test_the_limit_on_unpacking_holds_for_the_sum_of_a_tables_files(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_FREELY", 250_000)
    files = {
        f"runs/{n}.csv.gz": gzip.compress(b"run_id,note\n%d,%s\n" % (n, b"x" * 100_000)) for n in range(3)
    }
    assert len(load(tmp_path, dict(list(files.items())[:2]))) == 2
    assert "other compressed files, unpacks to more than the limit" in refusal(load, tmp_path, files)


def test_the_limit_on_unpacking_counts_a_workbooks_text_each_time_that_it_shows(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_FREELY", 250_000)
    book = as_workbook(runs=[["run_id", "note"], ["r", "x" * 30_000], *([f"r{n}"] for n in range(100))])
    assert len(load(tmp_path, {"runs.xlsx": saved(book)})) == 101
    book["runs"].merge_cells("B2:B102")
    assert "unpacks to more than the limit" in refusal(load, tmp_path, {"runs.xlsx": saved(book)})


COMPOSED, APART = "zo\u00eb", "zoe\u0308"


@pytest.mark.parametrize(
    ("tables", "place"),
    [
        ({"evidence": f"run_id,finding_id,session_id\nr,1,{COMPOSED}\nr,1,{APART}"}, "evidence.csv, row 3"),
        (
            {
                "evidence": f"run_id,finding_id,session_id\nr,1,{COMPOSED}",
                "events": f"run_id,session_id,seq\nr,{APART},1",
            },
            "events.csv, row 2",
        ),
        ({"sessions": f"run_id,session_id\nr,{APART}\nr,{COMPOSED}"}, "sessions.csv, row 2"),
        ({"runs": f"run_id,defect_id\nr,d\n{COMPOSED},d\n{APART},d"}, "runs.csv, row 4"),
        (
            {
                "sessions": f"run_id,session_id\nr,{COMPOSED}",
                "evidence": f"run_id,finding_id,session_id\nr,1,{APART}",
            },
            "evidence.csv, row 2",
        ),
    ],
)
def test_an_id_in_two_spellings_that_look_alike_is_named(study, tables, place):
    problem = refusal(Workspace, write_study(study, **tables))
    assert problem.startswith(place) and f"'{APART}'" in problem and "two ways that look alike" in problem


def test_an_id_without_its_accent_is_another_id(study):
    write_study(study, evidence=f"run_id,finding_id,session_id\nr,1,{APART}\nr,1,zoe")
    assert column(Workspace(study).store.rows("FROM verdicts"), "support") == [2]
