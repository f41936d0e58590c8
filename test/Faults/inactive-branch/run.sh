#!/bin/bash
# A marked loop holds an #ifdef. The source is rewritten once, kept, and later built with the other branch.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

for file in body call index; do
  timeout 120 shingle-rewrite $file.c -o kept.c -- mpicc.mpich 2>said; echo "$file.c: $(grep -E 'remark|warning|error' said)"
  need mpicc.mpich -DOTHER $file.c -o plain
  want=$(timeout 120 mpiexec.mpich -n 2 ./plain)
  timeout 120 shingle-cc mpicc.mpich -DOTHER kept.c -o kept || wrong "$file.c: no build"
  got=$(SHINGLE_MODE=stream timeout 120 mpiexec.mpich -n 2 ./kept 2>&1); rc=$?
  [ "$got" = "$want" ] || wrong "$file.c, rewritten with no warning and built with -DOTHER, gives '$(echo "$got" | head -2)' (status $rc); the original gives '$want'"
done
