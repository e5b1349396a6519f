#!/usr/bin/env bash
# Lays out the C library in a folder that can be moved: package.sh FOLDER [BUILT]
# It makes a release build, unless BUILT names a folder where cargo has already put the libraries.
set -euo pipefail

[ $# = 1 ] || [ $# = 2 ] || {
  echo "usage: $0 FOLDER [BUILT]" >&2
  exit 2
}
here=$(cd "$(dirname "$0")" && pwd) folder=$1
[ $# = 2 ] || cargo build --locked --release --manifest-path "$here/Cargo.toml"
built=${2:-${CARGO_TARGET_DIR:-$here/../../target}/release}

mkdir -p "$folder/include" "$folder/lib/pkgconfig"
cp "$here/include/cuesta.h" "$folder/include"
cp "$here"/LICENSE-* "$folder"
cp "$built/libcuesta_c.a" "$folder/lib"
if [ "$(uname)" = Darwin ]; then
  cp "$built/libcuesta_c.dylib" "$folder/lib"
  install_name_tool -id @rpath/libcuesta_c.dylib "$folder/lib/libcuesta_c.dylib"
  system=-lm
else
  cp "$built/libcuesta_c.so" "$folder/lib"
  system='-lpthread -ldl -lm'
fi

cat >"$folder/lib/pkgconfig/cuesta.pc" <<PC
prefix=\${pcfiledir}/../..
libdir=\${prefix}/lib

Name: cuesta
Description: Seamless, deterministic procedural terrain
Version: $(sed -n 's/^version = "\(.*\)"/\1/p' "$here/../../Cargo.toml")
Cflags: -I\${prefix}/include
Libs: -L\${libdir} -lcuesta_c
Libs.private: $system
PC
