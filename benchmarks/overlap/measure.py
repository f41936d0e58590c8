"""Runs the jobs that fill one cell."""

import math
import os
import re
import statistics
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from cells import Cell, Result, Samples

LEARNING_STEPS = 24
SHORTEST_SAMPLE = 0.005  # Seconds.


@dataclass(frozen=True)
class Job:
    mpiexec: str
    driver: Path
    folder: Path
    size: int
    rate: str
    effort: int = 1
    steps: int = 1

    def command(self, rounds: int, *variants: str, warm_up: int = 1) -> list[str]:
        link = [] if self.rate == "shared" else ["shingle-throttle", "--rate", self.rate, "--"]
        words = [self.driver, self.folder, self.size, self.effort, self.steps, warm_up, rounds]
        return [*link, self.mpiexec, "-n", "2", *map(str, words), *variants]

    def run(self, rounds: int, *variants: str, warm_up: int = 1, **settings: str) -> Samples:
        command = ["timeout", "--foreground", "60",
                   *self.command(rounds, *variants, warm_up=warm_up)]
        samples: Samples = {}
        with subprocess.Popen(command, env=os.environ | settings, text=True,
                              stdout=subprocess.PIPE) as job:
            for line in job.stdout or []:
                if line == "done\n":
                    # With a progress thread, MPICH 4.0 over TCP may hang in MPI_Finalize.
                    try:
                        job.wait(0.5)
                    except subprocess.TimeoutExpired:
                        job.terminate()
                    return samples
                if not (sample := re.fullmatch(r"(\w+) ([\d.]+)\n", line)):
                    print(line, end="", file=sys.stderr)
                    continue
                samples.setdefault(sample[1], []).append(float(sample[2]))
        raise subprocess.CalledProcessError(job.returncode, command)

    def split(self) -> tuple[float, float]:
        samples = self.run(3, "split")
        return statistics.median(samples["compute"]), statistics.median(samples["transfer"])


class Bench:
    """Remembers what cells of one workload and link can share."""

    def __init__(self, tuning_budget: str) -> None:
        self.tuning_budget = tuning_budget
        self.models: dict[Job, tuple[float, float, float]] = {}
        self.tunings: dict[Job, Path] = {}

    def with_ratio(self, job: Job, ratio: float) -> Job:
        """Fits a line to the compute at two efforts. Even the least may exceed the ratio."""
        if job not in self.models:
            least, _ = job.split()
            more, transfer = replace(job, effort=5000).split()
            self.models[job] = least, (more - least) / 5000, transfer
        least, slope, transfer = self.models[job]
        effort = max(1, round((ratio * transfer - least) / slope))
        seconds = least + slope * effort + transfer
        return replace(job, effort=effort, steps=math.ceil(SHORTEST_SAMPLE / seconds))

    @staticmethod
    def balanced(job: Job) -> Job:
        megabits = 1000.0
        for _ in range(4):
            compute, transfer = replace(job, rate=f"{megabits:.0f}mbit").split()
            megabits *= transfer / compute
        return replace(job, rate=f"{megabits:.0f}mbit")

    def tuning(self, job: Job, cell: Cell) -> Path:
        """Tunes once for all ratios, where compute equals transfer."""
        if job not in self.tunings:
            out = job.folder / f"tuning-{cell.link}"
            subject = self.with_ratio(job, 1) if cell.ratio else job
            budget = [self.tuning_budget] if cell.table == "operations" else ["10s"]
            subprocess.run(["shingle-tune", "--quiet", "--fresh", "--out", str(out), "--budget",
                            *budget, "--runs", "4", "--warmup", "0", "--figure", "shingle", "--",
                            *subject.command(1, "shingle")], check=True, stdout=subprocess.DEVNULL)
            self.tunings[job] = out / "tuning.json"
        return self.tunings[job]

    def measure(self, cell: Cell, base: Job, rounds: int) -> Result:
        if cell.workload == "heat":  # Its messages are small beside the link's first burst.
            base = replace(base, steps=4)
        if cell.link == "balanced":
            base = self.balanced(base)
        job = self.with_ratio(base, cell.ratio) if cell.ratio else base
        variants = ["blocking", "control", "nonblocking", "hand", "shingle"]
        if cell.workload != "fusion":  # Barriers round each small message would swamp it.
            variants.append("split")
        if (job.folder / "plain.so").exists():
            variants.append("plain")

        result = Result(job.rate)
        result.jobs["main"] = job.run(rounds, *variants, warm_up=LEARNING_STEPS)
        result.jobs["thread"] = job.run(5, "blocking", MPIR_CVAR_ASYNC_PROGRESS="1")
        result.jobs["tuned"] = job.run(rounds, "blocking", "shingle",
                                       SHINGLE_TUNING=str(self.tuning(base, cell)))
        if cell.table == "headline" and cell.workload == "alltoall":
            result.jobs["ledger"] = job.run(rounds, "blocking", "shingle", warm_up=LEARNING_STEPS,
                                            SHINGLE_TRANSPORT="ledger", SHINGLE_MODE="stream")
        return result
