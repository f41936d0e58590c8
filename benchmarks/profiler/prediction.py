#!/usr/bin/env python3
"""Sets the saving that shingle-profile predicts for each example against the one it gets.

Each round profiles the original program and then times the rewritten one, on a throttled link.
The ratio is the median over rounds of the measured saving to the expected one.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]


class Example(NamedTuple):
    source: str
    routine: str  # The one that the pragma is for.
    side: str  # Where the marked computation lies.
    libraries: str = "-lm"


EXAMPLES = {
    "transpose": Example("transpose.c", "MPI_Alltoall", "before"),
    "fft": Example("fft.c", "MPI_Alltoall", "before", "-lfftw3 -lm"),
    "matmul": Example("matmul.c", "MPI_Bcast", "after", "-lblas"),
    "pagerank": Example("pagerank.c", "MPI_Allgatherv", "before"),
    "nbody": Example("nbody.cpp", "MPI_Allgather", "before"),
    "heat": Example("heat.c", "MPI_Sendrecv", "after"),
}


def seconds(command: list[str]) -> float:
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    output = subprocess.check_output(command, text=True, timeout=120, env=environment)
    return float(output.split("seconds ")[1])


def predicted(folder: str, example: Example, kind: str) -> float:
    sites = json.loads(Path(folder, "profile.json").read_text())["sites"]
    return float(sum(site["overlap"][f"{kind}_{example.side}"] for site in sites
                     if site["routine"] == example.routine))


def compare(name: str, options: argparse.Namespace, scratch: str) -> None:
    example, tools = EXAMPLES[name], options.build / "bin"
    compiler = "mpicxx.mpich" if example.source.endswith(".cpp") else "mpicc.mpich"
    build = [compiler, "-O3", "-g", f"{ROOT}/examples/{example.source}", *example.libraries.split()]
    subprocess.run([*build, "-o", f"{scratch}/original"], check=True)
    subprocess.run([tools / "shingle-cc", *build, "-o", f"{scratch}/rewritten"], check=True)

    launch = [f"{tools}/shingle-throttle", "--rate", options.rate, "--", "mpiexec.mpich", "-n", "2"]
    profile = [f"{tools}/shingle-profile", "-q", "--out", scratch, "--"]
    rounds = []
    for _ in range(options.rounds):
        before = seconds([*profile, *launch, f"{scratch}/original"])
        after = seconds([*launch, f"{scratch}/rewritten"])
        rounds.append((before, predicted(scratch, example, "saving"),
                       predicted(scratch, example, "expected"), before - after))

    medians = " ".join(f"{statistics.median(column):8.3f} s" for column in zip(*rounds))
    # A saving of under 1% of the run is lost in the noise.
    ratios = [measured / expected for run, _, expected, measured in rounds if expected > run / 100]
    verdict = (f"{statistics.median(ratios):8.2f}   {min(ratios):.2f} to {max(ratios):.2f}"
               if ratios else "   nothing to save")
    print(f"{name:10} {medians} {verdict}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", nargs="*", default=list(EXAMPLES))
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--rate", default="1gbit")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    print(f"{'':10} {'original':>10} {'at most':>10} {'expected':>10} {'measured':>10} "
          f"{'ratio':>8}   range")
    for name in options.examples:
        with tempfile.TemporaryDirectory() as scratch:
            compare(name, options, scratch)


if __name__ == "__main__":
    main()
