"""Works out which address or file a finding's page stands for, and whether a browser may have it.

A study may come from a stranger. So only http and https addresses are opened, and files inside the
study or the target that aren't hidden. Only pictures, and web pages of the target that the user named,
leave the app: opening any other file could run it.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from reviewer.common.errors import ReviewerError
from reviewer.common.files import is_visible, safe_path
from reviewer.common.text import quoted

_WEB_SCHEMES = ("http", "https")
_PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif")
_WEB_PAGES = (".html", ".htm", ".xhtml")


def locate(page: str, target: str | None, folders: Sequence[Path]) -> str | Path:
    """Return the web address or the file that a page stands for, or refuse it with the reason.

    `target` is the run's, which may be a web address. Files are looked for in `folders`.
    """
    try:
        parts = urlsplit(page)
        if not parts.scheme and target and urlsplit(target).scheme in _WEB_SCHEMES:
            page = urljoin(target, page)
            parts = urlsplit(page)
    except ValueError:
        raise ReviewerError(f"{quoted(page)} is not an address that can be opened.") from None
    if not page.isprintable():
        raise ReviewerError(f"{quoted(page)} has control characters, so it is not opened.")
    if parts.scheme in _WEB_SCHEMES and parts.netloc:
        return page
    is_drive = len(parts.scheme) == 1
    if parts.scheme not in ("", "file") and not is_drive:
        raise ReviewerError(f"Only http, https and files are opened, and not {quoted(page)}.")
    if found := _file_within([page, unquote(parts.path)], folders):
        return found
    raise ReviewerError(
        f"{quoted(page)} is neither a web address nor a visible file inside the study or the target."
        " `reviewer open --target` names the target's folder or address."
    )


def _file_within(names: Sequence[str], folders: Sequence[Path]) -> Path | None:
    for folder in folders:
        for name in names:
            # A page such as /join.html is most often a path from the target's root.
            for candidate in (folder / name, folder / name.lstrip("/\\")):
                for path in (candidate, candidate / "index.html"):
                    with suppress(OSError, ValueError):
                        real = Path(os.path.realpath(path))
                        if real.is_file() and is_visible(real, folder):
                            return real
    return None


def is_for_browser(path: Path, study: Path, target: str | None) -> bool:
    """Say whether a file is a picture, or a web page of the user's own target that isn't in the study."""
    is_own = (
        target and path.is_relative_to(Path(target).resolve()) and not path.is_relative_to(study.resolve())
    )
    return path.suffix.lower() in ((*_WEB_PAGES, *_PICTURES) if is_own else _PICTURES)


def screenshot_file(study: Path, stored: str) -> Path:
    """Return a step's screenshot, refusing anything but a picture inside the study."""
    path = safe_path(study, stored).resolve()
    if path.suffix.lower() not in _PICTURES or not is_visible(path, study):
        raise ReviewerError(f"The screenshot {quoted(stored)} is hidden or no picture, so it is not opened.")
    if not os.path.isfile(path):  # noqa: PTH113 (Path's own raises on a name that is too long)
        raise ReviewerError(f"The screenshot {quoted(stored)} is not in the study.")
    return path
