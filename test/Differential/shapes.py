"""Random sites whose loops Shingle must reshape: by fusion, interchange, hoisting or passes.

Each shape has tame forms, which should overlap, and wild ones, in which a dependence forbids it.
Cells are updated as `x = 3 * x + v`, so any change in the order of operations shows.
"""

from collections.abc import Callable

from program import Program
from sites import in_pairs

PRAGMA = "#pragma shingle overlap"


def loop(index: str, bound: str, body: str) -> str:
    return f"for (int {index} = 0; {index} < {bound}; {index}++) {{\n{body}\n}}"


def nest(body: str, *levels: tuple[str, str]) -> str:
    for index, bound in reversed(levels):
        body = loop(index, bound, body)
    return body


def value(g: Program, index: str) -> str:
    return f"({g.element})(mix({index}, $rep + 2 * $rank) % 1000)"


def update(g: Program, cell: str, by: str) -> str:
    return f"{cell} = ({g.element})(((unsigned long){cell} * 3 + (unsigned long){by}) % 9973);"


def tame(g: Program, usual: str, *wild: str) -> str:
    """The usual form, or in a wild program perhaps another."""
    return g.pick(*wild) if g.wild() else usual


def perhaps_called(g: Program, stem: str, text: str, *indices: str) -> str:
    return g.function(stem, text, *indices) if g.chance(0.3) else text


def transform(g: Program, array: str) -> str:
    """Works on the rows of an array that is `ranks * cols` wide."""
    at = "r * $ranks * $cols + c"
    source = tame(g, f"${array}[{at}]", f"${array}[{at} + $ranks * $cols]", f"${array}[c]",
                  "$shift", "$recv[r]")
    body = update(g, f"${array}[{at}]", f"({source} + {value(g, at)})")
    return nest(f"{body}\n{tame(g, '', '$shift = r % 2;', '$total += r;', '$last = c;')}",
                ("r", tame(g, "$rows", "$limit")), ("c", "$ranks * $cols"))


def shuffle(g: Program, wide: str, blocks: str, packs: bool) -> str:
    """Copies between such rows and a block for each rank."""
    row = tame(g, "r", "($rows - 1 - r)", "(r + 1)", "(r + $shift)")
    levels = g.pick((("r", "$rows"), ("p", "$ranks")), (("p", "$ranks"), ("r", "$rows")))
    counts = levels[0][0] == "p" and g.chance(0.3)
    cells = [f"${blocks}[{'$k++' if counts else '(p * $rows + r) * $cols + c'}]",
             f"${wide}[({row} * $ranks + p) * $cols + c]"]
    text = nest(" = ".join(cells if packs else cells[::-1]) + ";", *levels, ("c", "$cols"))
    return "$k = 0;\n" * counts + text


def alltoall(g: Program, send: str, recv: str) -> str:
    return f"MPI_Alltoall(${send}, $n, {g.datatype}, ${recv}, $n, {g.datatype}, $comm);"


def beside(g: Program) -> str:
    """A statement that fused code would repeat, or that a wrapper must make only once."""
    return tame(g, "", "$total += 5;", "$shift = 1;", "$grid[1] = 7;", "$recv[0] += 1;",
                "$last = rand() % 9;", "if ($rows == 5)\n  $last = 3;")


def transform_then_pack(g: Program) -> str:
    first = perhaps_called(g, "transform", transform(g, "grid"))
    pack, call = shuffle(g, "grid", "send", True), alltoall(g, "send", g.pick("recv", "grid"))
    if g.chance(0.4):
        after = g.pick("", shuffle(g, "spare", "recv", False))
        rest = g.function("turn", "\n".join([beside(g), pack, beside(g), call, after, beside(g)]))
    else:
        rest = "\n".join([perhaps_called(g, "pack", pack), beside(g), call])
    return "\n".join([PRAGMA, first, beside(g), rest])


def uneven_pack(g: Program) -> str:
    """One running counter, and a width for each peer."""
    width = tame(g, g.pick("$order[p % $rows] % ($cols + 1)", "p % ($cols + 1)"),
                 "(p + r) % ($cols + 1)", "$shift % ($cols + 1)")
    row = tame(g, "r", "($rows - 1 - r)", "(r + 1)")
    copy = loop("c", f"({width})", f"$send[$k++] = $grid[({row} * $ranks + p) * $cols + c];")
    extra = tame(g, "", "if (r == 2 && $k > 0)\n  $k--;", "$last = (int)$k;", "$order[0] = r;")
    start = g.pick("", "", "$k = p * $n;")
    pack = loop("p", "$ranks", "\n".join([start, loop("r", "$rows", f"{copy}\n{extra}")]))
    return "\n".join([PRAGMA, transform(g, "grid"), "$k = 0;", pack, beside(g),
                      alltoall(g, "send", "recv")])


def unpack_then_transform(g: Program) -> str:
    target = g.pick("grid", "send", "spare")
    call, unpack = alltoall(g, "send", "recv"), shuffle(g, target, "recv", False)
    if g.chance(0.6):
        before = g.pick("", shuffle(g, g.pick("grid", "recv"), "send", True))
        call = perhaps_called(g, "swap", call)
        first = g.function("turn", "\n".join([beside(g), before, call, beside(g), unpack]))
    else:
        first = "\n".join([call, beside(g), perhaps_called(g, "unpack", unpack)])
    return "\n".join([PRAGMA, first, beside(g),
                      perhaps_called(g, "transform", transform(g, target))])


def diagnostic(g: Program) -> str:
    """A timer under a flag, which a wild program may switch on. Each call shows in the results."""
    timer = g.define("timer", "static void ~(int *calls) {\n*calls = (*calls * 3 + 1) % 9973;\n}")
    calls = g.variable("calls", "int *", "shuffled(1)")
    g.results.append(f"keep({calls}[0]);")
    return f"if ({tame(g, '$rep > 5', '$shift', '$rank == 1')})\n  {timer}({calls});"


def transforms_after_unpack(g: Program) -> str:
    """The transforms count other units than the unpack, and share a work array."""
    def through_spare(units: str, width: str) -> str:
        cell = f"$grid[u * {width} + c]"
        source = tame(g, cell, f"$grid[(u + 1) * {width} + c]", "$grid[c]", "$send[u]")
        mirrored = g.pick(f"{width} - 1 - c", f"c * c % ({width})")
        body = [loop("c", width, f"$spare[c] = {source};"), g.pick("", diagnostic(g)),
                loop("c", width, update(g, cell, f"$spare[{mirrored}]"))]
        return perhaps_called(g, "transform", loop("u", units, "\n".join(body)))

    sizes = [("$rows", "$ranks * $cols"), ("$rows * $ranks", "$cols"), ("$n", "$ranks"),
             (tame(g, "$rows", "$limit", "$rows + 2"), "$ranks * $cols")]
    unpack = "\n".join([alltoall(g, "send", "recv"), g.pick("", diagnostic(g)),
                        shuffle(g, "grid", "recv", False)])
    section = "$spare[0:$ranks * $cols]"
    # What a private array holds afterwards is open.
    g.results.append(loop("i", "$ranks * $cols", "$spare[i] = 0;"))
    return "\n".join([f"{PRAGMA} private({section}) bounds({section})", g.function("turn", unpack),
                      beside(g), *(through_spare(*g.pick(*sizes)) for _ in range(2))])


def inner_producer(g: Program) -> str:
    cell = tame(g, "$send[r * $cols + c]", "$send[r + c]", "$send[r]", "$send[r * 2 + c]")
    source = tame(g, value(g, "r + 7 * c"), "$send[r * $cols]", "$send[(r + 1) * $cols + c]",
                  "$grid[c]++", "$total++")
    loops = nest(update(g, cell, source), ("c", "$cols"), ("r", tame(g, "$rows", "$rows - c")))
    call = g.pick(f"MPI_Allgather($send, $n, {g.datatype}, $recv, $n, {g.datatype}, $comm);",
                  f"MPI_Bcast($send, $n, {g.datatype}, $root, $comm);")
    return "\n".join([PRAGMA, perhaps_called(g, "columns", loops), call])


def inner_consumer(g: Program) -> str:
    cell = tame(g, "$grid[r * $cols + c]", "$grid[r + c]", "$grid[r]", "$grid[c]", "$recv[c]",
                "$grid[r * $shift + c]")
    other = tame(g, "$spare[r * $rows + d]", "$grid[c * $cols + r]", "$grid[c]", "$grid[d]")
    levels = g.pick((("r", "3"), ("c", "$cols"), ("d", "$rows")),
                    (("r", "3"), ("d", "$rows"), ("c", "$cols")))
    loops = nest(update(g, cell, f"({other} + $recv[d * $cols + c])"), *levels)
    return "\n".join([PRAGMA, f"MPI_Bcast($recv, $n, {g.datatype}, $root, $comm);",
                      perhaps_called(g, "product", loops)])


def periodic(g: Program) -> str:
    at = g.pick("(i + 1) % $n", "(i + $n - 1) % $n", "(i + $cols) % $n", "(2 * i) % $n",
                "($n - i) % $n", "i % $cols", "i / 2", "i % $cols * $rows + i / $cols",
                "$n + (i - 3) % $n", "4 + (i - 7) / 2")
    target = tame(g, "$grid[i]", "$recv[i]", f"$grid[{at}]")
    return "\n".join([PRAGMA, f"MPI_Bcast($recv, $n, {g.datatype}, $root, $comm);",
                      loop("i", "$n", update(g, target, f"($recv[i] + $recv[{at}])"))])


def block_cyclic(g: Program) -> str:
    at = g.pick("i % $ranks * $n + i / $ranks", "($ranks - 1 - i % $ranks) * $n + i / $ranks",
                "(i + $n) % ($n * $ranks)", "i / $n * $n + ($n - 1 - i % $n)", "i / 2")
    index = g.pick("int", "int", "unsigned", "size_t")
    body = update(g, f"$send[{at}]", tame(g, value(g, "i"), "$send[i]", "$recv[i]"))
    return "\n".join([PRAGMA, f"for ({index} i = 0; i < ({index})($n * $ranks); i++) {{", body, "}",
                      alltoall(g, "send", "recv")])


def running_sum(g: Program) -> str:
    length = g.pick("$order[r] % ($cols + 1)", "r % ($cols + 1)", "$counts[r % $ranks] / $rows")
    inner = loop("c", "length", update(g, "$send[$previous]", value(g, "r + c")) + "\n$previous++;")
    extra = tame(g, "", "if (r % 3 == 1)\n  $previous++;", "$order[r + 1] = r;",
                 "if (r == 4)\n  break;", "$previous -= r % 2 * length;")
    call = f"MPI_Allgather($send, $n, {g.datatype}, $recv, $n, {g.datatype}, $comm);"
    rows = loop("r", "$rows", f"int length = {length};\n{inner}\n{extra}")
    return "\n".join([PRAGMA, rows, call])


def filling(g: Program, count: str = "$n") -> str:
    extra = tame(g, g.pick("", "$total += i;"), "$shift = i % 2;", "$order[0] = i % 2;",
                 "*$counter = $n - 1;", "$last = i;")
    return loop("i", count, f"{update(g, '$send[i]', value(g, 'i + $shift'))}\n{extra}")


def late_arguments(g: Program) -> str:
    """The counts, the datatype or the receive buffer are made after the loop."""
    size = tame(g, "$n", "$n - $shift % 2 * 0", "$count", "$n - $order[0] * 0")
    stray = tame(g, "", "$shift = 2;", "$send[0] = 1;", "$last = 2;", "MPI_Barrier($comm);")
    counts = loop("p", "$ranks", f"sizes[p] = {size};\nplaces[p] = p * $n;")
    if g.seed % 3 == 0:
        counts = (f"int own = {size};\nMPI_Allgather(&own, 1, MPI_INT, sizes, 1, MPI_INT, $comm);\n"
                  + loop("p", "$ranks", "places[p] = p * $n;"))
    late = g.pick(
        f"int sizes[8], places[8];\n{counts}\n{stray}\n"
        f"MPI_Allgatherv($send, sizes[$rank], {g.datatype}, $recv, sizes, places, "
        f"{g.datatype}, $comm);",
        f"MPI_Datatype whole;\nMPI_Type_contiguous({size}, {g.datatype}, &whole);\n{stray}\n"
        "MPI_Type_commit(&whole);\nMPI_Allgather($send, 1, whole, $recv, 1, whole, $comm);\n"
        "MPI_Type_free(&whole);")
    return "\n".join([PRAGMA, filling(g), late])


def small_calls(g: Program) -> str:
    small = ["MPI_Barrier($comm);",
             "MPI_Allreduce(MPI_IN_PLACE, &$total, 1, MPI_UNSIGNED_LONG, MPI_SUM, $comm);",
             "MPI_Bcast(&$last, 1, MPI_INT, $root, $comm);",
             "MPI_Allreduce(MPI_IN_PLACE, &$count, 1, MPI_INT, MPI_MIN, $comm);"]
    count = g.pick("$n", "$n", "$count")
    return "\n".join([PRAGMA, filling(g), *g.random.sample(small, g.pick(1, 2)),
                      f"MPI_Allgather($send, {count}, {g.datatype}, $recv, {count}, {g.datatype}, "
                      "$comm);"])


def panel_work(g: Program, panel: str) -> str:
    cell = tame(g, "$grid[r * $cols + c]", f"{panel}[r * $cols + c]", "$send[r * $cols + c]",
                "$spare[(t + 1) * $cols + c]", "$order[0]")
    extra = tame(g, "", "$shift = t % 2;", "$total = mix($total, t);", "$last = rand() % 9;")
    text = nest(update(g, cell, f"({panel}[r * $cols + c] + $shift)"), ("r", "$rows"),
                ("c", "$cols"))
    return f"{perhaps_called(g, 'multiply', text, 't')}\n{extra}"


def head(g: Program, buffer: str) -> str:
    source = tame(g, f"($spare[t * $cols + i] + {value(g, 't + i')})", f"{buffer}[i]", "$grid[i]",
                  "$recv[i]", "$shift")
    extra = tame(g, "", "$last = t;", "$shift = t % 3;", "$next = rand() % 9;", "$total += t;")
    part = g.pick("$n", "$n", "$n / 2")
    return loop("i", part, f"{buffer}[i] = ({g.element})({source});") + "\n" + extra


def rounds_of_panels(g: Program) -> str:
    """As in SUMMA. Each rank in turn broadcasts a panel, or all reduce or gather one."""
    type = g.datatype
    owner = "int owner = (t + $root) % $ranks;"
    fill = f"if (owner == $rank) {{\n{head(g, '$recv')}\n}}"
    bcast = f"MPI_Bcast($recv, $n, {type}, owner, $comm);"
    body = g.pick(
        [owner, fill, bcast, panel_work(g, "$recv")],
        [owner, fill, bcast, head(g, "$send"), f"MPI_Bcast($send, $n, {type}, 0, $comm);",
         panel_work(g, "$recv"), panel_work(g, "$send")],
        [owner, f"{g.element} *panel = owner == $rank ? $spare + t * $cols : $recv;",
         f"MPI_Bcast(panel, $n, {type}, owner, $comm);",
         nest(update(g, "$grid[r * $cols + c]", "panel[r * $cols + c]"), ("r", "$rows"),
              ("c", "$cols"))],
        [head(g, "$send"), f"MPI_Allgather($send, $n, {type}, $recv, $n, {type}, $comm);",
         panel_work(g, "$recv")],
        [head(g, "$recv"), f"MPI_Allreduce(MPI_IN_PLACE, $recv, $n, {type}, MPI_MAX, $comm);",
         panel_work(g, "$recv")])
    skip = tame(g, "", "if (t == 2)\n  continue;")
    rounds = g.pick("1", "2", "4", "5")
    if g.seed % 3:
        return "\n".join([PRAGMA, loop("t", rounds, "\n".join([skip, *body]))])
    # One counter serves the head and the tail, and the code after them may read it.
    count = "for (tally = {}, each = 0; each < {}; each++)\n  tally += each;".format
    body = [skip, "for (each = 0; each < 2; each++)\n  $order[$rows] += 0;", *body, count(0, 3)]
    return "\n".join(["{", "int each = 0, tally = 0;", PRAGMA, loop("t", rounds, "\n".join(body)),
                      count(tame(g, "0", "each"), 2), "$total += tally;", "}"])


def rounds_of_peers(g: Program) -> str:
    """A transpose, peer by peer. A message may be shorter than its buffer."""
    peers = "int to = ($rank + t) % $ranks, from = ($rank + $ranks * 5 - t) % $ranks;"
    out = f"$send, {g.pick('$n', '$n', '$n - t % 2')}, {g.datatype}, to, 4"
    into = f"$recv, $n, {g.datatype}, from, 4"
    status = g.pick("MPI_STATUS_IGNORE", "&status")
    start, receive = (f"MPI_Isend({out}, $comm, &requests[1]);",
                      f"MPI_Irecv({into}, $comm, &requests[0]);")
    waitall = "MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);"
    pack = head(g, "$send")
    # No valid program reads a buffer that it has posted a receive for.
    posted = [pack, receive] if "$recv" in pack else [receive, pack]
    calls, rest = g.pick(
        ([pack, f"MPI_Sendrecv({out}, {into}, $comm, {status});"], ""),
        ([pack, receive, start, waitall], ""),
        ([*posted, f"MPI_Send({out}, $comm);", f"MPI_Wait(&requests[0], {status});"], ""),
        ([pack, start, f"MPI_Recv({into}, $comm, {status});",
          "MPI_Wait(&requests[1], MPI_STATUS_IGNORE);"], ""),
        # The send is waited for in the next round.
        (["MPI_Wait(&requests[1], MPI_STATUS_IGNORE);", pack, start,
          f"MPI_Recv({into}, $comm, {status});", "$total += $recv[0];"], waitall))
    unpack = panel_work(g, "$recv") if not rest else ""
    look = "$total += status.MPI_SOURCE;" if "&status" in "".join(calls) and g.wild() else ""
    body = "\n".join([peers, *calls, unpack, look])
    if rest:
        body += "\n" + loop("i", "$n", update(g, "$grid[i]", "$recv[i]"))
    declared = [text for name, text in (
        ("status", "MPI_Status status;"),
        ("requests", "MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};"))
        if name in body]
    return "\n".join(["{", *declared, PRAGMA, loop("t", g.pick("$ranks", "4"), body), rest, "}"])


def rounds_in_arms(g: Program) -> str:
    """The owner is a running counter, and the calls and the work stand in the arms of an `if`."""
    def arm(buffer: str) -> str:
        call = f"MPI_Bcast({buffer}, $n, {g.datatype}, $previous % $ranks, $comm);"
        return "\n".join([g.pick("", head(g, buffer)), call, panel_work(g, buffer)])

    step = g.pick("$previous++;", "if (t % 2 == 0)\n  $previous += t;",
                  loop("axis", "3", "$previous = ($previous * 2 + axis) % 7;"))
    test = g.pick("t % 2", "$rep", "$previous % 3 != 1")
    otherwise = g.pick(arm("$send"), panel_work(g, "$recv"), "")
    body = [g.pick("", diagnostic(g)), step,
            f"if ({test}) {{\n{arm('$recv')}\n}} else {{\n{otherwise}\n}}",
            tame(g, "", "$previous++;", "$total += $previous;"), g.pick("", diagnostic(g))]
    return "\n".join([PRAGMA, loop("t", g.pick("2", "5"), "\n".join(body))])


def headers(g: Program) -> str:
    """The length goes ahead of the payload. What the loop changes cannot go ahead of the loop."""
    match = f"{PRAGMA} match(m{g.seed})"
    fill = loop("i", "amount", update(g, "$send[i]", value(g, "i")))
    sender = "\n".join(["int amount = $n - $rank % 3 % $n;", match, fill,
                        "MPI_Send(&amount, 1, MPI_INT, $rank + 1, 7, $comm);",
                        f"MPI_Send($send, amount, {g.datatype}, $rank + 1, 7, $comm);"])
    receiver = "\n".join([
        "int amount;", "MPI_Recv(&amount, 1, MPI_INT, $rank - 1, 7, $comm, MPI_STATUS_IGNORE);",
        match, f"MPI_Recv($recv, amount, {g.datatype}, $rank - 1, 7, $comm, MPI_STATUS_IGNORE);"])
    return in_pairs(sender, receiver)


SHAPES: list[Callable[[Program], str]] = [
    *[transform_then_pack, unpack_then_transform, rounds_of_panels, rounds_of_peers] * 2,
    inner_producer, inner_consumer, periodic, block_cyclic, running_sum, late_arguments,
    small_calls, headers, transforms_after_unpack, rounds_in_arms, uneven_pack,
]


def generate(seed: int) -> tuple[str, str]:
    """Returns the name of a seed's shape, and its program."""
    g = Program(seed)
    shape = g.pick(*SHAPES)
    g.steps.append("srand(1);")
    # A refused match is an error, and a header moves only where variables are plainly apart.
    if shape is headers:
        g.storage, g.lambdas = "local", False
    return shape.__name__, f"// seed {seed}: {shape.__name__}\n{g.text(shape(g))}"
