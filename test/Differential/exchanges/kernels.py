"""The kernel: a domain's nests, with OpenMP, callees, and scalars that outlive an iteration."""

from dataclasses import dataclass

from exchanges.domain import Domain, Nest
from exchanges.project import Project

WHOLE = "(unsigned long)value"


@dataclass
class Kernel:
    text: str
    # Whether order(any) is true of it without changing a bit.
    any_order: bool


def reduction(g: Project, nest: Nest) -> tuple[str, str]:
    """Adds one to the body. Returns its OpenMP clause, and a statement for after the nest."""
    kind = g.note(g.pick("integer-sum", "maximum", *["float-sum"] * (g.threads == "serial")))
    type = {"integer-sum": "unsigned long", "maximum": g.element, "float-sum": "double"}[kind]
    result = g.scalar("total", type)
    total, closing = result, ""
    if g.threads != "serial" or g.chance(0.5):
        total = g.local("partial", f"{type} ~ = 0;")
        closing, nest.indices = f"{result} = {total};", []
        # Every rank must come to the collective.
        if type == "double" and g.seed % 2 and not g.wildness and not g.kernel_first:
            closing = (f"MPI_Allreduce(MPI_IN_PLACE, &{total}, 1, MPI_DOUBLE, MPI_MAX, "
                       f"MPI_COMM_WORLD);\n{closing}")
            g.note("reduced-in-place")
    nest.body.append({"integer-sum": f"{total} += {WHOLE};",
                      "maximum": g.pick(f"{total} = value > {total} ? value : {total};",
                                        f"if (value > {total}) {{\n{total} = value;\n}}"),
                      "float-sum": f"{total} += {WHOLE} % 1000 / 7.0;"}[kind])
    return f" reduction({'max' if kind == 'maximum' else '+'} : {total})", closing


def hazard(g: Project, domain: Domain, nest: Nest) -> None:
    """Adds to the body something that ties its iterations to their order, or to the exchange."""
    boxes = {stem: stem in g.variables for stem in ("outbox", "inbox")}
    kinds = ["live-after", "last-match", "carried", "cursor", "early-exit", "skips", "far-read",
             "lookup"]
    kinds += ["writes-outbox"] * 2 * boxes["outbox"]
    kinds += ["reads-inbox"] * 2 * (boxes["inbox"] and not g.posts)
    kind, stored = g.note(g.pick(*kinds)), f"{domain.target}[here]"
    if kind == "live-after":
        text = f"{g.scalar('last', g.element)} = value;"
    elif kind == "last-match":
        text = f"if ({WHOLE} % 5 == 0) {{\n{g.scalar('found', 'int')} = here;\n}}"
    elif kind == "carried":
        previous = g.scalar("previous", g.element)
        text = f"{stored} = {g.blend('value', previous)};\n{previous} = value;"
    elif kind == "cursor":
        log, cursor = g.table("journal", g.element, "$cells"), g.scalar("cursor", "int")
        text = f"{log}[{cursor}++ % $cells] = value;"
    elif kind == "early-exit":
        condition = g.pick(f"{WHOLE} % 37 == 0", "here > $cells / 2 + $step")
        text, nest.indices = f"if ({condition}) {{\nbreak;\n}}", []
    elif kind == "skips":
        text, nest.indices = f"if ({WHOLE} % 3 == 0) {{\ncontinue;\n}}\n{stored} = 1;", []
    elif kind == "far-read":
        where = g.pick(domain.ghost(), f"{WHOLE} % $cells", "$cells - 1 - here")
        text = f"if (here % 7 == 0) {{\n{stored} = {domain.u}[{where}];\n}}"
    elif kind == "lookup":
        # The table is the middle of the field, and a negative scale leads to its first ghosts.
        scale = g.pick("0.01", "-0.5")
        text = "\n".join(["double apart = here;", "if (apart < 1) {\napart = 1;\n}",
                          f"apart = (apart - 1) * {scale};", "int bucket = (int)apart;",
                          "if (bucket > 2) {\nbucket = 2;\n}",
                          f"{stored} = (&{domain.u}[$cells / 2])[bucket];"])
    elif kind == "writes-outbox":
        text = "$outbox[here % 2] = value;"
    else:
        text = f"{stored} += $inbox[1];"
    nest.body.append(text)


def nest_text(g: Project, domain: Domain, nest: Nest, gain: str) -> str:
    plain, clause, closing = len(nest.body), "", ""
    if gain:
        nest.body.append(f"{domain.field('scaled')}[here] = {g.blend('value', gain)};")
    if g.threads != "team" and g.chance(0.25):
        clause, closing = reduction(g, nest)
    if g.threads == "serial" and (g.wild() or g.wild()):
        hazard(g, domain, nest)
    nest.commutes &= len(nest.body) == plain

    loops, body = nest.loops, "\n".join(nest.body)
    if nest.indices and g.chance(0.25):
        g.note("body-in-callee")
        # Loops move too only if they declare their own variables.
        kept = g.random.randint(1, len(loops)) if "(int " in loops[-1] else len(loops)
        loops, inner, outer = loops[:kept], loops[kept:], nest.indices[:kept]
        body = "\n".join([*inner, body, *"}" * len(inner)])
        body = g.function("cell", body, [f"int {name}" for name in outer])(*outer)
    directive = ""
    if g.threads != "serial":
        assert nest.independent
        levels = g.random.randint(1, len(loops))
        directive = (f"#pragma omp {'parallel ' * (g.threads == 'parallel')}for{clause}"
                     + g.pick("", "", " schedule(static)", " schedule(dynamic, 3)")
                     + (f" {g.note('collapse')}({levels})" if levels > 1 else ""))
    return "\n".join(filter(None, [directive, *loops, body, *"}" * len(loops), closing]))


def kernel(g: Project, domain: Domain, gain: str) -> Kernel:
    """Leaves its declarations in `g.locals`. It reads the scalar `gain`, if there is one."""
    nests = domain.nests()
    text = "\n".join(nest_text(g, domain, nest, gain) for nest in nests)
    exact = g.element != "double" and not {"alias", "live-indices"} & set(g.traits)
    return Kernel(text, exact and all(nest.commutes for nest in nests))
