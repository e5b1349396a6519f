#!/usr/bin/env bash
# Builds the package into dist/, and the page into site/. It needs `npm ci`, Rust's wasm32-unknown-unknown target, and the
# wasm-bindgen-cli whose version is wasm-bindgen's in Cargo.lock.
set -euo pipefail
cd "$(dirname "$0")"

# Vector instructions have to be on in every crate, so this build has a folder of its own. The deepest recipe that is allowed
# needs 2 MiB of stack, and the linker's default is 1.
target=${CARGO_TARGET_DIR:-../../target}/web
RUSTFLAGS=-Ctarget-feature=+simd128 cargo rustc --locked --release --target wasm32-unknown-unknown --target-dir "$target" \
  -- -Clink-arg=-zstack-size=4194304

rm -rf dist site
wasm-bindgen "$target/wasm32-unknown-unknown/release/cuesta_web.wasm" --out-dir dist --out-name cuesta --target web \
  --no-typescript --omit-default-module-path --remove-name-section
npx tsc --project lib
cp lib/cuesta.d.ts dist
cp ../../LICENSE-* .

npx esbuild main=page/main.ts worker=dist/worker.js --outdir=site --bundle --minify --format=esm --loader:.glsl=text \
  --tsconfig-raw='{}' --log-level=warning
cp page/{index.html,style.css,icon.svg} dist/cuesta_bg.wasm site
