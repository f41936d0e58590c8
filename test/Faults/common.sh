# shellcheck shell=bash
# Starts a reproducer in an empty folder that holds a copy of its inputs.
set -u
work=${1:?the folder to work in}
export plugin=${2:?the Clang plugin}
inputs=$(dirname "$0")/Inputs
rm -rf "$work"
mkdir -p "$work"
[[ ! -d $inputs ]] || cp -r "$inputs/." "$work"
cd "$work" || exit

wrong() {
  echo "WRONG: $*"
  exit 1
}

# Runs a step that is not under test.
need() {
  timeout 120 "$@" || wrong "could not run: $*"
}
