"""Puts an exchange and a kernel together as a site in a time loop, and programs into files."""

from dataclasses import dataclass
from functools import cache

from exchanges.back_edges import over_back_edge
from exchanges.changes import changes
from exchanges.domain import Domain
from exchanges.grids import Grid
from exchanges.kernels import kernel
from exchanges.meshes import Mesh
from exchanges.project import FILES, HEADER, LISTED, MAIN, Project
from exchanges.transfers import by_master, exchange


@dataclass
class Generated:
    traits: list[str]
    # The program's part of each file that it has a part in.
    texts: dict[str, str]


def timer(g: Project) -> str:
    """A call of a function with state that is private to its file."""
    name, laps = g.name("lap"), g.name("laps")
    g.define(name, f"int {name}(void)", f"{laps}.seconds += MPI_Wtime();\nreturn ++{laps}.count;",
             g.place() or MAIN, f"static struct {{\ndouble seconds;\nint count;\n}} {laps};")
    g.after.append(f"keep({name}());")
    return f"{name}();"


def interlude(g: Project, domain: Domain) -> tuple[str, str]:
    """A statement for between exchange and kernel, and any scalar that it gives the kernel."""
    if g.threads == "team" or g.chance(0.6):
        return "", ""
    kinds = ["clock", "timer", "counter"]
    if g.wildness and not g.kernel_first:
        kinds += ["gain-from-ghost", "gain-counted", "collective", "skipped-kernel"]
    kind, ghost = g.note(g.pick(*kinds)), f"{domain.u}[{domain.ghost()}]"
    if kind == "clock":
        return f"{g.variable('seconds', 'double', '0', assigned=True)} += MPI_Wtime();", ""
    if kind == "timer":
        return timer(g), ""
    if kind == "skipped-kernel":
        return f"if ((unsigned long){ghost} % 3 == 0) {{\nbreak;\n}}", ""
    gain = g.scalar("gain", g.element)
    text = {"gain-from-ghost": f"{gain} = {ghost};",
            "collective": f"MPI_Allreduce(&{ghost}, &{gain}, 1, {g.datatype}, MPI_MAX, "
                          "MPI_COMM_WORLD);"}.get(kind, f"{gain} += 1;")
    return text, "" if kind == "counter" else gain


def site(g: Project, domain: Domain) -> str:
    def with_locals(text: str) -> str:
        return "\n".join([*g.take_locals(), text])

    talk = exchange(g, domain)
    if g.chance(0.65):
        talk = g.callee("exchange", with_locals(talk))()
    else:
        g.note("exchange-in-line")
    declarations = g.take_locals()
    between, gain = interlude(g, domain)

    work = kernel(g, domain, gain)
    if g.chance(0.1):
        bodies = [with_locals(work.text), with_locals(kernel(g, domain, gain).text)]
        work.text, work.any_order = g.indirect("kernel", bodies)(), False
    elif g.chance(0.3) and not domain.vectors and "alias" not in g.traits and g.threads != "team":
        work.text = g.function("kernel", with_locals(work.text), restricted=["$u", "$v"])()
    elif g.chance(0.45):
        work.text = g.callee("kernel", with_locals(work.text))()
    else:
        g.note("kernel-in-line")

    pragma = f"#pragma shingle overlap name(seed{g.seed})"
    if work.any_order and not between and g.chance(0.6):
        pragma += " order(any)"
        g.note("any-order")
    pair = [work.text, between, talk] if g.kernel_first else [talk, between, work.text]
    unfit = g.posts or {"team", "kernel-first", "skipped-kernel"} & set(g.traits)
    if g.seed % 7 == 6 and not unfit:
        text = over_back_edge(g, domain, "\n".join([*g.take_locals(), work.text]),
                              "\n".join([*declarations, pragma, talk, between]))
    else:
        text = "\n".join([*declarations, *g.take_locals(), pragma, *pair])
    if "skipped-kernel" in g.traits:
        text = f"do {{\n{text}\n}} while (0);"
    if g.chance(0.4):
        # A static function might be copied to a file that Shingle does not compile.
        return g.function("advance", text, file=g.pick(*LISTED) if g.files else MAIN)()
    return text


def time_loop(g: Project, domain: Domain) -> str:
    marked = site(g, domain)
    before = "\n".join(["$step = now;", *changes(g, domain), *g.before, *g.posts])
    after, directive = "\n".join(g.after), ""
    if g.threads == "team":
        before, after, directive = by_master(before), by_master(after), "#pragma omp parallel"
    return "\n".join([*g.setup, *g.make, directive,
                      f"for (int now = 0; now < {g.pick(4, 5, 6)}; now++) {{", before, marked,
                      after, "}", *g.unmake, *g.teardown])


@cache
def generate(seed: int) -> Generated:
    g = Project(seed)
    domain = Grid(g) if g.chance(0.6) else Mesh(g)
    texts = g.texts(time_loop(g, domain))
    return Generated(g.traits, texts)


def sources(seeds: list[int]) -> dict[str, tuple[str, list[int | None]]]:
    """The header and the files of programs in one language, each with the seed of every line."""
    files: dict[str, tuple[str, list[int | None]]] = {}
    for file in (HEADER, *FILES):
        parts = {seed: generate(seed).texts[file] for seed in seeds if file in generate(seed).texts}
        if not parts and file != HEADER:
            continue
        text = f'#include "{"harness" if file == HEADER else HEADER}.h"\n'
        owners: list[int | None] = [None, None]
        for seed, part in parts.items():
            part = f"\n// seed {seed}: {' '.join(generate(seed).traits)}\n{part}"
            text += part
            owners += [seed] * part.count("\n")
        if file == MAIN:
            entries = "".join(f"  {{{seed}, program{seed}}},\n" for seed in seeds)
            text += f"\nconst struct program programs[] = {{\n{entries}  {{0, NULL}}}};\n"
        files[file] = text, owners
    return files
