#!/usr/bin/env bash
# Estimates, with llvm-mca, the multiply-adds per cycle of the NEON micro-kernel's inner
# loop. It runs on any machine. LLVM_BIN is a folder with the tools of LLVM 19 or later;
# earlier ones lack models of these Neoverse cores.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH="${LLVM_BIN:-/usr/lib/llvm-19/bin}:$PATH"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

GOOS=linux GOARCH=arm64 go test -c -o "$work/linalg" ./internal/numeric/linalg

# The inner loop runs from the target of the kernel's first backward branch to that branch.
llvm-objdump --no-show-raw-insn \
  --disassemble-symbols=example.com/covary/internal/numeric/linalg.multiplySIMD.abi0 "$work/linalg" >"$work/kernel.s"
read -r first last < <(awk '$2 == "b.ne" { print substr($3, 3) ":", $1; exit }' "$work/kernel.s")
sed -n "/^ *$first/,/^ *$last/p" "$work/kernel.s" | cut -d: -f2- | sed 's/b\.ne.*/b.ne 0/' >"$work/loop.s"
vectors=$(grep -c fmla "$work/loop.s")

# The model's peak is what it allows as many multiply-adds with no load, branch or latency.
for _ in $(seq "$vectors"); do echo 'fmla v0.2d, v1.2d, v2.2d'; done >"$work/peak.s"

iterations=1000
figure() { # core, file, the figure's name in the report
  llvm-mca -mtriple=aarch64 -mcpu="$1" -iterations=$iterations "$2" | sed -n "s/^$3: *//p"
}

echo "| Core | Multiply-adds per cycle, estimated | The model's peak | Share |"
echo "|---|---|---|---|"
for core in neoverse-n1 neoverse-n2 neoverse-v1 neoverse-v2 apple-m1; do
  cycles=$(figure "$core" "$work/loop.s" 'Total Cycles')
  least=$(figure "$core" "$work/peak.s" 'Block RThroughput')
  awk -v core="$core" -v work=$((2 * vectors)) -v cycles="$cycles" -v iterations=$iterations -v least="$least" 'BEGIN {
    cycles /= iterations
    printf "| `%s` | %.2f | %.2f | %.0f%% |\n", core, work / cycles, work / least, 100 * least / cycles
  }'
done
