"""`python -m benchmarks`: the figures that the manual gives, as a Markdown table."""

import compileall
import sysconfig
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import click

import reviewer
from benchmarks import attribution, build, importing, interface, planting, signals, statistics, walk

# Each gives what was measured, what it is set beside, the figure and its target.
PARTS: dict[str, Callable[[Path, float], Iterable[tuple[str, str, float, str]]]] = {
    "interface": interface.measure,
    "build": build.measure,
    "statistics": statistics.measure,
    "importing": importing.measure,
    "signals": signals.measure,
    "walk": walk.measure,
    "planting": planting.measure,
    "attribution": attribution.measure,
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--scale", default=1.0, help="Shrink the studies, for a quick try.")
@click.option(
    "--keep", type=click.Path(file_okay=False, path_type=Path), help="Keep the studies here, to use again."
)
def main(parts: tuple[str, ...], scale: float, keep: Path | None) -> None:
    """Measure each part, or those named. The times behind the ratios go to standard error."""
    # pip compiles what it installs, but uv and an editable install don't, and no start should pay for that.
    for code in (Path(reviewer.__file__).parent, sysconfig.get_path("purelib")):
        compileall.compile_dir(code, quiet=2)
    click.echo("| what | beside | measured | target |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        workdir = (keep or Path(scratch)).resolve()
        workdir.mkdir(parents=True, exist_ok=True)
        for part in parts or PARTS:
            for what, beside, figure, target in PARTS[part](workdir, scale):
                unit = "×" if target.endswith("×") else ""
                click.echo(f"| {what} | {beside} | {figure:.2f}{unit} | {target} |")


if __name__ == "__main__":
    main()
