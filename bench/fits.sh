#!/usr/bin/env bash
# Times whole fits, reading included, for each gpdemo that is named. Run it from the repository's root:
#
#   bench/fits.sh ./gpdemo [./another-gpdemo]
#
# The binaries take turns, so that a busy spell on the machine falls on all of them.
set -euo pipefail
binaries=("${@:?name at least one gpdemo binary}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cube() {
  awk -v n="$1" 'BEGIN {
    split("2 3 5 7 11 13 17 19", primes)
    print "x1,x2,x3,x4,x5,x6,x7,x8,y"
    for (i = 1; i <= n; i++) {
      y = 0
      for (d = 1; d <= 8; d++) {
        x = (i * sqrt(primes[d])) % 1
        y += sin(3 * x) / 4
        printf "%.17g,", x
      }
      printf "%.17g\n", y + 0.1 * sin(1000 * i)
    }
  }'
}

series() {
  awk -v n="$1" 'BEGIN {
    print "t,y"
    for (i = 1; i <= n; i++) {
      t = 0.1 * i + 0.04 * sin(i)
      printf "%.17g,%.17g\n", t, sin(t) + 0.1 * sin(1000 * i)
    }
  }'
}

# measure LABEL FLAGS... fits the data on standard input, and prints each run's seconds and log evidence.
measure() {
  local TIMEFORMAT=%1R binary seconds
  cat >"$work/data.csv"
  for _ in $(seq "${ROUNDS:-2}"); do
    for binary in "${binaries[@]}"; do
      seconds=$({ time "$binary" fit "$work/data.csv" "${@:2}" >"$work/report" 2>"$work/warnings"; } 2>&1)
      echo "$1 | $binary | $seconds s | $(awk '/^Log evidence/ { print $3 }' "$work/report")"
    done
  done
}

cube 4000 | measure "cube, 4,000 rows" --kernel matern52
cube 100000 | measure "cube, 100,000 rows" --kernel matern52
series 1000000 | measure "series, 1,000,000 rows"
series 1000000 | measure "series, 1,000,000 rows, matern52" --kernel matern52
series 50000 | measure "series, 50,000 rows, matern32 + periodic" --kernel 'matern32 + periodic'
measure "CO2, auto" --kernel auto <internal/files/co2/co2-monthly.csv
