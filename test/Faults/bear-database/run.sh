#!/bin/bash
# bear records a Make build that uses shingle-cc. Tools that read the database, Shingle too, must find the marked file.
# REQUIRES: bear
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

printf 'all: site.o other.o\n' >Makefile; echo 'int other;' >other.c
need bear -- make -s CC="shingle-cc mpicc.mpich" CFLAGS=-DWIDTH=4
files=$(python3 -c 'import json; print(*[e["file"] for e in json.load(open("compile_commands.json"))])' | sed "s|$work/||g")
echo "entries: $files"
[[ " $files " = *" site.c "* ]] || wrong "compile_commands.json lists '$files', and not the marked site.c"
timeout 120 shingle-rewrite -p . --diff >patch.txt 2>said; rc=$?
grep -q shingle_allreduce patch.txt || wrong "shingle-rewrite -p . --diff finds no site (status $rc): $(head -1 said)"
