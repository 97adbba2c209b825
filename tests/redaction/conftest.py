import pytest

from reviewer.cli import importing


@pytest.fixture
def unscored(monkeypatch):
    """An import doesn't score the study afterwards. Its notices could only repeat what was stored."""
    monkeypatch.setattr(importing, "notices_after_import", lambda *given, **named: [])
