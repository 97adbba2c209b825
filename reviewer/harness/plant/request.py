"""What the user asked `reviewer plant` for."""

import os
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from reviewer.importing.output import OutputOptions
from reviewer.redaction import Secret, environment_secrets
from reviewer.sessions.walk.forms import secrets_of
from reviewer.sessions.walk.goals import Fact


class PlantRequest(NamedTuple):
    """Each field means what the flag of its name means. With no `command`, the personas are the detector."""

    url: str
    folder: Path
    command: tuple[str, ...] = ()
    population: str | None = None
    max_defects: int = 30
    operators: tuple[str, ...] = ()
    seed: int = 1
    url_variables: tuple[str, ...] = ()
    other_hosts: tuple[str, ...] = ()
    has_permission: bool = False
    serve: str | None = None
    reset: str | None = None
    jobs: int = 1
    # The K and N of --shard.
    shard: tuple[int, int] | None = None
    freeze_only: bool = False
    whole_suite: bool = False
    timeout: float = 3600
    allowed_exits: tuple[int, ...] = ()
    output: OutputOptions = OutputOptions()
    override: str | None = None
    # Flags to pass on to `reviewer walk`, such as ("--want", "Buy tea").
    walk_flags: tuple[str, ...] = ()

    def secrets(self) -> list[Secret]:
        """List the secret variables and the personas' facts, which a page may repeat."""
        facts = []
        for flag, pair in pairwise(self.walk_flags):
            name, _, value = pair.partition("=")
            if flag == "--fact":
                facts.append(Fact(name, value))
            elif flag == "--fact-env":
                facts.append(Fact(name, os.environ.get(value, ""), value))
        return [*secrets_of(facts), *environment_secrets(os.environ)]
