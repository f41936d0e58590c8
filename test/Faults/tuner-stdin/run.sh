#!/bin/bash
# The program reads its input deck from standard input, and has defaults. The user tunes it the way they run it.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

need shingle-cc mpicc.mpich app.c -o app
echo 131072 >deck
timeout 120 mpiexec.mpich -n 2 ./app <deck
rm -f sizes
timeout 120 shingle-tune --dry-run -- mpiexec.mpich -n 2 ./app <deck >out 2>&1; rc=$?
cat out
# Giving every trial the deck is right, and so is saying that it will not be given.
[ "$(sort -u sizes)" = 131072 ] || grep -qiE 'standard input|stdin' out ||
  wrong "the deck asks for 131072 cells; the trials ran with $(sort -u sizes | xargs), status $rc, and nothing was said"
