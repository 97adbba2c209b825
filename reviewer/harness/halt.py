"""Why the harness stops."""

from reviewer.common.errors import ReviewerError


class BrokenArm(ReviewerError):
    """An arm gave no result that can be trusted. The first problem is stored as its failure."""


class Halt(ReviewerError):
    """The harness won't go on. Each problem is a line for the user, the way out among them."""
