#!/bin/bash
# Dependency files that are asked for in less usual ways must name the real source.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

cc() { rm -f ./*.d; timeout 120 shingle-cc mpicc.mpich -c site.c "$@"; }
{ judge() { grep -qE '(^| )site\.c' "$2" && ! grep -q '/0/site.c' "$2"; } ||
  wrong "$1: $(tr -d '\\\n' <"$2" | cut -c1-70)"; }
cc -MMD -MP -MT out.o -MF x.d; judge "-MMD -MF" x.d
DEPENDENCIES_OUTPUT=x.d cc; judge DEPENDENCIES_OUTPUT x.d
cc -MMD -MF - >out; judge "-MF -" out
cc -Wp,-MMD,x.d,-MP; judge "-Wp,-MMD,x.d,-MP" x.d
cc --write-user-dependencies; judge --write-user-dependencies site.d
cc -MMD --output=other.o; judge "-MMD --output=other.o" other.d
