"""Runs the jobs that fill one cell."""

import itertools
import os
import re
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

from cells import Cell, Result, Samples, ratios
from programs import Programs

# Untimed steps, in which auto learns. An exchange site also makes its plans then, in its waits.
LEARNING_STEPS, PLANNING_STEPS = 24, 100
# Short steps are noisier, so each variant gets rounds until it has had this many seconds.
SAMPLED_SECONDS, MOST_ROUNDS = 0.25, 61
# What auto learns, and where code and data lie, vary from job to job. So a figure that is not a
# clear gain pools jobs until its interval is this narrow, or they have taken this long.
CLEAR_GAIN, FEWEST_JOBS, NARROW, POOLING_SECONDS = 1.05, 3, 0.02, 15


@dataclass(frozen=True)
class Job:
    mpiexec: str
    driver: Path
    folder: Path
    size: int
    rate: str
    effort: int = 1
    steps: int = 1
    burst: str | None = None

    def command(self, rounds: int, *variants: str, warm_up: int = 1) -> list[str]:
        throttle = ["shingle-throttle", "--rate", self.rate,
                    *(["--burst", self.burst] if self.burst else []), "--"]
        link = [] if self.rate == "shared" else throttle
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


def pool(samples: Samples, more: Samples) -> Samples:
    return samples | {name: samples.get(name, []) + more[name] for name in more}


def sharpen(samples: Samples, job: Job, rounds: int, *variants: str, **settings: str) -> Samples:
    """Adds jobs of `variants` to the `samples` of one, while Shingle's figure is in doubt."""
    deadline = time.monotonic() + POOLING_SECONDS
    for jobs in itertools.count(1):
        gain = ratios(samples["blocking"], samples["shingle"])
        if gain.low >= CLEAR_GAIN or jobs >= FEWEST_JOBS and (
                gain.high - gain.low <= NARROW or time.monotonic() > deadline):
            break
        samples = pool(samples, job.run(max(rounds, 21), *variants, warm_up=LEARNING_STEPS,
                                        **settings))
    return samples


class Bench:
    """Remembers what cells of one workload and link can share."""

    def __init__(self, programs: Programs, mpiexec: str, trials: int) -> None:
        self.programs, self.mpiexec, self.trials = programs, mpiexec, trials
        self.models: dict[Job, tuple[float, float, float]] = {}

    def with_ratio(self, job: Job, ratio: float) -> Job:
        """Fits a line to the compute at two efforts. Even the least may exceed the ratio."""
        if job not in self.models:
            least, _ = job.split()
            more, transfer = replace(job, effort=5000).split()
            self.models[job] = least, (more - least) / 5000, transfer
        least, slope, transfer = self.models[job]
        effort = max(1, round((ratio * transfer - least) / slope))
        return replace(job, effort=effort)

    @staticmethod
    def balanced(job: Job) -> Job:
        megabits = 1000.0
        for _ in range(4):
            compute, transfer = replace(job, rate=f"{megabits:.0f}mbit").split()
            megabits *= transfer / compute
        return replace(job, rate=f"{megabits:.0f}mbit")

    def job(self, cell: Cell) -> Job:
        # The heat solver's messages are small beside the link's first burst, and an operation
        # through shared memory is short beside the cold start of a sample.
        brief = cell.table == "operations" and cell.link == "shared"
        job = Job(self.mpiexec, self.programs.driver(), self.programs.workload(cell.workload),
                  cell.size, cell.link, steps=8 if brief else 4 if cell.workload == "heat" else 1,
                  burst=cell.burst)
        if cell.link == "balanced":
            return self.balanced(job)
        return self.with_ratio(job, cell.ratio) if cell.ratio else job

    def tuning(self, cell: Cell, job: Job, step: float) -> Path:
        """Where steps are short, a trial has time for auto to learn first."""
        folder = self.programs.work / "tunings" / cell.name
        warm_up = max(1, min(LEARNING_STEPS, int(0.05 / step)))
        subprocess.run(["shingle-tune", "--quiet", "--fresh", "--out", str(folder),
                        "--trials", str(self.trials), "--runs", "5", "--figure", "shingle",
                        "--", *job.command(1, "shingle", warm_up=warm_up)],
                       check=True, stdout=subprocess.DEVNULL)
        return folder / "tuning.json"

    def measure(self, cell: Cell, rounds: int) -> Result:
        job = self.job(cell)
        variants = ["blocking", "control", "nonblocking", "hand", "shingle"]
        if cell.table == "twins":
            variants.remove("hand")
        if cell.workload != "fusion":  # Barriers round each small message would swamp it.
            variants.append("split")
        if (job.folder / "plain.so").exists():
            variants.append("plain")

        result = Result(job.rate)
        result.jobs["thread"] = job.run(5, "blocking", MPIR_CVAR_ASYNC_PROGRESS="1")
        step = statistics.median(job.run(3, "blocking")["blocking"])
        rounds = max(rounds, min(MOST_ROUNDS, int(SAMPLED_SECONDS / (step * job.steps))))
        warm_up = PLANNING_STEPS if cell.table in ("exchanges", "twins") else LEARNING_STEPS
        jobs = FEWEST_JOBS if cell.table in ("headline", "exchanges") else 1
        main: Samples = {}
        for _ in range(jobs):
            main = pool(main, job.run(rounds, *variants, warm_up=warm_up))
        result.jobs["main"] = sharpen(main, job, rounds, "blocking", "control", "shingle")

        tuning = str(self.tuning(cell, job, step))
        tuned = job.run(jobs * rounds, "blocking", "shingle", warm_up=warm_up,
                        SHINGLE_TUNING=tuning)
        result.jobs["tuned"] = sharpen(tuned, job, rounds, "blocking", "shingle",
                                       SHINGLE_TUNING=tuning)
        if cell.table == "headline" and cell.workload == "alltoall":
            result.jobs["ledger"] = job.run(jobs * rounds, "blocking", "shingle", warm_up=2,
                                            SHINGLE_TRANSPORT="ledger", SHINGLE_MODE="stream")
        return result
