#!/usr/bin/env python3
"""Measures the time that shingle-profile adds to an MPI call, and the memory it adds to a rank."""

import argparse
import statistics
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

HERE = Path(__file__).resolve().parent
LABELS = {"RssAnon:": "private memory", "RssFile:": "shared code pages"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--mpicc", default="mpicc.mpich")
    parser.add_argument("--pairs", type=int, default=7)
    options = parser.parse_args()

    figures: dict[tuple[str, str], list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        program = f"{scratch}/calls"
        subprocess.run([options.mpicc, "-O2", HERE / "calls.c", "-o", program], check=True)
        profiler = [options.build / "bin/shingle-profile", "-q", "--out", scratch, "--"]
        for _ in range(options.pairs):
            for command in ([program], [*profiler, program]):
                for line in subprocess.check_output(command, text=True).splitlines():
                    name, value, unit = line.split()
                    figures[LABELS.get(name, name), unit].append(float(value))

    print(f"{'':18} {'plain':>10} {'added':>10}   range over {options.pairs} pairs")
    for (name, unit), values in figures.items():
        plain = values[::2]
        added = [profiled - base for base, profiled in zip(plain, values[1::2])]
        print(f"{name:18} {statistics.median(plain):7.0f} {unit} "
              f"{statistics.median(added):7.0f} {unit}   {min(added):.0f} to {max(added):.0f}")


if __name__ == "__main__":
    main()
