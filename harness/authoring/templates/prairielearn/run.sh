#!/usr/bin/env bash
# PrairieLearn runs this for each submission, as root. warpgrade reads the task and then gives root up.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
export CUDA_HOME=${CUDA_HOME:-'/usr/local/cuda-{{cuda}}'}
unset TMPDIR # it may name a folder that only root can use

# The submission must reach neither the hidden cases nor the results. PrairieLearn reads the folder afterwards.
mode=$(stat -c %a "$root")
trap 'chmod "$mode" "$root"' EXIT
chmod go-rwx "$root"
mkdir -p "$root/results" "$root/student"

warpgrade autograde prairielearn "$root/tests/task" "$root/student" > "$root/results/draft.json"
mv "$root/results/draft.json" "$root/results/results.json"
