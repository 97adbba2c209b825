"""How a command ends when it can't finish: with a message and a status, and no traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from reviewer.common.errors import ReviewerError
from reviewer.common.text import printable


@contextmanager
def clear_exits() -> Iterator[None]:
    try:
        yield
    except ReviewerError as error:
        _exit(str(error), 2)
    except OSError as error:
        _exit(f"{error.filename or 'The system refused'}: {error.strerror or error}.", 2)
    except (KeyboardInterrupt, RuntimeError) as error:
        # DuckDB reports ctrl+c as this RuntimeError.
        if isinstance(error, RuntimeError) and "Query interrupted" not in str(error):
            raise
        _exit("interrupted.", 130)


def _exit(message: str, status: int) -> NoReturn:
    from reviewer.redaction import redact

    print(f"reviewer: {printable(redact(message))}", file=sys.stderr)
    sys.exit(status)
