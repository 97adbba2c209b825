"""The SQL in queries/: reading it, and putting it in the order in which it must run."""

import re
from functools import cache
from graphlib import TopologicalSorter

from reviewer.common.resources import bundled

_READS = re.compile(r"\b(?:FROM|JOIN)\s+(\w+(?:, \w+)*)")


@cache
def lookup(name: str) -> str:
    """A parameterised query from queries/lookups/."""
    return (bundled("queries") / "lookups" / f"{name}.sql").read_text(encoding="utf-8")


@cache
def model_sources(subfolder: str = "scoring") -> dict[str, str]:
    """Each file's SQL, by the name of the table or view that it creates."""
    paths = sorted((bundled("queries") / subfolder).glob("*.sql"))
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


@cache
def models(subfolder: str = "scoring") -> dict[str, str]:
    """The same, with each after all that it reads."""
    sources = model_sources(subfolder)
    graph: TopologicalSorter[str] = TopologicalSorter()
    for name, sql in sources.items():
        read = {"macros", *", ".join(_READS.findall(re.sub("--.*", "", sql))).split(", ")}
        graph.add(name, *sorted((read & sources.keys()) - {name}))
    return {name: sources[name] for name in graph.static_order()}
