#!/usr/bin/env bash
# The manual names all that the product has, and nothing that it lacks.
# shellcheck source=tests/docs/manual.sh
source "$(dirname "$0")/manual.sh"

# The standard input lists faults.
is_empty() {
    tee out >err
    [[ ! -s out ]] || fail "$1"
}

# Or its commands would go untested.
test_every_block_names_its_language() {
    awk '$1 ~ /^```/ && (is_open = !is_open) && $1 !~ /^```(sh|lua|c|cmake|json|text)$/ { print FILENAME ":" FNR }' \
        "${pages[@]}" | is_empty "these blocks do not"
}

anchors_of() {
    sed -n 's/^#\+ //p' "$1" | tr '[:upper:] ' '[:lower:]-' | tr -cd 'a-z0-9_\n-'
}

test_links_lead_somewhere() {
    local page link file
    for page in "${pages[@]}"; do
        for link in $(grep -oE '\]\([^):]+\)' "$page" | tr -d ']()' || true); do
            file=$(dirname "$page")/${link%%#*}
            [[ $link != \#* ]] || file=$page
            [[ -e $file && ($link != *#* || $'\n'$(anchors_of "$file")$'\n' == *$'\n'${link#*#}$'\n'*) ]] ||
                echo "$page: $link"
        done
    done | is_empty "these do not"
    for page in "$root"/docs/*.md; do
        grep -qF "(docs/${page##*/})" "$root/README.md" || echo "$page"
    done | is_empty "the README does not list these pages"
}

# shellcheck disable=SC2013,SC2016
test_files_that_are_named_exist() {
    local path
    for path in $(grep -ohE '`(bench|examples|scripts|src|tests)/[A-Za-z0-9_./-]+' "${pages[@]}" | tr -d '`' | sort -u); do
        [[ -e $root/$path ]] || echo "$path"
    done | is_empty "these do not"
}

# shellcheck disable=SC2013,SC2016
test_options_are_those_of_help() {
    local command option
    for command in $(commands); do
        martlet "$command" --help | grep -E '^  -' | sed 's/   .*//' >"$command.options"
        while read -r option; do
            grep -qE -- "(${option// /|})\b" "${pages[@]}" || echo "the manual lacks martlet $command $option"
        done < <(sed -E 's/^  (-.), (--[a-z-]+).*/\1 \2/; s/^  (--[a-z-]+).*/\1/' "$command.options")
        for option in $(grep -ohE "\`martlet $command [^\`]*" "${pages[@]}" | sed 's/ -- .*//' | grep -oE -- ' --[a-z-]+' || true); do
            grep -qE -- "$option( |\$)" "$command.options" || echo "martlet $command has no $option"
        done
    done | is_empty "they differ"
    for option in $(grep -ohE '^\| `--[^|]*' "${pages[@]}" | grep -oE -- '--[a-z-]+' | sort -u); do
        grep -qE -- "$option( |\$)" ./*.options || echo "$option"
    done | is_empty "no command has these options, which a table lists"
}

# documented SOURCE PAGE...: each key in a reader's tables, where it is a string or else a macro's second argument.
documented() {
    local key keys
    keys=$(sed -nE 's/^ *\{?([A-Z]+\()?"([a-zA-Z_0-9]+)", [A-Za-z].*/\2/p; s/^ *\{[A-Z]+\([a-z_]+, ([a-z_0-9]+).*/\1/p' "$root/$1" | sort -u)
    (($(wc -w <<<"$keys") > 40)) || echo "too few keys were found in $1"
    for key in $keys; do
        (cd "$root/docs" && grep -qE "(\`[^\`]*\b$key\b[^\`]*\`|\b$key = )" "${@:2}") || echo "$key"
    done
}

test_the_references_have_every_key() {
    documented src/pic/deck_keys.c deck.md pic-output.md | is_empty "the deck's reference lacks these"
    documented src/node/machine.c machine.md mpi.md | is_empty "the machine file's reference lacks these"
}

run_tests
