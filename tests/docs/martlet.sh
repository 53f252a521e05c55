#!/usr/bin/env bash
# Stands in for martlet in the manual's commands, and applies the exemptions. With ONLY_PARSE set, it parses them all.
# shellcheck source=tests/docs/exemptions.sh
source "$(dirname "$(realpath "$0")")/exemptions.sh"

how=${ONLY_PARSE:+parse}
[[ $how ]] || how=$(exemption "martlet $*")
[[ $how != parse ]] || how=--help
own=()
while (($#)) && [[ $1 != -- ]]; do
    own+=("$1")
    shift
done
# shellcheck disable=SC2086
exec "$BUILD/martlet" "${own[@]}" $how "$@"
