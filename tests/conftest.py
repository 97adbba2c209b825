import gc
import hashlib
import os
import shutil
import tempfile
from pathlib import Path

import duckdb
import pytest

from reviewer.store import atomic_build
from tests.support import SHARED_DATA, copy_study


def pytest_collection_finish():
    """The collected tests live to the end, so the garbage collector needn't go through them again."""
    gc.freeze()


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    """`mktemp` lists all of its earlier folders on each call, so these thousands have their own."""
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def own_home(homes, monkeypatch):
    """No test reads the machine's git settings, or writes in its user's folders."""
    home = Path(tempfile.mkdtemp(dir=homes))
    (home / ".gitconfig").write_text(
        "[user]\nname = First Reviewer\nemail = first@example.org\n[init]\ndefaultBranch = main\n"
    )
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    for name in ("CONFIG", "DATA", "CACHE", "STATE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
    for name in ("AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL", "CONFIG_GLOBAL"):
        monkeypatch.delenv(f"GIT_{name}", raising=False)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return home


@pytest.fixture(autouse=True)
def small_databases(request, monkeypatch):
    """Most tests' studies are tiny, so that threads and large blocks only cost time."""
    if request.node.get_closest_marker("slow") or request.node.get_closest_marker("real_build"):
        return
    connect, small = duckdb.connect, {"threads": 1, "default_block_size": 16384}
    monkeypatch.setattr(
        duckdb, "connect", lambda *given, config=(): connect(*given, config=dict(config) | small)
    )


@pytest.fixture(scope="session")
def built_caches(tmp_path_factory):
    """A folder that all of this run's workers share."""
    base = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        base = base.parent
    folder = base / "built-caches"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture(autouse=True)
def build_each_cache_once(request, built_caches, monkeypatch):
    """Many tests open copies of one study. Those marked `real_build` get a build of their own."""
    if request.node.get_closest_marker("real_build"):
        return
    build = atomic_build.build

    def build_or_copy(inputs, database, job, earlier=()):
        digest = hashlib.sha256(ascii((inputs.settings, inputs.files)).encode())
        for name in inputs.signatures:
            digest.update(hashlib.sha256((inputs.folder / name).read_bytes()).digest())
        kept = built_caches / digest.hexdigest()
        if kept.exists():
            shutil.copyfile(kept, database)
            return
        build(inputs, database, job, earlier)
        draft = kept.with_suffix(f".{os.urandom(6).hex()}")
        shutil.copyfile(database, draft)
        draft.replace(kept)

    monkeypatch.setattr(atomic_build, "build", build_or_copy)


@pytest.fixture
def worked(tmp_path):
    """A copy of the worked example, not in git."""
    return copy_study("worked-example", tmp_path / "study")


@pytest.fixture
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the public data sets are not beside this checkout")
    return SHARED_DATA


@pytest.fixture
def ma11y(shared_data, tmp_path):
    """A copy of the real study, not in git."""
    return copy_study(shared_data / "ma11y" / "study", tmp_path / "ma11y")


@pytest.fixture(scope="session")
def has_browser():
    pytest.importorskip("playwright", reason="the extra `walk` is not installed")
    from reviewer.sessions.walk.browser import find_browser

    if find_browser(None) is None:
        pytest.skip("there is no Chromium on the PATH")
