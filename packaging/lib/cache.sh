# shellcheck shell=bash
# Where tools and builds are kept, and how clones share them.
# Everything in packaging/ must run on bash 3.2, which is what macOS has.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/sidekicks
target=${CARGO_TARGET_DIR:-$cache/target}
case $cache in /*) ;; *) cache=$PWD/$cache ;; esac
case $target in /*) ;; *) target=$PWD/$target ;; esac

say() {
  printf 'sidekicks: %s\n' "$*" >&2
}

fail() {
  say "$@"
  exit 1
}

has() {
  command -v "$1" >/dev/null 2>&1
}

on_mac() {
  [ "$(uname -s)" = Darwin ]
}

# The version in Cargo.toml, in digits and dots alone, which is all that a bundle's may hold.
crate_version() {
  sed -n 's/^version = "\([0-9.]*\).*/\1/p' "${root:?}/Cargo.toml" | head -n 1
}

# need_scratch FOLDER: sets `scratch` to a new folder in FOLDER, which goes when the shell exits.
# A product is made there and renamed into place, so that a failure leaves the previous one whole.
need_scratch() {
  mkdir -p "$1"
  scratch=$(mktemp -d "$(CDPATH='' cd -P "$1" && pwd)/.sidekicks.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
}

# claim_build PART OWNER [CARGO CLEAN OPTIONS]: makes a part of the build folder OWNER's until the shell exits.
#
# Clones share compiled dependencies. But cargo goes by modification times, so it would take another clone's
# newer build of this crate for an up-to-date one: that build is removed first.
claim_build() {
  local part=$target/$1 owner=$2
  shift 2
  export CARGO_TARGET_DIR=$target
  mkdir -p "$target"
  lock "$part.lock"
  if [ "$(cat "$part.owner" 2>/dev/null)" != "$owner" ]; then
    rm -f "$part.owner"
    cargo clean --quiet --locked --package sidekicks "$@"
    printf '%s\n' "$owner" >"$part.owner"
  fi
}

# lock PATH: waits for the lock and holds it until the shell exits. macOS has no flock command.
lock() {
  local holder told=
  until ln -s "$$" "$1" 2>/dev/null; do
    if ! holder=$(readlink "$1"); then
      if [ -e "$1" ] || [ ! -w "${1%/*}" ]; then fail "cannot create the lock $1"; fi
    elif [ "$holder" = $$ ] || ! kill -0 "$holder" 2>/dev/null; then
      rm -f "$1"
    else
      [ -n "$told" ] || say "waiting for process $holder, which holds $1"
      told=yes
      sleep 1
    fi
  done
  held_lock=$1
  trap 'rm -f "$held_lock"' EXIT
}
