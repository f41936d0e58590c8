"""Random loop nests and array statements, and the statements that stand beside them.

Whatever a header says, a subscript stays below cols, rows or ranks. Every value is a whole number
that is not negative, and small enough for sums to be exact.
"""

from dataclasses import dataclass, field

from fortran.program import ARRAYS, Array, Program, plus


@dataclass
class Buffer:
    name: str
    # Whether it has a block for each rank. If not, `peer` is the block to use.
    per_peer: bool = False
    peer: str = "0"


@dataclass
class Work:
    text: str
    clauses: list[str] = field(default_factory=list)
    # What must precede the directive.
    before: str = ""


@dataclass
class Header:
    opening: str
    # The iteration, counted from zero.
    index: str
    closing: str = "end do"
    before: str = ""
    # What follows `exit` or `cycle`, if those may stand in it.
    name: str | None = ""


def header(g: Program, index: str, count: str, plain: bool = False) -> Header:
    low = g.pick(0, 1, 1, -3)
    at, last = plus(index, -low), plus(count, low - 1)
    control = g.pick(*[f"{index} = {low}, {last}"] * 5, f"{index} = {last}, {low}, -1")
    form = "plain" if plain else g.pick(*["plain"] * 8, "label", "label", "name", "stride", "while")
    if form == "label":
        g.note("labelled do")
        label = g.label()
        return Header(f"do {label} {control}", at, f"{label} {g.pick('continue', 'end do')}")
    if form == "name":
        name = f"loop{g.label()}"
        return Header(f"{name}: do {control}", at, f"end do {name}", name=name)
    if form == "stride":
        return Header(f"do {index} = 0, 2 * {count} - 1, 2", f"{index} / 2")
    if form == "while" and g.wild():
        return Header(f"do while ({index} <= {last})", at, f"{index} = {index} + 1\nend do",
                      f"{index} = {low}", None)
    return Header(f"do {control}", at)


class Nest:
    def __init__(self, g: Program, target: Buffer, sources: list[Buffer], independent: bool):
        self.g, self.target, self.sources = g, target, sources
        # The iterations of an independent nest can share no cell that one of them writes.
        self.independent = independent
        order = ["i", "j"] if g.chance(0.7) else ["i"]
        if any(buffer.per_peer for buffer in [target, *sources]):
            order.insert(g.pick(0, 1, 1, 1, len(order)), "l")
        if g.chance(0.08):
            order.reverse()
        counts = {"i": g.pick("$rows", "$rows", "$limit"), "j": "$cols", "l": "$ranks"}
        self.headers = {index: header(g, index, counts[index], independent) for index in order}

    def wild(self) -> bool:
        return not self.independent and self.g.wild()

    def at(self, index: str) -> str:
        return self.headers[index].index if index in self.headers else "0"

    def array(self, buffer: Buffer) -> Array:
        return self.g.arrays[self.g.pick(*self.g.arrays) if self.wild() else buffer.name]

    def place(self, buffer: Buffer, written: bool = False) -> str:
        """A cell, or a whole row if the nest has no loop for the columns."""
        g, i = self.g, self.at("i")
        if self.wild():
            i = g.pick(f"$order({i})", f"min({i} + 1, $rows - 1)", f"max({i} - 1, 0)", f"({i}) / 2",
                       f"$rows - 1 - ({i})", f"mod({i} + $rank, $rows)", "0", f"iand({i}, 6)",
                       f"modulo({i} - 3, $rows)", f"mod({i} - 5, 3) + 2", f"abs({i} - 4)",
                       f"merge(0, {i}, {i} == 4)", f"ishft({i}, -1)", f"int(({i}) * 0.5)",
                       "mod($k, $rows)")
        peer = self.at("l") if buffer.per_peer or (written and self.independent) else buffer.peer
        array = self.array(buffer)
        return array.cell(self.at("j"), i, peer) if "j" in self.headers else array.rows(i, i, peer)

    def value(self) -> str:
        text = self.g.pick("$rank + $rep", f"abs({' + '.join(self.headers)})")
        for source in self.sources:
            text = f"mix({text}, int({self.place(source)}))"
        return f"mix({text}, {'$total' if self.wild() else '$rank'})"

    def store(self) -> str:
        g, place = self.g, self.place(self.target, True)
        if self.wild():
            g.note("associate")
            return f"associate (cell => {place})\ncell = cell + {self.value()}\nend associate"
        if g.rank == 1 and "j" in self.headers and not self.independent and g.chance(0.3):
            g.note("running counter")
            place = g.arrays[self.target.name].cell("$k")
            return f"{place} = {self.value()}\n$k = $k + 1"
        return f"{place} = {g.pick('', '', f'{place} + ')}{self.value()}"

    def condition(self) -> str:
        i = self.at("i")
        return self.g.pick(f"mod({i}, 2) == 0", f"{i} == $rows - 1", f"{i} .gt. 2", f"{i} == 3",
                           self.g.some_ranks())

    def body(self) -> str:
        g = self.g
        if self.independent:
            return self.store()
        text = self.store()
        if g.chance(0.1):
            text = g.pick(f"if ({self.condition()}) then\n{text}\nelse\n{self.store()}\nend if",
                          f"select case ({self.at('i')})\ncase (:1, 4)\n{text}\nend select")
        if g.chance(0.12):
            text += f"\n$total = mix($total, abs({list(self.headers)[-1]}))"
        if g.chance(0.1):
            leave = f"if ({self.condition()}) return" if self.wild() else ""
            text = g.procedure("cell", f"{leave}\n{text}", *self.headers)
        if self.wild() and all(each.name is not None for each in self.headers.values()):
            name = g.pick(*self.headers.values()).name
            text = f"if ({self.condition()}) {g.pick('exit', 'cycle')} {name}\n{text}"
        elif self.wild():
            label = g.label()
            text = f"if ({self.condition()}) go to {label}\n{text}\n{label} continue"
        return text

    def text(self) -> str:
        text = self.body()
        outer, *inner = self.headers.values()
        for each in reversed(inner):
            text = f"{each.before}\n{each.opening}\n{text}\n{each.closing}"
        if self.wild():
            # The trip count of a `do` is fixed as it starts.
            text += "\n" + self.g.pick("$limit = max($limit - 1, 2)", "$order($rows / 2) = 0",
                                       "$last = $last + 1")
        return f"{outer.opening}\n{text}\n{outer.closing}"

    def work(self) -> Work:
        g, outer = self.g, next(iter(self.headers.values()))
        if not self.independent:
            return Work(self.text(), before=outer.before)
        form = g.pick(*["order(any)", "OpenMP", "OpenMP", "do concurrent"] * 2, "forall")
        g.note(form)
        if form == "order(any)":
            return Work(self.text(), [form])
        if form == "OpenMP":
            return Work(f"!$omp parallel do{g.pick('', ' schedule(dynamic)')}\n{self.text()}")
        controls = ", ".join(each.opening[3:].replace(", ", ":") for each in self.headers.values())
        return Work(f"{form} ({controls})\n{self.store()}\nend {form.split()[0]}")


def array_statement(g: Program, target: Buffer, sources: list[Buffer]) -> Work:
    g.note("array statement")
    array = g.arrays[target.name]
    every = any(buffer.per_peer for buffer in [target, *sources])

    def section(buffer: Buffer) -> str:
        its = g.arrays[buffer.name]
        return its.peers("$ranks - 1") if every else its.rows("0", "$rows - 1", buffer.peer)

    to, value = section(target), "$rank + $rep"
    for source in sources or [target]:
        value = g.pick(f"mix({value}, int({section(source)}))", f"{value} + int({section(source)})")
    if not g.wild():
        return Work(f"{to} = {value}")
    # Each of these gives another result if it is run piece by piece.
    early, late = array.rows("0", "$rows - 2"), array.rows("1", "$rows - 1")
    other = g.arrays[g.pick(*g.arrays)]
    forms = [f"{late} = {early} + 1", f"{to} = {value} + {array.cell('1', '2')}",
             f"{late} = {other.rows('0', '$rows - 2')}", f"{to} = cshift({to}, 1)",
             f"{to} = mod(int(maxval({to})), 9) + {value}", f"where ({to} > 30000) {to} = {value}",
             f"forall (i = 1:$rows - 1) {array.rows('i', 'i')} = {array.rows('i - 1', 'i - 1')}"]
    if array.form != "size":
        forms.append(f"${array.name} = ${array.name} + 2")
    return Work(g.pick(*forms))


def kernel(g: Program, target: Buffer, source: Buffer) -> Work:
    """A loop whose callee is in another file, and takes an element for a row."""
    g.note("writes clause")
    to, of, loop = g.arrays[target.name], g.arrays[source.name], header(g, "i", "$rows", True)
    i = loop.index
    return Work(f"{loop.opening}\ncall rotate_{g.suffix}({to.cell('0', i)}, {of.cell('0', i)}, "
                f"$cols, $rep + 1)\nend do",
                [f"writes({to.rows(i, i)})", g.pick("", f"reads({of.rows(i, i)})")])


def product(g: Program, target: Buffer, source: Buffer) -> Work:
    """A call of the BLAS, which may be cut into panels of rows."""
    g.note("BLAS")

    def matrix(buffer: Buffer) -> str:
        its = g.arrays[buffer.name]
        return g.pick(its.rows("0", "$rows - 1", buffer.peer),
                      *[its.cell("0", "0", buffer.peer)] * its.by_element)

    left = g.variable("left", g.element, "[(mod(m, 3), m = 1, 25)]", "(25)")
    how, pitch = g.pick(("N", "$cols"), ("N", "$cols"), ("T", "$rows"))
    # The first panel changes this cell.
    alpha = f"mod({g.arrays[target.name].cell('0', '0', target.peer)}, 2d0)" if g.wild() else "1d0"
    return Work(f"call dgemm('N', '{how}', $cols, {g.pick('$rows', '$limit')}, $cols, {alpha}, "
                f"{left}, $cols, {matrix(source)}, {pitch}, {g.pick('0d0', '1d0')}, "
                f"{matrix(target)}, $cols)", ["order(any)"])


def loop(g: Program, target: Buffer, sources: list[Buffer]) -> Work:
    apart = all(source.name != target.name for source in sources)
    if sources and apart and g.suffix == "real" and g.chance(0.25):
        return product(g, target, sources[0])
    if g.chance(0.15):
        return array_statement(g, target, sources)
    if sources and apart and g.chance(0.12) and all(
            g.arrays[each.name].by_element for each in (target, sources[0])):
        return kernel(g, target, sources[0])
    return Nest(g, target, sources, apart and g.chance(0.25)).work()


def block(g: Program, target: Buffer, sources: list[Buffer]) -> Work:
    """Loops that pass their rows from one to the next, as in transform and pack."""
    g.note("block")
    stages = [Nest(g, Buffer("grid"), sources, False), Nest(g, target, [Buffer("grid")], False)]
    parts = [f"{work.before}\n{work.text}" for work in map(Nest.work, stages)]
    return Work("\n".join(["block", *parts, "end block"]))


def work(g: Program, target: Buffer, sources: list[Buffer]) -> Work:
    """What a directive may stand on or lead to: a nest, a block, or a call that holds either."""
    made = block(g, target, sources) if g.chance(0.1) else loop(g, target, sources)
    if g.chance(0.15) and not made.clauses:
        call = g.procedure("work", f"{made.before}\n{made.text}")
        # A procedure that has another caller cannot be rewritten for one site alone.
        return Work(call, before=g.pick("", f"if ($rep == 0) {call}\n$k = 0"))
    return made


def statement(g: Program) -> str:
    """A statement between a loop and its call, which communicates with no one."""
    a, b = (g.arrays[g.pick(*ARRAYS)] for _ in range(2))
    cell = a.cell(*g.pick(("0", "0"), ("$cols - 1", "$rows - 1"), ("1", "$rows / 2", "$rank")))
    if g.wild():
        forms = ["call keep_integer($rep)", "$limit = $rows - 1", f"{a.rows('2', '3')} = 7",
                 f"{g.arrays[g.pick(*g.arrays)].cell('1', '1')} = 3"]
        if a.form == "allocatable":
            forms.append(f"${a.name} = ${a.name} + 1")
        if a.form == "pointer":
            forms.append(f"allocate(${a.name}({a.bounds('$cols', '$rows')}))\n${a.name} = 4")
        return g.pick(*forms)
    return g.pick(f"{cell} = mix(int({b.cell('1')}), 5)", f"$total = $total + mod(int({cell}), 3)",
                  "$total = $total + 1", f"if ({g.some_ranks()}) {cell} = {cell} + 2")
