"""Review a seeded-defect study: what each hit rests on, and what people ruled about it.

The public surface is `Study`, `ReviewerError` and `trace`. Everything else may change.
"""

from typing import TYPE_CHECKING

from reviewer.common.errors import ReviewerError
from reviewer.common.version import __version__ as __version__

if TYPE_CHECKING:
    from reviewer.api import Study
    from reviewer.followup.audit.tracer import trace

__all__ = ["ReviewerError", "Study", "trace"]


def __getattr__(name: str) -> object:
    """Load `Study` and `trace` on first use, so that starting the app doesn't pay for them."""
    if name == "Study":
        from reviewer.api import Study

        return Study
    if name == "trace":
        from reviewer.followup.audit.tracer import trace

        return trace
    raise AttributeError(f"module 'reviewer' has no attribute {name!r}")
