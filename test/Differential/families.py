"""How each family of programs is written out and built."""

import argparse
import json
import random
import re
import shlex
import shutil
from pathlib import Path

import exchanges.sites
import fortran.sites
import inspection
import shapes
import sites
from batch import HERE, WARNINGS, Batch, Settings, Tally, Warnings, execute
from exchanges.project import HEADER, PLAIN, UNLISTED
from fortran.program import is_fixed
from program import is_cxx, wraps

TILES = (8, 13, 16, 24, 40, 64, 100, 256)
DEPTHS = (1, 1, 2, 3, 64)


def stream_settings(chooser: random.Random) -> Settings:
    return {"SHINGLE_TILE": str(chooser.choice(TILES)),
            "SHINGLE_DEPTH": str(chooser.choice(DEPTHS)),
            "SHINGLE_CHECK": chooser.choice("0001"),
            "SHINGLE_TRANSPORT": chooser.choice(["messages"] * 5 + ["ledger"])}


class Streams(Batch):
    """Loops beside single calls, in one file that goes through the rewriter."""

    SIZE, RANKS = 150, (1, 2, 3, 5)
    generate = staticmethod(sites.generate)

    def __init__(self, options: argparse.Namespace, tally: Tally, seeds: list[int]) -> None:
        super().__init__(options, tally, seeds)
        self.flags += ["-fwrapv"] * wraps(seeds[0])
        text, self.owners = sites.source(seeds, self.generate)
        self.source(self.original).write_text(text)

    @classmethod
    def kinds(cls, seed: int) -> list[str]:
        return [cls.generate(seed)[0]]

    @classmethod
    def listing(cls, seed: int) -> str:
        return sites.source([seed], cls.generate)[0]

    @staticmethod
    def dialect(seed: int) -> object:
        return is_cxx(seed), wraps(seed)

    def source(self, program: Path) -> Path:
        return program.with_suffix(self.suffix)

    def owner(self, file: str, line: int) -> int | None:
        return self.owners[line] if line < len(self.owners) else None

    def compile(self, program: Path, *prefix: object) -> Warnings:
        options, lib = self.options, self.options.build / "lib"
        done = execute(*prefix, self.compiler, *self.flags, *WARNINGS,
                       *shlex.split(options.flags), f"-I{options.include}",
                       self.source(program), self.folder / "harness.o", "-o", program, f"-L{lib}",
                       f"-Wl,-rpath,{lib}", "-lshingle")
        self.require(f"compiling {self.source(program).name}", done)
        return self.warnings(done.stderr)

    def build_original(self) -> Warnings:
        return self.compile(self.original)

    def build_rewritten(self) -> Warnings:
        rewriter = self.options.rewriter or self.options.build / "bin/shingle-rewrite"
        done = execute("timeout", 900, rewriter, self.source(self.original), "-o",
                       self.source(self.rewritten), "--", self.compiler, *self.flags)
        self.require("the rewriter", done)
        self.tally_verdicts(done.stderr)
        return self.compile(self.rewritten)

    def build_audited(self) -> None:
        # The refused pragmas go, so that the prefix only adds the audit's flags.
        text = self.source(self.rewritten).read_text()
        self.source(self.audited).write_text(re.sub("(?m)^#pragma shingle .*", "", text))
        self.compile(self.audited, self.options.build / "bin/shingle-cc", "--audit")

    def settings(self, chooser: random.Random, synchronous: bool) -> Settings:
        return stream_settings(chooser)


class Shapes(Streams):
    """The same, for loops that must be fused, interchanged or run in passes."""

    generate = staticmethod(shapes.generate)


class Exchanges(Batch):
    """Halo exchanges beside kernels, in files that the prefix compiles one by one."""

    SIZE, RANKS = 25, (1, 2, 3)
    files = staticmethod(exchanges.sites.sources)

    def __init__(self, options: argparse.Namespace, tally: Tally, seeds: list[int]) -> None:
        super().__init__(options, tally, seeds)
        self.flags += [*WARNINGS, *shlex.split(options.flags)]
        self.project = self.folder / "project"
        shutil.rmtree(self.project, ignore_errors=True)
        self.project.mkdir()
        self.owners, self.sources = {}, []
        for stem, (text, owners) in self.files(seeds).items():
            path = self.project / (stem + (".h" if stem == HEADER else self.suffix))
            path.write_text(text)
            self.owners[path.name] = dict(enumerate(owners))
            self.sources += [path] * (stem != HEADER)
        # The order of the compiles must not matter.
        random.Random(seeds[0]).shuffle(self.sources)
        (self.project / "compile_commands.json").write_text(json.dumps([
            {"directory": str(self.project), "file": str(path),
             "arguments": [self.compiler, *self.flags, "-c", str(path)]}
            for path in self.sources if path.stem != UNLISTED], indent=1))

    @staticmethod
    def kinds(seed: int) -> list[str]:
        return exchanges.sites.generate(seed).traits

    @staticmethod
    def listing(seed: int) -> str:
        return "\n".join(f"// file: {stem}\n{text}"
                         for stem, (text, _) in exchanges.sites.sources([seed]).items())

    def owner(self, file: str, line: int) -> int | None:
        return self.owners.get(Path(file).name, {}).get(line)

    def compile(self, program: Path, *options: str) -> str:
        """Builds with Shingle if given its `options`, and returns the diagnostics."""
        shingle = self.options.build / "bin/shingle-cc"
        prefix = ["timeout", 900, shingle, *options] if options else []
        project = [f"--project={self.project}"] if options and len(self.sources) > 1 else []
        said, objects = "", []
        for path in self.sources:
            objects.append(f"{program}-{path.stem}.o")
            done = execute(*([] if path.stem == PLAIN else [*prefix, *project]), self.compiler,
                           *self.flags, "-c", path, "-o", objects[-1])
            self.require(f"compiling {path.name} for {program.name}", done)
            said += done.stderr
        done = execute(*prefix, self.compiler, *self.flags, *objects, self.folder / "harness.o",
                       "-o", program)
        self.require(f"linking {program.name}", done)
        return said

    def build_original(self) -> Warnings:
        return self.warnings(self.compile(self.original))

    def build_rewritten(self) -> Warnings:
        said = self.compile(self.rewritten, "--remarks")
        self.tally_verdicts(said)
        # Shingle may copy a kernel, and the kernel's own warnings with it.
        return Warnings(set(self.warnings(said)))

    def build_audited(self) -> None:
        self.compile(self.audited, "--audit")

    def settings(self, chooser: random.Random, synchronous: bool) -> Settings:
        # Check mode runs all that it may at the first wait, so that timing cannot hide a fault.
        if not synchronous:
            return {"SHINGLE_MODE": "stream", "SHINGLE_CHECK": "1"}
        return {"SHINGLE_MODE": chooser.choice(["stream", "stream", "auto"])}


class Inspection(Exchanges):
    """Streams with indices, and with functions in other files."""

    SIZE = 60
    files = staticmethod(inspection.sources)

    @staticmethod
    def kinds(seed: int) -> list[str]:
        return sorted(set(inspection.generate(seed)[0].traits))

    @staticmethod
    def listing(seed: int) -> str:
        return "\n".join(f"// file: {stem}\n{text}"
                         for stem, (text, _) in inspection.sources([seed]).items())

    def settings(self, chooser: random.Random, synchronous: bool) -> Settings:
        return stream_settings(chooser)


class Fortran(Batch):
    """Sites of both kinds, in one Fortran file that goes through the rewriter."""

    SIZE, RANKS = 40, (1, 2, 3, 5)

    def __init__(self, options: argparse.Namespace, tally: Tally, seeds: list[int]) -> None:
        super().__init__(options, tally, seeds)
        text, self.owners = fortran.sites.source(seeds)
        self.source = self.folder / ("programs.f" if is_fixed(seeds[0]) else "programs.f90")
        self.source.write_text(text)
        self.text = self.rewritten.with_suffix(self.source.suffix)
        self.compiler, self.flags = options.mpif90, ["-fopenmp", f"-J{self.folder}"]
        self.table = self.folder / "table.c"
        self.table.write_text("".join([
            '#include "fortran.c"\n', *(f"void program{seed}(void);\n" for seed in seeds),
            "const struct program programs[] = {\n",
            *(f"  {{{seed}, program{seed}}},\n" for seed in seeds), "  {0, NULL}};\n"]))

    @staticmethod
    def kinds(seed: int) -> list[str]:
        return fortran.sites.generate(seed)[0]

    @staticmethod
    def listing(seed: int) -> str:
        return fortran.sites.source([seed])[0]

    @staticmethod
    def dialect(seed: int) -> object:
        return is_fixed(seed)

    def owner(self, file: str, line: int) -> int | None:
        return self.owners[line] if file == str(self.source) and line < len(self.owners) else None

    def compile(self, source: Path, program: Path, *prefix: object) -> Warnings:
        done = execute(*prefix, self.compiler, *self.flags, "-Wall", "-fallow-argument-mismatch",
                       "-fdiagnostics-plain-output", *shlex.split(self.options.flags), source,
                       self.table.with_suffix(".o"), self.folder / "harness.o", "-o", program)
        self.require(f"compiling {program.name}", done)
        return self.warnings(done.stderr)

    def warnings(self, text: str) -> Warnings:
        """Shingle may copy code with its warnings. Those without a name are of mpif.h's calls."""
        return Warnings({key for key in super().warnings(text) if key[1]})

    def build_original(self) -> Warnings:
        done = execute(self.options.mpicc, "-O2", f"-I{HERE}/Inputs", "-c", self.table, "-o",
                       self.table.with_suffix(".o"))
        self.require("compiling table.c", done)
        return self.compile(self.source, self.original)

    def build_rewritten(self) -> Warnings:
        done = execute("timeout", 900, self.options.build / "bin/shingle-rewrite", self.source,
                       "-o", self.text, "--", self.compiler, *self.flags)
        self.require("the rewriter", done)
        self.tally_verdicts(done.stderr)
        # The refused directives go, so that the prefix only adds its flags.
        self.text.write_text(re.sub(r"(?i)\$shingle", " shingle", self.text.read_text()))
        return self.compile(self.text, self.rewritten, self.options.build / "bin/shingle-cc")

    def build_audited(self) -> None:
        self.compile(self.text, self.audited, self.options.build / "bin/shingle-cc", "--audit")

    def settings(self, chooser: random.Random, synchronous: bool) -> Settings:
        return {"SHINGLE_MODE": "stream", **stream_settings(chooser)}


FAMILIES: dict[str, type[Batch]] = {
    "streams": Streams,
    "shapes": Shapes,
    "exchanges": Exchanges,
    "inspection": Inspection,
    "fortran": Fortran,
}
