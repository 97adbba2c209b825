"""The routes that `plant` adds to study.toml for pages with an id in their path."""

import pytest

from reviewer.harness.plant.study_files import add_routes
from reviewer.workspace import Workspace
from tests.support import write_study


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252", None])
def test_routes_are_added_to_settings_as_people_save_them(tmp_path, encoding):
    folder = write_study(
        tmp_path, defects="defect_id", runs="run_id,defect_id", findings="run_id,finding_id,type"
    )
    if encoding:
        (folder / "study.toml").write_bytes('title = "Café"\r\n'.encode(encoding))
    add_routes(Workspace(folder), ["/item/:id"], ["/item/new", "/about"])
    settings = Workspace(folder).settings
    assert settings.pages.routes == ("/item/new", "/item/:id")
    assert settings.title == "Café" or not encoding
