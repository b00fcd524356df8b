# shellcheck shell=bash
# Installs what is missing, and says so. Sourced after cache.sh.
# Each need_* function is silent when there is nothing to do, and may extend PATH.

tools=${cache:?}/tools
node_major=22

# What every build takes: Rust, a linker, the system's web view, and Node for the page.
need_build_tools() {
  need_rust
  if on_mac; then
    need_apple_tools
  elif ! has cc || ! pkg-config --exists webkit2gtk-4.1 2>/dev/null; then
    need_debian build-essential pkg-config libwebkit2gtk-4.1-dev
  fi
  need_node 20
}

need_rust() {
  has cargo || PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
  has cargo || fail "Rust is missing. Install it with rustup, then run this again."
}

# has_rust_target TRIPLE
has_rust_target() {
  [ -d "$(rustc --print target-libdir --target "$1")" ]
}

# need_rust_component clippy|rustfmt
need_rust_component() {
  cargo "${1#rust}" --version >/dev/null 2>&1 && return
  has rustup || fail "$1 is missing. Install it the way that Rust was installed, then run this again."
  say "installing with rustup: $1"
  rustup component add "$1" </dev/null >&2
}

need_apple_tools() {
  xcode-select --print-path >/dev/null 2>&1 && return
  say "installing Apple's command line tools"
  xcode-select --install >&2 || true
  fail "Finish the installation in the window that opened, then run this again."
}

# need_debian PACKAGE...
need_debian() {
  local package missing=()
  has apt-get || fail "This is not Debian. Install what your system has for these packages: $*"
  for package in "$@"; do
    case $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) in
      installed*) ;;
      *) missing+=("$package") ;;
    esac
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ "$(id -u)" != 0 ] && ! has sudo; then
    fail "There is no sudo here. As root, run: apt-get install ${missing[*]}"
  fi
  say "installing with apt-get: ${missing[*]}"
  # One unreachable source fails the update, yet the packages may well come from another.
  apt_get update || say "the package lists could not all be updated"
  apt_get install --yes --no-install-recommends "${missing[@]}" ||
    fail "apt-get could not install: ${missing[*]}"
}

apt_get() {
  set -- env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
  [ "$(id -u)" = 0 ] || set -- sudo "$@"
  "$@" </dev/null >&2
}

# Finds Homebrew even in a shell that was never told about it.
has_brew() {
  on_mac || return 1
  has brew || PATH=$PATH:/opt/homebrew/bin:/usr/local/bin
  has brew
}

brew_install() {
  say "installing with Homebrew: $*"
  brew install "$@" </dev/null >&2 || fail "Homebrew could not install: $*"
}

conda_client() {
  command -v micromamba || command -v mamba || command -v conda
}

has_conda() {
  conda_client >/dev/null
}

# has_tool NAME: whether its installation in the cache ran to the end.
has_tool() {
  [ -f "$tools/$1/.complete" ]
}

# install_tool NAME COMMAND...: runs COMMAND with the tool's folder as its first argument, unless that is done.
install_tool() {
  local name=$1 installer=$2
  shift 2
  has_tool "$name" && return
  mkdir -p "$tools"
  (
    lock "$tools/$name.lock"
    has_tool "$name" && exit
    rm -rf "${tools:?}/$name"
    "$installer" "$tools/$name" "$@" </dev/null >&2 && touch "$tools/$name/.complete"
  ) || fail "$name could not be installed."
}

from_conda() {
  local folder=$1
  shift
  say "installing from conda-forge into $folder: $*"
  "$(conda_client)" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@"
}

from_npm() {
  local folder=$1
  shift
  say "installing from npm into $folder: $*"
  mkdir -p "$folder" && ln -s node_modules/.bin "$folder/bin" &&
    npm install --prefix "$folder" --no-audit --no-fund --loglevel error "$@"
}

# The page's build tools run on Node 20.19, 22.13, 24 and later.
has_node() {
  has node && has npm && node -e '
    const [major, minor] = process.versions.node.split(".").map(Number);
    process.exit(major >= 24 || minor >= { 20: 19, 22: 13 }[major] ? 0 : 1);
  ' </dev/null 2>/dev/null
}

# has_node_from MAJOR
has_node_from() {
  has_node && node -e 'process.exit(parseInt(process.versions.node) >= process.argv[1] ? 0 : 1)' "$1" </dev/null
}

# need_node LOWEST: a Node of that major version or later.
# One that is too old is left as it is: ours goes into the cache, and in front of it for our builds alone.
need_node() {
  has_node_from "$1" && return
  if has_tool node; then
    :
  elif has_conda; then
    install_tool node from_conda "nodejs=$node_major"
  elif on_mac; then
    install_tool node from_node_project
  else
    has npm || need_debian nodejs npm
    has_node_from "$1" && return
    # Debian 12's Node is too old to build the page, but its npm can fetch a newer one.
    install_tool node from_npm "node@$node_major" npm@10
  fi
  PATH=$tools/node/bin:$PATH
  has_node_from "$1" || fail "Node is missing or too old. Install Node $node_major with npm, then run this again."
}

# The Node project's own build for this Mac, which takes neither Homebrew nor a password.
from_node_project() {
  local folder=$1 site=https://nodejs.org/dist/latest-v$node_major.x processor=x64 sum
  [ "$(uname -m)" != arm64 ] || processor=arm64
  say "installing Node $node_major from nodejs.org into $folder"
  mkdir -p "$folder" && cd "$folder" &&
    sum=$(curl -fsSL "$site/SHASUMS256.txt" | grep -e "-darwin-$processor\.tar\.gz\$") &&
    curl -fsSL -O "$site/${sum##* }" &&
    printf '%s\n' "$sum" | shasum -a 256 -c - &&
    tar -xzf "${sum##* }" --strip-components 1 &&
    rm "${sum##* }"
}
