"""Usage: compare.py ORIGINAL REWRITTEN SITE ARGUMENTS LAUNCHER...

Runs both forms of an example on 2 and 3 ranks. Fails unless they print the same results, by default
and in checked streams of small tiles, and unless those streams overlap most of the site's bytes.
REWRITTEN.audited, its build for the audit, must print the same too.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

original, rewritten, name, arguments, *launcher = sys.argv[1:]
report = Path(f"{rewritten}.json")
streaming = {"SHINGLE_TILE": "256", "SHINGLE_DEPTH": "1024", "SHINGLE_CHECK": "1"}


def results(program: str, ranks: int, **settings: str) -> list[str]:
    output = subprocess.check_output(
        [*launcher, "-n", str(ranks), program, *arguments.split()],
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1", **settings}, text=True)
    return [line for line in output.splitlines() if not line.startswith("seconds")]


for ranks in (2, 3):
    expected = results(original, ranks)
    print(*expected, sep="\n")
    variants: list[dict[str, str]] = [{}, {**streaming, "SHINGLE_REPORT": str(report)}]
    for settings in variants:
        found = results(rewritten, ranks, **settings)
        if found != expected:
            sys.exit(f"{ranks} ranks with {settings} printed {found}, not {expected}")
    if results(f"{rewritten}.audited", ranks) != expected:
        sys.exit(f"{ranks} ranks printed other results under the audit")
    sites = json.loads(report.read_text())["sites"]
    if [site["name"] for site in sites if 2 * site["bytes_overlapped"] > site["bytes"]] != [name]:
        sys.exit(f"expected overlap at {name} on {ranks} ranks, and the report says {sites}")
