"""The user's own commands: `--serve`, which starts the app, and `--reset`, which restores its state."""

import asyncio
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import IO, NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line

START_SECONDS = 120
_LIFELINE = Path(__file__).with_name("lifeline.py")


class _Running(NamedTuple):
    status: "asyncio.Task[bytes]"
    log: IO[bytes]

    def failure(self, problem: str) -> ReviewerError:
        self.log.seek(max(0, os.fstat(self.log.fileno()).st_size - 4000))
        lines = self.log.read().decode(errors="replace").splitlines()[-8:]
        return ReviewerError(problem, *(f"  {one_line(line)}" for line in lines))


@asynccontextmanager
async def _running(command: str, variables: Mapping[str, str]) -> AsyncIterator[_Running]:
    with tempfile.TemporaryFile() as log:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-I", "-S", _LIFELINE, command),
            env=os.environ | dict(variables),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            start_new_session=True,
        )
        assert process.stdin and process.stdout
        try:
            yield _Running(asyncio.create_task(process.stdout.readline()), log)
        finally:
            process.stdin.close()
            await process.wait()


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


async def is_listening(host: str, port: int) -> bool:
    try:
        _, writer = await asyncio.open_connection(host, port)
    except OSError:
        return False
    writer.close()
    return True


@asynccontextmanager
async def serving(command: str, host: str, port: int) -> AsyncIterator[None]:
    """Start the app with `$PORT` set, wait until it listens, and stop it afterwards."""
    async with _running(command, {"PORT": str(port)}) as server:
        deadline = asyncio.get_running_loop().time() + START_SECONDS
        while not await is_listening(host, port):
            # A command that ends well may have left its server running in the background.
            if server.status.done() and (status := server.status.result().decode().strip()) != "0":
                raise server.failure(f"The --serve command ended with status {status} before it listened.")
            if asyncio.get_running_loop().time() > deadline:
                raise server.failure(
                    f"The --serve command didn't listen on $PORT within {START_SECONDS} s. "
                    "Put the command in single quotes, so that your own shell leaves $PORT alone."
                )
            await asyncio.sleep(0.02)
        yield


@asynccontextmanager
async def after_reset(command: str | None, port: int) -> AsyncIterator[None]:
    """Run the reset command, if there is one, to its end. What it leaves running is ended afterwards."""
    if not command:
        yield
        return
    async with _running(command, {"PORT": str(port)}) as run:
        try:
            status = (await asyncio.wait_for(run.status, START_SECONDS)).decode().strip()
        except TimeoutError:
            raise run.failure(f"The --reset command didn't end within {START_SECONDS} s.") from None
        if status != "0":
            raise run.failure(f"The --reset command ended with status {status}, so nothing was saved.")
        yield
