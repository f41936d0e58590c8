"""Random sites: MPI calls in each of the three bindings, and the loops and directives for them."""

from collections.abc import Callable
from dataclasses import dataclass, field

from fortran.forms import laid_out
from fortran.loops import Buffer, Work, header, statement, work
from fortran.program import Program, is_fixed

MIXER = """module mixer
contains
elemental integer function mix(a, b)
integer, intent(in) :: a, b
mix = mod(mod(a, 65521) * 31 + mod(b, 65521) + 7, 65521)
end function
end module"""

# The column and the row of each of a stencil's two cells.
Neighbours = list[tuple[str, str]]
IN_COLUMN, IN_ROW = [("j", "i - 1"), ("j", "i + 1")], [("j - 1", "i"), ("j + 1", "i")]


@dataclass
class Exchange:
    """Statements that communicate, and the buffers that loops should fill and read."""

    text: str
    sent: Buffer
    received: Buffer
    clauses: list[str] = field(default_factory=list)


def directive(*clauses: str) -> str:
    return " ".join(filter(None, ["!$shingle overlap", *clauses]))


def marked(loops: Work, *clauses: str) -> str:
    return f"{loops.before}\n{directive(*clauses, *loops.clauses)}\n{loops.text}"


def buffer(g: Program, name: str) -> str:
    """A whole array, a section, or its first element."""
    array = g.arrays[name]
    forms = [f"${name}"] * 2 * (array.form != "size" or g.binding != "mpi_f08")
    return g.pick(*forms, array.peers("$ranks - 1"), *[array.cell()] * array.by_element)


def message(g: Program) -> str:
    """A count and a datatype that come to n elements."""
    if g.chance(0.85):
        return f"$n, {g.datatype}"
    g.note("derived datatype")
    making = (f"call MPI_Type_contiguous($cols, {g.datatype}, ~, $code)\n"
              "call MPI_Type_commit(~, $code)")
    return f"$rows, {g.variable('row', g.handle('Datatype'), making)}"


def wrapped(g: Program, call: str) -> str:
    return g.procedure("exchange", call) if g.chance(0.12) else call


def collective(g: Program, send: str = "send", recv: str = "recv", count: str = "$n") -> Exchange:
    type, s, r = g.datatype, buffer(g, send), buffer(g, recv)
    out, into = (message(g) if count == "$n" else f"{count}, {type}" for _ in range(2))
    op, ignored = g.pick("MPI_SUM", "MPI_MAX"), "MPI_IN_PLACE, 0, MPI_DATATYPE_NULL"
    one, each, mine, all = Buffer(send), Buffer(send, True), Buffer(recv), Buffer(recv, True)
    listed = f"$counts, $displs, {type}"
    name, arguments, sent, received = g.pick(
        ("Allgather", f"{s}, {out}, {r}, {into}", one, all),
        ("Allgather", f"{ignored}, {r}, $n, {type}", Buffer(recv, peer="$rank"), all),
        ("Allgatherv", f"{s}, $counts($rank), {type}, {r}, {listed}", one, all),
        ("Allreduce", f"{s}, {r}, {count}, {type}, {op}", one, mine),
        ("Allreduce", f"MPI_IN_PLACE, {r}, {count}, {type}, {op}", mine, mine),
        *[("Alltoall", f"{s}, {out}, {r}, {into}", each, all)] * 4,
        ("Alltoall", f"{ignored}, {r}, {into}", all, all),
        ("Alltoallv", f"{s}, $pairs, $displs, {type}, {r}, $pairs, $displs, {type}", each, all),
        ("Bcast", f"{r}, {into}, $root", mine, mine),
        ("Gather", f"{s}, {out}, {r}, {into}, $root", one, all),
        ("Gatherv", f"{s}, $counts($rank), {type}, {r}, {listed}, $root", one, all),
        ("Reduce", f"{s}, {r}, {count}, {type}, {op}, $root", one, mine),
        ("Reduce_scatter", f"{s}, {r}, $counts, {type}, {op}", each, mine),
        ("Reduce_scatter_block", f"{s}, {r}, {count}, {type}, {op}", each, mine),
        ("Scatter", f"{s}, {out}, {r}, {into}, $root", each, mine),
        ("Scatterv", f"{s}, {listed}, {r}, $counts($rank), {type}, $root", each, mine),
    )
    call = g.mpi(name, arguments, "$comm")
    if g.binding == "mpi_f08" and g.chance(0.3):
        g.note("keywords")
        call = f"call MPI_{name}({arguments}, ierror=$code, comm=$comm)"
    return Exchange(wrapped(g, call), sent, received)


def collectives(g: Program) -> Exchange:
    """One call or two, whose count may have been changed by what precedes them."""
    first = collective(g, count="$count" if g.wild() else "$n")
    if g.chance(0.12):
        names = g.pick(("send", "spare"), ("grid", "spare"), ("recv", "grid"), ("spare", "send"))
        first.text += "\n" + collective(g, *names).text
    return first


def between(g: Program, all_ranks: bool = True) -> str:
    if all_ranks and g.wild():
        return g.pick("$count = $count - 1", "$root = $ranks / 2", g.mpi("Barrier", "$comm"))
    # A running counter starts afresh for the next loop.
    return "\n".join([*(statement(g) for _ in range(g.pick(0, 0, 0, 1, 2))), "@reset"])


def produce(g: Program, calls: Exchange, all_ranks: bool = True) -> str:
    sources: list[str] = g.pick([], ["grid"], ["grid"], ["recv"], ["send"], ["grid", "spare"])
    loops = marked(work(g, calls.sent, [Buffer(name) for name in sources]), *calls.clauses)
    if g.chance(0.06):
        loops = f"if ({g.some_ranks()}) then\n{loops}\nend if"
    return f"{loops}\n{between(g, all_ranks)}"


def consume(g: Program, calls: Exchange, all_ranks: bool = True) -> str:
    source = calls.received
    loops = work(g, Buffer(g.pick("grid", "grid", "spare", "send", source.name)), [source])
    return "\n".join([directive(*calls.clauses, *loops.clauses), calls.text, between(g, all_ranks),
                      loops.before, loops.text])


def producer(g: Program) -> str:
    calls = collectives(g)
    return f"{produce(g, calls)}\n{calls.text}"


def consumer(g: Program) -> str:
    return consume(g, collectives(g))


def loop_call_loop(g: Program) -> str:
    calls = collectives(g)
    return f"{produce(g, calls)}\n{consume(g, calls)}"


def call_loop_call(g: Program) -> str:
    first = collectives(g)
    second = collective(g, *g.pick(("grid", "send"), ("grid", "spare"), ("recv", "send")))
    loops = marked(work(g, second.sent, [first.received]))
    return "\n".join([directive(), first.text, between(g), loops, between(g), second.text])


def whole_collective(g: Program) -> str:
    calls, late = collectives(g), work(g, Buffer("spare"), [Buffer("grid")])
    return "\n".join([directive("tile(whole)"), calls.text, late.before, late.text, statement(g)])


def status(g: Program) -> tuple[str, str]:
    """A status argument, and the statements that look at it."""
    if g.chance(0.5):
        return "MPI_STATUS_IGNORE", ""
    typed = g.binding == "mpi_f08"
    name = g.variable("status", g.handle("Status"), bounds="" if typed else "(MPI_STATUS_SIZE)")
    tag = f"{name}%MPI_TAG" if typed else f"{name}(MPI_TAG)"
    return name, f"{g.mpi('Get_count', name, g.datatype, '$last')}\n$total = $total + {tag}"


def in_pairs(sender: str, receiver: str) -> str:
    """Even ranks send to the next, if there is one."""
    return (f"if (mod($rank, 2) == 0 .and. $rank + 1 < $ranks) then\n{sender}\n"
            f"else if (mod($rank, 2) == 1) then\n{receiver}\nend if")


def send_and_receive(g: Program) -> str:
    clauses, (where, look) = [f"match(m{g.seed})"], status(g)
    send = g.mpi(g.pick("Send", "Ssend"), buffer(g, "send"), message(g), "$rank + 1, 7, $comm")
    receive = g.mpi("Recv", buffer(g, "recv"), message(g), g.pick("$rank - 1", "MPI_ANY_SOURCE"),
                    g.pick("7", "MPI_ANY_TAG"), "$comm", where)
    ends = Exchange(receive, Buffer("send"), Buffer("recv"), clauses)
    receiver = g.pick(f"{directive(*clauses)}\n{receive}", consume(g, ends, False))
    return in_pairs(f"{produce(g, ends, False)}\n{send}", f"{receiver}\n{look}")


def neighbours(g: Program, periodic: bool = False) -> tuple[str, str]:
    up, down = "mod($rank + $ranks - 1, $ranks)", "mod($rank + 1, $ranks)"
    if not periodic and g.chance(0.5):
        up, down = ("merge($rank - 1, MPI_PROC_NULL, $rank > 0)",
                    "merge($rank + 1, MPI_PROC_NULL, $rank + 1 < $ranks)")
    return g.variable("up", "integer", up), g.variable("down", "integer", down)


def ring(g: Program) -> str:
    (up, down), (where, look) = neighbours(g, True), status(g)
    call = g.mpi("Sendrecv", buffer(g, "send"), message(g), down, "3", buffer(g, "recv"),
                 message(g), up, "3, $comm", where)
    calls = Exchange(wrapped(g, call), Buffer("send"), Buffer("recv"),
                     [g.pick(f"match(m{g.seed})", f"match(m{g.seed})", "tile(whole)")])
    site = f"{produce(g, calls)}\n{calls.text}" if g.chance(0.5) else consume(g, calls)
    return f"{site}\n{look}"


def transfers(g: Program, count: str, moves: list[tuple[str, str, str, str]], early: bool) -> str:
    """Sends each first buffer to the second word, and receives the third from the fourth."""
    size = f"{count}, {g.datatype}"
    if not early or g.chance(0.5):
        return "\n".join(g.mpi("Sendrecv", out, size, to, str(tag), into, size, source, str(tag),
                               "$comm, MPI_STATUS_IGNORE")
                         for tag, (out, to, into, source) in enumerate(moves))
    requests = g.variable("requests", g.handle("Request"), bounds="(4)")
    starts = [("Irecv", f"{move[2]}, {size}, {move[3]}, {tag}") for tag, move in enumerate(moves)]
    starts += [("Isend", f"{move[0]}, {size}, {move[1]}, {tag}") for tag, move in enumerate(moves)]
    return "\n".join([*(g.mpi(name, arguments, "$comm", f"{requests}({number})")
                        for number, (name, arguments) in enumerate(starts, 1)),
                      g.mpi("Waitall", "4", requests, "MPI_STATUSES_IGNORE")])


def stencil(g: Program, cells: Neighbours, shared: bool = False) -> str:
    """Loops over all but the rim of the grid. A team may share them."""
    grid, to = g.arrays["grid"], g.arrays[g.pick(*["spare"] * 5, "spare" if shared else "grid")]
    first, second = (grid.cell(*cell) for cell in cells)
    store = f"{to.cell('j', 'i')} = mix(int({first}), int({second}))"
    nest = f"do i = 1, $rows - 2\ndo j = 1, $cols - 2\n{store}\nend do\nend do"
    if shared:
        return f"!$omp do{g.pick('', ' collapse(2)', ' schedule(dynamic)')}\n{nest}"
    form = g.pick("do", "do", "forall", *["do concurrent", "whole array"] * (to is not grid))
    if form == "do" or (form == "whole array" and "size" in (to.form, grid.form)):
        return nest
    g.note(form)
    if form == "whole array":
        return "$spare = mix(int($grid), int($spare))"
    rows, cols = g.pick("i = 1:$rows - 2", "i = $rows - 2:1:-1"), "j = 1:$cols - 2"
    mask, end = g.pick("", "", ", i + j /= 5", f", {first} > 9999"), f"end {form.split()[0]}"
    return g.pick(f"{form} ({cols}, {rows}{mask})\n{store}\n{end}",
                  f"{form} ({rows}, {cols}{mask})\n{store}\n{end}",
                  f"{form} ({rows})\n{form} ({cols}{mask})\n{store}\n{end}\n{end}")


def sweep(g: Program, cells: Neighbours, shared: bool = False) -> str:
    text = stencil(g, cells, shared)
    return g.procedure("sweep", text) if g.chance(0.4) else text


def halo(g: Program) -> str:
    """The first and last rows of the grid are ghosts."""
    (up, down), grid = neighbours(g), g.arrays["grid"]

    def row(i: str) -> str:
        return grid.cell("0", i) if grid.by_element else grid.rows(i, i)

    moves = [(row("$rows - 2"), down, row("0"), up), (row("1"), up, row("$rows - 1"), down)]
    text = transfers(g, "$cols", moves, grid.by_element)
    return "\n".join([directive(), wrapped(g, text), between(g, False), sweep(g, IN_COLUMN)])


def trade_columns(g: Program) -> str:
    """The first and last columns of the grid are ghosts."""
    (up, down), grid = neighbours(g), g.arrays["grid"]
    # Some columns must be far from both.
    g.cols += 3
    g.variables["cols"].initial = str(g.cols)
    boxes = [g.variable("box", g.element, "0", f"({g.rows})") for _ in range(4)]
    pack = "\n".join(f"{box}(i + 1) = {grid.cell(j, 'i')}"
                     for box, j in zip(boxes, ("$cols - 2", "1")))
    unpack = "\n".join(f"{grid.cell(j, 'i')} = {box}(i + 1)"
                       for box, j in zip(boxes[2:], ("0", "$cols - 1")))
    moves = [(boxes[0], down, boxes[2], up), (boxes[1], up, boxes[3], down)]
    return "\n".join([f"do i = 0, $rows - 1\n{pack}\nend do", transfers(g, "$rows", moves, True),
                      f"do i = 0, $rows - 1\n{unpack}\nend do"])


def packed_halo(g: Program) -> str:
    return "\n".join([directive(), g.procedure("ghosts", trade_columns(g)), between(g, False),
                      sweep(g, IN_ROW)])


def team_halo(g: Program) -> str:
    """The site is in a parallel region, whose master communicates."""
    trade = f"!$omp master\n{trade_columns(g)}\n!$omp end master\n!$omp barrier"
    site = "\n".join([directive(), g.pick(trade, g.procedure("ghosts", trade)),
                      sweep(g, IN_ROW, shared=True)])
    return "\n".join(["!$omp parallel", g.pick(site, f"do l = 1, 2\n{site}\nend do"),
                      "!$omp end parallel"])


def bound_halo(g: Program) -> str:
    """The kernel is chosen by the type of an object, which changes from step to step."""
    if g.storage not in ("module", "field"):
        return packed_halo(g)
    g.note("type-bound call")
    for name, parent, cells in (("plain", "", IN_COLUMN), ("other", ", extends(plain)", IN_ROW)):
        kernel = g.procedure("sweep", stencil(g, cells))[len("call "):].partition("(")[0]
        g.types.append(f"type{parent} :: {name}\ncontains\nprocedure, nopass :: run => {kernel}\n"
                       "end type")
    method = g.variable("method", "class(plain), allocatable")
    return "\n".join([f"if (allocated({method})) deallocate({method})",
                      f"if (mod($rep + $rank, 2) == 0) allocate(plain :: {method})",
                      f"if (.not. allocated({method})) allocate(other :: {method})",
                      directive(), g.procedure("ghosts", trade_columns(g)),
                      f"call {method}%run({'s' * (g.storage == 'field')})"])


def fusion(g: Program) -> str:
    """A small message in each iteration, on both sides."""
    (where, look), send, recv = status(g), g.arrays["send"], g.arrays["recv"]
    loop, opening = header(g, "i", "$rows", True), directive(f"match(m{g.seed})")
    i, size = loop.index, f"$cols, {g.datatype}"
    out = g.mpi("Send", send.rows(i, i), size, "$rank + 1, 5, $comm")
    into = g.mpi("Recv", recv.rows(i, i), size, "$rank - 1, 5, $comm", where)
    return in_pairs(f"{opening}\n{loop.opening}\n{send.rows(i, i)} = mix({i}, $rep)\n{out}\nend do",
                    f"{opening}\n{loop.opening}\n{into}\n{look}\n"
                    f"$total = mix($total, int({recv.cell('0', i)}))\nend do")


SHAPES: list[Callable[[Program], str]] = [
    *[producer] * 6, *[consumer] * 3, *[loop_call_loop, call_loop_call, halo] * 2,
    whole_collective, send_and_receive, ring, fusion, *[packed_halo, team_halo, bound_halo] * 2,
]


def generate(seed: int) -> tuple[list[str], str]:
    """Returns a seed's shape and other traits, and its program."""
    g = Program(seed)
    shape = g.pick(*SHAPES)
    site = shape(g)
    if g.chance(0.2):
        g.note("index used after")
        site = f"i = -9\n{site}\n$last = $last + i"
    text = g.text(site.replace("@reset", "$k = 0" * ("running counter" in g.traits)))
    return [shape.__name__, *g.traits], f"! seed {seed}: {shape.__name__}\n{text}"


def source(seeds: list[int]) -> tuple[str, list[int | None]]:
    """Returns a file of programs in one form, and the seed that each line belongs to."""
    text = laid_out(MIXER, is_fixed(seeds[0]), Program(seeds[0]).random)
    owners: list[int | None] = [None] * (1 + text.count("\n"))
    for seed in seeds:
        program = "\n" + generate(seed)[1]
        text += program
        owners += [seed] * program.count("\n")
    return text, owners
