#!/usr/bin/env python3
"""Sets each collective against the MPI library's own, on a simulated fat tree.

It needs SimGrid (Debian's libsimgrid-dev). A figure is the time of the blocking code, which is
compute plus transfer, over that of the marked code. Simulations repeat exactly, so each runs once.
"""

import argparse
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
MIB = 1 << 20
# The bytes of a rank's block, or of the one message.
SIZES = dict.fromkeys(["alltoall", "alltoallv", "allgather", "allgatherv", "gather", "gatherv",
                       "scatter", "scatterv", "reduce_scatter", "reduce_scatter_block"], 2 * MIB)
SIZES |= dict.fromkeys(["bcast", "reduce", "allreduce"], 32 * MIB)
LEARNING_CALLS = 20
SIMULATOR = {
    "smpi/coll-selector": "mpich",
    "smpi/host-speed": "1Gf",
    "smpi/simulate-computation": "no",
    "smpi/test": "0",
    "smpi/wtime": "0",
    "surf/precision": "1e-6",  # A link's latency. Finer steps take far longer to simulate.
}


def run(*command: object, **variables: str) -> str:
    return subprocess.run([str(word) for word in command], env=os.environ | variables, check=True,
                          stdout=subprocess.PIPE, text=True).stdout


class Simulator:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.work: Path = options.build / "benchmarks/scale"
        run("cmake", "-S", ROOT, "-B", self.work, "-GNinja", "-DSHINGLE_COMPILER=OFF",
            "-DSHINGLE_TESTS=OFF", "-DMPI_C_COMPILER=smpicc", "-DMPI_CXX_COMPILER=smpicxx")
        run("cmake", "--build", self.work, "--target", "shingle-static")
        self.hosts = self.work / "hosts"
        self.hosts.write_text("".join(f"node-{n}\n" for n in range(256)), encoding="utf-8")

    def compile(self, operation: str) -> None:
        flags = ["-O2", f"-DOP_{operation.upper()}", f"-I{ROOT}/include"]
        rewritten = self.work / f"{operation}.c"
        run(self.options.build / "bin/shingle-rewrite", "--strict", "--no-remarks",
            HERE / "collective.c", "-o", rewritten, "--", "smpicc", *flags)
        run("smpicc", *flags, rewritten, self.work / "lib/libshingle-static.a", "-lstdc++",
            "-o", self.work / operation)

    def row(self, operation: str, ranks: int) -> str:
        learns = self.options.mode == "auto"
        output = run("smpirun", "-np", ranks, "-platform", HERE / "fat-tree.xml",
                     "-hostfile", self.hosts, "--log=root.thresh:warning",
                     *(f"--cfg={name}:{value}" for name, value in SIMULATOR.items()),
                     self.work / operation, SIZES[operation], LEARNING_CALLS if learns else 0,
                     *self.options.ratios, SHINGLE_MODE=self.options.mode)
        samples = [[float(word) for word in line.split()] for line in output.splitlines()]
        gains = [f"{(1 + ratio) * transfer / marked:.2f}" for ratio, transfer, marked in samples]
        return f"| {operation} | {ranks} | {1e3 * samples[0][1]:.1f} | {' | '.join(gains)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("operations", nargs="*", default=list(SIZES), metavar="OPERATION")
    parser.add_argument("--ranks", type=int, nargs="+", default=[16, 64], help="at most 256")
    parser.add_argument("--ratios", type=float, nargs="+", default=[0.25, 1],
                        help="of compute to transfer")
    parser.add_argument("--mode", choices=["auto", "stream"], default="stream",
                        help="auto learns first, and so takes twenty times as long")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="simulations at a time")
    parser.add_argument("--build", type=lambda path: Path(path).resolve(), default=ROOT / "build")
    options = parser.parse_args()
    if unknown := set(options.operations) - set(SIZES):
        parser.error(f"no operation is called {', '.join(unknown)}; there are {', '.join(SIZES)}")

    simulator = Simulator(options)
    print("| Operation | Ranks | Transfer, ms |", *(f"{ratio:g} |" for ratio in options.ratios))
    print("| --- | --: | --: |" + " --: |" * len(options.ratios))
    cases = [(operation, ranks) for ranks in options.ranks for operation in options.operations]
    with ThreadPoolExecutor(options.jobs) as pool:
        list(pool.map(simulator.compile, options.operations))
        for row in pool.map(simulator.row, *zip(*cases)):
            print(row, flush=True)


if __name__ == "__main__":
    main()
