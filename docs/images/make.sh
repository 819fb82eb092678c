#!/usr/bin/env bash
# Makes the pictures of the README and the tutorial again: make.sh [WAVESIM]
set -euo pipefail
wavesim=$(realpath "${1:-$(dirname "$0")/../../build/wavesim}")
cd "$(dirname "$0")"
"$wavesim" view --lesson 8 --keys "m m m m m m m m m m s s s" --lane 1 --export screenshot.png
"$wavesim" view --lesson 3 --keys "m" --export split.png
"$wavesim" view --lesson 3 --timeline --size 1100x260 --export arms.png
"$wavesim" view --lesson 3 --fixed --timeline --size 1100x180 --export arms-fixed.png
"$wavesim" view --lesson 7 --timeline --size 1100x320 --export collatz.png
"$wavesim" view --lesson 3 --keys "m n n n n n n n t" --pane simd --size 1280x720 --export simd.png
