#!/bin/bash
# Another launcher stands between shingle-cc and a compiler wrapper that adds a folder and a macro of its own.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

export CCACHE_DIR=$work/cache
printf '#!/bin/sh\nexec "$@"\n' >wrap
mkdir vendor; echo '#define VENDOR 1' >vendor/vendor.h; sed '1i #include <vendor.h>' app.c >own.c
printf '#!/bin/sh\nexec mpicc.mpich -DOTHER -I%s/vendor "$@"\n' "$work" >sitecc; chmod +x wrap sitecc
need ./sitecc app.c -o plain; want=$(timeout 120 mpiexec.mpich -n 2 ./plain)
for launcher in ccache "env CCACHE_SLOPPINESS=time_macros ccache" ./wrap; do
  read -ra words <<<"$launcher"
  timeout 120 shingle-cc "${words[@]}" ./sitecc -c own.c 2>err || wrong "shingle-cc $launcher ./sitecc: $(grep -m1 error err | cut -c1-120)"
  timeout 120 shingle-cc --strict "${words[@]}" ./sitecc app.c -o marked || wrong "$launcher: no build"
  got=$(SHINGLE_MODE=stream timeout 120 mpiexec.mpich -n 2 ./marked 2>&1)
  [ "$got" = "$want" ] || wrong "shingle-cc --strict $launcher ./sitecc builds in silence, and the program prints $got for $want"
done
