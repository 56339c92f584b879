# shellcheck shell=bash
# Bash completion for warpgrade. The program knows its commands, options and tasks; bash adds file names.

_warpgrade() {
  local candidate
  COMPREPLY=()
  while IFS= read -r candidate; do
    COMPREPLY+=("$(printf '%q' "$candidate")")
  done < <("${1/#\~/$HOME}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2> /dev/null)
}

complete -o default -F _warpgrade warpgrade
