"""One generated program: its random choices, its variables and its procedures.

Text names a variable as `$rows`. The program decides, once, where variables live: in a module, in
COMMON, in a derived type, in a host, or in the caller, which passes them on. Every array has cols
by rows by PEERS cells, as three dimensions or as one, from lower bounds of its own.
"""

import random
import re
from dataclasses import dataclass
from typing import TypeVar

from fortran.forms import laid_out

T = TypeVar("T")

ARRAYS = ("send", "recv", "grid", "spare")
PEERS = 6
# The datatype, and the suffix of the harness's procedures.
ELEMENTS = {
    "double precision": ("MPI_DOUBLE_PRECISION", "real"),
    "real(kind(1d0))": ("MPI_DOUBLE_PRECISION", "real"),
    "integer": ("MPI_INTEGER", "integer"),
    "integer(8)": ("MPI_INTEGER8", "long"),
}
BINDINGS = {"mpif.h": "include 'mpif.h'", "mpi": "use mpi", "mpi_f08": "use mpi_f08"}
# Each procedure's own. Implicit typing makes integers of them.
LOCALS = ("i", "j", "l", "m")
VARIABLE = re.compile(r"(?<!!)\$(\w+)")


def is_fixed(seed: int) -> bool:
    return seed % 4 == 3


def plus(expression: str, constant: int) -> str:
    if expression.isdigit():
        return str(int(expression) + constant)
    return f"{expression} {'+-'[constant < 0]} {abs(constant)}" if constant else expression


@dataclass
class Variable:
    type: str
    # A value, or statements.
    initial: str = ""
    # Whether it starts afresh in each repetition, and whether its last value is a result.
    per_step: bool = False
    kept: bool = False
    bounds: str = ""


@dataclass
class Array:
    name: str
    lows: list[int]
    # "static", "allocatable", "pointer", or as a dummy "explicit", "size" or "shape".
    form: str
    strided: bool = False

    @property
    def by_element(self) -> bool:
        """Whether an element may stand for the cells from there on."""
        return self.form not in ("pointer", "shape")

    def cell(self, j: str = "0", i: str = "0", peer: str = "0") -> str:
        """Each subscript counts from zero, and is a sum or a product."""
        if len(self.lows) == 3:
            return f"${self.name}({', '.join(map(plus, (j, i, peer), self.lows))})"
        terms = [j, f"$cols * ({i})", f"$n * ({peer})"]
        index = " + ".join(term for term, at in zip(terms, (j, i, peer)) if at != "0") or "0"
        return f"${self.name}({plus(index, self.lows[0])})"

    def rows(self, first: str, last: str, peer: str = "0") -> str:
        """Whole rows, as a section."""
        if len(self.lows) == 3:
            _, low, outer = self.lows
            return f"${self.name}(:, {plus(first, low)}:{plus(last, low)}, {plus(peer, outer)})"
        begin, end = (self.cell(j, i, peer).partition("(")[2][:-1]
                      for j, i in (("0", first), ("$cols - 1", last)))
        return f"${self.name}({begin}:{end})"

    def peers(self, last: str) -> str:
        """The blocks from the first to `last`, as a section."""
        low = self.lows[-1]
        if len(self.lows) == 3:
            return f"${self.name}(:, :, {low}:{plus(last, low)})"
        return f"${self.name}({low}:{plus(f'$n * ({last} + 1)', low - 1)})"

    def bounds(self, cols: str, rows: str, last: str = "") -> str:
        extents = [cols, rows, str(PEERS)]
        if len(self.lows) == 1:
            extents = [" * ".join(extents)]
        uppers = [plus(extent, low - 1) for extent, low in zip(extents, self.lows)]
        uppers[-1] = last or uppers[-1]
        return ", ".join(f"{low}:{upper}" for low, upper in zip(self.lows, uppers))


class Program:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.binding = self.pick(*BINDINGS)
        self.element = self.pick(*ELEMENTS)
        self.datatype, self.suffix = ELEMENTS[self.element]
        self.storage = self.pick("module", "common", "field", "host", "argument", "argument")
        # How likely each hazard is. Tame programs should overlap, and wild ones must not break.
        self.wildness = self.pick(0.0, 0.0, 0.0, 0.1, 0.2, 0.3)
        self.rows, self.cols = self.random.randint(8, 16), self.random.randint(3, 5)
        self.procedures: dict[str, tuple[tuple[str, ...], str]] = {}
        # Definitions for the module, if there is one.
        self.types: list[str] = []
        self.labels = 0
        self.traits = [self.binding, self.storage, "fixed form" if is_fixed(seed) else "free form"]
        self.rank = self.pick(1, 3, 3)
        self.arrays = {name: self.new_array(name) for name in ARRAYS}
        if self.storage in ("module", "host", "field", "common"):
            form = "static" if self.storage == "common" else "pointer"
            self.arrays["alias"] = Array("alias", [1] * self.rank, form)
        self.variables = self.common_variables()

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def wild(self) -> bool:
        return self.chance(self.wildness)

    def note(self, trait: str) -> None:
        self.traits += [trait] * (trait not in self.traits)

    def label(self) -> int:
        self.labels += 10
        return self.labels

    def some_ranks(self) -> str:
        return self.pick("$rank == 0", "$rank .eq. 1", "mod($rank, 2) == 0", "$rank == $ranks - 1")

    def handle(self, kind: str) -> str:
        return f"type(MPI_{kind})" if self.binding == "mpi_f08" else "integer"

    def mpi(self, name: str, *arguments: str) -> str:
        code = [] if self.binding == "mpi_f08" and self.chance(0.6) else ["$code"]
        return f"call MPI_{name}({', '.join([*arguments, *code])})"

    def new_array(self, name: str) -> Array:
        forms = {"common": ["static"], "argument": ["explicit", "size", "shape"]}
        form = self.pick(*forms.get(self.storage, ["allocatable"] * 3 + ["pointer", "static"]))
        lows = [self.pick(1, 1, 0, 0, -2, 5) for _ in range(self.rank)]
        # Under mpi_f08, the library itself would see the stride.
        strided = form == "shape" and self.binding != "mpi_f08" and self.wild()
        return Array(name, lows, form, strided)

    def common_variables(self) -> dict[str, Variable]:
        def integer(initial: str, per_step: bool = False, kept: bool = False) -> Variable:
            return Variable("integer", initial, per_step, kept)

        def table(value: str, last: int = PEERS - 1) -> Variable:
            return Variable("integer", f"[({value}, m = 0, {last})]", bounds=f"(0:{last})")

        return {
            "code": integer("-1", True, True),
            "comm": Variable(self.handle("Comm"), "MPI_COMM_WORLD"),
            "rank": integer("call MPI_Comm_rank($comm, $rank, $code)"),
            "ranks": integer("call MPI_Comm_size($comm, $ranks, $code)"),
            "rep": integer("0"),
            "rows": integer(str(self.rows)),
            "cols": integer(str(self.cols)),
            "n": integer("$rows * $cols"),
            "order": table("mod(m * 5 + $rank, $rows)", self.rows),
            "counts": table("$n - $n * mod(m, 4) / 3"),
            "pairs": table("$n - $n * mod(m + $rank, 4) / 3"),
            "displs": table(self.pick("m * $n", "max($ranks - 1 - m, 0) * $n")),
            "root": integer(self.pick("0", "$ranks - 1", "mod($rep, $ranks)"), True),
            "limit": integer(self.pick("$rows - mod($rank, 3)", "$rows"), True, True),
            "count": integer("$n", True),
            "k": integer("0", True, True),
            "last": integer("-1", True, True),
            "total": integer("1", True, True),
        }

    def variable(self, stem: str, type: str, initial: str = "", bounds: str = "") -> str:
        name = f"{stem}{len(self.variables)}"
        self.variables[name] = Variable(type, initial.replace("~", f"${name}"), bounds=bounds)
        return f"${name}"

    def used(self, text: str) -> list[str]:
        """Arrays come first, since COMMON must keep them aligned."""
        names = set(VARIABLE.findall(text))
        if names & set(self.arrays):
            names |= {"rows", "cols"}
        return [name for name in [*self.arrays, *self.variables] if name in names]

    def procedure(self, stem: str, body: str, *indices: str) -> str:
        """Moves statements into a visible subroutine, and returns the call of it."""
        name = f"{stem}{self.seed}_{len(self.procedures)}"
        self.procedures[name] = indices, body
        return f"call {name}({', '.join(self.arguments(name))})"

    def arguments(self, procedure: str) -> list[str]:
        indices, body = self.procedures[procedure]
        passed = {"argument": [f"${name}" for name in self.used(body)], "field": ["s"]}
        return [*indices, *passed.get(self.storage, [])]

    def declaration(self, name: str) -> str:
        if name in self.variables:
            return f"{self.variables[name].type} :: {name}{self.variables[name].bounds}"
        array = self.arrays[name]
        target = ", target" * (self.storage in ("module", "host") and array.form != "pointer")
        attributes = {"allocatable": ", allocatable", "pointer": ", pointer"}.get(array.form, "")
        bounds = {"static": array.bounds(str(self.cols), str(self.rows)),
                  "explicit": array.bounds("cols", "rows"),
                  "size": array.bounds("cols", "rows", "*"),
                  "shape": ", ".join(f"{low}:" for low in array.lows)}
        return (f"{self.element}{attributes}{target} :: "
                f"{name}({bounds.get(array.form, ', '.join(':' * self.rank))})")

    def declarations(self, names: list[str]) -> str:
        """Scalars come first, since bounds may name them."""
        text = "\n".join(map(self.declaration, sorted(names, key=lambda name: name in self.arrays)))
        if self.storage != "common":
            return text
        text += f"\ncommon /c{self.seed}/ {', '.join(name for name in names if name != 'alias')}"
        if "alias" in names:
            lows = ", ".join(map(str, self.arrays["send"].lows))
            text += f"\nequivalence (alias({', '.join('1' * self.rank)}), send({lows}))"
        return text

    def prologue(self, indices: bool = True) -> str:
        """What follows the first statement of a procedure that has no host."""
        implicit = self.storage == "common" and self.seed % 2 == 0
        parts = ["use mixer", "implicit none" * (not implicit)]
        parts.insert(2 if self.binding == "mpif.h" else 1, BINDINGS[self.binding])
        return "\n".join([*parts, f"integer :: {', '.join(LOCALS)}" * (indices and not implicit)])

    def definition(self, name: str, shared: list[str]) -> str:
        body, local = self.procedures[name][1], f"integer :: {', '.join(LOCALS)}"
        head = {"common": f"{self.prologue()}\n{self.declarations(shared)}",
                "argument": f"{local}\n{self.declarations(self.used(body))}",
                "field": f"{local}\ntype(state), target :: s"}.get(self.storage, local)
        dummies = ", ".join(self.arguments(name))
        return f"subroutine {name}({dummies})\n{head}\n{body}\nend subroutine"

    def owned(self, array: Array) -> tuple[str, str, str]:
        """The caller's declaration and allocation of a dummy array, and its actual argument."""
        name, rank = array.name, self.rank if array.form == "shape" else 1
        declaration = f"{self.element}, allocatable :: {name}({', '.join(':' * rank)})"
        extents = ["$cols", "$rows", str(PEERS)] if rank == 3 else [f"$n * {PEERS}"]
        actual = name
        if array.strided:
            self.note("strided")
            step = self.pick("2", "(1 + mod(rank, 2))")
            actual = f"{name}(1:{extents[0]} * {step}:{step}{', :' * (rank - 1)})"
            extents[0] += " * 2"
        elif array.form != "shape":
            actual, extents[0] = self.pick(name, f"{name}(3)"), f"{extents[0]} + 2"
        return declaration, f"allocate(${name}({', '.join(extents)}))", actual

    def initialisation(self, name: str) -> str:
        initial = self.variables[name].initial
        return initial if initial.startswith("call") or not initial else f"${name} = {initial}"

    def aliasing(self) -> str:
        lows = ", ".join(["1:"] * self.rank)
        return (f"$alias({lows}) => $spare\n"
                f"if ({self.some_ranks()}) $alias({lows}) => ${self.pick(*ARRAYS[:3])}")

    def text(self, site: str) -> str:
        """The whole program, which runs `site` three times. Its entry is programSEED."""
        arrays = [self.arrays[name] for name in ARRAYS]
        owned = {a.name: self.owned(a) for a in arrays if self.storage == "argument"}
        if owned or self.chance(0.4):
            site = self.procedure("site", site)
        site = VARIABLE.sub(lambda at: owned[at[1]][2] if at[1] in owned else at[0], site)
        uses = " ".join(["$code $comm $rank $ranks $rep $n", *(f"${name}" for name in ARRAYS), site,
                         *(body for _, body in self.procedures.values())])
        for name in reversed(self.variables):
            uses += f" {self.variables[name].initial}" * (name in self.used(uses))
        names = self.used(uses)
        scalars = [name for name in names if name in self.variables]

        setup = [*map(self.initialisation, scalars)]
        for salt, array in enumerate(arrays):
            allocation = f"allocate(${array.name}({array.bounds('$cols', '$rows')}))"
            setup += [owned[array.name][1] if owned else allocation * (array.form != "static"),
                      f"call fill_{self.suffix}(${array.name}, size(${array.name}), {salt})"]
        if "alias" in names and self.storage != "common":
            setup.append(self.aliasing())
        step = [*(self.initialisation(name) for name in scalars if self.variables[name].per_step),
                site, *(f"call observe_{self.suffix}(${name}, size(${name}))" for name in ARRAYS),
                *(f"call keep_integer(${name})" for name in scalars if self.variables[name].kept)]
        body = "\n".join([*setup, "do while ($rep < 3)", *step, "$rep = $rep + 1", "end do"])
        local = "\n".join(owned[name][0] if name in owned else self.declaration(name)
                          for name in names) if owned else self.declarations(names)
        text = self.units(local, body, [self.definition(name, names) for name in self.procedures])
        # gfortran takes five times as long to read all of this module.
        if self.chance(0.9):
            wanted = sorted(set(re.findall(r"(?<!%)MPI_\w+", text)))
            text = text.replace("use mpi_f08", f"use mpi_f08, only: {', '.join(wanted)}")
        return laid_out(VARIABLE.sub(r"s%\1" if self.storage == "field" else r"\1", text),
                        is_fixed(self.seed), self.random)

    def units(self, variables: str, body: str, procedures: list[str]) -> str:
        entry, end = f"subroutine program{self.seed}() bind(c)", "end subroutine"
        contained = ["contains", *procedures] * bool(procedures)
        if self.storage == "common":
            return "\n".join([entry, self.prologue(), variables, body, end, *procedures])
        if self.storage == "host":
            return "\n".join([entry, self.prologue(), variables, body, *contained, end])
        shared, own = {"module": (variables, ""), "argument": ("", variables), "field": (
            f"type :: state\n{variables}\nend type", "type(state), target :: s")}[self.storage]
        # To write and read a module with all of MPI's names would take longer than the rest.
        return "\n".join([f"module m{self.seed}", self.prologue(False), "private",
                          f"public program{self.seed}", *self.types, shared, "contains",
                          *procedures, entry, f"integer :: {', '.join(LOCALS)}", own, body, end,
                          "end module"])
