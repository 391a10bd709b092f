# shellcheck shell=bash
# The program answers from its own tables. Where it has no answer, file names are completed.
_crashwindow() {
    local answers
    answers=$("${1/#\~/$HOME}" complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
    COMPREPLY=()
    [ -z "$answers" ] || mapfile -t COMPREPLY <<<"$answers"
}
complete -o default -F _crashwindow crashwindow
