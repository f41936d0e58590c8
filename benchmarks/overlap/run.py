#!/usr/bin/env python3
"""Races Shingle against blocking, non-blocking and hand-pipelined code, and prints the tables.

A cell has a name such as operations-alltoall-1gbit-0.25. Patterns, as in the shell, choose cells:
'headline-*' or '*-fft-*'. Each result is kept in --work as soon as it is measured.
docs/performance.md explains the method.
"""

import argparse
import fnmatch
import math
import os
import subprocess
import sys
import time
from pathlib import Path

import report
from cells import CELLS, Cell, Result
from measure import Bench
from programs import ROOT, Programs


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patterns", nargs="*", default=["*"], metavar="PATTERN")
    parser.add_argument("--list", action="store_true", help="print the cells' names, and stop")
    parser.add_argument("--resume", action="store_true", help="skip cells that have a result")
    parser.add_argument("--stop-after", type=float, default=math.inf, metavar="SECONDS",
                        help="start no cell later than this")
    parser.add_argument("--csv", type=Path, metavar="DIR",
                        help="write each table there, with the chosen cells only")
    parser.add_argument("--plots", type=Path, metavar="DIR", help="draw SVGs, with Matplotlib")
    parser.add_argument("--rounds", type=int, default=5, help="the fewest in a job")
    parser.add_argument("--trials", type=int, default=28, help="for each run of shingle-tune")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--work", type=Path, help="default: BUILD/benchmarks/overlap")
    parser.add_argument("--mpicc", default="mpicc.mpich")
    parser.add_argument("--mpicxx", default="mpicxx.mpich")
    parser.add_argument("--mpif90", default="mpif90.mpich")
    parser.add_argument("--mpiexec", default="mpiexec.mpich")
    options = parser.parse_args()
    options.build = options.build.resolve()
    options.work = (options.work or options.build / "benchmarks/overlap").resolve()
    if options.rounds < 5:
        parser.error("an interval needs at least 5 rounds")
    if not (options.build / "bin/shingle-rewrite").exists():
        parser.error(f"Shingle is not built in {options.build}; run scripts/build")
    for pattern in options.patterns:
        if not fnmatch.filter((cell.name for cell in CELLS), pattern):
            parser.error(f"no cell is named like '{pattern}'; --list names them all")
    return options


def collect(cells: list[Cell], options: argparse.Namespace) -> report.Results:
    (options.work / "results").mkdir(parents=True, exist_ok=True)
    programs = Programs(options.build, options.work, options.mpicc, options.mpicxx, options.mpif90)
    bench = Bench(programs, options.mpiexec, options.trials)
    results = {}
    deadline = time.monotonic() + options.stop_after
    for count, cell in enumerate(cells, 1):
        stored = options.work / f"results/{cell.name}.json"
        if not (options.resume and stored.exists()):
            began = time.monotonic()
            if began > deadline:
                sys.exit(f"stopped before {cell.name}; continue with --resume")
            bench.measure(cell, options.rounds).save(stored)
            print(f"[{count}/{len(cells)}] {cell.name}: {time.monotonic() - began:.1f} s",
                  file=sys.stderr)
        results[cell] = Result.load(stored)
    return results


def main() -> None:
    options = parse()
    cells = [cell for cell in CELLS
             if any(fnmatch.fnmatch(cell.name, pattern) for pattern in options.patterns)]
    if options.list:
        print(*(cell.name for cell in cells), sep="\n")
        return
    for name in [name for name in os.environ if name.startswith("SHINGLE_")]:
        del os.environ[name]
    os.environ.update(PATH=f"{options.build / 'bin'}{os.pathsep}{os.environ['PATH']}",
                      OPENBLAS_NUM_THREADS="1", HYDRA_BINDING="core")
    try:
        results = collect(cells, options)
    except subprocess.CalledProcessError as failure:
        sys.exit(f"error: status {failure.returncode} from {' '.join(map(str, failure.cmd))}")
    print(report.tables(results), end="")
    if options.csv:
        report.write_csv(results, options.csv)
    if options.plots:
        report.plots(results, options.plots)


if __name__ == "__main__":
    main()
