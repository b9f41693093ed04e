# Shared by the scripts under hack/. Source it; do not run it.
set -euo pipefail

REPO=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CACHE=${STOKER_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/stoker}
KUBERNETES_VERSION=1.34.3
SPARK_VERSIONS=(3.5.5 4.1.2)
OLDEST_KUBERNETES_VERSION=1.30.3
OLD_SPARK_VERSIONS=(3.1.3 3.3.2)
FLINK_VERSIONS=(1.20.0 2.1.0)

# One set of flags for every build, so that all of them share Go's build cache.
export CGO_ENABLED=0
[[ ${GOFLAGS:-} == *-trimpath* ]] || export GOFLAGS="${GOFLAGS:+$GOFLAGS }-trimpath"
export STOKER_CACHE=$CACHE PATH=$CACHE/bin:$PATH:/usr/sbin:/sbin

say() { printf '==> %s\n' "$*" >&2; }
die() { printf 'error: %s\n' "$*" >&2; exit 1; }

# step TITLE COMMAND...: says what runs and how long it took, and shows its output only if it fails.
step() {
  local title=$1 log began=$SECONDS status
  shift
  say "$title"
  log=$(mktemp)
  # Not `if "$@"`: inside a condition bash ignores `set -e`, and a function would run on past its first error.
  set +e
  (set -e; "$@") >"$log" 2>&1
  status=$?
  set -e
  ((status == 0)) || { tail -n 40 "$log" >&2; rm -f "$log"; die "$title failed"; }
  rm -f "$log"
  ((SECONDS - began < 5)) || printf '    %d s\n' $((SECONDS - began)) >&2
}

# run_in_sandbox TAGS FLAG...: builds test/e2e with the tags, and runs it with the flags in a new sandbox.
run_in_sandbox() {
  # The sandbox has no route out, so everything is fetched and compiled before it starts.
  go run ./hack/image -arch "$(go env GOARCH)" -name sandbox.invalid/stoker -out "$CACHE/e2e"
  go build -o "$CACHE/e2e/stoker" ./cmd/stoker
  go test -c -tags "$1" -o "$CACHE/e2e/e2e.test" ./test/e2e
  hack/sandbox/sandbox run bash -ec '
    hack/sandbox/sandbox load "$STOKER_CACHE"/e2e/stoker-*.tar
    hack/sandbox/sandbox spark $1
    hack/sandbox/sandbox flink $2
    cd test/e2e
    "$STOKER_CACHE/e2e/e2e.test" "${@:3}"
  ' -- "${SPARK_VERSIONS[*]}" "${FLINK_VERSIONS[*]}" "${@:2}"
}
