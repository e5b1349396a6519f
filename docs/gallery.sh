#!/usr/bin/env bash
# Redraws the manual's pictures: all of them, or those named. It needs ImageMagick, and Xvfb and xdotool for the
# picture of the window. PROFILE=dev builds sooner, and BUILT=target/release uses what is there without building.
set -euo pipefail
cd "$(dirname "$0")/.."
out=$(mktemp -d) wanted=" $* "
trap 'rm -rf "$out"' EXIT
profile=${PROFILE:-release}
built=${BUILT:-${CARGO_TARGET_DIR:-target}/${profile/dev/debug}}
[ -n "${BUILT:-}" ] || cargo build --quiet --profile "$profile" -p cuesta -p cuesta-cli -p cuesta-viewer
cuesta=$built/cuesta viewer=$built/cuesta-viewer

is_wanted() { [[ $wanted = '  ' || $wanted = *" $1 "* ]]; }

# keep NAME. All of the repository's pictures together should stay within about 4 MB.
keep() {
  convert "$out/$1.png" -resize "1200>" -strip -sampling-factor 4:2:0 -interlace JPEG -quality 82 "docs/images/$1.jpg"
}

# draw NAME PRESET CAMERA SUN DETAIL [FLAG...]
draw() {
  is_wanted "$1" || return 0
  "$viewer" "$2" --camera "$3" --sun "$4" --size 1440x810 --detail "$5" --screenshot "$out/$1.png" "${@:6}"
  keep "$1"
}

draw continent continent 27000,53600,750,342,-8 250,24 8
draw frontier frontier 28015,27812,30,264,-13 150,34 5
draw canyon canyon -300,13000,1100,335,-13 215,32 8
draw alps alps 9500,6300,350,285,-2 200,30 8
draw island island 9300,11900,260,345,-7 255,22 10 --set region.size=2049
draw forest forest 1000,1500,90,40,-11 270,24 8
draw mesas mesas 1400,-2500,90,350,-1 245,18 8 --field-of-view 42
draw planet planet 36,45,8700000,0,-90 250,48 12 --set lod.cells=64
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

# The other pictures are made from their pages' own code blocks.
# blocks PAGE LANGUAGE FIRST LAST prints those of them, counted from 1.
blocks() {
  awk -v fence="\`\`\`$2" -v first="$3" -v last="$4" '
    /^```/ { inside = $0 == fence && ++count >= first && count <= last; next }
    inside' "docs/$1.md"
}

# bake_painted NAME BLOCK "INPUT..." [FLAG...]
bake_painted() {
  local flags=("${@:4}") input
  for input in $3; do
    flags+=(--input "$input=docs/examples/$input.png" --read "$input.channel=A" --read "$input.range=0,1")
  done
  blocks painted-maps toml "$2" "$2" >"$out/$1.toml"
  "$cuesta" bake "$out/$1.toml" --out "$out/$1" "${flags[@]}" >/dev/null
}
# lines POINT... joins them one by one, since some versions of ImageMagick close a polyline.
lines() { while [ $# -gt 1 ]; do printf 'line %s %s ' "$1" "$2" && shift; done; }
if is_wanted painted; then
  bake_painted level 1 range --size 1009 --maps preview
  bake_painted world 2 "continents mountains" --maps preview --camera 15,-20,15000000
  convert docs/examples/range.png -colorspace sRGB -fill '#875F37' -colorize 100,100,100,0 -background white -flatten -fill none \
    -stroke '#1C58DC' -strokewidth 5 -draw "$(lines 270,160 250,230 290,300 270,390 310,511)" \
    -stroke '#BE1E1E' -strokewidth 3 -draw "$(lines 0,420 120,390 240,350 345,340 430,290 511,280)" \
    -stroke none -fill '#FAD200' -draw 'circle 345,340 365,340' \
    "$out/level/preview.png" "$out/world/preview.png" -resize 400x400^ -gravity center -extent 400x400 +append "$out/painted.png"
  keep painted
fi

# The tutorial's recipe as each step leaves it. The first block is Cargo's.
last=1
for step in land rivers rock biomes plants; do blocks tutorial toml 2 $((last += 1)) >"$out/$step.toml"; done

# shoot NAME STEP CAMERA SIZE DETAIL [FLAG...]
shoot() {
  "$viewer" "$out/$2.toml" --camera="$3" --size "$4" --detail "$5" --sun "$sun" --screenshot "$out/$1.png" "${@:6}"
}
# map NAME STEP ORIGIN SIZE SPACING [FLAG...]
map() {
  "$cuesta" bake "$out/$2.toml" --out "$out/$1" --origin="$3" --size "$4" --spacing "$5" "${@:6}" >/dev/null
  cp "$out/$1/preview.png" "$out/$1.png"
}
# pair NAME joins NAME-1 and NAME-2, side by side.
pair() { convert "$out/$1-1.png" -size 6x1 xc:white "$out/$1-2.png" +append "$out/$1.png"; }

bay=1750,2900,130,283,2 valley=-3300,2800,130,290,6 bank=945,2670,45,305,-19
for name in tutorial-{noise,curve,recipe,rivers,rock,biomes,plants,bay,chunks,patches,edit}; do
  is_wanted "$name" || continue
  sun=185,30
  case ${name#tutorial-} in
    noise)
      # The first program's noise, with a colour for each of its letters.
      map "$name" land -400,-200 800x400 128 --set terrain.height=noise --set layers.noise.octaves=1 \
        --set layers.noise.amplitude=1200 --set 'terrain.range=[-1200, 1200]' \
        --set 'biomes.rows=[{ biome = "low", height = -1200 }, { biome = "high", height = 400 }]' \
        --set 'biomes.colours={ low = "#6C8840", high = "#A0967F" }' --set biomes.blend.height=60
      ;;
    curve) map "$name" land -400,-200 800x400 128 ;;
    recipe) shoot "$name" land $bay 960x420 7 --field-of-view 38 ;;
    rivers) shoot "$name" rivers $bay 960x420 7 --field-of-view 38 ;;
    rock)
      shoot "$name-1" rivers $valley 540x400 7 --field-of-view 38
      shoot "$name-2" rock $valley 540x400 7 --field-of-view 38
      pair "$name"
      ;;
    biomes) map "$name" biomes -640,-40 960x400 15 ;;
    plants) sun=170,33 shoot "$name" plants $valley 960x480 7 ;;
    bay) shoot "$name" plants $bay 1200x560 8 --field-of-view 40 ;;
    chunks)
      for z in 9 10; do for x in 2 3 4; do map "chunk-$((z - 9))$x" plants $((x * 256)),$((z * 256)) 257 1; done; done
      montage "$out"/chunk-??.png -tile 3x2 -geometry +3+3 "$out/$name.png"
      ;;
    patches) shoot "$name" plants 1750,2900,300,283,2 800x400 2 --mode wireframe --field-of-view 24 ;;
    edit)
      # The page's last program saves the edits.
      blocks tutorial rust 4 4 >"$out/edit.rs"
      rustc --edition 2024 "$out/edit.rs" --extern cuesta="$built/libcuesta.rlib" -L "$built/deps" -o "$out/edit"
      (cd conformance && TMPDIR=$out "$out/edit")
      shoot "$name-1" plants $bank 540x360 4
      shoot "$name-2" plants $bank 540x360 4 --edits "$out/bay.edits"
      pair "$name"
      ;;
  esac
  keep "$name"
done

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
