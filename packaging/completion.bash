# shellcheck shell=bash
# Completion for martlet and xhpl, from their --help. Where it offers nothing, bash offers files.

# Within mpirun or srun, their variables would make the program join the job.
_martlet_help() {
    env -i LD_LIBRARY_PATH="${LD_LIBRARY_PATH:-}" "$(type -P "${1/#\~/$HOME}")" "${@:2}" --help 2>/dev/null
}

_martlet_offer() {
    mapfile -t COMPREPLY < <(compgen "$@")
}

# The lines of help on options and commands, as "-o --output FILE".
_martlet_terms() {
    sed -n '/^Examples:/q; s/^  \([^ ]\)/\1/; T; s/  .*//; s/, / /g; p' <<<"$1"
}

# The words in lower case among a placeholder's alternatives, or in a line of usage.
_martlet_choices() {
    tr -s ' |()[]' '\n' | grep -x '[a-z][a-z0-9]*'
}

_martlet_arguments() {
    local help=$1 word=$2 previous=$3 placeholder
    placeholder=$(_martlet_terms "$help" | awk -v option="$previous" '$NF !~ /^-/ && ($1 == option || $(NF - 1) == option) { print $NF }')
    if [[ $placeholder == DIR ]]; then
        compopt -o filenames +o default 2>/dev/null
        _martlet_offer -d -- "$word"
    elif [[ $placeholder ]]; then
        _martlet_offer -W "$(_martlet_choices <<<"$placeholder")" -- "$word"
    elif [[ $word == -* ]]; then
        _martlet_offer -W "$(_martlet_terms "$help" | tr ' ' '\n' | grep -- ^-)" -- "$word"
    elif [[ $word ]]; then
        _martlet_offer -W "$(sed -n '1s/.*\[OPTIONS\]//p' <<<"$help" | _martlet_choices)" -- "$word"
        ((${#COMPREPLY[@]} == 0)) || _martlet_offer -f -W "${COMPREPLY[*]}" -- "$word"
    fi
}

_martlet() {
    local program=$1 word=$2 previous=$3 command=("${COMP_WORDS[1]}") i
    COMPREPLY=()
    for ((i = 1; i < COMP_CWORD; i++)); do
        [[ ${COMP_WORDS[i]} == -- ]] || continue
        if declare -F _command_offset >/dev/null; then # of the package bash-completion
            _command_offset $((i + 1))
        fi
        return
    done
    if [[ $program == *xhpl ]]; then
        command=()
    elif ((COMP_CWORD == 1)); then
        _martlet_offer -W "$(_martlet_terms "$(_martlet_help "$program")")" -- "$word"
        return
    fi
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    _martlet_arguments "$(_martlet_help "$program" "${command[@]}")" "$word" "$previous"
}

complete -o default -F _martlet martlet xhpl
