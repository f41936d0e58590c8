#!/usr/bin/env python3
"""Compares random MPI programs with what Shingle makes of them.

  differential.py 0:2000       tests these seeds, and prints the faults and a tally
  differential.py 17 --print   prints the program of one seed
  differential.py 0:500 --family shapes      tests fusion, interchange, hoisting and rounds
  differential.py 0:500 --family exchanges   tests halo exchanges, in programs of several files
  differential.py 0:500 --family inspection  tests streams with indices, and callees in other files
  differential.py 0:1000 --family fortran    tests both kinds in Fortran

Each rewritten program runs under several settings, and also built with `shingle-cc --audit`.
Many programs share a file and an MPI job. A fault is traced to its seed, and the rest go on.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from batch import HERE, ROOT, Fault, Tally
from families import FAMILIES


def test(options: argparse.Namespace, tally: Tally, seeds: list[int]) -> None:
    if not seeds:
        return
    tally.programs.update(seeds)
    batch = FAMILIES[options.family](options, tally, list(seeds))
    try:
        batch.build()
    except Fault as fault:
        if len(seeds) == 1:
            tally.fault(seeds[0], fault.what)
            return
        # Generated lines are numbered on into the next programs, so a suspect is tried alone.
        at = seeds.index(fault.suspect) if fault.suspect in seeds else len(seeds) // 2
        for part in (seeds[:at], seeds[at:at + 1], seeds[at + 1:]):
            test(options, tally, part)
        return
    batch.compare()
    print(f"{len(tally.programs)} programs so far", file=sys.stderr, flush=True)


def seed_range(text: str) -> range:
    first, _, end = text.partition(":")
    return range(int(first), int(end or int(first) + 1))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("seeds", nargs="+", type=seed_range, help="a seed, or FIRST:END without the end")
    add("--family", choices=FAMILIES, default="streams", help="the kind of program")
    add("--originals", action="store_true", help="check that the programs repeat their results, "
        "and leave Shingle out")
    add("--print", action="store_true", help="print the programs, and run nothing")
    add("--build", type=lambda text: Path(text).resolve(), default=ROOT / "build")
    add("--rewriter", help="to use instead of the build's, for the family of streams")
    add("--include", type=Path, default=ROOT / "include", help="where shingle/shingle.h is")
    add("--folder", type=Path, help="keep the last batch's sources and programs here")
    add("--batch", type=int, help="programs in one file")
    add("--rounds", type=int, default=1, help="pairs of settings to try on each number of ranks")
    add("--flags", default="-O0", help="for the compiler, as in --flags='-O2 -fsanitize=address'")
    add("--no-audit", dest="audit", action="store_false", help="as for a sanitizer, or a rewriter "
        "that does not say what its footprints leave out")
    add("--patience", type=int, default=60, help="seconds after which a program counts as hung")
    add("--min-overlapped", type=float, default=0, help="fail if a smaller share overlaps")
    for tool in ("mpicc", "mpicxx", "mpif90", "mpiexec"):
        add(f"--{tool}", default=f"{tool}.mpich")
    options = parser.parse_args()
    seeds = [seed for each in options.seeds for seed in each]
    family = FAMILIES[options.family]
    if options.print:
        print("\n".join(map(family.listing, seeds)), end="")
        return 0

    tally = Tally(family.kinds)
    with tempfile.TemporaryDirectory() as temporary:
        options.folder = (options.folder or Path(temporary)).resolve()
        options.folder.mkdir(parents=True, exist_ok=True)
        subprocess.run([options.mpicc, "-O2", "-c", HERE / "Inputs/harness.c", "-o",
                        options.folder / "harness.o"], check=True)
        dialects, size = defaultdict(list), options.batch or family.SIZE
        for seed in seeds:
            dialects[family.dialect(seed)].append(seed)
        for alike in dialects.values():
            for first in range(0, len(alike), size):
                test(options, tally, alike[first:first + size])
    tally.show()
    too_few = len(tally.overlapped) < options.min_overlapped * len(tally.programs)
    if too_few:
        print("too few programs overlapped")
    return int(bool(tally.faulty) or too_few)


if __name__ == "__main__":
    sys.exit(main())
