"""Streams whose work the runtime inspects: indices, late descriptions, and other files' functions.

The functions stand in a file of their own. One program in eight has them in the file that is
compiled without Shingle.
"""

from exchanges.project import PLAIN
from program import ELEMENTS, Program, indented

PRAGMA = "#pragma shingle overlap"
MAIN, OTHER = "main", "other"
TOTAL = "$n * $ranks"


class Split(Program):
    """A program with functions in a second file. Its elements are integers, fit to be indices."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.element = self.pick(*(each for each in ELEMENTS if each != "double"))
        self.datatype = ELEMENTS[self.element]
        self.variables = self.common_variables()
        self.home = PLAIN if self.chance(0.125) else OTHER
        self.elsewhere: list[str] = []
        self.traits: list[str] = []

    def external(self, stem: str, signature: str, body: str, before: str = "") -> str:
        """Defines a function in the second file. `~` is its name, which is returned."""
        name = self.define(stem, f"void ~({signature});")
        self.elsewhere.append(f"{before}\nvoid ~({signature}) {{\n{body}\n}}".replace("~", name))
        return name

    def somewhere(self) -> str:
        """An array that is no buffer, unless the program is wild."""
        hostile = ("$send", "$recv", "$alias", f"($recv + {TOTAL} - 2)")
        return self.pick(*hostile) if self.chance(0.1 + 2 * self.wildness) else "$grid"


def timer(g: Split) -> str:
    """A call that looks like a timer's, and may read, write or redirect anything."""
    g.traits.append("timer")
    cell = f"{g.element} *cell"
    kind = g.pick("clock", "clock", "ring", "read", "write", "kept", "bound")
    if kind == "clock":
        name = g.external("clock", "int which", "~spent[which] += MPI_Wtime();",
                          "static double ~spent[4];")
        return g.pick("", "if ($rep)\n  ") + f"{name}({g.pick('1', '$rep')});"
    if kind == "ring":
        name = g.external("ring", "int what", "~log[~next++ % 4] = what;",
                          "static int ~log[4];\nstatic unsigned ~next;")
        return f"{name}($rank);"
    if kind == "bound":
        return g.external("bound", "int *count", "*count -= *count > 0;") + "($counter);"
    place = f"{g.somewhere()} + {g.pick('0', '$n - 1', f'{TOTAL} - 1')}"
    if kind == "kept":
        kept = g.define("kept", f"extern {g.element} *~;")
        g.elsewhere.append(f"{g.element} *{kept};")
        g.steps.append(f"{kept} = {place};")
        return g.external("poke", "void", f"*{kept} = 3;") + "();"
    body = "cell[0] = 5;" if kind == "write" else "cell[2000] = cell[0];"
    return f"{g.external(kind, cell, body)}({place});"


def bookkeeping(g: Split) -> tuple[str, str]:
    """Statements between the call and its loop, and the bound of that."""
    lines, bound = [], g.pick(TOTAL, TOTAL, "$count")
    if g.chance(0.3):
        lines.append(f"for (int p = 0; p < $rows; p++)\n  {g.pick('$send', '$grid')}[p] = 0;")
    if g.chance(0.2):
        g.traits.append("row pointers")
        table = g.variable("table", f"{g.element} **", (
            f"({g.element} **)row_pointers({g.somewhere()}, {g.datatype}, $rows, $cols)"))
        lines.append(f"for (int p = 0; p < $rows; p++)\n  {table}[p][0] = p;")
    if g.chance(0.2):
        lines.append("for (int p = 0; p < $ranks; p++)\n  $total += $recv[p * $n];")
    if g.chance(0.35):
        g.traits.append("late bound")
        lines.append("int held = 0;\nfor (int p = 0; p < $ranks; p++)\n  held += $counts[p];")
        bound = "held"
    if g.chance(0.4):
        lines.append(timer(g))
    g.random.shuffle(lines)
    return "\n".join(lines), bound


def indexed(g: Split) -> str:
    """A histogram of the message, or a lookup in it."""
    g.steps.append(f"for (int i = 0; i < {TOTAL}; i++)\n  $send[i] = mix(i, $rank + $rep) % 200;")
    between, bound = bookkeeping(g)
    if g.chance(0.6):
        g.traits.append("histogram")
        at = g.pick("~", "~ >> 1", "~ / $cols", "~ % $rows", "~ & 31", "~ + $shift", "2 * ~ + i")
        body = f"{g.somewhere()}[{at.replace('~', '$recv[i]')}]++;"
    else:
        g.traits.append("lookup")
        where = g.variable("where", "int *", f"shuffled({TOTAL})")
        body = f"{g.somewhere()}[i] = mix($recv[{where}[i]], i) % 200;"
    body = g.pick(body, body, body, f"if (i % 3)\n  {body}", f"if ($rep)\n  {body}")
    if g.chance(0.1):
        body += "\n" + timer(g)
    call = g.pick("MPI_Alltoall", "MPI_Allgather")
    return (f"{PRAGMA}\n{call}($send, $n, {g.datatype}, $recv, $n, {g.datatype}, $comm);\n"
            f"{between}\nfor (int i = 0; i < {bound}; i++) {{\n{body}\n}}")


def producer(g: Split) -> str:
    """The loop is here or in the second file, and a timer may follow it."""
    store = g.pick("to[i] = mix(from[i], i);", "to[n - 1 - i] = from[i % 3];",
                   "to[i] = mix(to[i], from[n - 1 - i]);")
    loop = f"for (int i = 0; i < n; i++)\n  {store}"
    source = g.somewhere()
    if g.chance(0.7):
        g.traits.append("handover")
        before = g.pick("", "", "if (salt == 1)\n  return;", "to[n - 1] = salt;")
        after = g.pick("", "", "to[0] += salt;", "*count -= *count > 0;")
        name = g.external("pack", f"{g.element} *to, const {g.element} *from, int n, int salt, "
                          "int *count", f"(void)salt, (void)count;\n{before}\n{loop}\n{after}")
        g.results.append(g.pick("", f"{name}($spare, $grid, $n, 2, $counter);"))
        work = f"{name}($send, {source}, $n, $rank, $counter);"
    else:
        work = f"for (int i = 0; i < $n; i++)\n  $send[i] = mix({source}[i], i);"
    after = g.pick("", "", "$send[1] = 7;", timer(g))
    count = g.pick("$n", "$n", "$count") if "handover" not in g.traits else "$n"
    return (f"{PRAGMA}\n{work}\n{after}\n"
            f"MPI_Allgather($send, {count}, {g.datatype}, $recv, {count}, {g.datatype}, $comm);")


def generate(seed: int) -> tuple[Split, str]:
    g = Split(seed)
    text = g.text(g.pick(indexed, indexed, producer)(g))
    g.traits += ["unrewritten callee"] * (g.home == PLAIN and bool(g.elsewhere))
    return g, f"// seed {seed}\n{text}"


def sources(seeds: list[int]) -> dict[str, tuple[str, list[int | None]]]:
    """The text of each file, and the seed that each of its lines belongs to."""
    texts = dict.fromkeys((MAIN, OTHER, PLAIN), '#include "harness.h"\n')
    owners: dict[str, list[int | None]] = {stem: [None, None] for stem in texts}
    for seed in seeds:
        g, main = generate(seed)
        for stem, text in ((MAIN, main), (g.home, indented("\n".join(g.elsewhere)))):
            texts[stem] += text
            owners[stem] += [seed] * text.count("\n")
    entries = "".join(f"  {{{seed}, program{seed}}},\n" for seed in seeds)
    texts[MAIN] += f"const struct program programs[] = {{\n{entries}  {{0, NULL}}}};\n"
    return {stem: (text, owners[stem]) for stem, text in texts.items()}
