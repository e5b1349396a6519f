#!/usr/bin/env bash
# Prints the header. After a change to src/api, run: bindings/c/header.sh >bindings/c/include/cuesta.h
source "$(dirname "$0")/../../.ci/tools.sh"

VERSION=0.29.2
tool=$CACHE/cbindgen-$VERSION
[ -x "$tool/bin/cbindgen" ] ||
  cargo install --quiet --locked --debug --config profile.dev.debug=false --root "$tool" "cbindgen@$VERSION"

cd bindings/c
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# cbindgen reads the modules as one file, in which our checked pointers are spelt as the raw ones that they wrap, and each
# module's first line is a heading over its first function.
sed -n 's/^pub(crate) mod \(.*\);/\1/p' src/api/mod.rs | while read -r module; do
  awk 'NR == 1 { heading = substr($0, 5, length($0) - 5) }
    /^\/\/!/ { next }
    /^\/\/\// { comment = comment $0 "\n"; next }
    /no_mangle/ && heading { print "/// ==== " heading " ===="; heading = "" }
    { print comment $0; comment = "" }' "src/api/$module.rs"
done | sed -E ':again; s/\b(Out|Handle)<([^<>]*)>/*mut \2/; s/\bIn<([^<>]*)>/*const \1/; t again' >"$scratch/api.rs"

"$tool/bin/cbindgen" --quiet --config cbindgen.toml --style type "$scratch/api.rs" | sed '/^\/\/ ====/G'
