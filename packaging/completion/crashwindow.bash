# shellcheck shell=bash
# The program answers from its own tables. Where it has no answer, file names are completed.
_crashwindow() {
    mapfile -t COMPREPLY < <("${1/#\~/$HOME}" complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _crashwindow crashwindow
