#!/bin/bash
# Intel's compilers take -xHost as a processor, not a language. The wrapper here is a mock of mpiicx.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

cat > a.c <<'END'
#include <mpi.h>
long mine[4096], all[4 * 4096];
void exchange(void) {
#pragma shingle overlap
  for (int i = 0; i < 4096; i++)
    mine[i] = i;
  MPI_Allgather(mine, 4096, MPI_LONG, all, 4096, MPI_LONG, MPI_COMM_WORLD);
}
END
cat > mpiicx <<'END'
#!/bin/bash
kept=()
for word; do [[ $word == -xHost ]] || kept+=("$word"); done
exec mpicc.mpich "${kept[@]}"
END
chmod +x mpiicx
{ timeout 120 shingle-cc ./mpiicx -O2 -c a.c && nm a.o | grep -q shingle_allgather; } ||
  wrong "the control failed"
timeout 120 shingle-cc ./mpiicx -O2 -xHost -c a.c || wrong "the compile failed"
nm a.o | grep -q shingle_allgather || wrong "the pragma was dropped without a verdict"
