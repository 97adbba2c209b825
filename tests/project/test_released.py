"""Nothing that a release offered to programs may go."""

import pytest

from tests.project.surface import surface
from tests.support import DATA


@pytest.mark.slow
def test_every_released_command_flag_key_view_and_name_is_still_there(tmp_path):
    releases = sorted((DATA / "surface").glob("*.txt"))
    released = {line for path in releases for line in path.read_text(encoding="utf-8").splitlines()}
    assert "json score .tally.hits" in released
    assert sorted(released - set(surface(tmp_path))) == []
