import re

import pytest

from reviewer.study.schema import TABLES
from reviewer.study.settings import (
    Analysis,
    Criterion,
    Pages,
    Settings,
    Signal,
    parse_settings,
    read_settings,
)
from tests.support import ROOT
from tests.tables.support import refusal

TOML = 'title = "Café"\n[criterion]\nmargin = 1\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end(encoding, line_end):
    settings = parse_settings(TOML.replace("\n", line_end).encode(encoding))
    assert (settings.title, settings.criterion.margin) == ("Café", 1)


@pytest.mark.parametrize(
    ("toml", "problem"),
    [
        ("[criterion]\nmargn = 1", "[criterion]: unknown key 'margn'. Did you mean 'margin'?"),
        ("[criterion]\nmargin = -1", "[criterion]: margin is '-1', but must be a whole number from 0"),
        ('[criterion]\nmargin = "1"', "Write it without quotes."),
        (
            '[signals.a]\nlevel = "Page"',
            '[signals.a]: level is \'Page\', but must be "element" or "none" or "page"',
        ),
        ('[columns.run]\nrun_id = "a"', "[columns]: unknown key 'run'. Did you mean 'runs'?"),
        ('[pages]\nroutes = "/a"', "[pages]: routes is '/a', but must be a list"),
        ("[[ceilings]]\nrate = 0.5", "[[ceilings]] number 1: defect_id is missing."),
        ("format = 3\nlater = 1", "newer than this version's 2. Upgrade reviewer."),
        ("criterion = 1", "criterion is '1', but must be a [section]."),
        ("[[ceilings]]\ndefect_id = 'a'\nrate = nan", "rate is 'nan', but must be a number from 0 to 1."),
        ("[criterion]\nmargin = true", "margin is 'True', but must be a whole number"),
        ("[signals]\nlevel = 'page'", "must be [signals.NAME] sections."),
        ("[columns.runs]\npairng = 'a'", "[columns.runs]: unknown key 'pairng'. Did you mean 'pairing'?"),
        ("encoding = 'latin-99'", "encoding is 'latin-99', but must be the name of an encoding"),
        ("[[assertions]]\nid = 'a'\nsays = 'b'\nsql = ' '", "sql is ' ', but must be some text in quotes."),
        ("[[assertions]]\nid = 'a'\nsays = 'b'\nsql = 'c'\n" * 2, "number 2: the id 'a' is used twice."),
        ("\ntitle = Shop\n", "(at line 2, column 9). The line is 'title = Shop'."),
        ("title\u00a0= 'a'", "The line is 'title<no-break space>= 'a''."),
    ],
)
def test_a_mistake_is_named(toml, problem):
    assert problem in refusal(parse_settings, toml.encode())


def test_every_mistake_is_named_at_once():
    toml = b"titel = 'a'\n[criterion]\nmargin = 'x'\n[signals.a]\nstreak = 0\n"
    assert len(refusal(parse_settings, toml).splitlines()) == 3


def test_the_manual_has_every_setting_and_every_column():
    manual = (ROOT / "docs" / "study-format.md").read_text("utf-8")
    sections = dict(re.findall(r"(?ms)^##+ (\S+)\n(.*?)(?=^##)", manual))
    for table in TABLES.values():
        assert [one.name for one in table.columns if one.name not in sections[table.name]] == []
    keys = [key for kind in (Settings, Signal, Criterion, Analysis, Pages) for key in kind._fields]
    assert [key for key in keys if key not in manual] == []


def test_a_misnamed_file_is_not_ignored(tmp_path):
    (tmp_path / "study.toml.txt").write_text(TOML, encoding="utf-8")
    assert refusal(read_settings, tmp_path) == "study.toml.txt would be ignored. Rename it study.toml."
