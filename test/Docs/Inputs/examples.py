"""Usage: examples.py PAGE...

Prints each Fortran example of the pages that calls MPI, as a subroutine.
"""

import re
import sys
from pathlib import Path

FRAME = """subroutine example{number}(a, b, c, u, v, send, recv, grid, blocks, n, rows, share, &
                    rank, ranks, up, down, comm, steps)
use mpi
implicit none
integer :: n, rows, share, rank, ranks, up, down, comm, ierror, i, j, p, step, steps
real(8) :: a(*), b(*), c(*), u(n, 0:rows + 1), v(n, rows), send(n, ranks), recv(*)
real(8) :: grid(ranks * share, rows), blocks(share, rows, ranks)
{code}contains
real(8) function f(i, p)
integer, intent(in) :: i, p
f = i + 0.5d0 * p
end function
end
"""

text = "".join(Path(page).read_text() for page in sys.argv[1:])
for number, code in enumerate(re.findall(r"^```fortran\n(.*?)^```", text, re.M | re.S)):
    if "call MPI_" in code:
        print(FRAME.format(number=number, code=code))
