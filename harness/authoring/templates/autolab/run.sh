#!/usr/bin/env bash
# Grades the hand-in in the current folder. Tango runs it as an ordinary user, so the sandbox alone keeps the
# submission from the hidden cases, and warpgrade grades nothing without one.
set -euo pipefail
export CUDA_HOME=${CUDA_HOME:-'/usr/local/cuda-{{cuda}}'}
grader=$PWD/.warpgrade

mkdir "$grader/program" "$grader/submission"
tar -xf "$grader/warpgrade.tar.gz" -C "$grader/program" --strip-components=1
# The hand-in has whatever name the assessment gives it.
find . -mindepth 1 -maxdepth 1 ! -name Makefile ! -name autograde.tar ! -name .warpgrade \
  -exec cp -R -t "$grader/submission" {} +

"$grader/program/bin/warpgrade" autograde autolab "$grader/task" "$grader/submission"
