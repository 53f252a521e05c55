# shellcheck shell=bash
rules=$(grep -v '^#' "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/exemptions")

# exemption COMMAND: prints how it is exempted, if it is, and logs why in the file EXEMPTED.
exemption() {
    local rule pattern
    while read -r rule; do
        pattern=${rule#* :: }
        if [[ $1 =~ ${pattern% :: *} ]]; then
            echo "$rule :: $1" >>"$EXEMPTED"
            echo "${rule%% :: *}"
            return
        fi
    done <<<"$rules"
}
