#!/usr/bin/env python3
"""Measures how planning and rewriting grow when their input is ten times as large."""

import argparse
import os
import resource
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PARAMETERS = "double *send, double *recv, int n"
STATEMENT = "send[i] += recv[i] * {};\n"


def site(body: str) -> str:
    return (f"#pragma shingle overlap\nfor (int i = 0; i < n; i++) {{\n{body}}}\n"
            "MPI_Allgather(send, n, MPI_DOUBLE, recv, n, MPI_DOUBLE, MPI_COMM_WORLD);\n")


def function(name: str, body: str, parameters: str = PARAMETERS) -> str:
    return f"void {name}({parameters}) {{\n{body}}}\n"


def repeat(count: int, text: Callable[[int], str]) -> str:
    return "".join(map(text, range(count)))


def callees(count: int) -> str:
    return (repeat(count, lambda k: function(f"f{k}", STATEMENT.format(k), PARAMETERS + ", int i"))
            + function("f", site(repeat(count, "f{}(send, recv, n, i);\n".format))))


# Each kind of source, and its usual size.
SOURCES: dict[str, tuple[Callable[[int], str], int]] = {
    "functions with a site": (
        lambda count: repeat(count, lambda k: function(f"f{k}", site(STATEMENT.format(k)))), 50),
    "sites in a function": (
        lambda count: function("f", repeat(count, lambda k: site(STATEMENT.format(k)))), 20),
    "statements in a loop": (
        lambda count: function("f", site(repeat(count, STATEMENT.format))), 200),
    "functions that a loop calls": (callees, 50),
}


def row(title: str, usual: int, unit: str, small: float, large: float) -> None:
    print(f"| {title} | {usual} | {small:.3g} {unit} | {large:.3g} {unit} | {large / small:.1f} |")


def planning(build: Path) -> None:
    subprocess.run(["mpicc.mpich", "-O2", f"-I{ROOT}/include", str(HERE / "planning.c"),
                    f"-L{build}/lib", f"-Wl,-rpath,{build}/lib", "-lshingle", "-o", "planning"],
                   check=True)

    def plan(tiles: int) -> list[float]:
        output = subprocess.check_output(
            ["mpiexec.mpich", "-n", "2", "./planning", str(tiles)],
            env=os.environ | {"SHINGLE_MODE": "stream"})
        return [float(word) for word in output.split()]

    small, large = plan(100), plan(1000)
    row("planning time: tiles", 100, "µs", 1e6 * small[0], 1e6 * large[0])
    row("planning memory: tiles", 100, "kB", small[1] / 1e3, large[1] / 1e3)


def rewriting(build: Path) -> None:
    def seconds(text: str) -> float:
        Path("source.c").write_text(f"#include <mpi.h>\n{text}", encoding="utf-8")
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([str(build / "bin/shingle-rewrite"), "--strict", "--no-remarks", "source.c",
                        "-o", "rewritten.c", "--", "mpicc.mpich"], check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    for title, (source, usual) in SOURCES.items():
        small, large = (min(seconds(source(size)) for _ in range(3))
                        for size in (usual, 10 * usual))
        row(f"rewriting time: {title}", usual, "s", small, large)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    build = parser.parse_args().build.resolve()
    print("| Cost | Usual size | At that size | At ten times | Ratio |")
    print("| --- | --: | --: | --: | --: |")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        planning(build)
        rewriting(build)


if __name__ == "__main__":
    main()
