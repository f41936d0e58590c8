"""Random sites: MPI calls, the loops beside them, and the pragmas on both."""

from collections.abc import Callable
from dataclasses import dataclass, field

from hazards import HEADERS, STORES_IN_C, STORES_IN_CXX, signed_overflow
from loops import Buffer, Work, statement, work
from ordinary import ORDINARY_IN_C, ORDINARY_IN_CXX
from program import Program, is_cxx, wraps
from traps import TRAPS_IN_C, TRAPS_IN_CXX


@dataclass
class Exchange:
    """Statements that communicate, and the buffers that loops should fill and read."""

    text: str
    sent: Buffer
    received: Buffer
    clauses: list[str] = field(default_factory=list)


def pragma(g: Program, *clauses: str) -> str:
    depth = "depth(2)" if g.chance(0.05) else ""
    return " ".join(filter(None, ["#pragma shingle overlap", *clauses, depth]))


def marked(g: Program, loops: Work, *clauses: str) -> str:
    return f"{loops.before}\n{pragma(g, *clauses, *loops.clauses)}\n{loops.text}"


def message(g: Program) -> str:
    """A count and a datatype that come to n elements."""
    if g.chance(0.8):
        return f"$n, {g.datatype}"
    count, maker = g.pick(("$n", "spaced(%s)"), ("1", "padded_rows(%s, $rows, $cols)"),
                          ("1", "reversed_rows(%s, $rows, $cols)"),
                          ("$cols", "column(%s, $rows, $cols * $ranks)"))
    return f"{count}, {g.variable('type', 'MPI_Datatype', maker % g.datatype)}"


def collective(g: Program, send: str = "send", recv: str = "recv", count: str = "") -> Exchange:
    type, s, r = g.datatype, f"${send}", f"${recv}"
    out, into = (f"{count}, {type}" if count else message(g) for _ in range(2))
    op = g.pick("MPI_SUM", "MPI_MAX" if g.element == "double" else "MPI_BXOR")
    n, ignored = count or "$n", "MPI_IN_PLACE, 0, MPI_DATATYPE_NULL"
    one, each, table = Buffer(send), Buffer(send, True), Buffer(send, True, by_table=True)
    mine, all, listed = Buffer(recv), Buffer(recv, True), Buffer(recv, True, by_table=True)
    own = Buffer(recv, start="$rank * $n")

    def rooted(at_root: str, elsewhere: str) -> str:
        return f"if ($rank == $root)\n  {at_root}, $root, $comm);\nelse\n  {elsewhere}, $root"

    call, sent, received = g.pick(
        (f"MPI_Allgather({s}, {out}, {r}, {into}", one, all),
        (f"MPI_Allgather({ignored}, {r}, {into}", own, all),
        (f"MPI_Allgatherv({s}, $counts[$rank], {type}, {r}, $counts, $displs, {type}", one, listed),
        (f"MPI_Allgatherv({ignored}, {r}, $counts, $displs, {type}",
         Buffer(recv, start="$displs[$rank]"), listed),
        (f"MPI_Allreduce({s}, {r}, {n}, {type}, {op}", one, mine),
        (f"MPI_Allreduce(MPI_IN_PLACE, {r}, {n}, {type}, {op}", mine, mine),
        *[(f"MPI_Alltoall({s}, {out}, {r}, {into}", each, all)] * 3,
        (f"MPI_Alltoall({ignored}, {r}, {into}", all, all),
        (f"MPI_Alltoallv({s}, $pairs, $displs, {type}, {r}, $pairs, $displs, {type}",
         table, listed),
        (f"MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, {type}, {r}, $pairs, $displs, {type}",
         listed, listed),
        (f"MPI_Scan(MPI_IN_PLACE, {r}, {n}, {type}, {op}", mine, mine),
        (f"MPI_Exscan({s}, {r}, {n}, {type}, {op}", one, mine),
        (f"MPI_Bcast({r}, {into}, $root", mine, mine),
        (f"MPI_Gather({s}, {out}, {r}, {into}, $root", one, all),
        (rooted(f"MPI_Gather({ignored}, {r}, {into}",
                f"MPI_Gather({s}, {out}, NULL, 0, MPI_DATATYPE_NULL"), one, all),
        (f"MPI_Gatherv({s}, $counts[$rank], {type}, {r}, $counts, $displs, {type}, $root",
         one, listed),
        (f"MPI_Reduce({s}, {r}, {n}, {type}, {op}, $root", one, mine),
        (f"MPI_Reduce($rank == $root ? MPI_IN_PLACE : {r}, $rank == $root ? {r} : NULL, {n}, "
         f"{type}, {op}, $root", mine, mine),
        (f"MPI_Reduce_scatter({s}, {r}, $counts, {type}, {op}", each, mine),
        (f"MPI_Reduce_scatter_block({s}, {r}, {n}, {type}, {op}", each, mine),
        (f"MPI_Scatter({s}, {out}, {r}, {into}, $root", each, mine),
        (rooted(f"MPI_Scatter({s}, {out}, {ignored}",
                f"MPI_Scatter(NULL, 0, MPI_DATATYPE_NULL, {r}, {into}"), each, mine),
        (f"MPI_Scatterv({s}, $counts, $displs, {type}, {r}, $counts[$rank], {type}, $root",
         table, mine),
    )
    if call.startswith("MPI_") and g.chance(0.12):
        request = requests(g, 1)
        text = (f"MPI_I{call[4].lower()}{call[5:]}, $comm, {request});\n"
                f"MPI_Wait({request}, MPI_STATUS_IGNORE);")
        return Exchange(text, sent, received)
    return Exchange(dressed(g, call + ", $comm)"), sent, received)


def requests(g: Program, count: int) -> str:
    return g.variable("requests", "MPI_Request *",
                      f"(MPI_Request *)scratch({count} * sizeof(MPI_Request))")


def dressed(g: Program, call: str) -> str:
    """A call as a statement: bare, checked, or in a wrapper."""
    if call.startswith("MPI_") and g.chance(0.15):
        call = g.pick(f"CHECK({call})", f"$total += {call}")
    # The rewriter cannot edit a lambda for its caller, which is an error under a match.
    wrapped = g.chance(0.12) and not g.lambdas
    return g.function("exchange", call + ";") if wrapped else call + ";"


def collectives(g: Program) -> Exchange:
    """One call or two, whose count may have been changed by what precedes them."""
    first = collective(g, count="$count" if g.wild() else "")
    if g.chance(0.15):
        second = collective(g, *g.pick(("send", "spare"), ("grid", "spare"), ("recv", "grid"),
                                       ("spare", "send"), ("spare", "recv")))
        first.text += "\n" + second.text
    return first


def between(g: Program, all_ranks: bool = True) -> str:
    if all_ranks and g.wild():
        return g.pick("$count -= 1;", "*$counter -= 1;", "$root = $ranks / 2;",
                      "MPI_Barrier($comm);", "$counts[0] /= 2;")
    return "\n".join(statement(g) for _ in range(g.pick(0, 0, 0, 1, 2)))


def filling(g: Program, target: Buffer) -> Work:
    sources: list[str] = g.pick([], ["grid"], ["grid"], ["recv"], [target.name], ["grid", "spare"])
    return work(g, target, [Buffer(name) for name in sources])


def draining(g: Program, source: Buffer) -> Work:
    return work(g, Buffer(g.pick("grid", "grid", "spare", "send", source.name)), [source])


def produce(g: Program, calls: Exchange, all_ranks: bool = True) -> str:
    loops = marked(g, filling(g, calls.sent), *calls.clauses)
    if g.chance(0.08):
        loops = f"if ({g.some_ranks()}) {{\n{loops}\n}}"
        if g.chance(0.5):
            other = filling(g, calls.sent)
            text = g.pick(f"{other.before}\n{other.text}", marked(g, other, *calls.clauses))
            loops += f" else {{\n{text}\n}}"
    return f"{loops}\n{between(g, all_ranks)}"


def consume(g: Program, calls: Exchange, all_ranks: bool = True) -> str:
    loops = draining(g, calls.received)
    return "\n".join([pragma(g, *calls.clauses, *loops.clauses), calls.text,
                      between(g, all_ranks), loops.before, loops.text])


def either_side(g: Program, calls: Exchange) -> str:
    sides = g.pick("before", "after", "both")
    before = "" if sides == "after" else produce(g, calls)
    return f"{before}\n{calls.text if sides == 'before' else consume(g, calls)}"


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
    second = collective(g, *g.pick(("grid", "send"), ("grid", "spare"), ("recv", "send"),
                                   ("send", "recv")))
    loops = marked(g, work(g, second.sent, [first.received]))
    last = consume(g, second) if g.chance(0.25) else second.text
    return "\n".join([pragma(g), first.text, between(g), loops, between(g), last])


def whole_collective(g: Program) -> str:
    calls = collectives(g)
    calls.clauses = ["tile(whole)"]
    early, late = filling(g, calls.sent), work(g, Buffer("spare"), [Buffer("grid")])
    return "\n".join([early.before, early.text, between(g), pragma(g, "tile(whole)"), calls.text,
                      late.before, late.text, statement(g)])


def matched_branches(g: Program) -> str:
    """A collective that ranks call from two branches."""
    calls = collective(g)
    calls.clauses = [f"match(m{g.seed})"]
    arms = [g.pick(f"{produce(g, calls, False)}\n{calls.text}", consume(g, calls, False),
                   f"{pragma(g, *calls.clauses)}\n{calls.text}") for _ in range(2)]
    return f"if ({g.some_ranks()}) {{\n{arms[0]}\n}} else {{\n{arms[1]}\n}}"


def in_pairs(sender: str, receiver: str) -> str:
    """Even ranks send to the next, if there is one."""
    return (f"if ($rank % 2 == 0 && $rank + 1 < $ranks) {{\n{sender}\n}} "
            f"else if ($rank % 2 == 1) {{\n{receiver}\n}}")


def status(g: Program) -> tuple[str, str]:
    """A status argument, and the statements that look at it."""
    if g.chance(0.6):
        return "MPI_STATUS_IGNORE", ""
    name = g.variable("status", "MPI_Status *", "(MPI_Status *)scratch(sizeof(MPI_Status))")
    return name, (f"MPI_Get_count({name}, {g.datatype}, &$last);\n"
                  f"$total += {name}->MPI_SOURCE + 10 * {name}->MPI_TAG;")


def send_and_receive(g: Program) -> str:
    matched = g.chance(0.65)
    clauses = [f"match(m{g.seed})" if matched else "", "" if matched else "tile(whole)"]
    where, look = status(g)
    room = g.pick(message(g), f"2 * $n, {g.datatype}")
    source, tag = g.pick("$rank - 1", "MPI_ANY_SOURCE"), g.pick("7", "7", "MPI_ANY_TAG")
    send = f"{g.pick('MPI_Send', 'MPI_Ssend')}($send, {message(g)}, $rank + 1, 7, $comm)"
    receive = f"MPI_Recv($recv, {room}, {source}, {tag}, $comm, {where})"
    out, into = (Exchange(dressed(g, call), Buffer("send"), Buffer("recv"), clauses)
                 for call in (send, receive))
    sender = g.pick(*[f"{produce(g, out, False)}\n{out.text}"] * 3, consume(g, out, False))
    alone = f"{pragma(g, *clauses) if matched else ''}\n{into.text}"
    return in_pairs(sender, g.pick(alone, *[consume(g, into, False)] * 2) + "\n" + look)


def neighbours(g: Program) -> tuple[str, str]:
    up, down = g.pick(("($rank + $ranks - 1) % $ranks", "($rank + 1) % $ranks"),
                      ("$rank > 0 ? $rank - 1 : MPI_PROC_NULL",
                       "$rank + 1 < $ranks ? $rank + 1 : MPI_PROC_NULL"))
    return g.variable("up", "int", up), g.variable("down", "int", down)


def ring(g: Program) -> str:
    (up, down), (where, look) = neighbours(g), status(g)
    call = (f"MPI_Sendrecv($send, {message(g)}, {down}, 3, $recv, {message(g)}, {up}, 3, $comm, "
            f"{where})")
    sent = Buffer("send")
    if g.chance(0.35):
        call = f"MPI_Sendrecv_replace($recv, {message(g)}, {down}, 3, {up}, 3, $comm, {where})"
        sent = Buffer("recv")
    clause = g.pick(f"match(m{g.seed})", f"match(m{g.seed})", "tile(whole)")
    calls = Exchange(dressed(g, call), sent, Buffer("recv"), [clause])
    return f"{either_side(g, calls)}\n{look}"


def ring_of_requests(g: Program) -> str:
    """A loop feeds MPI_Isend, and may be followed by one that consumes."""
    (up, down), pending = neighbours(g), requests(g, 2)
    # MPICH 4.0 gives an MPI_Irecv from MPI_PROC_NULL another status than the standard does.
    ends = "MPI_PROC_NULL" in g.variables[up[1:]].initial
    where, look = ("MPI_STATUS_IGNORE", "") if ends else status(g)
    starts = [f"MPI_Irecv($recv, {message(g)}, {up}, 3, $comm, &{pending}[0]);",
              f"MPI_Isend($send, {message(g)}, {down}, 3, $comm, &{pending}[1]);"]
    waits = [f"MPI_Wait(&{pending}[0], {where});", f"MPI_Wait(&{pending}[1], MPI_STATUS_IGNORE);"]
    if not look and g.chance(0.4):
        waits = [f"for (int r = 0; r < 2; r++)\n  MPI_Wait(&{pending}[r], MPI_STATUS_IGNORE);", ""]
    text = "\n".join([*g.random.sample(starts, 2), *g.random.sample(waits, 2)])
    calls = Exchange(text, Buffer("send"), Buffer("recv"), [f"match(m{g.seed})"])
    return f"{produce(g, calls)}\n{g.pick(text, consume(g, calls))}\n{look}"


def pipeline(g: Program) -> str:
    """Each rank receives a message and sends it on, with a loop between, after or nowhere."""
    clause, (where, look) = f"match(m{g.seed})", status(g)
    up = "$rank > 0 ? $rank - 1 : MPI_PROC_NULL"
    down = "$rank + 1 < $ranks ? $rank + 1 : MPI_PROC_NULL"
    receive = f"{pragma(g, clause)}\nMPI_Recv($recv, {message(g)}, {up}, 4, $comm, {where});"
    send = f"MPI_Send($recv, {message(g)}, {down}, 4, $comm);"
    if g.chance(0.3):
        loops = marked(g, work(g, Buffer("recv"), [Buffer("recv")]), clause)
        return "\n".join([receive, loops, send, look])
    later = draining(g, Buffer("recv"))
    after = f"{later.before}\n{later.text}" if g.chance(0.6) else ""
    return "\n".join([receive, pragma(g, clause), send, after, look])


def timed_consumer(g: Program) -> str:
    calls = collectives(g)
    calls.text += "\nMPI_Barrier($comm);"
    return consume(g, calls)


def halo(g: Program) -> str:
    """Rows 0 and rows + 1 of the grid are ghosts."""
    up, down = neighbours(g)
    row, tags = f"$cols, {g.datatype}", g.pick((0, 0), (0, 1))
    moves = [("$grid + $rows * $cols", down, "$grid", up, tags[0]),
             ("$grid + $cols", up, "$grid + ($rows + 1) * $cols", down, tags[1])]
    clauses = []
    if g.chance(0.5):
        if g.chance(0.2):  # Forwards what has just arrived, as corners need.
            moves.append(("$grid", down, "$grid + ($rows + 1) * $cols", up, 2))
        text = "\n".join(f"MPI_Sendrecv({out}, {row}, {to}, {tag}, {into}, {row}, {source}, {tag}, "
                         "$comm, MPI_STATUS_IGNORE);" for out, to, into, source, tag in moves)
        clauses = [g.pick("", "", f"match(m{g.seed})")]
    else:
        pending = requests(g, 4)
        starts = [f"MPI_Irecv({into}, {row}, {source}, {tag}" for _, _, into, source, tag in moves]
        starts += [f"MPI_Isend({out}, {row}, {to}, {tag}" for out, to, _, _, tag in moves]
        text = "".join(f"{start}, $comm, &{pending}[{r}]);\n" for r, start in enumerate(starts))
        text += g.pick(
            f"MPI_Waitall(4, {pending}, MPI_STATUSES_IGNORE);",
            f"for (int r = 0; r < 4; r++)\n  MPI_Wait(&{pending}[r], MPI_STATUS_IGNORE);")
    if g.chance(0.3):
        text = g.function("ghosts", text)
    stencil = [Buffer("grid", start=start) for start in ("", "$cols", "2 * $cols")]
    sweep = work(g, Buffer(g.pick("spare", "spare", "spare", "grid"), start="$cols"), stencil)
    return "\n".join([pragma(g, *clauses, *sweep.clauses), text, between(g), sweep.before,
                      sweep.text])


def fusion(g: Program) -> str:
    """A small message in each iteration, on both sides."""
    length = g.pick("$cols", "$cols", "1", "i % 3")
    tag, (where, look) = g.pick("5", "5", "i"), status(g)
    out, into = g.pick("$send", "$send + i * $cols"), g.pick("$recv", "$recv + i * $cols")
    skip = "if (i % 3 == 1)\n  continue;" if g.wild() else ""
    opening = f"{pragma(g, f'match(m{g.seed})')}\nfor (int i = 0; i < $rows; i++) {{\n{skip}\n"
    sender = (f"{opening}for (int j = 0; j < $cols; j++)\n  ({out})[j] = mix(i, j + $rep);\n"
              f"MPI_Send({out}, {length}, {g.datatype}, $rank + 1, {tag}, $comm);\n"
              f"{statement(g) if g.chance(0.3) else ''}\n}}")
    receiver = (f"{opening}MPI_Recv({into}, {g.pick(length, '$cols + 2')}, {g.datatype}, "
                f"{g.pick('$rank - 1', 'MPI_ANY_SOURCE')}, {g.pick(tag, tag, 'MPI_ANY_TAG')}, "
                f"$comm, {where});\n{look}\n$total = mix($total, ({into})[0]);\n}}")
    return in_pairs(sender, receiver)


SHAPES: list[Callable[[Program], str]] = [
    *[producer] * 6, *[consumer] * 3, *[loop_call_loop, call_loop_call, halo] * 2,
    whole_collective, matched_branches, send_and_receive, ring, fusion,
    ring_of_requests, pipeline, timed_consumer,
]


def generate(seed: int) -> tuple[str, str]:
    """Returns the name of a seed's hazard, or else of its shape, and its program."""
    g = Program(seed)
    shape = g.pick(*SHAPES)
    hazards = [*HEADERS, *HEADERS, *STORES_IN_C, *(2 * STORES_IN_CXX if g.cxx else [])]
    if wraps(seed):
        g.hazard = signed_overflow.__name__
    elif g.chance(0.16):
        shape = g.pick(*TRAPS_IN_C, *ORDINARY_IN_C,
                       *(3 * [*TRAPS_IN_CXX, *ORDINARY_IN_CXX] if g.cxx else []))
    elif g.chance(0.45 if g.cxx else 0.2):
        g.hazard = g.pick(*(hazard.__name__ for hazard in hazards))
    # A hazard stands out best in a program that would otherwise overlap.
    if g.hazard:
        g.wildness = 0
    text = g.text(shape(g))
    kind = g.hazard if g.hazard_used else shape.__name__
    return kind, f"// seed {seed}: {kind}\n{text}"


def source(seeds: list[int],
           make: Callable[[int], tuple[str, str]]) -> tuple[str, list[int | None]]:
    """Returns a file of programs in one language, and the seed that each line belongs to."""
    assert len(set(map(is_cxx, seeds))) == 1
    text = '#include "harness.h"\n'
    owners: list[int | None] = [None, None]
    for seed in seeds:
        program = "\n" + make(seed)[1]
        text += program
        owners += [seed] * program.count("\n")
    entries = "".join(f"  {{{seed}, program{seed}}},\n" for seed in seeds)
    return f"{text}\nconst struct program programs[] = {{\n{entries}  {{0, NULL}}}};\n", owners
