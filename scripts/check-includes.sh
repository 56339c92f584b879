#!/usr/bin/env bash
# Checks that the includes of harness/ point one way. Usage: check-includes.sh [HARNESS]
set -euo pipefail
cd "${1:-$(dirname "$0")/../harness}"

# What each folder builds on. It may include those, and all that they may include.
declare -rA builds_on=(
  [system]=""
  [evidence]="system"
  [protocol]="evidence"
  [simulator]="protocol"
  [drivers]="protocol"
  [task]="protocol"
  [judge]="task"
  [course]="judge"
  [workflows]="course"
  [output]="course"
  [authoring]="output"
  [cli]="workflows authoring"
  [tools]="cli simulator drivers"
  [tests]="tools"
)

may_include() {
  local from=$1 to=$2 below
  [[ $from == "$to" ]] && return
  for below in ${builds_on[$from]}; do
    may_include "$below" "$to" && return
  done
  return 1
}

status=0
for folder in */; do
  folder=${folder%/}
  if [[ ! -v builds_on[$folder] ]]; then
    echo "harness/$folder: this folder has no line in scripts/check-includes.sh" >&2
    status=1
    continue
  fi
  while IFS=: read -r file line text; do
    included=${text#*[\"<]}
    included=${included%%/*}
    if [[ $included == .. && $text != *'"../reports/'* ]]; then
      echo "harness/$file:$line: write the include's path from harness/, without '..'" >&2
      status=1
    elif [[ -v builds_on[$included] ]] && ! may_include "$folder" "$included"; then
      echo "harness/$file:$line: $folder/ may not include $included/" >&2
      status=1
    fi
  done < <(grep -rnE --include='*.[ch]pp' '^ *# *include *["<][a-z.]+/' "$folder")
done
exit "$status"
