"""Usage: reasons.py PAGE LIB

Compares the reasons and choices in the tables of PAGE with the string literals below LIB.

Any literal of three words or more in LIB/Runtime counts as a reason, unless it belongs to an error
message or an assertion. So a new reason is noticed wherever it stands and however it is passed on.
"""

import re
import sys
from pathlib import Path

# Calls whose arguments are not for the report, and files that hold nothing for it.
OTHER_CALLS = re.compile(r"fatal|fail|assert|unreachable|error|printf|^read", re.I)
OTHER_FILES = re.compile(r"Audit|Check")
OTHER_PHRASES = {"s in all", "the baked-in file", "rank 0's file", "the time loop ends",
                 " has no inspector: compile its file, too, with --project",
                 " leads cannot be told in advance", " may write any memory",
                 " cannot be inspected", " may move an array that the site uses",
                 " leads back into the site's own file"}

STRING = r'"(?:[^"\\\n]|\\.)*"'
TOKEN = re.compile(
    rf"""//[^\n]* | /\*.*?\*/ | \b\d[\w']* | '(?:[^'\\]|\\.)+'
       | (?P<strings>(?:{STRING}\s*)+) | (?P<open>\w*(?:<\w+>)?\() | (?P<close>\))""",
    re.S | re.X)


def literals(folder):
    """Yields each file, literal and the calls around it. Adjacent literals are joined."""
    for path in sorted([*folder.rglob("*.cpp"), *folder.rglob("*.h"), *folder.rglob("*.def")]):
        calls = []
        for token in TOKEN.finditer(path.read_text()):
            if token["open"]:
                calls.append(token["open"])
            elif token["close"]:
                del calls[-1:]
            elif token["strings"]:
                text = "".join(part[1:-1] for part in re.findall(STRING, token["strings"]))
                yield path, text.replace('\\"', '"').removeprefix(": "), tuple(calls)


def is_reason(path, text, calls):
    return (len(re.findall(r"\S*[A-Za-z]\S*", text)) >= 3 and text not in OTHER_PHRASES
            and not OTHER_FILES.search(path.name) and not any(map(OTHER_CALLS.search, calls)))


page, lib = map(Path, sys.argv[1:])
tables = page.read_text().partition("\n## Reasons\n")[2]
# A row with an ellipsis stands for a text that is put together at run time.
listed = set(re.findall(r"^\| `([^`…]+)` \|", tables, re.M))
reasons = {text: path for path, text, calls in literals(lib / "Runtime")
           if is_reason(path, text, calls)}
# The learner words some, and the rewriter puts one into the code that it generates.
anywhere = "\n".join(text for _, text, _ in literals(lib))

faults = [f'not in the page: "{text}", from {path}; if no report can hold it, tell {__file__}'
          for text, path in reasons.items() if text not in listed]
faults += [f'not in the sources: "{text}"' for text in sorted(listed) if text not in anywhere]
sys.exit("\n".join(faults) or None)
