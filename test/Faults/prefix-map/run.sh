#!/bin/bash
# Distribution builds map the build folder away, so that an object is the same wherever and whenever it was built.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

build() { # NAME COMPILER COMMAND...
  name=$1 compiler=$2; shift 2
  for tree in one two; do
    mkdir -p $tree; cp site.c $tree
    (cd $tree || exit; rm -f site.o; MPICH_CC=$compiler timeout 120 "$@" -g -O1 -ffile-prefix-map="$PWD"=/src -c "${source:-$PWD/site.c}" -o site.o)
  done
  cmp -s one/site.o two/site.o || wrong "$name: the objects differ; paths left in one: $(strings -a one/site.o | grep -F "$work" | sed "s|$work|WORK|" | xargs)"
}
source=
build "GCC alone" gcc mpicc.mpich
build "shingle-cc, GCC" gcc shingle-cc mpicc.mpich
build "shingle-cc, Clang" clang-19 shingle-cc mpicc.mpich
build plugin clang-19 mpicc.mpich -fplugin="$plugin"
mkdir -p same; cd same || exit; cp ../site.c .
for tool in "" shingle-cc; do
  for o in a b; do need $tool mpicc.mpich -g -flto -frandom-seed=1 -c site.c; mv site.o $o.o; done
  cmp -s a.o b.o || wrong "${tool##*/} -flto -frandom-seed=1: the same command gives another object each time"
done
