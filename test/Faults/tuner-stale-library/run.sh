#!/bin/bash
# The marked code lives in a shared library, which is rebuilt between two sweeps. The old trials must not be passed off as new.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

echo 'int inner(int, char **); int main(int c, char **v) { return inner(c, v); }' >main.c
lib() { need shingle-cc mpicc.mpich -shared -fPIC -Dmain=inner site.c -o libsite.so; }
tune() { timeout 120 shingle-tune --figure last --tile 16K --depth 4 --runs 3 -- mpiexec.mpich -n 2 ./app >out 2>&1; }
lib; need mpicc.mpich main.c -L. -lsite -Wl,-rpath,"$PWD" -o app
tune || { cat out; echo "WRONG: the first sweep failed"; exit 2; }
sed -i 's/name(total)/name(renamed)/; s/n = 50000/n = 400000/' site.c; lib
tune; rc=$?; cat out
[ $rc != 0 ] || grep -q renamed shingle-tuning/tuning.json ||
  wrong "after the rebuild the sweep exits 0 and writes $(tr -d ' \n' <shingle-tuning/tuning.json); that site no longer exists"
