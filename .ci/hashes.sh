# shellcheck shell=bash
# Sourced by the checks that run the golden hashes on other targets.

# build TARGET [FLAG...]: builds the suite, and leaves its path in `suite`.
build() {
  cargo build --quiet --locked --release -p cuesta-conformance --target "$@"
  export suite=$CARGO_TARGET_DIR/$1/release/conformance
}

# expect INSTRUCTIONS COMMAND...: the suite passes, and on the instructions that were meant.
expect() {
  local report status=0
  report=$(timeout 1200 "${@:2}" </dev/null 2>&1) || status=$?
  grep -v "TCG doesn't support" <<<"$report"
  [ $status = 0 ] && grep -qx "instructions: $1" <<<"$report"
}
