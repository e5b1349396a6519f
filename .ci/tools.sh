# shellcheck shell=bash
# Sourced by each check: strict mode, and ways to install what it needs.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/cuesta
OLDEST_RUST=$(sed -n 's/^rust-version = "\(.*\)"/\1.0/p' Cargo.toml)
export CARGO_INCREMENTAL=0

# need_packages PACKAGE...: installs those of Debian's packages that are missing.
need_packages() {
  local missing=() package sudo=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# need_component NAME COMMAND: makes sure that `cargo COMMAND` works.
need_component() {
  cargo "$2" --version >/dev/null 2>&1 || rustup component add "$1"
}

# Puts the oldest supported Rust on the path, with the other targets' libraries. It comes from
# conda-forge where micromamba is installed, and from rustup elsewhere.
use_oldest_rust() {
  local targets=(aarch64-unknown-linux-gnu wasm32-unknown-unknown) prefix=$CACHE/rust-$OLDEST_RUST
  if command -v micromamba >/dev/null; then
    local packages=(rust rust-src "${targets[@]/#/rust-std-}")
    [ -d "$prefix/lib/rustlib/${targets[1]}" ] ||
      micromamba create -q -y -p "$prefix" -c conda-forge "${packages[@]/%/=$OLDEST_RUST}"
    export PATH=$prefix/bin:$PATH
  else
    rustup toolchain install "$OLDEST_RUST" --profile minimal -c clippy -c rust-src "${targets[@]/#/--target=}"
    export RUSTUP_TOOLCHAIN=$OLDEST_RUST
  fi
  rustc --version | grep -F "rustc $OLDEST_RUST"
}

# Installs the npm packages that bindings/web is built and checked with, unless they are there already.
need_web_packages() {
  command -v npm >/dev/null || need_packages nodejs npm
  local installed=bindings/web/node_modules/.installed-lock
  cmp -s bindings/web/package-lock.json "$installed" && return
  npm ci --silent --ignore-scripts --prefix bindings/web
  cp bindings/web/package-lock.json "$installed"
}
