"""Runs the `walked` study for real, and keeps it as the sample: `python -m sample_data.generate.walked`.

It starts from the sample's first commit and runs its reproduce.sh, which needs the extra `walk` and a
browser. Then it stores the new repository as final files and a history that `reviewer demo` replays.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from sample_data.generate.real_runs import keep, run_study

INPUTS = ("README.md", "reproduce.sh", "study.toml", "defects.csv", "walk.toml", "patches", "site")

if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        run_study("walked", INPUTS, "Describe the site, the defects and the personas", Path(scratch))
        keep("walked", Path(scratch))
