#!/bin/bash
# A compiler wrapper defines a macro whose name starts with an underscore, and a site holds an #ifdef on it.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

printf '#!/bin/sh\nexec mpicc.mpich -D_OTHER "$@"\n' >sitecc; chmod +x sitecc
need ./sitecc app.c -o plain; want=$(timeout 120 mpiexec.mpich -n 2 ./plain)
need shingle-cc --no-strict ./sitecc app.c -o marked
got=$(SHINGLE_MODE=stream timeout 120 mpiexec.mpich -n 2 ./marked 2>&1)
[ "$got" = "$want" ] || wrong "the analysis took the other branch: the program prints $got for $want"
