"""Whole sites in everyday spellings: teams of threads, switches, formulas and algorithms.

As in traps.py, each function is one kind, with variants that can overlap and variants that must
not.
"""

from collections.abc import Callable

from program import Program
from traps import PRAGMA, ROWS, around, gather


def team_site(g: Program) -> str:
    """All threads reach the pragma, and one of them makes the call."""
    caller = f"#pragma omp {g.pick('master', 'single')}\n{gather(g)}\n#pragma omp barrier"
    schedule = g.pick("", "schedule(static)", "schedule(static, 3)", "schedule(dynamic)")
    # Only a static schedule lets the result depend on a thread's number.
    shift = g.pick("0", "0", "own") if "static" in schedule else "0"
    loop = f"#pragma omp for {schedule} {g.pick('', 'nowait')}\n{ROWS}\n"
    if g.chance(0.5):
        site = (f"{loop}  $send[i] = mix(i + {shift}, $rank + $rep);\n#pragma omp barrier\n"
                f"{caller}")
    else:
        site = f"{caller}\n{loop}  $grid[i] = mix($recv[i + {shift} * ($ranks - 1) * $n], i);"
    late = g.pick("", "if (own)\n  $spare[0] = mix($rep, 5);\n#pragma omp barrier")
    body = f"const int own = omp_get_thread_num() % 2;\n(void)own;\n{late}\n{PRAGMA}\n{site}"
    inside = g.function("member", body) if g.chance(0.5) else f"{{\n{body}\n}}"
    return f"#pragma omp parallel num_threads({g.pick(1, 2, 3)})\n{inside}"


def region_of_loops(g: Program) -> str:
    """The site is outside a parallel region that has several shared loops."""
    other = f"#pragma omp for {g.pick('', 'nowait')}\n{ROWS}\n  $spare[i] = mix(i, $rep);"
    return around(g, lambda store: "#pragma omp parallel num_threads(2)\n{\n" + "\n".join(
        g.random.sample([other, f"#pragma omp for\n{ROWS}\n  {store}"], 2)) + "\n}")


def switch_arms(g: Program) -> str:
    def arms(store: str) -> str:
        loops = [f"{ROWS}\n  {store}", f"for (int i = $n - 1; i >= 0; i -= 2)\n  {store}",
                 f"for (int i = 0; i < $n; i += 3 - $rep - $rank % 3 + 1)\n  {store}",
                 "$send[0] += 1;"]
        labels = g.random.sample(["case 0:", "case 1:", "case 2:\ncase 5:", "default:"], 3)
        ends = [g.pick("break;", "break;", "__attribute__((fallthrough));") for _ in range(2)]
        cases = [f"{label}\n{g.pick(*loops)}\n{end}"
                 for label, end in zip(labels, [*ends, "break;"])]
        return "switch (($rank + $rep) % 4) {\n" + "\n".join(cases) + "\n}"

    return around(g, arms)


def rounded_bound(g: Program) -> str:
    g.steps.append("double width = 0.25, span = ($n - 0.6) * width, *stretch = &span;\n"
                   "(void)stretch;")
    test = g.pick("i < (int)(span / width)", "i < (long)(span / width + 0.5)", "i < span / width",
                  "i <= span / width", "i < __builtin_ceil(span / width)")
    change = g.pick("", "", "if (i == 1)\n  *stretch -= 1;", "if (i == 2)\n  width *= 2;")
    return around(g, lambda store: f"for (int i = 0; {test}; i++) {{\n{store}\n{change}\n}}")


def logger(g: Program) -> str:
    log = g.define("log", "static char ~text[8];\nstatic int ~(const char *format, ...) {\n"
                          "__builtin_va_list rest;\n__builtin_va_start(rest, format);\n"
                          "__builtin_vsnprintf(~text, sizeof ~text, format, rest);\n"
                          "__builtin_va_end(rest);\nreturn ~text[0];\n}")
    shown = g.pick('"%d", i', '"%.1s", (const char *)($recv + $n * $ranks - 1)')
    return around(g, lambda store: f"{ROWS} {{\n{store}\n$spare[i] = {log}({shown});\n}}")


def algorithm(g: Program) -> str:
    cell, source = g.element, g.pick("$grid", "$grid", "$send", "$send + 1")
    if g.chance(0.4):
        return f"{PRAGMA}\n{gather(g)}\n" + g.pick(
            f"std::transform($recv, $recv + $n * $ranks, $grid, []({cell} x) {{ "
            "return mix(x, 1); });",
            f"$total = std::accumulate($recv, $recv + $n * $ranks, 1UL, [](unsigned long sum, "
            f"{cell} x) {{ return mix(sum, x); }});",
            f"std::copy($recv, $recv + $n * $ranks, {g.pick('$grid', '$recv + 1')});")
    backwards = f"std::reverse_iterator<{cell} *>"
    return f"{PRAGMA}\n" + g.pick(
        f"std::transform({source}, {source} + $n, $send, []({cell} x) {{ return mix(x, 2); }});",
        "std::generate_n($send, $n, [k = $rep]() mutable { return mix(k++, 3); });",
        f"std::for_each({backwards}($send + $n), {backwards}($send), []({cell} &x) {{ x += 1; }});",
        f"std::copy_n({source}, $n, $send + {g.pick(0, 2)});",
        "std::fill($send, $send + $n, $send[$n / 2] + 1);",
        "std::iota($send, $send + $n, $rank + $rep);") + f"\n{gather(g)}"


def copied_pointer(g: Program) -> str:
    """The pointer may change before the closure copies it, or after."""
    change = g.pick("aim = $spare;", "std::swap(aim, other);")
    before, after = g.pick((change, ""), ("", change), ("", ""))
    return (f"{g.element} *aim, *other = $spare;\naim = $send;\n(void)other;\n{before}\n"
            "auto put = [=](int i) { aim[i] = mix(i, 4); };\n"
            f"{after}\n{PRAGMA}\n{ROWS}\n  put(i);\n{gather(g)}\n{change}")


ORDINARY_IN_C: list[Callable[[Program], str]] = [
    team_site, team_site, region_of_loops, switch_arms, rounded_bound, logger,
]
ORDINARY_IN_CXX: list[Callable[[Program], str]] = [algorithm, algorithm, copied_pointer]
