#!/usr/bin/env python3
"""Compares random MPI programs with what Shingle makes of them.

  differential.py 0:2000       tests these seeds, and prints the faults and a tally
  differential.py 17 --print   prints the program of one seed

Each rewritten program runs under several settings, and also built with `shingle-cc --audit`.
Many programs share a file and an MPI job. A fault is traced to its seed, and the rest go on.
"""

import argparse
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from program import is_cxx, wraps
from sites import generate, source

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
RANKS, AUDITED_RANKS = (1, 2, 3, 5), (2, 3)
TILES = (8, 13, 16, 24, 40, 64, 100, 256)
DEPTHS = (1, 1, 2, 3, 64)
WARNINGS = ("-Wall", "-Wextra", "-Wshadow", "-Wno-unknown-pragmas")
DIAGNOSTIC = re.compile(r"^\S+?:(\d+):\d+: (warning|error|remark): (.*?)(?: \[(\S+)\])?$", re.M)


class Fault(Exception):
    """What went wrong with the build of a batch, and the seed at whose lines it did, if any."""

    def __init__(self, suspect: int | None, what: str) -> None:
        self.suspect, self.what = suspect, what


@dataclass
class Tally:
    """The seeds that got how far."""

    programs: set[int] = field(default_factory=set)
    rewritten: set[int] = field(default_factory=set)
    overlapped: set[int] = field(default_factory=set)
    refused: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    faulty: set[int] = field(default_factory=set)

    def fault(self, seed: int, what: str) -> None:
        self.faulty.add(seed)
        print(f"seed {seed}: {what} ({generate(seed)[0]})", flush=True)

    def show(self) -> None:
        columns = [self.programs, self.rewritten, self.overlapped, self.faulty]
        shapes = defaultdict(set)
        for seed in self.programs:
            shapes[generate(seed)[0]].add(seed)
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


class Batch:
    """Programs of one language and dialect that are built and run together."""

    def __init__(self, options: argparse.Namespace, tally: Tally, seeds: list[int]) -> None:
        self.options, self.tally, self.seeds = options, tally, seeds
        self.cxx = is_cxx(seeds[0])
        self.compiler: str = options.mpicxx if self.cxx else options.mpicc
        self.folder: Path = options.folder
        self.original = self.folder / ("original.cpp" if self.cxx else "original.c")
        self.rewritten = self.original.with_stem("rewritten")
        self.audited = self.original.with_stem("audited")
        self.flags = ["-fopenmp", *["-fwrapv"] * wraps(seeds[0]), f"-I{HERE}/Inputs"]
        text, self.owners = source(seeds)
        self.original.write_text(text)

    def diagnostics(self, text: str) -> list[tuple[int | None, str, str, str]]:
        owners = dict(enumerate(self.owners))
        return [(owners.get(int(line)), level, message, name)
                for line, level, message, name in DIAGNOSTIC.findall(text)]

    def require(self, what: str, done: subprocess.CompletedProcess[str]) -> None:
        if done.returncode != 0:
            errors = [Fault(seed, f"{what}: {message} {name}") for seed, level, message, name
                      in self.diagnostics(done.stderr) if level == "error"]
            raise errors[0] if errors else Fault(None, f"{what} failed:\n{done.stderr[-2000:]}")

    def rewrite(self) -> None:
        rewriter = self.options.rewriter or self.options.build / "bin/shingle-rewrite"
        done = execute("timeout", 900, rewriter, self.original, "-o", self.rewritten, "--",
                       self.compiler, *self.flags)
        self.require("the rewriter", done)
        for seed, _, _, name in self.diagnostics(done.stderr):
            if seed is not None and name == "shingle-applied":
                self.tally.rewritten.add(seed)
            elif seed is not None and name.startswith("shingle-"):
                self.tally.refused[name].add(seed)

    def compile(self, path: Path, *prefix: object) -> Counter[tuple[int | None, str]]:
        """Returns how often each program draws each kind of warning."""
        options, lib = self.options, self.options.build / "lib"
        done = execute(*prefix, self.compiler, *self.flags, *WARNINGS,
                       *shlex.split(options.flags), f"-I{options.include}",
                       path, self.folder / "harness.o", "-o", path.with_suffix(""), f"-L{lib}",
                       f"-Wl,-rpath,{lib}", "-lshingle")
        self.require(f"compiling {path.name}", done)
        return Counter((seed, name) for seed, level, _, name in self.diagnostics(done.stderr)
                       if level == "warning")

    def build(self) -> None:
        self.rewrite()
        for seed, name in self.compile(self.rewritten) - self.compile(self.original):
            if seed is None:
                raise Fault(None, f"new warning {name}")
            self.tally.fault(seed, f"new warning {name}")
        if self.options.audit:
            # The refused pragmas go, so that the prefix only adds the audit's flags.
            self.audited.write_text(re.sub("(?m)^#pragma shingle .*", "",
                                           self.rewritten.read_text()))
            self.compile(self.audited, self.options.build / "bin/shingle-cc", "--audit")

    def run(self, path: Path, ranks: int, synchronous: bool, **settings: str) -> dict[int, str]:
        """Returns each seed's result. A seed that ends the job is a fault, and is dropped."""
        preloads = ["libpolite.so", "libsynchronous.so"][:1 + synchronous]
        results: dict[int, str] = {}
        while pending := [seed for seed in self.seeds if seed not in results]:
            done = execute(ROOT / "test/support/launch",
                           ":".join(str(self.options.build / "test" / name) for name in preloads),
                           self.options.mpiexec, "-n", ranks, path.with_suffix(""), *pending,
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
        for ranks in RANKS:
            expected = self.run(self.original, ranks, False)
            runs = [(self.rewritten, False), (self.rewritten, True)] * self.options.rounds
            if self.options.audit and ranks in AUDITED_RANKS:
                runs.append((self.audited, False))
            for program, synchronous in runs:
                settings = {"SHINGLE_TILE": str(chooser.choice(TILES)),
                            "SHINGLE_DEPTH": str(chooser.choice(DEPTHS)),
                            "SHINGLE_CHECK": chooser.choice("0001"),
                            "SHINGLE_TRANSPORT": chooser.choice(["messages"] * 5 + ["ledger"])}
                report.unlink(missing_ok=True)
                results = self.run(program, ranks, synchronous, **settings,
                                   SHINGLE_REPORT=str(report))
                for seed in [seed for seed in self.seeds if results[seed] != expected[seed]]:
                    self.tally.fault(seed, f"differs {describe(ranks, synchronous, settings)}")
                    self.seeds.remove(seed)
                for site in json.loads(report.read_text())["sites"] if report.exists() else []:
                    if site["bytes_overlapped"] and (seed := self.owners[site["line"]]) is not None:
                        self.tally.overlapped.add(seed)


def describe(ranks: int, synchronous: bool, settings: dict[str, str]) -> str:
    words = [f"{name}={value}" for name, value in settings.items() if name != "SHINGLE_REPORT"]
    return " ".join([f"on {ranks} ranks", *["with synchronous sends"] * synchronous, *words])


def test(options: argparse.Namespace, tally: Tally, seeds: list[int]) -> None:
    if not seeds:
        return
    tally.programs.update(seeds)
    batch = Batch(options, tally, list(seeds))
    try:
        batch.build()
    except Fault as fault:
        if len(seeds) == 1:
            tally.fault(seeds[0], fault.what)
            return
        # Generated lines are numbered on into the next programs, so a suspect is tried alone.
        at = seeds.index(fault.suspect) if fault.suspect in seeds else len(seeds) // 2
        for part in (seeds[:at], seeds[at:at + 1], seeds[at + 1:]):
            test(options, tally, part)
        return
    batch.compare()
    print(f"{len(tally.programs)} programs so far", file=sys.stderr, flush=True)


def seed_range(text: str) -> range:
    first, _, end = text.partition(":")
    return range(int(first), int(end or int(first) + 1))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("seeds", nargs="+", type=seed_range, help="a seed, or FIRST:END without the end")
    add("--print", action="store_true", help="print the programs, and run nothing")
    add("--build", type=lambda text: Path(text).resolve(), default=ROOT / "build")
    add("--rewriter", help="to use instead of the build's")
    add("--include", type=Path, default=ROOT / "include", help="where shingle/shingle.h is")
    add("--folder", type=Path, help="keep the last batch's sources and programs here")
    add("--batch", type=int, default=150, help="programs in one file")
    add("--rounds", type=int, default=1, help="pairs of settings to try on each number of ranks")
    add("--flags", default="-O0", help="for the compiler, as in --flags='-O2 -fsanitize=address'")
    add("--no-audit", dest="audit", action="store_false", help="as for a sanitizer, or a rewriter "
        "that does not say what its footprints leave out")
    add("--patience", type=int, default=60, help="seconds after which a program counts as hung")
    add("--min-overlapped", type=float, default=0, help="fail if a smaller share overlaps")
    for tool in ("mpicc", "mpicxx", "mpiexec"):
        add(f"--{tool}", default=f"{tool}.mpich")
    options = parser.parse_args()
    seeds = [seed for each in options.seeds for seed in each]
    if options.print:
        print("\n".join(source([seed])[0] for seed in seeds), end="")
        return 0

    tally = Tally()
    with tempfile.TemporaryDirectory() as temporary:
        options.folder = (options.folder or Path(temporary)).resolve()
        options.folder.mkdir(parents=True, exist_ok=True)
        subprocess.run([options.mpicc, "-O2", "-c", HERE / "Inputs/harness.c", "-o",
                        options.folder / "harness.o"], check=True)
        dialects = defaultdict(list)
        for seed in seeds:
            dialects[is_cxx(seed), wraps(seed)].append(seed)
        for alike in dialects.values():
            for first in range(0, len(alike), options.batch):
                test(options, tally, alike[first:first + options.batch])
    tally.show()
    too_few = len(tally.overlapped) < options.min_overlapped * len(tally.programs)
    if too_few:
        print("too few programs overlapped")
    return int(bool(tally.faulty) or too_few)


if __name__ == "__main__":
    sys.exit(main())
