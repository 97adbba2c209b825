import subprocess
import sys
import venv
from pathlib import Path

import pytest

from reviewer.common.locks import harness_lock
from tests.harness.support import Bench, posix
from tests.support import commit_all, copy_study, reviewer, reviewer_json

EDITABLE = Path(__file__).with_name("editable")
TOKEN = "h4Tn8Wc2Lr6Yb9Kd3Fs7Gm5Xp1Vz0QeA"


def test_a_second_run_says_at_once_that_another_is_running(tmp_path):
    bench = Bench(tmp_path, one="fine")
    with harness_lock(bench.study):
        assert "Another `reviewer run`" in bench.run(status=2).stderr


@posix
@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("{env}/bin/python detect.py", "hit"),
        ("env PYTHONPATH=src {env}/bin/python detect.py --lazy", "miss"),
        # Nothing can put the work tree first here, so the arm must not count.
        ("{env}/bin/python -E detect.py", "short"),
    ],
)
def test_an_editable_install_of_the_checkout_makes_no_miss(tmp_path, command, verdict):
    if verdict == "short" and sys.platform != "linux":
        pytest.skip("only Linux tells which files were opened")
    study = copy_study(EDITABLE / "study", tmp_path / "study")
    target = commit_all(copy_study(EDITABLE / "target", tmp_path / "target"))
    venv.create(tmp_path / "env", symlinks=True)
    (packages,) = (tmp_path / "env").glob("lib/*/site-packages")
    (packages / "__editable__.shop-1.0.pth").write_text(f"{target / 'src'}\n")
    subprocess.run([tmp_path / "env/bin/python", "-c", "import shop"], check=True)
    words = command.format(env=tmp_path / "env").split()
    reviewer("run", "-C", study, "--target", target, "--", *words, status=int(verdict == "short"))
    assert [row["verdict"] for row in reviewer_json("score", "-C", study)["verdicts"]] == [verdict]


@posix
@pytest.mark.slow
def test_a_patch_cant_link_out_of_the_work_tree(tmp_path):
    bench = Bench(tmp_path, one="fine")
    (bench.study / "one.patch").write_text(
        "diff --git a/out.txt b/out.txt\nnew file mode 120000\n--- /dev/null\n+++ b/out.txt\n"
        f"@@ -0,0 +1 @@\n+{tmp_path / 'mine.txt'}\n\\ No newline at end of file\n"
    )
    script = 'echo hello > out.txt; echo type > "$REVIEWER_OUTPUT/findings.csv"'
    assert "leads outside the work tree" in bench.run(command=("sh", "-c", script), status=1).stderr
    assert not (tmp_path / "mine.txt").exists()


@posix
@pytest.mark.slow
def test_no_secret_is_kept_or_printed(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "plum-otter-river")
    bench = Bench(tmp_path, one="fine")
    script = f"""
        echo "Denied: Bearer {TOKEN} for $SHOP_PASSWORD" | tee "$REVIEWER_OUTPUT/notes.txt"
        printf 'session_id,seq,password\\ns,1,Fig-Heron-2208\\n' > "$REVIEWER_OUTPUT/events.csv"
        exit 1
    """
    done = bench.run("--json", command=("sh", "-c", script), status=1)
    kept = b"".join(path.read_bytes() for path in bench.study.rglob("*") if path.is_file())
    for text in (done.stdout.encode(), done.stderr.encode(), kept):
        assert b"Denied" in text
        assert not any(secret.encode() in text for secret in (TOKEN, "plum-otter", "Fig-Heron"))


@posix
@pytest.mark.slow
def test_serve_starts_the_app_of_each_arm(tmp_path):
    bench = Bench(tmp_path, one="bad #new")
    program = (
        "import os, urllib.request as web\n"
        "page = web.urlopen(os.environ['REVIEWER_URL'] + '/page.txt').read()\n"
        "rows = 'type,page,element\\n' + 'bad,/page.txt,#new\\n' * (b'#new' in page)\n"
        "open(os.environ['REVIEWER_OUTPUT'] + '/findings.csv', 'w').write(rows)"
    )
    serve = f'"{sys.executable}" -m http.server --bind 127.0.0.1 $PORT'
    bench.run("--serve", serve, command=(sys.executable, "-c", program))
    assert bench.verdicts() == {"one": "hit"}
