#!/usr/bin/env python3
"""Shows that a loop cut into strips still vectorises, and what the cuts cost with no MPI at all.

A figure is the median, with its quartiles, of the ratios of times in the same round. The control is
a second copy of the original loop.
"""

import argparse
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
STRIP = 8192  # Doubles: a tile of 64 KiB.


def measure(compiler: str, build: Path, mpi: list[str], folder: Path) -> None:
    remarks = "-Rpass=loop-vectorize" if "clang" in compiler else "-fopt-info-vec-optimized"
    flags = [compiler, "-O3", "-falign-loops=64", f"-I{HERE.parent}/include",
             *(word for word in mpi if word.startswith("-I"))]
    forms: dict[str, list[str]] = {"original": [], "control": [],
                                   "rewritten": [f"{build}/bin/shingle-cc", "--strict"]}
    for form, prefix in forms.items():
        command = [*prefix, *flags, remarks, f"-DTRIAD={form}", "-c", f"{HERE}/strips/triad.c",
                   "-o", f"{folder}/{form}.o"]
        said = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
        if "vectorized" not in said:
            sys.exit(f"error: {compiler} did not vectorise the {form} loop")
    subprocess.run([*flags, HERE / "strips/main.c", *(folder / f"{form}.o" for form in forms),
                    f"-L{build}/lib", f"-Wl,-rpath,{build}/lib", "-lshingle", *mpi,
                    "-o", folder / "main"], check=True)

    for elements in (1 << 15, 1 << 19):
        output = subprocess.check_output([f"{folder}/main", str(elements), str(STRIP)], text=True)
        rounds = [list(map(float, line.split())) for line in output.splitlines()]
        print(f"{compiler}, {elements // 128} KiB, vectorised:", end="")
        for column, title in ((2, "in strips"), (1, "control")):
            low, median, high = statistics.quantiles(row[column] / row[0] for row in rounds)
            print(f"  {title} {median:.3f}x ({low:.3f} to {high:.3f})", end="")
        print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compilers", nargs="*", default=["gcc", "clang-19"], metavar="COMPILER")
    parser.add_argument("--build", type=Path, default=HERE.parent / "build", help="the build tree")
    parser.add_argument("--mpicc", default="mpicc.mpich")
    options = parser.parse_args()
    mpi = shlex.split(subprocess.check_output([options.mpicc, "-show"], text=True))[1:]
    with tempfile.TemporaryDirectory() as folder:
        for compiler in options.compilers:
            measure(compiler, options.build.resolve(), mpi, Path(folder))


if __name__ == "__main__":
    main()
