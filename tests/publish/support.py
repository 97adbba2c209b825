from xml.etree import ElementTree

from reviewer.publish.report.rendering import render
from tests.support import ROOT, reviewer, reviewer_json

DEFAULT_TEMPLATE = (ROOT / "reviewer/publish/report/template.md.jinja").read_text(encoding="utf-8")


def filled(template, sources):
    return render(template, "mine", sources).text


def written(folder, template=None, *flags):
    if template is not None:
        (folder / "report").mkdir(exist_ok=True)
        (folder / "report" / "template.md.jinja").write_text(template, encoding="utf-8")
    reviewer("report", "-C", folder, *flags)
    return (folder / "report" / "report.md").read_text(encoding="utf-8")


def files(folder):
    return {path.name: path.read_bytes() for path in (folder / "report").iterdir()}


def problems(folder, *flags):
    return reviewer_json("report", "-C", folder, "--check", *flags, status=1)["problems"]


def replace_in(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def texts_in(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter() if node.text]
