# shellcheck shell=bash
# Sourced by the tests of the manual.
here=$(dirname "$(realpath "$0")")
root=$(realpath "$here/../..")
# shellcheck disable=SC2034
pages=("$root/README.md" "$root"/docs/*.md "$root"/examples/*/README.md)
# shellcheck source=tests/cli/harness.sh
source "$here/../cli/harness.sh"

# blocks LANGUAGE PAGE [END]: the text of its fenced blocks, each followed by END.
blocks() {
    awk -v fence="\`\`\`$1" -v end="${3:-}" '
        is_open && $1 == "```" { is_open = 0; printf "%s", end }
        is_open { print }
        $1 == fence { is_open = 1 }' "$2"
}

commands() {
    "$BUILD/martlet" --help | awk '/^Commands:/, /^$/ { if ($1 ~ /^[a-z0-9]+$/) print $1 }'
}
