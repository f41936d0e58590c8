#!/usr/bin/env python3
"""Measures the tuner and the auto mode on two ranks.

search    the search's winners against a full sweep's, on the throttled link
auto      auto after its first 20 calls against the tuned best, on the throttled link
no-gain   auto against the unmarked code, where overlap has little or nothing to gain
fallback  the extra cost of a call that is too small to stream

Variants take turns within one job. A figure is the median over jobs of a ratio of mean times, so
what auto spends on looking again counts against it. Tuning sessions are kept in --work and resume.
"""

import argparse
import csv
import json
import os
import statistics
import subprocess
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
THROTTLE = ["shingle-throttle", "--rate", "1gbit", "--"]
# 1 MiB a peer, and about as much compute as the link needs to carry it.
DOUBLES, WORK = 131072, 44

Times = dict[str, float]


def run(*command: object, **variables: str) -> str:
    return subprocess.run([str(word) for word in command], env=os.environ | variables, check=True,
                          stdout=subprocess.PIPE, text=True).stdout


def spread(values: list[float], digits: int = 3) -> str:
    picks = statistics.median(values), min(values), max(values)
    median, low, high = (f"{pick:.{digits}f}" for pick in picks)
    return f"{median} ({low} to {high})"


def ratio(jobs: list[Times], variant: str, reference: str) -> str:
    return spread([job[variant] / job[reference] for job in jobs])


class Benchmarks:
    def __init__(self, mpicc: str, mpiexec: str, jobs: int, sweeps: int, seeds: list[int]) -> None:
        self.mpiexec, self.jobs, self.sweeps, self.seeds = mpiexec, jobs, sweeps, seeds
        for name in ("transpose", "fallback"):
            run("shingle-cc", mpicc, "-O2", HERE / f"tuning/{name}.c", "-o", name)

    def repeat(self, *command: object, **variables: str) -> list[Times]:
        outputs = (run(*command, **variables) for _ in range(self.jobs))
        return [{name: float(value) for name, value in map(str.split, output.splitlines())}
                for output in outputs]

    def transpose(self, doubles: int, work: int, untimed: int, timed: int,
                  *variants: str) -> list[object]:
        return [self.mpiexec, "-n", 2, "./transpose", doubles, work, untimed, timed, *variants]

    def tune(self, out: str, *options: object) -> tuple[dict[str, Any], list[str]]:
        """Returns the winning entry, and the phase of each trial."""
        run("shingle-tune", "--quiet", "--out", out, "--figure", "first", *options, "--",
            *THROTTLE, *self.transpose(DOUBLES, WORK, 1, 3, "first"))
        with open(f"{out}/trials.csv", encoding="utf-8") as trials:
            phases = [row["phase"] for row in csv.DictReader(trials)]
        return json.loads(Path(out, "tuning.json").read_bytes())["sites"][0], phases

    def duel(self, entries: list[dict[str, Any]], untimed: int, timed: int,
             *variants: str) -> list[Times]:
        Path("duel.json").write_text(json.dumps({"format": 1, "sites": entries}), encoding="utf-8")
        return self.repeat(*THROTTLE, *self.transpose(DOUBLES, WORK, untimed, timed, *variants),
                           SHINGLE_TUNING="duel.json")

    def search(self) -> None:
        def report(title: str, entry: dict[str, Any], phases: list[str]) -> str:
            setting = ", ".join(f"{key} {entry[key]}"
                                for key in ("mode", "tile", "depth", "poll_us") if key in entry)
            return f"{title}: {phases.count('search')} trials, {len(phases)} with finals; {setting}"

        best, phases = self.tune("sweep", "--sweep", "--repeat", self.sweeps)
        print(report("sweep", best, phases))
        for seed in self.seeds:
            found, phases = self.tune(f"search-{seed}", "--seed", seed)
            jobs = self.duel([best, found | {"name": "second"}], 2, 20, "first", "second")
            print(report(f"seed {seed}", found, phases))
            print(f"  time against the sweep's best: {ratio(jobs, 'second', 'first')}")

    def auto(self) -> None:
        best, _ = self.tune("sweep", "--sweep", "--repeat", self.sweeps)
        jobs = self.duel([best], 20, 50, "first", "second", "blocking")
        print(f"throttled, auto against the tuned best: {ratio(jobs, 'second', 'first')}")
        print(f"throttled, auto against blocking: {ratio(jobs, 'second', 'blocking')}")

    def no_gain(self) -> None:
        direct: list[str] = []
        cases = [("shared memory, 4 MiB", direct, 524288, 1, 150),
                 ("shared memory, 64 KiB", direct, 8192, 1, 5000),
                 ("throttled, 1 KiB", THROTTLE, 128, WORK, 5000)]
        for title, link, doubles, work, timed in cases:
            jobs = self.repeat(*link, *self.transpose(doubles, work, 20, timed,
                                                      "first", "blocking", "control"))
            print(f"{title}: auto against blocking {ratio(jobs, 'first', 'blocking')}, "
                  f"blocking against itself {ratio(jobs, 'control', 'blocking')}")

    def fallback(self) -> None:
        jobs = self.repeat(self.mpiexec, "-n", 2, "./fallback")
        print(f"blocking call: {spread([job['blocking'] for job in jobs], 0)} ns")
        for variant in ("marked", "control"):
            extra = [job[variant] - job["blocking"] for job in jobs]
            print(f"{variant} call: {spread(extra, 0)} ns more")


def main() -> None:
    names = ["search", "auto", "no-gain", "fallback"]
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmark", nargs="?", choices=names, help="default: all")
    parser.add_argument("--build", type=Path, default=HERE.parent / "build")
    parser.add_argument("--work", type=Path, help="default: BUILD/benchmarks/tuning")
    parser.add_argument("--mpicc", default="mpicc.mpich")
    parser.add_argument("--mpiexec", default="mpiexec.mpich")
    parser.add_argument("--jobs", type=int, default=7, help="jobs behind each figure")
    parser.add_argument("--repeat", type=int, default=3, help="runs of each setting in the sweep")
    parser.add_argument("--seeds", type=int, nargs="*", default=[1, 2, 3, 4, 5],
                        help="of the searches")
    options = parser.parse_args()

    os.environ["PATH"] = f"{options.build.resolve() / 'bin'}{os.pathsep}{os.environ['PATH']}"
    work = options.work or options.build / "benchmarks/tuning"
    work.mkdir(parents=True, exist_ok=True)
    os.chdir(work)
    benchmarks = Benchmarks(options.mpicc, options.mpiexec, options.jobs, options.repeat,
                            options.seeds)
    for name in [options.benchmark] if options.benchmark else names:
        getattr(benchmarks, name.replace("-", "_"))()


if __name__ == "__main__":
    main()
