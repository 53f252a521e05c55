#!/usr/bin/env bash
# man.sh BIN FOLDER COMMAND...: writes the man pages into the folder, from the help of the programs in BIN.
set -euo pipefail
here=$(dirname "$0") bin=$1 folder=$2
shift 2

# If the build runs under mpirun or srun, their variables would make a program join the job.
ask() {
    env -i LD_LIBRARY_PATH="${LD_LIBRARY_PATH:-}" "$bin/$1" "${@:2}"
}

# write_page PAGE SEE_ALSO PROGRAM [COMMAND]
write_page() {
    ask "${@:3}" --help | awk -v page="$1" -v see_also="$2" -v version="${version#* }" -f "$here/man.awk" >"$folder/$1.1"
}

version=$(ask martlet --version)
mkdir -p "$folder"
for command in "$@" cc c++; do
    write_page "martlet-$command" martlet martlet "$command"
done
echo '.so man1/martlet-cc.1' >"$folder/martlet-mpicc.1"
echo '.so man1/martlet-c++.1' >"$folder/martlet-mpicxx.1"
write_page xhpl 'martlet martlet-linpack' xhpl
write_page martlet "${*/#/martlet-} martlet-cc martlet-c++ xhpl" martlet
