"""Lays statements out in free or fixed form, with lines that break at random places."""

import random
import re

OPENS = re.compile(r"(\w+: )?(do\b(?! \d)|if .*then$|else|block$|associate|select|case|contains"
                   r"|where \(.*\)$|(\w+ )*subroutine|module|type(, \S+)? ::)")
CLOSES = re.compile(r"end|else|case|contains")


def fixed(statement: str, chooser: random.Random) -> list[str]:
    if statement.startswith("!$"):
        sentinel, _, words = statement.partition(" ")
        first, *rest = re.findall(r".{1,50}(?: |$)", words)
        sentinel = chooser.choice("!c*") + sentinel[1:]
        return [f"{sentinel} {first}", *(f"{sentinel}& {more}" for more in rest)]
    label, code = re.findall(r"^(\d*) ?(.*)", statement)[0]
    # A line may break within a name, if it is full.
    pieces = re.findall(chooser.choice([r".{1,66}", r".{1,65}(?:[ ,(]|$)"]), code)
    mark = chooser.choice("&+1$")
    return [f"{label:>5} {pieces[0]}", *(f"     {mark}{more}" for more in pieces[1:])]


def free(statement: str, depth: int, chooser: random.Random) -> list[str]:
    first, *rest = re.findall(f".{{1,{chooser.choice([60, 100, 100])}}}(?: |$)", statement)
    lead = statement.split()[0] + "& " if statement.startswith("!$") else chooser.choice(["", "&"])
    lines = [first, *(f"  {lead}{more}" for more in rest)]
    return ["  " * depth + line + "&" * (at < len(rest)) for at, line in enumerate(lines)]


def laid_out(text: str, is_fixed: bool, chooser: random.Random) -> str:
    lines, depth = [], 0
    for statement in filter(None, text.splitlines()):
        depth -= bool(CLOSES.match(statement))
        lines += fixed(statement, chooser) if is_fixed else free(statement, depth, chooser)
        depth += bool(OPENS.match(statement))
    result = "\n".join(lines) + "\n"
    return result.upper().replace("MPIF.H", "mpif.h") if chooser.random() < 0.2 else result
