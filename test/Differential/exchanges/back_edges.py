"""Time loops that end in the exchange and begin with the kernel, and the ways to leave them."""

from exchanges.domain import Domain
from exchanges.project import Project


def tail(g: Project, domain: Domain, trace: str) -> str:
    """A statement after the exchange. All ranks leave the loop together, by `turn` or `agreed`."""
    kinds = ["nothing", "exit", "agreed-exit", "nested-exit", "detour", "clock", "scratch"]
    if g.wildness:
        kinds += ["continue", "reads-result", "writes-source", "exit-by-memory"]
    kind, ghost = g.pick(*kinds), domain.ghost()
    if kind == "nothing":
        return ""
    g.note(f"tail-{kind}")
    if kind == "clock":
        return f"{g.variable('seconds', 'double', '0', assigned=True)} += MPI_Wtime();"
    if kind == "exit-by-memory":
        flags = g.table("flags", "int", "1")
        return f"{flags}[0] = turn + $step;\nif ({flags}[0] == 3) {{\nbreak;\n}}"
    if kind == "scratch":
        mark = g.name("mark")
        return f"int {mark} = turn;\n{trace} += {mark};"
    look = f"keep_bytes({domain.target}, $cells * sizeof({g.element}));"
    return {
        "exit": f"if (turn == $step) {{\n{look}\nbreak;\n}}",
        "agreed-exit": "if (turn > 0 && agreed % 3 == 0)\nbreak;",
        "nested-exit": f"if (turn % 2) {{\n{trace} += turn;\nif (agreed % 2)\nbreak;\n}}",
        "detour": f"if (turn == 1) {{\nMPI_Barrier(MPI_COMM_WORLD);\n{look}\n}}",
        "continue": "if (agreed % 2)\ncontinue;",
        "reads-result": f"{trace} += (long)({domain.target}[$cells / 2] * 64) % 1000;",
        "writes-source": f"{domain.u}[({ghost} + turn * 7) % $cells] = 1;",
    }[kind]


def over_back_edge(g: Project, domain: Domain, work: str, marked: str) -> str:
    """Runs `work` and then the `marked` exchange a few times over."""
    g.note("back-edge")
    trace = f"{g.table('trace', 'long', '1')}[0]"
    head = g.pick("", "", "if (turn == 3)\nbreak;", f"if (turn == 2)\n{trace} += turn;")
    middle = [f"long mine = (long)({domain.target}[$cells / 2] * 64) % 1000 + turn;",
              "MPI_Allreduce(&mine, &agreed, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);",
              f"{domain.u}[$cells / 3] = turn;"]
    if g.wild():
        middle.append("if (agreed % 4 == 0)\ncontinue;")
    body = "\n".join([head, work, *middle, marked, *(tail(g, domain, trace) for _ in range(2))])
    loop = g.pick(f"for (turn = 0; turn < 4; turn++) {{\n{body}\n}}",
                  f"for (turn = 0; turn < 5 && agreed % 5 != 1; turn += 1) {{\n{body}\n}}",
                  f"while (turn < 4) {{\nturn++;\n{body}\n}}",
                  f"do {{\n++turn;\n{body}\n}} while (turn < 4 && agreed % 7 != 1);",
                  f"for (;;) {{\nif (turn > 3)\nbreak;\nturn++;\n{body}\n}}")
    return f"int turn = 0;\nlong agreed = 0;\n{loop}\nkeep(turn);"
