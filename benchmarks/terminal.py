"""A program in a pseudo-terminal, with the time at which each thing reached the screen."""

import os
import pty
import select
import subprocess
import termios
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

import pyte

COLUMNS, LINES = 120, 40
_PATIENCE_SECONDS = 60

Screen = list[str]


class Terminal:
    """Output is timed as it arrives and interpreted afterwards, so the emulator's own speed doesn't count."""

    def __init__(self, command: Sequence[str | Path]) -> None:
        self._port, other_end = pty.openpty()
        termios.tcsetwinsize(other_end, (LINES, COLUMNS))
        self._screen = pyte.Screen(COLUMNS, LINES)
        self._stream = pyte.ByteStream(self._screen)
        self._since = time.perf_counter()
        self._process = subprocess.Popen(
            command,
            stdin=other_end,
            stdout=other_end,
            stderr=other_end,
            env=os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"},
            start_new_session=True,
        )
        os.close(other_end)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._port)

    @property
    def screen(self) -> Screen:
        return self._screen.display

    def memory(self, figure: str) -> float:
        """One of Linux's figures for the process, in MiB."""
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(status.partition(f"{figure}:")[2].split()[0]) / 1024

    def signal(self, number: int) -> None:
        """Send the process a signal."""
        self._process.send_signal(number)

    def send(self, keys: str) -> None:
        """Type keys, and start the clock."""
        self.send_bytes(keys.encode())

    def send_bytes(self, data: bytes) -> None:
        """Send what a terminal would, and start the clock."""
        self._since = time.perf_counter()
        os.write(self._port, data)

    def seconds_until(self, shown: Callable[[Screen], bool], listen: float = 0.3) -> float:
        """From the last keys, or from the start, until the screen first satisfies `shown`."""
        while time.perf_counter() - self._since < _PATIENCE_SECONDS:
            first = None
            for moment, output in self._listen(listen):
                self._stream.feed(output)
                if first is None and shown(self.screen):
                    first = moment
            if first:
                return first - self._since
        raise TimeoutError("\n".join(self.screen))

    def seconds_until_text(self, text: str, listen: float = 0.3) -> float:
        return self.seconds_until(lambda screen: any(text in line for line in screen), listen)

    def pause(self, seconds: float) -> None:
        for _, output in self._listen(seconds):
            self._stream.feed(output)

    def wait_for_quiet(self, seconds: float = 0.15) -> None:
        """Wait until the program has drawn nothing, and all but rested, for so long."""
        deadline = time.perf_counter() + _PATIENCE_SECONDS
        while time.perf_counter() < deadline:
            ticks, heard = self._processor_ticks(), self._listen(seconds)
            for _, output in heard:
                self._stream.feed(output)
            if not heard and self._processor_ticks() - ticks <= 1:
                return
        raise TimeoutError("\n".join(self.screen))

    def _processor_ticks(self) -> int:
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        return int(fields[11]) + int(fields[12])

    def _listen(self, seconds: float) -> list[tuple[float, bytes]]:
        heard, end = [], time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0 and select.select([self._port], [], [], left)[0]:
            heard.append((time.perf_counter(), os.read(self._port, 2**16)))
        return heard
