"""Reading a whole file into memory, with a limit on its size."""

import gzip
import stat
import zlib
from pathlib import Path

from reviewer.common.decoding import decode
from reviewer.common.errors import ReviewerError
from reviewer.common.limits import megabytes

_BLOCK = 1 << 20


def read_bytes(
    path: Path, name: str, most: int, advice: str = "", *, unpack: bool = False, pipes: bool = False
) -> bytes:
    """Read a file of at most `most` bytes. Errors call it `name`, and one about its size ends with `advice`.

    With `unpack`, a file whose name ends in .gz is unpacked, and the limit holds for its content.
    A pipe could block for ever, so it is read only with `pipes`, which suits a path that the user typed.
    """
    blocks, size = [], 0
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode) and not (pipes and stat.S_ISFIFO(status.st_mode)):
            raise ReviewerError(f"Can't read {name}: it is not an ordinary file.")
        check_size(name, status.st_size, most, advice)
        is_packed = unpack and path.suffix.lower() == ".gz"
        at_once = _BLOCK if is_packed or not status.st_size else status.st_size
        with gzip.open(path) if is_packed else path.open("rb") as file:
            while block := file.read(at_once):
                size += len(block)
                check_size(name, size, most, advice)
                blocks.append(block)
    except (OSError, EOFError, zlib.error) as error:
        raise ReviewerError(f"Can't read {name}: {getattr(error, 'strerror', None) or error}.") from error
    return b"".join(blocks)


def read_text(path: Path, name: str, most: int, advice: str = "") -> str:
    """Read a file of at most `most` bytes as text, in whichever encoding it was saved."""
    return decode(read_bytes(path, name, most, advice))


def check_size(name: str, size: int, most: int, advice: str = "") -> None:
    """Refuse `size` bytes if that is more than `most`."""
    if size > most:
        raise ReviewerError(f"{name} is larger than the limit of {megabytes(most)}. {advice}".rstrip())
