#!/bin/sh
# Usage: fuzz.sh [TIME]
# Runs every fuzz target for that long. Commit what lands under testdata/fuzz: it becomes a seed.
set -eu
cd "$(dirname "$0")/.."
git grep -Eo '^func Fuzz\w+' -- '*_test.go' | while IFS=': ' read -r file _ target; do
	go test "./$(dirname "$file")" -run '^$' -fuzz "^$target\$" -fuzztime "${1:-2m}" -fuzzminimizetime 20x
done
