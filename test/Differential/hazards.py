"""Ways to write one store or one loop header that have fooled the analysis, or are meant to.

A program has at most one hazard, so a fault names its kind. Each function here is one kind, with
variants that are harmless and variants that are not. traps.py has those that take a whole site.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from program import Program


@dataclass
class Store:
    """`array[index] = value`. A hazard may put it elsewhere below CELLS."""

    array: str
    index: str
    value: str
    # A name that is free in the enclosing block, as are those that begin with it.
    t: str

    def at(self, index: str) -> str:
        return f"{self.array}[{index}] = {self.value};"

    @property
    def mirrored(self) -> str:
        return f"(int)(800 - ({self.index}))"


# Identity: two spellings of one object.

def field_as_array(g: Program, s: Store) -> str:
    quad = g.define("quad", f"struct ~ {{ {g.element} x, y, z, w; }};")
    cells = f"((struct {quad} *)({s.array}))"
    return g.pick(f"(&{cells}->x)[$order[i] * $cols] = {s.value};",
                  f"(&{cells}[i / 8].y)[{s.index}] = {s.value};",
                  f"(&{cells}[i].x)[i % 4] = {s.value};")


def pointer_macro(g: Program, s: Store) -> str:
    table = g.define("table", f"static {g.element} *~;")
    macro = g.define("TABLE", f"#define ~ ({table})")
    g.steps.append(f"{table} = {s.array};")
    return f"{macro}[{g.pick(s.index, '$order[i]')}] = {s.value};"


def wide_access(g: Program, s: Store) -> str:
    cell = g.define("item", f"struct ~ {{ {g.element} v; }};\ntypedef struct __attribute__(("
                            f"may_alias)) {{ {g.element} a[3]; }} ~wide;")
    return f"(({cell}wide *)&((struct {cell} *)({s.array}))[{s.index}].v)[0].a[2] = {s.value};"


def bit_field(g: Program, s: Store) -> str:
    ring = g.define("ring", f"struct ~ {{ unsigned at : {g.pick(3, 12)}; }};")
    return f"struct {ring} {s.t};\n{s.at(f'{s.t}.at = {s.index}')}\n(void){s.t};"


def set_before_break(g: Program, s: Store) -> str:
    return (f"{g.element} *{s.t} = $spare;\nfor (int {s.t}k = 0; {s.t}k < 3; {s.t}k++)\n"
            f"if ({s.t}k == {g.pick('i % 4', '$rep')}) {{\n{s.t} = {s.array};\nbreak;\n}}\n"
            f"{s.t}[{s.index}] = {s.value};")


def literal_truth(g: Program, s: Store) -> str:
    return f"const int {s.t} = {g.pick(1, 5)};\n{s.at(f'($n > 0 && {s.t}) * 100 + {s.index}')}"


def moved_cursor(g: Program, s: Store) -> str:
    """Two loads of one cell, with a store between them."""
    return (f"const int {s.t} = *$counter;\n{g.pick('*$counter', '$count')} += 100;\n"
            f"{s.at(f'*$counter - {s.t} + {s.index}')}\n*$counter = {s.t};")


def reference_cast(g: Program, s: Store) -> str:
    return (f"reinterpret_cast<{g.element} &>(((unsigned char *)({s.array}))"
            f"[({s.index}) * sizeof({g.element})]) = {s.value};")


def derived_classes(g: Program, s: Store) -> str:
    view = g.define("view", f"struct ~b {{ {g.element} *to; }};\nstruct ~ : "
                            f"{g.pick('public', 'private')} ~b {{ int by; "
                            f"void aim({g.element} *p) {{ ~b::operator=({{p}}); }} "
                            f"void set(int at, {g.element} v) {{ to[at + by] = v; }} }};")
    return f"{view} {s.t};\n{s.t}.by = 1;\n{s.t}.aim({s.array});\n{s.t}.set({s.index}, {s.value});"


def nested_vectors(g: Program, s: Store) -> str:
    type = f"std::vector<{g.element} *>"
    rows = g.variable("views", type, f"{type}(2)")
    g.steps.append(f"{rows}[0] = $spare;\n{rows}[1] = {s.array};")
    return f"{rows}[{g.pick('1', 'i % 2', '$order[i] % 2')}][{s.index}] = {s.value};"


def map_of_pointers(g: Program, s: Store) -> str:
    type = f"std::map<int, {g.element} *>"
    found = g.variable("found", type, f"{type}()")
    g.steps.append(f"{found}[1] = {s.array};")
    return g.pick(f"{found}[1][{s.index}] = {s.value};",
                  f"std::map<int, long> {s.t};\n{s.t}[i] += 1;\n{s.at(s.index)}")


def closures(g: Program, s: Store) -> str:
    make = g.define("shifted", "static auto ~(int by) {\n"
                               "return [by](int at) { return at + by; };\n}")
    t = s.t
    return g.pick(
        f"auto {t}a = {make}(0), {t}b = {make}($n);\n{s.at(f'{t}a({s.index})')}\n"
        f"$total += {t}b(0);",
        f"int {t} = {s.index};\nauto {t}f = [{t}] {{ return {t}; }};\n{t} += 9;\n{s.at(f'{t}f()')}",
        f"int {t} = 0;\nauto {t}f = [&] {{ {t} = {s.index}; }};\n{t}f();\n{s.at(t)}",
        f"auto {t}f = [{t} = 0]() mutable {{ return {t}++; }};\nauto {t}g = {t}f;\n{t}f();\n"
        + s.at(f"{s.index} + {t}g()"))


def repeated_base(g: Program, s: Store) -> str:
    cell = g.define("both", "struct ~i { int v; };\nstruct ~r : ~i {};\nstruct ~c : ~i {};\n"
                            "struct ~ : ~r, ~c {};")
    return (f"{cell} {s.t};\n{s.t}.{cell}r::v = {s.index};\n{s.t}.{cell}c::v = {s.mirrored};\n"
            + s.at(f"{s.t}.{cell}{g.pick('r', 'c')}::v"))


def self_pointer(g: Program, s: Store) -> str:
    cursor = g.define("cursor", g.pick("struct ~ { int k, *p; ~(int at) : k(at), p(&k) {} };",
                                       "struct ~ { int k, *p = &k; };"))
    return f"{cursor} {s.t}{{{s.mirrored}}};\n*{s.t}.p = {s.index};\n{s.at(f'{s.t}.k')}"


def smart_pointers(g: Program, s: Store) -> str:
    type = f"std::shared_ptr<{g.element}[]>"
    owner = g.variable("owner", type, f"{type}(new {g.element}[CELLS])").replace("$", "@")
    return f"{type} {s.t}({owner}, {s.array});\n{s.t}[{s.index}] = {s.value};"


def views(g: Program, s: Store) -> str:
    return (f"std::string {s.t}(std::string_view((const char *)($recv + {s.index}), 2));\n"
            f"{s.array}[{s.index}] = mix({s.value}, {s.t}[1]);")


# Code that runs unseen.

def destructors(g: Program, s: Store) -> str:
    put = g.define("put", f"struct ~ {{ {g.element} *to, v; int used; "
                          "@~() { for (int q = 0; q < used; q++) to[q] = v; } };")
    made, t = f"{{&{s.array}[{s.index}], ({g.element})({s.value}), ", s.t
    return g.pick(f"{put} {t}{made}0}};\n{t}.used++;", f"{put}{made}1}};",
                  f"std::unique_ptr<{put}> {t}(new {put}{made}1}});",
                  f"{put} {t}[1] = {{{made}1}}}};",
                  f"{put} {t}{made}1}};\n{t}.to += 7;")


def virtual_destructor(g: Program, s: Store) -> str:
    job = g.define("job", f"struct ~b {{ {g.element} *to; virtual @~b() {{}} }};\n"
                          "struct ~ : ~b { @~() override { *to += 3; } };")
    return f"{job}b *{s.t} = new {job};\n{s.t}->to = &{s.array}[{s.index}];\ndelete {s.t};"


def comparator(g: Program, s: Store) -> str:
    key = g.define("key", f"static {g.element} *~s;\nstruct ~ {{ int at; bool operator<("
                          "const ~ &o) const { return ~s[at] < ~s[o.at]; } };")
    g.steps.append(f"{key}s = $recv;")
    return (f"{key} {s.t}[2] = {{{{(int)i}}, {{$n - 1}}}};\nstd::sort({s.t}, {s.t} + 2);\n"
            f"{s.array}[{s.index}] = {s.t}[0].at;")


def conversion(g: Program, s: Store) -> str:
    lazy = g.define("lazy", f"struct ~ {{ const {g.element} *from; "
                            f"operator {g.element}() const {{ return *from; }} }};")
    return f"std::fill_n({s.array} + ({s.index}), 1, {lazy}{{$recv + $n - 1}});"


def static_initialiser(g: Program, s: Store) -> str:
    late = g.define("late", f"static void ~({g.element} *a) {{\n"
                            "static int once = (a[0] += 5, 1);\n(void)once;\n}")
    return f"{s.at(s.index)}\nif ((int)i == $rows - 1)\n  {late}({s.array});"


def emplaced(g: Program, s: Store) -> str:
    put = g.define("put", f"struct ~ {{ ~({g.element} *to, {g.element} v) {{ *to = v; }} }};")
    return (f"std::vector<{put}> {s.t};\n{g.element} *{s.t}p = &{s.array}[{s.index}];\n"
            f"{s.t}.emplace_back({s.t}p, {s.value});")


def macro_with_effect(g: Program, s: Store) -> str:
    serial = g.define("SERIAL", f"static int ~n;\n#define ~ ({g.pick('~n++', '++~n', '~n += 2')})")
    return f"{s.array}[{s.index}] = mix({s.value}, {serial});"


def stored_count(g: Program, s: Store) -> str:
    if g.element == "double":
        # One byte would make a fraction, and MPI's sums of fractions may round either way.
        return s.at(s.index)
    return (f"char {s.t}[32];\nsnprintf({s.t}, sizeof {s.t}, \"%d%hhn\", (int)i * 99, "
            f"(signed char *)&{s.array}[{s.index}]);")


def namesake(g: Program, s: Store) -> str:
    """A function of the program's own that is called like one of the library's."""
    space = g.define("own", f"namespace ~ {{\nstatic void fill({g.element} *a, {g.element} *b, "
                            f"{g.element} v) {{ *a = *b = v; }}\n}}")
    return f"{space}::fill({s.array} + ({s.index}), {s.array} + i, {s.value});"


# Generated text.

def shadowed_name(g: Program, s: Store) -> str:
    pad = g.define("pad", f"static int ~ = 0;\nstatic void ~put({g.element} *a, long at, "
                          f"{g.element} v) {{\na[~ + at] = v;\n}}")
    hider = g.pick("macro", "type", "variable")
    if hider == "macro":
        g.define("", f"#define {pad} 500")
    else:
        g.steps.append(f"typedef int {pad};\n(void)sizeof({pad});" if hider == "type" else
                       f"int {pad} = 500;\n(void){pad};")
    return f"{pad}put({s.array}, {s.index}, {s.value});"


def overloads(g: Program, s: Store) -> str:
    type = g.element
    pair = g.define("pair", f"class ~ {{ {type} *front, *back; public: "
                            f"void set({type} *f, {type} *b) {{ front = f, back = b; }} "
                            f"{type} &operator()(int at) {{ return back[at]; }} "
                            f"const {type} &operator()(int at) const {{ return front[at]; }} }};\n"
                            f"static {type} ~peek(const ~ &p, int at) {{ return p(at); }}")
    both = g.variable("both", pair, f"{pair}()")
    g.steps.append(f"{both}.set($recv, {s.array});")
    return f"{both}({s.index}) = mix({pair}peek({both}, {s.index}), {s.value});"


def place_dependent_macro(g: Program, s: Store) -> str:
    return s.at(f"{s.index} + {g.pick('__COUNTER__', '__LINE__')} * 0")


# Reordering.

def conditional_variable(g: Program, s: Store) -> str:
    return s.at(s.index) + "\nif (i < 5)\nfor ($previous = 0; $previous < (int)i; $previous++) {}"


def signed_zero(g: Program, s: Store) -> str:
    top = g.variable("top", "double", "-1", True)
    g.results.append(f"keep(1 / {top} < 0);")
    by_peer = re.search(r"\bp\b", s.index)
    candidate = g.pick("i > 1 ? 0.0 : -0.0", "p ? 0.0 : -0.0" if by_peer else "-0.0")
    return f"{s.at(s.index)}\ndouble {s.t} = {candidate};\nif ({s.t} > {top})\n  {top} = {s.t};"


def maximum_of_call(g: Program, s: Store) -> str:
    bump = g.define("bump", f"static int ~({g.element} *cell, int v) {{ return ++*cell, v; }}")
    candidate = f"{bump}(&{s.array}[{s.index}], (int)i)"
    return f"$last = {candidate} > $last ? {candidate} : $last;"


def sum_through_pointer(g: Program, s: Store) -> str:
    running = g.variable("running", "int *", "&$previous")
    return f"$previous += i;\n{s.array}[{s.index}] = mix({s.value}, *{running});"


def atomics(g: Program, s: Store) -> str:
    order = g.pick("__ATOMIC_RELAXED", "__ATOMIC_SEQ_CST")
    return f"{s.array}[{s.index}] = mix({s.value}, __atomic_fetch_add(&$previous, 1, {order}));"


STORES_IN_C: list[Callable[[Program, Store], str]] = [
    set_before_break, literal_truth, moved_cursor,
    field_as_array, pointer_macro, stored_count, shadowed_name, place_dependent_macro,
    conditional_variable, signed_zero, sum_through_pointer, atomics, wide_access, bit_field,
    macro_with_effect, maximum_of_call,
]
STORES_IN_CXX: list[Callable[[Program, Store], str]] = [
    reference_cast,
    nested_vectors, map_of_pointers, closures, repeated_base, self_pointer, smart_pointers, views,
    destructors, virtual_destructor, comparator, conversion, static_initialiser, namesake,
    overloads, derived_classes, emplaced,
]


# Integers. Each header leaves `i` within [0, rows].

def narrow_counter(g: Program) -> str:
    return g.pick(
        "for (unsigned char q = 250; q != (unsigned char)(250 + $rows); q++) {\n"
        "const int i = (unsigned char)(q - 250);",
        "for (short i = 65536 * ($rep + 1) + 1; i < $rows; i++) {",
        "for (signed char i = 0; i < $rows; i++) {",
        "for (unsigned char i = 256 + $rep; i <= $rows; i++) {")


def unsigned_counter(g: Program) -> str:
    minus = g.variable("minus", g.pick("unsigned", "size_t"), "-1")
    return g.pick("for (unsigned i = $rows - 1; i != (unsigned)-1; --i) {",
                  "for (size_t i = $rows - 1; i != (size_t)-1; --i) {",
                  "for (int q = -1; q < $rows - 1; q++) {\n"
                  "const int i = (unsigned)q < 99u ? q : q + $rows;",
                  f"for (unsigned i = {minus} + 1; i < (unsigned)$rows; i++) {{",
                  f"for (size_t i = {minus}; i < (size_t)$rows; i++) {{",
                  f"for (size_t i = 0; i < {minus}; i++) {{\nif (i == (size_t)$rows)\n  break;")


def first_and_last(g: Program) -> str:
    return g.pick("for (long i = sizeof i / 8; i < $rows; i += sizeof i / 8) {",
                  "for (int i = 0; $total += (unsigned)$recv[i * $cols], i < $rows - 1; i++) {",
                  "for (int i = 0; advance(&$previous), i < $rows; i++) {",
                  "for (int i = advance(&$previous); i < $rows; i++) {")


def changing_step(g: Program) -> str:
    step = g.variable("step", "int", "3", True)
    return g.pick(f"for (int i = 0; i < $rows; i += {step}) {{\n{step} = 1;",
                  "for (int i = 0; i < $rows; i += 1 + 0 * advance(&$previous)) {")


def signed_overflow(g: Program) -> str:
    """Only under -fwrapv."""
    big = g.variable("big", "int", "1 << 30")
    return g.pick(f"for (int q = 0; q < $rows; q++) {{\nconst int i = {big} * 4 + q;",
                  f"for (int i = {big} * 4; i < $rows; i++) {{",
                  f"for (int i = 0; i < $rows + {big} + {big} + {big} + {big}; i++) {{")


HEADERS: list[Callable[[Program], str]] = [
    narrow_counter, unsigned_counter, first_and_last, changing_step,
]
