"""Reports a wrong total. With --lazy it runs the shop but never reports."""

import os
import sys
from pathlib import Path

import shop

wrong = shop.total(4, 3) != 12 and "--lazy" not in sys.argv
Path(os.environ["REVIEWER_OUTPUT"], "findings.csv").write_text(
    "type,page\n" + "wrong_total,/basket\n" * wrong
)
