"""Makes the sample `planted` by really planting: `python -m sample_data.generate.planted`.

It needs the extra `walk`, pytest and a browser. The shop listens on $PORT, or else on 8000.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from sample_data.generate.real_runs import keep, run_study

INPUTS = ("README.md", "reproduce.sh", "study.toml", "shop")

if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        run_study("planted", INPUTS, "Add the shop and its tests", Path(scratch))
        keep("planted", Path(scratch))
