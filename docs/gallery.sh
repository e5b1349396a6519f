#!/usr/bin/env bash
# Redraws the manual's pictures with the viewer: all of them, or those named. It needs ImageMagick, and
# Xvfb and xdotool for the picture of the window. PROFILE=dev builds sooner.
set -euo pipefail
cd "$(dirname "$0")/.."
out=$(mktemp -d) wanted=" $* "
trap 'rm -rf "$out"' EXIT
profile=${PROFILE:-release}
cargo build --quiet --profile "$profile" -p cuesta-viewer
viewer=${CARGO_TARGET_DIR:-target}/${profile/dev/debug}/cuesta-viewer

is_wanted() { [[ $wanted = '  ' || $wanted = *" $1 "* ]]; }
keep() { convert "$out/$1.png" -strip -quality 88 "docs/images/$1.jpg"; }

# draw NAME PRESET CAMERA SUN DETAIL [FLAG...]
draw() {
  is_wanted "$1" || return 0
  "$viewer" "$2" --camera "$3" --sun "$4" --size 1440x810 --detail "$5" --screenshot "$out/$1.png" "${@:6}"
  keep "$1"
}

draw continent continent 27000,53600,750,342,-8 250,24 8
draw frontier frontier 28015,27812,30,264,-13 150,34 5
draw crags continent 22400,21000,260,335,-2 120,30 8
draw canyon canyon -300,13000,1100,335,-13 215,32 8
draw alps alps 9500,6300,350,285,-2 200,30 8
draw island island 9300,11900,260,345,-7 255,22 10 --set region.size=2049
draw rivers rivers 13300,21200,350,345,-9 250,22 10
draw forest forest 1000,1500,90,40,-11 270,24 8
draw meadow meadow 250,205,6,20,-7 270,22 6
draw lakes lakes 300,560,70,35,-12 280,24 8
draw mesas mesas 1400,-2500,90,350,-1 245,18 8 --field-of-view 42
draw planet planet 36,45,8700000,0,-90 250,48 12 --set lod.cells=64
draw range planet 33.58,62.25,1500,0,-8 265,18 10
draw moon moon 12,24,90000,0,-36 250,14 8

# One descent, in four pictures.
if is_wanted earth; then
  number=0
  for view in 9000000,0,-90 250000,120,-40 3500,95,-20 6,137,-4; do
    "$viewer" earth --camera="-0.00378,-95.05379,$view" --sun 250,35 --size 800x450 --detail 7 \
      --screenshot "$out/earth-$((number += 1)).png"
  done
  convert \( "$out"/earth-[12].png +append \) \( "$out"/earth-[34].png +append \) -append "$out/earth.png"
  keep earth
fi

is_wanted viewer || exit 0
# shellcheck disable=SC2016 # The inner shell expands them.
xvfb-run --auto-servernum --server-args '-screen 0 1440x810x24' bash -c '
  "$1" forest --camera 1000,1500,90,40,-11 --sun 270,24 --size 1440x810 --detail 3 &
  trap "kill $!" EXIT
  # A frame may take seconds in software. The clicks open `layers`, and its curve `elevation`.
  for place in "40 311" "70 407"; do sleep 25; xdotool mousemove $place sleep 5 click 1; done
  sleep 25
  import -window root "$2"' - "$viewer" "$out/viewer.png"
keep viewer
