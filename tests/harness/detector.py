"""A stand-in detector: it reports each line of page.txt that starts with "bad", and obeys the others.

Its argument is a file to which it appends all that it could see.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

output, diary = Path(os.environ["REVIEWER_OUTPUT"]), Path(sys.argv[1])
lines = Path("page.txt").read_text().splitlines()
orders = [] if os.environ.get("MENDED") else lines
history = [
    subprocess.run(["git", *words], capture_output=True, text=True).stdout
    for words in (["status", "--porcelain"], ["log", "--all", "--reflog", "--format=%s %an %ad %p"])
]
seen = {"env": dict(os.environ), "cwd": str(Path.cwd()), "git": history, "lines": lines}
seen["files"] = [str(path) for path in Path().rglob("*") if ".git" not in path.parts]
if "hang" in orders:
    seen["child"] = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"]).pid
with diary.open("a") as file:
    file.write(json.dumps(seen) + "\n")

(output / "runs.csv").write_text(f"cost,detector_version\n1.5,{'2.0' if 'upgrade' in orders else '1.0'}\n")
if "hang" in orders:
    time.sleep(60)
if "crash" in orders:
    sys.exit("out of luck")
if "dangle" in orders:
    (output / "evidence.csv").write_text("finding_id,session_id\nnothing,s1\n")
if "garble" in orders:
    (output / "more.json").write_text('{"violations": [')
if "mute" not in orders:
    nodes = [{"target": [line[4:]]} for line in lines if line.startswith("bad")]
    report = {"url": Path("page.txt").resolve().as_uri(), "violations": [{"id": "bad", "nodes": nodes}]}
    (output / "report.json").write_text(json.dumps(report))
