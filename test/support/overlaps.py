"""Usage: overlaps.py PRELOAD LAUNCHER PROGRAM SITE...

Runs a program on two ranks, and fails unless it succeeds and each site overlapped some bytes.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

preload, launcher, program, *sites = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder:
    report = Path(folder, "report.json")
    settings = {"SHINGLE_TILE": "256", "SHINGLE_DEPTH": "64", "SHINGLE_REPORT": str(report)}
    command = [str(Path(__file__).with_name("launch")), preload, launcher, "-n", "2", program]
    subprocess.run(command, env={**os.environ, **settings}, check=True)
    reported = json.loads(report.read_text())["sites"] if report.exists() else []

overlapped = {site["name"] for site in reported if site["bytes_overlapped"] > 0}
if not overlapped.issuperset(sites):
    sys.exit(f"expected overlap at {sites}, and the report says {reported}")
