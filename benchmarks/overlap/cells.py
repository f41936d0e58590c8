"""What the overlap benchmark measures, and how it keeps the results."""

import json
import math
import statistics
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

FORMAT = 1
MIB = 1 << 20
LINKS = ["1gbit", "10gbit", "shared"]
RATIOS = [0.25, 1.0, 4.0]
OPERATIONS = ["alltoall", "alltoallv", "allgather", "allgatherv", "gather", "gatherv", "scatter",
              "scatterv", "bcast", "reduce", "allreduce", "reduce_scatter", "reduce_scatter_block",
              "send"]
# Each example's default size.
EXAMPLES = {"transpose": 1440, "fft": 720, "matmul": 864, "pagerank": 250000, "nbody": 2400,
            "heat": 32768, "summa": 1024}
# The examples that are written in both languages.
TWINS = {"transpose": 1440, "transpose.f90": 1440, "stencil": 128, "stencil.f90": 128}


@dataclass(frozen=True)
class Cell:
    """A row of a table. The link "balanced" has the rate at which transfer equals compute."""

    table: str
    workload: str
    size: int
    link: str
    ratio: float | None = None  # The compute over the transfer to aim for, if there is a knob.
    burst: str | None = None  # What the link passes at once, if not the throttle's default.

    @property
    def name(self) -> str:
        return "-".join([self.table, self.workload, self.link]
                        + ([f"{self.ratio:g}"] if self.ratio else []))


CELLS = [
    *(Cell("headline", "alltoall", 4 * MIB, link, 1.0) for link in LINKS),
    Cell("headline", "send", 4 * MIB, "1gbit", 1.0),
    Cell("headline", "fft", EXAMPLES["fft"], "balanced"),
    Cell("headline", "summa", EXAMPLES["summa"], "balanced"),
    Cell("headline", "heat", EXAMPLES["heat"], "balanced"),
    *(Cell("headline", "fusion", 10000, link) for link in LINKS),
    *(Cell("exchanges", name, 128, "1gbit", burst="32K") for name in ("packed", "sparse")),
    *(Cell("twins", name, size, "1gbit", burst="32K") for name, size in TWINS.items()),
    *(Cell("examples", name, size, link) for name, size in EXAMPLES.items() for link in LINKS
      if name != "summa"),
    *(Cell("operations", name, MIB, link, ratio)
      for link in LINKS for name in OPERATIONS for ratio in RATIOS),
]

Samples = dict[str, list[float]]


class Estimate(NamedTuple):
    median: float
    low: float
    high: float


def estimate(values: list[float]) -> Estimate:
    """The median, and the narrowest pair of order statistics that hold it with 90% confidence."""
    ordered, count = sorted(values), len(values)
    cut = 0
    while sum(math.comb(count, below) for below in range(cut + 2)) <= 0.05 * 2**count:
        cut += 1
    return Estimate(statistics.median(ordered), ordered[cut], ordered[-1 - cut])


def ratios(before: list[float], after: list[float]) -> Estimate:
    """Compares round by round, for as many rounds as both have."""
    return estimate([old / new for old, new in zip(before, after)])


@dataclass
class Result:
    rate: str
    # For each job, the seconds per step of each variant, round by round.
    jobs: dict[str, Samples] = field(default_factory=dict)

    def seconds(self, variant: str) -> float | None:
        """The median over the rounds in which all variants ran."""
        main = self.jobs["main"]
        rounds = min(map(len, main.values()))
        return statistics.median(main[variant][:rounds]) if variant in main else None

    def speed_up(self, variant: str, over: str = "blocking") -> Estimate | None:
        """`variant` may name a job, whose subject is then meant."""
        job = self.jobs.get(variant, self.jobs["main"])
        if variant == "thread" and variant in self.jobs:
            baseline = self.seconds(over) or 0
            return estimate([baseline / seconds for seconds in job["blocking"]])
        subject = "shingle" if variant in self.jobs else variant
        if subject not in job or over not in job:
            return None
        return ratios(job[over], job[subject])

    def save(self, path: Path) -> None:
        path.write_text(json.dumps({"format": FORMAT, **asdict(self)}))

    @staticmethod
    def load(path: Path) -> "Result":
        stored = json.loads(path.read_bytes())
        if stored.pop("format") != FORMAT:
            raise SystemExit(f"error: {path} is of another format; remove it and measure again")
        return Result(**stored)
