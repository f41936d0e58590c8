"""One generated program: its random choices, its variables and its helper functions.

Generated text names a variable as `$rows`. The program decides, once, whether variables are
locals, globals, fields behind a pointer or class members, and declares those that were used.
An array may be a std::vector, for which `$send` is a pointer and `@send` the vector itself.
"""

import random
import re
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

ARRAYS = ("send", "recv", "grid", "spare")
ELEMENTS = {
    "unsigned long": "MPI_UNSIGNED_LONG",
    "unsigned": "MPI_UNSIGNED",
    "unsigned short": "MPI_UNSIGNED_SHORT",
    "double": "MPI_DOUBLE",
}
VARIABLE = re.compile(r"[$@](\w+)(\[?)")


@dataclass
class Variable:
    type: str
    initial: str
    # Whether it starts afresh in each repetition, and whether its last value is a result.
    per_step: bool = False
    kept: bool = False


def is_cxx(seed: int) -> bool:
    return seed % 4 == 3


def wraps(seed: int) -> bool:
    """Whether the program is compiled with -fwrapv."""
    return seed % 32 == 14


def indented(text: str) -> str:
    lines, depth = [], 0
    for line in filter(None, text.splitlines()):
        depth -= line.startswith("}")
        lines.append(line if line.startswith("#") else "  " * depth + line)
        depth += line.endswith("{")
    return "\n".join(lines) + "\n"


class Program:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.cxx = is_cxx(seed)
        self.element = self.pick(*ELEMENTS)
        self.datatype = ELEMENTS[self.element]
        self.storage = self.pick("local", "local", "global", "member" if self.cxx else "field")
        self.vectors = self.cxx and self.chance(0.7)
        # How likely each hazard is. Tame programs should overlap, and wild ones must not break.
        self.wildness = self.pick(0.0, 0.0, 0.1, 0.2, 0.3)
        self.lambdas = self.cxx and self.storage == "local" and self.chance(0.5)
        self.helpers: dict[str, str] = {}
        # The name of the program's one hazard, if any, and whether it has been used.
        self.hazard, self.hazard_used = "", False
        # Text for file scope, and statements for before and after each repetition of the site.
        self.definitions: list[str] = []
        self.steps: list[str] = []
        self.results: list[str] = []
        self.variables = self.common_variables()

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def wild(self) -> bool:
        return self.chance(self.wildness)

    def some_ranks(self) -> str:
        return self.pick("$rank == 0", "$rank == 1", "$rank % 2 == 0", "$rank == $ranks - 1")

    def common_variables(self) -> dict[str, Variable]:
        pointer = f"{self.element} *"
        array = Variable(pointer, f"({pointer})fresh({self.datatype})")
        if self.vectors:
            vector = f"std::vector<{self.element}>"
            array = Variable(vector, f"{vector}(CELLS)")
        world = self.pick(*["MPI_COMM_WORLD"] * 8, "reversed_world()", "half_world()")
        aliased = f"${self.pick(*ARRAYS[:3])} + {self.pick('0', '1', '$cols', '$n / 2')}"
        limit = self.pick("$rows - $rank % 3", "$rank == 1 ? 0 : $rows", "$rows")
        return {
            "comm": Variable("MPI_Comm", world),
            "rank": Variable("int", "-1"),
            "ranks": Variable("int", "-1"),
            "rep": Variable("int", "0"),
            "rows": Variable("int", str(self.pick(2, 5, *range(8, 17)))),
            "cols": Variable("int", str(self.random.randint(1, 5))),
            "n": Variable("int", "$rows * $cols"),
            **{name: array for name in ARRAYS},
            "order": Variable("int *", "shuffled($rows + 1)"),
            "counts": Variable("int *", "uneven($n, $ranks, 0)"),
            "pairs": Variable("int *", "uneven($n, $ranks, $rank)"),
            "displs": Variable("int *", f"displacements($n, $ranks, {self.pick(0, 1)})"),
            "root": Variable("int", self.pick("0", "$ranks - 1", "$rep % $ranks"), True),
            "alias": Variable(pointer, f"{self.some_ranks()} ? {aliased} : $spare", True),
            "limit": Variable("int", limit, True, True),
            "count": Variable("int", "$n", True),
            "counter": Variable("int *", "&$count", True),
            "k": Variable(self.pick("int", "size_t"), self.pick("0", "0", "2"), True, True),
            "shift": Variable("int", self.pick("0", "1", "$rank % 3"), True, True),
            "hidden": Variable("int *", self.pick("&$shift", "&$limit", "$order + 5 % $rows")),
            "previous": Variable("int", "0", True, True),
            "next": Variable("int", "0", True, True),
            "last": Variable("int", "-1", True, True),
            "total": Variable("unsigned long", "1", True, True),
        }

    def variable(self, stem: str, type: str, initial: str, per_step: bool = False) -> str:
        name = f"{stem}{len(self.variables)}"
        self.variables[name] = Variable(type, initial, per_step)
        return f"${name}"

    def define(self, stem: str, text: str) -> str:
        """Adds text at file scope. In it `~` is the name that is returned, and `@` a tilde."""
        name = f"{stem}{self.seed}_{len(self.definitions)}"
        self.definitions.append(text.replace("~", name).replace("@", "~"))
        return name

    def takes_hazard(self, name: str) -> bool:
        """Whether this is the program's hazard, and it has yet to be used."""
        takes = name == self.hazard and not self.hazard_used
        self.hazard_used |= takes
        return takes

    def used(self, text: str) -> list[str]:
        names = {name for name, _ in VARIABLE.findall(text)}
        return [name for name in self.variables if name in names]

    def is_vector(self, name: str) -> bool:
        return self.vectors and name in ARRAYS

    def is_object(self, name: str) -> bool:
        return self.variables[name].type.startswith(("std::", "pair"))

    def spelling(self, name: str) -> str:
        forms = {"global": f"{name}_{self.seed}", "field": f"s->{name}", "member": f"{name}_"}
        return forms.get(self.storage, name)

    def spell(self, text: str) -> str:
        def one(match: re.Match[str]) -> str:
            decays = self.is_vector(match[1]) and match[0].startswith("$") and not match[2]
            return self.spelling(match[1]) + (".data()" if decays else match[2])

        return VARIABLE.sub(one, text)

    def declaration(self, name: str, reference: bool = False) -> str:
        spelled = name if self.storage == "field" else self.spelling(name)
        text = f"{self.variables[name].type} {'&' if reference else ''}{spelled}"
        return text.replace("* ", "*")

    def function(self, stem: str, body: str, *indices: str) -> str:
        """Moves statements into a visible function, and returns the call of it."""
        name = f"{stem}{self.seed}_{len(self.helpers)}"
        parameters, arguments = [f"int {index}" for index in indices], list(indices)
        if self.lambdas:
            self.helpers[name] = f"auto {name} = [&]({', '.join(parameters)}) {{\n{body}\n}};"
            return f"{name}({', '.join(arguments)});"
        if self.storage == "local":
            parameters += [self.declaration(v, self.is_object(v)) for v in self.used(body)]
            arguments += [f"@{v}" for v in self.used(body)]
        elif self.storage == "field":
            parameters.append(f"struct state{self.seed} *s")
            arguments.append("s")
        static = "" if self.storage == "member" else "static "
        signature = f"{static}void {name}({', '.join(parameters) or 'void'})"
        self.helpers[name] = f"{signature} {{\n{body}\n}}"
        return f"{name}({', '.join(arguments)});"

    def text(self, site: str) -> str:
        """The whole program, which runs `site` twice. Its entry is programSEED."""
        site = "\n".join([*self.steps, site, *self.results])
        uses = f"$comm $rank $ranks $rep {site}"
        helpers: list[str] = []
        for name, helper in reversed(self.helpers.items()):
            if f"{name}(" in uses:
                helpers.insert(0, helper)
                uses += helper
        lambdas, functions = (helpers, "") if self.lambdas else ([], "\n".join(helpers))
        for name in reversed(self.variables):
            if name in self.used(uses):
                uses += " " + self.variables[name].initial
        names = self.used(uses)

        setup, resets, results = [], [], []
        for name in names:
            variable, spelled = self.variables[name], self.spelling(name)
            target = self.declaration(name) if self.storage == "local" else spelled
            setup.append(f"{target} = {variable.initial};")
            if name in ("rank", "ranks"):
                setup.append(f"MPI_Comm_{'rank' if name == 'rank' else 'size'}($comm, &${name});")
            if self.is_vector(name):
                setup.append(f"track(${name}, {self.datatype});")
            if variable.per_step:
                resets.append(f"${name} = {variable.initial};")
            if variable.kept:
                results.append(f"keep(${name});")
        step = [*resets, site, "observe();", *results]
        body = "\n".join([*setup, *lambdas, "for (; $rep < 2; $rep++) {", *step, "}"])

        fields = "".join(f"{self.declaration(name)};\n" for name in names)
        state, entry = f"struct state{self.seed}", f"static void program{self.seed}(void) {{"
        layouts = {
            "local": [functions, entry, body, "}"],
            "global": [re.sub(r"(?m)^(?=.)", "static ", fields), functions, entry, body, "}"],
            "field": [f"{state} {{", fields, "};", functions, entry,
                      f"{state} state, *s = &state;", body, "}"],
            "member": [f"{state} {{", fields, functions, "void run() {", body, "}", "};", entry,
                       f"state{self.seed}().run();", "}"],
        }
        return indented(self.spell("\n".join([*self.definitions, *layouts[self.storage]])))
