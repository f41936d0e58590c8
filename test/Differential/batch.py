"""Runs the built forms of many programs in shared MPI jobs, and keeps the tally."""

import argparse
import json
import os
import random
import re
import subprocess
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from program import is_cxx

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WARNINGS = ("-Wall", "-Wextra", "-Wshadow", "-Wno-unknown-pragmas")
DIAGNOSTIC = re.compile(r"^(\S+?):(\d+):\d+: (warning|error|remark): (.*?)(?: \[(\S+)\])?$",
                        re.M | re.I)


# How often each program draws each kind of warning.
Warnings = Counter[tuple[int | None, str]]
Settings = dict[str, str]


class Fault(Exception):
    """What went wrong with the build of a batch, and the seed at whose lines it did, if any."""

    def __init__(self, suspect: int | None, what: str) -> None:
        self.suspect, self.what = suspect, what


@dataclass
class Tally:
    """The seeds that got how far."""

    kinds: Callable[[int], list[str]]
    programs: set[int] = field(default_factory=set)
    rewritten: set[int] = field(default_factory=set)
    overlapped: set[int] = field(default_factory=set)
    refused: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    faulty: set[int] = field(default_factory=set)

    def fault(self, seed: int, what: str) -> None:
        self.faulty.add(seed)
        print(f"seed {seed}: {what} ({' '.join(self.kinds(seed))})", flush=True)

    def show(self) -> None:
        columns = [self.programs, self.rewritten, self.overlapped, self.faulty]
        shapes = defaultdict(set)
        for seed in self.programs:
            for kind in self.kinds(seed):
                shapes[kind].add(seed)
        print(f"{'':22}  programs rewritten overlapped    faults")
        for shape, seeds in [*sorted(shapes.items()), ("all", self.programs)]:
            print(f"{shape:22}" + "".join(f"{len(seeds & column):10}" for column in columns))
        for reason, seeds in sorted(self.refused.items(), key=lambda item: -len(item[1])):
            examples = ", ".join(map(str, sorted(seeds)[:5]))
            print(f"refused {len(seeds)} as {reason}, such as {examples}")


def execute(*command: object, **environment: str) -> subprocess.CompletedProcess[str]:
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("SHINGLE_")}
    return subprocess.run(list(map(str, command)), env=inherited | environment, text=True,
                          stdin=subprocess.DEVNULL, capture_output=True, errors="replace")


class Batch(ABC):
    """Programs of one family, language and dialect that are built and run together."""

    # How many programs share a batch by default, and the numbers of ranks that they run on.
    SIZE: int
    RANKS: tuple[int, ...]
    AUDITED_RANKS = (2, 3)

    def __init__(self, options: argparse.Namespace, tally: Tally, seeds: list[int]) -> None:
        self.options, self.tally, self.seeds = options, tally, seeds
        self.cxx = is_cxx(seeds[0])
        self.compiler: str = options.mpicxx if self.cxx else options.mpicc
        self.folder: Path = options.folder
        self.original, self.rewritten, self.audited = (
            self.folder / name for name in ("original", "rewritten", "audited"))
        self.suffix = ".cpp" if self.cxx else ".c"
        self.flags = ["-fopenmp", f"-I{HERE}/Inputs"]

    @staticmethod
    @abstractmethod
    def kinds(seed: int) -> list[str]:
        """The rows of the tally that a seed counts in."""

    @staticmethod
    @abstractmethod
    def listing(seed: int) -> str:
        """A seed's program, for reading."""

    @staticmethod
    def dialect(seed: int) -> object:
        """Is equal for seeds that can share a batch."""
        return is_cxx(seed)

    @abstractmethod
    def owner(self, file: str, line: int) -> int | None:
        """The seed that a line belongs to."""

    @abstractmethod
    def build_original(self) -> Warnings:
        """Like the next, raises a Fault if the build fails."""

    @abstractmethod
    def build_rewritten(self) -> Warnings:
        """Also tallies the verdicts."""

    @abstractmethod
    def build_audited(self) -> None:
        """Comes after `build_rewritten`."""

    @abstractmethod
    def settings(self, chooser: random.Random, synchronous: bool) -> Settings:
        """The variables for one run of the rewritten programs."""

    def overlapped(self, site: dict[str, Any]) -> int | None:
        """The seed of a site of the report, if that overlapped."""
        moved = site["streamed"] and site["bytes_overlapped"]
        return self.owner(site["file"], site["line"]) if moved else None

    def diagnostics(self, text: str) -> list[tuple[int | None, str, str, str]]:
        return [(self.owner(file, int(line)), level.lower(), message, name)
                for file, line, level, message, name in DIAGNOSTIC.findall(text)]

    def require(self, what: str, done: subprocess.CompletedProcess[str]) -> None:
        if done.returncode != 0:
            errors = [Fault(seed, f"{what}: {message} {name}") for seed, level, message, name
                      in self.diagnostics(done.stderr) if level == "error"]
            raise errors[0] if errors else Fault(None, f"{what} failed:\n{done.stderr[-2000:]}")

    def tally_verdicts(self, text: str) -> None:
        for seed, _, _, name in self.diagnostics(text):
            if seed is not None and name == "shingle-applied":
                self.tally.rewritten.add(seed)
            elif seed is not None and name.startswith("shingle-"):
                self.tally.refused[name].add(seed)

    def warnings(self, text: str) -> Warnings:
        return Counter((seed, name) for seed, level, _, name in self.diagnostics(text)
                       if level == "warning" and not name.startswith("shingle-"))

    def build(self) -> None:
        known = self.build_original()
        if self.options.originals:
            return
        for seed, name in self.build_rewritten() - known:
            if seed is None:
                raise Fault(None, f"new warning {name}")
            self.tally.fault(seed, f"new warning {name}")
        if self.options.audit:
            self.build_audited()

    def run(self, path: Path, ranks: int, synchronous: bool, **settings: str) -> dict[int, str]:
        """Returns each seed's result. A seed that ends the job is a fault, and is dropped."""
        preloads = ["libpolite.so", "libsynchronous.so"][:1 + synchronous]
        results: dict[int, str] = {}
        while pending := [seed for seed in self.seeds if seed not in results]:
            done = execute(ROOT / "test/support/launch",
                           ":".join(str(self.options.build / "test" / name) for name in preloads),
                           self.options.mpiexec, "-n", ranks, path, *pending,
                           LAUNCH_SECONDS="900", OMP_NUM_THREADS="2",
                           SECONDS_PER_PROGRAM=str(self.options.patience),
                           OMP_WAIT_POLICY="passive", **settings)
            for number, hashes in re.findall(r"^result (\d+) (.*)$", done.stdout, re.M):
                results[int(number)] = hashes
            if done.returncode == 0:
                break
            seed = next((seed for seed in pending if seed not in results), pending[-1])
            output = re.sub(r"(?m)^result .*\n", "", done.stderr + done.stdout)
            how = describe(ranks, synchronous, settings)
            self.tally.fault(seed, f"{path.stem} ends early {how}\n{output.strip()[:600]}")
            self.seeds.remove(seed)
        return results

    def compare(self) -> None:
        chooser, report = random.Random(self.seeds[0]), self.folder / "report.json"
        for ranks in self.RANKS:
            expected = self.run(self.original, ranks, False)
            runs = [(self.rewritten, False), (self.rewritten, True)] * self.options.rounds
            if self.options.originals:
                runs = [(self.original, True)]
            elif self.options.audit and ranks in self.AUDITED_RANKS:
                runs.append((self.audited, False))
            for program, synchronous in runs:
                settings = self.settings(chooser, synchronous)
                report.unlink(missing_ok=True)
                results = self.run(program, ranks, synchronous, **settings,
                                   SHINGLE_REPORT=str(report))
                for seed in [seed for seed in self.seeds if results[seed] != expected[seed]]:
                    self.tally.fault(seed, f"differs {describe(ranks, synchronous, settings)}")
                    self.seeds.remove(seed)
                for site in json.loads(report.read_text())["sites"] if report.exists() else []:
                    if (owner := self.overlapped(site)) is not None:
                        self.tally.overlapped.add(owner)


def describe(ranks: int, synchronous: bool, settings: Settings) -> str:
    words = [f"{name}={value}" for name, value in settings.items() if name != "SHINGLE_REPORT"]
    return " ".join([f"on {ranks} ranks", *["with synchronous sends"] * synchronous, *words])
