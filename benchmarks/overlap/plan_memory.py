#!/usr/bin/env python3
"""Prints the heap that Shingle adds for each row of the sparse product's matrix."""

import argparse
import os
import subprocess
from pathlib import Path

from programs import HERE, ROOT, Programs

SIDE, STEPS = 128, 400
ROWS = 12 * SIDE * SIDE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--mpicc", default="mpicc.mpich")
    parser.add_argument("--mpiexec", default="mpiexec.mpich")
    options = parser.parse_args()
    build = options.build.resolve()
    work = build / "benchmarks/overlap"
    work.mkdir(parents=True, exist_ok=True)
    os.environ.update(PATH=f"{build / 'bin'}{os.pathsep}{os.environ['PATH']}",
                      SHINGLE_MODE="stream")

    programs = Programs(build, work, options.mpicc, mpicxx="", mpif90="")
    library = programs.workload("sparse") / "shingle.so"
    subprocess.run([options.mpicc, "-O2", HERE / "heap.c", library, "-o", work / "heap"],
                   check=True)
    job = subprocess.run(["timeout", "30", "shingle-throttle", "--rate", "1gbit", "--burst", "32K",
                          "--", options.mpiexec, "-n", "2", work / "heap", str(SIDE), str(STEPS)],
                         check=True, text=True, stdout=subprocess.PIPE)
    most, last = (int(word) / ROWS for word in job.stdout.split())
    print(f"bytes a row: {last:.1f} once the plan is made, and at most {most:.1f} until then")


if __name__ == "__main__":
    main()
