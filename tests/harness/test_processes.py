import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from reviewer.common.errors import ReviewerError
from reviewer.common.processes import after_reset, free_port, is_listening, serving, supervised
from tests.harness.support import posix
from tests.support import ROOT

pytestmark = posix


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_status_and_the_last_lines_are_told(tmp_path):
    with supervised('echo "$WORD"; pwd; exit 3', {"WORD": "hello"}, tmp_path) as process:
        assert process.wait(60) == 3
        assert process.last_lines() == ["| hello", f"| {tmp_path.resolve()}"]
    with pytest.raises(ReviewerError, match="Can't start"), supervised(["./absent"], {}) as absent:
        absent.wait(60)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets us find a daemon")
def test_children_and_daemons_end_when_we_are_killed(tmp_path):
    script = "sleep 500 & echo $! >> pids; (setsid sleep 500 & echo $! >> pids); touch ready; wait"
    program = (
        "import os; from reviewer.common.processes import supervised\n"
        f"with supervised({script!r}, os.environ) as process: process.wait(500)"
    )
    parent = subprocess.Popen(
        [sys.executable, "-c", program], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)}
    )
    wait_until((tmp_path / "ready").exists)
    pids = [int(pid) for pid in (tmp_path / "pids").read_text().split()]
    assert len(pids) == 2 and all(map(is_running, pids))
    parent.send_signal(signal.SIGKILL)
    parent.wait()
    wait_until(lambda: not any(map(is_running, pids)))


def test_a_server_listens_only_within_the_block(tmp_path):
    port = free_port()
    with serving(f'"{sys.executable}" -m http.server --bind 127.0.0.1 $PORT', "127.0.0.1", port, tmp_path):
        assert is_listening("127.0.0.1", port)
    assert not is_listening("127.0.0.1", port)
    with pytest.raises(ReviewerError, match="status 4"), serving("exit 4", "127.0.0.1", port):
        pass
    with pytest.raises(ReviewerError, match="no database"), after_reset("echo no database; exit 1", port):
        pass
