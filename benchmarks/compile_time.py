#!/usr/bin/env python3
"""Prints how much longer a compile takes through shingle-cc and through the plugin.

Each source is compiled at -O2 -g as it is and with its pragmas removed. A figure is the median,
with its quartiles, of the ratios of runs made back to back. The control is the baseline against
itself. The compilers are called directly, since an MPI wrapper's own cost would flatter the ratios.
"""

import argparse
import re
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = [ROOT / "examples/transpose.c", ROOT / "test/cases/real/std_vector.cpp"]


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - start


def compare(label: str, baseline: list[str], variant: list[str], pairs: int) -> None:
    seconds(variant)  # Warms the page cache.
    times, ratios = [], []
    for pair in range(pairs):
        order = 1 if pair % 2 else -1
        before, after = [seconds(command) for command in (baseline, variant)[::order]][::order]
        times.append(before)
        ratios.append(after / before)
    low, median, high = statistics.quantiles(ratios)
    print(
        f"  {label:26} {median:.3f}x ({low:.3f} to {high:.3f})"
        f" of {statistics.median(times) * 1e3:.0f} ms",
        flush=True,
    )


def measure(source: Path, options: argparse.Namespace, folder: Path) -> None:
    unmarked = folder / source.name
    unmarked.write_text(re.sub(r"#pragma shingle(.*\\\n)*.*", "", source.read_text()))
    shown = shlex.split(subprocess.check_output([options.mpicc, "-show"], text=True))
    flags = [word for word in shown if word.startswith("-I")]
    flags += [f"-I{source.parent}", f"-I{source.parent.parent}"]
    flags += ["-O2", "-g", "-c", "-o", str(folder / "out.o")]
    launcher = [str(options.build / "bin/shingle-cc"), "--strict"]
    plugin = [f"-fplugin={options.build}/lib/libShinglePlugin.so", "-fplugin-arg-shingle-strict"]

    print(source.name)
    for kind, file in (("unmarked", unmarked), ("marked", source)):
        gcc, clang = ([compiler, *flags, str(file)] for compiler in ("gcc", options.clang))
        if file == unmarked:
            compare("control", gcc, gcc, options.pairs)
        compare(f"{kind}, shingle-cc gcc", gcc, launcher + gcc, options.pairs)
        compare(f"{kind}, plugin", clang, clang + plugin, options.pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, default=SOURCES, metavar="SOURCE")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--pairs", type=int, default=15, help="pairs of runs for each figure")
    parser.add_argument("--clang", default="clang-19")
    parser.add_argument("--mpicc", default="mpicc.mpich")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for source in options.sources:
            measure(source.resolve(), options, Path(folder))


if __name__ == "__main__":
    main()
