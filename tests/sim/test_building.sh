#!/bin/bash
# martlet cc, by itself and under build systems.
# shellcheck source=tests/sim/simulate.sh
source "$(dirname "$0")/simulate.sh"
sources=$here/programs

test_libraries() {
    expect 0 martlet cc -c "$sources/library.c"
    ar rc libstatic.a library.o
    build programs/uses_library.c -L. -lstatic
    passes 3 -- ./program
    expect 0 martlet cc -shared library.o -o libshared.so
    build programs/uses_library.c -L. -lshared -Wl,-rpath,"$PWD"
    passes 3 -- ./program
    can_run_alone || return 0
    expect 0 ./program
}

test_make() {
    echo 'uses_library: library.o' >Makefile
    expect 0 make CC=martlet-mpicc VPATH="$sources"
    passes 3 -- ./uses_library
}

test_configure() {
    can_run_alone || return 0
    cat >configure.ac <<'END'
AC_INIT([probe], [1])
AC_PROG_CC
AC_CHECK_FUNCS([MPI_Comm_f2c MPI_Init MPI_File_open])
AC_CHECK_SIZEOF([MPI_Aint], [], [#include <mpi.h>])
END
    expect 0 autoconf
    expect 0 ./configure CC=martlet-mpicc
    has out 'cross compiling\.* no'
    has_lines 2 out 'for MPI_(Comm_f2c|Init)\.* yes'
    has out 'for MPI_File_open\.* no'
    has out 'size of MPI_Aint\.* 8'
}

test_cmake() {
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.20)
project(probe C)
find_package(MPI 3.1 REQUIRED)
add_library(shared SHARED "$sources/library.c")
target_link_libraries(shared PUBLIC MPI::MPI_C)
add_executable(program "$sources/uses_library.c")
target_link_libraries(program PRIVATE shared)
END
    expect 0 cmake -B found -DMPI_C_COMPILER=martlet-mpicc
    expect 0 cmake --build found
    passes 3 -- found/program
}

test_missing_function() {
    echo '#include <mpi.h>
          int entry(void) { MPI_File file = MPI_FILE_NULL; return MPI_File_sync(file); }' >missing.c
    echo 'int entry(void); int main(void) { return entry(); }' >main.c
    expect 1 martlet cc -Werror main.c missing.c
    has err 'undefined reference to .MPI_File_sync'
    expect 0 martlet cc -shared missing.c -o libmissing.so
    expect 0 martlet cc main.c ./libmissing.so
    simulate 2 2 -- ./a.out
    has err 'calls MPI_File_sync, which is not simulated'
}

test_real_mpi_is_refused() {
    echo '#include <mpi.h>
          int entry(void) { return MPI_Barrier(MPI_COMM_WORLD); }' >real.c
    echo 'int entry(void); int main(void) { return entry(); }' >main.c
    expect 0 mpicc -shared -fPIC real.c -o libreal.so
    expect 0 martlet cc main.c ./libreal.so
    simulate 2 2 -- ./a.out
    has err 'linked to a real MPI'
    expect 0 mpicc main.c real.c
    simulate 2 2 -- ./a.out
    has err 'built with martlet cc'
}

run_tests
