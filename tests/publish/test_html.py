import base64
from html.parser import HTMLParser

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.publish.report.html_page import html_page
from tests.publish.support import files, problems, replace_in, written
from tests.support import reviewer, write_study

PNG = b"\x89PNG\r\n\x1a\n"
HOSTILE = "<script>alert(1)</script><img src=x onerror=y> ![a](http://localhost/a) [b](javascript:c) <b>&amp;"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return [attributes[name] for _, attributes in self.tags if name in attributes]

    @property
    def pictures(self):
        return [base64.b64decode(source.partition(",")[2]) for source in self.values("src")]


def page_of(folder):
    return Page((folder / "report" / "report.html").read_text(encoding="utf-8"))


@pytest.fixture
def photographed(tmp_path):
    """Three hits. One cites a step, one has a step on the element, and one has no usable picture."""
    folder = write_study(
        tmp_path / "study",
        toml=f'title = "{HOSTILE}"',
        defects=[
            {"defect_id": HOSTILE.replace(";", ""), "page": "/", "element": "#a", "description": HOSTILE}
        ],
        runs=[{"run_id": run, "defect_id": "*", "population": f"<i>{run}"} for run in "abc"],
        findings=[
            {"run_id": run, "finding_id": 1, "type": HOSTILE, "page": "/", "element": "#a"} for run in "abc"
        ],
        evidence="run_id,finding_id,session_id,seq\na,1,s,2\nb,1,s,\nc,1,s,1",
        events="""run_id,session_id,seq,page,element,screenshot
            a,s,1,/,#a,other.png
            a,s,2,/,#a,cited (1).png
            b,s,1,/,#b,other.png
            b,s,2,/,#a,element.png
            c,s,1,/,#a,../outside.png
            c,s,2,/,#a,study.toml
            c,s,3,/,#a,gone.png""",
    )
    for name in ("other", "cited (1)", "element", "../outside"):
        (folder / f"{name}.png").write_bytes(PNG + name.encode())
    return folder


@pytest.mark.slow
def test_the_page_stands_alone_with_each_hits_screenshot_and_text_as_text(photographed):
    reviewer(
        "deviation", "-C", photographed, "--planned", HOSTILE, "--did", "a", "--why", "b", "--seen", "data"
    )
    written(photographed, None, "--html")
    page = page_of(photographed)
    assert (
        page.pictures == [PNG + b"cited (1)", PNG + b"element"] and "For 1 hit, the screenshot" in page.text
    )
    assert page.text.count(HOSTILE) >= 5 and not {"script", "link", "b", "i"} & {tag for tag, _ in page.tags}
    assert all(link.startswith("#") for link in page.values("href")) and not page.values("onerror")
    assert "svg" in dict(page.tags)


@pytest.mark.slow
def test_check_covers_the_page_and_its_pictures(photographed):
    written(photographed, "Found {{ hits }}.\n\n{{ screenshots }}")
    assert problems(photographed, "--html") == ["report/report.html is missing."]
    written(photographed, None, "--html")
    replace_in(photographed / "report" / "report.html", "Found 3", "Found 4")
    assert problems(photographed) == ["report/report.html is not what the study gives."]
    written(photographed)
    reviewer("report", "-C", photographed, "--check")
    (photographed / "element.png").write_bytes(PNG + b"retouched")
    assert problems(photographed) == ["report/report.html is not what the study gives."]


@pytest.mark.slow
def test_someone_elses_page_is_left_alone(worked):
    written(worked, "Mine")
    (worked / "report" / "report.html").write_text("From another program")
    assert "someone's own work" in reviewer("report", "--html", "-C", worked, status=2).stderr
    written(worked)
    reviewer("report", "-C", worked, "--check")
    assert files(worked)["report.html"] == b"From another program"


def test_a_templates_own_html_and_pictures_load_nothing(tmp_path):
    tmp_path /= "study"
    (tmp_path / "report").mkdir(parents=True)
    (tmp_path / "report" / "mine.png").write_bytes(PNG)
    (tmp_path / "notes.png").write_text("Not a picture")
    text = (
        "<script>a()</script>\n\n<b onclick=a>b<br><!-- c --> ![d](mine.png) ![e](https://example.org/e.png)"
    )
    page = Page(html_page(text, "Title", {}, tmp_path))
    assert "<script>a()</script>" in page.text and "<b onclick=a>" in page.text and "<!--" not in page.text
    assert page.pictures == [PNG] and page.values("href") == ["https://example.org/e.png"]
    (tmp_path / ".hidden").mkdir()
    for name in (".hidden/a.png", ".b.png", "../outside.png"):
        (tmp_path / name).write_bytes(PNG)
    (tmp_path / "report" / "link.png").symlink_to(tmp_path / ".b.png")
    for source in (
        "../notes.png",
        "../../outside.png",
        "gone.png",
        "../.hidden/a.png",
        "../.b.png",
        "link.png",
    ):
        with pytest.raises(ReviewerError, match=source):
            html_page(f"![a]({source})", "Title", {}, tmp_path)


def test_only_a_cell_of_hits_on_the_element_is_green(tmp_path):
    cells = ["● element", "○ page", "● 1 ○ 1 of 2", "● 1 of 9", "· miss"]
    page = Page(html_page("| a |\n| - |\n" + "".join(f"| {cell} |\n" for cell in cells), "", {}, tmp_path))
    tints = [attributes["class"] for tag, attributes in page.tags if tag == "td"]
    assert tints == [
        "verdict element",
        "verdict page",
        "verdict mixed",
        "verdict element partly",
        "verdict miss",
    ]
