#!/usr/bin/env bash
# Lays out the example class as a course in a new FOLDER, from the lists in submissions/example-class/:
#   FOLDER/assignments, reference, course.yaml, roster.csv
#   FOLDER/downloads/TASK/LOGIN/TASK.cu   what each student hands in
#   FOLDER/downloads/TASK.csv             and when, for `grade --times`
set -euo pipefail

(($# == 1)) || { echo "usage: $0 FOLDER" >&2 && exit 2; }
repository=$(realpath "$(dirname "$0")/..")
readonly repository course=$1 lists=$repository/submissions/example-class
declare -A source_of hours_late

fail() {
  echo "$0: $*" >&2
  exit 2
}

read_hand_ins() {
  local task example students entries entry login
  while read -r task example students; do
    [[ -n $task && $task != \#* ]] || continue
    read -ra entries <<< "$students"
    for entry in "${entries[@]}"; do
      login=${entry%+*}
      [[ " ${logins[*]} " == *" $login "* ]] || fail "hand-ins.txt: $login is not on the roster"
      [[ ! -v source_of[$task/$login] ]] || fail "hand-ins.txt: $login hands in $task twice"
      source_of[$task/$login]=$repository/submissions/$task/$example.cu
      if [[ $entry == *+* ]]; then hours_late[$task/$login]=${entry#*+}; fi
    done
  done < "$lists/hand-ins.txt"
}

# Punctual students hand in during the last four days, most of them near the end, and at the same time on every run.
minutes_after_deadline() {
  local hand_in=$1 checksum
  if [[ -v hours_late[$hand_in] ]]; then
    echo $((hours_late[$hand_in] * 60))
  else
    read -r checksum _ < <(cksum <<< "$hand_in")
    echo $((-10 - (checksum % 76) ** 2))
  fi
}

lay_out_task() {
  local task=$1 download=$course/downloads/$1 deadline login
  deadline=$(sed -n "s/^  $task: {deadline: \([^,}]*\).*/\1/p" "$lists/course.yaml")
  mkdir -p "$download"
  echo student,time > "$download.csv"
  for login in "${logins[@]}"; do
    install -D -m 644 "${source_of[$task/$login]:-$repository/reference/$task.cu}" "$download/$login/$task.cu"
    [[ -n $deadline ]] || continue
    date -u -d "$deadline UTC $(minutes_after_deadline "$task/$login") minutes" "+$login,%F %R" >> "$download.csv"
  done
}

[[ ! -e $course ]] || fail "$course is there already"
mapfile -t logins < <(tail -n +2 "$lists/roster.csv" | cut -d, -f3)
read_hand_ins
mkdir -p "$course"
# The tasks' specs name their examples in submissions/.
cp -r "$repository"/{assignments,reference,submissions} "$lists"/{course.yaml,roster.csv} "$course"
for folder in "$repository"/assignments/*/; do
  lay_out_task "$(basename "$folder")"
done
