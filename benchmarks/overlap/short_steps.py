#!/usr/bin/env python3
"""Prints what a marked halo exchange costs a short step: the heat example through shared memory.

Each figure is the median, with its 90% confidence interval, of the differences of times in the
same round. The control is a second copy of the blocking code.
"""

import argparse
import os
import statistics
from pathlib import Path

from cells import Samples, estimate
from measure import FEWEST_JOBS, Job, pool
from programs import ROOT, Programs

STEPS, ROUNDS = 500, 61


def excess(samples: Samples, variant: str, over: str) -> str:
    more = estimate([(own - other) * 1e6 for own, other in zip(samples[variant], samples[over])])
    return f"{more.median:+.2f} <sub>{more.low:+.2f} to {more.high:+.2f}</sub>"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=64, choices=range(4, 128), metavar="CELLS",
                        help="of each rank's square")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--mpicc", default="mpicc.mpich")
    parser.add_argument("--mpiexec", default="mpiexec.mpich")
    options = parser.parse_args()
    build = options.build.resolve()
    work = build / "benchmarks/overlap"
    work.mkdir(parents=True, exist_ok=True)
    for name in [name for name in os.environ if name.startswith("SHINGLE_")]:
        del os.environ[name]
    os.environ.update(PATH=f"{build / 'bin'}{os.pathsep}{os.environ['PATH']}", HYDRA_BINDING="core")

    programs = Programs(build, work, options.mpicc, mpicxx="", mpif90="")
    job = Job(options.mpiexec, programs.driver(), programs.workload("heat"), options.side, "shared",
              steps=STEPS)
    print("| `SHINGLE_MODE` | Blocking, µs | Control − blocking | By hand − blocking "
          "| Shingle − blocking | Shingle − by hand |\n|---|--:|--:|--:|--:|--:|")
    for mode in ("auto", "stream"):
        samples: Samples = {}
        for _ in range(FEWEST_JOBS):
            samples = pool(samples, job.run(ROUNDS, "blocking", "control", "hand", "shingle",
                                            warm_up=STEPS, SHINGLE_MODE=mode))
        figures = [f"{statistics.median(samples['blocking']) * 1e6:.2f}",
                   *(excess(samples, each, "blocking") for each in ("control", "hand", "shingle")),
                   excess(samples, "shingle", "hand")]
        print(f"| `{mode}` | {' | '.join(figures)} |")


if __name__ == "__main__":
    main()
